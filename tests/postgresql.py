"""A real PostgreSQL server, for the tests of sweeps and comparisons."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from airhockey.launching import free_port


@pytest.fixture(scope="module")
def postgres():
    """The host and port of a new server, whose user `arm` has the password `s3cr@t/pw`."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = debian[-1] if debian else shutil.which("initdb")
    if initdb is None:
        (pytest.fail if "CI" in os.environ else pytest.skip)("PostgreSQL is not installed")
    # It will not run as root, and its own user cannot enter pytest's folders.
    user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *words):
            command = [Path(initdb).with_name(program), "-D", "data", *words]
            subprocess.run(command, check=True, cwd=folder, user=user, timeout=300)

        port = free_port()
        Path(folder, "password").write_text("s3cr@t/pw")
        run("initdb", "-U", "arm", "--pwfile=password", "--auth=scram-sha-256", "--no-sync")
        options = f"-p {port} -h 127.0.0.1 -c unix_socket_directories= -c fsync=off"
        run("pg_ctl", "start", "--log=log", "--timeout=240", "-o", options)
        try:
            yield f"127.0.0.1:{port}"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")

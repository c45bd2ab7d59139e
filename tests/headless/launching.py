"""Shared by the tests that start a player or a trainer."""

import shutil
import socket
import sysconfig
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
LAUNCHER = ROOT / "builds" / "Headless"
PLAYER = Path(shutil.which("airhockey-headless", path=sysconfig.get_path("scripts")))


def free_port(count=1):
    """The first of `count` consecutive free ports."""
    while True:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            first = probe.getsockname()[1]
        if all(_is_free(first + offset) for offset in range(count)):
            return first


def _is_free(port):
    with socket.socket() as probe:
        try:
            probe.bind(("127.0.0.1", port))
        except (OSError, OverflowError):
            return False
    return True


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)

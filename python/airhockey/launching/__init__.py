"""What all that launch an ML-Agents player share. Importing this needs no ML-Agents."""

import os
import platform
import re
import socket
import sysconfig
from collections import deque
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from airhockey.errors import UserError

MLAGENTS_VERSION = "1.1.0"
_ACCEPTED_VERSIONS = ("1.1.", "1.2.")  # A clone of ML-Agents calls itself 1.2.0.dev0.
# What the headless player calls itself, to the trainer and in its log.
HEADLESS_NAME = "AirHockeyHeadless"
HEADLESS_SCRIPT = "airhockey-headless"
LOG_LINES = 1000


def require_mlagents() -> None:
    """On Python 3.11 and later, `pip install mlagents` quietly gives 0.28, which has no plugins."""
    try:
        installed = version("mlagents-envs")
    except PackageNotFoundError:
        installed = "none"
    if not installed.startswith(_ACCEPTED_VERSIONS):
        raise UserError(
            f"This needs mlagents {MLAGENTS_VERSION}, which runs only on Python 3.10. Here, Python "
            f"is {platform.python_version()} and mlagents is {installed}. In a clone, "
            "`uv run mlagents-learn ...` or `uv run airhockey ...` sets up both; docs/install.md "
            "has the other ways. `airhockey train` needs neither."
        )


def is_headless_player(build: str | None) -> bool:
    """Whether `--env` names our player: its console script, or the launcher in builds/."""
    path = Path(build or "")
    if path.stem != "Headless":
        return path.stem == HEADLESS_SCRIPT
    with suppress(OSError), path.with_suffix("").open("rb") as launcher:
        return HEADLESS_SCRIPT.encode() in launcher.read(4096)
    return False


def put_player_on_path(build: str | None) -> None:
    """Let builds/Headless find this environment's player, even if it was never activated."""
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)
    if is_headless_player(build) and path.split(os.pathsep)[0] != scripts:
        os.environ["PATH"] = os.pathsep.join([scripts, path])


def loopback_hosts() -> list[str]:
    return ["127.0.0.1", "::1"] if _can_bind("::1", 0) else ["127.0.0.1"]


def is_free(port: int) -> bool:
    """Windows and macOS let a loopback address be taken while another holds the wildcard."""
    hosts = ["127.0.0.1", "0.0.0.0", *(["::1", "::"] if "::1" in loopback_hosts() else [])]
    return all(_can_bind(host, port) for host in hosts)


def _can_bind(host: str, port: int) -> bool:
    """The probe never listens, so it opens no port."""
    try:
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            if os.name == "posix":  # Else a port stays busy for a minute after its last use.
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((host, port))
    except (OSError, OverflowError):
        return False
    return True


def free_port(count: int = 1) -> int:
    """The first of `count` consecutive free ports."""
    while True:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            first = probe.getsockname()[1]
        if all(is_free(first + offset) for offset in range(count)):
            return first


def player_log(path: Path, since: float = 0) -> list[str]:
    """The last lines of a player's log, unless it is older than a time."""
    with suppress(OSError), path.open(encoding="utf-8", errors="replace") as file:
        if path.stat().st_mtime >= since:
            return list(deque(file, LOG_LINES))
    return []


def player_complaint(lines: list[str]) -> str:
    """The last error in a log: the headless player's, or an exception of a Unity script."""
    errors = (re.search(r"ERROR (.+)|^([\w.]*Exception: .+)", line) for line in reversed(lines))
    return next((found[1] or found[2] for found in errors if found), "")

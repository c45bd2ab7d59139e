"""What all that launch an ML-Agents player share. Importing this needs no ML-Agents."""

import os
import platform
import socket
import sysconfig
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from airhockey.errors import UserError

MLAGENTS_VERSION = "1.1.0"
# What the headless player calls itself, to the trainer and in its log.
HEADLESS_NAME = "AirHockeyHeadless"


def require_mlagents() -> None:
    """On Python 3.11 and later, `pip install mlagents` quietly gives 0.28, which has no plugins."""
    try:
        installed = version("mlagents-envs")
    except PackageNotFoundError:
        installed = "none"
    if installed != MLAGENTS_VERSION:
        raise UserError(
            f"This needs mlagents {MLAGENTS_VERSION}, which runs only on Python 3.10. Here, Python "
            f"is {platform.python_version()} and mlagents is {installed}. In a checkout, "
            "`uv run mlagents-learn ...` or `uv run airhockey ...` sets up both; docs/install.md "
            "has the other ways. `airhockey train` needs neither."
        )


def put_scripts_on_path() -> None:
    """Let builds/Headless find this environment's player, even if it was never activated."""
    paths = [sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)]
    os.environ["PATH"] = os.pathsep.join(paths)


def is_free(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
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


def player_logs(folder: Path, since: float = 0) -> list[str]:
    """The lines of the logs that ML-Agents had its players write in `folder`, since a time."""
    logs = [log for log in sorted(folder.glob("Player-*.log")) if log.stat().st_mtime >= since]
    return [line for log in logs for line in log.read_text("utf-8", "replace").splitlines()]


def player_complaint(folder: Path, since: float = 0) -> str:
    """Why a player stopped, if it said. ML-Agents itself reports only the exit status."""
    errors = [line for line in player_logs(folder, since) if "ERROR " in line]
    return errors[-1].partition("ERROR ")[2] if errors else ""

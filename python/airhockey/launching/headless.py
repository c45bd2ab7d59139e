"""Recognising our own player in `--env`, and letting its launcher find it."""

import os
import sysconfig
from contextlib import suppress
from pathlib import Path

# What the headless player calls itself, to the trainer and in its log.
HEADLESS_NAME = "AirHockeyHeadless"
HEADLESS_SCRIPT = "airhockey-headless"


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

"""Shared by the tests that start a player or a trainer."""

import shutil
import sysconfig
import time
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[2]
LAUNCHER = ROOT / "builds" / "Headless"
PLAYER = Path(shutil.which("airhockey-headless", path=sysconfig.get_path("scripts")))


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True

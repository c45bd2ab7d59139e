"""A run small enough for tests, in this process or in another."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from airhockey.cli import main
from airhockey.config.training import load_config

TINY = str(Path(__file__).with_name("tiny.yaml"))

# The command as it is where ML-Agents is not installed.
_WITHOUT_MLAGENTS = """
import sys
sys.modules.update(mlagents=None, mlagents_envs=None)
from airhockey.cli import main
sys.exit(main())
"""


def tiny_config(overrides=None):
    return load_config(TINY, overrides)


def train_tiny(*options):
    return main(["train", TINY, *map(str, options)])


@contextmanager
def launched(*words):
    """`airhockey` in a process of its own, which is killed at the end if it still runs."""
    with subprocess.Popen(
        [sys.executable, "-c", _WITHOUT_MLAGENTS, *map(str, words)],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=os.environ | {"OMP_NUM_THREADS": "1"},
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(condition, process):
    deadline = time.monotonic() + 300
    while not condition():
        assert process.poll() is None, process.stdout.read()
        assert time.monotonic() < deadline
        time.sleep(0.02)


def scalars(folder):
    """Each tag's {step: value} pairs, in order, as TensorBoard itself reads them."""
    events = EventAccumulator(str(folder.behavior)).Reload()
    return {
        tag: [(point.step, point.value) for point in events.Scalars(tag)]
        for tag in events.Tags()["scalars"]
    }


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

"""Small comparisons, and workers that spare a test the start of a process."""

from collections import deque
from importlib import import_module

from airhockey.cli import main
from airhockey.compare.pool import Event
from airhockey.errors import UserError
from tests.train.runs import TINY

RATE = "hyperparameters.learning_rate"
QUICK = ["compare", TINY, "--run-id", "c", "--trials", "4", "--scorings", "2", "--seeds", "2"]

# A user's losses and callbacks. An update has two mini-batches.
LOSSES = """
import os
import time
from pathlib import Path

def nan_at_1(batch, policy):
    return none(batch, policy) * float("nan")

def nan_at_3(batch, policy):
    policy.calls = getattr(policy, "calls", 0) + 1
    return none(batch, policy) * (float("nan") if policy.calls > 4 else 0)

def none(batch, policy):
    return policy(batch.observations, batch.memory).entropy() * 0

def dies_if_told(trainer, statistics):
    if Path(f"die-{trainer.config.seed}").exists():
        os._exit(7)

def waits_if_told(trainer, statistics):
    print("printed by a callback")
    if trainer.step == 3072 and Path("wait").exists():
        Path(f"waiting-{trainer.config.seed}").touch()
        while Path("wait").exists():
            time.sleep(0.05)
"""


def run(*words):
    return main([*QUICK, *map(str, words)])


class InlinePool:
    """A `Pool` that works in this process. The tests of real workers are in test_workers.py."""

    def __init__(self, module, size):
        self.module, self.size, self.events = import_module(module), size, deque()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        pass

    @property
    def busy(self):
        return len(self.events)

    def start(self):
        pass

    def submit(self, task, function, *arguments):
        try:
            result = getattr(self.module, function)(lambda progress: None, *arguments)
            self.events.append(Event(task, "done", result))
        except UserError as error:
            self.events.append(Event(task, "error", str(error)))

    def next_event(self, seconds):
        return self.events.popleft()

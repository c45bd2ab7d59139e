from itertools import count
from types import SimpleNamespace

import pytest

from airhockey.runner.schedule import Schedule


@pytest.fixture(autouse=True)
def second_per_reading(monkeypatch):
    clock = SimpleNamespace(perf_counter=count().__next__)
    monkeypatch.setattr("airhockey.runner.schedule.time", clock)


def progresses(schedule, max_seconds=None, updates=99):
    """Before each update of 10 steps."""
    schedule.start(max_seconds)
    seen = []
    while schedule.progress < 1 and len(seen) < updates:
        seen.append(schedule.progress)
        schedule.advance(10)
    return seen


def resumed(schedule, max_steps=None):
    successor = Schedule(max_steps or schedule.max_steps)
    successor.restore(schedule.step, schedule.state())
    return successor


def test_a_run_that_used_its_time_is_complete_until_it_is_given_more():
    schedule = Schedule(1000)
    assert progresses(schedule, 4) == [0, 0.25, 0.5, 0.75]
    assert progresses(resumed(schedule)) == []
    assert progresses(resumed(schedule), 2) == pytest.approx([4 / 6, 5 / 6])
    assert progresses(resumed(schedule, 50)) == [0.8]


def test_an_interrupted_run_never_goes_back():
    schedule = Schedule(70)
    progresses(schedule, 4, updates=2)
    assert progresses(resumed(schedule)) == pytest.approx([0.5, 0.6, 0.7, 0.8, 0.9])
    assert progresses(resumed(schedule), 2) == pytest.approx([0.5, 0.75])


def test_a_time_limit_that_was_never_the_nearer_leaves_no_trace():
    schedule = Schedule(20)
    assert progresses(schedule, 1000) == [0, 0.5]
    assert progresses(resumed(schedule, 40)) == [0.5, 0.75]

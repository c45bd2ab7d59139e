"""However a trainer ends, and whenever, none of its workers and players is left behind."""

import signal
from contextlib import suppress

import psutil
import pytest

pytest.importorskip("mlagents")
from tests.headless.launching import has_ended, wait_until
from tests.mlagents_plugin.running import Learn, linux_only, shipped

pytestmark = linux_only

# `mlagents-learn`, which freezes after a method of `Workers`, so that it dies at a known moment.
FREEZING = """
import multiprocessing, os, signal
from mlagents.trainers import learn
from airhockey.mlagents_plugin.workers import Workers

def freezing(workers, *arguments, original=Workers.{after}):
    original(workers, *arguments)
    if any(worker.waiting for worker in workers.env_workers):
        workers.step_queue._reader.poll(None)  # A worker has begun to send its step.
    os.kill(os.getpid(), signal.SIGSTOP)
    {then}

Workers.{after} = freezing
multiprocessing.set_start_method("{method}")
learn.main()
"""


@pytest.fixture
def learn(tmp_path):
    return Learn(tmp_path, shipped("ppo"))


@pytest.fixture
def family():
    """The processes that must end. Should the test fail, they are killed."""
    processes = []
    yield processes
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


@pytest.fixture
def loading_players(learn, tmp_path):
    """Gives the run a game that loads for ever, in a child of its launcher. Lists those alive."""
    started = tmp_path / "started"
    started.touch()
    learn.player = tmp_path / "Loading"
    learn.player.write_text(f'#!/bin/sh\nsleep 600 &\necho $! >> "{started}"\nwait\n')
    learn.player.chmod(0o755)

    def alive():
        processes = []
        for pid in started.read_text().split():
            with suppress(psutil.NoSuchProcess):
                processes.append(psutil.Process(int(pid)))
        return [process for process in processes if not has_ended(process)]

    yield alive
    for process in alive():
        process.kill()


def freeze(learn, method, after, then=""):
    learn.program = ["-c", FREEZING.format(method=method, after=after, then=then)]


def wait_until_frozen(learn, trainer):
    learn.wait_for(trainer, lambda: trainer.status() == psutil.STATUS_STOPPED)


def test_spawned_workers_that_are_sending_more_than_a_pipe_holds(learn, family):
    freeze(learn, "spawn", after="_queue_steps")
    with learn.started("--num-envs=2", "--num-areas=1024", "--timeout-wait=600") as trainer:
        wait_until_frozen(learn, trainer)
        family += trainer.children(recursive=True)
        trainer.kill()
        wait_until(lambda: all(map(has_ended, family)))
    assert len(family) >= 4


def test_spawned_workers_that_are_still_importing(learn, family, loading_players):
    freeze(learn, "spawn", after="__init__")
    with learn.started("--num-envs=2", "--timeout-wait=600") as trainer:
        wait_until_frozen(learn, trainer)
        family += trainer.children(recursive=True)
        trainer.kill()
        wait_until(lambda: all(map(has_ended, family)) and not loading_players())
    assert len(family) >= 2


@pytest.mark.parametrize(("players", "workers_too"), [(1, False), (2, False), (2, True)])
def test_players_that_are_still_loading(learn, family, loading_players, players, workers_too):
    """Closing the terminal ends the workers too, but not the players, which have left it."""
    with learn.started(f"--num-envs={players}", "--timeout-wait=600") as trainer:
        processes = 3 if players == 1 else 4 * players  # A launcher, game and guard, and a worker
        learn.wait_for(trainer, lambda: len(trainer.children(recursive=True)) == processes)
        learn.wait_for(trainer, lambda: len(loading_players()) == players)
        family += trainer.children(recursive=True)
        for process in [*trainer.children() * workers_too, trainer]:
            process.kill()
        wait_until(lambda: all(map(has_ended, family)))


def test_a_run_that_fails_before_it_has_taken_charge_of_its_workers(learn, family):
    freeze(learn, "fork", after="__init__", then="raise OSError('the disk is full')")
    with learn.started("--num-envs=2", "--timeout-wait=600") as trainer:
        wait_until_frozen(learn, trainer)
        wait_until(lambda: len(trainer.children(recursive=True)) >= 6)
        family += trainer.children(recursive=True)
        trainer.send_signal(signal.SIGCONT)
        assert trainer.wait(120) == 1
        wait_until(lambda: all(map(has_ended, family)))
    assert "error: the disk is full" in learn.output()

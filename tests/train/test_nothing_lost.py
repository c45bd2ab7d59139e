"""Kills, signals, a full disk and divergence."""

import errno
import os
import random
import signal
import time
from itertools import count
from pathlib import Path

import pytest

from airhockey.learn.checkpoint import load_checkpoint
from airhockey.learn.ppo import PPO
from airhockey.players import load_player
from airhockey.runner.board import Board
from airhockey.runs import RunFolder
from airhockey.signals import stop_requests
from tests.train.runs import TINY, launched, scalars, train_tiny, wait_for

RUN = RunFolder(Path("results/a"))
ENDLESS = ["train", TINY, "--run-id", "a", "--max-steps", "1e12"]


def last_step():
    return max(RUN.saved_steps(), default=0)


def whole_checkpoint():
    """Every file opens, and the checkpoint's parts all belong to one step."""
    for model in RUN.path.rglob("*.onnx"):
        load_player(model)
    for path in RUN.behavior.glob("*.pt"):
        checkpoint = load_checkpoint(path)
        assert checkpoint.weights["normalizer.moments.count"] == checkpoint.step
    return load_checkpoint(RUN.checkpoint)


def test_resume_continues_after_a_kill_at_any_moment(capsys):
    moments, step = random.Random(0), 0
    for attempt in range(3):
        with launched(*ENDLESS, *["--resume"] * bool(attempt)) as process:
            wait_for(lambda target=step + 4096: last_step() > target, process)
            assert train_tiny("--run-id", "a", "--force") == 2
            assert "another run is using" in capsys.readouterr().err
            time.sleep(moments.uniform(0, 0.3))
            process.kill()
            assert not attempt or f"Resuming from step {step:,} " in process.stdout.read()
        step = whole_checkpoint().step

    assert train_tiny("--run-id", "a", "--resume", "--max-steps", step + 1024) == 0
    assert whole_checkpoint().step == step + 1024
    assert not list(RUN.path.rglob("*.partial"))


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these to another process")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_exports_and_exits(number):
    with launched(*ENDLESS) as process:
        wait_for(last_step, process)
        process.send_signal(number)
        output = process.communicate(timeout=300)[0]
    assert process.returncode == 128 + number
    step = whole_checkpoint().step
    assert f"After {step:,} steps" in output
    assert "airhockey train --resume --run-id a" in output
    assert RUN.model.read_bytes() == RUN.numbered(step, ".onnx").read_bytes()


def test_only_a_deliberate_second_ctrl_c_stops_at_once(monkeypatch):
    monkeypatch.setattr("airhockey.signals._ECHO_SECONDS", 1e9)
    with stop_requests() as stop:
        signal.raise_signal(signal.SIGINT)
        signal.raise_signal(signal.SIGINT)
        assert stop.signal == signal.SIGINT
        monkeypatch.setattr("airhockey.signals._ECHO_SECONDS", -1)
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)


def filling_up(files_that_fit):
    written = count()

    def fsync(descriptor):
        if next(written) >= files_that_fit:
            raise OSError(errno.ENOSPC, "No space left on device")

    return fsync


@pytest.mark.parametrize("files_that_fit", range(7, 11))  # Each file of the second checkpoint.
def test_a_full_disk_keeps_the_last_checkpoint(monkeypatch, capsys, files_that_fit):
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", filling_up(files_that_fit))
        assert train_tiny("--run-id", "a", "--max-steps", 6144) == 2
    assert "No space left on device. Any checkpoint there is whole" in capsys.readouterr().err
    assert whole_checkpoint().step == (2048 if files_that_fit == 7 else 4096)
    assert train_tiny("--run-id", "a", "--resume", "--max-steps", 6144) == 0


@pytest.mark.parametrize("files_that_fit", [0, 1])
def test_a_run_that_saved_nothing_is_not_told_to_resume(monkeypatch, capsys, files_that_fit):
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", filling_up(files_that_fit))
        assert train_tiny("--run-id", "a") == 2
    message = capsys.readouterr().err
    assert "--run-id a --force" in message
    assert "--resume" not in message
    assert train_tiny("--run-id", "a", "--force") == 0


@pytest.mark.parametrize("fault", ["rewards", "weights"])
def test_divergence_stops_and_keeps_the_last_good_model(monkeypatch, capsys, fault):
    update, number = PPO.update, count(1)

    def fourth_goes_wrong(learner, experience, progress):
        is_fourth = next(number) == 4
        if is_fourth and fault == "rewards":
            experience.rewards[0, 0] = float("inf")
        statistics = update(learner, experience, progress)
        if is_fourth:
            weights = learner.policy.get_weights()
            learner.load_weights({name: value * float("nan") for name, value in weights.items()})
        return statistics

    monkeypatch.setattr(PPO, "update", fourth_goes_wrong)
    assert train_tiny("--run-id", "a", "--max-steps", 8192) == 2
    message = capsys.readouterr().err
    assert "Training diverged" in message
    assert "those of step 2,048" in message
    assert whole_checkpoint().step == 2048
    assert RUN.model.read_bytes() == RUN.numbered(2048, ".onnx").read_bytes()


def test_the_checkpoint_is_refreshed_between_numbered_ones(monkeypatch):
    seen, update = [], PPO.update

    def watched(*arguments):
        seen.append(RUN.checkpoint.exists() and load_checkpoint(RUN.checkpoint).step)
        return update(*arguments)

    monkeypatch.setattr("airhockey.runner.saving.SAVE_SECONDS", 0)
    monkeypatch.setattr(PPO, "update", watched)
    train_tiny("--run-id", "a")
    assert seen == [False, 1024, 2048, 3072]
    assert RUN.saved_steps() == [2048, 4096]


def test_tensorboard_forgets_what_was_logged_beyond_the_checkpoint():
    killed = Board(RUN, 0)
    for step in (10, 20, 30):
        killed.write(step, {"x": 1})
    Board(RUN, 20).write(25, {"x": 2})
    assert scalars(RUN)["x"] == [(10, 1), (20, 1), (25, 2)]

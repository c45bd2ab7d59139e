"""A run as the first release left it, with Muon, a shared critic, a curriculum and a pool."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import torch

from airhockey.cli import main
from airhockey.config.training import load_config
from airhockey.learn.checkpoint import load_checkpoint
from airhockey.players import load_player
from airhockey.runs import RunFolder
from airhockey.train.trainer import Trainer

SAMPLE = RunFolder(Path(__file__).parent / "samples" / "format-1")
RUN = RunFolder(Path("results/a"))


def test_it_opens_whole():
    checkpoint, trainer = (
        load_checkpoint(SAMPLE.checkpoint),
        Trainer(load_config(SAMPLE.configuration)),
    )
    trainer.resume(checkpoint)
    seen = np.random.default_rng(0).uniform(-1, 1, (50, 22)).astype(np.float32)
    assert trainer.player().policy(seen) == pytest.approx(
        load_player(SAMPLE.model).policy(seen), abs=1e-6
    )

    old = torch.load(SAMPLE.checkpoint, weights_only=True)
    state = trainer.state()["train"]
    assert state["curriculum"] == old["extra"]["train"]["curriculum"]
    league, old_league = state["hockey"]["league"], old["extra"]["train"]["hockey"]["league"]
    assert (league["rating"], league["ratings"]) == (old_league["rating"], old_league["ratings"])
    assert list(league["pool"]) == ["6144", "8192"]
    for name, past in old_league["pool"].items():
        weight = past["actor.perceptron.layers.1.weight"].float()
        assert league["pool"][name]["actor.body.2.weight"].equal(weight)

    optimizer, flat = trainer.learner.optimizer.state(), old["adam"][0]["exp_avg"]
    assert optimizer["boost_left"] == pytest.approx(0.5 ** (16 / 400))
    assert optimizer["moments"]["actor.body.0.weight"]["exp_avg"].flatten().equal(flat[2:178])
    assert optimizer["moments"]["value_head.bias"]["exp_avg"].equal(flat[-1:])


def test_it_resumes_and_fine_tunes():
    shutil.copytree(SAMPLE.path, RUN.path)
    tune = ["train", str(RUN.configuration), "--run-id", "b", "--initialize-from", "a"]
    assert main(tune) == main(["train", "--resume", "--run-id", "a", "--max-steps", "10240"]) == 0
    resumed = load_checkpoint(RUN.checkpoint)
    assert (resumed.step, resumed.extra["train"]["seed"]) == (10240, 5)
    assert resumed.optimizer["moments"]["value_head.bias"]["step"] == 20

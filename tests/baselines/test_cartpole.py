"""`airhockey baseline cartpole`, on the real CartPole-v1."""

import json
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image

from airhockey.baselines.cartpole import PASS_MARK, PRESETS, CartPoleTraining, load
from airhockey.cli import main

# A network with one hidden layer, set to push towards the pole's angle plus its angular speed.
SAMPLE = Path(__file__).parent / "samples" / "format-1.json"


def test_the_default_solves_cartpole_and_scores_the_same_again(baseline):
    result = baseline("cartpole --episodes 20")
    assert result["mean_return"] >= PASS_MARK
    assert result["steps"] == 40_000
    with Image.open(result["animation"]) as gif:
        assert gif.n_frames == 501
    assert result == json.loads(Path("results/cartpole-1/result.json").read_text())
    assert [Image.open(path).format for path in result["plots"]] == ["PNG"]
    assert baseline("cartpole --evaluate cartpole-1 --episodes 20").items() <= result.items()


def test_runs_repeat_by_seed_and_never_replace_each_other(capsys):
    for seed in ("1", "1", "2"):
        words = ["--preset", "tutorial", "--steps", "520", "--results-dir", "out", "--seed", seed]
        assert main(["baseline", "cartpole", "--episodes", "1", *words]) == 0
    output = capsys.readouterr().out
    assert "100%         520" in output
    assert f"Model: {Path('out/cartpole-3/model.json')}" in output
    assert f"Watch: {Path('out/cartpole-3/policy.gif')}" in output
    first, again, other = (
        json.loads(Path(f"out/cartpole-{number}/model.json").read_text()) for number in (1, 2, 3)
    )
    assert first["weights"] == again["weights"] != other["weights"]


def test_the_tutorial_follows_its_text(monkeypatch):
    training = CartPoleTraining(replace(PRESETS["tutorial"], max_episodes=30), seed=0)
    learner, updates, target_updates, networks = training.learner, [], [], []
    update = learner.update
    monkeypatch.setattr(learner, "update", lambda rate: (updates.append(rate), update(rate)))
    monkeypatch.setattr(
        learner, "update_target", lambda: target_updates.append(len(training.training_scores))
    )
    for _ in training.learn():
        networks.append(deepcopy(learner.network.state_dict()))

    assert updates == [0.001] * (training.steps - 500) != []
    assert target_updates == [10, 20, 30]
    assert list(training.validation_scores) == list(range(1, 31))
    stored = learner.replay.returns[: training.steps]
    assert np.flatnonzero(stored != 1).tolist() == list(np.cumsum(training.training_scores) - 1)
    assert set(stored) == {1, -10}

    _, best = max((score, index) for index, score in enumerate(training.validation_scores.values()))
    assert best < 29
    torch.testing.assert_close(training.best.state_dict(), networks[best])
    states = learner.replay.observations[: training.steps]
    assert np.array_equal(training.save(Path(), 1.0).act(states), training.act(states))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_the_stored_sample_still_plays(encoding):
    Path("model.json").write_text(SAMPLE.read_text(), encoding)
    leaning = np.float32([[0, 0, 0.1, 0], [0, 0, 0.1, -0.5]])
    assert load(Path("model.json")).act(leaning).tolist() == [1, 0]


@pytest.mark.parametrize(
    ("old", "new"), [('"format": 1', '"format": 2'), ("[2]", "[3]"), ("}", ""), ("0, 0, 1", "1")]
)
def test_a_damaged_model_is_refused(refusal, old, new):
    Path("model.json").write_text(SAMPLE.read_text().replace(old, new))
    assert "is not a CartPole model of format 1" in refusal("cartpole --evaluate model.json")


def test_mistakes_are_named(refusal):
    assert "Cannot read the CartPole model nowhere" in refusal("cartpole --evaluate nowhere")
    assert "--preset is for training" in refusal("cartpole --evaluate run --preset tutorial")

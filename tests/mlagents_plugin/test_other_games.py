"""The real `mlagents-learn` on a behaviour with cameras, a grid, a goal, masks and memory."""

import signal
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
import torch

pytest.importorskip("mlagents")
from airhockey.config.overrides import with_overrides
from airhockey.learn.checkpoint import load_checkpoint
from airhockey.runs import RunFolder
from tests.mlagents_plugin.mixed_player import FORBIDDEN, SIDE, STEPS
from tests.mlagents_plugin.running import Learn, linux_only, snapshot, toy_player

pytestmark = linux_only

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
MIXED = {
    "trainer_type": "airhockey_ppo",
    "hyperparameters": {"batch_size": 128, "buffer_size": 256, "learning_rate": 0.003},
    "network_settings": {
        "hidden_units": 32,
        "num_layers": 1,
        "vis_encode_type": "fully_connected",
        "memory": {"memory_size": 64, "sequence_length": 4},
    },
    "summary_freq": 500,
    "max_steps": 1000,
}
FAULTY = """
def wrong(batch, policy):
    return 1.0

def failing(batch, policy):
    return {}["no such key"]
"""


def mixed(folder, changes, *arguments, others=None, run_id="run"):
    (block,) = with_overrides({"behaviors": {"AirHockey": MIXED}}, changes)["behaviors"].values()
    config = {"behaviors": {"Mixed": block, **(others or {})}}
    learn = Learn(folder, config, run_id, toy_player(folder, *arguments, source="mixed_player.py"))
    learn.folder = RunFolder(learn.folder.path, "Mixed")
    return learn


def score_of(model):
    """The shares of right answers in each branch, played as Unity plays a model."""
    colour, cell, goal = np.indices((2, 2, 2)).reshape(3, -1)
    session, ones = onnxruntime.InferenceSession(model), np.ones((8, 1, SIDE, SIDE))
    memory = np.zeros((8, 1, 64))
    for age in range(STEPS):
        given = {
            "obs_0": ones * np.eye(3)[np.where(age, 2, colour), :, None, None],
            "obs_1": np.full((8, 1), age / STEPS),
            "obs_2": ones * np.where(age, 0, 2 * cell - 1)[:, None, None, None],
            "obs_3": goal[:, None],
            "action_masks": 1 - np.tile(FORBIDDEN, (8, 1)),
            "recurrent_in": memory,
        }
        given = {name: values.astype(np.float32) for name, values in given.items()}
        choices, memory = session.run(["deterministic_discrete_actions", "recurrent_out"], given)
    return (choices == np.column_stack([colour, cell & goal])).mean(0).tolist()


def test_it_is_learned_in_self_play_and_then_resumed_watched_and_built_on(tmp_path):
    self_play = {"save_steps": 1000, "swap_steps": 500, "team_change": 3000}
    self_play["play_against_latest_model_ratio"] = 0
    learn = mixed(tmp_path, {"self_play": self_play, "max_steps": 12_000})
    assert "reads its goals as it does its other observations" in learn.run()
    assert score_of(learn.folder.model) == [1, 1]
    assert learn.scalars()["Self-play/ELO"][-1] > 1200

    step = load_checkpoint(learn.folder.checkpoint).step
    # From here on, the cue and its question fall in different pieces.
    changes = {"hyperparameters.learning_rate": 1e-6, "threaded": True, "time_horizon": 3}
    learn = mixed(tmp_path, changes | {"self_play": self_play, "max_steps": 13_000})
    assert f"Resuming Mixed from step {step}." in learn.run("--resume")
    resumed = load_checkpoint(learn.folder.checkpoint)
    assert resumed.step >= 13_000 and score_of(learn.folder.model) == [1, 1]

    saved = snapshot(learn.folder.path)
    with learn.started("--resume", "--inference", "--deterministic") as trainer:
        learn.wait_for(trainer, lambda: "Not Training" in learn.output())
        trainer.send_signal(signal.SIGINT)
        assert trainer.wait(300) == 0, learn.output()
    assert "Mean Reward: 1.000" in learn.output() and snapshot(learn.folder.path) == saved

    # Stock's trainer, beside ours, gets the same sensors in ML-Agents' own form.
    stock = {"Stock": MIXED | {"trainer_type": "ppo", "max_steps": 600}}
    source = {"init_path": str(learn.folder.checkpoint)}
    tuned = mixed(
        tmp_path, changes | source, "--teams Mixed:0 Stock:0", others=stock, run_id="tuned"
    )
    tuned.run()
    assert score_of(tuned.folder.model) == [1, 1]
    assert RunFolder(tuned.folder.path, "Stock").model.exists()

    again = mixed(tmp_path, changes, run_id="again")
    again.run("--initialize-from=run", "--num-envs=2")
    after = load_checkpoint(again.folder.checkpoint)
    name = "actor.recurrence.lstm.weight_hh_l0"
    assert after.step < 3000 and not torch.equal(after.weights[name], resumed.weights[name])
    assert again.scalars()["Environment/Cumulative Reward"][0] > 0.7


def test_the_examples_own_network_and_extra_losses(tmp_path):
    losses = {name: f"{EXAMPLES}/extra_losses.py:{name}" for name in ("kl", "caps")}
    network = f"{EXAMPLES}/own_network.py:Body"
    learn = mixed(
        tmp_path, {"hyperparameters.network": network, "hyperparameters.extra_losses": losses}
    )
    learn.run()
    assert learn.scalars().keys() >= {"Losses/kl", "Losses/caps"}
    trained = load_checkpoint(learn.folder.checkpoint).weights["actor.body.block.0.weight"]
    exported = map(onnx.numpy_helper.to_array, onnx.load(learn.folder.model).graph.initializer)
    assert (trained != 1).any() and any(np.array_equal(trained, each) for each in exported)


@pytest.mark.parametrize(
    ("setting", "name", "named", "traceback"),
    [
        ("network", "absent", "absent", False),
        ("extra_losses.mine", "wrong", "the extra loss mine", False),
        ("extra_losses.mine", "failing", 'mine.py", line 6, in failing', True),
    ],
)
def test_faulty_code_stops_the_run_at_its_start(setting, name, named, traceback, tmp_path):
    (tmp_path / "mine.py").write_text(FAULTY)
    learn = mixed(tmp_path, {f"hyperparameters.{setting}": f"mine.py:{name}"})
    with learn.started() as trainer:
        assert trainer.wait(600) in (1, 2)
    assert named in learn.output() and ("Traceback" in learn.output()) == traceback
    assert not learn.folder.checkpoint.exists()

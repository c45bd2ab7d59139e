"""Whole runs of the real `mlagents-learn`. Each start costs seconds, so each covers much."""

import os
import shutil

import numpy as np
import onnx
import onnxruntime
import pytest
import torch

pytest.importorskip("mlagents")
from airhockey.config.overrides import with_overrides
from airhockey.config.training import TrainConfig, load_config
from airhockey.evaluation import evaluate
from airhockey.launching import free_port
from airhockey.learn.checkpoint import load_checkpoint
from airhockey.learn.export import onnx_bytes
from airhockey.learn.ppo import PPO
from airhockey.learn.settings import PPOSettings
from airhockey.players import load_player
from airhockey.train.run import train
from airhockey.train.trainer import Trainer
from tests.headless.launching import LAUNCHER, PLAYER
from tests.mlagents_plugin.running import Learn, curriculum, linux_only, shipped, toy_player

USUAL_NAMES = {
    "Environment/Cumulative Reward",
    "Environment/Episode Length",
    "Losses/Policy Loss",
    "Losses/Value Loss",
    "Policy/Beta",
    "Policy/Entropy",
    "Policy/Epsilon",
    "Policy/Extrinsic Reward",
    "Policy/Extrinsic Value Estimate",
    "Policy/Learning Rate",
}


def test_fine_tuning_a_run_of_airhockey_train(tmp_path, monkeypatch):
    """Also: two players, a thread, two teams, a curriculum, proxies and an awkward path."""
    home = tmp_path / "에어 하키"
    config = shipped(
        "ppo",
        max_steps=4000,
        threaded=True,
        keep_checkpoints=2,
        hyperparameters__learning_rate=1e-6,
        environment_parameters__opponent_self=1,
        environment_parameters__reward_touch=curriculum(1, 2, threshold=0.5),
    )
    learn = Learn(home, config, player=PLAYER)
    if os.name == "posix":
        learn.player = shutil.copytree(LAUNCHER.parent, home / "builds") / LAUNCHER.name
    first = {"checkpoint_settings.results_dir": str(home / "results"), "max_steps": 512}
    first |= {"checkpoint_settings.run_id": "first", "env_settings.seed": 2}
    source = train(TrainConfig.from_data(with_overrides(config, first))).folder
    for name in ("http_proxy", "https_proxy", "grpc_proxy"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("PATH", os.defpath)

    learn.run("--initialize-from=first", "--num-envs=2")

    before, after = load_checkpoint(source.checkpoint), load_checkpoint(learn.folder.checkpoint)
    name = "continuous_head.deviation_offset"
    assert not torch.equal(before.weights[name], after.weights[name])
    for name in (name for name in before.weights if "body" in name or "head" in name):
        torch.testing.assert_close(before.weights[name], after.weights[name], atol=1e-3, rtol=0)
    assert 4000 < after.step < 5500
    assert len(learn.folder.saved_steps()) == 2 and learn.folder.saved_steps()[-1] == after.step
    assert len(list(learn.folder.path.glob("run_logs/Player-*.log"))) == 2
    scalars = learn.scalars()
    assert scalars.keys() >= USUAL_NAMES | {"Game/Won", "Reward/touch"}
    lessons = scalars["Environment/Lesson Number/reward_touch"]
    assert (lessons[0], lessons[-1]) == (0, 1)
    assert scalars["Policy/Learning Rate"][-1] < scalars["Policy/Learning Rate"][0] / 2

    # The other command takes the run back, by the config that ML-Agents wrote.
    trainer = Trainer(load_config(learn.folder.configuration))
    trainer.resume(after)
    seen, exported = trainer.env.observations, load_player(learn.folder.path)
    assert trainer.player().policy(seen) == pytest.approx(exported.policy(seen), abs=1e-6)
    assert trainer.step == after.step


@linux_only
def test_another_game_is_learned_from_a_stock_config(tmp_path):
    stock = {
        "hyperparameters": {
            "batch_size": 128,
            "buffer_size": 512,
            "learning_rate": "3e-3",
            "beta": 0.001,
            "epsilon": 0.2,
            "lambd": 0.95,
            "num_epoch": 3,
            "learning_rate_schedule": "constant",
        },
        "network_settings": {"normalize": True, "hidden_units": 32, "vis_encode_type": "simple"},
        "reward_signals": {"extrinsic": {"gamma": 0.5, "strength": 1.0}},
        "max_steps": "1e4",
        "time_horizon": 3,
    }
    learn = Learn(tmp_path, {"default_settings": stock | {"trainer_type": "airhockey_ppo"}})
    learn.player = toy_player(tmp_path)

    learn.run()

    model = onnxruntime.InferenceSession(learn.folder.path / "Echo Game.onnx")
    targets = np.random.default_rng(1).uniform(-0.6, 0.6, (200, 3)).astype(np.float32)
    sensors = {"obs_0": np.tile(np.float32([7, 100]), (200, 1)), "obs_1": targets}
    (actions,) = model.run(["deterministic_continuous_actions"], sensors)
    assert np.abs(actions - targets).mean() < 0.12  # Standing still gives 0.3.
    settings = load_checkpoint(learn.folder.path / "Echo Game" / "checkpoint.pt").settings
    assert (settings.beta_schedule, settings.actor_layers) == ("constant", (32, 32))


@pytest.mark.parametrize("trainer_type", ["ppo", "sac"])
def test_stock_trainers_train_and_export(trainer_type, tmp_path):
    sizes = {"batch_size": 64, "buffer_size": 256}
    sizes |= {"steps_per_update": 50} if trainer_type == "sac" else {}
    behavior = {"trainer_type": trainer_type, "hyperparameters": sizes, "time_horizon": 8}
    behavior |= {"max_steps": 800, "summary_freq": 200}
    learn = Learn(tmp_path, {"behaviors": {"AirHockey": behavior}})

    learn.run("--num-areas=16")

    assert "Losses/Policy Loss" in learn.scalars()
    scores = evaluate(load_player(learn.folder.path), load_player("com"), 4, kinds=["shots"])
    assert scores.shots.trials == 4
    stock, ours = onnx.load(learn.folder.model), onnx.load_from_string(our_model())
    assert interface(ours) == interface(stock)
    assert ours.opset_import[0].version == stock.opset_import[0].version


def our_model():
    return onnx_bytes(PPO(PPOSettings(), 22, 2))


def interface(model):
    """Each input's and output's type, and for a batch of five, shapes and constants."""
    session = onnxruntime.InferenceSession(model.SerializeToString())
    values = session.run(None, {"obs_0": np.zeros((5, 22), np.float32)})
    outputs = {
        output.name: (output.type, value.shape, None if value.size > 1 else value.item())
        for output, value in zip(session.get_outputs(), values, strict=True)
    }
    return {given.name: (given.type, given.shape) for given in session.get_inputs()}, outputs

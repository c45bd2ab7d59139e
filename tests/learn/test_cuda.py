"""These need a GPU. `test_ppo.py` checks without one that no tensor is left to a default device."""

import numpy as np
import pytest
import torch

from airhockey.learn.checkpoint import load_checkpoint, save_checkpoint
from airhockey.learn.export import onnx_bytes
from airhockey.learn.ppo import PPO
from tests.learn.probes import Echo, same_weights, small_settings, train
from tests.learn.test_spaces import Recall, final_return

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")


@pytest.mark.parametrize("changes", [{}, {"precision": "auto", "optimizer": "muon"}], ids=str)
def test_it_learns_on_the_device_and_resumes_on_either(changes, tmp_path):
    def on_device(batch, policy):
        assert batch.observations.is_cuda and batch.next_observations.is_cuda
        return 0 * policy.value(batch.observations)

    env, settings = Echo(), small_settings(extra_losses={"check": on_device}, **changes)
    learner = PPO(settings, 3, 2, device="cuda")
    train(learner, env, 80)
    actions, _ = learner.policy.act(env.observations, deterministic=True)
    assert np.abs(actions - env.best_actions()).mean() < 0.1
    onnx_bytes(learner)

    save_checkpoint(tmp_path / "saved.pt", learner, 1)
    checkpoint, again = load_checkpoint(tmp_path / "saved.pt"), PPO(settings, 3, 2, device="cuda")
    checkpoint.resume(again)
    assert same_weights(checkpoint.learner(), again)
    train(again, env, 1)


def test_memory_and_choices_are_learned_on_the_device():
    learner = PPO(small_settings(gamma=0.95, memory_size=16), 2, 0, device="cuda", branches=[2])
    assert final_return(Recall(), learner, 60) > 0.9


def test_the_benchmark_times_both_learners_on_both_devices():
    pytest.importorskip("stable_baselines3")
    from airhockey.bench import cuda

    timed = {figure.what for figure in cuda.run(quick=True) if figure.unit == "steps/s"}
    for device in "cuda", "cpu":
        for learner in "Stable-Baselines3", "airhockey in float32":
            assert f"64x64 on {device}, {learner}" in timed

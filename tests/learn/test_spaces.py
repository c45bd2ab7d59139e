"""Discrete and hybrid actions, masks, memory and images, on tasks with known answers."""

from copy import deepcopy

import numpy as np
import pytest
import torch
from scipy.stats import entropy, norm

from airhockey.errors import UserError
from airhockey.learn.checkpoint import load_checkpoint, save_checkpoint
from airhockey.learn.export import onnx_bytes
from airhockey.learn.networks import image_encoder
from airhockey.learn.ppo import PPO
from airhockey.runner.runner import RETURN, Runner
from tests.learn.probes import TABLES, Probe, same_weights, small_settings


class Doors(Probe):
    """Open the allowed door with the highest number, name the first number's sign, and echo it."""

    def start(self):
        numbers = self.random.uniform(-1, 1, (TABLES, 3))
        allowed = np.arange(3) != self.random.integers(3, size=(TABLES, 1))
        return np.hstack([numbers, allowed, np.ones((TABLES, 2))])

    def advance(self, actions):
        numbers, allowed = self.observations[:, :3], self.observations[:, 3:6]
        door, sign = actions[:, -2:].astype(int).T
        assert allowed[np.arange(TABLES), door].all()
        right = [door == np.where(allowed, numbers, -9).argmax(1), sign == (numbers[:, 0] > 0)]
        misses = np.square(actions[:, :-2] - numbers[:, :1]).sum(1)
        return self.observations, np.mean(right, 0) - misses, np.ones(TABLES, bool)


class Recall(Probe):
    """A sign is shown at the first of five steps, and asked for at the last."""

    def start(self):
        return np.column_stack([self.random.choice([-1, 1], TABLES), np.zeros(TABLES)])

    def advance(self, actions):
        self.signs = np.where(self.age == 0, self.observations[:, 0], getattr(self, "signs", 0))
        last = self.age == 4
        after = np.column_stack([np.zeros(TABLES), self.age == 3])
        return after, last * (actions[:, 0] == (self.signs > 0)), last


class Bright(Probe):
    """Say which half of the image is lit."""

    def __init__(self, side):
        self.side = side
        super().__init__()

    def start(self):
        lit = self.random.integers(2, size=(TABLES, 1))
        return np.tile((np.arange(self.side) < self.side // 2) == lit, self.side).astype(float)

    def advance(self, actions):
        return self.observations, actions[:, 0] == self.observations[:, 0], np.ones(TABLES, bool)


def final_return(env, learner, updates):
    runner = Runner(env, learner, updates * learner.settings.steps_per_update)
    returns = [update[RETURN] for update in runner.updates() if RETURN in update]
    onnx_bytes(learner)  # It compares the model with the trained policy.
    return np.concatenate(returns[-3:]).mean()


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
@pytest.mark.parametrize("continuous", [0, 1])
def test_masked_branches_are_learned_alone_and_beside_continuous_actions(continuous, precision):
    learner = PPO(small_settings(precision=precision), 3, continuous, branches=[3, 2])
    assert final_return(Doors(), learner, 80) > 0.85


def test_a_hybrid_action_has_the_stated_log_probability_and_entropy():
    policy = PPO(small_settings(initial_deviation=0.5), 3, 1, branches=[3, 2]).policy
    rows = np.tile([0, 0, 0, 1, 0, 1, 1, 1], (4000, 1))
    actions, log_probs = policy.act(rows)
    assert np.bincount(actions[:, 1].astype(int)) / 4000 == pytest.approx([0.5, 0, 0.5], abs=0.03)
    assert log_probs == pytest.approx(norm.logpdf(actions[:, 0], scale=0.5) + np.log(1 / 4), 1e-4)
    expected = norm.entropy(scale=0.5) + 2 * entropy([0.5, 0.5])
    assert policy(torch.tensor(rows[:1]).float()).entropy().item() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("changes", "low", "high"),
    [
        ({"memory_size": 16}, 0.9, 1),
        ({"memory_size": 16, "shared_critic": True, "precision": "bfloat16"}, 0.9, 1),
        ({}, 0.35, 0.65),
    ],
)
def test_only_memory_recalls_and_it_is_carried_between_rollouts(changes, low, high):
    learner = PPO(small_settings(gamma=0.95, **changes), 2, 0, branches=[2])
    assert low <= final_return(Recall(), learner, 60) <= high


@pytest.mark.parametrize("sequence_length", [1, 3, 64])
def test_the_update_replays_the_memory_that_played(sequence_length):
    changes = {"memory_size": 8, "sequence_length": sequence_length, "batch_size": 100}
    learner = PPO(small_settings(learning_rate=0, normalize=False, **changes), 2, 0, branches=[2])
    learner.policy.choice_head.linear.weight.data *= 1000
    for update in Runner(Recall(), learner, 3 * 256).updates():
        assert update["Policy/Approximate KL"] < 1e-6 < update["Policy/Entropy"] < 0.68


@pytest.mark.parametrize(
    ("kind", "side"),
    [("simple", 20), ("nature_cnn", 36), ("resnet", 15), ("match3", 5), ("fully_connected", 2)],
)
def test_each_encoder_reads_its_smallest_image_and_refuses_a_smaller(kind, side):
    settings = small_settings(vis_encode_type=kind, learning_rate=0.002, shared_critic=True)
    learner = PPO(settings, 0, 0, images=[(1, side, side)], branches=[2])
    assert final_return(Bright(side), learner, 14 if side > 2 else 40) > 0.8
    if kind != "fully_connected":
        with pytest.raises(UserError, match=f"at least {side} a side"):
            PPO(settings, 0, 0, images=[(1, side - 1, side)], branches=[2])


def test_a_checkpoint_keeps_all_of_these_and_names_a_difference(tmp_path):
    settings = small_settings(memory_size=4, vis_encode_type="match3")
    learner = PPO(settings, 2, 1, seed=3, images=[(2, 5, 6)], branches=[3])
    save_checkpoint(tmp_path / "saved.pt", learner, 0)
    checkpoint = load_checkpoint(tmp_path / "saved.pt")
    assert same_weights(checkpoint.learner(), learner)
    with pytest.raises(UserError, match=r"branch is \(3,\) there and \(2, 1\) here"):
        checkpoint.initialize(PPO(settings, 2, 1, images=[(2, 5, 6)], branches=[2, 1]))


def test_until_the_first_reward_only_the_entropy_bonus_moves_the_policy():
    learner = PPO(small_settings(beta=0), 3, 0, branches=[3, 2])
    before, env = learner.policy.choice_head.linear.weight.clone(), Doors()
    env.advance = lambda _: (env.observations, np.zeros(TABLES), np.ones(TABLES, bool))
    assert len([*Runner(env, learner, 3 * 256).updates()]) == 3
    assert torch.equal(learner.policy.choice_head.linear.weight, before)


def test_an_encoder_takes_off_the_background_of_its_first_mini_batch_for_good():
    images, background = torch.rand(2, 8, 1, 5, 5, generator=torch.Generator().manual_seed(0))
    plain = image_encoder("match3", (1, 5, 5), 4)
    other = deepcopy(plain)
    first = plain.train()(images)
    torch.testing.assert_close(other.train()(images + background[0]), first, atol=1e-4, rtol=0)
    assert not torch.allclose(plain(images + background[0]), first, atol=1e-2)
    assert torch.equal(plain(images), first)

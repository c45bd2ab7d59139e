from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.stats import norm

from airhockey.errors import UserError
from airhockey.learn.experience import Experience
from airhockey.learn.loss import ppo_loss
from airhockey.learn.ppo import DivergedError
from airhockey.learn.rollout import collect
from tests.learn.probes import (
    TABLES,
    Chain,
    Echo,
    Patience,
    new_learner,
    same_weights,
    train,
    trained,
)

PAPER_STYLE = {
    "activation": "leaky_relu",
    "policy_head": "tanh_softplus",
    "observation_columns": (1, 0),
    "buffer_size": 1024,
    "update_interval": 128,
    "batches_per_epoch": 1,
    "num_epoch": 3,
}


def echo_error(learner, env):
    actions, _ = learner.policy.act(env.observations, deterministic=True)
    return np.abs(actions - env.best_actions()).mean()


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"precision": "bfloat16"},
        {"optimizer": "muon"},
        {"shared_critic": True, "activation": "swish"},
        {"normalize": False, "activation": "tanh", "num_epoch": 4},
        PAPER_STYLE,
    ],
    ids=str,
)
def test_learns_to_echo_its_observations(changes):
    env = Echo()
    assert echo_error(new_learner(env, **changes), env) > 0.3
    assert echo_error(trained(env, 80, **changes), env) < 0.1


@pytest.mark.parametrize("scale", [0.01, 1000])
def test_the_size_of_rewards_and_observations_does_not_matter(scale):
    env = Echo(reward_scale=scale, observation_scale=scale)
    assert echo_error(trained(env, 60), env) < 0.1


@pytest.mark.parametrize(("gamma", "sign"), [(0.9, 1), (0.1, -1)])
def test_gamma_decides_whether_a_late_reward_is_worth_its_cost(gamma, sign):
    learner = trained(Patience(), 30, gamma=gamma)
    action, _ = learner.policy.act(np.zeros((1, 2)), deterministic=True)
    assert sign * action[0, 0] > 0.8


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        # Valuing the time-out from the next episode's first state would give 2.2 and 2.8.
        ({"time_limit": 2}, [4, 5]),
        ({"time_limit": 11}, [4, 5]),
        ({"terminate_at": 2}, [0.8, 1]),
    ],
    ids=["time limit", "rollout ends mid-episode", "termination"],
)
def test_only_termination_ends_the_return(ending, expected):
    learner = trained(Chain(**ending), 80, gamma=0.8, activation="tanh")  # ReLUs of one input die.
    assert learner.values(np.array([[0.0], [1.0]])) == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize("head", ["linear", "tanh_softplus"])
def test_actions_are_gaussian_with_the_stated_log_probabilities(head):
    policy = new_learner(Echo(), policy_head=head, initial_deviation=0.7).policy
    observations = np.zeros((4000, 3))
    actions, log_probs = policy.act(observations)
    assert actions.std(axis=0) == pytest.approx([0.7, 0.7], rel=0.05)
    assert log_probs == pytest.approx(norm.logpdf(actions, scale=0.7).sum(axis=1), abs=0.01)


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_the_update_scores_actions_as_the_policy_did(precision):
    changes = {"normalize": False, "initial_deviation": 0.01, "precision": precision}
    learner = new_learner(Echo(), learning_rate=0, **changes)
    statistics = train(learner, Echo(), 1)
    assert statistics["Policy/Approximate KL"] < 1e-4
    assert statistics["Policy/Clip Fraction"] == 0


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"beta": 0, "min_deviation": 0.8}, 0.4),  # Half way through, the floor is half as high.
        ({"beta": 10}, 1.0),
    ],
)
def test_action_noise_stays_between_its_floor_and_one(changes, expected):
    env = Echo()
    learner = new_learner(env, learning_rate_schedule="constant", **changes)
    for _ in range(60):
        learner.update(collect(env, learner.policy, 256 // TABLES), progress=0.5)
    actions, _ = learner.policy.act(np.zeros((4000, 3)))
    assert actions.std(axis=0) == pytest.approx([expected, expected], rel=0.05)


def test_clipping_holds_the_policy_back():
    def distance(epsilon):
        learner = new_learner(Echo(), epsilon=epsilon, num_epoch=30, learning_rate=0.002)
        return train(learner, Echo(), 1)["Policy/Approximate KL"]

    assert distance(0.05) < 0.1 * distance(10)


def test_the_entropy_bonus_keeps_the_noise_up():
    without, with_bonus = (
        train(new_learner(Echo(), beta=beta), Echo(), 15)["Policy/Entropy"] for beta in (0, 1)
    )
    assert without < norm.entropy(scale=1 / 3) < with_bonus


def test_a_seed_gives_the_same_weights_and_another_does_not():
    first, again, other = (trained(Echo(), 3, seed, precision="auto") for seed in (1, 1, 2))
    assert same_weights(first, again)
    assert not same_weights(first, other)


def test_torchs_global_generator_and_default_device_play_no_part():
    before = torch.get_rng_state()
    usual = trained(Echo(), 2)
    assert torch.get_rng_state().equal(before)
    # ML-Agents makes CUDA the default device. Any tensor left to that default would fail here.
    with torch.device("meta"):
        elsewhere = trained(Echo(), 2)
    assert same_weights(usual, elsewhere)


def test_drifting_observations_do_not_look_like_a_change_of_policy():
    env = Echo()
    learner = new_learner(env, learning_rate=0)
    learner.load_weights(trained(env, 10).policy.get_weights())
    for _ in range(2):
        env.observations = env.observations + 3
        statistics = learner.update(collect(env, learner.policy, 8), 0)
        assert statistics["Policy/Approximate KL"] == pytest.approx(0, abs=1e-6)


def test_a_rollout_and_its_trajectories_give_the_same_update():
    env = Patience()
    by_rollout, by_trajectories = (new_learner(env, batch_size=256) for _ in range(2))
    rollout = collect(env, by_rollout.policy, 7)
    pieces = [
        Experience.from_trajectory(
            rollout.observations[start : start + 2, table],
            rollout.actions[start : start + 2, table],
            rollout.log_probs[start : start + 2, table],
            rollout.rewards[start : start + 2, table],
            env.observations[table],
            terminated=start < 6,
        )
        for table in range(TABLES)
        for start in range(0, 7, 2)
    ]
    expected = by_rollout.update(rollout, 0)
    assert by_trajectories.update(Experience.join(pieces), 0) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("changes", "batch_sizes"),
    [
        ({}, [128] * 12),
        ({"batch_size": 100, "num_epoch": 1}, [100] * 6),
        ({"update_interval": 96, "batch_size": 256, "num_epoch": 1}, [96, 192, 256]),
        ({"batch_size": 16, "batches_per_epoch": 1, "num_epoch": 3}, [16] * 9),
    ],
)
def test_mini_batches_of_three_updates(changes, batch_sizes):
    seen = []

    def watched(batch, *others):
        seen.append(len(batch.observations))
        return ppo_loss(batch, *others)

    trained(Echo(), 3, loss=watched, **changes)
    assert seen == batch_sizes


@pytest.mark.parametrize("value", [np.nan, np.inf])
@pytest.mark.parametrize("name", ["observations", "actions", "rewards"])
@pytest.mark.filterwarnings("error")
def test_divergence_is_named_and_keeps_the_last_good_weights(name, value):
    env = Echo()
    learner, twin = trained(env, 2), trained(Echo(), 2)
    experience = collect(env, learner.policy, 8)
    spoiled = getattr(experience, name).copy()
    spoiled[3, 5] = value
    with pytest.raises(DivergedError, match="diverged"):
        learner.update(replace(experience, **{name: spoiled}), 0)
    assert same_weights(learner, twin)
    assert echo_error(learner, env) == echo_error(twin, env)


def test_a_frozen_copy_changes_only_by_loading_weights():
    env = Echo()
    learner, observations = trained(env, 1), env.observations

    def play(policy):
        # The last bits depend on how the weights are aligned in memory.
        return policy.act(observations, deterministic=True)[0]

    def alike(first, second):
        return np.allclose(first, second, atol=1e-6)

    frozen, weights = learner.policy.frozen_copy(seed=1), learner.policy.get_weights()
    before = play(learner.policy)
    train(learner, env, 2)
    assert alike(play(frozen), before)
    assert not alike(play(frozen), play(learner.policy))
    frozen.load_weights(learner.policy.get_weights())
    assert alike(play(frozen), play(learner.policy))
    frozen.load_weights(weights)
    assert alike(play(frozen), before)
    assert not alike(play(frozen), play(learner.policy))


def test_a_column_past_the_last_observation_is_refused():
    with pytest.raises(UserError, match="observation_columns includes 3"):
        new_learner(Echo(), observation_columns=(0, 3))


@pytest.mark.parametrize(
    ("changes", "threads"),
    [
        ({}, 1),
        ({"actor_layers": (512, 512)}, 2),
        ({"actor_layers": (512, 512), "one_thread": True}, 1),
    ],
)
def test_only_large_networks_take_more_threads(changes, threads):
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    try:
        with new_learner(Echo(), **changes).threads():
            assert torch.get_num_threads() == threads
    finally:
        torch.set_num_threads(before)

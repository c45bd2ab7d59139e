"""That the learning benchmarks run, and that they compare like with like."""

import numpy as np
import pytest

from airhockey.bench import learner, race_sb3
from airhockey.bench.race import Race
from airhockey.bench.sb3 import sb3_ppo
from airhockey.config.training import load_config
from airhockey.learn.ppo import PPO
from airhockey.players import load_player
from airhockey.spec import ACTION_SIZE, OBSERVATION_SIZE


def count_weights(network):
    return sum(parameter.numel() for parameter in network.parameters())


@pytest.mark.parametrize("shared", [False, True])
def test_the_peer_has_our_networks(shared):
    config = load_config("ppo", {"hyperparameters.shared_critic": shared, "env_settings.seed": 1})
    ours = PPO(config.ppo, OBSERVATION_SIZE, ACTION_SIZE)
    assert count_weights(sb3_ppo(config).policy) == count_weights(ours.policy)


def test_the_peer_has_a_users_network_for_actor_and_critic():
    config = load_config(
        "ppo", {"hyperparameters.network": learner.OwnBody, "env_settings.seed": 1}
    )
    ours = PPO(config.ppo, OBSERVATION_SIZE, ACTION_SIZE)
    assert count_weights(sb3_ppo(config).policy) == count_weights(ours.policy) > 39_000


def test_the_speed_benchmark_compares_each_network_with_a_peer():
    ratios = [figure.what for figure in learner.run(quick=True) if figure.unit == "x"]
    assert {what.partition(",")[0] for what in ratios} == {"64x64", "a user's network"}


def test_a_race_interpolates_between_the_scores_around_its_goal():
    idle, striker = load_player("idle"), load_player("striker")
    best = Race(goal=2)
    best.score(1, striker)
    race = Race(goal=0.9 * best.won)
    race.score(10, idle)
    floor = race.won
    assert (race.finished, race.seconds) == (False, 10)
    race.score(20, striker)
    assert race.finished
    assert race.seconds == pytest.approx(np.interp(0.9 * best.won, [floor, best.won], [10, 20]))


def test_a_peer_out_of_time_is_scored_and_stopped():
    race = race_sb3.peer_race(goal=0.8, seed=1, limit=0)
    assert 0 < race.won < 0.8
    assert race.outcome().startswith("stopped")

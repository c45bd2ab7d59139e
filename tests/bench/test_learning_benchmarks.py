"""That the learning benchmarks run, and that they compare like with like."""

import numpy as np
import pytest

from airhockey.bench import learner, paper, race_sb3
from airhockey.bench.race import Race
from airhockey.bench.sb3 import sb3_ppo
from airhockey.config.samplers import draw_settings
from airhockey.config.training import load_config
from airhockey.evaluation import evaluate
from airhockey.learn.ppo import PPO
from airhockey.players import load_player
from airhockey.spec import ACTION_SIZE, OBSERVATION_NAMES, OBSERVATION_SIZE, REWARD_NAMES
from airhockey.train.curriculum import Curriculum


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


def test_the_papers_recipe_has_its_observations_and_rewards_alone():
    config = load_config("paper")
    assert config.ppo.observation_columns == tuple(range(9))
    assert OBSERVATION_NAMES[8] == "puck_vy"
    (settings,) = set(draw_settings(Curriculum(config.parameters).samplers(), seed=0))
    paid = [name for name in REWARD_NAMES if getattr(settings, f"reward_{name}")]
    assert paid == ["action_change", "puck_speed", "goal", "crease"]


def test_every_variant_of_the_recipe_trains_and_every_claim_gets_a_figure():
    figures = paper.run(quick=True)
    assert [figure.what for figure in figures[-5:]] == list(paper.CLAIMS)
    changes = [figure.value for figure in figures if ": action change" in figure.what]
    assert len(set(changes)) > 1


def test_the_shipped_paper_model_saves_nine_shots_in_ten():
    scores = evaluate(load_player("paper"), load_player("com"), 500, kinds=["shots"])
    assert scores.shots.rate() >= 0.9

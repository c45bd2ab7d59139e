"""An arm that sees late and with noise, and acts late."""

from collections import deque

import numpy as np
import pytest
from scipy import stats

from airhockey.settings import GameSettings
from airhockey.sim.game import FAR, NEAR, Game
from airhockey.spec import OBSERVATION_BOUND, OBSERVATION_NAMES, Control, Observation
from tests.sim.playing import OwnPhysics, brawl, new_game, play

SENSED = [i for i, name in enumerate(OBSERVATION_NAMES) if name.startswith(("puck", "opponent"))]
FELT = [i for i, name in enumerate(OBSERVATION_NAMES) if "puck" not in name and i not in SENSED]
# Later serves of a game, and later episodes on the same table.
RESTARTING = {"opponent_self": 1, "trial_game": 1, "trial_points": 2, "episode_decisions": 70}
ROBOT = {"sensing_delay": 3, "sensing_noise": 0.05, "sensing_velocity_noise": 2}


def twins(changes, decisions, tables=48, engine=None, **settings):
    """Yields an exact game and a changed one, before each decision of the same actions."""
    exact = Game(tables, GameSettings(**settings), seed=1)
    changed = Game(tables, GameSettings(**settings, **changes), seed=1, engine=engine)
    yield exact, changed
    for _ in brawl(exact, decisions):
        changed.actions[:] = exact.actions
        changed.step()
        yield exact, changed


def noise_of(exact, noisy):
    """[side, table, 8], in the table's units."""
    return (noisy.observations - exact.observations)[..., SENSED] * ([10, 10, 40, 40] * 2)


@pytest.mark.parametrize(("delay", "engine"), [(1, None), (3, OwnPhysics), (25, None)])
def test_a_late_view_is_an_earlier_true_one_but_none_from_before_the_serve(delay, engine):
    past, rows, later_serves, endings = deque(maxlen=delay + 2), np.arange(48), 0, 0
    ages = np.zeros(48, int)
    for exact, late in twins({"sensing_delay": delay}, 300, engine=engine, **RESTARTING):
        ended, tables = exact.terminated | exact.truncated, exact.tables
        past.appendleft(exact.observations.copy())
        views = np.array(past).swapaxes(1, 2)[..., SENSED]
        # An episode's last view is as late as the others.
        last = views[np.minimum(ages + 1, delay)[ended], rows[ended]].swapaxes(0, 1)
        np.testing.assert_allclose(late.final_observations[:, ended][..., SENSED], last, atol=1e-6)
        ages = np.minimum(tables["rally_decisions"], delay)
        expected = views[ages, rows].swapaxes(0, 1)
        np.testing.assert_allclose(late.observations[..., SENSED], expected, atol=1e-6)
        later_serves += ((ages == 0) & (tables["decisions"] > 0)).sum()
        endings += ended.sum()
    assert later_serves > 5 and endings > 50


@pytest.mark.parametrize("opponent", ["self", "random", "keeper", "amateur"])
def test_senses_change_what_is_seen_of_the_puck_and_opponent_and_nothing_else(opponent):
    settings = RESTARTING | {"opponent_self": 0, f"opponent_{opponent}": 1, "action_delay": 0.5}
    for exact, robot in twins(ROBOT, 150, **settings):
        assert np.array_equal(robot.observations[..., FELT], exact.observations[..., FELT])
        assert np.array_equal(robot.rewards, exact.rewards)
        for name in "puck_x", "puck_vy", "number", "random":
            assert np.array_equal(robot.tables[name], exact.tables[name])
        assert (robot.observations[NEAR] != exact.observations[NEAR])[:, SENSED].mean() > 0.99


def test_the_way_to_the_puck_leads_to_the_puck_that_is_seen():
    for _, robot in twins(ROBOT, 60, **RESTARTING):
        seen = Observation(*robot.observations.T)
        np.testing.assert_allclose(seen.mallet_to_puck_x, seen.puck_x - seen.mallet_x, atol=1e-6)
        np.testing.assert_allclose(seen.mallet_to_puck_y, seen.puck_y - seen.mallet_y, atol=1e-6)


@pytest.mark.parametrize(("place", "velocity"), [(0.05, 0), (0, 2), (1.5, 0.3)])
def test_noise_is_normal_with_the_stated_deviations(place, velocity):
    changes = {"sensing_noise": place, "sensing_velocity_noise": velocity}
    noise = np.array([noise_of(*pair) for pair in twins(changes, 100, **RESTARTING)])
    for values, deviation in zip(noise.T, [place, place, velocity, velocity] * 2, strict=True):
        assert values.std() == pytest.approx(deviation, rel=0.03)
        assert not deviation or stats.kstest(values.ravel() / deviation, "norm").pvalue > 1e-4


def test_noise_is_independent_between_values_sides_decisions_tables_and_episodes():
    changes = {"sensing_noise": 1, "sensing_velocity_noise": 1}
    pairs = twins(changes, 5, tables=6000, opponent_self=1, episode_decisions=3)
    noise = np.array([noise_of(*pair) for pair in pairs])  # two episodes on each table
    neighbours = noise.transpose(2, 0, 1, 3).reshape(3000, -1)
    correlations = np.corrcoef(neighbours.T) - np.eye(neighbours.shape[1])
    assert abs(correlations).max() < 0.1


def test_noise_depends_on_the_episode_alone_and_looking_again_changes_nothing():
    settings = GameSettings(**ROBOT)
    many, alone = Game(9, settings), Game(1, settings, first_episode=6)
    for _ in range(10):
        alone.restart(np.zeros(1, bool))
        assert np.array_equal(alone.observations[NEAR, 0], many.observations[NEAR, 6])
        many.step()
        alone.step()
    assert not np.array_equal(
        Game(9, settings, seed=1).observations, Game(9, settings).observations
    )


def test_the_most_noise_stays_in_the_observation_space():
    game = new_game(20_000, far=Control.POINTER, sensing_noise=5, sensing_velocity_noise=40)
    game.tables["puck_vx"] = game.tables["far"]["vy"] = 100
    game.restart(np.zeros(20_000, bool))
    assert abs(game.observations).max() == OBSERVATION_BOUND


def test_a_free_mallet_sees_exactly():
    exact, robot = new_game(far=Control.POINTER), new_game(far=Control.POINTER, **ROBOT)
    for game in exact, robot:
        game.actions[:] = 0.5
        play(game, 5)
    assert np.array_equal(robot.observations[FAR], exact.observations[FAR])


@pytest.mark.parametrize(("decisions", "share"), [(0, 1), (1, 0), (4, 0), (2, 0.5), (25, 1)])
def test_a_late_arm_plays_as_a_prompt_one_that_is_told_late(decisions, share):
    changes = {"action_delay_decisions": decisions, "action_delay": share}
    late = Game(48, GameSettings(**RESTARTING, **changes), seed=1)
    prompt = Game(48, GameSettings(**RESTARTING), seed=1)
    sent, delays = deque(maxlen=decisions + 2), {}
    random = np.random.default_rng(0)
    for _ in range(300):
        late.actions[:] = random.uniform(-1, 1, late.actions.shape)
        sent.appendleft(late.actions.copy())
        delay = late.tables["action_delay"]
        delays |= dict(zip(late.tables["number"], delay, strict=True))
        due = late.tables["rally_decisions"] >= delay
        prompt.actions[:] = 0  # Nothing sent before the serve arrives after it.
        prompt.actions[:, due] = np.array(sent)[delay[due], :, due].swapaxes(0, 1)
        late.step()
        prompt.step()
        for side in "near", "far":
            assert np.array_equal(late.tables[side]["shoulder"], prompt.tables[side]["shoulder"])
            assert np.array_equal(late.tables[side]["elbow"], prompt.tables[side]["elbow"])
        # It observes the action that it chose, and not the one that arrived.
        going_on = late.tables["rally_decisions"] > 0
        chosen = Observation(*late.observations[NEAR, going_on].T).shoulder_action
        assert np.array_equal(chosen, late.actions[NEAR, going_on, 0])
    assert np.mean(list(delays.values())) == pytest.approx(decisions + share, abs=0.1)

"""The Training scene's scripts, on the stand-in, keep the headless player's contract."""

from collections import defaultdict

import numpy as np
import pytest

from airhockey.evaluation.trials import trial_parameters
from airhockey.settings import GameSettings
from airhockey.sim.game import Game
from airhockey.sim.statistics import episode_statistics, frame_statistics, trial_statistics
from airhockey.spec import REWARD_NAMES
from tests.unity.stand_in import StandIn, idle, waving


def follow(scene, decisions, policy, resets=None):
    """The messages of so many decisions. `resets` maps a decision to its reset's parameters."""
    messages = []
    for message in scene:
        number = len(messages)
        messages.append(message)
        reset = {"reset": True, "parameters": resets[number]} if number in (resets or {}) else {}
        scene.act(message, policy, quit=number >= decisions, **reset)
    assert scene.exit == 0, scene.log
    return messages[: decisions + 1]


def column(message, field, team=0, done=False):
    agents = sorted(message["agents"], key=lambda agent: agent["id"])
    return np.array([a[field] for a in agents if a["team"] == team and a["done"] == done])


def test_it_sends_what_the_simulator_does(dotnet, copy):
    # Episodes this short end before the two engines' bounces can drift apart.
    parameters = {"opponent_self": 1, "opponent_com": 1, "opponent_random": 1, "trial_points": 1}
    parameters |= {"evaluation_seed": 3, "episode_decisions": 4, "reward_action_change": 1}
    scene = StandIn(dotnet, copy, "Training", "-batchmode", areas=10, parameters=parameters)
    game = Game(10, GameSettings.from_parameters(parameters), sign_rule=True)
    for number, message in enumerate(follow(scene, 13, waving)):
        ended = number > 0 and number % 4 == 0
        for team in 0, 1:
            playing = game.tables["far"]["control"] * team == 0
            seen = column(message, "observation", team)
            np.testing.assert_allclose(seen, game.observations[team, playing], atol=0.02)
            game.actions[team, playing] = waving(seen.astype(np.float32))
            paid = 0 if ended else game.rewards[team, playing]
            np.testing.assert_allclose(column(message, "reward", team), paid, atol=0.01)
            finished = game.results["far"]["control"] * team == 0
            assert column(message, "interrupted", team, True).tolist() == [True] * (
                ended * sum(finished)
            )
            if ended:
                last = column(message, "observation", team, True)
                np.testing.assert_allclose(last, game.final_observations[team, finished], atol=0.02)
                paid = column(message, "reward", team, True)
                np.testing.assert_allclose(paid, game.rewards[team, finished], atol=0.01)

        stats = defaultdict(list)
        for name, value in message["stats"]:
            stats[name].append(value)
        expected = (
            episode_statistics(game.results) | trial_statistics(game.results) if ended else {}
        )
        assert stats.keys() == expected.keys()
        for name, values in expected.items():
            np.testing.assert_allclose(stats[name], values, atol=0.02, err_msg=name)
        game.step()


ROBOT = {"sensing_delay": 3, "sensing_noise": 0.5, "sensing_velocity_noise": 4}
ROBOT |= {"action_delay_decisions": 2, "opponent_amateur": 1} | trial_parameters("defence", 2)


@pytest.mark.parametrize(
    "options",
    [
        {"areas": 16, "parameters": ROBOT, "inspector": {"drive_scale": 0.5}},
        {"inspector": ROBOT},
    ],
    ids=["from a trainer, which overrules the Inspector", "from the Inspector"],
)
def test_a_robots_senses_and_the_amateur_reach_the_model(dotnet, copy, options):
    scene = StandIn(dotnet, copy, "Training", "-batchmode", **options)
    game = Game(16, GameSettings.from_parameters(ROBOT))
    for message in follow(scene, 8, waving):
        seen = column(message, "observation")
        # The scene's tables need not wake in the order of their numbers.
        twins = abs(seen[:, None] - game.observations[0]).max(axis=2).argmin(axis=0)
        np.testing.assert_allclose(seen[twins], game.observations[0], atol=0.02)
        game.actions[0] = waving(seen[twins].astype(np.float32))
        game.step()


def test_it_reports_the_true_frames_when_asked(dotnet, copy):
    parameters = ROBOT | {"evaluation_frames": 1, "episode_decisions": 3}
    scene = StandIn(dotnet, copy, "Training", "-batchmode", areas=1, parameters=parameters)
    game = Game(1, GameSettings.from_parameters(parameters))
    for message in follow(scene, 7, idle):
        shown = [game.results, game.tables] if game.truncated else [game.tables]
        expected = [item for tables in shown for item in frame_statistics(tables).items()]
        reported = [item for item in message["stats"] if item[0].startswith("Frame/")]
        assert [name for name, _ in reported] == [name for name, _ in expected]
        for (_, value), (_, twin) in zip(reported, expected, strict=True):
            assert value == pytest.approx(twin.item(), abs=0.01)
        game.step()


def test_added_tables_play_trials_whose_goals_end_them(dotnet, copy):
    parameters = trial_parameters("shots", 0) | {f"reward_{name}": 0 for name in REWARD_NAMES}
    parameters |= {"reward_goal": 7, "reward_own_half": 0.5}
    scene = StandIn(dotnet, copy, "Training", "-batchmode", areas=19, parameters=parameters)
    # The arm stretches out, and leaves the goal open.
    messages = follow(scene, 60, lambda seen: idle(seen) + np.array([0, -1]))
    goals = [a for m in messages for a in m["agents"] if a["done"] and a["reward"]]
    assert {(agent["reward"], agent["interrupted"]) for agent in goals} == {(-7.5, False)}
    assert sum(value for m in messages for name, value in m["stats"] if name == "Game/Lost") == len(
        goals
    )
    assert {len(column(message, "id")) for message in messages} == {19}
    starts = Game(19, GameSettings.from_parameters(parameters)).observations[0]
    first = column(messages[0], "observation")
    np.testing.assert_allclose(np.sort(first, axis=0), np.sort(starts, axis=0), atol=1e-6)


def test_a_reset_restarts_an_evaluation_but_not_training(dotnet, copy):
    scene = StandIn(
        dotnet, copy, "Training", "-batchmode", areas=2, parameters={"opponent_self": 1}
    )
    evaluation = trial_parameters("shots", 4)
    messages = follow(scene, 9, waving, resets={2: {}, 5: evaluation, 8: {}})
    assert not any(agent["done"] for message in messages for agent in message["agents"])
    first, second, trials, again = (column(messages[i], "observation") for i in (0, 3, 6, 9))
    assert abs(first - second).max() > 0.01
    starts = Game(2, GameSettings.from_parameters(evaluation)).observations[0]
    np.testing.assert_allclose([trials, again], [starts, starts], atol=1e-6)


def test_the_editor_keeps_the_scenes_tables(dotnet, copy):
    scene = StandIn(dotnet, copy, "Training", "-batchmode", areas=1, editor=True)
    tables = sum(fields["class"] == "Arena" for fields in scene.objects)
    assert len(column(follow(scene, 0, idle)[0], "id")) == tables


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (
            {"areas": 1, "parameters": {"reward_gaol": 1}},
            "ERROR Unknown game setting 'reward_gaol'",
        ),
        ({"inspector": {"sensing_delay": 2.5}}, "'sensing_delay' must be a whole number"),
        ({"areas": 5000}, "ERROR A Unity build takes at most 2048 areas"),
    ],
)
def test_bad_input_stops_it_with_a_message(dotnet, copy, options, complaint):
    scene = StandIn(dotnet, copy, "Training", "-batchmode", **options).run(idle)
    assert scene.exit == 2
    assert complaint in scene.log


def test_a_build_that_cannot_reach_its_trainer_says_so(dotnet, copy):
    scene = StandIn(dotnet, copy, "Training", "-batchmode", "--mlagents-port", 5005)
    for message in scene:
        scene.act(message, idle, quit=True)
    assert scene.exit == 2
    assert "ERROR The Unity build could not connect to the trainer" in scene.log


def test_a_users_own_parameter_is_left_alone(dotnet, copy):
    scene = StandIn(dotnet, copy, "Training", "-batchmode", areas=1, parameters={"user_wind": 3})
    assert len(follow(scene, 2, idle)) == 3


@pytest.mark.parametrize("aspect", [0.6, 4 / 3, 21 / 9])
@pytest.mark.parametrize("name", ["Training", "AirHockeySim", "SelfTest"])
def test_a_narrow_window_shows_as_much_across_as_a_wide_one(dotnet, copy, name, aspect):
    scene = StandIn(dotnet, copy, name, "-batchmode", aspect=aspect, editor=True)
    for message in scene:
        scene.act(message, idle, quit=True)
    (camera,) = (fields for fields in scene.objects if fields["class"] == "Camera")
    saved, shown = np.tan(np.radians([float(camera["field of view"]), scene.field_of_view]) / 2)
    assert shown * aspect == pytest.approx(saved * max(aspect, 16 / 9), rel=1e-3)

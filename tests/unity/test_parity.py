"""From the same states, the C# rules and the Python rules make the same decision.

Physics is the one part that they do not share, so here both let everything drift.
unity/Checks/Harness/Parity.cs is the other half.
"""

import dis
import json
import trace
from dataclasses import replace
from functools import reduce
from operator import getitem
from typing import get_args

import numpy as np
import pytest
from numpy.lib.recfunctions import structured_to_unstructured

from airhockey import spec
from airhockey.evaluation.records import Outcome, outcome_of
from airhockey.settings import SETTING_NAMES, GameSettings
from airhockey.sim import amateur
from airhockey.sim.game import FAR, NEAR, Game, Restart
from airhockey.sim.senses import FARTHEST_SENSED, FASTEST_SENSED
from airhockey.sim.state import HISTORY, TABLE
from airhockey.spec import Control, Ending, Kind

TOLERANCE = 1e-4
# Every opponent and kind of trial, and every reward term with a weight of its own.
MIXED = {name: 1 for name in SETTING_NAMES if name.startswith(("opponent_", "trial_"))}
MIXED |= {f"reward_{name}": 1 + term / 4 for term, name in enumerate(spec.REWARD_NAMES)}
MIXED |= {"action_delay": 0.25, "drive_scale": 1.25, "restitution_scale": 0.75, "trial_game": 0.5}
ROBOT = {"action_delay_decisions": 2, "sensing_delay": 3}
ROBOT |= {"sensing_noise": 0.05, "sensing_velocity_noise": 1.5}
# The states come from episodes with each of these in place of the case's own settings.
SENSES = [
    {},
    dict.fromkeys(ROBOT, 0),
    dict.fromkeys(ROBOT, 0) | {"sensing_noise": 5},
    dict.fromkeys(ROBOT, 0) | {"sensing_velocity_noise": 40, "sensing_delay": 1},
    dict.fromkeys(ROBOT, 0) | dict.fromkeys(["action_delay_decisions", "sensing_delay"], 25),
]


class Drift:
    def advance(self, tables, moving):
        moved, time = tables[moving], spec.PHYSICS_TIME
        moved["puck_x"] += moved["puck_vx"] * time
        moved["puck_y"] += moved["puck_vy"] * time
        for side in moved["near"], moved["far"]:
            arms = side[side["control"] <= Control.RANDOM]
            for joint in "shoulder", "elbow":
                arms[f"{joint}_speed"] = arms[f"{joint}_drive"]
                arms[joint] += arms[f"{joint}_speed"] * time
            upper = np.exp(1j * arms["shoulder"])
            fore = np.exp(1j * (arms["shoulder"] + arms["elbow"]))
            place = spec.LINK_LENGTH * (upper + fore) - spec.HALF_LENGTH
            spin = (upper + fore) * arms["shoulder_speed"] + fore * arms["elbow_speed"]
            vectors = {"upper_": upper, "fore_": fore, "": place, "v": 1j * spec.LINK_LENGTH * spin}
            for name, vector in vectors.items():
                arms[f"{name}x"], arms[f"{name}y"] = vector.real, vector.imag
            side["x"] += side["vx"] * time
            side["y"] += side["vy"] * time
            side[side["control"] <= Control.RANDOM] = arms
        tables[moving] = moved


def draw_actions(random, game):
    game.actions[:] = random.uniform(-1.3, 1.3, game.actions.shape)
    pointers = game.tables["far"]["control"] == Control.POINTER
    game.actions[FAR, pointers] = 6 * game.actions[FAR, pointers] - [6, 0]


def gather_states(settings, far, count, random):
    """Tables and histories from real play. Up to a third come just before a serve."""
    varied = [replace(settings, **senses) for senses in SENSES]
    game = Game(200, varied, seed=5, far=far, sign_rule=True)
    usual, eventful = [], []
    for decision in range(2000):
        if decision % 8 == 0:
            draw_actions(random, game)
        before = np.hstack([as_bytes(game.tables), as_bytes(game.histories)])
        game.step()
        eventful.append(before[game.tables["rally_decisions"] == 0])
        usual.append(before[random.integers(0, len(before), 5)])
    eventful = random.permutation(np.concatenate(eventful))[: count // 3]
    rows = np.concatenate([eventful, random.permutation(np.concatenate(usual))])[:count]
    states = rows[:, : TABLE.itemsize].copy().view(TABLE).ravel()
    # Play seldom gets to the end of a game, or past the speed limit.
    games = (states["kind"] == Kind.GAME) & (random.random(count) < 0.3)
    for side in "near", "far":
        states[side]["score"][games] = spec.WINNING_SCORE - 1
    states["puck_vx"][random.random(count) < 0.05] *= 3
    # Nor does noise often reach its limits.
    wild = random.random(count) < 0.02
    states["sensing_noise"][wild], states["sensing_velocity_noise"][wild] = 30, 150
    return states, rows[:, TABLE.itemsize :].copy().view(HISTORY)


def as_bytes(records):
    return records.view(np.uint8).reshape(len(records), -1)


def column_names(dtype, prefix=""):
    for name in dtype.names:
        inner = dtype[name]
        if inner.names:
            yield from column_names(inner, f"{prefix}{name}.")
        elif inner.shape:
            yield from (f"{prefix}{name}.{index}" for index in range(np.prod(inner.shape)))
        else:
            yield prefix + name


COLUMNS = np.array(list(column_names(TABLE)))
HISTORY_COLUMNS = np.array(
    [name for side in ("near", "far") for name in column_names(HISTORY, f"{side}.history.")]
)
IS_STATE = np.char.endswith(COLUMNS, ".state") | np.char.endswith(COLUMNS, ".seed")


def cells(tables):
    """A row of doubles for each table. Random states and seeds keep their bits."""
    rows = structured_to_unstructured(tables, np.float64)
    bits = [reduce(getitem, column.split("."), tables) for column in COLUMNS[IS_STATE]]
    rows.view(np.uint64)[:, IS_STATE] = np.stack(bits, axis=1)
    return rows


def history_cells(game):
    return game.histories.view(np.float64)


def differing_columns(rows, tables):
    expected = cells(tables)
    same = rows.view(np.uint64) == expected.view(np.uint64)
    same[:, ~IS_STATE] = abs(rows[:, ~IS_STATE] - expected[:, ~IS_STATE]) <= TOLERANCE
    return {str(COLUMNS[c]): int((~same[:, c]).sum()) for c in np.flatnonzero(~same.all(axis=0))}


def assert_views_agree(views, game):
    near, far = np.split(views, 2, axis=1)
    np.testing.assert_allclose(near, game.observations[NEAR], rtol=0, atol=TOLERANCE)
    seeing = np.isin(game.tables["far"]["control"], [Control.ARM, Control.POINTER])
    np.testing.assert_allclose(far[seeing], game.observations[FAR, seeing], rtol=0, atol=TOLERANCE)


def lines_the_amateur_skips(tables, histories):
    """Of sim/amateur.py, when it decides from these states as plain Python."""
    tracer = trace.Trace(trace=False)
    pasts = histories.copy().view(np.recarray)[:, FAR]
    with np.errstate(over="ignore"):
        for table, past in zip(tables.copy().view(np.recarray), pasts, strict=True):
            if table.far.control == Control.AMATEUR:
                tracer.runfunc(amateur.play_amateur, table, table.far, table.near, past)
    ran = {line for file, line in tracer.results().counts if file == amateur.__file__}
    own = [f for f in vars(amateur).values() if getattr(f, "__module__", "") == amateur.__name__]
    return {line for function in own for _, line in dis.findlinestarts(function.__code__)} - ran


@pytest.mark.parametrize(
    ("count", "parameters", "far"),
    [
        (7000, MIXED | ROBOT, None),
        (999, MIXED | {"evaluation_seed": 2**24 - 1}, Control.POINTER),
        (3000, {"trial_points": 1, "trial_game": 0.2}, Control.AMATEUR),
    ],
    ids=["training", "a person's trials", "the amateur"],
)
def test_one_decision_from_fresh_states(dotnet, tmp_path, count, parameters, far):
    random = np.random.default_rng(count)
    settings = GameSettings.from_parameters(parameters)
    options = {"restart": Restart.NEVER, "engine": Drift(), "sign_rule": True}
    game = Game(count, settings, seed=5, far=far, **options)
    states, histories = gather_states(settings, far, count, random)
    game.tables[:], game.histories[:] = states, histories
    draw_actions(random, game)

    job = {"columns": COLUMNS.tolist(), "parameters": parameters, "seed": 5, "tables": count}
    job |= {"histories": HISTORY_COLUMNS.tolist(), "far": far}
    (tmp_path / "job.json").write_text(json.dumps(job))
    actions = np.hstack(game.actions).astype(float)
    np.hstack([cells(game.tables), history_cells(game), actions]).tofile(tmp_path / "before.bin")
    dotnet.harness("parity", tmp_path)
    both = 2 * spec.OBSERVATION_SIZE
    widths = np.cumsum([2, 1, both, len(COLUMNS), len(HISTORY_COLUMNS), both])
    answers = np.fromfile(tmp_path / "after.bin").reshape(count, -1)
    rewards, outcomes, views, after, pasts, next_views, next_episode = np.split(answers, widths, 1)

    # The state holds scripted players' moves, the limited drives, and each term's reward.
    game.step()
    tables = game.tables.copy()
    assert differing_columns(after, tables) == {}
    np.testing.assert_allclose(rewards.T, game.rewards, rtol=0, atol=TOLERANCE)
    assert HISTORY_COLUMNS[(abs(pasts - history_cells(game)) > TOLERANCE).any(0)].tolist() == []
    assert_views_agree(views, game)
    seen = spec.Observation(*game.observations[NEAR].T.copy())
    judged = (tables["ending"] != Ending.PLAYING) & (tables["kind"] != Kind.FIRED)
    expected = [
        outcome_of(
            Kind(t["kind"]).name.lower(), t["near"]["score"], t["far"]["score"], t["crossings"]
        )
        for t in tables[judged]
    ]
    assert [get_args(Outcome)[int(index)] for index in outcomes[judged, 0]] == expected
    game.reset()
    assert differing_columns(next_episode, game.tables) == {}
    assert_views_agree(next_views, game)

    if far is None:  # The states did reach every part of the rules.
        assert set(expected) == set(get_args(Outcome))
        assert set(tables["ending"]) == set(Ending)
        assert set(tables["far"]["control"]) == set(Control) - {Control.POINTER}
        assert tables["near"]["returns"].any(axis=0).all()
        assert set(tables["sign_rule"][tables["ending"] != Ending.PLAYING]) == {False, True}
        assert tables["near"]["faults"].any()
        assert set(abs(tables["far"]["aim"])) == {0, 1, 2, 3}
        assert set(tables["action_delay"]) == {0, 1, 2, 3, 25, 26}
        assert set(tables["sensing_delay"]) == {0, 1, 3, 25}
        assert abs(seen.puck_y).max() == np.float32(FARTHEST_SENSED / spec.POSITION_SCALE)
        assert abs(seen.opponent_vx).max() == FASTEST_SENSED / spec.VELOCITY_SCALE
    if far == Control.AMATEUR:
        assert lines_the_amateur_skips(states, histories) == set()
        # The choices that it makes within a line.
        aiming = (tables["far"]["aim"] != 0) & (tables["far"]["timer"] == 0)
        assert set(tables["far"]["aim"][aiming]) == {-1, 1, 2}
        cornered = states["puck_y"][aiming & (states["puck_x"] > 0.5 - amateur.CORNERED_X)]
        assert set(np.digitize(cornered, [-2.5, 0, 2.5])) == {0, 1, 2, 3}

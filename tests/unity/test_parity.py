"""From the same states, the C# rules and the Python rules make the same decision.

Physics is the one part that they do not share, so here both let everything drift.
unity/Checks/Harness/Parity.cs is the other half.
"""

import json
from typing import get_args

import numpy as np
import pytest
from numpy.lib.recfunctions import structured_to_unstructured

from airhockey import spec
from airhockey.evaluation.records import Outcome, outcome_of
from airhockey.settings import SETTING_NAMES, GameSettings
from airhockey.sim.game import FAR, NEAR, Game, Restart
from airhockey.sim.state import TABLE
from airhockey.spec import Control, Ending, Kind

TOLERANCE = 1e-4
# Every opponent and kind of trial, and every reward term with a weight of its own.
MIXED = {name: 1 for name in SETTING_NAMES if name.startswith(("opponent_", "trial_"))}
MIXED |= {f"reward_{name}": 1 + term / 4 for term, name in enumerate(spec.REWARD_NAMES)}
MIXED |= {"action_delay": 0.25, "drive_scale": 1.25, "restitution_scale": 0.75, "trial_game": 0.5}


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
    """States from real play. Up to a third come just before a goal, a fault or an ending."""
    game = Game(200, settings, seed=5, far=far, sign_rule=True)
    usual, eventful = [], []
    for decision in range(2000):
        if decision % 8 == 0:
            draw_actions(random, game)
        before = game.tables.view(np.uint8).copy().view(TABLE)
        game.step()
        eventful.append(before[game.tables["rally_decisions"] == 0])
        usual.append(before[random.integers(0, len(before), 5)])
    eventful = random.permutation(np.concatenate(eventful))[: count // 3]
    states = np.concatenate([eventful, random.permutation(np.concatenate(usual))])[:count]
    # Play seldom gets to the end of a game, or past the speed limit.
    games = (states["kind"] == Kind.GAME) & (random.random(count) < 0.3)
    for side in "near", "far":
        states[side]["score"][games] = spec.WINNING_SCORE - 1
    states["puck_vx"][random.random(count) < 0.05] *= 3
    return states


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
IS_STATE = np.char.endswith(COLUMNS, "random.state")


def cells(tables):
    """A row of doubles for each table. Random states keep their bits."""
    rows = structured_to_unstructured(tables, np.float64)
    streams = tables["random"], tables["near"]["random"], tables["far"]["random"]
    rows.view(np.uint64)[:, IS_STATE] = np.stack([stream["state"] for stream in streams], axis=1)
    return rows


def differing_columns(rows, tables):
    expected = cells(tables)
    same = rows.view(np.uint64) == expected.view(np.uint64)
    same[:, ~IS_STATE] = abs(rows[:, ~IS_STATE] - expected[:, ~IS_STATE]) <= TOLERANCE
    return {str(COLUMNS[c]): int((~same[:, c]).sum()) for c in np.flatnonzero(~same.all(axis=0))}


@pytest.mark.parametrize(
    ("count", "parameters", "far"),
    [(9000, MIXED, None), (999, MIXED | {"evaluation_seed": 2**24 - 1}, Control.POINTER)],
    ids=["training", "a person's trials"],
)
def test_one_decision_from_fresh_states(dotnet, tmp_path, count, parameters, far):
    random = np.random.default_rng(count)
    settings = GameSettings.from_parameters(parameters)
    options = {"restart": Restart.NEVER, "engine": Drift(), "sign_rule": True}
    game = Game(count, settings, seed=5, far=far, **options)
    game.tables[:] = gather_states(settings, far, count, random)
    draw_actions(random, game)

    job = {"columns": COLUMNS.tolist(), "parameters": parameters, "seed": 5, "tables": count}
    (tmp_path / "job.json").write_text(json.dumps(job | {"far": far}))
    actions = np.hstack(game.actions).astype(float)
    np.hstack([cells(game.tables), actions]).tofile(tmp_path / "before.bin")
    dotnet.harness("parity", tmp_path)
    widths = np.cumsum([2, 1, spec.OBSERVATION_SIZE, spec.OBSERVATION_SIZE, len(COLUMNS)])
    answers = np.fromfile(tmp_path / "after.bin").reshape(count, -1)
    rewards, outcomes, near_view, far_view, after, next_episode = np.split(answers, widths, axis=1)

    # The state holds scripted players' moves, the limited drives, and each term's reward.
    game.step()
    tables = game.tables.copy()
    assert differing_columns(after, tables) == {}
    np.testing.assert_allclose(rewards.T, game.rewards, rtol=0, atol=TOLERANCE)
    np.testing.assert_allclose(near_view, game.observations[NEAR], rtol=0, atol=TOLERANCE)
    seeing = np.isin(tables["far"]["control"], [Control.ARM, Control.POINTER])
    far_seen = game.observations[FAR, seeing]
    np.testing.assert_allclose(far_view[seeing], far_seen, rtol=0, atol=TOLERANCE)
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

    if far is None:  # The states did reach every part of the rules.
        assert set(expected) == set(get_args(Outcome))
        assert set(tables["ending"]) == set(Ending)
        assert set(tables["far"]["control"]) == set(Control) - {Control.POINTER}
        assert tables["near"]["returns"].any(axis=0).all()
        assert set(tables["sign_rule"][tables["ending"] != Ending.PLAYING]) == {False, True}
        assert tables["near"]["faults"].any()
        assert set(abs(tables["far"]["aim"])) == {0, 1, 2, 3}

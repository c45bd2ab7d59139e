"""`airhockey tournament`, and its ratings."""

import json
import shutil
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest

from airhockey.evaluation.entrants import entrants
from airhockey.evaluation.matches import Match
from airhockey.evaluation.ratings import rate
from airhockey.players import Player
from airhockey.runs import RunFolder
from tests.players.models import chasing_weights, write_model


def played(near, far, **counts):
    match = Match(Player(near), Player(far))
    match.scores.points.counts.update(counts)
    return match


def test_ratings_recover_known_strengths_in_any_order():
    truth = {"a": 1450, "b": 1250, "c": 1100, "d": 1000}
    random, matches = np.random.default_rng(0), []
    for near, far in permutations(truth, 2):
        won = random.binomial(1000, 1 / (1 + 10 ** ((truth[far] - truth[near]) / 400)))
        matches.append(played(near, far, won=won, lost=1000 - won))
    standings = rate(matches)
    assert [standing.player for standing in standings] == list(truth)
    for standing, again in zip(standings, rate(matches[::-1]), strict=True):
        low, high = standing.ci95
        assert standing.rating == pytest.approx(truth[standing.player], abs=15)
        assert standing.rating == pytest.approx(again.rating, abs=0.1)
        assert low < standing.rating < high and 8 < high - low < 30


def test_a_draw_is_half_a_win():
    first, second = rate([played("a", "b", won=500, drawn=500), played("b", "a", lost=0)])
    assert first.shares == {"b": 0.75} and (second.lost, second.drawn) == (500, 500)
    assert first.rating - second.rating == pytest.approx(400 * np.log10(3), abs=1)


def test_players_that_never_lose_or_never_win_still_get_ratings():
    matches = [
        played(a, b, **{"won" if a < b else "lost": 500}) for a, b in permutations("abcde", 2)
    ]
    standings = rate(matches)
    assert "".join(standing.player for standing in standings) == "abcde"
    assert np.isfinite([standing.ci95 for standing in standings]).all()


def test_every_pair_plays_from_both_ends(airhockey):
    result = json.loads(airhockey("tournament idle striker com --trials 40 --json"))
    assert [rating["player"] for rating in result["ratings"]] == ["striker", "com", "idle"]
    pairs = [(match["player"], match["opponent"]) for match in result["matches"]]
    assert pairs == list(permutations(["idle", "striker", "com"], 2))
    assert {r["won"] + r["lost"] + r["drawn"] for r in result["ratings"]} == {4 * 40}


def test_games_can_take_the_place_of_points(airhockey):
    rows = [line.split() for line in airhockey("tournament none striker --games 1").splitlines()]
    [winner] = [row for row in rows if "striker" in row]
    assert (winner[0], winner[-3:]) == ("1", ["2", "0", "0"])


def test_a_run_enters_its_checkpoints(airhockey):
    run = RunFolder(Path("run"))
    for step in 900, 1000, 2000, 3000, 20000:
        write_model(run.numbered(step, ".onnx"), chasing_weights(step / 1000))
    shutil.copy(run.numbered(20000, ".onnx"), run.model)

    def entered(names, checkpoints):
        return [Path(player.name).stem for player in entrants(names, checkpoints)]

    assert entered(["run"], 3) == ["AirHockey-900", "AirHockey-2000", "AirHockey-20000"]
    assert entered(["run", "com"], None) == ["run", "com"]
    assert airhockey("tournament run --trials 1").count(" run at ") == 5
    assert "two different players" in airhockey("tournament run run/AirHockey.onnx", fails=True)
    RunFolder(Path("new")).behavior.mkdir(parents=True)
    assert "new has no model" in airhockey("tournament new com idle --checkpoints 2", fails=True)


def test_a_folder_with_a_built_in_name_is_another_player(airhockey):
    write_model(Path("idle/AirHockey.onnx"))
    write_model(RunFolder(Path("idle")).numbered(1, ".onnx"), chasing_weights(1))
    ratings = json.loads(airhockey("tournament idle ./idle --trials 1 --json"))["ratings"]
    assert {rating["player"] for rating in ratings} == {"idle", "./idle"}
    assert [player.name for player in entrants(["idle", "com"], 2)] == ["idle", "com"]

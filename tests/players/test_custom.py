"""Players that users write."""

import hashlib
import json
import pickle
import random
import re
import sys
from pathlib import Path

import numpy as np
import pytest

from airhockey.cli import main
from airhockey.errors import UserError
from airhockey.evaluation import evaluate, play_trials
from airhockey.evaluation.replay import with_frames
from airhockey.players import load_player
from tests.players.models import TIMED

DOCS = Path(__file__).parents[2] / "docs" / "evaluation.md"


@pytest.fixture
def written(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(source, name="Mine", **options):
        (tmp_path / "mine.py").write_text(source, **{"encoding": "utf-8"} | options)
        return f"{tmp_path / 'mine.py'}:{name}"

    return write


def returning(expression, body="arm"):
    return (
        f"import numpy as np\nclass Mine:\n    body = {body!r}\n"
        f"    def act(self, observations, served):\n        return {expression}\n"
    )


def test_the_documented_example_saves_more_shots_than_an_idle_arm(written):
    source = re.search(r"```python\n(# goalie.*?)```", DOCS.read_text("utf-8"), re.DOTALL)[1]
    goalie, idle = load_player(written(source, "Goalie")), load_player("idle")
    rates = [evaluate(p, idle, 200, kinds=["shots"]).shots.rate() for p in (goalie, idle)]
    assert rates[0] > rates[1] + 0.2


def test_a_free_mallet_goes_to_its_place_in_its_own_frame(written):
    player = load_player(written(returning("[(-6, 4.5)] * len(served)", "mallet")))
    [record] = play_trials(player, player, "attack", 1, frames=True)
    np.testing.assert_allclose(record.frames[-1][2:], [-6, 4.5, 6, -4.5], atol=0.01)


def test_memory_by_row_holds_when_one_player_takes_both_ends(written):
    name = written(TIMED)
    one, other = load_player(name), load_player(name)
    options = {"frames": True, "settings": {"episode_decisions": 80}}
    alone = list(play_trials(one, one, "points", 5, **options))
    assert alone == list(play_trials(load_player(name), other, "points", 5, **options))


def test_a_file_saved_on_windows_can_import_its_neighbour(written, tmp_path):
    (tmp_path / "my_player_gains.py").write_text("GAIN = 0.5")
    source = "# 골키퍼\nfrom my_player_gains import GAIN\n" + returning("[(GAIN, 0)] * len(served)")
    player = load_player(written(source, encoding="utf-8-sig", newline="\r\n"))
    assert player.controller(np.zeros((1, 22)), np.ones(1, bool)).tolist() == [[0.5, 0]]


def test_what_a_player_prints_stays_out_of_the_json(written, capsys):
    name = written(returning("print('hello') or np.zeros((len(served), 2))"))
    assert main(["eval", name, "--trials", "2", "--kinds", "shots", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["shots"]["trials"] == 2


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("class Other: pass", "has no class Mine"),
        ("class Mine(", "not valid Python.*line 1"),
        ("c\0l\0a\0s\0s\0", "not valid Python in UTF-8"),
        (returning("0", "leg"), "must be 'arm' or 'mallet'"),
        (returning("[0, 0]"), r"shape \(2,\), not \(3, 2\)"),
        (returning("None"), r"shape \(\), not \(3, 2\)"),
        (returning("np.full((3, 2), np.nan)"), "NaN"),
    ],
)
def test_a_broken_player_gets_its_cause(written, source, message):
    with pytest.raises(UserError, match=message):
        next(play_trials(load_player(written(source)), load_player("com"), "attack", 3))


@pytest.mark.parametrize(
    "source",
    ["import sys; sys.exit()", returning("__import__('sys').exit(0)")],
    ids=["load", "act"],
)
def test_a_player_that_exits_fails_the_command(written, capsys, source):
    assert main(["eval", written(source), "--trials", "1", "--json"]) == 2
    assert "called sys.exit" in capsys.readouterr().err


@pytest.mark.parametrize(
    "action",
    [
        "observations @ load()",
        "observations @ load() + np.random.normal() + __import__('random').random()",
        "observations @ self.weights + np.random.default_rng().normal()",
    ],
)
def test_the_hash_follows_the_weights(written, tmp_path, action):
    weights = tmp_path / "weights.npy"
    loading = (
        f"    def __init__(self): self.weights = load()\nload = lambda: np.load({str(weights)!r})"
    )
    name = written(returning(action) + loading)

    def hash_with(value):
        np.save(weights, np.full((22, 2), value))
        return load_player(name).sha256

    assert hash_with(0.1) == hash_with(0.1) != hash_with(0.1001)


def test_unseeded_noise_keeps_its_hash_and_the_callers_numbers(written):
    name = written(returning("np.random.default_rng().normal(size=(len(served), 2))"))
    before = random.getstate()
    assert load_player(name).sha256 == load_player(name).sha256
    assert random.getstate() == before


def test_a_record_with_the_hash_of_the_file_alone_replays(written):
    name = written(TIMED)
    [record] = play_trials(load_player(name), load_player("com"), "attack", 1)
    sha256 = hashlib.sha256(Path(name.rpartition(":")[0]).read_bytes() + b"Mine").hexdigest()
    assert sha256 != record.player.sha256
    stored = record.model_copy(
        update={"player": record.player.model_copy(update={"sha256": sha256})}
    )
    assert len(with_frames(stored, name).frames) == record.decisions + 1
    with pytest.raises(UserError, match="has changed"):
        with_frames(stored, written(TIMED + "# edited"))


@pytest.mark.parametrize(("held", "age"), [("lambda: 0", 2), ("__import__('threading').Lock()", 0)])
def test_a_pickled_player_keeps_its_memory_or_starts_afresh(written, held, age):
    player = load_player(written(f"{TIMED}    def __init__(self): self.held = {held}"))
    seen, going_on = np.zeros((1, 22)), np.zeros(1, bool)
    for served in ~going_on, going_on:
        player.controller(seen, served)
    [[action, _]] = pickle.loads(pickle.dumps(player)).controller(seen, going_on)
    assert action == pytest.approx(np.sin(age / 7))

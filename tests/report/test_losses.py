"""How a point was lost, on plays that are set up by hand and played in the simulator."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from airhockey.cli import main
from airhockey.evaluation import play_trials
from airhockey.evaluation.records import Contestant, read_records, write_records
from airhockey.evaluation.trials import record_of, trial_parameters
from airhockey.players import load_player
from airhockey.report.losses import how_lost
from airhockey.settings import GameSettings
from airhockey.sim.frames import frames_of
from airhockey.sim.game import FAR, NEAR, Game, Restart
from airhockey.spec import Control
from tests.report.made_up import read_csv

SAMPLE = Path(__file__).parents[1] / "evaluation" / "samples" / "records-format-1.jsonl"


def play(puck, velocity, mallet, moves=None, far=(-9, 0)):
    """A point. `moves` says where the near mallet heads, from which decision on."""
    settings = GameSettings.from_parameters(trial_parameters("points", 0))
    game = Game(1, settings, near=Control.POINTER, far=Control.POINTER, restart=Restart.NEVER)
    table = game.tables[0]
    table["puck_x"], table["puck_y"], table["puck_vx"], table["puck_vy"] = *puck, *velocity
    table["half"] = np.sign(puck[0])
    for side, name, place in (NEAR, "near", mallet), (FAR, "far", far):
        table[name]["x"], table[name]["y"] = game.actions[side, 0] = place
    frames = [frames_of(game.tables)[0].tolist()]
    while not table["ending"]:
        game.actions[NEAR, 0] = (moves or {}).get(len(frames) - 1, game.actions[NEAR, 0])
        game.step()
        frames.append(frames_of(game.tables)[0].tolist())
    hand = Contestant(name="hand", body="mallet")
    record = record_of(game.results[0], "simulator", "points", 0, hand, hand, frames=frames)
    assert record.outcome == "lost"
    return record


PLAYS = {
    "straight past": ("never touched", (3, 0), (-30, 0), (-8, 3)),
    "a hair past": ("never touched", (3, 0), (-40, 0), (-8, 1.04)),
    "off a rail beside the mallet": ("never touched", (1, 3), (-20, 14.8), (-4, 3.4)),
    "off a post": ("never touched", (3, 1.7), (-30, 0), (-9.6, 0.3)),
    "a glance": ("deflected in", (3, 0), (-30, 0), (-9, 0.95)),
    "the faintest glance": ("deflected in", (3, 0), (-40, 0), (-7.3, 0.99)),
    "a glance on the goal line": (
        "deflected in",
        (3, 0),
        (-30, 0),
        (-10.3, 1.95),
        {0: (-10.4, 0.9)},
    ),
    "a wide shot that glances in": ("deflected in", (3, 2.6), (-30, 0), (-7, 3.5)),
    "its own serve": ("own goal", (-6, 0), (0, 0), (-4, 0), {0: (-6, 0)}),
    "a slow puck driven in": ("own goal", (0.5, 0), (-4, 0), (-2, 3), {60: (-2, 0), 65: (-6, 0)}),
    "off the end rail and the mallet's back": ("own goal", (0.5, -3), (-15, 16), (-8.9, 1.93)),
}


@pytest.mark.parametrize("name", PLAYS)
def test_a_constructed_play(name):
    way, *setup = PLAYS[name]
    assert how_lost(play(*setup)) == way


def test_a_touch_on_an_earlier_visit_does_not_count():
    record = play((-6, 0), (0, 0), (-8, 0), {0: (-6.5, 0), 5: (-8, 4)}, far=(-5, 0))
    assert record.crossings == 2 and how_lost(record) == "never touched"


def test_nor_does_one_before_a_return_that_no_frame_shows():
    record = play((-6, 0), (0, 0), (-8, 0), {0: (-6.5, 0), 5: (-8, 4)}, far=(-1.02, 0))
    assert max(frame[0] for frame in record.frames) < 0 and how_lost(record) == "never touched"


def test_stored_records_of_format_1_need_nothing_more():
    records = [record for record in read_records(SAMPLE) if record.frames]
    assert records and all(bool(how_lost(r)) == (r.conceded == 1) for r in records)


@pytest.mark.parametrize(
    ("frames", "source", "trials", "known"),
    [
        (True, "unity", 0, True),
        (False, "simulator", 1, True),
        (False, "simulator", 0, False),
        (False, "unity", 1, False),
    ],
)
def test_the_report_accounts_for_every_lost_point(tmp_path, frames, source, trials, known):
    players = load_player("com"), load_player("striker")
    records = list(play_trials(*players, "points", 60, 3, frames=True))
    ways = [how_lost(record) for record in records]
    lost = sum(record.outcome == "lost" for record in records)
    assert len(set(ways) - {None}) == 3 and len(list(filter(None, ways))) == lost

    change = {"source": source} | ({} if frames else {"frames": []})
    write_records(tmp_path / "t.jsonl", (record.model_copy(update=change) for record in records))
    command = ["report", tmp_path / "t.jsonl", "--trials", trials, "--out", tmp_path / "r.html"]
    assert main(list(map(str, command))) == 0
    expected = [way or "" for way in ways] if known else [""] * 60
    assert [line["how_lost"] for line in read_csv(tmp_path / "r-trials.csv")] == expected
    [line], counts = read_csv(tmp_path / "r-losses.csv"), Counter(expected)
    for way in "own goal", "never touched", "deflected in":
        assert int(line[way.replace(" ", "_")]) == counts[way]
    assert (int(line["lost"]), int(line["not_known"])) == (lost, 0 if known else lost)
    assert (f"{lost} not known" in (tmp_path / "r.html").read_text("utf-8")) != known

"""`airhockey replay`."""

import shutil
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

from airhockey.drawing import EXTENT_X, draw_table
from airhockey.errors import UserError
from airhockey.evaluation.records import Contestant, read_records, write_records
from airhockey.evaluation.replay import with_frames
from tests.players.models import chasing_weights, write_model

SAMPLES = Path(__file__).parent / "samples"
SAVE = "--kinds points --trials 3 --seed 4 --set episode_decisions=60 action_delay=1 --save"


def test_the_gif_shows_every_frame_in_real_time(airhockey):
    airhockey(f"eval random {SAVE} t.jsonl")
    airhockey("replay t.jsonl 3 1 --gif t.gif --width 400")
    first, _, third = read_records(Path("t.jsonl"))
    with Image.open("t.gif") as gif:
        pictures = [
            (np.int16(p.convert("RGB")), p.info["duration"]) for p in ImageSequence.Iterator(gif)
        ]
        scale = round(gif.width / (2 * EXTENT_X))
        assert gif.info["loop"] == 0 and abs(gif.width - 400) < EXTENT_X
    assert len(pictures) == len(first.frames) + len(third.frames)
    assert {duration for _, duration in pictures[1 : third.decisions]} == {20}
    # The last picture is built from all the differences before it.
    trail = [frame[:2] for frame in first.frames[-6:-1]]
    expected = np.int16(draw_table(first.frames[-1], ("arm", "mallet"), scale, trail))
    assert np.abs(pictures[-1][0][-len(expected) :] - expected).max() < 60


@pytest.mark.parametrize("engine", ["simulator", "physx"])
def test_a_trial_without_frames_is_played_again(airhockey, engine):
    if engine == "physx":
        pytest.importorskip("sapien")
    write_model(Path("a.onnx"))
    airhockey(f"eval a.onnx --opponent self --engine {engine} {SAVE} full.jsonl")
    airhockey(f"eval a.onnx --opponent self --engine {engine} {SAVE} bare.jsonl --no-frames")
    again = [with_frames(record) for record in read_records(Path("bare.jsonl"))]
    assert again == list(read_records(Path("full.jsonl")))


def test_a_changed_model_is_noticed(airhockey):
    write_model(Path("a.onnx"))
    airhockey(f"eval a.onnx {SAVE} t.jsonl --no-frames")
    shutil.copy("a.onnx", "kept.onnx")
    write_model(Path("a.onnx"), chasing_weights(4.01))
    line = "replay t.jsonl 2 --gif t.gif --width 200"
    assert "a.onnx has changed" in airhockey(line, fails=True)
    assert not Path("t.gif").exists()
    airhockey(f"{line} --player kept.onnx")
    assert Path("t.gif").exists()


def test_only_what_can_be_played_again_truly_is(airhockey):
    airhockey(f"eval com {SAVE} t.jsonl --no-frames")
    record = next(read_records(Path("t.jsonl")))
    Path("code.py").write_text("open('ran', 'w')")
    code = record.player.model_copy(update={"name": "code.py:Player"})
    for change, message in [
        ({"decisions": 1}, "goes differently"),
        ({"source": "unity"}, "cannot be played again"),
        ({"player": code}, "Python code"),
    ]:
        with pytest.raises(UserError, match=message):
            with_frames(record.model_copy(update=change))
    assert not Path("ran").exists()


@pytest.mark.parametrize("trial", ["records-format-1.jsonl 2 3", "study-format-1.sqlite 1"])
def test_trials_from_unity_and_studies_open_in_the_browser(airhockey, monkeypatch, tmp_path, trial):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    shutil.copy(SAMPLES / trial.split()[0], ".")
    airhockey(f"replay {trial} --width 200")
    [gif] = tmp_path.glob("*/*.gif")
    assert opened == [gif.as_uri()]


def test_trials_are_listed_and_chosen(airhockey):
    shutil.copy(SAMPLES / "records-format-1.jsonl", "t.jsonl")
    rows = [line.split() for line in airhockey("replay t.jsonl --outcome failure").splitlines()]
    assert [row for row in rows if row and row[0].isdigit()] == [
        ["2", "AirHockey", "none", "shots", "failure", "0-1", "0.0"]
    ]
    assert "There are more" in airhockey("replay t.jsonl --first 2")
    assert "has 3 trials, so no trial 4" in airhockey("replay t.jsonl 4", fails=True)
    assert "no such trial" in airhockey("replay t.jsonl --name Anna --gif t.gif", fails=True)
    assert "must end in .gif" in airhockey("replay t.jsonl 2 --gif t.jsonl", fails=True)
    assert "no file typo.jsonl" in airhockey("replay typo.jsonl", fails=True)


def test_a_name_is_found_however_it_is_typed_and_is_listed_as_text(airhockey):
    record = next(read_records(SAMPLES / "records-format-1.jsonl"))
    sides = {
        "player": Contestant(name="[b]\x1b[2J", body="arm"),
        "opponent": Contestant(name="Zoë", body="mallet"),
    }
    write_records(Path("t.jsonl"), [record.model_copy(update=sides)])
    listing = airhockey("replay t.jsonl --name", unicodedata.normalize("NFD", "Z OË"))
    assert "Zoë" in listing and r"[b]\x1b[2J" in listing


def test_a_gif_replaces_only_an_earlier_replay(airhockey):
    airhockey("eval idle --trials 1 --kinds shots --set episode_decisions=2 --save t.jsonl")
    for _ in range(2):
        airhockey("replay t.jsonl --gif a.gif --width 200")
    Image.new("P", (9, 9)).save("a.gif")
    assert "is not a replay" in airhockey("replay t.jsonl --gif a.gif", fails=True)
    with Image.open("a.gif") as kept:
        assert kept.size == (9, 9)

"""Results of shipped models that have since been replaced. Release 0.1.0 wrote the samples."""

import asyncio
import csv
import json
import shutil
from pathlib import Path

import pytest

from airhockey.evaluation.records import read_records
from airhockey.evaluation.replay import with_frames
from airhockey.evaluation.sources import read_trials
from airhockey.players import load_player
from airhockey.players.shipped import SHIPPED_MODELS
from airhockey.web.roster import Roster
from airhockey.web.study import Study
from tests.players.models import write_model
from tests.players.replaced import replace_models
from tests.web.test_participation import join, play_trial

SAMPLES = Path(__file__).with_name("samples")
# A release adds the hash of each new model here, under the number that the model will keep.
RELEASED = {
    "champion-1": "9ef7c2b51add37212423e057ab21fb8d44693a1562d2b2c5ff6182282422467b",
    "champion-2": "1a18f49c55f4ccfb7f4072e46e0727812b79d32a8d9dc21ae913d5cee9f89510",
    "paper-1": "4b3db5b183b930088109b955838cc7da69b5c27c4c428f94825ef73b4c03394d",
    "paper-2": "3378d5397040bccce1341f787ae7a68a4b3ac9c6b7e3e4c6f3a9fbe77c1a027a",
}
FIRST = RELEASED["champion-1"]
STUDY = "study --no-browser --port 0 --database"


@pytest.fixture(autouse=True)
def a_later_release(airhockey, monkeypatch, tmp_path):
    monkeypatch.setattr("airhockey.web.server.serve", lambda *_: None)
    shutil.copy(SAMPLES / "champion-1.jsonl", "old.jsonl")
    shutil.copy(SAMPLES / "champion-1.sqlite", "old.sqlite")
    replace_models(monkeypatch, tmp_path / "second")


def rates():
    with Path("report.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_model_keeps_its_name(name):
    assert load_player(name).sha256 == RELEASED[name]


def test_a_record_without_frames_replays_with_the_models_of_its_hashes(airhockey):
    for record in read_records(Path("old.jsonl")):
        assert (record.player.name, record.frames) == ("champion", [])
        assert len(with_frames(record).frames) == record.decisions + 1
    assert "Wrote" in airhockey("replay old.jsonl 3 --gif a.gif --width 200 --player champion")


@pytest.mark.parametrize("name", ["champion", "champion-1", "paper"])
def test_a_listing_gives_todays_names_and_takes_either(airhockey, name):
    rows = [line.split()[:3] for line in airhockey(f"replay old.jsonl --name {name}").splitlines()]
    assert ["1", "champion-1", "paper-1"] in rows


def test_a_copy_of_a_shipped_model_is_found_by_its_hash_once_it_is_gone(airhockey):
    shutil.copy(SHIPPED_MODELS["champion-1"], "copy.onnx")
    airhockey("eval copy.onnx --kinds shots --trials 1 --no-frames --save t.jsonl")
    Path("copy.onnx").unlink()
    [record] = read_trials(Path("t.jsonl"))
    assert record.player.name == "copy.onnx" and with_frames(record).frames


def test_a_study_goes_on_with_its_own_model(airhockey):
    assert "trials against champion-1." in airhockey(f"{STUDY} old.sqlite")
    assert "champion-1" in airhockey(f"{STUDY} old.sqlite --list")

    async def take_part():
        page = await join(Study(Path("old.sqlite"), load_player("champion")), "Newcomer")
        await play_trial(page)

    asyncio.run(take_part())
    records = list(read_trials(Path("old.sqlite")))
    assert [record.opponent.name for record in records] == ["Zoë", "Zoë", "Newcomer"]
    assert {(r.player.name, r.player.sha256) for r in records} == {("champion-1", FIRST)}


def test_a_new_study_gets_the_new_model_and_keeps_it_in_turn(airhockey, monkeypatch, tmp_path):
    second = load_player("champion").sha256
    assert "trials against champion." in airhockey(f"{STUDY} new.sqlite")
    kept = replace_models(monkeypatch, tmp_path / "third")["champion"]
    assert f"trials against {kept}." in airhockey(f"{STUDY} new.sqlite")
    assert load_player(kept).sha256 == second not in (FIRST, load_player("champion").sha256)
    assert "trials against champion-1." in airhockey(f"{STUDY} old.sqlite")


def test_a_study_still_refuses_another_model(airhockey):
    newest = max(name for name in SHIPPED_MODELS if name.startswith("champion"))
    for other in "paper", "paper-1", newest, write_model(Path("a.onnx")):
        error = airhockey(f"{STUDY} old.sqlite {other}", fails=True)
        assert "holds a study of champion-1" in error


def test_a_report_keeps_the_champions_apart_and_completes_each_with_its_own(airhockey):
    airhockey("eval champion --kinds points --trials 2 --save new.jsonl")
    airhockey("report old.jsonl new.jsonl --trials 3 --out report.html")
    against_com = {
        (row["player"], row["player_sha256"], row["counted"])
        for row in rates()
        if row["opponent"] == "com"
    }
    second = load_player("champion").sha256
    assert against_com == {("champion-1", FIRST, "3"), ("champion", second, "3")}


def test_old_and_new_meet_in_a_tournament_and_in_the_menu(airhockey):
    ratings = json.loads(airhockey("tournament champion champion-1 --trials 1 --json"))["ratings"]
    assert {standing["player"] for standing in ratings} == {"champion", "champion-1"}
    roster = Roster([])
    models = [roster.seat(name).sha256 for name in roster.names if name in SHIPPED_MODELS]
    assert FIRST in models and len(set(models)) == len(models)


def test_a_run_that_has_the_name_of_a_replaced_model_is_still_that_run(airhockey):
    own = load_player(write_model(Path("champion-1", "AirHockey.onnx")))
    run = load_player("champion-1")
    assert (run.name, run.sha256) == ("./champion-1", own.sha256)
    assert "trials against champion-1." in airhockey(f"{STUDY} old.sqlite")

"""`airhockey report`, with its page in a real browser."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from torch.utils.tensorboard import SummaryWriter

from airhockey.bench.web import chromium
from airhockey.cli import main
from airhockey.evaluation.records import Contestant, write_records
from airhockey.evaluation.study_store import read_study
from airhockey.players import Player, load_player
from airhockey.report.angles import angle_differences
from airhockey.report.curves import read_curves
from airhockey.runner.board import Board
from airhockey.runs import RunFolder
from airhockey.study.store import Plan, StudyStore
from tests.players.models import chasing_weights, write_model
from tests.report.made_up import attack, read_csv, sitting

NAMES = ["김민준", "Zoë", '<img src=x onerror="alert(1)">', "=1+1", "\uff0b1", 'a,"b"', "W" * 60]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """A run, a study of its model, an export of part of that study, and the report of all that."""
    folder = tmp_path_factory.mktemp("results")
    run = RunFolder(folder / "첫 run")
    write_model(run.numbered(20000, ".onnx"), chasing_weights(0.01))
    model = Contestant.of(load_player(write_model(run.model)))
    board = Board(run, 0)
    for step in range(1, 400):
        board.write(step, {"Game/Won": step / 400, "Reward/goal": step, "Reward/crease": 0})

    store = StudyStore.create(folder / "study.sqlite", Plan("model", model.identity, 0, 5, 0))
    for goals, name in enumerate(NAMES):
        participant = store.enrol(name, human=True)
        for record in sitting(name, goals, session=participant.session, player=model):
            participant = store.finish_trial(participant, record)
    write_records(folder / "their-export.jsonl", read_study(store.path, participant))
    (folder / "other.jsonl").write_text('{"loss": 1}')
    assert main(["report", str(folder), "--trials", "20", "--out", str(folder / "r.html")]) == 0
    return folder


def test_the_csv_files_hold_each_trial_once_and_names_as_text(results):
    rates = [row for row in read_csv(results / "r.csv") if row["measure"] == "Attack scored"]
    pooled, *people = (row for row in rates if row["opponent"] == "people")
    assert (pooled["count"], pooled["counted"], pooled["interval"]) == (
        "21",
        "70",
        "clustered wilson",
    )
    assert [row["participant"] for row in people] == [*NAMES[:3], "'=1+1", "'\uff0b1", *NAMES[5:]]
    assert [row["count"] for row in people] == list("0123456")

    trials = read_csv(results / "r-trials.csv")
    assert sum(row["human"] == "1" for row in trials) == 70
    assert len(trials) == 70 + 20 * (7 + 4 + 4)
    assert not any(cell.startswith("=") for row in trials for cell in row.values())
    assert len(read_csv(results / "r-curves.csv")) == 3 * 399


def test_the_page_in_a_browser(results):
    if not shutil.which("chromium") and not os.environ.get("CI"):
        pytest.skip("there is no `chromium` on the PATH")
    with chromium() as browser:
        page, requests, messages = browser.new_page(), [], []
        page.set_default_timeout(120_000)
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: messages.append(message.text))
        page.goto((results / "r.html").as_uri())

        assert page.locator(".empty").count() == 0
        opponents = page.locator("#results .opponent bdi").all_inner_texts()
        assert opponents == ["self", "com", "people", "com", "com"]
        assert page.locator(".person bdi").all_inner_texts() == NAMES
        notes = page.locator(".notes").inner_text()
        assert "10 records repeated" in notes and "other.jsonl" in notes
        assert page.locator("#learning figcaption").all_inner_texts() == [
            "Training episodes won",
            "goal",
        ]
        assert page.locator("#angles img").count() == 2
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        assert page.locator("#goals .goals polyline").count() > 0
        for width in 1280, 800, 360:
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert len([url for url in requests if not url.startswith("data:")]) == 1 and not messages


def test_saved_trials_are_used_and_only_the_rest_are_played(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_model(Path("results/run/AirHockey.onnx"))
    assert (
        main(["eval", "results/run", "--trials", "3", "--seed", "9", "--save", "results/t.jsonl"])
        == 0
    )
    assert main(["report", "--trials", "1"]) == 0
    rates = read_csv(Path("results/report.csv"))
    attacks = [(r["opponent"], r["counted"]) for r in rates if r["measure"] == "Attack scored"]
    assert attacks == [("com", "3"), ("self", "1"), ("com", "1"), ("com", "1")]
    assert "11 trials were played" in capsys.readouterr().out


def test_only_an_earlier_reports_sheets_are_replaced(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_records(Path("t.jsonl"), [attack(0)])
    command = ["report", "t.jsonl", "--out", "survey.html"]
    assert main(command) == main(command) == 0
    Path("survey.csv").write_text("player,age")
    assert main(command) == 2
    assert "survey.csv would be replaced" in capsys.readouterr().err
    assert Path("survey.csv").read_text() == "player,age"


def test_sessions_that_may_be_one_person_are_pointed_out(tmp_path, capsys):
    path = tmp_path / "t.jsonl"
    write_records(path, sitting("anna", 1) + sitting("Anna", 2) + sitting("Ben", 3))
    assert main(["report", str(path), "--out", str(tmp_path / "r.html")]) == 0
    printed = capsys.readouterr().out
    assert "2 participants are named Anna" in printed and "named Ben" not in printed


def test_a_resumed_run_has_one_curve_under_either_command(tmp_path):
    ours, theirs = RunFolder(tmp_path / "ours"), RunFolder(tmp_path / "theirs")
    sittings = {0: {10: 1, 20: 2, 25: 9, 30: 9}, 20: {30: 3, 40: float("nan"), 50: 5}}
    for start, values in sittings.items():
        board = Board(ours, start)
        # As mlagents-learn writes them.
        with SummaryWriter(theirs.behavior) as writer:
            for step, value in values.items():
                board.write(step, {"Game/Won": value})
                writer.add_text("Hyperparameters", "text", step)
                if step != 25:
                    writer.add_scalar("Game/Won", value, step)
    for folder in ours, theirs:
        with max(folder.behavior.iterdir()).open("ab") as killed:
            killed.write(b"\x20\0\0")
        curves = {tag: curve.tolist() for tag, curve in read_curves(folder).items()}
        assert curves == {"Game/Won": [[10, 1], [20, 2], [30, 3], [50, 5]]}


def test_the_angle_is_shoulder_minus_elbow_in_degrees():
    straightening = Player("arm", policy=lambda seen: np.tile((0.0, -0.01), (len(seen), 1)))
    angles = angle_differences(straightening, 0)
    # At rest the mallet is 2 from the base: the elbow is at twice acos(0.2), the shoulder at -1x.
    assert angles[0] == pytest.approx(-3 * np.degrees(np.arccos(0.2)))
    assert np.nanmedian(np.diff(angles)) == pytest.approx(0.01 * 360 * 0.02, rel=0.01)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("missing", "no file or folder missing"),
        ("folder", "holds no run and no saved trials"),
        ("empty.jsonl", "no trials in empty.jsonl"),
        ("good.jsonl cut.jsonl", "cut.jsonl, line 1"),
        ("model.onnx", "is a model"),
        ("good.jsonl --out good.jsonl", "must end in .html"),
    ],
)
def test_bad_input_gets_its_cause_and_writes_nothing(tmp_path, monkeypatch, capsys, words, message):
    monkeypatch.chdir(tmp_path)
    write_records(Path("good.jsonl"), [attack(0)])
    Path("cut.jsonl").write_bytes(Path("good.jsonl").read_bytes()[:50])
    Path("folder").mkdir()
    for name in "empty.jsonl", "model.onnx":
        Path(name).touch()
    assert main(["report", *words.split()]) == 2
    assert message in capsys.readouterr().err
    assert not list(Path().glob("results/*"))

"""What a report's figures rest on."""

import re
from pathlib import Path

import pytest
from torch.utils.tensorboard import SummaryWriter

from airhockey.cli import main
from airhockey.evaluation import Scores, play_trials
from airhockey.evaluation.records import write_records
from airhockey.evaluation.study_store import read_study
from airhockey.players import load_player
from airhockey.study.store import Plan, StudyStore
from tests.players.models import chasing_weights, write_model
from tests.report.made_up import MODEL, attack, read_csv, sitting


@pytest.fixture(autouse=True)
def results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("results").mkdir()


def report(trials, measure="Attack scored"):
    """The lines of one measure, and the page."""
    assert main(["report", "--trials", str(trials)]) == 0
    lines = [line for line in read_csv(Path("results/report.csv")) if line["measure"] == measure]
    return lines, Path("results/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("opponent", "options"),
    [("com", {}), ("keeper", {"seed": 9, "settings": {"action_delay": 1}})],
)
@pytest.mark.parametrize(
    "keep", [lambda record: record.scored, lambda record: record.number < 3], ids=["won", "first"]
)
def test_the_trials_that_a_file_lacks_are_played(opponent, options, keep):
    players = load_player("champion-1"), load_player(opponent)
    records = list(play_trials(*players, "attack", 12, **options))
    assert 0 < len([*filter(keep, records)]) < 12
    write_records(Path("results/some.jsonl"), filter(keep, records))
    [line], page = report(12)
    scored = Scores(records).attack.counts["success"]
    assert (line["count"], line["counted"], line["missing"]) == (str(scored), "12", "0")
    assert re.search(rf"Goals scored <small>{scored}\b", page) and "subset" not in page


@pytest.mark.parametrize(
    "fields", [{}, {"source": "unity"}, {"settings": {"gravity": 1}}, {"seed": 10**12}], ids=str
)
def test_a_subset_that_cannot_be_completed_is_marked(capsys, fields):
    write_records(Path("results/some.jsonl"), [attack(1, **fields), attack(4, **fields)])
    [line], page = report(10)
    assert line["missing"] == "3" and "a subset: 3 missing" in page
    assert "skip 3 attack trials" in capsys.readouterr().out


def test_people_who_did_not_finish_are_listed_but_not_pooled():
    store = StudyStore.create(Path("results/study.sqlite"), Plan("model", MODEL.identity, 0, 1, 0))
    for name, finished, broken_off in ("Ann", 2, 0), ("Ben", 1, 2), ("Cy", 0, 1), ("Di", 0, 0):
        person = store.enrol(name, human=True)
        for record in sitting(name, 1, finished, session=person.session):
            store.start_trial(person)
            person = store.finish_trial(person, record)
        for _ in range(broken_off):
            store.start_trial(person)
    write_records(Path("results/export.jsonl"), read_study(store.path))
    _, page = report(0)
    columns = "participant", "count", "counted", "pooled", "interruptions"
    assert [[line[name] for name in columns] for line in read_csv(Path("results/report.csv"))] == [
        ["", "1", "2", "", ""],
        ["Ann", "1", "2", "1", "0"],
        ["Ben", "1", "1", "0", "2"],
        ["Cy", "", "", "0", "1"],
    ]
    assert "1 person, pooled" in page and "finished 1 of 2, not pooled" in page
    assert re.findall(r'"Interruptions" class="figure">(\d)', page) == ["0", "2", "1"]


def test_the_goal_map_has_the_goals_of_the_table():
    frames = [(x, 0, -9, 0, 9, 0) for x in (9, 10, 11)]
    goal = attack(0, frames=frames)
    void = goal.model_copy(update={"kind": "defence", "crossings": 0, "outcome": "void"})
    write_records(Path("results/t.jsonl"), [goal, void])
    _, page = report(0)
    assert "Goals scored <small>1</small>" in page and "<title>1 goal</title>" in page


@pytest.mark.parametrize("behaviors", [["3DBall", "Goalie"], ["AirHockey"]])
def test_a_run_of_another_game_shows_its_curves(behaviors):
    run = Path("results/theirs")
    for name in behaviors:
        write_model(run / f"{name}.onnx", chasing_weights()[:8])
        with SummaryWriter(run / name) as writer:
            writer.add_scalar("Environment/Cumulative Reward", 1.5, 1000)
    (run / "configuration.yaml").touch()
    lines, page = report(5)
    assert not lines
    assert page.count('alt="Curve: Environment/Cumulative Reward"') == len(behaviors)
    assert [line["value"] for line in read_csv(Path("results/report-curves.csv"))] == ["1.5"] * len(
        behaviors
    )


def test_a_page_of_the_users_own_is_not_replaced(capsys):
    write_records(Path("results/t.jsonl"), [attack(0)])
    Path("index.html").write_text("<h1>Mine</h1>")
    assert main(["report", "--out", "index.html"]) == 2
    assert "index.html would be replaced" in capsys.readouterr().err
    assert Path("index.html").read_text() == "<h1>Mine</h1>"

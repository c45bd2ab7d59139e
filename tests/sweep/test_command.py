"""`airhockey sweep`, on SQLite and on a real PostgreSQL server."""

import csv
import json
import sqlite3
from contextlib import closing
from pathlib import Path
from statistics import fmean

import pytest

from airhockey.cli import main
from airhockey.config.training import load_config
from airhockey.evaluation import evaluate
from airhockey.players import load_player
from airhockey.sweep.search import EVALUATION_SEED, Search
from airhockey.train.trainer import Trainer
from tests.open_files import hold_open
from tests.train.runs import TINY, files_in, launched, wait_for

FOLDER = Path("results/sweep-tiny")
RATE = "hyperparameters.learning_rate"
QUICK = ["sweep", TINY, "--seeds", "1", "--max-steps", "1024", "--no-prune"]


def rows(folder=FOLDER):
    with (folder / "trials.csv").open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def score_is_the_learning_rate(monkeypatch):
    monkeypatch.setattr(Search, "_score", lambda _, trainer: trainer.config.ppo.learning_rate)


def test_the_best_config_trains_the_model_that_won(capsys):
    assert main([*QUICK, "--trials", "3", "--seeds", "2", "--seed", "5", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["score"] == max(float(row["score"]) for row in rows())
    assert result["score"] == pytest.approx(fmean(result["seed_scores"]))
    assert (len(rows()), len(result["seed_scores"])) == (3, 2)
    assert (FOLDER / "trials.png").read_bytes().startswith(b"\x89PNG")

    assert main(["check", result["config"]]) == 0
    trainer = Trainer(load_config(result["config"]))
    assert (trainer.config.ppo.learning_rate, trainer.config.seed) == (result["values"][RATE], 5)
    list(trainer.updates())
    model = load_player(result["model"])
    assert trainer.player().sha256 == model.sha256
    points = evaluate(model, load_player("com"), 10, EVALUATION_SEED, kinds=["points"]).points
    assert result["seed_scores"][0] == pytest.approx(points.rate("won") - points.rate("lost"))


def test_trials_below_the_median_are_pruned(score_is_the_learning_rate):
    assert main(["sweep", TINY, "--trials", "10", "--seeds", "2", "--max-steps", "1024"]) == 0
    pruned = [row for row in rows() if row["outcome"] == "pruned"]
    assert pruned
    assert all(int(row["trial"]) >= 5 and not row["seed_0"] for row in pruned)
    best = max(float(row[RATE]) for row in rows())
    assert load_config(FOLDER / "best.yaml").ppo.learning_rate == best


def test_a_combination_that_cannot_train_fails_alone(score_is_the_learning_rate, capsys):
    sizes = "hyperparameters.batch_size: [512, 2048]\nhyperparameters.buffer_size: [1024, 2048]"
    Path("space.yaml").write_text(sizes)
    assert main([*QUICK, "--space", "space.yaml", "--trials", "8"]) == 0
    assert {row["outcome"] for row in rows()} == {"complete", "failed"}
    assert "must not exceed buffer_size" in capsys.readouterr().out


def test_it_resumes_after_a_kill(score_is_the_learning_rate, capsys):
    with launched(*QUICK, "--trials", 1000) as process:
        wait_for((FOLDER / "best.yaml").exists, process)
    before = rows()
    assert main([*QUICK, "--trials", str(len(before) + 2)]) == 0
    assert rows()[: len(before)] == before
    assert len({row[RATE] for row in rows()}) == len(before) + 2

    assert main([*QUICK, "--seeds", "2", "--max-steps", "2048"]) == 2
    assert "a different config and --seeds" in capsys.readouterr().err


def test_a_study_of_format_1_still_resumes(score_is_the_learning_rate):
    samples = Path(__file__).with_name("samples")
    FOLDER.mkdir(parents=True)
    with closing(sqlite3.connect(FOLDER / "study.db")) as database:
        database.executescript((samples / "format-1.sql").read_text())
    Path("space.yaml").write_text(f"{RATE}: [0.001, 0.002]")
    assert main([*QUICK, "--space", "space.yaml", "--trials", "2"]) == 0
    assert [row["trial"] for row in rows()] == ["0", "1"]


@pytest.mark.parametrize(
    "name", ["trials.csv", "best.yaml", "trials.png", "models/trial-0.onnx", "study.db"]
)
def test_a_users_own_file_is_left_alone(capsys, name):
    path = FOLDER / name
    path.parent.mkdir(parents=True)
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE mine (note)")
    before = path.read_bytes()
    assert main([*QUICK, "--trials", "1"]) == 2
    assert f"would change {path}" in capsys.readouterr().err
    assert path.read_bytes() == before


def test_a_study_that_knows_its_opponent_by_the_file_alone_resumes(score_is_the_learning_rate):
    Path("still.py").write_text("class Still:\n    act = lambda _, seen, new: 0 * seen[:, :2]")
    sweep = [*QUICK, "--opponent", "still.py:Still", "--trials"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("airhockey.players.custom.fingerprint", lambda _: b"")
        assert main([*sweep, "1"]) == 0
    assert main([*sweep, "2"]) == 0
    assert len(rows()) == 2


def test_a_study_goes_on_against_the_shipped_model_that_it_began_with(monkeypatch):
    met = []
    monkeypatch.setattr(Search, "_score", lambda self, _: met.append(self.opponent.sha256) or 0)
    assert main([*QUICK, "--opponent", "paper-1", "--trials", "1"]) == 0
    assert main([*QUICK, "--opponent", "paper", "--trials", "2"]) == 0
    assert met == [load_player("paper-1").sha256] * 2


def test_a_table_that_is_open_in_excel_does_not_end_it(
    score_is_the_learning_rate, monkeypatch, capsys
):
    assert main([*QUICK, "--trials", "1"]) == 0
    hold_open(monkeypatch, "trials.csv")
    assert main([*QUICK, "--trials", "3"]) == 0
    beside = FOLDER / "trials.latest.csv"
    assert f"its new content is in {beside}" in capsys.readouterr().out
    assert (len(rows()), len(beside.read_text().splitlines())) == (1, 4)


def test_two_workers_share_a_study_in_postgresql(postgres):
    words = [
        *QUICK,
        "--trials",
        8,
        "--storage",
        f"postgresql://arm:s3cr%40t%2Fpw@{postgres}/postgres",
    ]
    with (
        launched(*words, "--results-dir", "one") as one,
        launched(*words, "--results-dir", "two") as two,
    ):
        outputs = [worker.communicate(timeout=600)[0] for worker in (one, two)]
    assert one.returncode == two.returncode == 0, outputs

    lines = [line for text in outputs for line in text.splitlines() if line.startswith("Trial ")]
    table = max((rows(Path(name, FOLDER.name)) for name in ("one", "two")), key=len)
    assert len(lines) == len(table) == len({row[RATE] for row in table}) in (8, 9)
    assert not any("s3cr" in text for text in outputs)
    assert not any(b"s3cr" in content for content in files_in(Path()).values())


@pytest.mark.parametrize("local_first", [True, False], ids=["local", "shared"])
def test_a_folder_keeps_to_its_own_study(
    postgres, score_is_the_learning_rate, monkeypatch, capsys, local_first
):
    folder = Path("results", f"own-{local_first}")
    sweep = [*QUICK, "--run-id", folder.name, "--trials", "1"]
    shared = ["--storage", f"postgresql://arm:s3cr%40t%2Fpw@{postgres}/postgres"]
    first, second = ([], shared) if local_first else (shared, [])
    assert main([*sweep, *first]) == 0

    def results():
        return {path: data for path, data in files_in(folder).items() if path.suffix != ".lock"}

    before = results()
    assert main([*sweep, *second]) == 2
    assert "--run-id" in capsys.readouterr().err
    # The refusal left no study behind, and one that is under way elsewhere is refused too.
    assert main([*sweep, *second, "--seed", "2", "--results-dir", "elsewhere"]) == 0
    assert main([*sweep, *second, "--seed", "2"]) == 2
    assert results() == before

    if not local_first:  # Another URL for the same database.
        monkeypatch.setenv("PGPASSWORD", "s3cr@t/pw")
        first = ["--storage", f"postgres://arm@{postgres}/postgres"]
    assert main([*sweep, *first, "--trials", "2"]) == 0
    assert len(rows(folder)) == 2
    assert not any(b"s3cr" in content for content in files_in(Path()).values())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--storage", "postgresql://arm:s3cr@{}/postgres"], "password authentication failed"),
        (["--storage", "postgres://arm@{}/postgres?password=s3cr"], "authentication failed"),
        (["--storage", "postgresql://arm:s3cr%40t%2Fpw@{}/absent"], '"absent" does not exist'),
        (["--storage", "postgresql://arm:a@s3cr@{}/postgres"], "written as %40"),
        (["--storage", "arm:s3cr@{}"], "should look like"),
        (["postgresql://arm:s3cr@{}/postgres"], "goes after --storage"),
    ],
)
def test_database_trouble_is_named_without_the_password(postgres, capsys, words, message):
    assert main(["sweep", *(word.format(postgres) for word in words)]) == 2
    output = "".join(capsys.readouterr())
    assert message in output
    assert "s3cr" not in output

"""A run's folder tells which checkpoint it started from, and what its time limit was."""

from pathlib import Path

import pytest

from airhockey.cli import main
from airhockey.errors import UserError
from airhockey.report.groups import group_runs
from airhockey.runner.origin import whole_time_limit
from airhockey.runs import RunFolder
from tests.train.runs import train_tiny


@pytest.fixture(autouse=True)
def few_trials(monkeypatch):
    monkeypatch.setattr("airhockey.train.trainer.FINAL_TRIALS", 1)
    monkeypatch.setattr("airhockey.train.trainer.TRIALS", 1)


def train(name, *options):
    assert train_tiny("--run-id", name, "--seed", ord(name), "--max-steps", 1024, *options) == 0
    return RunFolder(Path("results", name))


def variants(names):
    runs = {name: RunFolder(Path("results", name)) for name in names}
    found = group_runs("c", runs, dict.fromkeys(runs, 1024)).variants
    return ["".join(run.name for run in variant.runs) for variant in found]


def test_runs_are_one_variant_only_if_they_started_from_the_same_checkpoint():
    train("a")
    train("b", "--initialize-from", "a")
    train("c", "--set", "init_path=results/a")
    train("d", "--max-seconds", 1000)
    train("a", "--force", "--seed", 1)
    train("e", "--initialize-from", "a")
    assert variants("abcde") == ["a", "bc", "d", "e"]
    train("b", "--force")
    assert variants("abc") == ["ab", "c"]


def test_the_origin_outlasts_a_resume_and_is_no_part_of_the_config():
    train("a")
    tuned = train("b", "--initialize-from", "a", "--max-seconds", 1000)
    origin = tuned.recorded_origin()
    assert origin["initialize_from"].startswith("a@") and origin["max_seconds"] == 1000
    assert main(["train", "--resume", "--run-id", "b", "--max-steps", "2048"]) == 0
    assert tuned.recorded_origin() == {"initialize_from": origin["initialize_from"]}
    assert main(["train", str(tuned.configuration), "--run-id", "c"]) == 0
    assert not RunFolder(Path("results/c")).origin.exists()


@pytest.mark.parametrize(
    ("before", "spent", "more", "whole"),
    [
        (None, 0, 0.5, 0.5),
        (600, 300.8, 300, 600),  # As Ctrl-C advises.
        (600, 601.7, 600, 1200),
        (None, 100.2, 50, 150),
        (600, 200, None, None),
    ],
)
def test_a_time_limit_is_that_of_the_whole_run(before, spent, more, whole):
    assert whole_time_limit(before, spent, more) == whole


def test_format_1_is_read_and_any_other_content_is_named():
    folder = RunFolder(Path("run"))
    folder.behavior.mkdir(parents=True)
    folder.origin.write_text('{"format": 1, "initialize_from": "a@3fa9c2d1", "max_seconds": 9.0}')
    assert folder.recorded_origin() == {"initialize_from": "a@3fa9c2d1", "max_seconds": 9}
    for content in '{"format": 2}', "[", "[]":
        folder.origin.write_text(content)
        with pytest.raises(UserError, match=r"started_with\.json is damaged"):
            folder.recorded_origin()

"""`airhockey eval`."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from airhockey.evaluation import Scores
from airhockey.evaluation.records import read_records
from airhockey.evaluation.trials import play_series
from tests.headless.launching import LAUNCHER, PLAYER
from tests.players.models import write_model

RATE = {"trials", "void", "successes", "rate", "ci95"}
COUNTS = {"trials", "won", "lost", "drawn"}


def test_the_json_of_one_match_has_exactly_the_documented_keys(airhockey):
    result = json.loads(airhockey("eval striker --opponent idle --trials 30 --json"))
    keys = {kind: set(values) for kind, values in result.items()}
    assert keys == {"attack": RATE, "defence": RATE, "shots": RATE, "points": COUNTS}
    assert {values["trials"] for values in result.values()} == {30}
    assert sum(result["points"][outcome] for outcome in ("won", "lost", "drawn")) == 30

    games = json.loads(airhockey("eval striker --opponent none --trials 0 --games 2 --json"))
    assert games == {"games": {"trials": 2, "won": 2, "lost": 0, "drawn": 0}}


def test_several_opponents_score_as_each_does_alone(airhockey):
    write_model(Path("a.onnx"))
    options = "--trials 10 --json --set episode_decisions=100"
    matches = json.loads(airhockey(f"eval a.onnx --opponent self com {options}"))["matches"]
    for match, opponent in zip(matches, ["self", "com"], strict=True):
        assert (match.pop("player"), match.pop("opponent")) == ("a.onnx", opponent)
        assert match.pop("action_change") > 0
        assert match == json.loads(airhockey(f"eval a.onnx --opponent {opponent} {options}"))


def test_with_no_player_it_prints_the_papers_table(airhockey):
    table = airhockey("eval --trials 2")
    rows = [line.split()[:2] for line in table.splitlines() if "%  " in line]
    models = [[model, other] for model in ("champion", "paper") for other in ("self", "com")]
    assert rows == [*models, ["idle", "com"], ["random", "com"]]
    assert "2 attack, 2 defence" in table


def test_a_narrow_terminal_gets_a_table_for_each_match(airhockey, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    text = airhockey("eval keeper --opponent com self --trials 5")
    assert "keeper against com" in text and "keeper against self" in text


def test_saved_trials_give_the_printed_scores_and_replace_nothing_unasked(airhockey):
    printed = json.loads(airhockey("eval keeper --trials 5 --json --save t.jsonl"))
    records = list(read_records(Path("t.jsonl")))
    assert json.loads(json.dumps(Scores(records).as_json())) == printed
    assert all(record.frames for record in records)

    assert "--force" in airhockey("eval com --save t.jsonl", fails=True)
    airhockey("eval com --opponent com idle --trials 2 --save t.jsonl --no-frames --force")
    records = list(read_records(Path("t.jsonl")))
    assert len({record.key for record in records}) == len(records) == 2 * 6 + 2
    assert not any(record.frames for record in records)


@pytest.mark.parametrize(
    ("library", "option", "source"),
    [
        ("sapien", ["--engine", "physx"], "physx"),
        ("mlagents_envs", ["--env", LAUNCHER if os.name == "posix" else PLAYER], "simulator"),
    ],
)
def test_other_engines_play_the_same_trials(airhockey, library, option, source):
    pytest.importorskip(library)
    line = "eval idle --kinds shots --trials 4 --json --save"
    assert airhockey(f"{line} theirs.jsonl", *option) == airhockey(f"{line} ours.jsonl")
    ours, theirs = (next(read_records(Path(f"{name}.jsonl"))) for name in ("ours", "theirs"))
    assert theirs.source == source
    assert theirs.frames[5] == pytest.approx(ours.frames[5], abs=0.01)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--opponent com keeper", "Name the PLAYER first"),
        ("com --opponent kepper", "Did you mean 'keeper'"),
        ("com --trials -1", "whole number from 0"),
        ("com --trials 0", "nothing to play"),
        ("com --seed 1e9", "whole number from 0"),
        ("com --set action_delay", "expected NAME=NUMBER"),
        ("com --set action_dealy=1", "Did you mean 'action_delay'"),
        ("com --set action_delay=nan", "from 0 to 1"),
        ("com --save .", "is a folder"),
        ("com --save study.sqlite", "must end in .jsonl"),
        ("com --no-frames", "needs --save"),
        ("com --env build --engine physx", "its own physics"),
    ],
)
def test_bad_input_gets_its_cause(airhockey, line, message):
    assert message in airhockey(f"eval {line}", fails=True)
    assert not list(Path().iterdir())


def test_no_command_here_imports_torch(tmp_path):
    write_model(tmp_path / "run" / "AirHockey.onnx")
    script = """
import sys
from airhockey.cli import main
assert main("eval run --trials 1 --kinds shots --save t.jsonl".split()) == 0
assert main("tournament run com --trials 1".split()) == 0
assert main("replay t.jsonl --gif t.gif --width 200".split()) == 0
assert main("report run t.jsonl --trials 0".split()) == 0
assert not {"torch", "mlagents", "mlagents_envs"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, timeout=600)


def test_a_tilde_that_no_shell_expanded_is_the_home_folder(airhockey, tmp_path, monkeypatch):
    home = tmp_path / "home"
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(home))
    airhockey("eval com --trials 1 --set episode_decisions=2 --save=~/trials.jsonl")
    airhockey("replay ~/trials.jsonl --gif=~/trial.gif")
    airhockey("report ~/trials.jsonl --out=~/page.html")
    assert {"trials.jsonl", "trial.gif", "page.html"} <= {path.name for path in home.iterdir()}
    assert list(tmp_path.iterdir()) == [home]


def test_a_full_disk_is_reported_with_the_file(airhockey, monkeypatch):
    def fsync(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    line = "eval com --trials 1 --set episode_decisions=2 --save t.jsonl"
    assert "No space left on device: 't.jsonl'" in airhockey(line, fails=True)
    assert not list(Path().iterdir())


def test_of_two_commands_that_save_to_one_file_neither_loses_trials(airhockey, monkeypatch):
    def overtaken(*arguments, **options):
        monkeypatch.setattr("airhockey.evaluation.trials.play_series", play_series)
        airhockey("eval idle --trials 1 --kinds shots --save t.jsonl")
        yield from play_series(*arguments, **options)

    monkeypatch.setattr("airhockey.evaluation.trials.play_series", overtaken)
    error = airhockey("eval com --trials 2 --kinds shots --save t.jsonl", fails=True)
    [spare] = Path().glob("t-*.jsonl")
    assert f"these trials are in {spare}" in error
    assert [record.player.name for record in read_records(Path("t.jsonl"))] == ["idle"]
    assert [record.player.name for record in read_records(spare)] == ["com", "com"]

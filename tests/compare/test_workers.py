"""Comparisons with real worker processes, kills, and a real PostgreSQL server."""

import json
from pathlib import Path

import pytest

from airhockey.compare import compare
from airhockey.errors import UserError
from airhockey.runs import RunFolder
from tests.compare.comparing import LOSSES, QUICK, run
from tests.train.runs import TINY, files_in, launched, wait_for

FOLDER = Path("results/c")
WAITING = ["--set", "train_settings.callbacks=[mine.py:waits_if_told]"]


@pytest.fixture(autouse=True)
def users_file():
    Path("mine.py").write_text(LOSSES)


def statuses(output):
    return [run["status"] for run in json.loads(output)["variants"][0]["runs"]]


def test_a_kill_ends_the_workers_and_the_same_command_goes_on(capfd):
    Path("wait").touch()
    with launched(*QUICK, *WAITING, "--workers", 2) as process:
        wait_for(lambda: len(list(Path().glob("waiting-*"))) == 2, process)
        process.kill()
        process.communicate(timeout=300)  # The workers hold its pipe too, for as long as they live.

    Path("wait").unlink()
    saved = RunFolder(FOLDER / "tiny-seed-1").numbered(2048, ".onnx")
    written_at = saved.stat().st_mtime_ns
    assert run(*WAITING, "--workers", 1, "--json") == 0
    assert statuses(capfd.readouterr().out) == ["finished"] * 2
    assert saved.stat().st_mtime_ns == written_at


def test_a_run_whose_process_dies_fails_alone_and_is_tried_again(capfd):
    words = "--set", "train_settings.callbacks=[mine.py:dies_if_told]", "--workers", 1, "--json"
    Path("die-0").touch()
    assert run(*words) == 0
    output = capfd.readouterr().out
    assert statuses(output) == ["failed", "finished"] and "ended with status 7" in output
    Path("die-0").unlink()
    assert run(*words) == 0
    assert statuses(capfd.readouterr().out) == ["finished"] * 2


def test_a_function_that_is_in_no_file_reaches_the_workers_and_is_tried_first(capfd):
    vary = {"hyperparameters.loss": [None, lambda *arguments: 1 / 0]}
    with pytest.raises(UserError, match=r"in the variant loss=.*<lambda>: ZeroDivisionError"):
        compare(TINY, vary=vary, workers=1)
    assert "Traceback" in capfd.readouterr().err
    assert not Path("results").exists()


def test_machines_share_the_runs_and_take_over_from_one_that_dies(postgres):
    url = f"postgresql://arm:s3cr%40t%2Fpw@{postgres}/postgres"
    words = [*QUICK, *WAITING, "--seeds", 3, "--workers", 1, "--storage", url, "--results-dir"]
    Path("wait").touch()
    with launched(*words, "one") as one:
        wait_for(Path("waiting-0").exists, one)
        with launched(*words, "two") as two, launched(*words, "three") as three:
            wait_for(lambda: len(list(Path().glob("waiting-*"))) == 3, two)
            one.kill()
            one.communicate(timeout=300)
            Path("wait").unlink()
            outputs = [machine.communicate(timeout=600)[0] for machine in (two, three)]
    assert two.returncode == three.returncode == 0, outputs

    trained = [run.name for name in ("two", "three") for run in Path(name).glob("c/tiny-*")]
    assert sorted(trained) == [f"tiny-seed-{seed}" for seed in range(3)]
    summaries = [Path(name, "c/summary.json").read_text() for name in ("two", "three")]
    assert summaries[0] == summaries[1] and statuses(summaries[0]) == ["finished"] * 3
    assert not any("s3cr" in text for text in outputs)
    assert not any(b"s3cr" in content for content in files_in(Path()).values())

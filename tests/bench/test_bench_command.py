"""`airhockey bench`, with the simulator's benchmark as its example."""

import json
import math
from pathlib import Path

import pytest

from airhockey import bench
from airhockey.bench import simulator
from airhockey.bench.figure import Figure
from airhockey.cli import main
from airhockey.cli.bench import find_benchmarks


@pytest.fixture
def chatty_benchmark(monkeypatch):
    def run(quick):
        print("a peer's banner")
        rate = Figure("Rate", 1234567.8, "steps/s", "1,000")
        return [Figure("[quick]", quick, "flag"), rate, Figure("Never reached", math.inf, "s")]

    monkeypatch.setattr(simulator, "run", run)


def test_json_is_all_that_standard_output_holds(chatty_benchmark, capsys):
    assert main(["bench", "simulator", "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)["benchmarks"]["simulator"]
    assert [figure["value"] for figure in figures] == [0, 1234567.8, None]


def test_with_no_name_it_runs_a_quick_one_and_lists_the_rest(chatty_benchmark, capsys):
    assert main(["bench"]) == 0
    lines = [line.split() for line in capsys.readouterr().out.splitlines() if line.strip()]
    assert ["[quick]", "1", "flag"] in lines
    assert ["Rate", "1,234,568", "steps/s", "1,000"] in lines
    assert {"physx", "simulator"} <= {line[0] for line in lines}


def test_a_misspelt_name_stops_it_before_anything_runs(chatty_benchmark, capsys):
    assert main(["bench", "simulator", "physics"]) == 2
    captured = capsys.readouterr()
    assert "Did you mean 'physx'" in captured.err and "banner" not in captured.err


def test_benchmarks_have_summaries_and_other_modules_are_left_out():
    found = find_benchmarks()
    assert all(found.values())
    assert (Path(bench.__file__).parent / "figure.py").exists() and "figure" not in found


def test_the_simulators_benchmark_measures_every_interface():
    figures = simulator.run(quick=True)
    assert all(0 < figure.value < math.inf for figure in figures)
    for interface in "make_vec", "gymnasium.make", "parallel_env", "airhockey --help":
        assert any(figure.what.startswith(interface) for figure in figures)

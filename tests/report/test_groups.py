"""`airhockey report` on runs that differ only in their seed."""

from pathlib import Path
from statistics import fmean

import numpy as np
import pytest
import yaml
from mlagents.plugins.trainer_type import register_trainer_plugins
from mlagents.trainers.settings import RunOptions

from airhockey.cli import main
from airhockey.config.training import load_config
from airhockey.report.comparison import Comparison, Run, Variant
from airhockey.report.groups import group_runs
from airhockey.report.inputs import find_inputs
from airhockey.report.panels import Panel
from airhockey.report.saved import save_comparison
from airhockey.report.sheets import write_scores
from airhockey.runner.board import Board
from airhockey.runs import RunFolder
from tests.players.models import chasing_weights, write_model
from tests.report.made_up import read_csv, variant


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def ours(seed, learning_rate=0.001, **overrides):
    overrides["hyperparameters.learning_rate"] = learning_rate
    overrides = {"env_settings.seed": seed, "max_steps": 1000} | overrides
    return load_config("default", overrides).to_yaml()


def theirs(seed, behavior="AirHockey", beta=0.01, parent=None, parameters=None):
    """As `mlagents-learn` records it, with a seed in each sampler."""
    mass = {"sampler_type": "uniform", "sampler_parameters": {"min_value": 1, "max_value": 2}}
    block = {"trainer_type": "ppo", "max_steps": 1000, "hyperparameters": {"beta": beta}}
    config = {
        "behaviors": {behavior: block},
        "environment_parameters": {"mass": mass} | (parameters or {}),
        "env_settings": {"seed": seed, "base_port": 5005 + seed},
        "checkpoint_settings": {"run_id": f"run-{seed}", "initialize_from": parent},
    }
    register_trainer_plugins()
    options = RunOptions.from_dict(config)
    options.environment_parameters["mass"].curriculum[0].value.seed = seed
    return yaml.dump(options.as_dict())


def run(name, config, reward=0.0, steps=1000, behavior="AirHockey"):
    folder = RunFolder(Path("results", name), behavior)
    board = Board(folder, 0)
    for step in steps // 2, steps:
        board.write(step, {"Environment/Cumulative Reward": reward})
    folder.configuration.write_text(config)
    return folder


def grouped(configs, steps=None):
    runs = {name: run(name, config) for name, config in configs.items()}
    return group_runs("c", runs, dict.fromkeys(runs, 1000) | (steps or {}))


def members(comparison):
    return {one.name: [run.name for run in one.runs] for one in comparison.variants}


def test_runs_of_train_are_grouped_by_all_but_seed_and_bookkeeping():
    configs = {
        "a": ours(1, learning_rate=0.001),
        "b": ours(1, learning_rate=0.002),
        "c": ours(2, learning_rate=0.001, summary_freq=7),
        "d": ours(2, learning_rate=0.002),
        "no config": "",
        "nor this": "",
    }
    assert members(grouped(configs)) == {
        "learning_rate=0.001": ["a", "c"],
        "learning_rate=0.002": ["b", "d"],
        "no config": ["no config"],
        "nor this": ["nor this"],
    }


def test_runs_of_mlagents_learn_are_grouped_whatever_their_ports_and_samplers_seeds():
    configs = {"a": theirs(1), "b": theirs(2), "c": theirs(-1), "d": theirs(-1)}
    configs |= {"beta": theirs(3, beta=0.1), "tuned": theirs(4, parent="a")}
    assert list(members(grouped(configs)).values()) == [list("abcd"), ["beta"], ["tuned"]]


def test_a_seed_that_was_run_twice_counts_once():
    comparison = grouped({"a": ours(1), "b": ours(2), "copy": ours(1)})
    assert members(comparison) == {"a, b": ["a", "b"]}
    assert comparison.notes == ["copy has the config and seed of a, so only a is counted."]


@pytest.mark.parametrize(
    ("steps", "finished"), [((1000, 1024, 950), "ab"), ((500, 450, 100), "ab"), ((9, 9, 9), "abc")]
)
def test_a_run_that_stopped_before_the_others_is_unfinished(steps, finished):
    configs = {name: ours(seed) for seed, name in enumerate("abc")}
    [one] = grouped(configs, dict(zip("abc", steps, strict=True))).variants
    assert [run.name for run in one.runs_that_are("finished")] == list(finished)
    assert len(one.runs) == 3


def test_a_variants_only_run_is_pointed_out_if_it_stopped_early():
    configs = {"a": ours(1), "b": ours(2), "c": ours(1, learning_rate=0.002), "d": ""}
    [note] = grouped(configs, {"c": 300}).notes
    assert note.endswith("stopped before max_steps: c at step 300.")


def test_curves_that_were_logged_at_other_steps_are_averaged_where_all_have_a_value():
    panel = Panel("Reward")
    panel.add_logged(0, [np.array([[0, 0], [10, 10], [20, 20]]), np.array([[4, 6], [16, 18]])])
    [curve] = panel.means
    assert curve.points.tolist() == [[4, 5], [10, 11], [16, 17]]
    assert curve.band[0] == pytest.approx([5 - 12.706, 5 + 12.706], abs=0.001)


def test_the_report_gives_the_mean_of_its_runs_rates(capsys):
    for seed, gain in enumerate([0.01, 1, 5]):
        write_model(run(f"run-{seed}", ours(seed)).model, chasing_weights(gain))
    run("run-3", ours(3), steps=100)
    write_model(run("run-0-again", ours(0)).model, chasing_weights(2))
    assert main(["report", "--trials", "8"]) == 0
    rates = [
        float(line["rate"])
        for line in read_csv(Path("results/report.csv"))
        if line["measure"] == "Shots saved" and line["player"] in ("run-0", "run-1", "run-2")
    ]
    lines = read_csv(Path("results/report-seeds.csv"))
    [line] = [line for line in lines if line["measure"] == "Shots saved"]
    assert len(set(rates)) > 1 and float(line["mean"]) == pytest.approx(fmean(rates))
    assert (line["seeds"], line["runs"], line["unfinished"]) == ("3", "4", "1")
    assert "3 of 4 seeds, 1 unfinished" in capsys.readouterr().out
    assert "Across seeds" in Path("results/report.html").read_text("utf-8")

    assert main(["report", "results/run-1", "--trials", "0"]) == 0
    assert not list(Path("results").glob("report-seeds.*"))


def test_a_run_plays_with_the_senses_that_it_trained_with(capsys):
    for seed, delay in enumerate([0, 5, 5]):
        config = ours(seed, **{"environment_parameters.sensing_delay": delay})
        write_model(run(f"run-{seed}", config).model, chasing_weights(seed + 1))
    assert main(["report", "--trials", "4"]) == 0
    rows = {(line["player"], line["settings"]) for line in read_csv(Path("results/report.csv"))}
    assert {row for row in rows if row[0].startswith("run")} == {
        ("run-0", ""),
        ("run-1", "sensing_delay=5"),
        ("run-2", "sensing_delay=5"),
    }
    lines = read_csv(Path("results/report-seeds.csv"))
    assert [line["seeds"] for line in lines if line["measure"] == "Shots saved"] == ["1", "2"]
    output = " ".join(capsys.readouterr().out.split())
    assert "as they trained, with sensing_delay=5. So the variants sit different tests" in output


def test_so_does_a_run_of_mlagents_learn():
    run("a", theirs(1, parameters={"sensing_noise": 0.05, "action_delay_decisions": 2}))
    settings = ("action_delay_decisions", 2), ("sensing_noise", 0.05)
    assert find_inputs([Path("results")]).arm_settings == {"a": settings}


def test_runs_of_another_game_are_compared_by_their_last_reward():
    for seed, reward in enumerate([1, 2, 6]):
        run(f"ball-{seed}", theirs(seed, "3DBall"), reward, behavior="3DBall")
    assert main(["report"]) == 0
    [line] = read_csv(Path("results/report-seeds.csv"))
    assert (line["comparison"], line["seeds"], line["mean"]) == ("3DBall", "3", "3.0")


@pytest.mark.parametrize(
    ("path", "opponents"), [("results/c", {"com", "none"}), ("results", set())]
)
def test_a_comparisons_folder_gives_its_own_scores_and_its_failures(path, opponents):
    runs = [*variant("a", [0.74, 0.67, 0.43]).runs, Run("a-3", 3, "failed", reason="it diverged")]
    for seed in range(3):
        write_model(run(f"c/a-{seed}", ours(seed)).model, chasing_weights(seed + 1))
    save_comparison(Comparison("c", [Variant("mine", runs)]), Path("results/c"))
    assert main(["report", path, "--trials", "1"]) == 0
    [line] = read_csv(Path("results/report-seeds.csv"))
    assert (line["variant"], line["seeds"], line["failed"]) == ("mine", "3", "1")
    assert float(line["margin"]) == pytest.approx(0.404, abs=0.001)
    assert "it diverged" in Path("results/report.html").read_text("utf-8")
    assert {line["opponent"] for line in read_csv(Path("results/report.csv"))} == opponents


@pytest.mark.parametrize("name", ["report-seeds.tex", "report-seeds.pdf", "report-losses.csv"])
def test_a_users_own_file_is_neither_replaced_nor_removed(name, capsys):
    run("a", ours(1))
    Path("results", name).write_text("mine")
    assert main(["report", "--trials", "0"]) == 2
    assert f"{name} would be replaced" in capsys.readouterr().err
    assert Path("results", name).read_text() == "mine"


def test_nor_is_a_comparisons_sheet(capsys):
    run("a", ours(1))
    write_scores(Path("scores.csv"), Comparison("c", [variant("a", [0.5])]))
    assert main(["report", "--trials", "0", "--out", "scores.html"]) == 2
    assert "scores.csv would be replaced" in capsys.readouterr().err

"""Every script in docs/examples, and the command line that its docstring gives."""

import ast
import runpy
import shlex
from pathlib import Path

import pytest

from airhockey.cli import main
from airhockey.learn.checkpoint import load_checkpoint
from airhockey.runs import RunFolder
from tests.train.runs import scalars

EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"
# What each run must show of the change, in its config or its curves.
TRACES = {
    "callback": "Mine/Shots Saved",
    "extra_losses": "Losses/kl",
    "own_distribution": "own_distribution.py:Head",
    "own_network": "own_network.py:Body",
    "own_opponent": "opponent_wall: 2",
    "own_reward": "Reward/home",
    "set_values": "reward_goal: 30",
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("airhockey.train.trainer.FINAL_TRIALS", 10)


def run(name):
    return runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name="__main__")


def traces():
    (folder,) = map(RunFolder, Path("results").iterdir())
    return "\n".join([folder.configuration.read_text(), *scalars(folder)])


def test_every_example_is_run_here():
    others = {"export_sac", "own_algorithm", "own_task"}
    assert {path.stem for path in EXAMPLES.glob("*.py")} == {*TRACES, *others}


@pytest.mark.parametrize("name", TRACES)
def test_the_script_trains_with_its_change(name):
    run(name)
    assert TRACES[name] in traces()


@pytest.mark.parametrize("name", TRACES)
def test_the_command_trains_with_the_same_change_and_resumes(name):
    docstring = ast.get_docstring(ast.parse((EXAMPLES / f"{name}.py").read_bytes()))
    words = shlex.split(docstring.partition("\nairhockey ")[2])
    words = [word.replace("docs/examples", EXAMPLES.as_posix()) for word in words]
    assert main([*words, "--run-id", "a", "--max-steps", "16384"]) == 0
    assert main(["train", "--resume", "--max-steps", "65536"]) == 0
    assert load_checkpoint(RunFolder(Path("results/a")).checkpoint).step > 16384
    assert TRACES[name] in traces()


def test_sac_plays_as_it_does_in_stable_baselines3():
    pytest.importorskip("stable_baselines3")
    from airhockey.players import load_player
    from airhockey.sim.game import Game

    model, seen = run("export_sac")["model"], Game(8).observations[0]
    expected, _ = model.predict(seen, deterministic=True)
    assert load_player("sac.onnx").policy(seen) == pytest.approx(expected, abs=1e-5)
    assert main(["eval", "sac.onnx", "--opponent", "com", "--trials", "2"]) == 0


def test_another_algorithm_learns_to_save_shots():
    assert run("own_algorithm")["scores"].shots.rate() > 0.6  # An idle arm saves 43%.
    assert "Losses/Reinforce" in scalars(RunFolder(Path("results/reinforce")))


def test_the_runner_learns_another_task_and_resumes_it():
    assert run("own_task")["runner"].step == 30_016
    returns = scalars(RunFolder(Path("results/doors"), "Doors"))["Environment/Cumulative Reward"]
    assert returns[-1][1] > 0.9
    assert run("own_task")["runner"].seconds == 0

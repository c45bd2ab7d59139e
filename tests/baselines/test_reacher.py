"""`airhockey baseline reacher`, on the real Reacher-v4 and on other tasks."""

import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from airhockey.baselines.reacher import REACHER, ReacherTraining
from airhockey.baselines.tasks import Purpose, make_task, reset_seeds, score
from airhockey.cli import main
from airhockey.errors import how_to_add
from airhockey.learn.checkpoint import load_checkpoint, save_checkpoint
from airhockey.runs import RunFolder
from tests.baselines.toy_tasks import MODULE
from tests.train.runs import scalars

SAMPLE = Path(__file__).parent / "samples" / "format-1.pt"


def test_a_short_run_learns_plots_and_scores_the_same_again(baseline):
    result = baseline("reacher --steps 32000 --episodes 25 --seed 1")
    still = score("Reacher-v4", lambda seen: np.zeros((len(seen), 2)), 1, 25).returns.mean()
    assert result["mean_return"] > still + 3
    assert (result["env"], result["steps"]) == ("Reacher-v4", 32_000)
    assert [Path(path).name for path in result["plots"]] == ["paths.png", "returns.png"]
    assert {Image.open(path).format for path in result["plots"]} == {"PNG"}
    with Image.open(result["animation"]) as gif:
        assert gif.n_frames == 8 * 51

    again = "reacher --evaluate results/reacher-1 --episodes 25"
    assert baseline(again).items() <= result.items()
    assert baseline(f"{again} --seed 2")["mean_return"] != result["mean_return"]


@pytest.mark.parametrize("env_id", ["Reacher-v4", "Reacher-v5"])
def test_plotted_paths_are_where_mujoco_has_the_fingertip(env_id):
    training = ReacherTraining(replace(REACHER, envs=1), 0, env_id)
    training.act = lambda seen: np.full((len(seen), 2), 0.05, np.float32)
    (path,), (target,) = training.fingertip_paths(1)
    env = make_task(env_id).unwrapped
    env.reset(seed=reset_seeds(Purpose.SCORING, 0, 1)[0])
    assert len(path) == 51
    for point in path:
        assert point == pytest.approx(env.get_body_com("fingertip")[:2])
        env.step(np.full(2, 0.05, np.float32))
    assert target == pytest.approx(env.get_body_com("target")[:2])


def test_another_task_is_learned_and_a_large_penalty_calms_it(baseline, refusal):
    echo = f"reacher --env {MODULE}:Echo-v0"
    free = baseline(f"{echo} --steps 32000 --action-change-penalty 0")
    calm = baseline(f"{echo} --steps 32000 --action-change-penalty 20")
    assert free["mean_return"] > -1  # The best constant action gets -3.
    assert calm["action_change"] < 0.95 * free["action_change"]
    assert free["animation"] is None
    assert free["plots"] == [str(Path("results/echo-1/returns.png"))]

    assert f"add --env {MODULE}:Echo-v0" in refusal("reacher --evaluate echo-1")
    assert baseline(f"{echo} --evaluate echo-1").items() <= free.items()
    assert "Pendulum-v1 has 3 and 1" in refusal("reacher --evaluate echo-1 --env Pendulum-v1")


def test_ctrl_c_keeps_and_scores_what_was_learned(baseline):
    result = baseline(f"reacher --env {MODULE}:InterruptedEcho-v0", status=130)
    assert result["interrupted"]
    assert load_checkpoint(Path(result["model"])).step == result["steps"] == 8000


def test_divergence_keeps_the_last_good_model(refusal):
    assert "diverged" in refusal(f"reacher --env {MODULE}:BrokenEcho-v0")
    checkpoint = load_checkpoint(Path("results/brokenecho-1/checkpoint.pt"))
    assert checkpoint.step == 4000
    assert all(tensor.isfinite().all() for tensor in checkpoint.weights.values())


def test_the_stored_sample_still_plays(baseline):
    shutil.copy(SAMPLE, "sample.pt")
    result = baseline("reacher --evaluate sample.pt --episodes 3")
    assert result["mean_return"] == pytest.approx(-10.569, abs=0.01)


def test_a_checkpoint_of_another_command_is_refused(refusal):
    save_checkpoint(Path("hockey.pt"), load_checkpoint(SAMPLE).learner(), 0)
    assert "not saved by `airhockey baseline reacher`" in refusal("reacher --evaluate hockey.pt")


@pytest.mark.parametrize(
    ("env_id", "message"),
    [
        ("CartPole-v1", "Discrete actions"),
        ("FrozenLake-v1", "Discrete observations"),
        ("Pendulm-v1", "Did you mean: `Pendulum`"),
        ("nowhere:Task-v0", "No module named 'nowhere'"),
        ("a:b:c", "Cannot make the Gymnasium task 'a:b:c'"),
    ],
)
def test_an_unsuitable_task_is_refused_before_anything_is_written(refusal, env_id, message):
    assert message in refusal(f"reacher --env {env_id}")
    assert not Path("results").exists()


def test_missing_mujoco_names_the_extra(refusal, monkeypatch):
    for name in [name for name in sys.modules if name.startswith("gymnasium.envs.mujoco")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "mujoco", None)
    assert how_to_add("mujoco") in refusal("reacher")


def test_a_run_has_logs_and_resumes_with_its_recipe(baseline):
    echo = f"reacher --env {MODULE}:Echo-v0"
    first = baseline(f"{echo} --steps 8000 --action-change-penalty 0 --seed 3")
    second = baseline(f"{echo} --resume echo-1 --steps 16000")
    assert (second["steps"], second["seed"], second["model"]) == (16_000, 3, first["model"])
    assert second["seconds"] >= first["seconds"]
    assert load_checkpoint(Path(second["model"])).extra["baseline"]["action_change_penalty"] == 0
    returns = scalars(RunFolder(Path("results/echo-1"), "Policy"))["Environment/Cumulative Reward"]
    assert [step for step, _ in returns] == [4000, 8000, 12_000, 16_000]


def test_the_stored_sample_resumes(baseline):
    Path("results/old").mkdir(parents=True)
    shutil.copy(SAMPLE, "results/old/checkpoint.pt")
    steps = load_checkpoint(SAMPLE).step + 80
    assert baseline(f"reacher --resume old --steps {steps} --episodes 1")["steps"] == steps


def test_a_run_that_is_in_use_is_not_saved_over(tmp_path, capsys):
    saved = Path(shutil.copy(SAMPLE, tmp_path / "checkpoint.pt"))
    with RunFolder(tmp_path).held():
        assert main(["baseline", "reacher", "--resume", str(tmp_path)]) == 2
    assert "another run is using" in capsys.readouterr().err
    assert saved.read_bytes() == SAMPLE.read_bytes()

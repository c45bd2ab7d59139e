"""`airhockey train`, as a user runs it."""

import io
import json
import re
import signal
from pathlib import Path

import pytest
import yaml
from rich.console import Console

from airhockey.cli import main
from airhockey.config.training import load_config
from airhockey.evaluation import evaluate
from airhockey.learn.checkpoint import load_checkpoint
from airhockey.players import load_player
from airhockey.runner.saving import Saver
from airhockey.runs import RunFolder
from airhockey.spec import REWARD_NAMES
from airhockey.train.run import train
from tests.train.runs import files_in, scalars, tiny_config, train_tiny

RUN = RunFolder(Path("results/a"))


def test_a_run_leaves_its_config_logs_checkpoints_and_models(capsys):
    assert train_tiny("--run-id", "a", "--seed", 7, "--max-steps", "3e4") == 0
    output = capsys.readouterr().out
    assert "Points won" in output
    assert f"airhockey eval {RUN.model} --opponent com" in output
    assert f"airhockey play --watch {RUN.path} com" in output
    assert "\x1b" not in output

    config = load_config(RUN.configuration)
    assert (config.seed, config.behavior.max_steps, config.ppo) == (7, 30_000, tiny_config().ppo)
    assert load_checkpoint(RUN.checkpoint).step == 30_080
    assert RUN.saved_steps() == [20_480, 26_624, 28_672, 30_080]  # The early one, and three more.
    assert RUN.numbered(30_080, ".onnx").read_bytes() == RUN.model.read_bytes()
    assert len(list(RUN.behavior.glob("AirHockey-*.pt"))) == 3

    logged = scalars(RUN)
    usual = ["Environment/Cumulative Reward", "Losses/Policy Loss", "Policy/Entropy", "Game/Won"]
    for tag in usual + [f"Reward/{name}" for name in REWARD_NAMES]:
        assert [step for step, _ in logged[tag]] == [*range(2048, 30_000, 2048), 30_080]
    assert {length for _, length in logged["Environment/Episode Length"]} == {10}
    assert logged["Evaluation/Points Won"][-1][0] == 30_080


def test_json_is_alone_on_standard_output_and_scores_the_saved_model(capsys):
    assert train_tiny("--json", "--results-dir", "결과 폴더") == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["run_id"], result["steps"], result["interrupted"]) == ("tiny-1", 4096, False)
    scores = evaluate(load_player(result["model"]), load_player("com"), trials=4)
    assert result["scores"] == json.loads(json.dumps(scores.as_json()))


def test_a_terminal_gets_a_live_bar():
    screen = io.StringIO()
    train(tiny_config(), console=Console(file=screen, force_terminal=True, force_interactive=True))
    assert "1,024 steps, " in screen.getvalue()


def test_a_second_run_takes_a_new_folder_and_a_seed_repeats():
    assert train_tiny() == train_tiny() == 0
    first, second = (RunFolder(Path(f"results/tiny-{number}")) for number in (1, 2))
    assert first.model.read_bytes() == second.model.read_bytes()


def test_a_random_seed_is_written_down():
    result = train(tiny_config({"env_settings.seed": -1}))
    again = train(load_config(result.folder.configuration))
    assert again.seed == result.seed >= 0
    assert again.folder.model.read_bytes() == result.folder.model.read_bytes()


def test_resume_alone_continues_the_last_run_with_its_own_config():
    train_tiny("--run-id", "a")
    assert main(["train", "--resume", "--max-steps", "8192"]) == 0
    assert load_checkpoint(RUN.checkpoint).step == 8192
    assert [step for step, _ in scalars(RUN)["Policy/Entropy"]] == [2048, 4096, 6144, 8192]


def test_resuming_a_finished_run_changes_no_weight(capsys):
    train_tiny("--run-id", "a")
    model = RUN.model.read_bytes()
    assert train_tiny("--run-id", "a", "--resume") == 0
    assert "Raise --max-steps" in capsys.readouterr().out
    assert RUN.model.read_bytes() == model


def test_initialize_from_starts_at_step_zero_with_the_other_runs_networks():
    train_tiny("--run-id", "a")
    changes = {"checkpoint_settings.initialize_from": "a", "hyperparameters.learning_rate": 0}
    result = train(tiny_config(changes | {"max_steps": 1024}))
    source, child = (load_checkpoint(run.checkpoint) for run in (RUN, result.folder))
    assert child.step == 1024
    networks = [name for name in source.weights if "body" in name or "head" in name]
    assert networks
    assert all(child.weights[name].equal(source.weights[name]) for name in networks)


def test_force_replaces_that_run_and_no_other():
    train_tiny("--run-id", "a")
    train_tiny("--run-id", "ab")
    other = files_in(Path("results/ab"))
    assert train_tiny("--run-id", "a", "--force", "--max-steps", 1024) == 0
    assert RUN.saved_steps() == [1024]
    assert len(list(RUN.behavior.glob("events.*"))) == 1
    assert files_in(Path("results/ab")) == other


@pytest.mark.parametrize("name", ["configuration.yaml", "mine.yaml"])
@pytest.mark.parametrize("flags", ["force: true", "resume: true, train_model: false"])
def test_no_file_deletes_a_run_and_no_record_resumes_one(name, flags, capsys):
    train_tiny("--run-id", "a")
    Path(name).write_text(RUN.configuration.read_text() + f"checkpoint_settings: {{{flags}}}\n")
    before = files_in(RUN.path)
    assert main(["train", name, "--run-id", "a", "--max-steps", "8192"]) == 2
    assert "already exists" in capsys.readouterr().err
    assert files_in(RUN.path) == before


def test_resuming_a_run_that_used_its_time_changes_no_weight(capsys):
    train_tiny("--run-id", "a", "--max-seconds", 0.01, "--max-steps", 1e9)
    model = RUN.model.read_bytes()
    assert main(["train", "--resume"]) == 0
    assert "Give --max-seconds" in capsys.readouterr().out
    assert RUN.model.read_bytes() == model


def test_a_run_that_mlagents_last_watched_resumes(capsys):
    train_tiny("--run-id", "a")
    record = yaml.safe_load(RUN.configuration.read_text())
    record["behaviors"]["AirHockey"]["network_settings"]["deterministic"] = True
    record["default_settings"] = {"network_settings": {"deterministic": True}}
    record["checkpoint_settings"] = {"run_id": "a", "resume": True, "inference": True}
    for path in RUN.configuration, Path("own.yaml"):
        path.write_text(yaml.dump(record))
    main(["check", str(RUN.configuration)])
    assert "airhockey train: OK" in capsys.readouterr().out
    assert main(["train", "--resume", "--run-id", "a", "--max-steps", "5120"]) == 0
    assert load_checkpoint(RUN.checkpoint).step == 5120
    assert main(["train", "own.yaml"]) == 2
    assert "cannot learn without exploring" in capsys.readouterr().err


def test_initialize_from_overrules_the_files_resume():
    train_tiny("--run-id", "a")
    Path("b.yaml").write_text(RUN.configuration.read_text() + "checkpoint_settings: {resume: true}")
    assert main(["train", "b.yaml", "--run-id", "b", "--initialize-from", "a"]) == 0


def test_a_stopped_run_is_told_to_continue_with_the_time_it_had_left(monkeypatch, capsys):
    monkeypatch.setattr(Saver, "save_if_due", lambda *_: signal.raise_signal(signal.SIGINT))
    assert train_tiny("--run-id", "a", "--max-seconds", 9000) == 130
    (left,) = re.findall(r"--resume --run-id a --max-seconds (\d+)", capsys.readouterr().out)
    assert 8000 < int(left) <= 9000


def test_refusals_name_their_cause_and_change_nothing(capsys):
    train_tiny("--run-id", "a")
    before = files_in(Path())
    refusals = {
        "already exists": ["--run-id", "a"],
        "needs the --run-id": ["--force"],
        "plain folder name": ["--run-id", "../a", "--force"],
        "no checkpoint to resume": ["--run-id", "b", "--resume"],
        "found no run to resume": ["--resume"],
        "Cannot read the checkpoint": ["--run-id", "a", "--force", "--initialize-from", "b"],
        "no device": ["--run-id", "a", "--force", "--device", "tpu"],
    }
    for message, options in refusals.items():
        assert train_tiny(*options) == 2
        assert message in capsys.readouterr().err
    assert main(["train", "paper", "--run-id", "a", "--resume"]) == 2
    assert "actor_layers is (16,) there and (512, 256, 64) here" in capsys.readouterr().err
    assert files_in(Path()) == before
    assert list(Path("results").iterdir()) == [RUN.path]


@pytest.mark.parametrize(
    "options", [["--max-seconds", "nan"], ["--max-steps", "0"], ["--resume", "--force"]]
)
def test_bad_options_are_refused(options):
    with pytest.raises(SystemExit, match="2"):
        train_tiny(*options)


def test_a_tilde_in_the_config_and_its_init_path_is_the_home_folder(tmp_path, monkeypatch):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path))
    train_tiny("--run-id", "a")
    config = tiny_config({"init_path": f"~/{RUN.checkpoint.as_posix()}", "max_steps": 1024})
    Path("tuned.yaml").write_text(config.to_yaml())
    assert main(["train", "~/tuned.yaml"]) == 0
    assert main(["train", "~/tuned.yaml", "--initialize-from", "absent"]) == 0

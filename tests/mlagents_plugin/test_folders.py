"""What a start does to the run's folder, when it fails and when it does not."""

import json

import pytest

pytest.importorskip("mlagents")
from airhockey.config.overrides import with_overrides
from airhockey.config.training import TrainConfig
from airhockey.errors import UserError
from airhockey.files import write_atomically
from airhockey.mlagents_plugin.folders import is_unused, scratch_copy, starting
from airhockey.runs import RunFolder
from airhockey.train.run import train
from tests.mlagents_plugin.running import Learn, linux_only, shipped, snapshot, toy_player


@linux_only
def test_a_run_of_airhockey_train_is_resumed_spared_and_replaced(tmp_path):
    learn = Learn(tmp_path, shipped("ppo", max_steps=1000))
    folder = learn.folder
    place = {"checkpoint_settings.results_dir": str(folder.path.parent), "max_steps": 512}
    place |= {"checkpoint_settings.run_id": folder.path.name, "env_settings.seed": 123_456}
    train(TrainConfig.from_data(with_overrides(learn.config, place)))
    learn.run("--resume")
    assert folder.recorded_seed() == 123_456
    assert "seed 123456" in (folder.logs / "Player-0.log").read_text()

    # This game fails only after the new run's trainer has saved its first checkpoint.
    (folder.behavior / "notes.txt").write_text("mine")
    before = snapshot(folder.path)
    learn.config = {"default_settings": {"trainer_type": "airhockey_ppo"}}
    learn.player = toy_player(tmp_path, "--name=AirHockey", "--at=1:fail")
    output = learn.run("--force", "--max-lifetime-restarts=0", status=1)
    assert "the game failed (return code 1)" in output and "Traceback" not in output
    assert snapshot(folder.path) == before

    # It is not our game, despite the name. It ends the run by quitting.
    learn.config = {
        "behaviors": {"AirHockey": learn.config["default_settings"]},
        "environment_parameters": {"puck_mass": 0.2},
    }
    learn.player = toy_player(tmp_path, "--name=AirHockey", "--at=20:quit")
    output = learn.run("--force")
    assert "The game has quit" in output
    assert not any(word in output for word in ("Restarting", "ERROR", "Watch it learn"))
    after = snapshot(folder.path)
    kept = {path.name for path in after if after[path] and after[path] == before.get(path)}
    assert kept == {"notes.txt"}
    assert len(folder.saved_steps()) == 1 and folder.saved_steps()[0] > 0
    assert folder.recorded_config()["checkpoint_settings"]["force"] is False


@linux_only
def test_a_refused_behaviour_leaves_no_folder_and_two_threaded_ones_save_together(tmp_path):
    settings = {"trainer_type": "airhockey_ppo", "threaded": True, "time_horizon": 2}
    settings |= {"checkpoint_interval": 64, "max_steps": 3000}
    learn = Learn(tmp_path, {"default_settings": settings})
    learn.player = toy_player(tmp_path, "--twin=Buffer")
    assert "buffer sensor" in learn.run(status=1)
    assert not learn.folder.path.parent.exists()

    learn.player = toy_player(tmp_path, "--twin=Twin")
    learn.run()
    for name in ("Echo Game", "Twin"):
        assert RunFolder(learn.folder.path, name).saved_steps()[-1] > 3000


def test_the_copy_for_watching_has_the_lessons_and_names_no_file_of_the_run(tmp_path):
    folder = RunFolder(tmp_path)
    begin(folder)
    saved = {"checkpoints": [{"file_path": str(folder.model)}], "elo": 1300}
    folder.status.write_text(json.dumps({"AirHockey": saved, "wind": {"lesson_num": 2}}))
    with scratch_copy(folder) as copy:
        assert copy.checkpoint.read_bytes() == b"new"
        status = json.loads(copy.status.read_bytes())
    assert status == {"AirHockey": {"elo": 1300}, "wind": {"lesson_num": 2}}


def begin(folder):
    """Write what a trainer does at its start."""
    for path in (folder.checkpoint, folder.model, folder.status, folder.logs / "Player-0.log"):
        write_atomically(path, b"new")
    (folder.behavior / "events.out.tfevents.2").touch()


@pytest.mark.parametrize("force", [False, True])
@pytest.mark.parametrize("exists", [False, True])
def test_a_start_that_fails_changes_nothing(tmp_path, exists, force):
    folder = RunFolder(tmp_path / "results" / "sweep" / "run", "Walker")
    for path in [folder.checkpoint, folder.model, folder.numbered(5, ".pt")] * exists:
        write_atomically(path, b"old")
    before = snapshot(tmp_path)
    with pytest.raises(KeyboardInterrupt), starting(folder, ["Walker", "Ball"], force):
        begin(folder)
        begin(RunFolder(folder.path, "Ball"))
        raise KeyboardInterrupt
    assert snapshot(tmp_path) == before


def test_a_folder_in_use_is_refused_and_stays_held(tmp_path):
    folder = RunFolder(tmp_path / "run")
    with starting(folder, [], False):
        for _ in range(2):
            with pytest.raises(UserError, match="another run"), starting(folder, [], True):
                pass


@pytest.mark.parametrize("name", ["configuration.yaml", "Walker.onnx"])
def test_force_replaces_no_file_in_a_folder_that_holds_no_run(tmp_path, name):
    (tmp_path / name).write_text("mine")
    refused = pytest.raises(UserError, match="no part of a run")
    with refused, starting(RunFolder(tmp_path), ["Walker"], True):
        pass
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_start_that_was_killed_while_it_waited_leaves_the_run_id_free(tmp_path):
    folder = RunFolder(tmp_path)
    write_atomically(folder.logs / "Player-0.log", b"Loading")
    assert is_unused(folder)
    begin(folder)
    assert not is_unused(folder)

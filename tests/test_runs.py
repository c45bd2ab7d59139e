import os

import pytest

from airhockey.errors import UserError
from airhockey.runs import RunFolder

needs_links = pytest.mark.skipif(os.name == "nt", reason="links need special rights on Windows")


@pytest.fixture
def precious(tmp_path):
    path = tmp_path / "elsewhere" / "checkpoint.pt"
    path.parent.mkdir()
    path.write_text("precious")
    return path


@pytest.mark.parametrize("run_id", ["", ".", "..", "../a", "/a", "a/b", "a\\b", "C:a", "a\n", "a."])
def test_a_run_id_cannot_leave_the_results_folder(tmp_path, run_id):
    with pytest.raises(UserError, match="plain folder name"):
        RunFolder.named(tmp_path, run_id)


@pytest.mark.parametrize("run_id", ["lr=3e-4, try [2]", "첫 번째", "v1.2"])
def test_ordinary_names_are_run_ids(tmp_path, run_id):
    assert RunFolder.named(tmp_path, run_id).path == tmp_path / run_id


def test_a_folder_has_one_holder_at_a_time(tmp_path):
    folder = RunFolder(tmp_path / "a")
    with folder.held(), pytest.raises(UserError, match="another run"), folder.held():
        pass
    with folder.held():
        assert folder.contents() == []


def make(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def written_for(name):
    inner = ["checkpoint.pt", f"{name}-500.pt", f"{name}-500.onnx", "events.out.tfevents.1.host"]
    inner += ["last_replay_buffer.hdf5", ".checkpoint.pt.0123abcd.partial"]
    return [f"{name}.onnx", *(f"{name}/{file}" for file in inner)]


USERS = {
    "notes.txt",
    "best.onnx",
    ".trials.jsonl.0123abcd.partial",
    "AirHockey/AirHockey-best.pt",
    "AirHockey/Scripts/Arm.cs",
    "backup/checkpoint.pt",
    "backup/AirHockey-500.pt",
    "backup/events.out.tfevents.1.host",
    "run_logs/slurm.out",
    *(f"seed-1/{name}" for name in ["configuration.yaml", *written_for("AirHockey")]),
}


def clear(path):
    RunFolder(path).delete(RunFolder(path).files_to_replace())


@pytest.mark.parametrize("users", [set(), USERS])
def test_clearing_deletes_what_a_run_wrote_and_nothing_else(tmp_path, users):
    logs = ["run_logs/timers.json", "run_logs/training_status.json", "run_logs/Player-0.log"]
    make(tmp_path, ["configuration.yaml", *logs, *users])
    make(tmp_path, written_for("AirHockey") + written_for("Walker [2]"))
    clear(tmp_path)
    assert files_in(tmp_path) == users
    assert bool(RunFolder(tmp_path).contents()) == bool(users)


def test_a_stock_run_that_was_killed_before_it_saved_is_cleared(tmp_path):
    make(tmp_path, ["run_logs/Player-0.log", "Walker/events.out.tfevents.1.host"])
    clear(tmp_path)
    assert RunFolder(tmp_path).contents() == []


@pytest.mark.parametrize(
    "names", [{"checkpoint.pt"}, {"AirHockey/Arm.cs", "AirHockey.onnx"}, {"configuration.yaml"}]
)
def test_clearing_refuses_a_folder_that_is_not_a_run(tmp_path, names):
    make(tmp_path, names)
    with pytest.raises(UserError, match="does not hold a run"):
        clear(tmp_path)
    assert files_in(tmp_path) == names


def test_only_the_runs_own_partial_files_are_removed(tmp_path):
    kept = {"AirHockey/checkpoint.pt", ".trials.jsonl.0123abcd.partial"}
    make(tmp_path, [*kept, ".AirHockey.onnx.0123abcd.partial", "AirHockey/.checkpoint.pt.partial"])
    make(tmp_path, ["run_logs/.training_status.json.0123abcd.partial"])
    RunFolder(tmp_path).remove_partial_files()
    assert files_in(tmp_path) == kept


@needs_links
@pytest.mark.parametrize("link", ["a", "a/AirHockey", "a/run_logs"])
def test_clearing_follows_no_link(tmp_path, precious, link):
    (tmp_path / link).parent.mkdir(exist_ok=True)
    (tmp_path / link).symlink_to(precious.parent)
    with pytest.raises(UserError, match="is a link"):
        clear(tmp_path / "a")
    assert precious.exists()


def test_with_no_id_the_last_saved_run_of_that_name_is_resumed(tmp_path):
    for age, run_id in enumerate(["paper-1", "default-2", "default-10"]):
        checkpoint = RunFolder(tmp_path / run_id).checkpoint
        checkpoint.parent.mkdir(parents=True)
        checkpoint.touch()
        os.utime(checkpoint, (1e9 - age, 1e9 - age))
    assert RunFolder.to_resume(tmp_path, None, "default").path.name == "default-2"
    assert RunFolder.to_resume(tmp_path, None, None).path.name == "paper-1"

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


def test_clearing_refuses_a_folder_that_is_not_a_run(precious):
    with pytest.raises(UserError, match="does not hold a run"):
        RunFolder(precious.parent).clear()
    assert precious.exists()


@needs_links
def test_clearing_follows_no_link(tmp_path, precious):
    folder = RunFolder(tmp_path / "a")
    folder.path.mkdir()
    folder.behavior.symlink_to(precious.parent)
    folder.clear()
    assert folder.contents() == []

    (precious.parent / "configuration.yaml").touch()
    (tmp_path / "link").symlink_to(precious.parent)
    with pytest.raises(UserError, match="is a link"):
        RunFolder(tmp_path / "link").clear()
    assert precious.exists()


def test_with_no_id_the_last_saved_run_of_that_name_is_resumed(tmp_path):
    for age, run_id in enumerate(["paper-1", "default-2", "default-10"]):
        checkpoint = RunFolder(tmp_path / run_id).checkpoint
        checkpoint.parent.mkdir(parents=True)
        checkpoint.touch()
        os.utime(checkpoint, (1e9 - age, 1e9 - age))
    assert RunFolder.to_resume(tmp_path, None, "default").path.name == "default-2"
    assert RunFolder.to_resume(tmp_path, None, None).path.name == "paper-1"

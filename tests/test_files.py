import os

import pytest

from airhockey.files import finished_name, replacing, sparing_open_files, write_atomically
from tests.open_files import hold_open


def test_two_writers_of_one_file_each_leave_it_whole(tmp_path):
    path = tmp_path / "trials.jsonl"
    with replacing(path) as slow:
        slow.write(b"slow, ")
        write_atomically(path, b"quick and the longer of the two")
        slow.write(b"whole")
        slow.flush()
        assert path.read_bytes() == b"quick and the longer of the two"
        assert [finished_name(file) for file in tmp_path.iterdir()] == [path.name] * 2
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"slow, whole"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_new_file_has_the_usual_mode_and_a_replaced_one_keeps_its_own(tmp_path):
    usual, path = tmp_path / "usual", tmp_path / "ours"
    usual.touch()
    write_atomically(path, b"new")
    assert path.stat().st_mode == usual.stat().st_mode
    path.chmod(0o600)
    write_atomically(path, b"private")
    assert path.stat().st_mode & 0o777 == 0o600


def test_an_open_file_is_named_in_the_error(tmp_path, monkeypatch):
    hold_open(monkeypatch, "table.csv")
    with pytest.raises(PermissionError, match=r"open, close it: '.*table\.csv'$"):
        write_atomically(tmp_path / "table.csv", b"new")


def test_results_go_beside_an_open_file_until_it_is_closed(tmp_path):
    path, said = tmp_path / "table.csv", []

    def files_after_writing(content, *held):
        with pytest.MonkeyPatch.context() as patch, sparing_open_files(said.append):
            hold_open(patch, *held)
            write_atomically(path, content)
        return {file.name: file.read_bytes() for file in tmp_path.iterdir()}

    assert files_after_writing(b"1") == {"table.csv": b"1"}
    assert files_after_writing(b"2", "table.csv") == {"table.csv": b"1", "table.latest.csv": b"2"}
    assert files_after_writing(b"3", "table.csv", "table.latest.csv")["table.latest-2.csv"] == b"3"
    assert files_after_writing(b"4") == {"table.csv": b"4"}
    assert [line.rpartition(os.sep)[2] for line in said] == [
        "table.latest.csv.",
        "table.latest-2.csv.",
    ]

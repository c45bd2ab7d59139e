import os

import pytest

from airhockey.files import finished_name, replacing, write_atomically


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

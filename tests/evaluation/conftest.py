import pytest

from airhockey.cli import main


@pytest.fixture
def airhockey(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder. Returns its output, or its error if it should fail."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")

    def run(line, *paths, fails=False):
        try:
            status = main([*line.split(), *map(str, paths)])
        except SystemExit as stop:
            status = stop.code
        printed = capsys.readouterr()
        assert status == (2 if fails else 0), printed.err
        return printed.err if fails else printed.out

    return run

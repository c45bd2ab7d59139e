import json

import pytest

from airhockey.cli import main
from airhockey.learn.hardware import one_thread


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with one_thread():
        yield


@pytest.fixture
def baseline(capsys):
    """Runs `airhockey baseline WORDS --json`, and returns what it printed."""

    def run(words, status=0):
        assert main(["baseline", *words.split(), "--json"]) == status
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def refusal(capsys):
    """Runs a command that must be refused, and returns the message."""

    def run(words):
        assert main(["baseline", *words.split()]) == 2
        return capsys.readouterr().err

    return run

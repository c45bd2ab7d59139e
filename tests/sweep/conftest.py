import pytest

from tests.postgresql import postgres  # noqa: F401


@pytest.fixture(autouse=True)
def quick_scores_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("airhockey.sweep.search.POINTS", 10)

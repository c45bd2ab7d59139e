import pytest


@pytest.fixture(autouse=True)
def quick_scores_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("airhockey.train.monitor.TRIALS", 2)
    monkeypatch.setattr("airhockey.train.run.FINAL_TRIALS", 4)

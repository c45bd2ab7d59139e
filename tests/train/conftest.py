import pytest


@pytest.fixture(autouse=True)
def quick_scores_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("airhockey.train.trainer.TRIALS", 2)
    monkeypatch.setattr("airhockey.train.trainer.FINAL_TRIALS", 4)

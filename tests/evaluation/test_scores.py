import pytest
from scipy.stats import binomtest

from airhockey.evaluation import evaluate
from airhockey.evaluation.scores import Scores, wilson
from airhockey.players import load_player


@pytest.mark.parametrize("trials", [1, 2, 7, 500, 100_000])
def test_wilson_intervals_are_scipys(trials):
    for successes in {0, 1, trials // 3, trials - 1, trials}:
        expected = binomtest(successes, trials).proportion_ci(method="wilson")
        assert wilson(successes, trials) == pytest.approx(expected, abs=1e-12)


def test_the_rate_is_null_when_every_trial_is_void():
    idle = load_player("idle")
    assert evaluate(idle, idle, 3, kinds=["defence"]).as_json() == {
        "defence": {"trials": 3, "void": 3, "successes": 0, "rate": None, "ci95": None}
    }


def test_void_trials_are_left_out_of_the_rate():
    scores = Scores()
    scores.defence.counts.update(success=6, failure=2, void=12)
    defence = scores.as_json()["defence"]
    assert defence.pop("ci95") == pytest.approx(binomtest(6, 8).proportion_ci(method="wilson"))
    assert defence == {"trials": 20, "void": 12, "successes": 6, "rate": 0.75}

import pytest
from scipy.stats import binomtest

from airhockey.evaluation import evaluate
from airhockey.evaluation.scores import wilson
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
    result = evaluate(load_player("idle"), load_player("random"), 100, kinds=["defence"]).as_json()
    defence = result["defence"]
    counted = 100 - defence["void"]
    assert 0 < counted < 100
    assert defence["rate"] == defence["successes"] / counted
    assert defence["ci95"] == wilson(defence["successes"], counted)

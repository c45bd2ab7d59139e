"""The CartPole and Reacher benchmarks, at their quick size, with the real Stable-Baselines3."""

import pytest

from airhockey.bench import cartpole, reacher


@pytest.mark.parametrize(("module", "low", "high"), [(cartpole, 8, 500), (reacher, -100, 0)])
def test_both_sides_are_scored_and_their_times_compared(module, low, high):
    figures = module.run(quick=True)
    returns = [figure for figure in figures if figure.unit == "mean return"]
    assert {figure.what.split(",")[0] for figure in returns} == {"airhockey", "Stable-Baselines3"}
    assert all(low <= figure.value <= high for figure in returns)
    ours, theirs, ratio = (figure.value for figure in figures[-3:])
    assert ratio == pytest.approx(theirs / ours)

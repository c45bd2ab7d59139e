"""The statistics across seeds, on scores that were made up."""

import numpy as np
import pytest
from scipy import stats

from airhockey.report.across_seeds import PROGRESS, any_games_tag, logged_panels
from airhockey.report.comparison import ACTION_CHANGE, Column, Comparison, Run, Score, Variant
from airhockey.report.panels import panels_of
from airhockey.report.verdicts import tables_of
from tests.report.made_up import variant

WON = Column("com", "Points won")


def cells(*variants, stage=0):
    return [line.cells[WON] for line in tables_of(Comparison("c", variants))[stage].lines]


def test_seeds_of_74_67_and_43_percent_are_40_points_either_way():
    [cell] = cells(variant("a", [0.74, 0.67, 0.43]))
    interval = stats.ttest_1samp([0.74, 0.67, 0.43], 0).confidence_interval()
    assert cell.mean.margin == pytest.approx(0.404, abs=0.001)
    assert cell.mean.interval == pytest.approx((interval.low, 1)) and interval.high > 1


@pytest.mark.parametrize(("measure", "low"), [(ACTION_CHANGE, 0), ("Reward per episode", -1.071)])
def test_an_interval_is_negative_only_where_its_measure_can_be(measure, low):
    comparison = Comparison("c", [variant("a", [0.1, 0.3], trials=None, measure=measure)])
    [cell], [panel] = tables_of(comparison)[0].lines[0].cells.values(), panels_of(comparison)
    assert cell.mean.interval == pytest.approx((low, 1.471), abs=0.001)
    assert tuple(panel.means[0].band[-1]) == cell.mean.interval


def test_the_band_of_an_episodes_length_is_never_negative():
    tags = "Environment/Cumulative Reward", "Environment/Episode Length"
    curves = {f"a-{n}": dict.fromkeys(tags, np.array([[5, 10 + 90 * n]])) for n in range(2)}
    for known in PROGRESS, [any_games_tag(tag) for tag in tags]:
        reward, length = logged_panels([variant("a", [0, 0])], curves, known)
        assert reward.means[0].band[0, 0] < 0 == length.means[0].band[0, 0]


def test_the_test_is_welchs_and_names_the_direction():
    steady, unsteady = [0.50, 0.53, 0.47, 0.54, 0.46, 0.52, 0.48, 0.50], [0.9, 0.55, 0.7]
    _, noisy, higher, lower = cells(
        variant("steady", steady),
        variant("unsteady", unsteady),
        variant("higher", [0.8, 0.85, 0.9]),
        variant("lower", [0.1, 0.15, 0.2]),
    )
    assert stats.ttest_ind(unsteady, steady).pvalue < 0.01
    assert noisy.p == pytest.approx(stats.ttest_ind(unsteady, steady, equal_var=False).pvalue)
    assert [noisy.verdict, higher.verdict, lower.verdict] == ["within noise", "higher", "lower"]
    assert lower.difference == pytest.approx(-0.35)


def test_variants_that_are_alike_seldom_differ_however_many_there_are():
    rng = np.random.default_rng(0)
    tables = [
        cells(*(variant(str(n), rng.normal(0.5, 0.1, 5).tolist()) for n in range(8)))[1:]
        for _ in range(100)
    ]
    assert sum(any(cell.p < 0.05 for cell in table) for table in tables) > 12
    assert sum(any(cell.verdict != "within noise" for cell in table) for table in tables) <= 7


@pytest.mark.parametrize(("rate", "spread"), [(0.5, 0.1), (0.5, 0), (0.998, 0), (0.002, 0)])
def test_the_interval_covers_the_true_rate(rate, spread):
    rng = np.random.default_rng(1)
    runs = rng.binomial(500, rng.normal(rate, spread, (300, 3))) / 500
    intervals = [cells(variant("a", values))[0].mean.interval for values in runs.tolist()]
    assert np.mean([low <= rate <= high for low, high in intervals]) > 0.92
    assert all(0 <= low < high <= 1 for low, high in intervals)


def test_seeds_that_happen_to_agree_are_not_certain():
    perfect, nearly, poor = cells(*(variant("a", [rate] * 3) for rate in (1.0, 0.998, 0.8)))
    assert 0.99 < perfect.mean.interval[0] < 1
    assert (nearly.verdict, poor.verdict) == ("within noise", "lower")


@pytest.mark.parametrize(
    ("seeds", "other", "verdict"),
    [(2, 0.7, "within noise"), (5, 0.7, "higher"), (5, 0.1, "within noise")],
)
def test_a_figure_that_no_seed_changes(seeds, other, verdict):
    first, second = cells(*(variant("a", [value] * seeds, trials=None) for value in (0.1, other)))
    assert first.mean.interval == (0.1, 0.1) and second.verdict == verdict


def test_one_seed_has_no_interval_and_no_verdict():
    first, second = cells(variant("a", [0.1]), variant("b", [0.9]))
    assert first.mean.interval is None and second.p is None
    assert (second.verdict, second.difference) == ("too few seeds", pytest.approx(0.8))


def test_what_was_not_measured_is_not_counted_as_zero():
    some, none = cells(variant("a", [0.6, None, 0.8, float("nan")]), variant("b", [None, None]))
    assert (some.mean.seeds, some.mean.mean) == (2, pytest.approx(0.7))
    assert (none.mean, none.verdict) == (None, "no score")


def test_only_finished_runs_enter_a_mean_and_a_failed_baseline_gives_way():
    early = [Score(5, "com", "Points won", 0.0, 500)]
    others = [Run("f", 8, "failed", early, "NaN"), Run("u", 9, "unfinished", early)]
    failed, mixed, last = cells(
        Variant("failed", others),
        Variant("mixed", [*variant("a", [0.6, 0.8]).runs, *others]),
        variant("last", [0.7, 0.8]),
    )
    assert [failed.verdict, mixed.verdict, last.verdict] == ["no score", "baseline", "within noise"]
    assert (mixed.mean.seeds, mixed.mean.mean) == (2, pytest.approx(0.7))


def test_a_faster_learner_differs_while_learning_and_not_at_the_end():
    ends = [0.85, 0.9, 0.95]
    both = variant("slow", ends, earlier=[0.1, 0.2]), variant("fast", ends, earlier=[0.7, 0.8])
    assert cells(*both)[1].verdict == "within noise"
    learning = cells(*both, stage=1)[1]
    assert (learning.verdict, learning.mean.mean) == ("higher", pytest.approx(0.8))

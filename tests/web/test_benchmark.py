import math

from airhockey.bench import web


def test_the_benchmark_measures_each_target(has_chromium):
    figures = web.run(quick=True)
    assert [figure.unit for figure in figures if figure.target] == ["s", "ms", "%"]
    assert all(0 < figure.value < math.inf for figure in figures)

from airhockey.bench import evaluation


def test_every_command_is_timed_at_two_sizes():
    figures = evaluation.run(quick=True)
    grown = {figure.what.split(",")[0] for figure in figures if figure.unit == "x"}
    assert grown == {"eval", "tournament", "report", "replay"}
    assert all(figure.value > 0 for figure in figures)

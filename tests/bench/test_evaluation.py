from airhockey.bench import evaluation


def test_every_commands_growth_is_its_large_job_over_its_small_one(monkeypatch):
    def seconds(work):
        """It does the work, and says that it took three seconds more than its size."""
        work()
        return 3 + work.args[0] if isinstance(work.args[0], int) else 0.5

    monkeypatch.setattr(evaluation, "_seconds", seconds)
    command, *figures = evaluation.run(quick=True)
    grown = {figure.what.split(",")[0] for figure in figures if figure.unit == "x"}
    assert grown == {"eval", "tournament", "report", "replay"}
    assert {(figure.unit, figure.value) for figure in figures} == {("s", 4), ("x", 13 / 4)}
    assert command.value == 0.5

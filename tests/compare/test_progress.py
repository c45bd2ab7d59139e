import io

from rich.console import Console

from airhockey.compare.progress import Standing


def test_a_terminal_gets_a_bar_that_counts_runs_under_way():
    screen = io.StringIO()
    console = Console(file=screen, force_terminal=True, width=120, _environ={"TERM": "xterm"})
    with Standing(console, 4, ["a"]) as standing:
        standing.advance("b", 0.0)
        standing.advance("b", 0.6)
        standing.show()
    assert "40%" in screen.getvalue()
    assert "1 of 4 runs done, 1 training, 0:00:" in screen.getvalue()

"""A comparison's tables for a paper. They need the booktabs package, and no other."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from airhockey.files import write_atomically
from airhockey.names import printable
from airhockey.report import wording
from airhockey.report.comparison import Column, Comparison
from airhockey.report.verdicts import Cell, Line, Table, tables_of

FIRST_LINE = r"% Written by airhockey. \input this file, after \usepackage{booktabs}."

_MOST_COLUMNS = 3  # With the variants' names, these fit the text of the narrowest usual style.
_MOST_LINES = 16  # A table cannot run on to the next page.
_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {sign: f"{{{sign}}}" for sign in "-`'[]*"}  # Braces keep them from joining a neighbour.
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "=": r"=\allowbreak{}",
        "/": r"/\allowbreak{}",
    }
)
_MARKS = {"higher": r"$\uparrow$", "lower": r"$\downarrow$", "within noise": r"$\approx$"}
_KEY = r"$\uparrow$ higher, $\downarrow$ lower, $\approx$ within the seeds' noise."


def write_tables(path: Path, comparisons: Sequence[Comparison]) -> None:
    lines = [FIRST_LINE]
    for comparison in comparisons:
        for table in tables_of(comparison):
            for columns in _parts(table):
                for start in range(0, len(table.lines), _MOST_LINES):
                    lines += _table(table, columns, table.lines[start : start + _MOST_LINES])
    write_atomically(path, "\n".join([*lines, ""]).encode())


def escaped(text: str) -> str:
    return printable(" ".join(text.split())).translate(_ESCAPES)


def _parts(table: Table) -> list[list[Column]]:
    return [
        columns[start : start + _MOST_COLUMNS]
        for columns in table.by_opponent().values()
        for start in range(0, len(columns) or 1, _MOST_COLUMNS)
    ]


def _table(table: Table, columns: Sequence[Column], lines: Sequence[Line]) -> Iterator[str]:
    against = next((f", against {column.opponent}" for column in columns if column.opponent), "")
    caption = escaped(f"{table.title}{against}. {wording.method_text(table)}")
    yield from ("", r"\begin{table*}", r"\centering\small")
    yield rf"\caption{{{caption}{f' {_KEY}' * bool(columns and table.lines[1:])}}}\smallskip"
    yield rf"\begin{{tabular}}{{@{{}}p{{0.27\linewidth}}l{'c' * len(columns)}@{{}}}}"
    yield r"\toprule"
    yield _row(["Variant", "Seeds", *(escaped(column.measure) for column in columns)])
    yield r"\midrule"
    for line in lines:
        name, runs = escaped(line.variant.name), wording.run_counts(line.variant)
        cells = [_cell(line.cells[column], line) for column in columns]
        yield _row([rf"\raggedright {name}", _stacked(runs, "l"), *cells])
        if line is not lines[-1]:
            yield r"\addlinespace"
    yield from (r"\bottomrule", r"\end{tabular}", r"\end{table*}")


def _cell(cell: Cell, line: Line) -> str:
    if cell.mean is None:
        return "--"
    mean = f"{_number(wording.mean_text(cell.mean))} {_MARKS.get(cell.verdict, '')}".strip()
    below = [wording.interval_text(cell.mean), wording.fewer_seeds(cell.mean, line.variant)]
    return _stacked([mean, *(rf"\footnotesize {_number(text)}" for text in below if text)], "c")


def _number(text: str) -> str:
    return text.replace("%", r"\%").replace("-", "$-$")


def _stacked(lines: Sequence[str], alignment: str) -> str:
    body = r"\\".join(lines)
    return rf"\begin{{tabular}}[t]{{@{{}}{alignment}@{{}}}}{body}\end{{tabular}}"


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"

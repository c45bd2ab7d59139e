"""`airhockey bench`: run the benchmarks of the `bench` package by name."""

import argparse
import ast
import json
import math
import os
import platform
import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

from airhockey import bench
from airhockey.bench.figure import Figure
from airhockey.cli.options import add_json
from airhockey.errors import UserError, suggest

DEFAULT = "simulator"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"benchmarks to run (default: a quick {DEFAULT})"
    )
    parser.add_argument("--quick", action="store_true", help="seconds each, and rough figures")
    add_json(parser)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = _menu()


def run(args: argparse.Namespace) -> None:
    known = find_benchmarks()
    for name in args.names:
        if name not in known:
            raise UserError(f"Unknown benchmark '{name}'. {suggest(name, known)}")
    quick = args.quick or not args.names
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"

    results = {}
    for name in dict.fromkeys(args.names or [DEFAULT]):
        print(f"Running {name}{' (quick, so rough)' * quick} on {machine}", file=sys.stderr)
        with redirect_stdout(sys.stderr):  # Peers print, and standard output is for results.
            figures = import_module(f"airhockey.bench.{name}").run(quick)
        results[name] = [_plain(figure) for figure in figures]
        if not args.json:
            _print_table(name, figures)
    if args.json:
        print(json.dumps({"machine": machine, "quick": quick, "benchmarks": results}, indent=2))
    elif not args.names:
        print(f"For full figures, run `airhockey bench NAME`.\n\n{_menu()}")


def find_benchmarks() -> dict[str, str]:
    """Each module with a `run` function, and its summary. They are read, as imports are slow."""
    found = {}
    for path in sorted(Path(bench.__file__).parent.glob("*.py")):
        module = ast.parse(path.read_bytes())
        if any(isinstance(node, ast.FunctionDef) and node.name == "run" for node in module.body):
            found[path.stem] = (ast.get_docstring(module) or "").partition("\n")[0]
    return found


def _menu() -> str:
    known = find_benchmarks()
    width = max(map(len, known), default=0)
    return "\n".join(["benchmarks:", *(f"  {n:{width}}  {text}" for n, text in known.items())])


def _plain(figure: Figure) -> dict[str, object]:
    """JSON has no NaN or infinity."""
    return asdict(figure) | {"value": float(figure.value) if math.isfinite(figure.value) else None}


def _print_table(name: str, figures: list[Figure]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    columns = name, Column("Value", justify="right", no_wrap=True), "Unit", "Target"
    table = Table(*columns, box=box.SIMPLE_HEAD)
    for figure in figures:
        value = f"{figure.value:,.0f}" if abs(figure.value) >= 1000 else f"{figure.value:.4g}"
        table.add_row(figure.what, value, figure.unit, figure.target)
    Console(markup=False, highlight=False, width=None if sys.stdout.isatty() else 200).print(table)

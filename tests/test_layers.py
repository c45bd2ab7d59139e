"""Imports point only down the layers of docs/architecture.md."""

import ast
import re
from pathlib import Path

import airhockey

PACKAGE = Path(airhockey.__file__).parent
PAGE = Path(__file__).parents[1] / "docs" / "architecture.md"


def documented_order():
    """Each part's place in the page's table, which lists them from the bottom up."""
    table = PAGE.read_text("utf-8").partition("## The package")[2].partition("\n## ")[0]
    names = re.findall(r"^\| `(\w+)(?:/|\.py)` \|", table, re.MULTILINE)
    return {name: place for place, name in enumerate(names)}


def imports_by_part():
    found = {}
    for path in PACKAGE.rglob("*.py"):
        modules = found.setdefault(Path(path.relative_to(PACKAGE).parts[0]).stem, set())
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                modules.update(f"{node.module}.{alias.name}" for alias in node.names)
    del found["__init__"]
    return found


def parts_used(modules):
    return {module.split(".")[1] for module in modules if module.startswith("airhockey.")}


def test_each_part_imports_only_parts_below_it():
    order, imports = documented_order(), imports_by_part()
    assert set(order) == set(imports)
    upward = [
        (part, used)
        for part, modules in imports.items()
        for used in parts_used(modules)
        if order.get(used, -1) > order[part]
    ]
    assert upward == []


def test_the_learner_knows_nothing_of_hockey_or_ml_agents():
    modules = imports_by_part()["learn"]
    assert parts_used(modules) <= {"learn", "errors", "files", "inference", "usercode"}
    assert not [module for module in modules if module.startswith("mlagents")]


def test_the_runner_knows_no_game():
    known = {"runner", "learn", "errors", "files", "runs", "signals"}
    assert parts_used(imports_by_part()["runner"]) <= known


def test_the_baselines_need_nothing_of_the_hockey_trainer():
    assert "train" not in parts_used(imports_by_part()["baselines"])

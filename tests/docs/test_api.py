"""The public names of docs/api.md, against the code and the other pages."""

import ast
import inspect
import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

from docs.public_api import public_names

ROOT = Path(__file__).parents[2]
PUBLIC = public_names((ROOT / "docs" / "api.md").read_text("utf-8"))


def programs():
    """Every Python block of the manual, every example, and the recipes' own code."""
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for block in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
            yield page.name, inspect.cleandoc("\n" + block)
    for script in [*ROOT.glob("docs/examples/*.py"), *ROOT.glob("trainer_configs/*.py")]:
        yield script.name, script.read_text("utf-8")


def names_used(program):
    """Full names, as imported or as reached through an imported module."""
    nodes = list(ast.walk(ast.parse(program)))
    imported = {"airhockey": "airhockey"}
    for node in nodes:
        if isinstance(node, ast.ImportFrom | ast.Import):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            imported |= {alias.asname or alias.name: prefix + alias.name for alias in node.names}
    ours = {local: full for local, full in imported.items() if full.split(".")[0] == "airhockey"}
    modules = {local for local, full in ours.items() if inspect.ismodule(resolve_name(full))}
    yield from (full for local, full in ours.items() if local not in modules)
    for node in nodes:
        if isinstance(node, ast.Attribute) and (local := ast.unparse(node.value)) in modules:
            yield f"{ours[local]}.{node.attr}"


def written_docstring(value):
    """Dataclasses and named tuples make one up from their signature, which does not count."""
    text = (value.fget if isinstance(value, property) else value).__doc__ or ""
    return "" if text.startswith(f"{getattr(value, '__name__', '')}(") else text


def test_the_manual_uses_only_public_names():
    used = {(place, name) for place, program in programs() for name in names_used(program)}
    assert ("training.md", "airhockey.train.run.train") in used
    assert ("export_sac.py", "airhockey.export_policy") in used
    assert [(place, name) for place, name in sorted(used) if name not in PUBLIC] == []


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_and_its_members_have_docstrings(name):
    value = resolve_name(name)
    if callable(value):
        parts = {name: value} | {member: getattr(value, member) for member in PUBLIC[name]}
        assert [part for part in parts if not written_docstring(parts[part])] == []
    else:  # Sphinx reads a constant's description from a `#:` comment.
        module, _, constant = name.rpartition(".")
        source = inspect.getsource(resolve_name(module))
        assert re.search(rf"^#: .+\n{constant}\b", source, re.MULTILINE)

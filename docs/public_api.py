"""From the tables of api.md, which say what is public, to autodoc's directives."""

import inspect
import re
from pkgutil import resolve_name


def public_names(page: str) -> dict[str, list[str]]:
    """Each public name, with the methods and properties that its row lists."""
    rows = re.findall(r"^\| `(airhockey\.[\w.]+)` \|.*\|(.*)\|$", page, re.MULTILINE)
    return {name: re.findall(r"`(\w+)`", members) for name, members in rows}


def reference(names: dict[str, list[str]]) -> str:
    lines = []
    for name, members in names.items():
        value = resolve_name(name)
        kind = "class" if inspect.isclass(value) else "function" if callable(value) else "data"
        lines.append(f"\n.. auto{kind}:: {name}")
        if members:
            lines.append(f"   :members: {', '.join(members)}")
        if kind == "data" and not isinstance(value, int | float):
            lines.append("   :no-value:")
    return "\n".join(lines)

"""Every command that we show means the same to sh and to Windows PowerShell 5.1.

A command for one shell alone belongs in a `bash` or a `powershell` block.
"""

import ast
import os
import random
import re
import subprocess
from pathlib import Path

import pytest

from airhockey.advice import command_line, quote

ROOT = Path(__file__).parents[1]

# Those that have the same name on every system, and that PowerShell has no alias for.
PROGRAMS = "uv|pip|python|git|cd|conda|airhockey|mlagents-learn|tensorboard"
_OPTION = r"-\w[\w-]*|-"  # PowerShell would split -a.b and -a:b in two.
_BARE = r"(--)?[\w./][\w./:=+@%-]*"
# PowerShell 5.1 drops an empty argument, and loses the quotes inside one.
_QUOTED = r"""("[^"$`\\!\u201c-\u201e]+"|'[^'"\\\u2018-\u201b]+')"""
PORTABLE = re.compile(rf"({PROGRAMS})( +({_OPTION}|{_BARE}|{_QUOTED}))*( +#.*)?")
LOOKS_LIKE_ONE = re.compile(rf"(\w+=\S* )*({PROGRAMS}) ")


def commands_in_page(text):
    fences = re.compile(r"^ *```(\w*)[^\n]*\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
    for language, block in fences.findall(text):
        lines = [line.strip() for line in block.splitlines()]
        if language in ("sh", "shell"):
            yield from (line for line in lines if line and not line.startswith("#"))
        elif language == "console":
            yield from (line[2:] for line in lines if line.startswith("$ "))
        elif not language:
            yield from filter(LOOKS_LIKE_ONE.match, lines)
    for span in re.findall(r"`([^`]+)`", fences.sub("", text)):
        span = " ".join(span.split())
        if span.startswith(("--set ", "--vary ")):
            yield f"airhockey {span}"
        elif LOOKS_LIKE_ONE.match(span):
            yield span


def commands_in(path):
    text = path.read_text("utf-8")
    if path.suffix == ".md":
        return list(commands_in_page(text))
    if path.suffix == ".py":
        text = ast.get_docstring(ast.parse(text)) or ""
    else:  # A config sets its commands off from the rest of its comments.
        text = "\n".join(re.findall(r"^#  +(.*)", text, re.MULTILINE))
    return list(filter(LOOKS_LIKE_ONE.match, map(str.strip, text.splitlines())))


def documented_commands():
    patterns = "README.md", "docs/*.md", "docs/examples/*.py", "trainer_configs/*.yaml"
    paths = [path for pattern in patterns for path in sorted(ROOT.glob(pattern))]
    return [(path.name, command) for path in paths for command in commands_in(path)]


def test_every_documented_command_is_portable():
    commands = documented_commands()
    assert {"README.md", "install.md", "own_network.py", "ppo.yaml"} <= dict(commands).keys()
    assert [each for each in commands if not PORTABLE.fullmatch(each[1])] == []


@pytest.mark.parametrize(
    "command",
    [
        "pip install uv && uv run pytest",
        "uv run pytest || uv sync",
        "where airhockey",
        "export PGPASSWORD=x",
        "source .venv/bin/activate",
        "cp a.yaml b.yaml",
        "CI=1 uv run pytest",
        "uv run airhockey train \\",
        'mlagents-learn --env "$(command -v airhockey-headless)"',
        "mlagents-learn --env .venv\\Scripts\\airhockey-headless.exe",
        "airhockey train --set a=[1,2]",
        "airhockey train --set a=1,2",
        "airhockey train --set a={b:1}",
        "airhockey train --set 'a={\"b\": 1}'",
        "airhockey report results/*",
        "airhockey report ~/results",
        "airhockey eval --json > scores.json",
        "airhockey eval @players",
        'airhockey study --delete ""',
        "python -Xfoo.bar",
        "pip install .[sweep]",
    ],
)
def test_what_a_shell_would_misread_is_found(command):
    [found] = commands_in_page(f"Run:\n\n```sh\n# A comment\n{command}\n```\n")
    assert not PORTABLE.fullmatch(found)


@pytest.mark.parametrize(
    ("path", "printed"),
    [
        (r"C:\Users\김민준\results\run-1", "C:/Users/김민준/results/run-1"),
        (r"C:\My Game (2)\results", '"C:/My Game (2)/results"'),
        (r"results\beta=1,2", '"results/beta=1,2"'),
        (r"R&D\O'Neil", '"R&D/O\'Neil"'),
        (r"D:\$work\O'Neil", "'D:/$work/O''Neil'"),
    ],
)
def test_a_printed_path_suits_powershell(path, printed):
    assert quote(path, windows=True) == printed


@pytest.mark.skipif(os.name != "posix", reason="runs sh")
def test_sh_reads_a_printed_command_as_it_was_meant(monkeypatch):
    monkeypatch.delenv("UV", raising=False)
    draw, letters = random.Random(0), "aé하1 \t-=,.;:/\\'\"`$!#~*?&|<>()[]{}@%“"
    words = ["".join(draw.choices(letters, k=draw.randint(1, 5))) for _ in range(500)]
    script = command_line(r"%s\n", *words, program="printf")
    shown = subprocess.run(["sh", "-c", script], capture_output=True, encoding="utf-8", check=True)
    assert shown.stdout.splitlines() == words

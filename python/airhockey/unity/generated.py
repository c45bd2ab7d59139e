"""The C# that is written from Python, so that every number has one source."""

from collections.abc import Iterable, Iterator
from dataclasses import Field, fields
from pathlib import Path

import numpy as np

from airhockey import settings, spec
from airhockey.evaluation.trials import TRIAL_SETTINGS
from airhockey.files import write_atomically
from airhockey.sim import amateur, geometry, limits, scripted, senses, serves, state
from airhockey.sim.game import NEAR, Game
from airhockey.unity.project import Project

_CONSTANT_MODULES = spec, settings, state, geometry, limits, serves, senses, scripted, amateur

# A puck that stays in the middle, and meets a rail well inside a decision.
_RECORDED_PUCK = (0.0, 3.1, 3.0, 15.0)
_RECORDED_DECISIONS = 20


def stale_files(project: Project) -> dict[Path, str]:
    """The generated files that differ from what Python says now, with their right text."""
    core = project.assets / "Core"
    texts = {core / "Spec.cs": _file(_spec()), core / "Recording.cs": _file(_recording())}
    return {
        path: text
        for path, text in texts.items()
        if not path.exists() or path.read_text("utf-8-sig") != text
    }


def sync(project: Project) -> list[Path]:
    """Write the stale files, and return their paths."""
    stale = stale_files(project)
    for path, text in stale.items():
        write_atomically(path, text.encode())
    return list(stale)


def _file(body: Iterable[str]) -> str:
    header = "// Written from the Python package by `airhockey unity sync`. Make changes there."
    return "\n".join([header, *_block("namespace AirHockey.Core", body), ""])


def _block(opening: str, body: Iterable[str], end: str = "") -> list[str]:
    return [opening, "{", *(f"    {line}".rstrip() for line in body), "}" + end]


def _pascal(name: str) -> str:
    return name.title().replace("_", "")


def _numbers(values: Iterable[float]) -> str:
    # Fifteen digits hide the last bit, in which platforms differ.
    return ", ".join(f"{value + 0:.15g}" for value in values)


def _spec() -> Iterator[str]:
    enums = {
        "Control": [member.name for member in spec.Control],
        "Kind": [member.name for member in spec.Kind],
        "Ending": [member.name for member in spec.Ending],
        "Observation": spec.OBSERVATION_NAMES,
        "Reward": spec.REWARD_NAMES,
    }
    for enum, names in enums.items():
        yield from _block(f"public enum {enum}", [f"{_pascal(name)}," for name in names])
        yield ""
    yield from _block("public static class Spec", _spec_members())


def _spec_members() -> Iterator[str]:
    constants = {
        name: value
        for module in _CONSTANT_MODULES
        for name, value in vars(module).items()
        if name.isupper() and not name.startswith("_") and type(value) in (int, float)
    }
    for name, value in constants.items():
        kind = "int" if isinstance(value, int) else "double"
        yield f"public const {kind} {_pascal(name)} = {_numbers([value])};"
    yield f'public const string UserPrefix = "{spec.USER_PREFIX}";'
    names = {
        "OpponentNames": list(settings.OPPONENTS),
        "KindNames": [kind.name.lower() for kind in spec.Kind],
        "RewardNames": spec.REWARD_NAMES,
        "TrialSettings": TRIAL_SETTINGS,
    }
    for array, words in names.items():
        yield ""
        opening = f"public static readonly string[] {array} ="
        yield from _block(opening, [f'"{word}",' for word in words], ";")
    yield ""
    controls = [f"Control.{_pascal(control.name)}," for control in settings.OPPONENTS.values()]
    yield from _block("public static readonly Control[] OpponentControls =", controls, ";")
    yield ""
    row = "(double standard, double low, double high, bool whole)"
    yield f"public static readonly System.Collections.Generic.Dictionary<string, {row}>"
    yield from _block("    Settings = new()", map(_setting, fields(settings.GameSettings)), ";")


def _setting(setting: Field) -> str:
    low, high, whole = (setting.metadata[key] for key in ("low", "high", "whole"))
    standard = getattr(settings.GameSettings, setting.name)
    return f'["{setting.name}"] = ({_numbers([standard, low, high])}, {str(whole).lower()}),'


def _recording() -> Iterator[str]:
    """Two arms that wave near home, and what the near one sees."""
    game = Game(1, far=spec.Control.ARM)
    for column, value in zip(("x", "y", "vx", "vy"), _RECORDED_PUCK, strict=True):
        game.tables[f"puck_{column}"] = value
    phases = np.arange(_RECORDED_DECISIONS)[:, None] * [0.3, 0.2, 0.25, 0.15]
    actions = (np.cos(phases) * [0.5, -0.4, -0.3, -0.3]).round(2)
    observations = []
    for row in actions:
        game.actions[:, 0] = row.reshape(2, 2)
        game.step()
        observations.append(game.observations[NEAR, 0].astype(float).round(3))

    puck = _numbers(_RECORDED_PUCK)
    members = [f"public static readonly (double, double, double, double) Puck = ({puck});"]
    for name, rows in ("Actions", actions), ("Observations", observations):
        lines = [f"new double[] {{ {_numbers(row)} }}," for row in rows]
        members += ["", *_block(f"public static readonly double[][] {name} =", lines, ";")]
    yield "/// <summary>A few decisions in the Python simulator, for the self-test.</summary>"
    yield from _block("public static class Recording", members)

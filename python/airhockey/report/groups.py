"""Which runs differ only in their seed, going by what they recorded."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from airhockey.report.comparison import Comparison, Run, Variant
from airhockey.report.wording import settings_text
from airhockey.runner.origin import PARENT
from airhockey.runs import RunFolder

# A run that a time limit ended has no set length. It must come this near to the longest one.
LEAST_SHARE = 0.8

_LONGEST_NAME = 60
# The other sections, and the other keys of these, say where and how a run was started.
_GAME_KEYS = {
    "env_settings": ("env_path", "env_args", "num_envs", "num_areas"),
    "checkpoint_settings": ("initialize_from",),
}
_PARENT_KEYS = "init_path", "default_settings.init_path", "checkpoint_settings.initialize_from"
_BOOKKEEPING = "summary_freq", "checkpoint_interval", "keep_checkpoints", "even_checkpoints"


def group_runs(name: str, runs: Mapping[str, RunFolder], steps: Mapping[str, int]) -> Comparison:
    """A variant for each config. Its runs have no scores yet. `steps` is how far each came."""
    settings = {run: _settings(folder) for run, folder in runs.items()}
    members = defaultdict(list)
    for run, its in settings.items():
        # A run that recorded no config stands alone.
        members[json.dumps(sorted(its.items()), default=str) if its else run].append(run)

    recorded = [settings[names[0]] for names in members.values() if settings[names[0]]]
    keys = dict.fromkeys(key for its in recorded for key in its)
    varied = [key for key in keys if any(its.get(key) != recorded[0].get(key) for its in recorded)]
    has_seeds = len(members) < len(runs)
    variants: list[Variant] = []
    notes: list[str] = []
    for names in members.values():
        its = settings[names[0]]
        own = {key: its.get(key) for key in varied if its}
        distinct = _one_for_each_seed({run: runs[run] for run in names}, notes)
        ends = {run: steps[run] for run in distinct}
        # Without two seeds of some config there is no table for a note to go under.
        finished = _finished(ends, its.get("max_steps"), notes if has_seeds else [])
        its_runs = [
            Run(run, seed, "finished" if run in finished else "unfinished")
            for run, seed in distinct.items()
        ]
        variants.append(Variant(_name(list(distinct), own), its_runs, own))
    if len({variant.name for variant in variants}) < len(variants):
        variants = [
            replace(one, name=_name([run.name for run in one.runs], {})) for one in variants
        ]
    return Comparison(name, variants, notes)


def _settings(folder: RunFolder) -> dict[str, Any]:
    """All that bears on what the run learns, but for the seed, by dotted key."""
    config = folder.recorded_config()
    if not config:
        return {}
    behavior = _flat(config["behaviors"], "").items()
    own = f"{folder.behavior_name}."
    settings = {key.removeprefix(own): value for key, value in behavior}
    for section in "default_settings", "environment_parameters", "train_settings":
        settings |= _flat(config.get(section) or {}, f"{section}.")
    for section, keys in _GAME_KEYS.items():
        given = _flat(config.get(section), "")
        settings |= {f"{section}.{key}": given[key] for key in keys if key in given}
    origin = folder.recorded_origin()
    if PARENT in origin:  # These name a place, which --resume may have dropped from the config.
        settings |= dict.fromkeys(_PARENT_KEYS)
    return {
        key: value
        for key, value in (settings | origin).items()
        if value is not None and key.rpartition(".")[2] not in _BOOKKEEPING
    }


def _flat(data: Any, prefix: str) -> dict[str, Any]:
    if not isinstance(data, dict):
        return {prefix.removesuffix("."): _unseeded(data)}
    parts = (_flat(value, f"{prefix}{key}.") for key, value in data.items())
    return {key: value for part in parts for key, value in part.items()}


def _unseeded(data: Any) -> Any:
    """`mlagents-learn` gives each sampler in a list of lessons a seed, from that of the run."""
    if isinstance(data, dict):
        return {str(key): _unseeded(value) for key, value in data.items() if key != "seed"}
    return [_unseeded(item) for item in data] if isinstance(data, list) else data


def _one_for_each_seed(runs: Mapping[str, RunFolder], notes: list[str]) -> dict[str, int]:
    """A seed that was run twice is no second piece of evidence. The longer run stands for it."""
    seeds = {run: folder.recorded_seed() for run, folder in runs.items()}
    kept: dict[int | str, str] = {}
    for run in sorted(runs, key=lambda run: -max(runs[run].saved_steps(), default=0)):
        first = kept.setdefault(run if seeds[run] < 0 else seeds[run], run)
        if first != run:
            notes.append(f"{run} has the config and seed of {first}, so only {first} is counted.")
    return {run: seed for run, seed in seeds.items() if run in kept.values()}


def _finished(steps: Mapping[str, int], max_steps: Any, notes: list[str]) -> set[str]:
    longest = max(steps.values())
    complete = isinstance(max_steps, int) and longest >= max_steps
    least = max_steps if complete else LEAST_SHARE * longest
    finished = {run: step for run, step in steps.items() if step >= least}
    notes += [
        f"{run} stopped at step {step:,}, well before the others, so it is in no mean."
        for run, step in steps.items()
        if run not in finished
    ]
    if not complete and max_steps is not None:
        ends = ", ".join(f"{run} at step {step:,}" for run, step in finished.items())
        notes.append(f"These runs are counted, though they stopped before max_steps: {ends}.")
    return set(finished)


def _name(runs: Sequence[str], settings: Mapping[str, Any]) -> str:
    """What sets the runs apart if that is short, or else their own names."""
    short = settings_text({key.rpartition(".")[2]: value for key, value in settings.items()})
    if len(runs) > 1 and 0 < len(short) <= _LONGEST_NAME:
        return short
    return ", ".join(runs) if len(runs) <= 3 else f"{runs[0]} and {len(runs) - 1} more"

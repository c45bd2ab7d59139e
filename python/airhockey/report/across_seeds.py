"""A report's runs as comparisons: those that `compare` saved, and those that their configs make."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from airhockey.report.comparison import (
    AMOUNT,
    RATE,
    UNLIMITED,
    Comparison,
    Limits,
    Run,
    Score,
    Variant,
    scores_at,
)
from airhockey.report.curves import Curves
from airhockey.report.groups import group_runs
from airhockey.report.inputs import Inputs
from airhockey.report.panels import Curve, Panel, panels_of, thinned
from airhockey.report.results import NOBODY, PEOPLE, POINTERS, Results, Settings
from airhockey.report.sheets import describe_settings
from airhockey.runs import RunFolder
from airhockey.spec import BEHAVIOR_NAME

# Each curve's tag, its title, and its limits.
Tag = tuple[str, str, Limits]
Charted = tuple[Comparison, list[Panel]]

_REWARD: Tag = "Environment/Cumulative Reward", "Reward per episode", UNLIMITED
_LENGTH: Tag = "Environment/Episode Length", "Decisions per episode", AMOUNT
# The CSV has every other tag too.
PROGRESS: tuple[Tag, ...] = (
    ("Evaluation/Points Won", "Points won against COM", RATE),
    ("Evaluation/Attack Scored", "Attack scored against COM", RATE),
    ("Evaluation/Defence Held", "Defence held against COM", RATE),
    ("Evaluation/Shots Saved", "Shots saved", RATE),
    _REWARD,
    _LENGTH,
    ("Game/Won", "Training episodes won", RATE),
    ("Game/Lost", "Training episodes lost", RATE),
    ("Self-play/ELO", "Self-play rating", UNLIMITED),
)


@dataclass
class Grouping:
    """Every run is in a variant, if only by itself, under the name that the page gives it."""

    hockey: list[Variant] = field(default_factory=list)
    other_games: list[Variant] = field(default_factory=list)
    saved: list[Charted] = field(default_factory=list)
    found: list[Charted] = field(default_factory=list)  # only where some config has two seeds


def group(inputs: Inputs, curves: Mapping[str, Curves], results: Results) -> Grouping:
    grouping = Grouping()
    compared = inputs.compared()
    for folder, comparison in inputs.comparisons.items():
        grouping.saved.append((comparison, panels_of(comparison)))
        for variant in comparison.variants:
            names = [compared.get((folder / run.name).resolve(), "") for run in variant.runs]
            runs = [replace(run, name=n) for run, n in zip(variant.runs, names, strict=True) if n]
            grouping.hockey += [replace(variant, runs=runs)] if runs else []

    if loose := {name: run for name, run in inputs.runs.items() if name not in compared.values()}:
        ours = _by_config(BEHAVIOR_NAME, loose, curves)
        grouping.hockey += ours.variants
        played = _played(inputs, results)
        scores = {}
        for name, run in loose.items():
            step = _last_step(run, curves[name])
            scores[name] = [replace(score, step=step) for score in played.get(name, [])]
        panels = logged_panels(ours.variants, curves, PROGRESS)
        grouping.found += _scored(ours, scores, panels, _conditions(ours, inputs.arm_settings))

    behaviors: dict[str, dict[str, RunFolder]] = defaultdict(dict)
    for name, run in inputs.other_games.items():
        behaviors[run.behavior_name][name] = run
    for behavior, its_runs in behaviors.items():
        theirs = _by_config(behavior, its_runs, curves)
        grouping.other_games += theirs.variants
        scores = {name: _last_reward(curves[name]) for name in its_runs}
        grouping.found += _scored(theirs, scores, logged_panels(theirs.variants, curves, [_REWARD]))
    return grouping


def any_games_tag(tag: str) -> Tag:
    """Under its own name. Of another game's curves, only ML-Agents' episode length is known."""
    return tag, tag, AMOUNT if tag == _LENGTH[0] else UNLIMITED


def logged_panels(
    variants: Sequence[Variant], curves: Mapping[str, Curves], tags: Sequence[Tag]
) -> list[Panel]:
    """From TensorBoard's logs, for those tags that some run has."""
    panels = []
    for tag, title, limits in tags:
        panel = Panel(title, limits)
        for number, variant in enumerate(variants):
            logged = [
                (run, curves[run.name][tag]) for run in variant.runs if tag in curves[run.name]
            ]
            if finished := [points for run, points in logged if run.status == "finished"]:
                panel.add_logged(number, finished)
            panel.left_out += [
                Curve(number, thinned(points), failed=run.status == "failed")
                for run, points in logged
                if run.status != "finished"
            ]
        if panel.means or panel.left_out:
            panels.append(panel)
    return panels


def _by_config(
    name: str, runs: Mapping[str, RunFolder], curves: Mapping[str, Curves]
) -> Comparison:
    return group_runs(name, runs, {n: _last_step(run, curves[n]) for n, run in runs.items()})


def _last_step(run: RunFolder, curves: Curves) -> int:
    return max([0, *run.saved_steps(), *(int(curve[-1, 0]) for curve in curves.values())])


def _played(inputs: Inputs, results: Results) -> dict[str, list[Score]]:
    """Each run's scores in the simulator, with its own arm, against itself and scripts."""
    by_model: dict[tuple[str | None, Settings], list[Score]] = defaultdict(list)
    for key, row in sorted(
        results.rows.items(), key=lambda item: item[0].opponent == item[0].player
    ):
        fair = key.source == "simulator" and not +row.numbers.missing()
        script = not results.sha256(key.opponent) and key.opponent not in (PEOPLE, POINTERS)
        if fair and (script or key.opponent == key.player):
            scores = scores_at(0, results.opponent_name(key), row.scores)
            # Against nobody, only the shots mean anything.
            scores = [score for score in scores if key.opponent != NOBODY or not score.opponent]
            by_model[key.player, key.settings] += scores
    return {
        name: by_model[model.sha256, inputs.arm_settings[name]]
        for name, model in inputs.models.items()
    }


def _conditions(comparison: Comparison, arm_settings: Mapping[str, Settings]) -> list[str]:
    arms = {variant.name: arm_settings[variant.runs[0].name] for variant in comparison.variants}
    notes = [
        f"The runs of {name} are scored as they trained, with {describe_settings(settings)}."
        for name, settings in arms.items()
        if settings
    ]
    if len(set(arms.values())) > 1:
        notes.append("So the variants sit different tests, and a difference may come from that.")
    return notes


def _last_reward(curves: Curves) -> list[Score]:
    tag, title, _ = _REWARD
    return [Score(int(step), "", title, value) for step, value in curves.get(tag, [])[-1:]]


def _scored(
    comparison: Comparison,
    scores: Mapping[str, list[Score]],
    panels: list[Panel],
    conditions: Sequence[str] = (),
) -> list[Charted]:
    if not comparison.notes and all(len(variant.runs) == 1 for variant in comparison.variants):
        return []

    def scored(run: Run) -> Run:
        return replace(run, scores=scores[run.name])

    variants = [replace(one, runs=list(map(scored, one.runs))) for one in comparison.variants]
    notes = [*conditions, *comparison.notes]
    return [(replace(comparison, variants=variants, notes=notes), panels)]

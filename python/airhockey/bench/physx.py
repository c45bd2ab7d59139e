"""How closely the simulator agrees with PhysX: joints, hits, lost pucks and a model's scores."""

import numpy as np

from airhockey.bench.figure import Figure, percentage
from airhockey.evaluation.scores import MEASURES
from airhockey.evaluation.trials import TRIAL_KINDS, evaluate
from airhockey.physx import agreement
from airhockey.players import Player, load_player


def run(quick: bool) -> list[Figure]:
    samples, trials, points = (16, 4, 4) if quick else (500, 2000, 10_000)
    champion = load_player("champion")
    lost = agreement.lost_pucks(champion.act, points)
    return [
        *motion_figures(samples),
        *score_figures(champion, trials),
        Figure(f"Pucks lost in {points:,} points, champion against com", lost, "pucks", "0"),
    ]


def motion_figures(samples: int) -> list[Figure]:
    joints, label = agreement.joint_gaps(samples), f"Joint angle over 1 s on {samples} tables"
    figures = [
        Figure(f"{label}, median", np.median(joints), "degrees"),
        Figure(f"{label}, 99th percentile", np.percentile(joints, 99), "degrees"),
        Figure(f"{label}, worst", joints.max(), "degrees", "< 1"),
    ]
    for name, (setup, near) in agreement.HITS.items():
        speeds, directions = agreement.exit_gaps(setup, near, samples)
        for what, gaps, unit, target in (
            ("speed", speeds, "%", "< 5"),
            ("direction", directions, "degrees", "< 3"),
        ):
            if not len(gaps):
                continue
            label = f"Exit {what} of {len(gaps)} {name}"
            figures.append(Figure(f"{label}, median", np.median(gaps), unit, target))
            figures.append(Figure(f"{label}, 99th percentile", np.percentile(gaps, 99), unit))
    return figures


def score_figures(player: Player, trials: int) -> list[Figure]:
    com = load_player("com")
    simulator = evaluate(player, com, trials)
    physx = evaluate(player, com, trials, engine="physx")
    figures = []
    for heading, kind, outcome in MEASURES:
        if kind in TRIAL_KINDS:
            ours, theirs = (
                percentage(getattr(scores, kind).rate(outcome)) for scores in (simulator, physx)
            )
            figures += [
                Figure(f"{heading} in {trials} trials, simulator", ours, "%"),
                Figure(f"{heading} in {trials} trials, PhysX", theirs, "%"),
                Figure(f"{heading}, gap", abs(ours - theirs), "points", "< 5"),
            ]
    return figures

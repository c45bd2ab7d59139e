"""Records for tests, which no person played, and reading what a report made of them."""

import csv

from airhockey.evaluation.records import Contestant, Record, Study, outcome_of
from airhockey.report.comparison import Run, Score, Variant

MODEL = Contestant(name="model", body="arm", sha256="a" * 64)
COM = Contestant(name="com", body="mallet")


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def attack(number, scored=1, **fields):
    return Record(
        **{"source": "simulator", "seed": 0, "player": MODEL, "opponent": COM} | fields,
        kind="attack",
        number=number,
        outcome=outcome_of("attack", scored, 0, 1),
        scored=scored,
        conceded=0,
        crossings=1,
        decisions=10,
    )


def sitting(name, goals, trials=10, *, session=None, human=True, **fields):
    person = Contestant(name=name, body="mallet", human=human)
    study = Study(session=session or name.encode().hex(), latency_ms=20)
    fields = {"source": "browser", "opponent": person, "study": study} | fields
    return [attack(number, int(number < goals), **fields) for number in range(trials)]


def variant(name, ends, earlier=(), trials=500, opponent="com", measure="Points won"):
    """A finished run for each last score. All have the same `earlier` scores."""
    curves = [list(enumerate([*earlier, end], start=1)) for end in ends]
    runs = [
        [Score(1000 * step, opponent, measure, value, trials) for step, value in curve]
        for curve in curves
    ]
    return Variant(name, [Run(f"{name}-{seed}", seed, scores=its) for seed, its in enumerate(runs)])

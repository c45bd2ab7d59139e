"""A comparison's results in its study: one trial for each run that finished or diverged."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any

import optuna
import sqlalchemy

from airhockey.compare.definition import OPPONENTS, differences
from airhockey.compare.plan import Plan
from airhockey.report.comparison import Run, Score
from airhockey.report.comparison_files import FILES
from airhockey.storage.database import Claims, claims_in
from airhockey.storage.study import Experiment, opened_study

FORMAT = 1
DATABASE = Path(".storage", "comparison.db")
_RUN, _PACKAGE = "run", "package"


class Ledger:
    """Which runs have a result, and which are being trained by any command on any machine."""

    def __init__(self, study: optuna.Study, claims: Claims, package: str) -> None:
        self._study, self._claims, self._package = study, claims, package
        self._runs: dict[str, Run] = {}

    def runs(self) -> Mapping[str, Run]:
        for trial in self._study.get_trials(deepcopy=False):
            stored = trial.user_attrs[_RUN]
            if stored["name"] not in self._runs:
                scores = [Score(*row) for row in stored["scores"]]
                self._runs[stored["name"]] = Run(**stored | {"scores": scores})
        return self._runs

    def from_other_code(self) -> set[str]:
        """The runs that were trained before the package was edited or upgraded."""
        attributes = (trial.user_attrs for trial in self._study.get_trials(deepcopy=False))
        return {one[_RUN]["name"] for one in attributes if one.get(_PACKAGE) != self._package}

    def claim(self, name: str) -> bool:
        """Whether this command is now the one to train that run."""
        if not self._claims.take(name):
            return False
        if name in self.runs():  # Whoever held it has just finished.
            self._claims.release(name)
            return False
        return True

    def record(self, run: Run) -> None:
        stored = {
            "name": run.name,
            "seed": run.seed,
            "status": run.status,
            "reason": run.reason,
            "scores": [astuple(score) for score in run.scores],
        }
        attributes = {_RUN: stored, _PACKAGE: self._package}
        self._study.add_trial(optuna.create_trial(value=0, user_attrs=attributes))

    def release(self, name: str) -> None:
        self._claims.release(name)


@contextmanager
def opened_ledger(
    url: sqlalchemy.URL, plan: Plan, definition: Mapping[str, Any]
) -> Iterator[tuple[Plan, Ledger]]:
    """The plan comes back with the opponents that the comparison began with."""

    def changes(saved: dict[str, Any]) -> list[str]:
        hashes = plan.scoring.as_begun(saved[OPPONENTS]).hashes()
        return differences(saved, {**definition, OPPONENTS: hashes})

    outputs = [plan.folder / name for name in (*FILES, *(job.name for job in plan.jobs()))]
    experiment = Experiment("comparison", FORMAT, plan.folder, definition, changes, outputs)
    with opened_study(url, experiment) as study, claims_in(url, study.study_name) as claims:
        scoring = plan.scoring.as_begun(experiment.saved_in(study)[OPPONENTS])
        yield replace(plan, scoring=scoring), Ledger(study, claims, plan.package)

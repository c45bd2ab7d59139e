"""What a sweep's study holds besides its trials: the definition that every worker must share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import optuna
import sqlalchemy
import yaml

from airhockey.config.training import TrainConfig
from airhockey.players.loading import as_stored
from airhockey.storage.study import Experiment, opened_study
from airhockey.sweep.results import BEST_CONFIG, PLOT, TABLE
from airhockey.sweep.search import Search

FORMAT = 1
DATABASE = "study.db"


@contextmanager
def opened_sweep(url: sqlalchemy.URL, search: Search) -> Iterator[tuple[Search, optuna.Study]]:
    """The search keeps the opponent that it began with, if a release has replaced that model."""
    experiment = _experiment(search)
    with opened_study(url, experiment) as study:
        opponent = as_stored(search.opponent, experiment.saved_in(study)["--opponent"])
        yield replace(search, opponent=opponent), study


def _experiment(search: Search) -> Experiment:
    folder, opponent = search.folder, search.opponent
    definition = {
        "config": replace(search.space.config({}), seed=-1, device=None).to_yaml(),
        "--space": search.space.as_data(),
        "--seed": search.seeds.start,
        "--seeds": len(search.seeds),
        "--opponent": opponent.sha256 or opponent.name,
        "--max-seconds": search.max_seconds,
    }

    def differences(saved: dict[str, Any]) -> list[str]:
        # Read and written again, the config gains the options that releases since then have added.
        saved = saved | {"config": TrainConfig.from_data(yaml.safe_load(saved["config"])).to_yaml()}
        if saved["--opponent"] == as_stored(opponent, saved["--opponent"]).sha256:
            saved["--opponent"] = definition["--opponent"]
        return [name for name in definition if saved.get(name) != definition[name]]

    models = search.model(0).parent.glob("trial-*.onnx")
    outputs = [folder / TABLE, folder / BEST_CONFIG, folder / PLOT, *models]
    return Experiment("sweep", FORMAT, folder, definition, differences, outputs)

"""The two entry points. `mlagents-learn` calls both on every run, whichever trainer it uses."""

import os
import sys
from pathlib import Path

from mlagents.trainers.settings import RunOptions

from airhockey.config.behavior import TRAINER_TYPE
from airhockey.errors import UserError
from airhockey.launching import put_scripts_on_path
from airhockey.mlagents_plugin.failures import Explainer, report
from airhockey.mlagents_plugin.preflight import prepare_run
from airhockey.mlagents_plugin.settings import AirHockeyPPOSettings
from airhockey.mlagents_plugin.trainer import AirHockeyTrainer
from airhockey.mlagents_plugin.workers import supervise_workers

_explainer = Explainer(sys.excepthook)


def trainer_types() -> tuple[dict[str, type], dict[str, type]]:
    """Called before the command line is read."""
    sys.excepthook = _explainer
    return {TRAINER_TYPE: AirHockeyTrainer}, {TRAINER_TYPE: AirHockeyPPOSettings}


def stats_writers(options: RunOptions) -> list:
    """Adds no writer. It is the one hook that sees the whole run, before any player starts."""
    run_logs = Path(options.checkpoint_settings.run_logs_dir)
    _explainer.run_logs = run_logs
    put_scripts_on_path()
    supervise_workers()
    try:
        prepare_run(options)
    except UserError as error:
        report(str(error))
        # ML-Agents has just made these. Left behind, they would use up the run id.
        for folder in (run_logs, run_logs.parent):
            if not any(folder.iterdir()):
                folder.rmdir()
        os._exit(2)  # It would log any exception, even SystemExit, and train regardless.
    return []

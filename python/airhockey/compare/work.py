"""What a worker does: try a variant out, or train and score one run."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from airhockey.compare.plan import Job
from airhockey.errors import UserError
from airhockey.files import write_atomically
from airhockey.learn.checkpoint import load_checkpoint
from airhockey.learn.checks import DivergedError
from airhockey.learn.export import export_onnx
from airhockey.learn.tracing import ExportError
from airhockey.players import load_player
from airhockey.report.comparison import Run, Score
from airhockey.runner.runner import Runner, Statistics
from airhockey.train.run import train
from airhockey.train.trainer import Trainer

_REPORT_SECONDS = 0.5

Report = Callable[[float], None]


def try_out(report: Report, job: Job) -> None:
    """One update and one point against each opponent: that finds faults in users' own code."""
    config = job.config(resume=False)
    trainer = Trainer(config)
    if config.behavior.init_path:
        load_checkpoint(Path(config.behavior.init_path)).initialize(trainer.learner)
    for callback in config.train_settings.callbacks:
        callback.load()
    trainer.callbacks.clear()  # They may write to the run's folder, and there is none.
    with suppress(DivergedError):  # That is a result, which the run itself will give.
        next(trainer.updates())
        replace(job.scoring, trials={"points": 1}).score(trainer.player(), config, trainer.step)


def train_and_score(report: Report, job: Job) -> Run:
    """It goes on from any checkpoint in its folder."""
    try:
        _train(report, job)
    except (DivergedError, ExportError) as error:
        # Its model could be exported when it was tried out, so its numbers are at fault.
        return Run(job.name, job.seed, "failed", _scores(job, finished=False), str(error))
    return Run(job.name, job.seed, "finished", _scores(job, finished=True))


def _train(report: Report, job: Job) -> None:
    folder, resume = job.folder, job.folder.checkpoint.is_file()
    config, reported_at = job.config(resume), 0.0
    if resume:
        _finish_last_save(job)
    else:  # A run that diverges in its first update would otherwise leave nothing to look at.
        write_atomically(folder.configuration, config.to_yaml().encode())

    def tell_progress(runner: Runner, statistics: Statistics) -> None:
        nonlocal reported_at
        if time.monotonic() - reported_at > _REPORT_SECONDS:
            reported_at = time.monotonic()
            report(runner.progress)

    if signal := train(config, callbacks=[tell_progress]).signal:
        raise UserError(f"Signal {signal} stopped it.")


def _finish_last_save(job: Job) -> None:
    """A kill may have come between the checkpoint and the model of a step that is scored."""
    config, checkpoint = job.config(resume=True), load_checkpoint(job.folder.checkpoint)
    model = job.folder.numbered(checkpoint.step, ".onnx")
    if checkpoint.step in job.scoring.steps(config) and not model.exists():
        trainer = Trainer(config)
        trainer.resume(checkpoint)
        export_onnx(model, trainer.learner)


def _scores(job: Job, finished: bool) -> list[Score]:
    """A run that a callback ended early keeps its last model for the steps that follow."""
    folder, config, scores = job.folder, job.variant.config, []
    last = max(folder.saved_steps(), default=0)
    for step in job.scoring.steps(config):
        if finished or step <= last:
            player = load_player(folder.numbered(min(step, last), ".onnx"))
            scores += job.scoring.score(player, config, step)
    return scores

"""A whole run of `airhockey train`, from its config to its folder and scores."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from rich.console import Console

from airhockey.advice import watch_advice
from airhockey.config.training import TrainConfig
from airhockey.errors import UserError
from airhockey.evaluation import Scores
from airhockey.files import user_path, write_atomically
from airhockey.learn.checkpoint import load_checkpoint
from airhockey.runner.folder import run_in_folder
from airhockey.runner.origin import TIME_LIMIT, parent_of, whole_time_limit
from airhockey.runner.runner import STATE_KEY, Callback
from airhockey.runner.saving import checkpoint_to_resume, initial_checkpoint
from airhockey.runs import RunFolder
from airhockey.signals import stop_requests
from airhockey.spec import BEHAVIOR_NAME
from airhockey.train.trainer import Trainer

# A run that is ready to train, and the origin that its folder is to record.
Start = tuple[Trainer, RunFolder, dict[str, Any]]


@dataclass(frozen=True)
class Result:
    """What `train` returns.

    Attributes:
        folder: the `RunFolder` that holds the run.
        seed: the seed that was used.
        steps: how many steps the run has played in all.
        seconds: the time that this call spent on training.
        scores: the final `Scores` against COM, as `airhockey eval` gives them.
        signal: the number of the signal that stopped the run early, or 0.
        settings: the arm's delays and noise, with which it was scored.
    """

    folder: RunFolder
    seed: int
    steps: int
    seconds: float
    scores: Scores
    signal: int
    settings: dict[str, float]


def train(
    config: TrainConfig,
    *,
    name: str = "run",
    max_seconds: float | None = None,
    console: Console | None = None,
    callbacks: Iterable[Callback] = (),
) -> Result:
    """Do all that `airhockey train` does: train, save, log and score.

    Args:
        config: what to train. Its `checkpoint_settings` may name the folder, or a run to resume.
        name: if the config names no folder, the run gets a new one called name-1, name-2 and so on.
        max_seconds: stops the run after it has trained this long.
        console: where to print progress. By default nothing is printed.
        callbacks: functions that are called as `callback(trainer, statistics)` after each update.
    """
    console, wish, behavior = (
        console or Console(quiet=True),
        config.checkpoint_settings,
        config.behavior,
    )
    resuming = wish.resume or wish.load_model
    start = _resumed if resuming else _new
    with start(config, name) as (trainer, folder, origin), stop_requests() as stop:
        trainer.callbacks += callbacks
        # Listed now, since the first update's callbacks may write to the folder.
        replaced = folder.files_to_replace() if wish.force and not resuming else []
        if max_seconds is not None or trainer.progress < 1:
            spent = trainer.schedule.state()["seconds"]
            origin[TIME_LIMIT] = whole_time_limit(origin.get(TIME_LIMIT), spent, max_seconds)

        def prepare() -> None:
            folder.delete(replaced)
            folder.record_origin(origin)
            write_atomically(folder.configuration, trainer.config.to_yaml().encode())

        console.out(_introduction(trainer, folder, max_seconds), highlight=False)
        run_in_folder(
            trainer,
            folder,
            summary_freq=behavior.summary_freq,
            checkpoint_interval=behavior.steps_between_checkpoints,
            keep_checkpoints=behavior.keep_checkpoints,
            max_seconds=max_seconds,
            console=console,
            stop=stop,
            prepare=prepare,
        )
    seed = trainer.config.seed
    return Result(
        folder,
        seed,
        trainer.step,
        trainer.seconds,
        trainer.scores,
        stop.signal,
        config.arm_settings,
    )


@contextmanager
def _resumed(config: TrainConfig, name: str) -> Iterator[Start]:
    wish = config.checkpoint_settings
    folder = RunFolder.to_resume(user_path(wish.results_dir), wish.run_id, name)
    with folder.held():
        checkpoint = checkpoint_to_resume(folder)
        if config.seed < 0:
            seed = checkpoint.extra.get(STATE_KEY, {}).get("seed", folder.recorded_seed())
            config = replace(config, seed=seed)
        own = config.train_settings.as_begun(folder.recorded_config())
        trainer = Trainer(replace(config, train_settings=own))
        trainer.resume(checkpoint)
        yield trainer, folder, folder.recorded_origin()


@contextmanager
def _new(config: TrainConfig, name: str) -> Iterator[Start]:
    wish = config.checkpoint_settings
    results_dir = user_path(wish.results_dir)
    named, parent = (
        None if run_id is None else RunFolder.named(results_dir, run_id)
        for run_id in (wish.run_id, wish.initialize_from)
    )
    if wish.force and not named:
        raise UserError("--force needs the --run-id of the run to replace.")
    source = initial_checkpoint(config.behavior.init_path, parent, BEHAVIOR_NAME)
    if source and parent and source.parent != parent.behavior:
        note = f"init_path overrules --initialize-from, so this run starts from {source}."
        config = replace(config, notes=(*config.notes, note))
    trainer, origin = Trainer(config), {}
    if source:
        load_checkpoint(source).initialize(trainer.learner)
        origin = parent_of(source)
    folder = named or RunFolder.unused(results_dir, name)
    with folder.held(new=named is None):
        if folder.contents() and not wish.force:
            raise UserError(
                f"{folder.path} already exists. Continue it with --resume, replace it with "
                "--force, or choose another --run-id."
            )
        yield trainer, folder, origin


def _introduction(trainer: Trainer, folder: RunFolder, max_seconds: float | None) -> str:
    config, learner = trainer.config, trainer.learner
    precision = str(learner.dtype).removeprefix("torch.")
    lines = [
        *(f"Note: {note}" for note in config.notes),
        f"Training in {folder.path}: {config.tables:,} tables, seed {config.seed}, "
        f"{precision} on {learner.device}. Ctrl-C saves and stops.",
    ]
    if trainer.step:
        lines.append(f"Resuming from step {trainer.step:,} of {config.behavior.max_steps:,}.")
    if trainer.step >= config.behavior.max_steps:
        lines.append("The run is complete. Raise --max-steps to train it further.")
    elif trainer.progress >= 1 and max_seconds is None:
        lines.append("The run has used its time. Give --max-seconds to train it further.")
    else:
        lines.append(watch_advice(folder.path))
    return "\n".join(lines)

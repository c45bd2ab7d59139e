"""Getting a run to its first update: its folder, its learner, and whatever it continues from."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from airhockey.config.training import TrainConfig
from airhockey.errors import UserError
from airhockey.files import user_path
from airhockey.learn.checkpoint import load_checkpoint
from airhockey.runs import RunFolder
from airhockey.train.trainer import Trainer


@contextmanager
def started(config: TrainConfig, name: str) -> Iterator[tuple[Trainer, RunFolder]]:
    """Hold the run's folder. All that can be refused is refused before any file is changed."""
    wish = config.checkpoint_settings
    results_dir = user_path(wish.results_dir)
    if wish.resume or wish.load_model:
        folder = RunFolder.to_resume(results_dir, wish.run_id, name)
        with folder.held():
            trainer = _resumed(config, folder)
            folder.remove_partial_files()
            yield trainer, folder
        return

    named = None if wish.run_id is None else RunFolder.named(results_dir, wish.run_id)
    if wish.force and not named:
        raise UserError("--force needs the --run-id of the run to replace.")
    trainer = Trainer(config)
    if source := _initial_checkpoint(config, results_dir):
        load_checkpoint(source).initialize(trainer.learner)
    trainer.player()  # Whatever would break the last export breaks this one.
    folder = named or RunFolder.unused(results_dir, name)
    with folder.held():
        if wish.force:
            folder.clear()
        elif folder.contents():
            raise UserError(
                f"{folder.path} already exists. Continue it with --resume, replace it with "
                "--force, or choose another --run-id."
            )
        yield trainer, folder


def _resumed(config: TrainConfig, folder: RunFolder) -> Trainer:
    checkpoint = load_checkpoint(folder.checkpoint)
    if config.seed < 0:
        config = replace(config, seed=checkpoint.extra.get("train", {}).get("seed", -1))
    trainer = Trainer(config)
    trainer.resume(checkpoint)
    return trainer


def _initial_checkpoint(config: TrainConfig, results_dir: Path) -> Path | None:
    """As in ML-Agents, an `init_path` with no folder names a file of the `initialize_from` run."""
    run_id, init_path = config.checkpoint_settings.initialize_from, config.behavior.init_path
    if run_id is None:
        return user_path(init_path) if init_path else None
    source = RunFolder.named(results_dir, run_id)
    if init_path and Path(init_path).name != init_path:
        return user_path(init_path)
    return source.behavior / init_path if init_path else source.checkpoint

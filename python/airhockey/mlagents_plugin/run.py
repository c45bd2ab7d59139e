"""A run of `mlagents-learn` that has a behaviour of ours: ML-Agents' own, with parts exchanged.

ML-Agents has no hooks for these parts, so they are put in its `learn` module for the run's length.
"""

import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from types import ModuleType
from typing import Any

import yaml
from mlagents.plugins.stats_writer import register_stats_writer_plugins
from mlagents.trainers.settings import RunOptions
from mlagents.trainers.stats import StatsReporter, TensorboardWriter

from airhockey.files import write_atomically
from airhockey.mlagents_plugin.controller import Controller
from airhockey.mlagents_plugin.failures import explained
from airhockey.mlagents_plugin.folders import Start, scratch_copy, starting
from airhockey.mlagents_plugin.link import trainer_types
from airhockey.mlagents_plugin.preflight import prepare_run
from airhockey.mlagents_plugin.registration import uses_our_trainer
from airhockey.mlagents_plugin.workers import WorkerEnvironment, Workers
from airhockey.runs import RunFolder

_LEARN = "mlagents.trainers.learn"
# What was asked of one command. Obeyed again from a copy of the record, `force` would delete a run.
_UNRECORDED = dict.fromkeys(("resume", "load_model", "force", "inference"), False)


def supervise_runs() -> None:
    for learn in _learn_modules():
        if not isinstance(learn.run_training, partial):
            learn.run_training = partial(_run_training, learn, learn.run_training)


def keep_to_loopback(options: RunOptions) -> None:
    """For a program that imported `run_training` by name, and so runs it unsupervised."""
    for learn in _learn_modules():
        learn.UnityEnvironment = _environment(options)


def _environment(options: RunOptions) -> Callable[..., WorkerEnvironment]:
    return partial(WorkerEnvironment, trainer_pid=os.getpid(), trainers=trainer_types(options))


def _learn_modules() -> list[Any]:
    """Under `python -m`, it is loaded as `__main__`."""
    modules = [sys.modules.get(name) for name in (_LEARN, "__main__")]
    specs = [(module, getattr(module, "__spec__", None)) for module in modules]
    return [module for module, spec in specs if spec and spec.name == _LEARN]


def _run_training(
    learn: ModuleType,
    stock: Callable[..., None],
    run_seed: int,
    options: RunOptions,
    num_areas: int,
) -> None:
    if not uses_our_trainer(options):
        return stock(run_seed, options, num_areas)
    with explained(status=1), ExitStack() as stack:
        with explained(status=2):
            folder = prepare_run(options, run_seed)
            wish = options.checkpoint_settings
            trained = any(part.checkpoint.exists() for part in folder.behaviors())
            if wish.inference and (wish.resume or trained):
                folder = stack.enter_context(_watching(options, folder))
            replaces = wish.force and not wish.resume
            start = stack.enter_context(starting(folder, options.behaviors, replaces))
        stack.enter_context(_exchanged(learn, _parts(learn, options, folder, start, stack)))
        # Trajectories set off full collections, which need not walk all that the imports have made.
        gc.freeze()
        stack.callback(gc.unfreeze)
        stock(options.env_settings.seed, options, num_areas)


def _parts(
    learn: ModuleType, options: RunOptions, folder: RunFolder, start: Start, stack: ExitStack
) -> dict[str, Any]:
    def record(*_: object) -> None:
        data = options.as_dict()
        data["checkpoint_settings"] |= _UNRECORDED
        write_atomically(folder.configuration, yaml.dump(data, sort_keys=False).encode())

    def confirm() -> None:
        record()
        start.confirm()

    def once_started(write: Callable[..., None]) -> Callable[..., None]:
        return lambda *arguments: write(*arguments) if start.confirmed else None

    return {
        "validate_existing_directories": lambda *_: None,  # Done before our lock made the folder.
        "register_stats_writer_plugins": partial(_stats_writers, stack),
        "UnityEnvironment": _environment(options),
        "SubprocessEnvManager": partial(Workers, stack),
        "TrainerController": partial(Controller, options, confirm),
        "write_run_options": once_started(record),
        "write_timing_tree": once_started(learn.write_timing_tree),
        "write_training_status": once_started(learn.write_training_status),
    }


def _stats_writers(stack: ExitStack, options: RunOptions) -> list:
    writers = register_stats_writer_plugins(options)
    for writer in writers:
        if isinstance(writer, TensorboardWriter):
            writer._clear_past_data = False  # The old curves go with the rest of the old run.
            stack.callback(_close, writer)
    return writers


def _close(board: TensorboardWriter) -> None:
    StatsReporter.writers.remove(board)
    for file in board.summary_writers.values():
        file.close()


@contextmanager
def _watching(options: RunOptions, folder: RunFolder) -> Iterator[RunFolder]:
    wish = options.checkpoint_settings
    with scratch_copy(folder) as copy:
        places = {
            "results_dir": str(copy.path.parent),
            "run_id": copy.path.name,
            "initialize_from": wish.maybe_init_path and os.path.realpath(wish.maybe_init_path),
        }
        with _exchanged(wish, places):
            yield copy


@contextmanager
def _exchanged(owner: object, attributes: dict[str, Any]) -> Iterator[None]:
    originals = {name: getattr(owner, name) for name in attributes}
    vars(owner).update(attributes)
    try:
        yield
    finally:
        vars(owner).update(originals)

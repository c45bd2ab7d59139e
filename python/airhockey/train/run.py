"""A whole run of `airhockey train`, from its config to its folder and scores."""

from dataclasses import dataclass

from rich.console import Console

from airhockey.config.training import TrainConfig
from airhockey.errors import UserError
from airhockey.evaluation import Scores
from airhockey.files import write_atomically
from airhockey.learn.ppo import DivergedError
from airhockey.runs import RunFolder
from airhockey.signals import stop_requests
from airhockey.train.board import Board
from airhockey.train.display import Display
from airhockey.train.monitor import Monitor
from airhockey.train.saving import Saver
from airhockey.train.start import started
from airhockey.train.trainer import Trainer

FINAL_TRIALS = 500


@dataclass(frozen=True)
class Result:
    folder: RunFolder
    seed: int
    steps: int
    seconds: float  # of training, in this call
    scores: Scores  # against COM, as `airhockey eval` gives them
    signal: int  # the number of the signal that stopped the run early, or 0


def train(
    config: TrainConfig,
    *,
    name: str = "run",
    max_seconds: float | None = None,
    console: Console | None = None,
) -> Result:
    """Train in the folder that `config.checkpoint_settings` names, or else in a new `name-N`."""
    console = console or Console(quiet=True)
    with started(config, name) as (trainer, folder), stop_requests() as stop:
        saver = Saver(trainer, folder)
        try:
            write_atomically(folder.configuration, trainer.config.to_yaml().encode())
            saver.save(numbered=False)
            console.out(_introduction(trainer, folder), highlight=False)
            with Display(console, trainer) as display:
                monitor = Monitor(trainer, Board(folder.behavior, trainer.step), display)
                for statistics in trainer.updates(max_seconds):
                    if stop.signal:
                        break
                    saver.save_if_due()
                    monitor.after_update(statistics)
                saver.save(numbered=True)
                monitor.summarize()
                scores = trainer.evaluate(FINAL_TRIALS)
                monitor.record(scores)
        except DivergedError as error:
            kept = f"The checkpoint and model in {folder.path} are those of step {saver.step:,}."
            raise DivergedError(f"{error} {kept}") from None
        except OSError as error:
            advice = (
                "Any checkpoint there is whole, and --resume continues from it."
                if folder.checkpoint.is_file()
                else f"It has no checkpoint. Start again with --run-id {folder.path.name} --force."
            )
            raise UserError(f"cannot write to {folder.path}: {error.strerror}. {advice}") from None
    return Result(folder, trainer.config.seed, trainer.step, trainer.seconds, scores, stop.signal)


def _introduction(trainer: Trainer, folder: RunFolder) -> str:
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
    return "\n".join(lines)

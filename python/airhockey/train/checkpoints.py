"""Checkpoints and models in a run's folder, under both training commands."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from airhockey.files import write_atomically
from airhockey.learn.checkpoint import save_checkpoint
from airhockey.learn.export import onnx_bytes
from airhockey.learn.ppo import PPO
from airhockey.runs import RunFolder

# The paper compares the trained arm with that of this step.
EARLY_STEP = 20_000
# The most training that a kill can cost, whatever checkpoint_interval is.
SAVE_SECONDS = 30.0


def save_latest(
    folder: RunFolder,
    learner: PPO,
    step: int,
    extra: dict[str, Any] | None = None,
    sensor_sizes: Sequence[int] | None = None,
) -> None:
    """Replace the checkpoint that `--resume` reads, and the run's model."""
    model = onnx_bytes(learner, {"airhockey.step": str(step)}, sensor_sizes)
    # This goes first, so that no other file is ever ahead of what --resume continues from.
    save_checkpoint(folder.checkpoint, learner, step, extra)
    write_atomically(folder.model, model)


def keep_numbered(folder: RunFolder, step: int, keep: int, spare_early: bool = False) -> None:
    """Copy what `save_latest` just wrote, and keep only the last `keep` copies, or all if it is 0.

    With `spare_early`, the first model from EARLY_STEP on stays too.
    """
    for latest in (folder.model, folder.checkpoint):
        write_atomically(folder.numbered(step, latest.suffix), latest.read_bytes())
    steps = folder.saved_steps()
    early = next((saved for saved in steps if spare_early and saved >= EARLY_STEP), None)
    for old in steps[:-keep] if keep else []:
        with suppress(PermissionError):  # Windows keeps a file that is open. The next save retries.
            folder.numbered(old, ".pt").unlink(missing_ok=True)
            if old != early:
                folder.numbered(old, ".onnx").unlink(missing_ok=True)

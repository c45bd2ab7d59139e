"""Checkpoints and models in a run's folder, under both training commands."""

from collections.abc import Sequence
from typing import Any

from airhockey.files import write_atomically
from airhockey.learn.checkpoint import save_checkpoint
from airhockey.learn.export import onnx_bytes
from airhockey.learn.ppo import PPO
from airhockey.runs import RunFolder

# The paper compares the trained arm with that of this step, so the first model from here on stays.
EARLY_STEP = 20_000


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


def keep_numbered(folder: RunFolder, step: int, keep: int) -> None:
    """Copy what `save_latest` just wrote, and delete all but the last `keep` copies (0: none)."""
    for latest in (folder.model, folder.checkpoint):
        write_atomically(folder.numbered(step, latest.suffix), latest.read_bytes())
    steps = folder.saved_steps()
    early = next((saved for saved in steps if saved >= EARLY_STEP), None)
    for old in steps[:-keep] if keep else []:
        folder.numbered(old, ".pt").unlink(missing_ok=True)
        if old != early:
            folder.numbered(old, ".onnx").unlink(missing_ok=True)

"""Checkpoints and models in a run's folder, under every training command."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from airhockey.errors import UserError
from airhockey.files import MODEL_STEP_KEY, user_path, write_atomically
from airhockey.learn.checkpoint import Checkpoint, load_checkpoint, save_checkpoint
from airhockey.learn.export import onnx_bytes
from airhockey.learn.ppo import PPO
from airhockey.learn.spaces import Shape
from airhockey.runner.runner import STATE_KEY
from airhockey.runs import RunFolder

# The most training that a kill can cost, whatever the interval is.
SAVE_SECONDS = 30.0


class Saver:
    """Every `interval` steps it makes a numbered copy. The last `keep` stay, or all if that is 0.

    So does the first model from `folder.early_step` on.

    Attributes:
        step: that of the last complete save.
    """

    def __init__(
        self,
        folder: RunFolder,
        learner: PPO,
        extra: Callable[[], dict[str, Any]],
        interval: int,
        keep: int,
        sensors: Sequence[Shape] | None = None,
    ) -> None:
        self._folder, self._learner, self._extra, self._sensors = folder, learner, extra, sensors
        self._interval, self._keep = max(1, interval), keep
        self.step = 0
        self._saved_at = time.monotonic()

    def save_if_due(self, step: int) -> None:
        early = self.step < self._folder.early_step <= step
        if early or step // self._interval > self.step // self._interval:
            self.save(step, numbered=True)
        elif time.monotonic() - self._saved_at >= SAVE_SECONDS:
            self.save(step, numbered=False)

    def save(self, step: int, numbered: bool) -> None:
        """Replace the checkpoint that `--resume` reads, and the run's model."""
        folder = self._folder
        # A model that fails its check must not replace one that passed.
        model = onnx_bytes(self._learner, {MODEL_STEP_KEY: str(step)}, self._sensors)
        with writing_to(folder):
            # This goes first, so that no other file is ever ahead of what --resume continues from.
            save_checkpoint(folder.checkpoint, self._learner, step, self._extra())
            write_atomically(folder.model, model)
            self.step, self._saved_at = step, time.monotonic()
            if numbered:
                write_atomically(folder.numbered(step, ".onnx"), model)
                write_atomically(folder.numbered(step, ".pt"), folder.checkpoint.read_bytes())
                self._delete_old_copies()

    def _delete_old_copies(self) -> None:
        folder = self._folder
        steps = folder.saved_steps()
        early = next((step for step in steps if step >= folder.early_step), None)
        for old in steps[: -self._keep] if self._keep else []:
            with suppress(PermissionError):  # Windows keeps an open file. The next save retries.
                folder.numbered(old, ".pt").unlink(missing_ok=True)
                if old != early:
                    folder.numbered(old, ".onnx").unlink(missing_ok=True)


@contextmanager
def writing_to(folder: RunFolder) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = (
            "Any checkpoint there is whole, and --resume continues from it."
            if folder.checkpoint.is_file()
            else f"It has no checkpoint. Start again with --run-id {folder.path.name} --force."
        )
        raise UserError(f"cannot write to {folder.path}: {error.strerror}. {advice}") from None


def checkpoint_to_resume(folder: RunFolder) -> Checkpoint:
    checkpoint = load_checkpoint(folder.checkpoint)
    state = checkpoint.extra.get(STATE_KEY, {})
    # Format 1 left the step limit to the run's config.
    recorded = (folder.recorded_config().get("behaviors") or {}).get(folder.behavior_name, {})
    if "max_steps" in recorded:
        state.setdefault("max_steps", recorded["max_steps"])
    return checkpoint


def initial_checkpoint(init_path: str | None, run: RunFolder | None, name: str) -> Path | None:
    """As in ML-Agents, an `init_path` with no folder names a file of the `initialize_from` run.

    One that is a run's folder stands for the checkpoint of the behaviour `name` in it.
    """
    if init_path and (run is None or Path(init_path).name != init_path):
        path = user_path(init_path)
        return RunFolder(path, name).checkpoint if path.is_dir() else path
    if run is None:
        return None
    return run.behavior / init_path if init_path else run.checkpoint

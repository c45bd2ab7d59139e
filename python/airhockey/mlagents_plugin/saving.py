"""A behaviour's checkpoints, which are those of `airhockey train`, and what a run starts from."""

import json
import time
from threading import Lock

from mlagents.trainers.settings import TrainerSettings
from mlagents.trainers.training_status import GlobalTrainingStatus, StatusMetaData, StatusType
from mlagents_envs.logging_util import get_logger

from airhockey.errors import UserError
from airhockey.files import user_path, write_atomically
from airhockey.learn.checkpoint import load_checkpoint
from airhockey.learn.ppo import PPO
from airhockey.runs import RunFolder
from airhockey.train.checkpoints import SAVE_SECONDS, keep_numbered, save_latest

log = get_logger(__name__)

_status_lock = Lock()  # All behaviours share the file, and each may have a thread.


def restore(learner: PPO, folder: RunFolder, resume: bool, init_path: str | None) -> int | None:
    """Load what the run continues from, and return its step. None if there is nothing to load."""
    if resume and (folder.checkpoint.exists() or folder.saved_steps()):
        checkpoint = load_checkpoint(folder.checkpoint)
        checkpoint.resume(learner)
        log.info(f"Resuming {folder.behavior_name} from step {checkpoint.step}.")
        return checkpoint.step
    if resume:
        log.warning(f"{folder.path} stopped before its first checkpoint, so it starts at step 0.")
    if init_path is None:
        return None
    source = user_path(init_path)
    if source.is_dir():
        source = RunFolder(source, folder.behavior_name).checkpoint
    load_checkpoint(source).initialize(learner)
    log.info(f"Initializing {folder.behavior_name} from {source}.")
    return 0


class Saver:
    def __init__(
        self, learner: PPO, folder: RunFolder, settings: TrainerSettings, sensors: list[int]
    ) -> None:
        self._learner, self._folder = learner, folder
        self._settings, self._sensors = settings, sensors
        self._step, self._saved_at = 0, time.monotonic()

    def begin(self, step: int) -> None:
        """Whatever would break the last export breaks this one."""
        self.save(step, numbered=False)

    def save_if_due(self, step: int) -> None:
        interval = max(1, self._settings.checkpoint_interval)
        if step // interval > self._step // interval:
            self.save(step, numbered=True)
        elif time.monotonic() - self._saved_at >= SAVE_SECONDS:
            self.save(step, numbered=False)

    def save(self, step: int, numbered: bool) -> None:
        folder = self._folder
        try:
            save_latest(folder, self._learner, step, sensor_sizes=self._sensors)
            self._save_status()
            if numbered:
                keep_numbered(folder, step, self._settings.keep_checkpoints)
                log.info(f"Exported {folder.numbered(step, '.onnx')} and {folder.model}")
        except OSError as error:
            raise UserError(
                f"cannot save in {folder.path}: {error.strerror}. The last checkpoint is kept."
            ) from None
        self._step, self._saved_at = step, time.monotonic()

    def _save_status(self) -> None:
        """Lesson numbers and the self-play rating. ML-Agents writes them only at exit."""
        metadata = {StatusType.STATS_METADATA.value: StatusMetaData().to_dict()}
        with _status_lock:
            # A copy, since other threads may add to it meanwhile.
            state = {
                name: dict(part) for name, part in dict(GlobalTrainingStatus.saved_state).items()
            }
            content = json.dumps(state | metadata, indent=4)
            write_atomically(self._folder.status, content.encode())

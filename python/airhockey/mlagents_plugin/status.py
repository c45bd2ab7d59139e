"""Lesson numbers and self-play ratings, which ML-Agents itself writes only at exit."""

import json
from threading import Lock

from mlagents.trainers.training_status import GlobalTrainingStatus, StatusMetaData, StatusType

from airhockey.files import write_atomically
from airhockey.runs import RunFolder

_lock = Lock()  # All behaviours share the file, and each may have a thread.


def save_status(folder: RunFolder) -> None:
    metadata = {StatusType.STATS_METADATA.value: StatusMetaData().to_dict()}
    with _lock:
        # A copy, since other threads may add to it meanwhile.
        state = {name: dict(part) for name, part in dict(GlobalTrainingStatus.saved_state).items()}
        write_atomically(folder.status, json.dumps(state | metadata, indent=4).encode())

"""A run's learning curves, from the TensorBoard events of either training command."""

import math
from collections import defaultdict

import numpy as np
from tensorboard.backend.event_processing.event_file_loader import LegacyEventFileLoader
from tensorboard.compat.proto.event_pb2 import SessionLog

from airhockey.runs import RunFolder

Curves = dict[str, np.ndarray]  # by tag: rows of (step, value)


def read_curves(folder: RunFolder) -> Curves:
    """Steps that a resumed run took again appear once, as it took them last."""
    points: dict[str, list[tuple[int, float]]] = defaultdict(list)
    for path in folder.event_files():
        for event in LegacyEventFileLoader(str(path)).Load():
            if event.session_log.status == SessionLog.START:
                for curve in points.values():
                    _drop_from(curve, event.step)
            for value in event.summary.value:
                if value.HasField("simple_value") and math.isfinite(value.simple_value):
                    _drop_from(points[value.tag], event.step)
                    points[value.tag].append((event.step, value.simple_value))
    return {tag: np.array(curve) for tag, curve in points.items() if curve}


def _drop_from(curve: list[tuple[int, float]], step: int) -> None:
    while curve and curve[-1][0] >= step:
        curve.pop()

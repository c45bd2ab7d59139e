"""Replacing the shipped models as a later release would, in a copy of their folder."""

import shutil

from airhockey.players.shipped import CURRENT_MODELS, SHIPPED_MODELS, find_models
from tests.players.models import chasing_weights, write_model


def replace_models(monkeypatch, folder):
    """Returns the numbered names of the models that were today's."""
    shutil.copytree(SHIPPED_MODELS["champion"].parent, folder)
    kept = {}
    for gain, name in enumerate(CURRENT_MODELS, start=len(SHIPPED_MODELS)):
        today = SHIPPED_MODELS[name].read_bytes()
        kept[name] = max(n for n, path in SHIPPED_MODELS.items() if path.read_bytes() == today)
        (folder / f"{kept[name]}.onnx").write_bytes(today)
        write_model(folder / f"{name}.onnx", chasing_weights(gain + 0.5))
    for name, path in find_models(folder).items():
        monkeypatch.setitem(SHIPPED_MODELS, name, path)
    return kept

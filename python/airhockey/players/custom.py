"""A user's own Python class, given as `path/to/file.py:Name`."""

import hashlib
import runpy
import sys
from pathlib import Path

import numpy as np

from airhockey.errors import UserError
from airhockey.players.player import Player
from airhockey.spec import ACTION_SIZE, Control

_BODIES = {"arm": Control.ARM, "mallet": Control.POINTER}


def custom_player(path: Path, class_name: str) -> Player:
    """Errors in the user's code keep their tracebacks."""
    name = f"{path.as_posix()}:{class_name}"
    source = path.read_bytes()
    try:
        compile(source, path, "exec")
    except (SyntaxError, ValueError) as error:
        raise UserError(f"{path} is not valid Python in UTF-8: {error}") from None
    # As under `python file.py`, the file can import its neighbours.
    if str(path.parent.resolve()) not in sys.path:
        sys.path.append(str(path.parent.resolve()))
    player_class = runpy.run_path(str(path)).get(class_name)
    if not callable(getattr(player_class, "act", None)):
        raise UserError(f"{path} has no class {class_name} with an act(observations, served).")
    assert player_class is not None
    instance = player_class()
    body = getattr(instance, "body", "arm")
    if body not in _BODIES:
        raise UserError(f"The body of {name} must be 'arm' or 'mallet', not {body!r}.")

    def controller(observations: np.ndarray, served: np.ndarray) -> np.ndarray:
        actions = np.asarray(instance.act(observations, served), np.float32)
        expected = (len(observations), ACTION_SIZE)
        if actions.shape != expected:
            raise UserError(f"{name} returned actions of shape {actions.shape}, not {expected}.")
        if not np.isfinite(actions).all():
            raise UserError(f"{name} gave an action that is NaN or infinite.")
        return actions

    digest = hashlib.sha256(source + class_name.encode()).hexdigest()
    return Player(name, _BODIES[body], controller=controller, sha256=digest)

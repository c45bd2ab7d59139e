"""A user's own Python class, given as `path/to/file.py:Name`."""

import hashlib
import pickle
import runpy
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.vector.utils import CloudpickleWrapper

from airhockey.errors import UserError
from airhockey.players.fingerprint import fingerprint
from airhockey.players.player import Player
from airhockey.spec import ACTION_SIZE, Control
from airhockey.usercode import compile_source

_BODIES = {"arm": Control.ARM, "mallet": Control.POINTER}


def custom_player(path: Path, class_name: str) -> Player:
    """Errors in the user's code keep their tracebacks."""
    name = f"{path.as_posix()}:{class_name}"
    source = path.read_bytes()
    compile_source(source, path)
    with _naming_failures(name):
        answers = fingerprint(lambda: _class_in(path, class_name))
        instance = _class_in(path, class_name)()
    body = getattr(instance, "body", "arm")
    if body not in _BODIES:
        raise UserError(f"The body of {name} must be 'arm' or 'mallet', not {body!r}.")
    definition = source + class_name.encode()
    return Player(
        name,
        _BODIES[body],
        controller=_Controller(name, path.absolute(), class_name, instance),
        sha256=hashlib.sha256(definition + answers).hexdigest(),
        source_sha256=hashlib.sha256(definition).hexdigest(),
    )


class _Controller:
    """An instance of the user's class, with its actions checked. It can be copied and pickled."""

    def __init__(self, name: str, path: Path, class_name: str, instance: Any) -> None:
        self._name, self._path, self._class_name = name, path, class_name
        self._instance = instance
        self._new = True

    def __call__(self, observations: np.ndarray, served: np.ndarray) -> np.ndarray:
        name = self._name
        served, self._new = served | self._new, False
        with _naming_failures(name):
            actions = np.asarray(self._instance.act(observations, served), np.float32)
        expected = (len(observations), ACTION_SIZE)
        if actions.shape != expected:
            raise UserError(f"{name} returned actions of shape {actions.shape}, not {expected}.")
        if not np.isfinite(actions).all():
            raise UserError(f"{name} gave an action that is NaN or infinite.")
        return actions

    def __getstate__(self) -> dict[str, Any]:
        """No other process can import the class, so it travels by value."""
        instance = None
        with suppress(TypeError, pickle.PicklingError):  # It holds a lock, a session or the like.
            instance = pickle.dumps(CloudpickleWrapper(self._instance))
        return vars(self) | {"_instance": instance}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        _reach_neighbours(self._path)
        if self._instance is None:
            self._instance, self._new = _class_in(self._path, self._class_name)(), True
        else:
            self._instance = pickle.loads(self._instance).fn


def _class_in(path: Path, class_name: str) -> Any:
    _reach_neighbours(path)
    player_class = runpy.run_path(str(path)).get(class_name)
    if not callable(getattr(player_class, "act", None)):
        raise UserError(f"{path} has no class {class_name} with an act(observations, served).")
    return player_class


def _reach_neighbours(path: Path) -> None:
    """As under `python file.py`, the file can import its neighbours."""
    if str(path.parent.resolve()) not in sys.path:
        sys.path.append(str(path.parent.resolve()))


@contextmanager
def _naming_failures(name: str) -> Iterator[None]:
    """A command would end on these without a word of the player."""
    try:
        yield
    except SystemExit as stop:
        raise UserError(f"{name} called sys.exit({stop.code!r}), so it cannot play.") from None
    except OSError as error:
        raise RuntimeError(f"{name} raised {error!r}") from error

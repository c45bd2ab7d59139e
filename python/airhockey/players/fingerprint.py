"""Telling Python players apart by how they act, since weights can come from anywhere."""

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np

from airhockey.spec import OBSERVATION_NAMES

# Stored hashes depend on these, and on `_observations`.
_DECISIONS, _ROWS = 8, 32
_PLACES_ALONG = ("elbow_x", "puck_x", "mallet_x", "opponent_x")


def fingerprint(load_class: Callable[[], Any]) -> bytes:
    """The actions of two new instances on fixed observations, or else the arrays they agree on."""
    (actions, arrays), (again, other_arrays) = (_probe(load_class()) for _ in range(2))
    if actions == again:
        return actions
    return b"".join(array for array in arrays if array in other_arrays)


def _probe(player_class: Any) -> tuple[bytes, list[bytes]]:
    with _seeded():
        instance, actions = player_class(), b""
    arrays = _arrays(instance)
    with _seeded():  # Again, since the instance may have imported torch.
        for decision, observations in enumerate(_observations()):
            try:
                answer = instance.act(observations, np.full(_ROWS, decision == 0))
                actions += np.asarray(answer, "<f4").tobytes()
            except Exception:  # No table looks like these, so only real play may fail a player.
                break
    return actions, arrays


def _arrays(instance: Any) -> list[bytes]:
    """Those among its attributes, its class's and its file's."""
    own, shared = getattr(instance, "__dict__", {}), vars(type(instance))
    values = [*own.values(), *shared.values(), *getattr(instance.act, "__globals__", {}).values()]
    return [value.tobytes() for value in values if isinstance(value, np.ndarray)]


def _observations() -> np.ndarray:
    stream = np.random.RandomState(0)  # NumPy never changes this one's numbers.
    values = stream.uniform(-0.5, 0.5, (_DECISIONS, _ROWS, len(OBSERVATION_NAMES)))
    along = np.isin(OBSERVATION_NAMES, _PLACES_ALONG)
    return np.where(along, 1.1 + 2 * values, values).astype(np.float32)


@contextmanager
def _seeded() -> Iterator[None]:
    """Seed the generators that a player shares with its caller, and then put them back."""
    with ExitStack() as restore:
        restore.callback(random.setstate, random.getstate())
        restore.callback(np.random.set_state, np.random.get_state())  # noqa: NPY002
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002
        if torch := sys.modules.get("torch"):
            restore.callback(torch.set_rng_state, torch.get_rng_state())
            torch.default_generator.manual_seed(0)
        yield

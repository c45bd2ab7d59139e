"""A trained policy in an ONNX file: ours, or one that stock ML-Agents trained on this game."""

import hashlib
from contextlib import suppress
from functools import partial

import numpy as np

from airhockey.errors import UserError
from airhockey.players.network import Network
from airhockey.players.player import Player, Policy
from airhockey.spec import OBSERVATION_SIZE, PAPER_OBSERVATION_SIZE

_LARGE_BYTES = 2**18  # Above this, running a row costs far more than looking for its copies.


def model_player(name: str, model: bytes) -> Player:
    """The player for an ONNX model's bytes. It acts deterministically."""
    network, sha256 = Network(name, model), hashlib.sha256(model).hexdigest()
    if network.memory_size:
        # Unity clears an agent's memory when its episode ends, and a whole game is one episode.
        return Player(name, controller=_Recurrent(network), sha256=sha256, forgets_at_serves=False)
    policy: Policy = network.act
    if len(model) > _LARGE_BYTES:
        policy = partial(_once_per_view, policy, _values_read(policy))
    return Player(name, policy=policy, sha256=sha256)


class _Recurrent:
    """A network with its memory of each row."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._memory = network.blank_memory(0)

    def __call__(self, observations: np.ndarray, begun: np.ndarray) -> np.ndarray:
        if len(self._memory) != len(observations):
            self._memory = self._network.blank_memory(len(observations))
        self._memory[begun] = 0
        actions, self._memory = self._network.step(observations, self._memory)
        return actions


def _values_read(policy: Policy) -> int:
    """The paper's nine if NaN in all the others changes no action, or else all of them."""
    whole = np.random.default_rng(0).uniform(-1, 1, (64, OBSERVATION_SIZE)).astype(np.float32)
    spoilt = whole.copy()
    spoilt[:, PAPER_OBSERVATION_SIZE:] = np.nan
    with suppress(UserError):  # The NaN reached an action.
        if np.array_equal(policy(whole), policy(spoilt)):
            return PAPER_OBSERVATION_SIZE
    return OBSERVATION_SIZE


def _once_per_view(policy: Policy, values_read: int, observations: np.ndarray) -> np.ndarray:
    """Views repeat among trials: every opponent gets the same starts, and the ends are mirrored."""
    # The sum turns -0 into 0.
    views = np.ascontiguousarray(observations[:, :values_read] + np.float32(0))
    rows = views.view(f"V{views.itemsize * values_read}").ravel()
    _, firsts, copies = np.unique(rows, return_index=True, return_inverse=True)
    return policy(observations[firsts])[copies]

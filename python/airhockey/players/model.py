"""A trained policy in an ONNX file: ours, or one that stock ML-Agents trained on this game."""

import hashlib
from contextlib import suppress

import numpy as np

from airhockey.errors import UserError
from airhockey.files import MODEL_FORMAT, MODEL_FORMAT_KEY
from airhockey.players.player import Player, Policy
from airhockey.players.runtime import open_session
from airhockey.spec import ACTION_SIZE, OBSERVATION_SIZE, PAPER_OBSERVATION_SIZE

# Every width that the observation has had. It only grows, so a model gets its first values.
MODEL_WIDTHS = (OBSERVATION_SIZE,)
_LARGE_BYTES = 2**18  # Above this, running a row costs far more than looking for its copies.
_INPUT, _OUTPUT = "obs_0", "deterministic_continuous_actions"


def model_player(name: str, model: bytes) -> Player:
    """The player for an ONNX model's bytes. It acts deterministically."""
    try:
        session = open_session(model)
    except Exception as error:  # The runtimes' errors share no narrower base class.
        raise UserError(f"{name} is not an ONNX model that can be run: {error}") from None

    version = session.metadata.get(MODEL_FORMAT_KEY, MODEL_FORMAT)
    if version != MODEL_FORMAT:
        raise UserError(f"{name} has model format {version}. Upgrade airhockey to open it.")
    inputs = session.input_shapes
    if inputs not in [{_INPUT: [width]} for width in MODEL_WIDTHS]:
        widths = " or ".join(map(str, MODEL_WIDTHS))
        raise UserError(
            f"{name} is not a model of this game: its inputs are {inputs}, "
            f"where one input {_INPUT} of {widths} values is needed."
        )
    if _OUTPUT not in session.outputs:
        raise UserError(f"{name} is not a model of this game: it has no output {_OUTPUT}.")
    (width,) = inputs[_INPUT]

    def policy(observations: np.ndarray) -> np.ndarray:
        actions = session.run(_OUTPUT, {_INPUT: observations[:, :width]})
        if not np.isfinite(actions).all():
            raise UserError(f"{name} gave an action that is NaN or infinite.")
        return actions

    shape = policy(np.zeros((1, OBSERVATION_SIZE), np.float32)).shape[1:]
    if shape != (ACTION_SIZE,):
        raise UserError(f"{name} is not a model of this game: its actions have shape {shape}.")
    large = len(model) > _LARGE_BYTES
    fastest = _once_per_view(policy, _values_read(policy)) if large else policy
    return Player(name, policy=fastest, sha256=hashlib.sha256(model).hexdigest())


def model_width(model: bytes) -> int:
    """How many observations a model takes, if `model_player` accepts it."""
    return open_session(model).input_shapes[_INPUT][0]


def _values_read(policy: Policy) -> int:
    """The paper's nine if NaN in all the others changes no action, or else all of them."""
    whole = np.random.default_rng(0).uniform(-1, 1, (64, OBSERVATION_SIZE)).astype(np.float32)
    spoilt = whole.copy()
    spoilt[:, PAPER_OBSERVATION_SIZE:] = np.nan
    with suppress(UserError):  # The NaN reached an action.
        if np.array_equal(policy(whole), policy(spoilt)):
            return PAPER_OBSERVATION_SIZE
    return OBSERVATION_SIZE


def _once_per_view(policy: Policy, values_read: int) -> Policy:
    """Views repeat among trials: every opponent gets the same starts, and the ends are mirrored."""

    def thrifty_policy(observations: np.ndarray) -> np.ndarray:
        # The sum turns -0 into 0.
        views = np.ascontiguousarray(observations[:, :values_read] + np.float32(0))
        rows = views.view(f"V{views.itemsize * values_read}").ravel()
        _, firsts, copies = np.unique(rows, return_index=True, return_inverse=True)
        return policy(observations[firsts])[copies]

    return thrifty_policy

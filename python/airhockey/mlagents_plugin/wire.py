"""Between a game's messages and arrays, with less work for each agent than ML-Agents does."""

import io
import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from mlagents_envs import rpc_utils
from mlagents_envs.base_env import (
    ActionTuple,
    BehaviorSpec,
    DecisionSteps,
    ObservationSpec,
    TerminalSteps,
)
from mlagents_envs.communicator_objects.observation_pb2 import PNG
from mlagents_envs.exception import UnityObservationException
from PIL.PngImagePlugin import PngImageFile


def write_actions(actions: ActionTuple, agents: Any) -> None:
    """Add a record for each row to the repeated field `agents`."""
    for values, choices in zip(actions.continuous.tolist(), actions.discrete.tolist(), strict=True):
        agents.add(
            continuous_actions=values,
            discrete_actions=choices,
            vector_actions_deprecated=values + choices,  # Games from before release 12 read this.
        )


def read_steps(agents: Sequence[Any], spec: BehaviorSpec) -> tuple[DecisionSteps, TerminalSteps]:
    """As `steps_from_proto`, except that a colour camera stays in bytes, a quarter of the size."""
    agents = agents[:]  # Protobuf slices more quickly than it iterates.
    deciding = [agent for agent in agents if not agent.done]
    ended = [agent for agent in agents if agent.done]
    seen, rewards, ids, *groups = _columns(deciding, spec)
    decisions = DecisionSteps(seen, rewards, ids, _masks(deciding, spec), *groups)
    seen, rewards, *others = _columns(ended, spec)
    interrupted = np.array([agent.max_step_reached for agent in ended], np.bool_)
    return decisions, TerminalSteps(seen, rewards, interrupted, *others)


def _columns(agents: list, spec: BehaviorSpec) -> tuple:
    """Observations, rewards, ids, groups' ids and groups' rewards."""
    seen, sensors = [agent.observations[:] for agent in agents], spec.observation_specs
    for count in set(map(len, seen)) - {len(sensors)}:
        raise UnityObservationException(f"One agent had {len(sensors)} sensors, and one {count}.")
    return (
        [_sensor([views[index] for views in seen], at) for index, at in enumerate(sensors)],
        _finite([agent.reward for agent in agents], "rewards"),
        np.array([agent.id for agent in agents], np.int32),
        [agent.group_id for agent in agents],
        _finite([agent.group_reward for agent in agents], "group_rewards"),
    )


def _masks(agents: list, spec: BehaviorSpec) -> list[np.ndarray] | None:
    """True forbids. An agent with no mask, or one of another length, may do anything."""
    edges = [0, *accumulate(spec.action_spec.discrete_branches)]
    masks = [agent.action_mask[:] for agent in agents] if edges[-1] else []
    if not any(masks):
        return None
    none = [False] * edges[-1]
    matrix = np.array([mask if len(mask) == len(none) else none for mask in masks], bool)
    return [matrix[:, start:stop] for start, stop in pairwise(edges)]


def _sensor(views: list, spec: ObservationSpec) -> np.ndarray:
    for view in views:
        if tuple(view.shape[:]) != spec.shape:
            raise UnityObservationException(
                f"The sensor '{spec.name}' had the shape {spec.shape}, and now has "
                f"{tuple(view.shape)}."
            )
    if not any(view.compression_type for view in views):
        values, size = [view.float_data.data[:] for view in views], math.prod(spec.shape)
        if any(len(row) != size for row in values):
            raise UnityObservationException(f"The sensor '{spec.name}' did not send {size} values.")
        return _finite(values, "observations").reshape(len(views), *spec.shape)
    if all(map(_is_colour, views)):
        return np.array([_pixels(view.compressed_data, spec) for view in views])
    return np.array([rpc_utils._observation_to_np_array(view, spec.shape) for view in views])


def _is_colour(view: Any) -> bool:
    """Whether its channels are the files' first ones, in order. Grey is a mean of three."""
    mapping, channels = view.compressed_channel_mapping[:], view.shape[0]
    plain = [*range(channels), *[-1] * (len(mapping) - channels)]
    return view.compression_type == PNG and (mapping == plain if mapping else channels > 1)


def _pixels(files: bytes, spec: ObservationSpec) -> np.ndarray:
    """Past three channels, the game sends one file after another."""
    (channels, *sides), start = spec.shape, 0
    planes: list[np.ndarray] = []
    while len(planes) < channels and start >= 0:
        file = io.BytesIO(files[start:])
        planes.extend(np.atleast_3d(np.asarray(PngImageFile(file))).transpose(2, 0, 1))
        start = files.find(rpc_utils.PNG_HEADER, start + file.tell())
    if len(planes) < channels or any(list(plane.shape) != sides for plane in planes):
        raise UnityObservationException(f"The sensor '{spec.name}' sent no {spec.shape} image.")
    return np.array(planes[:channels])


def _finite(values: list, source: str) -> np.ndarray:
    array = np.array(values, np.float32)
    if values and not np.isfinite(array).all():
        kind = "NaN" if np.isnan(array).any() else "Infinite"
        raise RuntimeError(f"The {source} provided had {kind} values.")
    return array

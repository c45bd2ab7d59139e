"""The learner's policy as ML-Agents calls it."""

from collections.abc import Iterable, Mapping, Sequence
from threading import Lock

import numpy as np
import torch
from mlagents.trainers.action_info import ActionInfo
from mlagents.trainers.policy import Policy
from mlagents.trainers.settings import NetworkSettings
from mlagents_envs.base_env import ActionTuple, BehaviorSpec, DecisionSteps
from torch import Tensor

from airhockey.learn import policy as learned
from airhockey.learn.rollout import act
from airhockey.learn.spaces import Spaces


class _KeptHere(dict):
    """ML-Agents pickles a policy's outputs for the worker, which has no use for them."""

    def __reduce__(self) -> tuple:
        return dict, ()


class ActingPolicy(Policy):
    """A copy of the learner's policy, which changes only through `load_weights`.

    `failures` is shared with the trainer. ML-Agents would not notice an error on a trainer's
    thread, so it is raised from here, on the main one.
    """

    def __init__(
        self,
        policy: learned.Policy,
        spec: BehaviorSpec,
        network: NetworkSettings,
        seed: int,
        failures: list[Exception],
    ) -> None:
        super().__init__(seed, spec, network)
        # For the few rows of a step, bfloat16 costs more to start than it saves.
        self._policy = policy.frozen_copy(seed).cpu().compute_in(torch.float32)
        self._in_use = Lock()  # A trainer's thread may load weights during play.
        self._failures = failures
        self._memories: dict[tuple[int, int], np.ndarray] = {}  # by worker and agent

    def get_action(self, decision_requests: DecisionSteps, worker_id: int = 0) -> ActionInfo:
        """The output `decisions` has each sensor's rows, and then those for `split_records`."""
        if self._failures:
            raise self._failures[0]
        if not len(decision_requests):
            return ActionInfo.empty()
        spaces, agents = self._policy.spaces, decision_requests.agent_id.tolist()
        rows = observation_rows(decision_requests.obs, spaces)
        allowed = rows[:, spaces.sensed_size :]
        if decision_requests.action_mask:
            allowed -= np.concatenate(decision_requests.action_mask, axis=1)
        before = np.zeros((len(agents), self._policy.memory_size), np.float32)
        keys = [(worker_id, agent) for agent in agents] if before.size else []
        for row, key in enumerate(keys):
            before[row] = self._memories.get(key, 0)
        memory = before.copy()
        try:
            with self._in_use:
                deterministic = self.network_settings.deterministic
                sampled, log_probs = act(self._policy, rows, memory, deterministic)
        except Exception as error:
            self._failures.append(error)
            raise
        self._memories.update(zip(keys, memory, strict=False))

        actions, size = spaces.clipped(sampled), spaces.action_size
        records = np.concatenate([sampled, log_probs[:, None], allowed, before], axis=1)
        return ActionInfo(
            action=None,
            env_action=ActionTuple(actions[:, :size], actions[:, size:]),
            outputs=_KeptHere(decisions=[*decision_requests.obs, records]),
            agent_ids=agents,
        )

    def forget(self, worker_id: int, agents: Iterable[int]) -> None:
        for agent in agents:
            self._memories.pop((worker_id, agent), None)

    def forget_all(self) -> None:
        self._memories.clear()

    def get_weights(self) -> dict[str, Tensor]:
        with self._in_use:
            return self._policy.get_weights()

    def load_weights(self, values: Mapping[str, Tensor]) -> None:
        with self._in_use:
            self._policy.load_weights(values)


def split_records(records: np.ndarray, spaces: Spaces) -> tuple[np.ndarray, ...]:
    """The actions as sampled, their log-probabilities, the masks, and the memory before them."""
    actions = spaces.action_size + len(spaces.branches)
    mask = slice(actions + 1, actions + 1 + sum(spaces.branches))
    return records[:, :actions], records[:, actions], records[:, mask], records[:, mask.stop :]


def observation_rows(sensors: Sequence[np.ndarray], spaces: Spaces) -> np.ndarray:
    """As `Spaces` lays them out, with every action allowed. Bytes are pixels, from 0 to 255."""
    rows, start = np.empty((len(sensors[0]), spaces.row_size), np.float32), 0
    for sensor in sorted(sensors, key=np.ndim):
        columns = rows[:, start : (start := start + sensor[0].size)]
        columns[:] = sensor.reshape(columns.shape)
        if sensor.dtype == np.uint8:
            columns /= 255
    rows[:, start:] = 1
    return rows

"""The learner's policy as ML-Agents calls it, and the trajectories that come back.

ML-Agents spends most of a run on Python work for each agent and step. Both halves are here because
they agree on what a step carries, which is as little as it allows: one row, with the action, its
log-probability, the mask and the memory from before it.
"""

from collections.abc import Mapping, Sequence
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
import torch
from mlagents.trainers.action_info import ActionInfo
from mlagents.trainers.behavior_id_utils import get_global_agent_id
from mlagents.trainers.policy import Policy
from mlagents.trainers.settings import NetworkSettings
from mlagents.trainers.trajectory import Trajectory
from mlagents_envs.base_env import BehaviorSpec, DecisionSteps
from torch import Tensor

from airhockey.learn import policy as learned
from airhockey.learn.experience import Experience
from airhockey.learn.rollout import act
from airhockey.learn.spaces import Spaces

_NO_PREVIOUS_ACTION = np.zeros((1, 0), np.int32)


class _Actions(NamedTuple):
    """Stands in for an ActionTuple, which takes only arrays. Both parts are indexed by agent."""

    continuous: Any
    discrete: Any


class _Rows(list):
    """A matrix as lists, which protobuf reads several times as fast as NumPy's rows."""

    def __init__(self, matrix: np.ndarray) -> None:
        super().__init__(matrix.tolist())
        self.shape = matrix.shape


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
        # ML-Agents clears each agent's memory as its episode ends. It need not also record it.
        self.m_size, self.use_recurrent = policy.memory_size, False

    def get_action(self, decision_requests: DecisionSteps, worker_id: int = 0) -> ActionInfo:
        if self._failures:
            raise self._failures[0]
        if not len(decision_requests):
            return ActionInfo.empty()
        spaces, agents = self._policy.spaces, decision_requests.agent_id.tolist()
        allowed = np.ones((len(agents), sum(spaces.branches)), np.float32)
        if decision_requests.action_mask:
            allowed -= np.concatenate(decision_requests.action_mask, axis=1)
        keys = [get_global_agent_id(worker_id, agent) for agent in agents] if self.m_size else []
        before = self.retrieve_memories(keys).reshape(len(agents), self.m_size)
        rows, memory = _rows(decision_requests.obs, allowed), before.copy()
        try:
            with self._in_use:
                deterministic = self.network_settings.deterministic
                sampled, log_probs = act(self._policy, rows, memory, deterministic)
        except Exception as error:
            self._failures.append(error)
            raise
        self.memory_dict.update(zip(keys, memory, strict=False))

        actions, size = spaces.clipped(sampled), spaces.action_size
        record = np.concatenate([sampled, log_probs[:, None], allowed, before], axis=1)
        return ActionInfo(
            action=None,
            env_action=_Actions(_Rows(actions[:, :size]), _Rows(actions[:, size:].astype(int))),
            # Under keys of their own, the other parts would each cost an object for each agent.
            outputs={"action": _Actions(record, [None] * len(actions))},
            agent_ids=agents,
        )

    def get_weights(self) -> dict[str, Tensor]:
        with self._in_use:
            return self._policy.get_weights()

    def load_weights(self, values: Mapping[str, Tensor]) -> None:
        with self._in_use:
            self._policy.load_weights(values)

    # No network reads the previous action.
    def save_previous_action(self, agent_ids: list[str], action_tuple: Any) -> None:
        pass

    def retrieve_previous_action(self, agent_ids: list[str]) -> np.ndarray:
        return _NO_PREVIOUS_ACTION


def experience_of(trajectory: Trajectory, spaces: Spaces) -> Experience:
    """As stock `ppo` does, it adds the group's reward to the agent's own."""
    steps = trajectory.steps
    sensors = zip(*(step.obs for step in steps), trajectory.next_obs, strict=True)
    records = np.array([step.action.continuous for step in steps])
    actions = spaces.action_size + len(spaces.branches)
    memory = actions + 1 + sum(spaces.branches)
    allowed = np.ones((len(steps) + 1, sum(spaces.branches)), np.float32)
    allowed[:-1] = records[:, actions + 1 : memory]
    rows = _rows([np.array(sensor) for sensor in sensors], allowed)
    return Experience.from_trajectory(
        observations=rows[:-1],
        actions=records[:, :actions],
        log_probs=records[:, actions],
        rewards=np.array([step.reward + step.group_reward for step in steps]),
        final_observation=rows[-1],
        terminated=trajectory.done_reached and not trajectory.interrupted,
        memories=records[:, memory:],
    )


def _rows(sensors: Sequence[np.ndarray], allowed: np.ndarray) -> np.ndarray:
    """As `Spaces` lays them out."""
    ordered = sorted(sensors, key=lambda sensor: sensor.ndim)
    return np.concatenate([*(x.reshape(len(x), -1) for x in ordered), allowed], axis=1)

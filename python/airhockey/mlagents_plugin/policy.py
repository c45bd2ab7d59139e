"""The learner's policy as ML-Agents calls it, and the trajectories that come back.

ML-Agents spends most of a run on Python work for each agent and step. Both halves are here because
they agree on what a step carries, which is as little as it allows.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from mlagents.trainers.action_info import ActionInfo
from mlagents.trainers.policy import Policy
from mlagents.trainers.settings import ConditioningType, NetworkSettings
from mlagents.trainers.trajectory import Trajectory
from mlagents_envs.base_env import BehaviorSpec, DecisionSteps, ObservationType
from onnxruntime import InferenceSession, SessionOptions
from torch import Tensor

from airhockey.config.behavior import TRAINER_TYPE
from airhockey.errors import UserError
from airhockey.learn import policy as learned
from airhockey.learn.experience import Experience
from airhockey.learn.export import sampler_bytes
from airhockey.learn.ppo import DivergedError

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
        self._policy = policy.frozen_copy(seed).cpu().float()
        self._sampler = self._open_sampler()
        self._failures = failures

    def get_action(self, decision_requests: DecisionSteps, worker_id: int = 0) -> ActionInfo:
        if self._failures:
            raise self._failures[0]
        if not len(decision_requests):
            return ActionInfo.empty()
        shape = (len(decision_requests), self._policy.action_size)
        noise = self._policy.random.standard_normal(shape, np.float32)
        inputs = {
            "observations": np.concatenate(decision_requests.obs, axis=1),
            "noise": 0 * noise if self.network_settings.deterministic else noise,
        }
        (sampled,) = self._sampler.run(None, inputs)
        if not np.isfinite(sampled).all():
            problem = "Training diverged: an action is not finite. Try a lower learning_rate."
            self._failures.append(DivergedError(problem))
            raise self._failures[0]
        actions = sampled[:, :-1].clip(-1.0, 1.0)
        return ActionInfo(
            action=None,
            env_action=_Actions(_Rows(actions), _Rows(actions[:, :0])),
            # Under a key of its own, the log-probability would cost an object for each agent.
            outputs={"action": _Actions(sampled, [None] * len(actions))},
            agent_ids=decision_requests.agent_id.tolist(),
        )

    def get_weights(self) -> dict[str, Tensor]:
        return self._policy.get_weights()

    def load_weights(self, values: Mapping[str, Tensor]) -> None:
        """The sampler is swapped whole, so a trainer's thread may call this during play."""
        self._policy.load_weights(values)
        self._sampler = self._open_sampler()

    def _open_sampler(self) -> InferenceSession:
        options = SessionOptions()
        options.intra_op_num_threads = 1  # Waking another would take longer than the work.
        return InferenceSession(sampler_bytes(self._policy), options, ["CPUExecutionProvider"])

    # Previous actions are kept only for discrete ones.
    def save_previous_action(self, agent_ids: list[str], action_tuple: Any) -> None:
        pass

    def retrieve_previous_action(self, agent_ids: list[str]) -> np.ndarray:
        return _NO_PREVIOUS_ACTION


def experience_of(trajectory: Trajectory) -> Experience:
    """As stock `ppo` does, it adds the group's reward to the agent's own."""
    steps = trajectory.steps
    sensors = zip(*(step.obs for step in steps), strict=True)
    sampled = np.array([step.action.continuous for step in steps])
    return Experience.from_trajectory(
        observations=np.concatenate([np.array(sensor) for sensor in sensors], axis=1),
        actions=sampled[:, :-1],
        log_probs=sampled[:, -1],
        rewards=np.array([step.reward + step.group_reward for step in steps]),
        final_observation=np.concatenate(trajectory.next_obs),
        terminated=trajectory.done_reached and not trajectory.interrupted,
    )


def sensor_sizes(name: str, spec: BehaviorSpec, network: NetworkSettings) -> list[int]:
    """The width of each sensor, or a refusal of what the learner cannot train."""
    unsupported = []
    if spec.action_spec.discrete_size:
        unsupported.append("discrete actions")
    elif not spec.action_spec.continuous_size or not spec.observation_specs:
        unsupported.append("no actions or no observations")
    for sensor in spec.observation_specs:
        is_goal = sensor.observation_type == ObservationType.GOAL_SIGNAL
        if len(sensor.shape) > 1:
            kind = "camera or grid" if len(sensor.shape) == 3 else "buffer"
            unsupported.append(f"the {kind} sensor '{sensor.name}' of shape {sensor.shape}")
        elif is_goal and network.goal_conditioning_type != ConditioningType.NONE:
            unsupported.append(f"the goal '{sensor.name}' without `goal_conditioning_type: none`")
    if unsupported:
        raise UserError(
            f"{TRAINER_TYPE} trains vector observations and continuous actions, but the behaviour "
            f"{name} has {', and '.join(unsupported)}. Use `trainer_type: ppo` for it."
        )
    return [int(sensor.shape[0]) for sensor in spec.observation_specs]

"""Cutting the agents' steps into pieces of trajectory, in place of ML-Agents' `AgentManager`.

That one builds a dozen objects for each agent and step, which takes most of a run's time.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from mlagents.trainers import trainer_controller
from mlagents.trainers.action_info import ActionInfo
from mlagents.trainers.agent_processor import AgentManager
from mlagents_envs.base_env import DecisionSteps, TerminalSteps

from airhockey.learn.experience import Experience
from airhockey.learn.spaces import Spaces
from airhockey.mlagents_plugin.policy import ActingPolicy, observation_rows, split_records


@dataclass(slots=True)
class Piece:
    """One agent's consecutive steps. Self-play's wrapper reads it as it would a `Trajectory`."""

    # For each step, what each sensor saw and then the policy's record.
    decisions: list[tuple[np.ndarray, ...]] = field(default_factory=list)
    rewards: list[tuple[float, float]] = field(default_factory=list)  # its own, and its group's
    last_seen: list[np.ndarray] = field(default_factory=list)
    group: int = 0
    # These cover the episode so far, the earlier pieces included.
    episode_steps: int = 0
    episode_return: float = 0.0
    group_return: float = 0.0
    done_reached: bool = False
    interrupted: bool = False
    all_group_dones_reached: bool = False

    def __len__(self) -> int:
        return len(self.rewards)

    @property
    def steps(self) -> np.recarray:
        return np.array(self.rewards, [("reward", float), ("group_reward", float)]).view(
            np.recarray
        )

    def sequel(self) -> "Piece":
        """The empty piece that goes on with the episode."""
        return Piece(
            [], [], [], self.group, self.episode_steps, self.episode_return, self.group_return
        )

    def experience(self, spaces: Spaces) -> Experience:
        """As stock `ppo` does, it adds the group's reward to the agent's own."""
        *seen, records = zip(*self.decisions, strict=True)
        sensors = [_stacked([*rows, last]) for rows, last in zip(seen, self.last_seen, strict=True)]
        actions, log_probs, allowed, memories = split_records(np.array(records), spaces)
        rows = observation_rows(sensors, spaces)
        rows[:-1, spaces.sensed_size :] = allowed
        return Experience.from_trajectory(
            observations=rows[:-1],
            actions=actions,
            log_probs=log_probs,
            rewards=np.array([own + shared for own, shared in self.rewards]),
            final_observation=rows[-1],
            terminated=self.done_reached and not self.interrupted,
            memories=memories,
        )


class Recorder(AgentManager):
    """A piece ends with its episode, or after `time_horizon` steps."""

    policy: ActingPolicy

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._open: defaultdict[int, dict[int, Piece]] = defaultdict(lambda: defaultdict(Piece))

    def add_experiences(
        self,
        decision_steps: DecisionSteps,
        terminal_steps: TerminalSteps,
        worker_id: int,
        previous_action: ActionInfo,
    ) -> None:
        pieces = self._open[worker_id]
        if previous_action.agent_ids:
            decisions = zip(*previous_action.outputs["decisions"], strict=True)
            # After a script's exception, Unity may ask twice for an agent, and plays the last.
            latest = dict(zip(previous_action.agent_ids, decisions, strict=True))
            for agent, decision in latest.items():
                pieces[agent].decisions.append(decision)

        # An agent may end an episode and begin the next in one exchange.
        if len(terminal_steps):
            self._end(terminal_steps, pieces)
            self.policy.forget(worker_id, terminal_steps.agent_id.tolist())
        for row, agent, piece in _reward(decision_steps, pieces):
            if len(piece.rewards) >= self._max_trajectory_length:
                _close(piece, decision_steps, row)
                pieces[agent] = piece.sequel()
                self.trajectory_queue.put(piece)

    def end_episode(self) -> None:
        """The game is being reset, so what the open pieces lead to will never be seen."""
        self._open.clear()
        self.policy.forget_all()

    def _end(self, endings: TerminalSteps, pieces: dict[int, Piece]) -> None:
        ended = _reward(endings, pieces)
        for agent in endings.agent_id.tolist():
            pieces.pop(agent, None)
        playing = {piece.group for piece in pieces.values()} if any(endings.group_id) else set()
        for row, _, piece in ended:
            _close(piece, endings, row)
            piece.done_reached, piece.interrupted = True, bool(endings.interrupted[row])
            piece.all_group_dones_reached = not piece.group or piece.group not in playing
            # ML-Agents leaves the last step out of this figure.
            self._stats_reporter.add_stat("Environment/Episode Length", piece.episode_steps - 1)
            self.trajectory_queue.put(piece)


def record_our_behaviors() -> None:
    """ML-Agents has no hook for this. The policies of other trainers get what they always did."""
    trainer_controller.AgentManager = _manager


def _manager(policy: object, *arguments: Any, **options: Any) -> AgentManager:
    kind = Recorder if isinstance(policy, ActingPolicy) else AgentManager
    return kind(policy, *arguments, **options)


def _reward(
    steps: DecisionSteps | TerminalSteps, pieces: dict[int, Piece]
) -> list[tuple[int, int, Piece]]:
    """Pay each decision that awaits its reward. Returns the row, agent and piece of each."""
    paid = []
    rewards = zip(steps.reward.tolist(), steps.group_reward.tolist(), strict=True)
    rows = zip(steps.agent_id.tolist(), steps.group_id, rewards, strict=True)
    for row, (agent, group, reward) in enumerate(rows):
        piece = pieces.get(agent)
        if piece is not None and len(piece.rewards) < len(piece.decisions):
            piece.rewards.append(reward)
            piece.group = group
            paid.append((row, agent, piece))
    return paid


def _stacked(views: list[np.ndarray]) -> np.ndarray:
    """A camera comes in bytes only at those steps where every agent sends it compressed."""
    if views[0].ndim > 1 and len({view.dtype for view in views}) > 1:
        views = [view / np.float32(255) if view.dtype == np.uint8 else view for view in views]
    return np.array(views)


def _close(piece: Piece, steps: DecisionSteps | TerminalSteps, row: int) -> None:
    piece.last_seen = [sensor[row] for sensor in steps.obs]
    piece.episode_steps += len(piece)
    own, shared = zip(*piece.rewards, strict=True)
    piece.episode_return += sum(own)
    piece.group_return += sum(shared)

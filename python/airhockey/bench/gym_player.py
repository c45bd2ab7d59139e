"""Serves a Gymnasium task to `mlagents-learn` as a Unity build would, one agent in each area.

Its arguments, after `--env-args`, are `--task NAME` and `--history FILE`, for its `History`.
"""

import argparse
import json
import shlex
import sys
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from mlagents_envs.communicator_objects.command_pb2 import RESET
from mlagents_envs.communicator_objects.observation_pb2 import PNG
from mlagents_envs.communicator_objects.unity_message_pb2 import UnityMessageProto
from mlagents_envs.communicator_objects.unity_rl_output_pb2 import UnityRLOutputProto

from airhockey.bench.gym_tasks import TASKS, Task
from airhockey.headless.connection import Connection, TrainerLeft
from airhockey.headless.records import encode_team


@dataclass
class History:
    """A run as the player saw it, which is the same measure for every trainer."""

    times: list[float] = field(default_factory=list)  # of each answer, the goodbye included
    ends: list[int] = field(default_factory=list)  # for each episode, the exchange that ended it
    returns: list[float] = field(default_factory=list)


def write_build(folder: Path) -> Path:
    """A file for `--env`. Only on Linux does ML-Agents launch a script."""
    build = folder / "GymPlayer"
    script = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m {__spec__.name} "$@"\n'
    build.write_text(script, encoding="utf-8")
    build.chmod(0o755)
    return build


class _Records:
    """A message with a record for each agent. Refilling it is quicker than making one."""

    def __init__(self, task: Task, ids: list[int]) -> None:
        self._task, self._message = task, UnityRLOutputProto.ListAgentInfoProto()
        self.agents = [self._message.value.add(id=number) for number in ids]
        kind = {"compression_type": PNG} if len(task.shape) == 3 else {}
        self._sensors = [agent.observations.add(shape=task.shape, **kind) for agent in self.agents]

    def encode(self, state: np.ndarray, rewards: np.ndarray) -> bytes:
        seen = self._task.observe(state)
        rows = zip(self.agents, self._sensors, seen, rewards.tolist(), strict=True)
        for agent, sensor, view, reward in rows:
            agent.reward = reward
            if isinstance(view, bytes):
                sensor.compressed_data = view
            else:
                sensor.float_data.data[:] = view
        for agent, mask in zip(self.agents, self._task.forbidden(state), strict=False):
            agent.action_mask[:] = mask
        return self._message.SerializeToString()


def serve(connection: Connection, name: str, history: History) -> None:
    greeting = connection.greet()
    count, team = greeting.num_areas, f"{name}?team=0"
    task = TASKS[name](count, np.random.default_rng(greeting.seed))
    decisions, announcement = _Records(task, list(range(count))), _announcement(task, team)
    ages, returns = np.zeros((2, count))
    command = connection.exchange(b"").rl_input
    while True:
        endings, rewards, ended = b"", np.zeros(count), np.arange(count)
        if command.command != RESET:
            history.times.append(time.perf_counter())
            rewards, terminated = task.step(_actions(task, command.agent_actions[team].value))
            ages += 1
            returns += rewards
            ended = np.flatnonzero(terminated | (ages >= task.limit))
            if len(ended):
                endings = _endings(task, ended, rewards, terminated)
                history.ends += [len(history.times)] * len(ended)
                history.returns += returns[ended].tolist()
        if len(ended):
            task.state[ended] = task.starts(len(ended))
            ages[ended] = returns[ended] = rewards[ended] = 0
        records = encode_team(team, endings + decisions.encode(task.state, rewards))
        command, announcement = connection.exchange(announcement + records).rl_input, b""


def _announcement(task: Task, team: str) -> bytes:
    message = UnityMessageProto()
    behavior = message.unity_output.rl_initialization_output.brain_parameters.add(brain_name=team)
    behavior.action_spec.num_continuous_actions = task.continuous
    behavior.action_spec.num_discrete_actions = len(task.branches)
    behavior.action_spec.discrete_branch_sizes[:] = task.branches
    return message.SerializeToString()


def _actions(task: Task, agents: Any) -> np.ndarray:
    return np.array(
        [(a.continuous_actions if task.continuous else a.discrete_actions)[:] for a in agents]
    )


def _endings(task: Task, ended: np.ndarray, rewards: np.ndarray, terminated: np.ndarray) -> bytes:
    records = _Records(task, ended.tolist())
    for agent in records.agents:
        agent.done, agent.max_step_reached = True, not terminated[agent.id]
    return records.encode(task.state[ended], rewards[ended])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--mlagents-port", type=int, required=True)
    parser.add_argument("--task", choices=TASKS, required=True)
    parser.add_argument("--history", type=Path, required=True)
    args, history = parser.parse_known_args()[0], History()
    with suppress(TrainerLeft):
        serve(Connection(args.mlagents_port), args.task, history)
    history.times.append(time.perf_counter())
    args.history.write_text(json.dumps(asdict(history)), encoding="ascii")


if __name__ == "__main__":
    main()

"""A player of another game: echo the three numbers of the second sensor, four times an episode.

Half of the agents ask for a decision at each exchange, and the reward comes through their group.
`--at STEP:FAULT` makes it go wrong, where step -1 is before it connects. `--twin` adds a second
behaviour that sees the same, and has a buffer sensor if it is called Buffer.
"""

import argparse
import os
import signal
import sys
import time
from contextlib import suppress
from itertools import count

import numpy as np
from mlagents_envs.communicator_objects.unity_message_pb2 import UnityMessageProto

from airhockey.headless.connection import Connection, TrainerLeft

AGENTS = 64


def add_agent(output, name, number, target, **fields):
    agent = output.rl_output.agentInfos[name].value.add(id=number, group_id=number + 1, **fields)
    for values in ([7.0, 100.0], target):
        agent.observations.add(shape=[len(values)], float_data={"data": values})


def add_twin(output, name, twin):
    output.rl_output.agentInfos[twin].CopyFrom(output.rl_output.agentInfos[name])
    for agent in output.rl_output.agentInfos[twin].value if twin.startswith("Buffer") else []:
        agent.observations[0].shape[:] = [1, 2]
    if output.HasField("rl_initialization_output"):
        behaviors = output.rl_initialization_output.brain_parameters
        behaviors.add(brain_name=twin, action_spec=behaviors[0].action_spec)


def go_wrong(fault, connection):
    if fault == "quit":  # As Unity says goodbye
        connection.exchange(UnityMessageProto(header={"status": 400}).SerializeToString())
    elif fault == "stall":
        time.sleep(600)
    elif fault == "kill":
        os.kill(os.getpid(), signal.SIGKILL)
    sys.exit(0 if fault == "exit" else 1)


def serve(connection, name, twin, fault_step, fault):
    random = np.random.default_rng(0)
    rewards, targets = np.zeros(AGENTS), np.zeros((AGENTS, 3))
    if fault_step == -1:
        go_wrong(fault, connection)
    connection.greet()
    connection.exchange(b"")
    for step in count():
        if step == fault_step and fault == "nan":
            rewards[:] = np.nan
        elif step == fault_step and fault != "old":
            go_wrong(fault, connection)
        message = UnityMessageProto()
        output = message.unity_output
        if step == 0:
            behavior = output.rl_initialization_output.brain_parameters.add(brain_name=name)
            behavior.action_spec.num_continuous_actions = 3
        asking = np.arange(step % 2, AGENTS, 2)
        targets[asking] = random.uniform(-0.7, 0.7, (len(asking), 3))
        for number in asking:
            if step // 2 % 4 == 0 and step > 1:
                add_agent(
                    output, name, number, targets[number], group_reward=rewards[number], done=True
                )
            add_agent(output, name, number, targets[number], group_reward=rewards[number])
        if fault == "old":  # As com.unity.ml-agents 2 describes a camera
            camera = {"name": "Eye", "shape": [8, 8, 3], "dimension_properties": [2, 2, 1]}
            output.rl_output.agentInfos[name].value[0].observations.add(**camera)
        if twin:
            add_twin(output, name, f"{twin}?team=0")
        reply = connection.exchange(message.SerializeToString()).rl_input
        actions = np.array([a.continuous_actions for a in reply.agent_actions[name].value])
        rewards[asking] = -np.square(actions - targets[asking]).sum(axis=1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--mlagents-port", type=int)
    parser.add_argument("--name", default="Echo Game")
    parser.add_argument("--twin")
    parser.add_argument("--at", default="-2:none")
    args = parser.parse_known_args()[0]
    step, fault = args.at.split(":")
    with suppress(TrainerLeft):
        serve(Connection(args.mlagents_port), f"{args.name}?team=0", args.twin, int(step), fault)

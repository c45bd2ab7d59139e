"""A player of another game: echo the three numbers of the second sensor, four times an episode.

Half of the agents ask for a decision at each exchange, and the reward comes through their group.
"""

import sys
from contextlib import suppress
from itertools import count

import numpy as np
from mlagents_envs.communicator_objects.unity_message_pb2 import UnityMessageProto

from airhockey.headless.connection import Connection, TrainerLeft

NAME, AGENTS = "Echo Game?team=0", 64


def add_agent(output, number, target, **fields):
    agent = output.rl_output.agentInfos[NAME].value.add(id=number, group_id=number + 1, **fields)
    for values in ([7.0, 100.0], target):
        agent.observations.add(shape=[len(values)], float_data={"data": values})


def serve(connection):
    random = np.random.default_rng(0)
    rewards, targets = np.zeros(AGENTS), np.zeros((AGENTS, 3))
    connection.greet()
    connection.exchange(b"")
    for step in count():
        message = UnityMessageProto()
        output = message.unity_output
        if step == 0:
            behavior = output.rl_initialization_output.brain_parameters.add(brain_name=NAME)
            behavior.action_spec.num_continuous_actions = 3
        asking = np.arange(step % 2, AGENTS, 2)
        targets[asking] = random.uniform(-0.7, 0.7, (len(asking), 3))
        for number in asking:
            if step // 2 % 4 == 0 and step > 1:
                add_agent(output, number, targets[number], group_reward=rewards[number], done=True)
            add_agent(output, number, targets[number], group_reward=rewards[number])
        reply = connection.exchange(message.SerializeToString()).rl_input
        actions = np.array([a.continuous_actions for a in reply.agent_actions[NAME].value])
        rewards[asking] = -np.square(actions - targets[asking]).sum(axis=1)


if __name__ == "__main__":
    with suppress(TrainerLeft):
        serve(Connection(int(sys.argv[sys.argv.index("--mlagents-port") + 1])))

"""A player with all that a behaviour can have, for two teams.

An episode has four steps. Only the first shows the cue, and the last pays for naming it: on the
camera in branch 0, and on the grid in branch 1. With a goal of 0, branch 1 should be 0. The
player fails if it is sent a forbidden choice.
"""

import argparse
import io
from contextlib import suppress
from itertools import count

import numpy as np
from mlagents_envs.communicator_objects.command_pb2 import RESET
from mlagents_envs.communicator_objects.observation_pb2 import GOAL_SIGNAL, PNG
from mlagents_envs.communicator_objects.unity_message_pb2 import UnityMessageProto
from PIL import Image

from airhockey.headless.connection import Connection, TrainerLeft

AGENTS, STEPS, SIDE = 16, 4, 5
BRANCHES = (3, 2)
FORBIDDEN = [False, False, True, False, False]


def png(pixels):
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


FRAMES = [png(np.full((SIDE, SIDE, 3), colour, np.uint8)) for colour in np.eye(3) * 255]


def add_agent(agents, number, cues, age, **fields):
    """The sensors are a camera, a vector, a grid and a goal."""
    agent = agents.add(id=number, action_mask=FORBIDDEN, **fields)
    colour, cell, goal = cues
    camera = {"compression_type": PNG, "compressed_channel_mapping": [0, 1, 2]}
    frame = FRAMES[2 if age else colour]
    agent.observations.add(shape=[3, SIDE, SIDE], compressed_data=frame, **camera)
    agent.observations.add(shape=[1], float_data={"data": [age / STEPS]})
    grid = [0 if age else 2 * cell - 1] * (SIDE * SIDE)
    agent.observations.add(shape=[1, SIDE, SIDE], float_data={"data": grid})
    agent.observations.add(shape=[1], float_data={"data": [goal]}, observation_type=GOAL_SIGNAL)


def serve(connection, teams):
    random = np.random.default_rng(0)
    connection.greet()
    command = connection.exchange(b"").rl_input
    age, cues = 0, {}
    for exchange in count():
        message = UnityMessageProto()
        output = message.unity_output
        age = 0 if command.command == RESET else age + 1
        for team in teams:
            agents = output.rl_output.agentInfos[team].value
            if exchange == 0:
                spec = output.rl_initialization_output.brain_parameters.add(brain_name=team)
                spec.action_spec.num_continuous_actions = 1
                spec.action_spec.num_discrete_actions = len(BRANCHES)
                spec.action_spec.discrete_branch_sizes[:] = BRANCHES
            for number, action in enumerate(command.agent_actions[team].value):
                first, second = action.discrete_actions
                assert first < 2 and abs(action.continuous_actions[0]) <= 1
                if age == STEPS:
                    colour, cell, goal = cue = cues[team][number]
                    reward = int(first == colour) + int(second == cell & goal) - 1
                    add_agent(agents, number, cue, age, done=True, reward=reward)
            if age % STEPS == 0:
                cues[team] = random.integers(2, size=(AGENTS, 3)).tolist()
            for number, cue in enumerate(cues[team]):
                add_agent(agents, number, cue, age % STEPS)
        age %= STEPS
        command = connection.exchange(message.SerializeToString()).rl_input


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--mlagents-port", type=int)
    parser.add_argument("--teams", nargs="+", default=["Mixed:0", "Mixed:1"])
    args = parser.parse_known_args()[0]
    with suppress(TrainerLeft):
        serve(Connection(args.mlagents_port), [t.replace(":", "?team=") for t in args.teams])

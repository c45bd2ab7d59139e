import numpy as np
import pytest

pytest.importorskip("mlagents_envs")
from mlagents_envs.communicator_objects.unity_rl_input_pb2 import UnityRLInputProto
from mlagents_envs.communicator_objects.unity_rl_output_pb2 import UnityRLOutputProto

from airhockey.headless.records import decode_actions, encode_agents
from airhockey.spec import OBSERVATION_SIZE


@pytest.mark.parametrize("terminal", [False, True])
def test_protobuf_reads_back_what_numpy_wrote(terminal):
    random = np.random.default_rng(0)
    ids = np.array([0, 1, 127, 128, 8191, 16383, 16384, 2**21 - 1])
    observations = random.normal(size=(len(ids), OBSERVATION_SIZE)).astype(np.float32)
    rewards = np.float32([0, 1, -1, 20, 1e-9, -0.02, 1e6, 0])
    interrupted = ids % 2 == 0
    wire = encode_agents(ids, observations, rewards, interrupted if terminal else None)

    agents = UnityRLOutputProto.ListAgentInfoProto.FromString(wire).value
    assert [agent.id for agent in agents] == ids.tolist()
    assert [agent.reward for agent in agents] == rewards.tolist()
    assert [agent.done for agent in agents] == [terminal] * len(ids)
    assert [agent.max_step_reached for agent in agents] == (interrupted & terminal).tolist()
    for agent, expected in zip(agents, observations, strict=True):
        (sensor,) = agent.observations
        assert list(sensor.shape) == [OBSERVATION_SIZE]
        assert list(sensor.float_data.data) == expected.tolist()


@pytest.mark.parametrize("deprecated", [[], [9.0, 9.0]])
def test_actions_are_read_in_order(deprecated):
    expected = np.float32([[0, 0], [-1, 0.25], [0, 1]])
    actions = UnityRLInputProto.ListAgentActionProto()
    for row in expected:
        actions.value.add(continuous_actions=row, vector_actions_deprecated=deprecated)
    np.testing.assert_array_equal(decode_actions(actions), expected)

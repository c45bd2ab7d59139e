"""Agent records and actions in protobuf's wire format, a whole team at a time.

Filling one message per agent in Python would take a hundred times as long as the game. Every
record here has the same length, so numpy can lay out all of them, and they are sent as they lie.
"""

import numpy as np
from mlagents_envs.communicator_objects.agent_info_pb2 import AgentInfoProto
from mlagents_envs.communicator_objects.unity_message_pb2 import UnityMessageProto
from mlagents_envs.communicator_objects.unity_output_pb2 import UnityOutputProto
from mlagents_envs.communicator_objects.unity_rl_input_pb2 import UnityRLInputProto
from mlagents_envs.communicator_objects.unity_rl_output_pb2 import UnityRLOutputProto

from airhockey.spec import ACTION_SIZE, OBSERVATION_SIZE


def _template() -> bytes:
    """A list of one agent in which every field that varies is present, at its full width."""
    agent = AgentInfoProto(reward=1.0, done=True, max_step_reached=True, id=2**14)
    sensor = agent.observations.add(shape=[OBSERVATION_SIZE])
    sensor.float_data.data.extend([0.0] * OBSERVATION_SIZE)
    return UnityRLOutputProto.ListAgentInfoProto(value=[agent]).SerializeToString()


_TEMPLATE = _template()
# Protobuf writes fields in the order of their numbers, each after a one-byte tag.
_REWARD_AT = _TEMPLATE.index(np.float32(1.0).tobytes())
_RECORD = np.dtype(
    {
        "names": ["reward", "done", "interrupted", "id", "observation"],
        "formats": ["<f4", "?", "?", "3u1", ("<f4", OBSERVATION_SIZE)],
        "offsets": [
            _REWARD_AT,
            _REWARD_AT + 5,
            _REWARD_AT + 7,
            _REWARD_AT + 9,
            len(_TEMPLATE) - 4 * OBSERVATION_SIZE,
        ],
    }
)
# An id is a three-byte varint: seven bits a byte, with the top bit set on all but the last.
_VARINT_SHIFTS = np.array([0, 7, 14])
_VARINT_MORE = np.array([0x80, 0x80, 0])


def encode_agents(
    ids: np.ndarray,
    observations: np.ndarray,
    rewards: np.ndarray,
    interrupted: np.ndarray | None = None,
) -> bytes:
    """A serialised `ListAgentInfoProto`: decisions, or terminal steps if given `interrupted`."""
    wire = bytearray(_TEMPLATE * len(ids))
    records = np.frombuffer(wire, _RECORD)
    records["id"] = (ids[:, None] >> _VARINT_SHIFTS) & 0x7F | _VARINT_MORE
    records["observation"] = observations
    records["reward"] = rewards
    records["done"] = interrupted is not None
    records["interrupted"] = False if interrupted is None else interrupted
    return bytes(wire)


def encode_team(name: str, agents: bytes) -> bytes:
    """A serialised `UnityMessageProto` of one team's agents. Such messages merge when joined."""
    entry = _field(1, name.encode()) + _field(2, agents)  # A map's key and value.
    rl_output = _field(UnityRLOutputProto.AGENTINFOS_FIELD_NUMBER, entry)
    output = _field(UnityOutputProto.RL_OUTPUT_FIELD_NUMBER, rl_output)
    return _field(UnityMessageProto.UNITY_OUTPUT_FIELD_NUMBER, output)


def _field(number: int, content: bytes) -> bytes:
    """The tag of a length-delimited field, the length as a varint, and the content."""
    head, length = bytearray([number << 3 | 2]), len(content)
    while length > 0x7F:
        head.append(length & 0x7F | 0x80)
        length >>= 7
    return bytes([*head, length]) + content


def decode_actions(actions: UnityRLInputProto.ListAgentActionProto) -> np.ndarray:
    """The continuous actions, [agent, joint]. They are the last field of each agent's entry."""
    wire = np.frombuffer(actions.SerializeToString(), np.uint8).reshape(len(actions.value), -1)
    return wire[:, -4 * ACTION_SIZE :].copy().view("<f4")

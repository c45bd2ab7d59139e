"""Our reading and writing of a game's messages, against ML-Agents' own."""

from types import SimpleNamespace

import numpy as np
import pytest

pytest.importorskip("mlagents")
from mlagents_envs.base_env import ActionSpec, ActionTuple, BehaviorSpec, ObservationSpec
from mlagents_envs.communicator_objects.agent_info_pb2 import AgentInfoProto
from mlagents_envs.communicator_objects.observation_pb2 import PNG
from mlagents_envs.environment import UnityEnvironment
from mlagents_envs.exception import UnityObservationException
from mlagents_envs.rpc_utils import steps_from_proto
from mlagents_envs.side_channel.side_channel_manager import SideChannelManager

from airhockey.mlagents_plugin.link import QuickEnvironment
from airhockey.mlagents_plugin.wire import read_steps
from tests.mlagents_plugin.mixed_player import png

# Each has its channels, its number of files, and its mapping.
CAMERAS = [
    (3, 1, [0, 1, 2]),
    (3, 1, []),
    (1, 1, []),
    (1, 1, [0, 0, 0]),
    (1, 1, [0, -1, -1]),
    (5, 2, [0, 1, 2, 3, 4, -1]),
    (4, 4, [0, 1, -1, 2, 3, -1, -1, -1, -1, -1, -1, -1]),
]
SHAPES = [(2,), (2, 4, 5), *((channels, 4, 5) for channels, *_ in CAMERAS)]
SPEC = BehaviorSpec([ObservationSpec(s, (), 0, "Eye") for s in SHAPES], ActionSpec(1, (2, 3)))


def agents(random, count):
    for number in range(count):
        done, cut, masked = (random.random(3) < 0.5).tolist()
        agent = AgentInfoProto(id=number, done=done, max_step_reached=cut, group_id=number // 2)
        agent.reward, agent.group_reward = random.random(2)
        agent.action_mask[:] = (random.random(5) < 0.5).tolist() * masked
        for shape in SHAPES[:2]:
            agent.observations.add(shape=shape, float_data={"data": random.random(shape).flat})
        for channels, files, mapping in CAMERAS:
            frames = random.integers(256, size=(files, 4, 5, 3), dtype=np.uint8)
            camera = agent.observations.add(shape=(channels, 4, 5), compression_type=PNG)
            camera.compressed_data = b"".join(map(png, frames))
            camera.compressed_channel_mapping[:] = mapping
        yield agent


@pytest.mark.parametrize("count", [0, 1, 2, 20])
def test_steps_are_read_as_ml_agents_reads_them(count):
    records = [*agents(np.random.default_rng(count), count)]
    for ours, stock in zip(read_steps(records, SPEC), steps_from_proto(records, SPEC), strict=True):
        for mine, theirs in zip(ours.obs, stock.obs, strict=True):
            mine = mine / np.float32(255) if mine.dtype == np.uint8 else mine
            assert (mine.shape, mine.dtype) == (theirs.shape, theirs.dtype)
            np.testing.assert_array_equal(mine, theirs)
        for name in vars(stock).keys() - {"obs", "action_mask"}:
            np.testing.assert_array_equal(getattr(ours, name), getattr(stock, name))
        if masks := getattr(stock, "action_mask", None):
            np.testing.assert_array_equal(np.hstack(ours.action_mask or [0]), np.hstack(masks))
        if count == 20:
            assert [sensor.itemsize for sensor in ours.obs] == [4, 4, 1, 1, 4, 4, 1, 1, 4]


@pytest.mark.parametrize(
    ("spoil", "kind", "named"),
    [
        (lambda seen: seen[0].shape.append(1), UnityObservationException, "'Eye' had the shape"),
        (lambda seen: seen.pop(), UnityObservationException, "9 sensors, and one 8"),
        (lambda seen: seen.add(), UnityObservationException, "9 sensors, and one 10"),
        (lambda seen: seen[0].float_data.data.pop(), UnityObservationException, "'Eye'"),
        (lambda seen: seen[1].float_data.data.__setitem__(0, np.inf), RuntimeError, "Infinite"),
        (
            lambda seen: setattr(seen[7], "compressed_data", seen[2].compressed_data),
            UnityObservationException,
            r"no \(5, 4, 5\) image",
        ),
    ],
)
def test_a_wrong_observation_is_named(spoil, kind, named):
    records = [*agents(np.random.default_rng(0), 6)]
    spoil(records[0].observations)
    with pytest.raises(kind, match=named):
        read_steps(records, SPEC)


@pytest.mark.parametrize(
    ("count", "values", "choices"), [(4, 2, 0), (4, 0, 2), (4, 1, 3), (0, 2, 0)]
)
def test_actions_are_written_as_ml_agents_writes_them(count, values, choices):
    random = np.random.default_rng(0)
    actions = ActionTuple(random.random((4, values)), random.integers(3, size=(4, choices)))
    env = SimpleNamespace(
        _env_state={"Busy": [range(count)], "Idle": [[]]},
        _side_channel_manager=SideChannelManager([]),
        _wrap_unity_input=UnityEnvironment._wrap_unity_input,
    )
    chosen = {"Busy": actions, "Idle": ActionTuple()}
    stock = UnityEnvironment._generate_step_input(env, chosen)
    assert QuickEnvironment._generate_step_input(env, chosen) == stock

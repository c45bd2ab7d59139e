"""Our ONNX model, against stock's export of the same behaviour and against the torch policy."""

import numpy as np
import onnx
import onnxruntime
import pytest
import torch

pytest.importorskip("mlagents")
from mlagents.trainers.policy.torch_policy import TorchPolicy
from mlagents.trainers.settings import EncoderType, NetworkSettings
from mlagents.trainers.torch_entities.model_serialization import ModelSerializer
from mlagents.trainers.torch_entities.networks import SimpleActor
from mlagents_envs.base_env import (
    ActionSpec,
    BehaviorSpec,
    DimensionProperty,
    ObservationSpec,
    ObservationType,
)

from airhockey.learn.export import onnx_bytes
from airhockey.learn.memory import Memory
from airhockey.learn.settings import PPOSettings
from airhockey.mlagents_plugin.behaviors import new_learner, spaces_of
from airhockey.mlagents_plugin.policy import observation_rows

SIDES = {"simple": 20, "nature_cnn": 36, "resnet": 15, "match3": 5, "fully_connected": 2}
CONSTANTS = ("version_number", "memory_size", "_output_shape")
# Each has its sensors, its actions, its memory size and its encoder.
BEHAVIORS = [
    ([(4,)], ActionSpec(0, (3,)), 0, "simple"),
    ([(2,), (3,)], ActionSpec(2, ()), 6, "simple"),
    ([(1, 20, 20)], ActionSpec(0, (2, 1, 4)), 0, "simple"),
    *(
        ([(3, side, side + 4), (4,), (2, side + 2, side), (1,)], ActionSpec(2, (3, 4)), 8, kind)
        for kind, side in ((each.value, SIDES[each.value]) for each in EncoderType)
    ),
]


def spec_of(shapes, actions):
    def sensor(shape):
        plain, image = DimensionProperty.NONE, DimensionProperty.TRANSLATIONAL_EQUIVARIANCE
        return ObservationSpec(shape, (plain, image, image)[: len(shape)], ObservationType(0), "")

    return BehaviorSpec([*map(sensor, shapes)], actions)


def learner_for(shapes, actions, memory, encoder):
    settings = PPOSettings(
        memory_size=memory, vis_encode_type=encoder, normalize=True, precision="float32"
    )
    return new_learner(settings, spaces_of(spec_of(shapes, actions), shapes), 0, "cpu")


def interface(model, batch):
    session = onnxruntime.InferenceSession(model)
    given = {x.name: np.ones([batch, *x.shape[1:]], np.float32) for x in session.get_inputs()}
    outputs = {
        output.name: (output.type, value.shape, output.name.endswith(CONSTANTS) and value.tolist())
        for output, value in zip(session.get_outputs(), session.run(None, given), strict=True)
    }
    return [(x.name, x.type, x.shape) for x in session.get_inputs()], outputs


def delicate_nodes(model):
    """Unity imports only some forms of these, and stock's are known to be among them."""
    return [
        (node.op_type, [*map(bool, node.input)], [*node.attribute])
        for node in sorted(model.graph.node, key=lambda node: node.op_type)
        if node.op_type in ("LSTM", "Multinomial", "ArgMax", "MaxPool", "RandomNormalLike")
    ]


@pytest.mark.filterwarnings("ignore")  # Stock's export gives many.
@pytest.mark.parametrize(("shapes", "actions", "memory", "encoder"), BEHAVIORS)
def test_it_has_the_interface_of_stocks_export(shapes, actions, memory, encoder, tmp_path):
    network = NetworkSettings(normalize=True, vis_encode_type=EncoderType(encoder))
    network.memory = NetworkSettings.MemorySettings(memory_size=memory) if memory else None
    options = {"conditional_sigma": False, "tanh_squash": False}
    policy = TorchPolicy(0, spec_of(shapes, actions), network, SimpleActor, options)
    ModelSerializer(policy).export_policy_model(str(tmp_path / "stock"))
    stock = (tmp_path / "stock.onnx").read_bytes()
    ours = onnx_bytes(learner_for(shapes, actions, memory, encoder), sensors=shapes)

    for batch in 1, 5:
        assert interface(ours, batch) == interface(stock, batch)
    ours, stock = map(onnx.load_from_string, (ours, stock))
    onnx.checker.check_model(ours, full_check=True)
    assert ours.opset_import[0].version == stock.opset_import[0].version
    assert delicate_nodes(ours) == delicate_nodes(stock)


def test_its_samples_follow_the_torch_policy_and_obey_the_masks():
    shapes, count, random = [(1, 5, 5), (2,), (2, 5, 6), (1,)], 4000, np.random.default_rng(0)
    learner = learner_for(shapes, ActionSpec(1, (3, 4)), 8, "match3")
    policy = learner.policy
    policy.choice_head.linear.weight.data *= 400
    policy.continuous_head.linear.weight.data *= 40
    policy.continuous_head.deviation_offset.data.fill_(np.log(0.1))
    onnxruntime.set_seed(0)
    session = onnxruntime.InferenceSession(onnx_bytes(learner, sensors=shapes))
    memory, states = np.zeros((1, policy.memory_size), np.float32), np.zeros((1, 1, 8), np.float32)

    for mask in [1, 1, 1, 1, 1, 1, 1], [0, 1, 1, 1, 0, 1, 1], [0, 0, 1, 1, 0, 0, 1]:
        seen = [random.random((1, *shape), np.float32) for shape in shapes]
        given = {f"obs_{index}": sensor for index, sensor in enumerate(seen)}
        given |= {"action_masks": np.float32([mask]), "recurrent_in": states}
        values, choices, after = session.run(
            ["continuous_actions", "discrete_actions", "recurrent_out"],
            {name: row.repeat(count, 0) for name, row in given.items()},
        )
        row = observation_rows(seen, learner.spaces)
        row[:, -len(mask) :] = mask
        with torch.no_grad():
            expected = policy(torch.tensor(row), Memory(torch.tensor(memory)))
        policy.act(row, memory=memory)
        states = after[:1]

        shares = np.hstack([np.eye(3)[choices[:, 0]], np.eye(4)[choices[:, 1]]]).mean(0)
        chances = torch.cat(expected.discrete.log_probs, 1).exp()[0].numpy()
        assert shares == pytest.approx(chances, abs=0.03)
        assert (shares > 0).tolist() == mask and np.ptp(chances[3:]) > 0.1
        assert values.mean() == pytest.approx(expected.continuous.mean.item(), abs=0.01)
        assert values.std() == pytest.approx(0.1, abs=0.01)
        np.testing.assert_allclose(states[0], memory[:, :8], atol=1e-5)

"""The policy as an ONNX model that Unity ML-Agents can run.

The graph is built directly, so it is the same under every version of torch. Unity copies actions
as they come, so normalisation, noise and clipping are all inside it.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper
from torch import Tensor

from airhockey.files import MODEL_FORMAT, MODEL_FORMAT_KEY, write_atomically
from airhockey.learn.networks import DEVIATION_FLOOR, LEAKY_SLOPE, Actor
from airhockey.learn.normalizer import INPUT_LIMIT, Normalizer
from airhockey.learn.policy import Policy
from airhockey.learn.ppo import PPO

# What ML-Agents' own exporter writes, and so what every Unity inference package reads.
OPSET = 9
IR_VERSION = 4
MLAGENTS_MODEL_VERSION = 3


def export_onnx(
    path: Path,
    learner: PPO,
    metadata: Mapping[str, str] | None = None,
    sensor_sizes: Sequence[int] | None = None,
) -> None:
    """Replace `path` atomically with the model of `onnx_bytes`."""
    write_atomically(path, onnx_bytes(learner, metadata, sensor_sizes))


def onnx_bytes(
    learner: PPO,
    metadata: Mapping[str, str] | None = None,
    sensor_sizes: Sequence[int] | None = None,
) -> bytes:
    """The model, in float32. `sensor_sizes` splits the observations into obs_0, obs_1 and so on."""
    sensor_sizes = sensor_sizes or [learner.observation_size]
    if sum(sensor_sizes) != learner.observation_size:
        raise ValueError(f"Sensors {sensor_sizes} must add up to {learner.observation_size}.")
    sensors = {f"obs_{index}": ["batch", int(size)] for index, size in enumerate(sensor_sizes)}

    graph = _Graph()
    inputs = _normalize(graph, learner.model.normalizer, graph.add("Concat", *sensors, axis=1))
    means, deviations = _gaussian(graph, learner.model.networks.actor, inputs)
    noise = graph.add("Mul", graph.add("RandomNormalLike", means), deviations)
    actions = {
        "continuous_actions": graph.add("Add", means, noise),
        "deterministic_continuous_actions": means,
    }
    constants = {
        "version_number": MLAGENTS_MODEL_VERSION,
        "memory_size": 0,
        "continuous_action_output_shape": learner.action_size,
    }
    outputs: dict[str, list] = {}
    for name, value in constants.items():
        outputs[graph.add("Identity", np.array([value], np.float32), output=name)] = [1]
    for name, unclipped in actions.items():
        clipped = graph.add("Clip", unclipped, min=-1.0, max=1.0, output=name)
        outputs[clipped] = ["batch", learner.action_size]

    model = graph.model(sensors, outputs)
    helper.set_model_props(model, {**(metadata or {}), MODEL_FORMAT_KEY: MODEL_FORMAT})
    return model.SerializeToString()


def sampler_bytes(policy: Policy) -> bytes:
    """`Policy.act` as a model, which for a few rows takes a fraction of torch's time.

    From `observations` and standard normal `noise`, it gives each row's unclipped action followed
    by its log-probability. The policy must be in float32.
    """
    graph = _Graph()
    inputs = _normalize(graph, policy.normalizer, "observations")
    means, deviations = _gaussian(graph, policy.actor, inputs)
    actions = graph.add("Add", means, graph.add("Mul", "noise", deviations))
    squares = graph.add("Mul", graph.add("Mul", "noise", "noise"), np.array([-0.5], np.float32))
    scales = graph.add("Log", graph.add("Mul", deviations, np.sqrt([2 * np.pi], dtype=np.float32)))
    log_probs = graph.add("ReduceSum", graph.add("Sub", squares, scales), axes=[1])
    sampled = graph.add("Concat", actions, log_probs, axis=1)
    size = policy.action_size
    given = {"observations": ["batch", policy.observation_size], "noise": ["batch", size]}
    return graph.model(given, {sampled: ["batch", size + 1]}).SerializeToString()


class _Graph:
    """Nodes in the order of execution. A value is known by its name."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def add(
        self, operator: str, *inputs: str | Tensor | np.ndarray, output: str = "", **attributes: Any
    ) -> str:
        """Append a node and return its output. Inputs that are arrays become constants."""
        output = output or f"{operator}_{len(self.nodes)}"
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def model(self, inputs: Mapping[str, list], outputs: Mapping[str, list]) -> onnx.ModelProto:
        """Both map names to shapes."""
        return helper.make_model(
            helper.make_graph(
                self.nodes, "policy", _declare(inputs), _declare(outputs), self.constants
            ),
            producer_name="airhockey",
            ir_version=IR_VERSION,
            opset_imports=[helper.make_opsetid("", OPSET)],
        )

    def _constant(self, value: Tensor | np.ndarray) -> str:
        array = value.numpy(force=True) if isinstance(value, Tensor) else value
        self.constants.append(numpy_helper.from_array(array, f"constant_{len(self.constants)}"))
        return self.constants[-1].name


def _declare(shapes: Mapping[str, list]) -> list[onnx.ValueInfoProto]:
    return [
        helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)
        for name, shape in shapes.items()
    ]


def _normalize(graph: _Graph, normalizer: Normalizer, values: str) -> str:
    if normalizer.columns:
        values = graph.add("Gather", values, np.array(normalizer.columns, np.int64), axis=1)
    if normalizer.moments is not None:
        values = graph.add("Sub", values, normalizer.moments.mean)
        values = graph.add("Div", values, normalizer.moments.deviation)
        values = graph.add("Clip", values, min=-INPUT_LIMIT, max=INPUT_LIMIT)
    return values


def _gaussian(graph: _Graph, actor: Actor, hidden: str) -> tuple[str, str]:
    """The means and the deviations."""
    head = actor.perceptron.head
    for layer in actor.perceptron.hidden_layers:
        hidden = graph.add("Gemm", hidden, layer.weight, layer.bias, transB=1)
        hidden = _activate(graph, actor.perceptron.activation, hidden)

    def outputs(first: int) -> str:
        rows = slice(first, first + actor.action_size)
        return graph.add("Gemm", hidden, head.weight[rows], head.bias[rows], transB=1)

    if not actor.tanh_softplus:
        return outputs(0), graph.add("Exp", actor.deviation_offset)
    raw = graph.add("Add", outputs(actor.action_size), actor.deviation_offset)
    floor = np.array([DEVIATION_FLOOR], np.float32)
    return graph.add("Tanh", outputs(0)), graph.add("Add", graph.add("Softplus", raw), floor)


def _activate(graph: _Graph, activation: str, hidden: str) -> str:
    if activation == "swish":
        return graph.add("Mul", hidden, graph.add("Sigmoid", hidden))
    if activation == "leaky_relu":
        return graph.add("LeakyRelu", hidden, alpha=LEAKY_SLOPE)
    return graph.add({"relu": "Relu", "tanh": "Tanh"}[activation], hidden)

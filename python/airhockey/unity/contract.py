"""What ML-Agents' inference in Unity needs of a model, beyond what playing it here needs."""

from collections.abc import Iterator

import numpy as np
import onnx

from airhockey.errors import UserError
from airhockey.inference import (
    ACTIONS,
    API_VERSION,
    CONTINUOUS,
    MEMORY_IN,
    MEMORY_OUT,
    OBSERVATIONS,
)
from airhockey.learn.operators import OPERATORS, OPSETS
from airhockey.players.network import Network
from airhockey.spec import ACTION_SIZE

_OPSETS = range(7, 26)
_ROWS = 3


def check_contract(network: Network, model: bytes) -> None:
    if problem := next(_problems(network, model), None):
        raise UserError(
            f"Unity cannot run {network.name}: {problem}. "
            "Give a model that airhockey train or mlagents-learn exported."
        )


def _problems(network: Network, model: bytes) -> Iterator[str]:
    """Each check relies on those before it."""
    parsed = onnx.load_model_from_string(model)
    for opset in parsed.opset_import:
        if opset.domain in ("", "ai.onnx") and opset.version not in _OPSETS:
            yield f"its opset is {opset.version}, outside {_OPSETS[0]} to {_OPSETS[-1]}"
    if foreign := _foreign_operators(parsed.graph):
        yield f"it needs the ONNX operator {', '.join(sorted(foreign))}"
    session = network.session
    for name, tensor in session.inputs.items():
        if tensor.element != "float":
            yield f"{name} takes {tensor.element}, not float32"
        if tensor.batch is not None:
            yield f"the batch of {name} is fixed at {tensor.batch}"

    constants = {
        "version_number": API_VERSION,
        "memory_size": network.memory_size,
        "continuous_action_output_shape": ACTION_SIZE,
    }
    actions = [CONTINUOUS, ACTIONS]
    names = [*constants, *actions, *[MEMORY_OUT] * bool(network.memory_size)]
    if missing := [name for name in names if name not in session.outputs]:
        yield f"it lacks the outputs {', '.join(missing)}"
    blank = {
        OBSERVATIONS: np.zeros((_ROWS, network.width), np.float32),
        MEMORY_IN: network.blank_memory(_ROWS),
    }
    values = session.run(names, {name: blank[name] for name in session.inputs})
    for name, value in zip(names, values, strict=True):
        if value.dtype != np.float32:
            yield f"{name} is {value.dtype}, not float32"
        if name in constants and value.ravel().tolist() != [constants[name]]:
            yield f"{name} is {value.tolist()}, not [{constants[name]}]"
        if name in actions and value.shape != (_ROWS, ACTION_SIZE):
            yield f"{name} has shape {value.shape} for {_ROWS} agents"


def _foreign_operators(graph: onnx.GraphProto) -> set[str]:
    """`OPERATORS` says nothing of those that ONNX gained after `OPSETS`, so they pass."""
    schemas = onnx.defs.get_all_schemas_with_history()
    later = {schema.name for schema in schemas if schema.since_version > OPSETS[-1]}
    later -= {schema.name for schema in schemas if schema.since_version <= OPSETS[-1]}
    return {node.op_type for node in graph.node} - OPERATORS - later

"""Running an ONNX model: with ONNX Runtime, or with NumPy on a Python too new to have it."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np

# As ML-Agents names a model's tensors, for the code that writes models and that which reads them.
MASK, MEMORY_IN, MEMORY_OUT = "action_masks", "recurrent_in", "recurrent_out"
CONTINUOUS, DISCRETE, BEST = "continuous_actions", "discrete_actions", "deterministic_"
OBSERVATIONS, ACTIONS = "obs_0", BEST + CONTINUOUS
API_VERSION = 3  # in the output `version_number`


@dataclass(frozen=True)
class Input:
    element: str  # as ONNX names it: float, float16, double and so on
    batch: int | None  # None where any will do
    shape: list  # without the batch

    @classmethod
    def of(cls, element: str, sizes: list) -> "Input":
        fixed = bool(sizes) and isinstance(sizes[0], int) and sizes[0] > 0
        return cls(element, sizes[0] if fixed else None, sizes[1:])


@dataclass(frozen=True)
class Session:
    metadata: Mapping[str, str]
    inputs: Mapping[str, Input]
    outputs: list[str]
    run: Callable[[list[str], dict[str, np.ndarray]], list[np.ndarray]]  # the outputs named


def open_session(model: bytes) -> Session:
    return (_in_onnxruntime if find_spec("onnxruntime") else _in_numpy)(model)


def _in_onnxruntime(model: bytes) -> Session:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4  # Failures are raised, and need no second copy in the log.
    # Spinning threads would take the core that the simulator or the other player needs next.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # torch and NumPy obey this. ONNX Runtime would start a thread for each core in every worker.
    if os.environ.get("OMP_NUM_THREADS") == "1":
        options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    return Session(
        session.get_modelmeta().custom_metadata_map,
        {
            tensor.name: Input.of(tensor.type.removeprefix("tensor(").rstrip(")"), tensor.shape)
            for tensor in session.get_inputs()
        },
        [tensor.name for tensor in session.get_outputs()],
        session.run,
    )


def _in_numpy(model: bytes) -> Session:
    import onnx
    from onnx.reference import ReferenceEvaluator
    from onnx.utils import Extractor

    onnx.checker.check_model(model)
    whole = onnx.load_model_from_string(model)
    types = {tensor.name: tensor.type.tensor_type for tensor in whole.graph.input}
    inputs = {
        name: Input.of(
            onnx.TensorProto.DataType.Name(kind.elem_type).lower(),
            [size.dim_value for size in kind.shape.dim],
        )
        for name, kind in types.items()
    }

    @cache
    def evaluator(*outputs: str) -> Any:
        """It runs every node that it is given, so it is given only those behind the outputs."""
        return ReferenceEvaluator(Extractor(whole).extract_model(list(inputs), list(outputs)))

    def run(outputs: list[str], given: dict[str, np.ndarray]) -> list[np.ndarray]:
        with np.errstate(all="ignore"):  # Its sigmoid overflows in the half that it discards.
            return evaluator(*outputs).run(None, given)

    metadata = {entry.key: entry.value for entry in whole.metadata_props}
    return Session(metadata, inputs, [tensor.name for tensor in whole.graph.output], run)

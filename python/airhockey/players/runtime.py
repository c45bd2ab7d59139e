"""Running an ONNX model: with ONNX Runtime, or with NumPy on a Python too new to have it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Session:
    metadata: Mapping[str, str]
    input_shapes: Mapping[str, list]  # without the batch
    outputs: list[str]
    run: Callable[[str, dict[str, np.ndarray]], np.ndarray]  # one output, from the inputs


def open_session(model: bytes) -> Session:
    return (_in_onnxruntime if find_spec("onnxruntime") else _in_numpy)(model)


def _in_onnxruntime(model: bytes) -> Session:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4  # Failures are raised, and need no second copy in the log.
    # Spinning threads would take the core that the simulator or the other player needs next.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    return Session(
        session.get_modelmeta().custom_metadata_map,
        {tensor.name: tensor.shape[1:] for tensor in session.get_inputs()},
        [tensor.name for tensor in session.get_outputs()],
        lambda output, inputs: session.run([output], inputs)[0],
    )


def _in_numpy(model: bytes) -> Session:
    import onnx
    from onnx.reference import ReferenceEvaluator
    from onnx.utils import Extractor

    onnx.checker.check_model(model)
    whole = onnx.load_model_from_string(model)
    shapes = {
        tensor.name: [size.dim_value for size in tensor.type.tensor_type.shape.dim[1:]]
        for tensor in whole.graph.input
    }

    @cache
    def evaluator(output: str) -> Any:
        """It runs every node that it is given, so it is given only those behind the output."""
        return ReferenceEvaluator(Extractor(whole).extract_model(list(shapes), [output]))

    def run(output: str, inputs: dict[str, np.ndarray]) -> np.ndarray:
        with np.errstate(all="ignore"):  # Its sigmoid overflows in the half that it discards.
            return evaluator(output).run(None, inputs)[0]

    metadata = {entry.key: entry.value for entry in whole.metadata_props}
    return Session(metadata, shapes, [tensor.name for tensor in whole.graph.output], run)

"""From a torch module to an ONNX model that Unity imports, and that was seen to act alike."""

import io
import threading
import warnings
from collections.abc import Callable, Mapping, Sequence
from unittest.mock import patch

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from airhockey.errors import UserError
from airhockey.files import MODEL_FORMAT, MODEL_FORMAT_KEY
from airhockey.inference import API_VERSION, open_session
from airhockey.learn.operators import OPERATORS, OPSETS

# Rounding in float32 stays far below this, in actions between -1 and 1.
TOLERANCE = 1e-3
TRIAL_ROWS = 64
# Other sizes and values than were traced, so that a branch on either is likely to show.
_TRIALS = (slice(None), slice(0, 1), slice(1, 2), slice(3, 8), slice(-1, None))
# torch's newer exporter writes only opsets that are too new, and needs one more package.
_BY_TRACING: dict = {"dynamo": False} if torch.__version__ >= "2.5" else {}
_exporter = threading.Lock()  # It keeps its state in globals.
# When an opset will not do, torch prints its whole graph from C++, and has no switch for that.
_no_graph_dump = patch.object(torch._C, "_jit_onnx_log", lambda *words: None, create=True)

Arrays = dict[str, np.ndarray]


class ExportError(UserError):
    """A policy has no ONNX model that would play as it does."""


def traced_model(
    module: nn.Module,
    inputs: Mapping[str, Tensor],
    outputs: Mapping[str, Sequence[int]],
    constants: Mapping[str, Sequence],
    metadata: Mapping[str, str],
    subject: str,
) -> bytes:
    """`module` takes the inputs and returns the outputs, whose shapes leave out the batch.

    `constants` are further outputs, and `subject` names the policy in messages.
    """
    model = _in_the_lowest_opset(module, inputs, list(outputs), subject)
    graph = model.graph
    if foreign := {node.op_type for node in graph.node} - OPERATORS:
        raise ExportError(
            f"{subject} cannot be exported: it needs the ONNX operator "
            f"{', '.join(sorted(foreign))}, which Unity does not import."
        )

    # Unity wants every sensor to have its input, also one that the policy does not read.
    kinds = {output.name: output.type.tensor_type.elem_type for output in graph.output}
    del graph.input[:], graph.output[:]
    for name, example in inputs.items():
        graph.input.append(_declare(name, ["batch", *example.shape[1:]]))
    for name, value in {"version_number": [API_VERSION], **constants}.items():
        array = np.array(value, np.float32)
        graph.initializer.append(onnx.numpy_helper.from_array(array, f"{name}_value"))
        graph.node.append(onnx.helper.make_node("Identity", [f"{name}_value"], [name]))
        graph.output.append(_declare(name, array.shape))
    for name, shape in outputs.items():
        graph.output.append(_declare(name, ["batch", *shape], kinds[name]))
    model.producer_name, model.producer_version = "airhockey", ""
    onnx.helper.set_model_props(model, {**metadata, MODEL_FORMAT_KEY: MODEL_FORMAT})
    return model.SerializeToString()


def compare(
    model: bytes,
    inputs: Arrays,
    outputs: list[str],
    gap: Callable[[slice, Arrays], float],
    subject: str,
) -> None:
    """Run the model on parts of `inputs`. `gap` says how far its outputs lie from torch's."""
    try:
        run = open_session(model).run
        trials = [run(outputs, {name: x[rows] for name, x in inputs.items()}) for rows in _TRIALS]
    except Exception as error:  # The runtimes' errors share no narrower base class.
        raise ExportError(f"{subject} gave an ONNX model that does not run: {error}") from None
    for rows, results in zip(_TRIALS, trials, strict=True):
        if not (distance := gap(rows, dict(zip(outputs, results, strict=True)))) <= TOLERANCE:
            raise ExportError(
                f"{subject} acts otherwise in ONNX than in torch, by {distance:.3g}. Export "
                "records one pass, so it misses an `if` on a tensor's values or on the number of "
                "rows, NumPy, `.item()`, random numbers, and state that changes between calls."
            )


def largest_difference(first: np.ndarray, second: np.ndarray) -> float:
    return float(np.abs(first - second).max(initial=0)) if first.shape == second.shape else np.inf


def _in_the_lowest_opset(
    module: nn.Module, inputs: Mapping[str, Tensor], outputs: list[str], subject: str
) -> onnx.ModelProto:
    examples = tuple(example[:2] for example in inputs.values())
    with torch.no_grad():
        module(*examples)  # The module's own errors keep their tracebacks.
    for opset in OPSETS:
        content = io.BytesIO()
        try:
            with _exporter, _no_graph_dump, torch.no_grad(), warnings.catch_warnings():
                warnings.simplefilter("ignore")  # They guess at what `compare` finds out.
                torch.onnx.export(
                    module,
                    examples,
                    content,  # type: ignore[arg-type]
                    input_names=list(inputs),
                    output_names=outputs,
                    opset_version=opset,
                    dynamic_axes={name: {0: "batch"} for name in inputs},
                    **_BY_TRACING,
                )
        except RuntimeError as error:
            problem = str(error).strip().partition("\n")[0].partition(" Please ")[0]
        else:
            return onnx.load_model_from_string(content.getvalue())
    raise ExportError(f"{subject} cannot be exported to ONNX: {problem}")


def _declare(name: str, shape: Sequence, kind: int = onnx.TensorProto.FLOAT) -> onnx.ValueInfoProto:
    return onnx.helper.make_tensor_value_info(name, kind, shape)

"""Small ONNX models for tests, made without torch, and a Python player with memory."""

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from airhockey.spec import OBSERVATION_NAMES, OBSERVATION_SIZE

TIMED = """
import numpy as np

class Mine:
    age = 0

    def act(self, observations, served):
        self.age = np.where(served, 0, self.age + 1)
        return np.stack([np.sin(self.age / 7), observations[:, 6]], axis=1)
"""


def chasing_weights(gain=4.0):
    """A linear policy that swings at the puck."""
    weights = np.zeros((OBSERVATION_SIZE, 2), np.float32)
    weights[OBSERVATION_NAMES.index("mallet_to_puck_y"), 0] = gain
    weights[OBSERVATION_NAMES.index("mallet_to_puck_x"), 1] = -gain
    return weights


def write_model(path, weights=None, output="deterministic_continuous_actions", **metadata):
    weights = np.float32(chasing_weights() if weights is None else weights)
    inputs, actions = weights.shape
    graph = helper.make_graph(
        [helper.make_node("MatMul", ["obs_0", "weights"], [output])],
        "policy",
        [helper.make_tensor_value_info("obs_0", TensorProto.FLOAT, ["batch", inputs])],
        [helper.make_tensor_value_info(output, TensorProto.FLOAT, ["batch", actions])],
        [numpy_helper.from_array(weights, "weights")],
    )
    model = helper.make_model(graph, ir_version=4, opset_imports=[helper.make_opsetid("", 9)])
    helper.set_model_props(model, metadata)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(model.SerializeToString())
    return path

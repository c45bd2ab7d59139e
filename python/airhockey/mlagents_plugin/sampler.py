"""The policy as the plugin runs it, built from the parts of the exported model."""

import numpy as np
from onnx import helper
from onnxruntime import InferenceSession, SessionOptions

from airhockey.learn.export import IR_VERSION, OPSET, _declare, _gaussian, _Graph, _normalize
from airhockey.learn.policy import Policy


def sampler_of(policy: Policy) -> InferenceSession:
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
    made = _declare({sampled: ["batch", size + 1]})
    whole = helper.make_graph(graph.nodes, "sampler", _declare(given), made, graph.constants)
    opsets = [helper.make_opsetid("", OPSET)]
    model = helper.make_model(whole, ir_version=IR_VERSION, opset_imports=opsets)
    options = SessionOptions()
    options.intra_op_num_threads = 1  # Waking another would take longer than the work.
    return InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])

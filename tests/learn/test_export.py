from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
import torch

from airhockey.learn.checkpoint import load_checkpoint
from airhockey.learn.export import export_onnx, onnx_bytes
from tests.learn.probes import Echo, new_learner, trained

SAMPLES = Path(__file__).parent / "samples"
# Wide enough to reach the limits on the inputs and on the actions.
OBSERVATIONS = np.random.default_rng(0).normal(2, 2, (200, 3)).astype(np.float32)


def run(model, output, *sensors):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    inputs = {f"obs_{index}": sensor for index, sensor in enumerate(sensors)}
    return onnxruntime.InferenceSession(model, options).run([output], inputs)[0]


def best_actions(learner):
    return learner.policy.act(OBSERVATIONS, deterministic=True)[0].clip(-1, 1)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"activation": "swish", "shared_critic": True, "actor_layers": (16, 8)},
        {"activation": "tanh", "normalize": False},
        {"activation": "leaky_relu", "policy_head": "tanh_softplus", "observation_columns": (2, 0)},
        {"actor_layers": ()},
    ],
    ids=str,
)
def test_onnxruntime_agrees_with_torch(changes):
    learner = trained(Echo(), 8, **changes)
    model = onnx_bytes(learner)
    onnx.checker.check_model(onnx.load_from_string(model), full_check=True)
    actions = run(model, "deterministic_continuous_actions", OBSERVATIONS)
    assert actions == pytest.approx(best_actions(learner), abs=1e-5)


def test_a_policy_trained_in_bfloat16_plays_alike_in_float32():
    learner = trained(Echo(), 8, precision="bfloat16")
    actions = run(onnx_bytes(learner), "deterministic_continuous_actions", OBSERVATIONS)
    assert actions == pytest.approx(best_actions(learner), abs=0.02)


@pytest.mark.parametrize("head", ["linear", "tanh_softplus"])
def test_sampled_actions_have_the_policys_noise(head):
    learner = trained(Echo(), 8, policy_head=head, initial_deviation=0.15)
    repeated = np.full((20000, 3), 2.2, np.float32)
    with torch.no_grad():
        gaussian = learner.policy(torch.from_numpy(repeated[:1]))
        means, deviations = (
            gaussian.mean.numpy().ravel(),
            gaussian.log_deviation.exp().numpy().ravel(),
        )
    actions = run(onnx_bytes(learner), "continuous_actions", repeated)
    assert actions.mean(axis=0) == pytest.approx(means, abs=0.01)
    assert actions.std(axis=0) == pytest.approx(deviations, rel=0.04)


def test_sampled_actions_are_clipped():
    model = onnx_bytes(new_learner(Echo(), initial_deviation=5))
    actions = run(model, "continuous_actions", OBSERVATIONS)
    assert (actions.min(), actions.max()) == (-1, 1)


def test_each_sensor_is_an_input():
    learner = trained(Echo(), 8)
    model = onnx_bytes(learner, sensors=[(1,), (2,)])
    sensors = OBSERVATIONS[:, :1], OBSERVATIONS[:, 1:]
    actions = run(model, "deterministic_continuous_actions", *sensors)
    assert actions == pytest.approx(best_actions(learner), abs=1e-5)
    with pytest.raises(ValueError, match="do not add up"):
        onnx_bytes(learner, sensors=[(2,), (2,)])


def test_the_file_holds_what_unity_looks_for(tmp_path):
    path = tmp_path / "Echo.onnx"
    export_onnx(path, new_learner(Echo()), {"task": "echo"})
    session = onnxruntime.InferenceSession(str(path))
    ports = session.get_inputs() + session.get_outputs()
    assert {port.type for port in ports} == {"tensor(float)"}
    assert {port.name: port.shape for port in ports} == {
        "obs_0": ["batch", 3],
        "version_number": [1],
        "memory_size": [1],
        "continuous_action_output_shape": [1],
        "continuous_actions": ["batch", 2],
        "deterministic_continuous_actions": ["batch", 2],
    }
    constants = ["version_number", "memory_size", "continuous_action_output_shape"]
    assert np.ravel(session.run(constants, {"obs_0": OBSERVATIONS[:1]})).tolist() == [3, 0, 2]
    assert session.get_modelmeta().custom_metadata_map == {"airhockey.format": "1", "task": "echo"}
    assert [opset.version for opset in onnx.load(path).opset_import] == [9]


def test_the_stored_sample_checkpoint_and_model_still_play_alike():
    learner = load_checkpoint(SAMPLES / "format-1.pt").learner()
    stored = run(str(SAMPLES / "format-1.onnx"), "deterministic_continuous_actions", OBSERVATIONS)
    assert stored == pytest.approx(best_actions(learner), abs=1e-5)

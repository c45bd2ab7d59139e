"""The policy as an ONNX model with the inputs and outputs that Unity ML-Agents looks for.

Unity copies actions as they come, so normalisation, noise and clipping are all inside the model.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from airhockey.files import write_atomically
from airhockey.inference import BEST, CONTINUOUS, DISCRETE, MASK, MEMORY_IN, MEMORY_OUT
from airhockey.learn.checks import DivergedError, all_finite
from airhockey.learn.hardware import seeded
from airhockey.learn.memory import Memory
from airhockey.learn.policy import Policy
from airhockey.learn.ppo import PPO
from airhockey.learn.spaces import Shape, vector_and_images
from airhockey.learn.tracing import TRIAL_ROWS, Arrays, compare, largest_difference, traced_model


def export_onnx(
    path: Path,
    learner: PPO,
    metadata: Mapping[str, str] | None = None,
    sensors: Sequence[Shape] | None = None,
) -> None:
    """Write the learner's policy as an ONNX model for Unity, once it is seen to act the same.

    Args:
        path: the file, which is replaced whole or not at all.
        learner: the learner whose policy is exported.
        metadata: text to store in the model, by name.
        sensors: the shapes of the inputs obs_0, obs_1 and so on. By default they are the vector
            and then the images.
    """
    write_atomically(path, onnx_bytes(learner, metadata, sensors))


def onnx_bytes(
    learner: PPO, metadata: Mapping[str, str] | None = None, sensors: Sequence[Shape] | None = None
) -> bytes:
    """The model, in float32, once it has been seen to act as the torch policy does.

    `sensors` has the shapes of obs_0, obs_1 and so on. By default they are the vector and then
    the images.
    """
    settings, spaces = learner.settings, learner.spaces
    if sensors is None:
        sensors = [(spaces.observation_size,)] * bool(spaces.observation_size) + [*spaces.images]
    if vector_and_images(sensors) != (spaces.observation_size, spaces.images):
        raise ValueError(f"The sensors {sensors} do not add up to {spaces}.")
    if not all_finite(learner.policy.state_dict().values()):
        raise DivergedError("a weight", settings)

    parts = [str(code) for n, code in settings.code().items() if n in ("network", "policy_head")]
    subject = f"The policy with {' and '.join(parts)}" if parts else "The policy"
    with torch.device("cpu") as cpu, seeded(np.random.default_rng(0), cpu):
        model = _UnityModel(learner.policy.frozen_copy(0).cpu().compute_in(torch.float32), sensors)
        inputs, outputs = model.trial_inputs(), model.outputs()
        content = traced_model(model, inputs, outputs, model.constants(), metadata or {}, subject)
        arrays = {name: tensor.numpy() for name, tensor in inputs.items()}
        compare(
            content,
            arrays,
            [name for name in outputs if name not in (CONTINUOUS, DISCRETE)],
            lambda rows, results: model.gap({n: x[rows] for n, x in arrays.items()}, results),
            subject,
        )
    return content


class _UnityModel(nn.Module):
    def __init__(self, policy: Policy, sensors: Sequence[Shape]) -> None:
        super().__init__()
        self.policy, self.spaces = policy, policy.spaces
        self.memory_size = policy.settings.memory_size
        self.sensors = {f"obs_{index}": shape for index, shape in enumerate(sensors)}
        self.vectors = [name for name, shape in self.sensors.items() if len(shape) == 1]
        self.images = [name for name in self.sensors if name not in self.vectors]
        self.input_names = [*self.sensors, *[MASK] * bool(self.spaces.branches)]
        self.input_names += [MEMORY_IN] * bool(self.memory_size)
        self.eval()

    def forward(self, *tensors: Tensor) -> tuple[Tensor, ...]:
        policy, size = self.policy, self.spaces.action_size
        given = dict(zip(self.input_names, tensors, strict=True))
        inputs = [given[name] for name in self.images]
        if self.vectors:
            inputs.insert(0, policy.normalizer(torch.cat([given[n] for n in self.vectors], 1)))
        memory = Memory(given[MEMORY_IN].flatten(1)) if self.memory_size else None
        features, states = policy.actor(inputs, memory)

        results = []
        if size:
            values = policy.continuous_distribution(features)
            results += [values.sample().clamp(-1.0, 1.0), values.mode.clamp(-1.0, 1.0)]
        if policy.choice_head is not None:
            choices = policy.choice_head(features, given[MASK])
            results += [choices.sample(), choices.mode]
        if self.memory_size:
            results.append(states.unsqueeze(1))
        return tuple(results)

    def outputs(self) -> dict[str, list[int]]:
        """The shapes of what `forward` returns, without the batch."""
        sizes = {CONTINUOUS: self.spaces.action_size, DISCRETE: len(self.spaces.branches)}
        shapes = {
            kind + name: [size] for name, size in sizes.items() if size for kind in ("", BEST)
        }
        return shapes | ({MEMORY_OUT: [1, self.memory_size]} if self.memory_size else {})

    def constants(self) -> dict[str, list]:
        constants: dict[str, list] = {"memory_size": [self.memory_size]}
        if self.spaces.action_size:
            constants["continuous_action_output_shape"] = [self.spaces.action_size]
        if self.spaces.branches:
            constants["discrete_action_output_shape"] = [self.spaces.branches]
        return constants

    def trial_inputs(self) -> dict[str, Tensor]:
        """Like those that training has seen, from the commonest to the rarest."""
        normalizer = self.policy.normalizer
        spread = torch.linspace(0.1, 3, TRIAL_ROWS)[:, None]
        vector = torch.randn(TRIAL_ROWS, self.spaces.observation_size) * spread
        if normalizer.moments is not None:
            read = slice(None) if normalizer.columns is None else normalizer.columns
            vector[:, read] = normalizer.moments.restore(vector[:, read])
        widths = [self.sensors[name][0] for name in self.vectors]
        inputs = dict(zip(self.vectors, vector.split(widths, 1) if widths else (), strict=True))
        inputs |= {name: torch.rand(TRIAL_ROWS, *self.sensors[name]) for name in self.images}
        allowed = [torch.rand(TRIAL_ROWS, size) for size in self.spaces.branches]
        if allowed:
            inputs[MASK] = torch.cat([x >= x.mean(1, keepdim=True) for x in allowed], 1).float()
        inputs[MEMORY_IN] = torch.rand(TRIAL_ROWS, 1, self.memory_size) - 0.5
        return {name: inputs[name].contiguous() for name in self.input_names}

    def gap(self, inputs: Arrays, results: Arrays) -> float:
        """Between the model's results and the policy's, called as training calls it."""
        policy, size = self.policy, self.spaces.action_size
        columns = [inputs[name] for name in (*self.vectors, *self.images, MASK) if name in inputs]
        rows = np.concatenate([column.reshape(len(column), -1) for column in columns], 1)
        memory = np.zeros((len(rows), policy.memory_size), np.float32)
        if self.memory_size:
            memory[:, : self.memory_size] = inputs[MEMORY_IN][:, 0]
        distribution = policy(torch.from_numpy(rows), Memory(torch.tensor(memory)))
        actions, log_probs = policy.act(rows, deterministic=True, memory=memory)
        if not np.isfinite(actions).all():
            raise DivergedError("an action", policy.settings)

        pairs = []
        if size:
            pairs.append((results[BEST + CONTINUOUS], actions[:, :size].clip(-1, 1)))
        if self.spaces.branches:
            # Rounding may break a tie either way, so choices are compared by their chances.
            actions[:, size:] = results[BEST + DISCRETE]
            pairs.append((distribution.log_prob(torch.from_numpy(actions)).numpy(), log_probs))
        if self.memory_size:
            pairs.append((results[MEMORY_OUT][:, 0], memory[:, : self.memory_size]))
        return float(np.max([largest_difference(*pair) for pair in pairs]))

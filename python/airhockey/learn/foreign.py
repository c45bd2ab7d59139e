"""A policy that was trained elsewhere, as an ONNX model like ours."""

import inspect
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, distributions, nn

from airhockey.errors import UserError
from airhockey.files import write_atomically
from airhockey.inference import ACTIONS, CONTINUOUS, OBSERVATIONS
from airhockey.learn.checks import describe
from airhockey.learn.tracing import TRIAL_ROWS, Arrays, compare, largest_difference, traced_model


def export_foreign(policy: Any, path: Path, observation_size: int, action_size: int) -> None:
    """Write a torch module or a Stable-Baselines3 model. Both outputs are its best action."""
    model = _Actions(policy, action_size)
    modes = {module: module.training for module in model.modules()}
    device = next((weight.device for weight in model.parameters()), "cpu")
    generator = torch.Generator().manual_seed(0)
    observations = torch.rand(TRIAL_ROWS, observation_size, generator=generator) * 2 - 1

    @torch.no_grad()
    def gap(rows: slice, results: Arrays) -> float:
        actions = model(observations[rows].to(device))[1].numpy(force=True)
        return largest_difference(results[ACTIONS], actions)

    try:
        content = traced_model(
            model.eval(),
            inputs={OBSERVATIONS: observations.to(device)},
            outputs={CONTINUOUS: [action_size], ACTIONS: [action_size]},
            constants={"memory_size": [0], "continuous_action_output_shape": [action_size]},
            metadata={},
            subject=model.name,
        )
        compare(content, {OBSERVATIONS: observations.numpy()}, [ACTIONS], gap, model.name)
    finally:
        for module, training in modes.items():
            module.training = training
    write_atomically(path, content)


class _Actions(nn.Module):
    def __init__(self, policy: Any, action_size: int) -> None:
        super().__init__()
        self.name, self.action_size = type(policy).__name__, action_size
        self.scaling = None
        if not isinstance(policy, nn.Module) and hasattr(policy, "get_vec_normalize_env"):
            self.scaling, policy = policy.get_vec_normalize_env(), policy.policy
        if not isinstance(policy, nn.Module):
            raise UserError(
                f"The policy should be a torch.nn.Module or a Stable-Baselines3 model, not a "
                f"{self.name}. Call it from the forward of a module that holds its networks."
            )
        self.policy = policy
        asks = "deterministic" in inspect.signature(policy.forward).parameters
        self.options = {"deterministic": True} if asks else {}

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        if (scaling := self.scaling) is not None and scaling.norm_obs:
            mean = observations.new_tensor(scaling.obs_rms.mean)
            deviation = observations.new_tensor(scaling.obs_rms.var + scaling.epsilon).sqrt()
            limit = float(scaling.clip_obs)
            observations = ((observations - mean) / deviation).clamp(-limit, limit)
        actions = self.policy(observations, **self.options)
        if isinstance(actions, tuple):  # Values and log-probabilities follow the actions.
            actions = actions[0]
        if isinstance(actions, distributions.Distribution):
            actions = _best_action(actions)
        shape = [len(observations), self.action_size]
        if not isinstance(actions, Tensor) or list(actions.shape) != shape:
            raise UserError(f"{self.name} should return actions {shape}, not {describe(actions)}.")
        if not actions.isfinite().all():
            raise UserError(f"{self.name} gave an action that is NaN or infinite.")
        best = actions.float().clamp(-1.0, 1.0)
        return best.clone(), best


def _best_action(distribution: distributions.Distribution) -> Tensor:
    """torch gives a squashed Gaussian no mode. As in SAC, it plays its squashed mean."""
    if isinstance(distribution, distributions.Independent):
        return _best_action(distribution.base_dist)
    if isinstance(distribution, distributions.TransformedDistribution):
        squash = distributions.ComposeTransform(distribution.transforms)
        return squash(_best_action(distribution.base_dist))
    return distribution.mode

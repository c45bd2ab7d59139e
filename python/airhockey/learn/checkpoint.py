"""The one checkpoint format: tensors and plain values, so loading runs no code from the file."""

import io
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

import torch

from airhockey.errors import UserError
from airhockey.files import write_atomically
from airhockey.learn.ppo import PPO
from airhockey.learn.settings import PPOSettings

FORMAT_KEY = "airhockey.checkpoint"
FORMAT_VERSION = 1

# The settings that give the weights their meaning. All others may change between runs.
ARCHITECTURE = (
    "actor_layers",
    "critic_layers",
    "shared_critic",
    "activation",
    "policy_head",
    "normalize",
    "observation_columns",
)


def save_checkpoint(
    path: Path, learner: PPO, step: int, extra: dict[str, Any] | None = None
) -> None:
    """Replace `path` atomically. `extra` holds tensors and plain Python values, not numpy ones."""
    content = io.BytesIO()
    torch.save(
        {
            FORMAT_KEY: FORMAT_VERSION,
            "settings": asdict(learner.settings),
            "observation_size": int(learner.observation_size),
            "action_size": int(learner.action_size),
            "step": int(step),
            "weights": learner.model.state_dict(),
            "adam": learner.optimizer.state(),
            "random": learner.policy.random.bit_generator.state,
            "extra": extra or {},
        },
        content,
    )
    # An `extra` that cannot be loaded must fail now, before it replaces a good file.
    _decode(content.getvalue())
    write_atomically(path, content.getvalue())


@dataclass(frozen=True)
class Checkpoint:
    """A checkpoint file's content, on the CPU."""

    path: Path
    settings: PPOSettings
    observation_size: int
    action_size: int
    step: int
    weights: dict[str, torch.Tensor]
    adam: dict
    random: dict[str, Any]
    extra: dict[str, Any]

    def initialize(self, learner: PPO) -> None:
        """Start a new run from these networks and running statistics."""
        saved, wanted = _architecture(self), _architecture(learner)
        differences = [
            f"{name} is {saved[name]} there and {wanted[name]} here"
            for name in saved
            if saved[name] != wanted[name]
        ]
        if differences:
            raise UserError(f"{self.path} does not fit this run: {'; '.join(differences)}.")
        learner.load_weights(self.weights)

    def resume(self, learner: PPO) -> None:
        """Continue the run: also restore the optimiser and the random numbers."""
        self.initialize(learner)
        learner.optimizer.load_state(self.adam)
        learner.policy.random.bit_generator.state = self.random

    def learner(self) -> PPO:
        """The saved learner, on the CPU."""
        learner = PPO(self.settings, self.observation_size, self.action_size)
        self.resume(learner)
        return learner


def load_checkpoint(path: Path) -> Checkpoint:
    """Read `path`, or raise `UserError` saying why it cannot be used."""
    try:
        content = _decode(path.read_bytes())
    except OSError as error:
        raise UserError(f"Cannot read the checkpoint {path}: {error.strerror}.") from error
    except Exception as error:  # torch raises many kinds, depending on where the damage is
        raise UserError(f"{path} is damaged, or is not an airhockey checkpoint.") from error
    if not isinstance(content, dict) or FORMAT_KEY not in content:
        raise UserError(
            f"{path} is not an airhockey checkpoint. Those of other trainers cannot be used."
        )
    if (version := content.pop(FORMAT_KEY)) != FORMAT_VERSION:
        raise UserError(
            f"{path} has checkpoint format {version}, and this release reads "
            f"{FORMAT_VERSION}. Upgrade airhockey."
        )
    settings = content.pop("settings")
    if unknown := settings.keys() - {setting.name for setting in fields(PPOSettings)}:
        raise UserError(
            f"{path} has settings that this release lacks: {', '.join(sorted(unknown))}. "
            "Upgrade airhockey."
        )
    return Checkpoint(path, PPOSettings(**settings), **content)


def _decode(content: bytes) -> Any:
    return torch.load(io.BytesIO(content), map_location="cpu", weights_only=True)


def _architecture(source: Checkpoint | PPO) -> dict[str, Any]:
    return {
        "the number of observations": source.observation_size,
        "the number of actions": source.action_size,
        **{name: getattr(source.settings, name) for name in ARCHITECTURE},
    }

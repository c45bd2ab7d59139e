"""The one checkpoint format: tensors and plain values, so loading runs no code from the file."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from torch import Tensor

from airhockey.errors import UserError
from airhockey.files import write_atomically
from airhockey.learn import container, format_1
from airhockey.learn.ppo import PPO
from airhockey.learn.settings import PPOSettings
from airhockey.learn.spaces import Spaces
from airhockey.usercode import Code

FORMAT_KEY = "airhockey.checkpoint"
FORMAT_VERSION = 2

_ZIP_MARK = b"PK\x03\x04"


def save_checkpoint(
    path: Path, learner: PPO, step: int, extra: dict[str, Any] | None = None
) -> None:
    """Write the learner's state at `step` to `path`, whole or not at all.

    `extra` is saved with it, and may hold tensors and plain Python values, but not NumPy ones.
    """
    content = {
        FORMAT_KEY: FORMAT_VERSION,
        "settings": learner.settings.as_data(),
        "spaces": asdict(learner.spaces),
        "step": int(step),
        "weights": learner.policy.state_dict(),
        "optimizer": learner.optimizer.state(),
        "random": learner.policy.random.bit_generator.state,
        "extra": extra or {},
    }
    write_atomically(path, container.encode(content))


@dataclass(frozen=True)
class Checkpoint:
    """The content of a checkpoint file, on the CPU. `load_checkpoint` returns it.

    Attributes:
        path: the file that it was read from.
        settings: the `PPOSettings` of the run.
        step: how many steps had been played.
        weights: both networks and the running statistics, by name.
        extra: what was given to `save_checkpoint` under that name.
    """

    path: Path
    settings: PPOSettings
    spaces: Spaces
    step: int
    weights: dict[str, Tensor]
    optimizer: dict[str, Any]
    random: dict[str, Any]
    extra: dict[str, Any]

    def initialize(self, learner: PPO) -> None:
        """Give `learner` these networks and running statistics, to start a new run from."""
        differences = _differences(_architecture(self), _architecture(learner))
        # A user's module may have been edited since.
        differences = differences or _differences(
            _shapes(self.weights), _shapes(learner.policy.state_dict())
        )
        if differences:
            raise UserError(f"{self.path} does not fit this run: {'; '.join(differences[:10])}.")
        learner.load_weights(self.weights)
        if self.optimizer["boost_left"] < 1:  # Long first steps would undo what has been learned.
            learner.optimizer.boost_left = 0.0

    def resume(self, learner: PPO) -> None:
        """Do as `initialize` does, and also restore the optimiser and the random numbers."""
        self.initialize(learner)
        learner.optimizer.load_state(self.optimizer)
        learner.policy.random.bit_generator.state = self.random

    def learner(self, settings: PPOSettings | None = None) -> PPO:
        """Rebuild the saved learner. Code of the user's own runs only if `settings` name it."""
        if settings is None:
            settings = replace(self.settings, loss=None, extra_losses={})
            if own := settings.code():
                raise UserError(
                    f"{self.path} was trained with {' and '.join(map(str, own.values()))}, and a "
                    "checkpoint never runs code. Pass the `ppo` settings of the run's config."
                )
        learner = PPO(settings, **asdict(self.spaces))
        self.resume(learner)
        return learner


def load_checkpoint(path: Path) -> Checkpoint:
    """Read a checkpoint, or raise `UserError` saying why not. It runs no code from the file."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read the checkpoint {path}: {error.strerror}.") from error
    try:
        return _checkpoint(path, data)
    except UserError:
        raise
    except Exception as error:  # The readers raise many kinds, depending on where the damage is.
        raise UserError(f"{path} is damaged, or is not an airhockey checkpoint.") from error


def _checkpoint(path: Path, data: bytes) -> Checkpoint:
    read = format_1.read_torch_file if data.startswith(_ZIP_MARK) else container.decode
    content = read(data)
    if not isinstance(content, dict) or FORMAT_KEY not in content:
        raise UserError(
            f"{path} is not an airhockey checkpoint. Those of other trainers cannot be used."
        )
    if (version := content.pop(FORMAT_KEY)) == 1:
        content = format_1.upgraded(content)
    elif version != FORMAT_VERSION:
        raise UserError(
            f"{path} has checkpoint format {version}, and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade airhockey."
        )
    settings = content.pop("settings")
    if unknown := settings.keys() - {setting.name for setting in fields(PPOSettings)}:
        raise UserError(
            f"{path} has settings that this release lacks: {', '.join(sorted(unknown))}. "
            "Upgrade airhockey."
        )
    return Checkpoint(path, PPOSettings(**settings), Spaces(**content.pop("spaces")), **content)


def _architecture(source: Checkpoint | PPO) -> dict[str, Any]:
    """What gives the weights their meaning. All other settings may change between runs."""
    settings, spaces = source.settings, source.spaces
    names = ["network", "shared_critic", "normalize", "observation_columns", "memory_size"]
    if settings.network is None:
        names += ["actor_layers", "activation", *["critic_layers"] * (not settings.shared_critic)]
    names += ["policy_head"] * bool(spaces.action_size) + ["vis_encode_type"] * bool(spaces.images)
    values = {name: getattr(settings, name) for name in names}
    return {
        "the number of observations": spaces.observation_size,
        "the number of actions": spaces.action_size,
        "the shape of each image": spaces.images,
        "the size of each discrete branch": spaces.branches,
        # The user's file may have moved.
        **{name: v.name if isinstance(v, Code) else v for name, v in values.items()},
    }


def _shapes(weights: Mapping[str, Tensor]) -> dict[str, list[int]]:
    return {name: list(tensor.shape) for name, tensor in weights.items()}


def _differences(saved: Mapping[str, Any], wanted: Mapping[str, Any]) -> list[str]:
    pairs = {name: (saved.get(name), wanted.get(name)) for name in {**saved, **wanted}}
    return [
        f"{name} is {_shown(there)} there and {_shown(here)} here"
        for name, (there, here) in pairs.items()
        if there != here
    ]


def _shown(value: Any) -> Any:
    return "absent" if value is None else value

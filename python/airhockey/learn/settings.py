"""Every option of the PPO learner. Names are ML-Agents' own wherever it has one."""

from dataclasses import Field, dataclass, field, fields
from typing import Any, Literal, get_args, get_origin

from airhockey.errors import UserError, suggest

MAX_STEPS = 2**24
MAX_LAYERS = 16
MAX_WIDTH = 8192

# Where ML-Agents' linear schedules end.
SCHEDULE_ENDS = {"learning_rate": 1e-10, "beta": 1e-5, "epsilon": 0.1}


def option(default: Any, description: str, low: float = 0, high: float = 0) -> Any:
    """A field with its line of help. Numbers must lie between `low` and `high`, inclusive."""
    return field(default=default, metadata={"description": description, "range": (low, high)})


@dataclass(frozen=True)
class PPOSettings:
    """Sizes count steps summed over all tables. Bad values raise `UserError`."""

    # What is learned from, and how often
    buffer_size: int = option(65536, "Steps that each update learns from.", 1, MAX_STEPS)
    update_interval: int = option(
        0,
        "New steps between updates; below buffer_size, older steps are reused. 0 is buffer_size.",
        0,
        MAX_STEPS,
    )
    batch_size: int = option(4096, "Steps in one mini-batch.", 1, MAX_STEPS)
    num_epoch: int = option(2, "Epochs in each update.", 1, 1000)
    batches_per_epoch: int = option(
        0, "Most mini-batches in an epoch. 0 is a whole pass over the buffer.", 0, MAX_STEPS
    )

    # The objective
    gamma: float = option(0.99, "Discount per step.", 0, 1)
    lambd: float = option(0.95, "Lambda of generalised advantage estimation.", 0, 1)
    epsilon: float = option(0.2, "How far the probability ratio may move from 1.", 1e-6, 10)
    epsilon_schedule: Literal["constant", "linear"] = option(
        "constant", "Linear ends at 0.1, unless already lower."
    )
    beta: float = option(0.001, "Weight of the entropy bonus.", 0, 10)
    beta_schedule: Literal["constant", "linear"] = option(
        "constant", "Linear ends at 1e-5, unless already lower."
    )

    # The optimiser
    optimizer: Literal["adam", "muon"] = option(
        "adam", "Muon orthogonalises the steps of hidden weight matrices, and is Adam elsewhere."
    )
    learning_rate: float = option(0.001, "Step size, for actor and critic alike.", 0, 1)
    learning_rate_schedule: Literal["constant", "linear"] = option(
        "linear", "Linear ends at 1e-10."
    )
    muon_boost: float = option(
        1.0, "Muon's first steps are this many times their usual length.", 1, 100
    )
    weight_decay: float = option(
        0.0, "Share of the layers' weights that each step removes, per unit of learning rate.", 0, 1
    )
    max_grad_norm: float = option(1.0, "Longer gradients are shortened to this.", 1e-6, 1e9)
    precision: Literal["auto", "float32", "bfloat16"] = option(
        "auto", "Of the network passes. Auto is bfloat16 where the processor has it."
    )

    # The networks
    actor_layers: tuple[int, ...] = option((128, 128), "Hidden widths of the actor.", 1, MAX_WIDTH)
    critic_layers: tuple[int, ...] = option(
        (128, 128), "Hidden widths of the critic, unless it is shared.", 1, MAX_WIDTH
    )
    shared_critic: bool = option(False, "Whether the critic is one more output of the actor.")
    activation: Literal["relu", "leaky_relu", "tanh", "swish"] = option(
        "relu", "Follows each hidden layer."
    )
    policy_head: Literal["linear", "tanh_softplus"] = option(
        "linear",
        "A linear mean with one learned deviation per action, "
        "or a tanh mean with a softplus deviation that depends on the state.",
    )
    initial_deviation: float = option(1 / 3, "Action noise at the start.", 1e-3, 10)
    min_deviation: float = option(
        0.0, "A floor under the linear head's action noise. It falls evenly to 0 by the end.", 0, 1
    )
    normalize: bool = option(True, "Whether observations are standardised by running statistics.")
    observation_columns: tuple[int, ...] = option(
        (), "Indices of the observations that the networks read. Empty is all.", 0, 2**20
    )

    def __post_init__(self) -> None:
        for setting in fields(self):
            object.__setattr__(self, setting.name, _checked(setting, getattr(self, setting.name)))
        for name in ("batch_size", "update_interval"):
            if getattr(self, name) > self.buffer_size:
                raise UserError(
                    f"{name} ({getattr(self, name)}) must not exceed "
                    f"buffer_size ({self.buffer_size})."
                )
        if self.min_deviation and self.policy_head != "linear":
            raise UserError("min_deviation needs the linear policy_head.")
        for name in ("actor_layers", "critic_layers"):
            if len(getattr(self, name)) > MAX_LAYERS:
                raise UserError(f"{name} must not list more than {MAX_LAYERS} layers.")

    @property
    def steps_per_update(self) -> int:
        """How many new steps to collect before each update."""
        return self.update_interval or self.buffer_size

    def scheduled(self, name: str, progress: float) -> float:
        """The learning_rate, beta or epsilon when `progress` (0 to 1) of training is done."""
        start: float = getattr(self, name)
        if getattr(self, f"{name}_schedule") == "constant":
            return start
        end = min(start, SCHEDULE_ENDS[name])
        return end + (start - end) * max(0.0, 1.0 - progress)


def _checked(setting: Field, value: Any) -> Any:
    """`value` as the plain type of `setting`, which a checkpoint can store."""
    if get_origin(setting.type) is Literal:
        choices = get_args(setting.type)
        if value not in choices:
            raise UserError(f"Unknown {setting.name} '{value}'. {suggest(str(value), choices)}")
        return str(value)
    if get_origin(setting.type) is tuple:
        if not isinstance(value, list | tuple):
            raise UserError(f"{setting.name} must be a list of whole numbers, not {value!r}.")
        return tuple(_checked_number(setting, item, whole=True) for item in value)
    if setting.type is bool:
        if not isinstance(value, bool):
            raise UserError(f"{setting.name} must be true or false, not {value!r}.")
        return value
    return _checked_number(setting, value, whole=setting.type is int)


def _checked_number(setting: Field, value: Any, whole: bool) -> float:
    low, high = setting.metadata["range"]
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if not is_number or not low <= value <= high or (whole and value != int(value)):
        kind = "whole numbers" if whole else "numbers"
        raise UserError(f"{setting.name} takes {kind} from {low:,} to {high:,}, not {value!r}.")
    return int(value) if whole else float(value)

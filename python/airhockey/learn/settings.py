"""Every option of the PPO learner. Names and defaults are ML-Agents' own wherever it has one."""

import math
from collections.abc import Callable, Mapping
from dataclasses import Field, dataclass, field, fields
from typing import Any, Literal, NamedTuple, get_args, get_origin

from airhockey.errors import UserError, suggest
from airhockey.usercode import Code

MAX_STEPS = 2**24
MAX_LAYERS = 16
MAX_WIDTH = 8192

# Where ML-Agents' linear schedules end.
SCHEDULE_ENDS = {"learning_rate": 1e-10, "beta": 1e-5, "epsilon": 0.1}
POLICY_HEADS = ("linear", "tanh_softplus")

Schedule = Literal["constant", "linear"]
VisualEncoder = Literal["simple", "nature_cnn", "resnet", "match3", "fully_connected"]


class SettingError(UserError):
    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name


class ExtraLoss(NamedTuple):
    function: Code  # (batch, policy) to one number, or to one for each row
    weight: float


def option(default: Any, description: str, low: float = 0, high: float = 0) -> Any:
    """A field with its line of help. Numbers must lie between `low` and `high`, inclusive."""
    return field(default=default, metadata={"description": description, "range": (low, high)})


def _code_option(default: Any, description: str, read: Callable[[Any], Any]) -> Any:
    """A field that may name code, or hold the function or class itself."""
    metadata = {"description": description, "read": read}
    return field(default_factory=lambda: default, metadata=metadata, hash=False)


def _code_or_none(value: Any) -> Code | None:
    return None if value is None else Code.of(value)


def _policy_head(value: Any) -> str | Code:
    if isinstance(value, str) and ":" not in value:
        if value not in POLICY_HEADS:
            raise UserError(f"'{value}' is unknown. {suggest(value, POLICY_HEADS)}")
        return value
    return Code.of(value)


def _extra_losses(value: Any) -> dict[str, ExtraLoss]:
    """Each is a function, or has the keys `function` and `weight`."""
    if not isinstance(value, Mapping):
        raise UserError(f"should give each loss a name, as {{kl: my.py:kl}}, not {value!r}.")
    losses = {}
    for name, entry in value.items():
        entry = entry._asdict() if isinstance(entry, ExtraLoss) else entry
        entry = {"weight": 1, **(entry if isinstance(entry, Mapping) else {"function": entry})}
        if entry.keys() != set(ExtraLoss._fields):
            raise UserError(f"should give {name} a function, and besides it only a weight.")
        try:
            weight = float(entry["weight"])  # YAML 1.1 leaves 1e-3 as text.
        except (TypeError, ValueError):
            weight = math.nan
        if not math.isfinite(weight):
            raise UserError(f"should give {name} a number as its weight, not {entry['weight']!r}.")
        losses[str(name)] = ExtraLoss(Code.of(entry["function"]), weight)
    return losses


@dataclass(frozen=True)
class PPOSettings:
    """The learner's hyperparameters, and the shape of its networks.

    docs/learner.md describes every field. Sizes count steps summed over all tables. A bad value
    raises `UserError`.
    """

    # What is learned from, and how often
    buffer_size: int = option(10240, "Steps that each update learns from.", 1, MAX_STEPS)
    update_interval: int = option(
        0,
        "New steps between updates; below buffer_size, older steps are reused. 0 is buffer_size.",
        0,
        MAX_STEPS,
    )
    batch_size: int = option(1024, "Steps in one mini-batch.", 1, MAX_STEPS)
    num_epoch: int = option(3, "Epochs in each update.", 1, 1000)
    batches_per_epoch: int = option(
        0, "Most mini-batches in an epoch. 0 is a whole pass over the buffer.", 0, MAX_STEPS
    )

    # The objective
    gamma: float = option(0.99, "Discount per step.", 0, 1)
    lambd: float = option(0.95, "Lambda of generalised advantage estimation.", 0, 1)
    epsilon: float = option(0.2, "How far the probability ratio may move from 1.", 1e-6, 10)
    epsilon_schedule: Schedule = option(
        None, "Linear ends at 0.1, unless already lower. Left out, as learning_rate_schedule."
    )
    beta: float = option(0.005, "Weight of the entropy bonus.", 0, 10)
    beta_schedule: Schedule = option(
        None, "Linear ends at 1e-5, unless already lower. Left out, as learning_rate_schedule."
    )
    loss: Any = _code_option(None, "Your own function in place of ppo_loss.", _code_or_none)
    extra_losses: Any = _code_option({}, "Your own terms, added to the loss.", _extra_losses)

    # The optimiser
    optimizer: Literal["adam", "muon"] = option(
        "adam", "Muon orthogonalises the steps of hidden weight matrices, and is Adam elsewhere."
    )
    learning_rate: float = option(0.0003, "Step size, for actor and critic alike.", 0, 1)
    learning_rate_schedule: Schedule = option("linear", "Linear ends at 1e-10.")
    muon_boost: float = option(
        1.0, "On new networks, Muon's first steps are this many times their usual length.", 1, 100
    )
    weight_decay: float = option(
        0.0, "Share of the layers' weights that each step removes, per unit of learning rate.", 0, 1
    )
    max_grad_norm: float = option(1.0, "Longer gradients are shortened to this.", 1e-6, 1e9)
    precision: Literal["auto", "float32", "bfloat16"] = option(
        "auto", "The hidden layers' precision. Auto is bfloat16 where the processor has it."
    )
    one_thread: bool = option(False, "Whether even large networks learn on one thread.")

    # The networks
    actor_layers: tuple[int, ...] = option((128, 128), "Hidden widths of the actor.", 1, MAX_WIDTH)
    critic_layers: tuple[int, ...] = option(
        (128, 128), "Hidden widths of the critic, unless it is shared.", 1, MAX_WIDTH
    )
    activation: Literal["relu", "leaky_relu", "tanh", "swish"] = option(
        "relu", "Follows each hidden layer."
    )
    network: Any = _code_option(None, "Your own module in place of those layers.", _code_or_none)
    shared_critic: bool = option(False, "Whether the critic reads the actor's hidden layers.")
    policy_head: Any = _code_option(
        "linear",
        "A linear mean with one learned deviation per action, a tanh mean with a softplus "
        "deviation that depends on the state, or your own module.",
        _policy_head,
    )
    initial_deviation: float = option(1 / 3, "Action noise at the start.", 1e-3, 10)
    min_deviation: float = option(
        0.0, "A floor under the linear head's action noise. It falls evenly to 0 by the end.", 0, 1
    )
    normalize: bool = option(False, "Whether observations are standardised by running statistics.")
    observation_columns: tuple[int, ...] = option(
        (), "Indices of the observations that the networks read. Empty is all.", 0, 2**20
    )
    memory_size: int = option(0, "Values that an LSTM remembers. 0 is no LSTM.", 0, MAX_WIDTH)
    sequence_length: int = option(64, "Most steps that an LSTM learns across.", 1, MAX_STEPS)
    vis_encode_type: VisualEncoder = option("simple", "The network that reads each image.")

    def __post_init__(self) -> None:
        for setting in fields(self):
            value = getattr(self, setting.name)
            if value is None and setting.type is Schedule:
                value = self.learning_rate_schedule
            object.__setattr__(self, setting.name, _checked(setting, value))
        for name in ("batch_size", "update_interval"):
            if (size := getattr(self, name)) > self.buffer_size:
                problem = f"{name} ({size}) must not exceed buffer_size ({self.buffer_size})."
                raise SettingError(name, problem)
        if self.min_deviation and self.policy_head != "linear":
            raise SettingError("min_deviation", "min_deviation needs the linear policy_head.")
        if self.memory_size % 2:
            problem = "memory_size must be even: half is the LSTM's output, and half its cell."
            raise SettingError("memory_size", problem)
        for name in ("actor_layers", "critic_layers"):
            if len(getattr(self, name)) > MAX_LAYERS:
                raise SettingError(name, f"{name} must not list more than {MAX_LAYERS} layers.")

    @property
    def steps_per_update(self) -> int:
        """How many new steps each update expects."""
        return self.update_interval or self.buffer_size

    def scheduled(self, name: str, progress: float) -> float:
        """The learning_rate, beta or epsilon when `progress` (0 to 1) of training is done."""
        start: float = getattr(self, name)
        if getattr(self, f"{name}_schedule") == "constant":
            return start
        end = min(start, SCHEDULE_ENDS[name])
        return end + (start - end) * max(0.0, 1.0 - progress)

    def code(self) -> dict[str, Code]:
        """All of the user's own, by the dotted name of its setting."""
        named = {name: getattr(self, name) for name in ("network", "policy_head", "loss")}
        named |= {f"extra_losses.{n}": loss.function for n, loss in self.extra_losses.items()}
        return {name: code for name, code in named.items() if isinstance(code, Code)}

    def as_data(self) -> dict[str, Any]:
        """Plain values, from which the same settings can be made again."""
        return {setting.name: _plain(getattr(self, setting.name)) for setting in fields(self)}


def _plain(value: Any) -> Any:
    if isinstance(value, ExtraLoss):
        value = value._asdict()
    if isinstance(value, dict):
        return {name: _plain(inner) for name, inner in value.items()}
    if isinstance(value, tuple):
        return list(value)
    return str(value) if isinstance(value, Code) else value


def _checked(setting: Field, value: Any) -> Any:
    """`value` as the type of `setting`."""
    name = setting.name
    if read := setting.metadata.get("read"):
        try:
            return read(value)
        except UserError as error:
            raise SettingError(name, f"{name} {error}") from None
    if get_origin(setting.type) is Literal:
        if value not in (choices := get_args(setting.type)):
            raise SettingError(name, f"Unknown {name} '{value}'. {suggest(str(value), choices)}")
        return str(value)
    if get_origin(setting.type) is tuple:
        if not isinstance(value, list | tuple):
            raise SettingError(name, f"{name} must be a list of whole numbers, not {value!r}.")
        return tuple(_checked_number(setting, item, whole=True) for item in value)
    if setting.type is bool:
        if not isinstance(value, bool):
            raise SettingError(name, f"{name} must be true or false, not {value!r}.")
        return value
    return _checked_number(setting, value, whole=setting.type is int)


def _checked_number(setting: Field, value: Any, whole: bool) -> float:
    low, high = setting.metadata["range"]
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if not is_number or not low <= value <= high or (whole and value != int(value)):
        kind = "whole numbers" if whole else "numbers"
        problem = f"{setting.name} takes {kind} from {low:,} to {high:,}, not {value!r}."
        raise SettingError(setting.name, problem)
    return int(value) if whole else float(value)

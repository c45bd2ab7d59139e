"""The game settings: the numbers that a config may give under `environment_parameters`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from numbers import Real
from typing import Any

from airhockey.errors import UserError, suggest
from airhockey.spec import (
    DECISION_TIME,
    EPISODE_DECISIONS,
    MAX_DELAY_DECISIONS,
    REWARD_NAMES,
    Control,
    Kind,
)

# ML-Agents sends parameters as float32, which holds whole numbers exactly up to here.
MAX_EVALUATION_SEED = 2**24

# The far side's control for each `opponent_` setting.
OPPONENTS = {
    "self": Control.ARM,
    "idle": Control.IDLE,
    "random": Control.RANDOM,
    "com": Control.COM,
    "keeper": Control.KEEPER,
    "striker": Control.STRIKER,
    "amateur": Control.AMATEUR,
    "none": Control.ABSENT,
}


def _setting(
    default: float, low: float, high: float, *, whole: bool = False, hint: str = ""
) -> Any:
    return field(default=default, metadata={"low": low, "high": high, "whole": whole, "hint": hint})


def _delay() -> Any:
    hint = f"It counts decisions, which last {DECISION_TIME * 1000:g} ms each."
    return _setting(0, 0, MAX_DELAY_DECISIONS, whole=True, hint=hint)


def _share() -> Any:
    return _setting(0.0, 0.0, 1e6)


def _weight(default: float) -> Any:
    return _setting(default, -1e6, 1e6)


def check_setting(name: str, value: Any, limits: Mapping[str, Any]) -> None:
    """`limits` is the metadata of a field of `GameSettings`."""
    low, high, whole = (limits[key] for key in ("low", "high", "whole"))
    in_range = isinstance(value, Real) and low <= float(value) <= high
    if not in_range or (whole and value != math.floor(value)):
        raise UserError(
            f"The game setting '{name}' must be a {'whole ' * whole}number "
            f"from {low:,.10g} to {high:,.10g}, not {value!r}. {limits['hint']}".rstrip()
        )


@dataclass(frozen=True)
class GameSettings:
    """The settings that an episode starts with. docs/game.md describes every one."""

    # Shares of episodes, in proportion. With none given, the opponent is com.
    opponent_self: float = _share()
    opponent_idle: float = _share()
    opponent_random: float = _share()
    opponent_com: float = _share()
    opponent_keeper: float = _share()
    opponent_striker: float = _share()
    opponent_amateur: float = _share()
    opponent_none: float = _share()

    # Likewise. With none given, every episode is a point.
    trial_attack: float = _share()
    trial_defence: float = _share()
    trial_shots: float = _share()
    trial_points: float = _share()
    trial_fired: float = _share()
    trial_game: float = _share()

    reward_action_change: float = _weight(0.02)
    reward_puck_speed: float = _weight(0.0)
    reward_goal: float = _weight(20.0)
    reward_crease: float = _weight(0.0)
    reward_concede: float = _weight(0.0)
    reward_approach: float = _weight(0.2)
    reward_touch: float = _weight(0.5)
    reward_shot: float = _weight(1.0)
    reward_on_target: float = _weight(2.0)
    reward_returned: float = _weight(0.0)
    reward_own_half: float = _weight(0.02)

    episode_decisions: float = _setting(EPISODE_DECISIONS, 1, EPISODE_DECISIONS, whole=True)
    restitution_scale: float = _setting(1.0, 0.5, 1.11)
    drive_scale: float = _setting(1.0, 0.5, 1.5)
    action_delay: float = _setting(
        0.0,
        0.0,
        1.0,
        hint="It is a share of episodes. action_delay_decisions gives a longer delay.",
    )
    action_delay_decisions: float = _delay()
    sensing_delay: float = _delay()
    sensing_noise: float = _setting(0.0, 0.0, 5.0)
    sensing_velocity_noise: float = _setting(0.0, 0.0, 40.0)
    evaluation_seed: float = _setting(-1, -1, MAX_EVALUATION_SEED, whole=True)
    evaluation_frames: float = _setting(0, 0, 1, whole=True)

    def __post_init__(self) -> None:
        for setting in fields(self):
            check_setting(setting.name, getattr(self, setting.name), setting.metadata)

    @classmethod
    def from_parameters(cls, parameters: Mapping[str, float]) -> "GameSettings":
        for name in parameters:
            if name not in SETTING_NAMES:
                raise UserError(f"Unknown game setting '{name}'. {suggest(name, SETTING_NAMES)}")
        return cls(**parameters)

    def opponent_shares(self) -> list[float]:
        """In the order of `OPPONENTS`."""
        shares = [getattr(self, f"opponent_{name}") for name in OPPONENTS]
        return shares if any(shares) else [float(c == Control.COM) for c in OPPONENTS.values()]

    def trial_shares(self) -> list[float]:
        """Indexed by `Kind`."""
        shares = [getattr(self, f"trial_{kind.name.lower()}") for kind in Kind]
        return shares if any(shares) else [float(kind == Kind.POINTS) for kind in Kind]

    def reward_weights(self) -> list[float]:
        """In the order of `Rewards`."""
        return [getattr(self, f"reward_{name}") for name in REWARD_NAMES]


SETTING_NAMES = tuple(setting.name for setting in fields(GameSettings))
# These belong to the arm rather than to the game: a policy that trained with them relies on them.
ARM_SETTINGS = (
    "sensing_delay",
    "sensing_noise",
    "sensing_velocity_noise",
    "action_delay_decisions",
)


def setting_words(settings: Mapping[str, float]) -> list[str]:
    """As `--set` takes them."""
    return [f"{name}={value:g}" for name, value in settings.items()]

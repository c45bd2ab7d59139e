"""`train_settings`: the user's own opponents, rewards and callbacks, and the league's exploiter."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, PlainValidator, model_validator

from airhockey.config.section import ConfigError, Count, Number, Section, under
from airhockey.config.shipped import find_config, shipped_names
from airhockey.errors import UserError
from airhockey.files import user_path
from airhockey.players import Player
from airhockey.players.loading import is_built_in
from airhockey.players.shipped import CURRENT_MODELS, family, lasting_name
from airhockey.settings import SETTING_NAMES
from airhockey.usercode import Code, names_code

EXPLOITER = "exploiter"


def _player(value: object) -> str | Player:
    """Paths are made absolute, so that the run's own config works from any folder."""
    if isinstance(value, Player) or (isinstance(value, str) and is_built_in(value)):
        return value
    if not isinstance(value, str | Path):
        raise UserError(f"should be a player, as airhockey eval takes one, not {value!r}.")
    if names_code(value):
        return str(Code.of(value))
    path = user_path(value)
    return path.absolute().as_posix() if path.exists() else str(value)


def _recipe(value: object) -> str:
    if not isinstance(value, str | Path):
        raise UserError(f"should be a config's name or path, not {value!r}.")
    return str(value) if value in shipped_names() else find_config(value).absolute().as_posix()


OwnCode = Annotated[Code, PlainValidator(Code.of)]


class ExploiterSettings(Section):
    config: Annotated[str, PlainValidator(_recipe)] = "default"
    max_steps: Count | None = None  # of one life. Left out, it is that config's own.
    step_ratio: Number = Field(default=0.25, gt=0, le=100)  # to the main learner's steps


class TrainSettings(Section):
    """An opponent's or reward's NAME makes a game setting, `opponent_NAME` or `reward_NAME`."""

    opponents: dict[str, Annotated[Any, PlainValidator(_player)]] = Field(default={})
    rewards: dict[str, OwnCode] = Field(default={})
    callbacks: list[OwnCode] = Field(default=[])
    exploiter: ExploiterSettings | None = None

    @model_validator(mode="after")
    def _has_new_names(self) -> "TrainSettings":
        for kind, names in (("opponent", self.opponents), ("reward", self.rewards)):
            for name in names:
                if f"{kind}_{name}" in SETTING_NAMES:
                    raise ConfigError([f"{kind}s", name], f"the game has its own {kind} {name}.")
                if not name.isidentifier():
                    problem = "a name has letters, digits and _, and does not start with a digit."
                    raise ConfigError([f"{kind}s", name], problem)
        if self.exploiter and EXPLOITER in self.opponents:
            raise ConfigError(["opponents", EXPLOITER], "the league's exploiter has this name.")
        return self

    @property
    def opponent_names(self) -> list[str]:
        return [*self.opponents, *([EXPLOITER] if self.exploiter else [])]

    def parameters(self) -> dict[str, str]:
        """The settings that these add, each with a built-in one whose range it has."""
        shares = {f"opponent_{name}": "opponent_com" for name in self.opponent_names}
        return shares | {f"reward_{name}": "reward_goal" for name in self.rewards}

    def check_code(self) -> None:
        for kind, codes in (
            ("rewards", self.rewards.items()),
            ("callbacks", enumerate(self.callbacks)),
        ):
            for key, code in codes:
                with under("train_settings", kind, key):
                    code.check()

    def as_begun(self, recorded: Mapping[str, Any]) -> "TrainSettings":
        """For work that goes on: `champion` is still the model that its recorded config names."""
        before = (recorded.get("train_settings") or {}).get("opponents") or {}
        kept = {
            name: before[name]
            for name, player in self.opponents.items()
            if player in CURRENT_MODELS and family(str(before.get(name))) == player
        }
        return self.model_copy(update={"opponents": self.opponents | kept})

    def as_data(self) -> dict[str, Any]:
        """A shipped model has its number, so this names the same one in every later release."""
        data = {
            "opponents": {
                name: lasting_name(player.name if isinstance(player, Player) else player)
                for name, player in self.opponents.items()
            },
            "rewards": {name: str(code) for name, code in self.rewards.items()},
            "callbacks": [str(code) for code in self.callbacks],
            EXPLOITER: self.exploiter and self.exploiter.model_dump(exclude_none=True),
        }
        return {name: block for name, block in data.items() if block}


def with_recipe_beside(config: Path, data: dict[str, Any]) -> dict[str, Any]:
    """The exploiter's config is looked for as code is."""
    match data:
        case {"train_settings": {"exploiter": {"config": str(name)} as exploiter} as own}:
            if (path := config.parent / name).is_file():
                exploiter = {**exploiter, "config": path.absolute().as_posix()}
                return data | {"train_settings": {**own, EXPLOITER: exploiter}}
    return data


def with_code_beside(config: Path, data: Any) -> Any:
    """A file that a config names is looked for beside it first, and then in the working folder."""
    if isinstance(data, Mapping):
        return {key: with_code_beside(config, value) for key, value in data.items()}
    if isinstance(data, list):
        return [with_code_beside(config, value) for value in data]
    if names_code(data) and (config.parent / data.rpartition(":")[0]).is_file():
        return (config.parent / data).absolute().as_posix()
    return data

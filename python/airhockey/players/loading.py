"""From what a user types to a player."""

import os
from pathlib import Path

from airhockey.errors import UserError, suggest
from airhockey.files import user_path
from airhockey.players.custom import custom_player
from airhockey.players.model import model_player
from airhockey.players.player import Player
from airhockey.players.shipped import CURRENT_MODELS, SHIPPED_MODELS, family, shipped_name
from airhockey.settings import OPPONENTS
from airhockey.spec import BEHAVIOR_NAME, Control

MAX_MODEL_BYTES = 2**29

SCRIPTED = {name: control for name, control in OPPONENTS.items() if control != Control.ARM}
BUILT_IN_NAMES = (*SHIPPED_MODELS, *SCRIPTED)


def load_player(player: str | os.PathLike[str]) -> Player:
    """Load a built-in name, a run folder, an ONNX file, or `path/to/file.py:ClassName`."""
    if player in SCRIPTED:
        return Player(str(player), SCRIPTED[str(player)])
    if names_a_class(str(player)):
        file, _, class_name = str(player).rpartition(":")
        return custom_player(_existing(user_path(file)), class_name)
    return model_player(player_name(player), model_path(player).read_bytes())


def shipped_player(sha256: str | None) -> Player | None:
    """The shipped model with this hash, if there is one."""
    name = shipped_name(sha256)
    return model_player(name, SHIPPED_MODELS[name].read_bytes()) if name else None


def as_stored(player: Player, sha256: str | None) -> Player:
    """Whom a command that names `player` means, when it carries on stored work with this hash.

    Today's champion gives way to the champion of that hash, unless it was asked for by its number.
    The caller still compares the hashes, since any other player comes back as it is.
    """
    today, then = shipped_name(player.sha256), shipped_name(sha256)
    numbered = player.name in SHIPPED_MODELS and player.name not in CURRENT_MODELS
    if then and then != today == family(then) and not numbered:
        return model_player(then, SHIPPED_MODELS[then].read_bytes())
    return player.known_as(sha256)


def is_built_in(player: object) -> bool:
    """Runs of the shipped configs are also named `champion-1` and so on, and such a folder wins."""
    if player in SCRIPTED or player in CURRENT_MODELS:
        return True
    return player in SHIPPED_MODELS and not Path(str(player)).is_dir()


def player_name(model: str | os.PathLike[str]) -> str:
    """Tables and menus know players by name, so a file must not take a built-in one."""
    name = Path(model).as_posix()
    return f"./{name}" if name in BUILT_IN_NAMES and not is_built_in(model) else name


def names_a_class(player: str) -> bool:
    return player.rpartition(":")[0].lower().endswith(".py")


def model_path(player: str | os.PathLike[str]) -> Path:
    """The ONNX file of a shipped model, of a run folder, or at a path."""
    if player in SHIPPED_MODELS and is_built_in(player):
        return SHIPPED_MODELS[str(player)]
    path = user_path(Path(player))
    if path.is_dir():
        path /= f"{BEHAVIOR_NAME}.onnx"
    elif path.suffix == ".py":
        raise UserError(f"Name the class too, as in {path}:MyPlayer.")
    elif path.suffix == ".pt":
        raise UserError(f"{path} is a checkpoint. Give the .onnx file or the run's folder.")
    elif not path.exists() and not path.suffix and len(path.parts) == 1:
        raise UserError(
            f"Unknown player '{player}'. {suggest(str(player), BUILT_IN_NAMES)} "
            "For a run, give its folder, as in results/default-1."
        )
    if _existing(path).stat().st_size > MAX_MODEL_BYTES:
        raise UserError(f"{path} is over the limit of {MAX_MODEL_BYTES // 2**20} MB for a model.")
    return path


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    return path

"""The two entry points. `mlagents-learn` calls both on every run, whichever trainer it uses.

So they do next to nothing, and import little, until a config names our trainer.
"""

import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import attr
from mlagents.trainers.settings import RunOptions

from airhockey.config.behavior import TRAINER_TYPE
from airhockey.config.document import MAX_BYTES
from airhockey.launching.headless import put_player_on_path
from airhockey.mlagents_plugin.settings import AirHockeyPPOSettings


@attr.s
class Hyperparameters(AirHockeyPPOSettings):
    def __attrs_post_init__(self) -> None:
        """ML-Agents makes one only for a behaviour of ours, and before it starts on the run."""
        from airhockey.mlagents_plugin.run import supervise_runs

        supervise_runs()


def trainer_types() -> tuple[dict[str, Any], dict[str, type]]:
    """Called before the command line is read."""
    if config := next(filter(names_our_trainer, map(Path, sys.argv[1:])), None):
        from airhockey.mlagents_plugin.failures import explain_unreadable

        explain_unreadable(config)
    return {TRAINER_TYPE: _new_trainer}, {TRAINER_TYPE: Hyperparameters}


def stats_writers(options: RunOptions) -> list:
    """Adds no writer. It is the one hook that every run passes before it launches its players."""
    put_player_on_path(options.env_settings.env_path)
    if uses_our_trainer(options):
        from airhockey.mlagents_plugin.run import keep_to_loopback

        keep_to_loopback(options)
    return []


def uses_our_trainer(options: RunOptions) -> bool:
    blocks = [*options.behaviors.values(), options.default_settings]
    return any(block and block.trainer_type == TRAINER_TYPE for block in blocks)


def names_our_trainer(path: Path) -> bool:
    """Outside comments, in a file that may not even be valid YAML."""
    with suppress(OSError):
        if path.is_file():  # Reading a pipe would leave ML-Agents nothing.
            with path.open("rb") as file:
                text = file.read(MAX_BYTES).replace(b"\0", b"")  # As UTF-16 has.
            pattern = rf"(?m)^[^#\n]*trainer(_type)?[^\w#]*{TRAINER_TYPE}\b"
            return bool(re.search(pattern.encode(), text))
    return False


def _new_trainer(*arguments: Any) -> Any:
    from airhockey.mlagents_plugin.trainer import AirHockeyTrainer

    return AirHockeyTrainer(*arguments)

"""Which game a config is for, and what ours would refuse in it."""

from collections.abc import Iterable
from contextlib import suppress
from difflib import get_close_matches

from airhockey.config.areas import check_areas
from airhockey.config.document import Document
from airhockey.config.lessons import check_game_lessons
from airhockey.config.schema import ConfigFile
from airhockey.config.section import ConfigError, parse
from airhockey.settings import SETTING_NAMES
from airhockey.spec import BEHAVIOR_NAME, USER_PREFIX

IF_OTHER_GAME = "That is no fault if the game is your own, or you have changed it."

# How alike two names are, at the least, when one is a slip for the other.
_SLIP = 0.85


def is_for_another_game(document: Document) -> bool:
    """It has a behaviour or a parameter that is neither ours nor a misspelling of ours."""
    if "train_settings" in document.data:
        return False
    behaviors, parameters = (
        list(block) if isinstance(block := document.data.get(section), dict) else []
        for section in ("behaviors", "environment_parameters")
    )
    if not behaviors and not parameters:  # default_settings alone suit any game.
        return "default_settings" in document.data
    parameters = [name for name in parameters if not str(name).startswith(USER_PREFIX)]
    return _any_foreign(behaviors, [BEHAVIOR_NAME]) or _any_foreign(parameters, SETTING_NAMES)


def parameter_problems(document: Document) -> list[str]:
    """One for each environment parameter that our game would refuse. The file must be valid."""
    problems = []
    for name, lessons in (parse(ConfigFile, document.data).environment_parameters or {}).items():
        try:
            check_game_lessons({name: lessons})
        except ConfigError as error:
            problems.append(f"{document.place(error.keys)}: {error}")
    return problems


def game_problems(document: Document) -> list[str]:
    """All that the headless player would refuse, if the file is valid and has its behaviour."""
    problems = []
    with suppress(ConfigError):
        file: ConfigFile = parse(ConfigFile, document.data)
        if BEHAVIOR_NAME in file.behaviors and "train_settings" not in document.data:
            problems = parameter_problems(document)
            try:
                check_areas(file.env_settings.num_areas)
            except ConfigError as error:
                problems.append(f"{document.place(error.keys)}: {error}")
    return problems


def _any_foreign(names: Iterable[object], ours: Iterable[str]) -> bool:
    known = [name.lower() for name in ours]
    return not all(get_close_matches(str(name).lower(), known, 1, _SLIP) for name in names)

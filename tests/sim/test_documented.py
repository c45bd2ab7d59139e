"""The game's pages against the code."""

import re
from pathlib import Path

from airhockey.settings import SETTING_NAMES, GameSettings
from airhockey.spec import OBSERVATION_NAMES, REWARD_NAMES

DOCS = Path(__file__).parents[2] / "docs"


def rows(heading):
    """The cells of the table in one section of game.md."""
    section = (DOCS / "game.md").read_text("utf-8").split(f"\n## {heading}\n")[1].split("\n#")[0]
    return [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("| ")][1:]


def names(table, column):
    return [name for row in table for name in re.findall(r"`(\w+)`", row[column])]


def test_the_observation_is_listed_in_order():
    assert names(rows("Observation"), 1) == list(OBSERVATION_NAMES)


def test_every_reward_is_listed_with_its_default_weight():
    table = rows("Rewards")
    assert names(table, 0) == list(REWARD_NAMES)
    assert [float(row[1].split()[0]) for row in table] == GameSettings().reward_weights()


def test_every_setting_is_listed():
    expected = {re.sub("^reward_.*", "reward_TERM", name) for name in SETTING_NAMES}
    assert set(names(rows("Game settings"), 0)) == expected


def test_the_environments_examples_run(capsys):
    page = (DOCS / "environments.md").read_text("utf-8")
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    for example in examples:
        exec(example, {})
    assert len(examples) >= 3 and "own_half" in capsys.readouterr().out

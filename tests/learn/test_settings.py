import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest
import yaml

from airhockey.errors import UserError
from airhockey.learn.settings import PPOSettings


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"batch_size": -1}, "batch_size takes whole numbers from 1"),
        ({"num_epoch": 2.5}, "num_epoch takes whole numbers"),
        ({"num_epoch": True}, "num_epoch takes whole numbers"),
        ({"buffer_size": 10**12}, "buffer_size takes whole numbers"),
        ({"gamma": float("nan")}, "gamma takes numbers from 0 to 1"),
        ({"learning_rate": "fast"}, "learning_rate takes numbers"),
        ({"normalize": "false"}, "normalize must be true or false"),
        ({"activation": "rellu"}, "Did you mean 'relu'"),
        ({"actor_layers": 128}, "actor_layers must be a list"),
        ({"actor_layers": [128, 0]}, "actor_layers takes whole numbers"),
        ({"critic_layers": [8] * 100}, "critic_layers must not list more"),
        ({"batch_size": 200, "buffer_size": 100}, "batch_size .* must not exceed buffer_size"),
        ({"update_interval": 10**6}, "update_interval .* must not exceed buffer_size"),
    ],
)
def test_bad_values_are_refused_by_name(changes, message):
    with pytest.raises(UserError, match=message):
        PPOSettings(**changes)


def test_values_as_yaml_gives_them_become_plain_ones():
    settings = PPOSettings(buffer_size=2e4, actor_layers=[64, 32])
    assert (repr(settings.buffer_size), settings.actor_layers) == ("20000", (64, 32))


def test_linear_schedules_fall_to_their_ends_and_stay_there():
    settings = PPOSettings(epsilon=0.3, epsilon_schedule="linear", beta=0, beta_schedule="linear")
    epsilons = [settings.scheduled("epsilon", progress) for progress in (0, 0.5, 1, 2)]
    assert epsilons == pytest.approx([0.3, 0.2, 0.1, 0.1])
    assert settings.scheduled("beta", 1) == 0
    assert PPOSettings(learning_rate_schedule="constant").scheduled("epsilon", 1) == 0.2


def test_the_manual_lists_every_setting_with_its_default():
    page = (Path(__file__).parents[2] / "docs" / "learner.md").read_text("utf-8")
    section = page.partition("\n## Settings\n")[2].partition("\n## ")[0]
    listed = {
        name: default.strip()
        for names, default in re.findall(r"^\| (`.+?`) \|(.*?)\|", section, re.MULTILINE)
        for name in re.findall(r"\w+", names)
    }
    assert listed.keys() == {setting.name for setting in fields(PPOSettings)}
    for name, default in PPOSettings().as_data().items():
        if listed[name].startswith("As "):
            assert default == getattr(PPOSettings(), listed[name][3:].strip("`")), name
        elif isinstance(default, float):
            assert float(listed[name].strip("`")) == pytest.approx(default, rel=0.002), name
        else:
            assert yaml.safe_load(listed[name].strip("`")) == (None if default == {} else default)


def test_reading_settings_does_not_load_torch():
    code = "import sys, airhockey.learn.settings; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

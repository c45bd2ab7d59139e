"""Configs as they are found in the wild: for other games, and from older versions."""

import pytest
import yaml

from airhockey.cli import main
from airhockey.config.training import load_config
from tests.config.written import written


@pytest.fixture
def check(capsys):
    return lambda path: (main(["check", str(path)]), capsys.readouterr().out)


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("AirHockey", "Walker", 0),
        ("reward_touch", "puck_mass", 0),
        ("reward_touch", "reward_tuoch", 1),
        ("AirHockey", "Airhockey", 1),
        ("0.9, max_value: 1.1", "0.9, max_value: 9", 1),
    ],
)
def test_another_game_passes_and_a_slip_in_ours_does_not(check, tmp_path, old, new, status):
    assert check(written(tmp_path, old, new))[0] == status


def test_another_games_faults_are_still_found(check, tmp_path):
    path = written(tmp_path, "AirHockey", "Walker")
    path.write_text(path.read_text().replace("hidden_units", "hiden_units"))
    status, output = check(path)
    assert status == 1 and "Did you mean 'hidden_units'?" in output


def beside(folder, neighbour, line):
    indent = " " * (4 if neighbour == "max_steps" else 6)
    return written(folder, f"{indent}{neighbour}", f"{indent}{line}\n{indent}{neighbour}")


@pytest.mark.parametrize(
    ("neighbour", "line"),
    [
        ("max_steps", "framework: pytorch"),
        ("normalize", "vis_encoder_type: simple"),
        ("normalize", "use_recurrent: false"),
        ("normalize", "memory_size: 256"),
        ("window", "play_against_current_self_ratio: 0.5"),
    ],
)
def test_a_harmless_leftover_is_a_warning(check, tmp_path, neighbour, line):
    clean = load_config(written(tmp_path))
    path = beside(tmp_path, neighbour, line)
    status, output = check(path)
    assert status == 0 and "It changes nothing." in output
    assert load_config(path).to_yaml() == clean.to_yaml()


@pytest.mark.parametrize(
    ("neighbour", "line", "advice"),
    [
        ("normalize", "vis_encoder_type: resnet", "Write vis_encode_type"),
        ("normalize", "use_recurrent: true", "`memory` block"),
        ("normalize", "memory:\n      memory_size: 256", "Indent it"),
        ("window", "play_against_current_self_ratio: 0.1", "play_against_latest_model_ratio"),
        ("max_steps", "use_curiosity: true", "reward_signals"),
        ("max_steps", "use_recurrent: false", "it refuses this key"),
    ],
)
def test_a_leftover_that_matters_is_refused(check, tmp_path, neighbour, line, advice):
    status, output = check(beside(tmp_path, neighbour, line))
    assert status == 1 and advice in output


@pytest.mark.parametrize(
    ("inherited", "leftover", "status"),
    [
        ({"memory": {"memory_size": 64}}, {"use_recurrent": True, "memory_size": 64}, 0),
        ({"memory": {"memory_size": 64}}, {"use_recurrent": False}, 1),
        ({"vis_encode_type": "resnet"}, {"vis_encoder_type": "resnet"}, 0),
        ({"vis_encode_type": "resnet"}, {"vis_encoder_type": "simple"}, 1),
    ],
)
def test_a_leftover_is_judged_by_what_is_inherited(check, tmp_path, inherited, leftover, status):
    data = {"default_settings": {"trainer_type": "airhockey_ppo", "network_settings": inherited}}
    data["behaviors"] = {"Walker": {"network_settings": leftover}}
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(data))
    assert check(tmp_path / "config.yaml")[0] == status


FLAT = {"trainer": "ppo", "batch_size": 64, "hidden_units": 32}


@pytest.mark.parametrize(
    "data",
    [
        {"default": FLAT, "AirHockey": {"max_steps": 5}},
        {"WalkerBrain": {"normalize": True}},
        {"behaviors": {"Walker": FLAT}},
        {"behaviors": {"Walker": {"trainer_type": "ppo"}}, "parameter_randomization": {}},
    ],
)
def test_an_older_format_is_called_so(check, tmp_path, data):
    (tmp_path / "old.yaml").write_text(yaml.safe_dump(data))
    status, output = check(tmp_path / "old.yaml")
    assert status == 1 and "format of an older ML-Agents" in output and "Did you" not in output

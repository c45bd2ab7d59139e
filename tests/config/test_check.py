"""`airhockey check`, held against the real reader of ML-Agents."""

import sys

import pytest
import yaml

from airhockey.cli import main
from airhockey.config.behavior import ppo_settings
from airhockey.config.shipped import find_config, shipped_names
from airhockey.config.training import TrainConfig, load_config
from tests.config.written import written


@pytest.fixture
def read_with_mlagents(monkeypatch):
    settings = pytest.importorskip("mlagents.trainers.settings")

    from mlagents.plugins.trainer_type import register_trainer_plugins
    from mlagents.trainers.cli_utils import load_config

    # Registering and reading change these, which other tests must not see.
    monkeypatch.setattr("sys.excepthook", sys.excepthook)
    monkeypatch.setattr(settings.TrainerSettings, "default_override", None)
    register_trainer_plugins()
    return lambda path: settings.RunOptions.from_dict(load_config(str(path)))


def lessons(config):
    return yaml.safe_load(config.to_yaml())["environment_parameters"]


@pytest.mark.parametrize("name", shipped_names())
def test_shipped_configs_are_ascii_and_pass(name):
    assert find_config(name).read_bytes().isascii()
    assert main(["check", name]) == 0


def test_a_config_with_train_settings_is_judged_for_airhockey_train_alone(capsys):
    assert main(["check", "robot"]) == 0
    assert "mlagents-learn: cannot run it" in capsys.readouterr().out


@pytest.mark.parametrize("name", [*sorted({*shipped_names()} - {"champion", "robot"}), None])
def test_both_readers_agree_on_a_config_and_on_each_others_output(
    read_with_mlagents, tmp_path, name
):
    path = find_config(name) if name else written(tmp_path)
    ours = load_config(path)
    resolved = tmp_path / "resolved.yaml"
    resolved.write_text(ours.to_yaml())
    for theirs in map(read_with_mlagents, (path, resolved)):
        assert ppo_settings(theirs.behaviors["AirHockey"].as_dict()) == ours.ppo
        saved = yaml.safe_load(yaml.dump(theirs.as_dict()))  # Its configuration.yaml
        again = TrainConfig.from_data(saved)
        assert (again.ppo, again.tables) == (ours.ppo, ours.tables)
        assert lessons(again) == lessons(ours)


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        ("0.0003", "3e-4", None),
        ("2000000", "2e6", None),
        ("\n", "\r\n", None),
        ("airhockey_ppo", "ppo", None),
        ("20000\n", "2e4\n", "line 6: behaviors.AirHockey.hyperparameters.buffer_size"),
        ("window: 5", "window: 1e1", "Write 10."),
        ("0.001", "1e-3", "Write 0.001."),
        ("value: 20", "value: 2e1", "Write 20."),
        ("    trainer_type: airhockey_ppo\n", "", "needs a trainer_type"),
        ("airhockey_ppo\n    hyperparameters:", "ppo\n    hyperparameters:\n      activation: tanh",
         "stock ppo has no such option"),
    ],
)  # fmt: skip
def test_check_fails_exactly_when_mlagents_refuses(
    read_with_mlagents, tmp_path, capsys, old, new, advice
):
    path = written(tmp_path, old, new)
    assert main(["check", str(path)]) == bool(advice)
    output = capsys.readouterr().out
    assert output.startswith("airhockey train: OK")
    if advice:
        assert advice in output
        with pytest.raises(Exception):  # noqa: B017 (it has no one type for these)
            read_with_mlagents(path)
    else:
        read_with_mlagents(path)


def test_check_tells_what_mlagents_would_misread_or_ignore(read_with_mlagents, tmp_path, capsys):
    def network(old, new):
        path = written(tmp_path, old, new)
        assert main(["check", str(path)]) == 1
        return read_with_mlagents(path).behaviors["AirHockey"].network_settings

    assert network("false", '"false"').normalize is True
    assert "would read 'false' as true" in capsys.readouterr().out
    assert network("hidden_units", "hiden_units").hidden_units == 128
    assert "would ignore it without a word" in capsys.readouterr().out


@pytest.mark.parametrize(("locale", "status"), [("UTF-8", 0), ("cp949", 1)])
def test_text_outside_ascii_depends_on_the_locale(tmp_path, capsys, monkeypatch, locale, status):
    monkeypatch.setattr("locale.getpreferredencoding", lambda _: locale)
    assert main(["check", str(written(tmp_path, "window: 5", "window: 5  # 창"))]) == status
    assert "line 13: non-ASCII text" in capsys.readouterr().out


def test_a_config_with_no_number_of_tables_gets_a_warning(tmp_path, capsys):
    for new, warned in ("seed: 1", True), ("num_areas: 1", False):
        assert main(["check", str(written(tmp_path, "num_areas: 16", new))]) == 0
        assert ("one table is slow" in capsys.readouterr().out) == warned


def test_too_many_areas_trouble_only_mlagents(tmp_path, capsys):
    assert main(["check", str(written(tmp_path, "num_areas: 16", "num_areas: 8192"))]) == 1
    ours, theirs = capsys.readouterr().out.split("mlagents-learn:")
    assert "OK" in ours
    assert "gRPC's message limit" in theirs

from pathlib import Path

import pytest

pytest.importorskip("optuna")
import optuna

from airhockey.config.shipped import shipped_names
from airhockey.config.training import read_config_data
from airhockey.errors import UserError
from airhockey.sweep.space import DEFAULT_SPACE, Space
from tests.train.runs import TINY


def space(text):
    Path("space.yaml").write_text(text)
    return Space.read(Path("space.yaml"), read_config_data(TINY, {}))


def test_any_key_of_a_config_can_be_searched():
    searched = space(
        """
        hyperparameters.learning_rate: {low: 1e-4, high: 1e-2, log: true}
        hyperparameters.beta: [1e-3, 0.01]
        hyperparameters.num_epoch: {low: 1, high: 4}
        hyperparameters.actor_layers: [[8], [8, 8]]
        network_settings.normalize: [true, false]
        environment_parameters.reward_goal: {low: 0, high: 20}
        env_settings.num_areas: 64
        """
    )
    study = optuna.create_study(sampler=optuna.samplers.RandomSampler(0))
    configs = [searched.config(searched.suggest(study.ask())) for _ in range(20)]
    assert all(1e-4 <= config.ppo.learning_rate <= 1e-2 for config in configs)
    assert {config.ppo.beta for config in configs} == {0.001, 0.01}
    assert {config.ppo.num_epoch for config in configs} == {1, 2, 3, 4}
    assert {config.ppo.actor_layers for config in configs} == {(8,), (8, 8)}
    assert {config.ppo.normalize for config in configs} == {True, False}
    assert all(config.parameters["reward_goal"][0].value.value % 1 for config in configs)
    assert {config.tables for config in configs} == {64}


def test_a_value_may_depend_on_another_keys():
    text = "hyperparameters.batch_size: [512, 2048]\nhyperparameters.buffer_size: [1024, 4096]"
    assert len(space(text).entries) == 2


@pytest.mark.parametrize("name", shipped_names())
def test_the_default_space_suits_every_shipped_config(name):
    assert Space.read(DEFAULT_SPACE, read_config_data(name, {})).entries


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("hyperparameters.bta: [0, 1]", "Did you mean 'beta'"),
        ("environment_parameters.reward_gol: [0, 1]", "Did you mean 'reward_goal'"),
        ("beta: [0, 1]", "write it as hyperparameters.beta"),
        ("hyperparameters: {beta: [0, 1]}", "join nested keys with dots"),
        ("hyperparameters.beta: {low: 1, hi: 2}", "Did you mean 'high'"),
        ("hyperparameters.beta: {low: 1, high: 0}", "less than high"),
        ("hyperparameters.beta: {low: 0, high: 1, log: true}", "above 0"),
        ("hyperparameters.beta: []", "at least one choice"),
        ("hyperparameters.lambd: {low: 0.5, high: 2}", "from 0 to 1"),
        ("hyperparameters.batch_size: [512, 4096]", "must not exceed buffer_size"),
        ("summary_freq: [1, 2]", "nothing to search"),
    ],
)
def test_mistakes_are_named_before_any_trial(line, message):
    with pytest.raises(UserError, match=f"space.yaml, line 2: .*{message}"):
        space(f"hyperparameters.epsilon: [0.1, 0.2]\n{line}")


@pytest.mark.parametrize("key", ["init_path", "checkpoint_settings.initialize_from"])
def test_a_start_from_another_run_is_refused_rather_than_ignored(key):
    with pytest.raises(UserError, match="trials start from scratch"):
        Space.read(DEFAULT_SPACE, read_config_data(TINY, {key: "a"}))


def test_own_parts_can_be_searched_but_not_the_layers_that_they_replace(tmp_path):
    base = read_config_data(TINY, {"hyperparameters.network": "my.py:Body"})
    file = tmp_path / "space.yaml"
    file.write_text("train_settings.rewards.home: [my.py:near, my.py:far]")
    assert list(Space.read(file, base).entries) == ["train_settings.rewards.home"]
    file.write_text("hyperparameters.actor_layers: [[8], [16]]")
    with pytest.raises(UserError, match="nothing to search"):
        Space.read(file, base)

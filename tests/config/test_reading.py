"""Configs as people write them, under `airhockey train`."""

import random
from pathlib import Path

import pytest
import yaml

from airhockey.config.behavior import ppo_settings
from airhockey.config.shipped import find_config
from airhockey.config.training import TrainConfig, load_config
from airhockey.errors import UserError
from airhockey.learn.settings import PPOSettings
from tests.config.written import PLAIN, written


def test_values_arrive_and_the_rest_have_the_defaults_of_mlagents(tmp_path):
    config = load_config(written(tmp_path))
    ppo = config.ppo
    assert (ppo.batch_size, ppo.learning_rate, ppo.actor_layers) == (1000, 3e-4, (64, 64))
    assert (ppo.beta, ppo.num_epoch, ppo.epsilon_schedule) == (5e-3, 3, "linear")
    assert (config.tables, config.behavior.max_steps) == (16, 2_000_000)
    assert [lesson.value.value for lesson in config.parameters["reward_goal"]] == [5, 20]


@pytest.mark.parametrize(
    ("old", "new", "encoding"),
    [
        ("", "", "utf-8-sig"),
        ("", "", "utf-16"),
        ("\n", "\r\n", "utf-8"),
        ("\n", "  # 학습 설정\n", "utf-8"),
        ("0.0003", "3e-4", "utf-8"),
        ("0.001", "1E-3", "utf-8"),
        ("2000000", "2e6", "utf-8"),
        ("2000000", "2_000_000", "utf-8"),
        ("20000\n", "2e4\n", "utf-8"),
        ("false", '"false"', "utf-8"),
        ("behaviors:\n  AirHockey:", "default_settings:", "utf-8"),
    ],
)
def test_other_spellings_mean_the_same(tmp_path, old, new, encoding):
    plain = load_config(written(tmp_path)).to_yaml()
    assert load_config(written(tmp_path, old, new, encoding)).to_yaml() == plain


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("      batch_size", "\tbatch_size", "line 5, column 1: a tab"),
        ("batch_size: ", "batch_size:\xa0", "line 6, .*a no-break space"),
        ("buffer_size", "batch_size", "duplicate key batch_size on line 6.* line 5"),
        ("learning_rate", "learning_rat", "line 7: .*Did you mean 'learning_rate'"),
        ("hidden_units", "hiden_units", "line 10: .*Did you mean 'hidden_units'"),
        ("reward_touch", "reward_tuch", "line 18: .*Did you mean 'reward_touch'"),
        ("  AirHockey:", "  Airhockey:", "line 2: .*Did you mean 'AirHockey'"),
        ("uniform", "unifrom", "line 20: .*Did you mean 'uniform'"),
        ("learning_rate: 0.0003", "gamma: 0.9", "line 7: .*belongs under reward_signals"),
        ("1000\n", "-1\n", "line 5: .*batch_size takes whole numbers"),
        ("1000\n", "30000\n", "line 5: .*must not exceed buffer_size"),
        ("0.0003", "0,0003", "line 7: .*valid number.*'0,0003'"),
        ("0.0003", ".nan", "line 7: .*finite"),
        ("0.0003", "", "line 7: .*got nothing"),
        ("2000000", "yes", "line 11: .*should be a number"),
        ("max_value: 1.1", "max_value: 9", "line 19: .*from 0.5 to 1.5"),
        ("behavior: AirHockey", "behavior: Other", "line 26: .*would never end"),
        ("airhockey_ppo", "sac", "line 3: .*only under mlagents-learn"),
        ("hidden_units: 64", "memory: {memory_size: 7}", "line 10: .*must be even"),
        ("reward_touch: 0.001", "evaluation_seed: 0", "line 18: .*trials that score it"),
        ("num_areas: 16", "num_areas: 1e12", "line 6: .*num_areas"),
        ("20000\n", "1e12\n", "line 6: .*buffer_size takes"),
        ("hidden_units: 64", "hidden_units: 1e6", "line 10: .*8192"),
        (PLAIN, "", "should hold `key: value` lines"),
        (PLAIN, "a: &a [*a]", "refers to itself"),
        (PLAIN, "a: !!python/name:os.getcwd", "line 1"),
        (PLAIN, "#" * 300_000, "too large"),
    ],
    ids=lambda text: text[:20],
)
def test_mistakes_are_named_with_their_place(tmp_path, old, new, message):
    with pytest.raises(UserError, match=rf"config\.yaml.*{message}"):
        load_config(written(tmp_path, old, new))


def test_a_legacy_korean_encoding_is_named(tmp_path):
    with pytest.raises(UserError, match="Save it as UTF-8"):
        load_config(written(tmp_path, "\n", " # 학습\n", "cp949"))


def test_sizes_that_are_legal_alone_but_cannot_fit_are_refused(tmp_path):
    sizes = {"buffer_size": 2**24, "batch_size": 2**24, "actor_layers": [8192] * 16}
    with pytest.raises(UserError, match=r"batch_size: the run would need about [\d,]+ GB"):
        load_config(written(tmp_path), {"hyperparameters": sizes})


def test_any_slip_gives_a_config_or_a_message(tmp_path):
    slips = random.Random(0)
    refused = 0
    for _ in range(150):
        lines = PLAIN.splitlines()
        row = slips.randrange(len(lines))
        key = lines[row].partition(":")[0]
        value = slips.choice(["", "[]", "{}", "x", "-1", "1e99", "[[1]]", "{1: 2}", "2026-13-01"])
        lines[row] = slips.choice(["", lines[row][2:], f"{key}: {value}", f"{key}: {value}"])
        try:
            load_config(written(tmp_path, PLAIN, "\n".join(lines)))
        except UserError as error:
            assert "config.yaml" in str(error)
            refused += 1
    assert 0 < refused < 150


def test_the_resolved_config_reads_back_the_same(tmp_path):
    config = load_config(written(tmp_path))
    again = TrainConfig.from_data(yaml.safe_load(config.to_yaml()))
    assert (again.ppo, again.to_yaml()) == (config.ppo, config.to_yaml())


def test_a_resolved_config_of_format_1_still_opens():
    config = load_config(Path(__file__).with_name("samples") / "format-1.yaml")
    assert (config.ppo.actor_layers, config.tables, len(config.parameters)) == ((64, 64), 16, 4)


def test_a_file_wins_over_a_shipped_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert find_config("default") == find_config("default.yaml") != Path("default.yaml")
    Path("default.yaml").touch()
    assert find_config("default.yaml") == Path("default.yaml")
    with pytest.raises(UserError, match="Did you mean 'default'"):
        find_config("defualt")


def test_a_strength_that_changes_nothing_is_accepted():
    signals = {"extrinsic": {"strength": 0.5}, "curiosity": {"strength": 0}}
    assert ppo_settings({"reward_signals": signals}) == ppo_settings({}) == PPOSettings()
    with pytest.raises(UserError, match="must be above 0"):
        ppo_settings({"reward_signals": {"extrinsic": {"strength": -1}}})

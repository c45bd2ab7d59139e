"""`--set`, the record of a run's settings, and the page that lists them."""

import math
import re
from pathlib import Path

import numpy as np
import pytest
import yaml

from airhockey.baselines import cartpole, reacher
from airhockey.baselines.recipes import PPORecipe
from airhockey.config.document import read_value
from airhockey.errors import UserError
from airhockey.learn.checkpoint import load_checkpoint
from airhockey.learn.settings import PPOSettings
from tests.baselines.toy_tasks import MODULE

PAGE = (Path(__file__).parents[2] / "docs" / "baselines.md").read_text("utf-8")
SAMPLES = Path(__file__).with_name("samples")
ECHO = f"reacher --env {MODULE}:Echo-v0 --episodes 2"
RECIPES = [*cartpole.PRESETS.values(), reacher.REACHER, reacher.GENERAL]


def recorded(run):
    return yaml.safe_load(Path("results", run, "settings.yaml").read_text("utf-8"))


def listed(heading):
    """The settings in one section's table, with a dictionary of values for each of two columns."""
    section = PAGE.partition(f"### {heading}\n")[2].partition("\n#")[0]
    rows = re.findall(r"^\| `(\w+)` \| (.*?) \| (.*?) \|", section, re.MULTILINE)
    return [{row[0]: read_value(row[column].strip("`")) for row in rows} for column in (1, 2)]


def test_cartpole_trains_with_its_changes_and_records_every_setting(baseline):
    changes = "hidden_sizes=[5,7] learning_rate=2e-3 --set max_episodes=3 double=false"
    result = baseline(f"cartpole --seed 4 --episodes 1 --set {changes}")
    assert cartpole.SavedNetwork.model_validate_json(
        Path(result["model"]).read_bytes()
    ).hidden_sizes == (5, 7)
    assert result["steps"] < 200 and not result["interrupted"]
    record = recorded("cartpole-1")
    wanted = {"hidden_sizes": [5, 7], "learning_rate": 0.002, "max_episodes": 3, "double": False}
    assert record.pop("settings") == cartpole.PRESETS["default"].as_data() | wanted
    assert record == {"format": 1, "env": "CartPole-v1", "seed": 4}


def test_ppo_trains_with_its_changes_and_keeps_them_when_resumed(baseline, refusal):
    sizes = "envs=3 buffer_size=30 batch_size=10 max_steps=60"
    first = baseline(f"{ECHO} --set {sizes} actor_layers=[4] gamma=5e-1")
    baseline(f"{ECHO} --resume echo-1 --set max_steps=90 beta=0")
    checkpoint, record = load_checkpoint(Path(first["model"])), recorded("echo-1")["settings"]
    assert (first["steps"], checkpoint.step) == (60, 90)
    for settings in record, checkpoint.settings.as_data():
        assert (settings["actor_layers"], settings["gamma"], settings["beta"]) == ([4], 0.5, 0)
    assert "(4,) there and (5,) here" in refusal(f"{ECHO} --resume echo-1 --set actor_layers=[5]")
    assert recorded("echo-1")["settings"] == record


def test_an_own_network_runs_only_when_it_is_named_again(baseline, refusal):
    Path("my.py").write_text("from torch import nn\ndef Body(size): return nn.Linear(size, 4)")
    own = "--set network=my.py:Body"
    result = baseline(f"{ECHO} --steps 40 {own}")
    for again in "--evaluate echo-1", "--resume echo-1 --steps 80":
        assert "--set network=" in refusal(f"{ECHO} {again}")
    assert baseline(f"{ECHO} --evaluate echo-1 {own}").items() <= result.items()
    assert baseline(f"{ECHO} --resume echo-1 --steps 80 {own}")["steps"] == 80


@pytest.mark.parametrize("recipe", RECIPES)
def test_every_recorded_setting_can_be_set_as_it_is_written(recipe):
    other = next(other for other in RECIPES if type(other) is type(recipe) and other != recipe)
    assert other.changed(yaml.safe_load(yaml.safe_dump(recipe.as_data()))) == recipe


def test_a_constant_learning_rate_stays_constant_and_a_falling_one_falls():
    changed = (preset.changed({"learning_rate": 0.5}) for preset in cartpole.PRESETS.values())
    assert [recipe.final_learning_rate for recipe in changed] == [0, 0.5]
    assert RECIPES[0].changed({"max_steps": "inf", "max_episodes": 1}).max_steps == math.inf


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("cartpole --set gama=0.9", "Did you mean 'gamma'"),
        ("cartpole --set gamma=1.5", "gamma: should be less than or equal to 1, got 1.5"),
        ("cartpole --set gamma=0,9", "gamma: should be a valid number"),
        ("cartpole --set gamma=.nan", "gamma: should be a finite number"),
        ("cartpole --set gamma", "KEY=VALUE"),
        ("cartpole --set batch_size=2.5", "batch_size: should be a valid integer"),
        ("cartpole --set batch_size=true", "batch_size: should be a number"),
        ("cartpole --set hidden_sizes=64,64", "hidden_sizes: should be a list"),
        ("cartpole --set hidden_sizes=[8,0]", "hidden_sizes.1: should be greater than"),
        ("cartpole --set replay_size=100", "above warm_up (500)"),
        ("cartpole --set replay_size=1e12", "replay_size: should be less than"),
        ("cartpole --set batch_norm=true batch_size=1", "batch_norm needs at least 2"),
        ("cartpole --set max_steps=inf", "cannot both be infinite"),
        ("cartpole --set max_steps=0", "max_steps: should be greater than"),
        ("cartpole --steps 5 --set max_steps=6", "--steps also sets max_steps"),
        ("cartpole --evaluate run --set gamma=0.9", "--set gamma is for training"),
        ("reacher --set learning_rat=0.1", "Did you mean 'learning_rate'"),
        ("reacher --set batch_size=5000", "must not exceed buffer_size"),
        ("reacher --set actor_layers=64", "actor_layers: should be a list"),
        ("reacher --set optimizer=sgd", "'adam' or 'muon'"),
        ("reacher --set action_range=0", "action_range: should be greater than 0"),
        ("reacher --set buffer_size=40 batch_size=40", "each of the 80 envs"),
        ("reacher --set memory_size=8", "no memory"),
        ("reacher --set envs=1 observation_columns=[11]", "observation_columns includes 11"),
        ("reacher --set envs=1 network=my.py:Body", "no file"),
        ("reacher --set envs=1 loss=my.py:loss", "no file"),
    ],
)
def test_a_bad_setting_is_named_before_anything_is_written(refusal, words, message):
    assert message in refusal(words)
    assert not Path("results").exists()


def test_the_page_lists_the_settings_with_their_values():
    for recipe, values in zip(
        cartpole.PRESETS.values(), listed("CartPole's settings"), strict=True
    ):
        assert values.keys() == recipe.as_data().keys() and recipe.changed(values) == recipe
    for recipe, values in zip(RECIPES[2:], listed("Reacher's settings"), strict=True):
        ours = PPORecipe(PPOSettings(), 0, 0, 0, 0).changed(values)
        assert ours == recipe


def test_the_pages_python_runs(capsys):
    for run, sample in ("cartpole-1/model.json", "json"), ("reacher-1/checkpoint.pt", "pt"):
        Path("results", run).parent.mkdir(parents=True)
        Path("results", run).write_bytes((SAMPLES / f"format-1.{sample}").read_bytes())
    for example in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        exec(example.replace("100_000", "400"), {})
    balanced, *actions, _ = capsys.readouterr().out.splitlines()
    # The sample pushes the way that the pole falls. Random pushes keep it up for about 20 steps.
    assert balanced == "The pole stayed up for 334 steps."
    assert re.fullmatch(r"\[ *\S+ +\S+ *\]", *actions)
    assert recorded("pendulum-1")["settings"]["gamma"] == 0.95


def test_a_model_takes_one_observation_or_a_batch_of_any_type():
    model = cartpole.load(SAMPLES / "format-1.json")
    assert (model.act([0, 0, 1, 0]), model.act(np.array([0, 0, -0.1, 0]))) == (1, 0)
    assert model.act([[0, 0, 1, 0], [0, 0, -1, 0]]).tolist() == [1, 0]
    with pytest.raises(UserError, match=r"has 4 values.*\(3,\)"):
        model.act([0, 0, 1])

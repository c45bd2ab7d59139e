"""The paper's recipe, the shipped model that it gave, and the commands of docs/paper.md."""

import re
import shlex
from dataclasses import replace
from pathlib import Path

import onnx
import pytest

from airhockey.cli import main
from airhockey.config.samplers import draw_settings
from airhockey.config.training import load_config
from airhockey.evaluation import evaluate
from airhockey.files import MODEL_STEP_KEY
from airhockey.learn.export import onnx_bytes
from airhockey.players import load_player
from airhockey.players.shipped import SHIPPED_MODELS
from airhockey.spec import OBSERVATION_NAMES, REWARD_NAMES
from airhockey.train.curriculum import Curriculum
from airhockey.train.trainer import Trainer

PAGE = (Path(__file__).parents[2] / "docs" / "paper.md").read_text("utf-8")


def test_the_papers_recipe_has_its_observations_and_rewards_alone():
    config = load_config("paper")
    assert config.ppo.observation_columns == tuple(range(9))
    assert OBSERVATION_NAMES[8] == "puck_vy"
    (settings,) = set(draw_settings(Curriculum(config.parameters).samplers(), seed=0))
    paid = [name for name in REWARD_NAMES if getattr(settings, f"reward_{name}")]
    assert paid == ["action_change", "puck_speed", "goal", "crease"]


def test_the_recipe_is_that_of_the_shipped_model():
    """After a change to the recipe, train the model again, and copy its run's config here."""
    recipe = replace(load_config("paper"), seed=1)
    assert recipe.to_yaml() == load_config(Path(__file__).with_name("paper-run.yaml")).to_yaml()

    shipped = onnx.load(SHIPPED_MODELS["paper"])
    fresh = onnx.load_from_string(onnx_bytes(Trainer(recipe).learner))
    shapes = [[list(x.dims) for x in model.graph.initializer] for model in (shipped, fresh)]
    assert shapes[0] == shapes[1]
    metadata = {entry.key: entry.value for entry in shipped.metadata_props}
    assert int(metadata[MODEL_STEP_KEY]) == recipe.behavior.max_steps


@pytest.mark.parametrize(
    ("measure", "kind"), [("Shots saved", "shots"), ("Defence held", "defence")]
)
def test_the_shipped_model_scores_as_its_page_says(measure, kind):
    stated = float(re.search(rf"^\| {measure} \| ([\d.]+)%", PAGE, re.MULTILINE)[1])
    scores = evaluate(load_player("paper"), load_player("com"), 500, kinds=[kind])
    assert 100 * getattr(scores, kind).rate() == pytest.approx(stated, abs=1.5)
    assert stated >= 90


def test_each_claims_command_gives_variants_that_differ(monkeypatch):
    planned = []

    def plan_only(plan, *rest):
        planned.append(len({variant.config.to_yaml() for variant in plan.variants}))
        raise KeyboardInterrupt

    monkeypatch.setattr("airhockey.compare.command._carry_out", plan_only)
    for command in re.findall(r"^uv run airhockey (compare .*)", PAGE, re.MULTILINE):
        assert main(shlex.split(command)) == 130
    assert planned == [1, 2, 2, 3, 2]

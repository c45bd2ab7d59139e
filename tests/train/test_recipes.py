"""The shipped recipes learn, and fit one another. The benchmarks run them whole."""

from itertools import islice, permutations
from pathlib import Path

import pytest

from airhockey.cli import main
from airhockey.config.training import load_config
from airhockey.learn.checkpoint import load_checkpoint, save_checkpoint
from airhockey.runs import RunFolder
from airhockey.train.trainer import Trainer
from tests.train.runs import train_tiny


def test_the_default_recipe_wins_most_points_after_a_tenth_of_its_run():
    trainer = Trainer(load_config("default", {"env_settings.seed": 1}))
    assert trainer.evaluate(200).points.rate("won") < 0.2
    config = trainer.config
    for _ in islice(trainer.updates(), config.behavior.max_steps // config.ppo.buffer_size // 10):
        pass
    scores = trainer.evaluate(300)
    assert scores.points.rate("won") > 0.7
    assert scores.defence.rate() > 0.97


@pytest.mark.parametrize(("first", "second"), permutations(["default", "ppo", "self_play"], 2))
def test_a_run_of_one_recipe_fine_tunes_under_another(first, second):
    source, target = (Trainer(load_config(name)).learner for name in (first, second))
    save_checkpoint(Path("saved.pt"), source, 0)
    load_checkpoint(Path("saved.pt")).initialize(target)
    assert target.policy.actor.body[0].weight.equal(source.policy.actor.body[0].weight)


def test_with_no_config_a_fine_tuned_run_keeps_its_parents_layers():
    train_tiny("--run-id", "a")
    assert main(["train", "--initialize-from", "a", "--run-id", "b", "--max-steps", "1"]) == 0
    settings = load_checkpoint(RunFolder(Path("results/b")).checkpoint).settings
    assert (settings.actor_layers, settings.activation, settings.optimizer) == (
        (16,),
        "relu",
        "muon",
    )

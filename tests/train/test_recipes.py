"""The shipped recipes learn, and fit one another. The benchmarks run them whole."""

from itertools import islice, permutations
from pathlib import Path

import numpy as np
import pytest

from airhockey.cli import main
from airhockey.config.training import load_config
from airhockey.learn.checkpoint import load_checkpoint, save_checkpoint
from airhockey.runs import RunFolder
from airhockey.settings import GameSettings
from airhockey.sim.game import NEAR, Game, Restart
from airhockey.spec import Control, Ending
from airhockey.train.own_rewards import OwnRewards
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


@pytest.mark.parametrize(
    ("first", "second"), list(permutations(["default", "ppo", "self_play"], 2))
)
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


def test_the_champion_never_meets_striker():
    config = load_config("champion")
    for recipe in config, config.exploiter_config():
        assert "opponent_striker" not in recipe.parameters
        assert "striker" not in recipe.train_settings.opponents.values()


def test_the_serve_reward_is_highest_for_the_shot_that_scores_off_three_rails():
    angles = np.radians(np.arange(-80, 80, 0.5))
    game = Game(
        len(angles), GameSettings(trial_attack=1), far=Control.ABSENT, restart=Restart.NEVER
    )
    game.tables["puck_x"], game.tables["puck_y"] = -5, 2
    game.restart(np.zeros(len(angles), bool))
    rewards = OwnRewards(game, load_config("champion").train_settings.rewards)
    rewards.begin(np.arange(len(angles)), np.ones((len(angles), 1)))
    rewards.before_step()
    game.tables["puck_vx"], game.tables["puck_vy"] = 40 * np.cos(angles), 40 * np.sin(angles)
    game.step()
    game.rewards[:] = 0
    rewards.pay()
    best, paid = game.rewards[NEAR].argmax(), game.rewards[NEAR].max()

    directions = []
    while game.tables["ending"][best] == Ending.PLAYING:
        directions.append(np.sign(game.tables["puck_vy"][best]))
        game.step()
    assert paid > 0.95
    assert np.count_nonzero(np.diff(directions)) == 3
    assert game.tables["near"]["score"][best] == 1


def test_a_robot_is_scored_with_the_senses_that_it_trains_with(capsys):
    assert main(["train", "robot", "--run-id", "r", "--max-steps", "1"]) == 0
    assert "--set sensing_delay=3 sensing_noise=0.05" in capsys.readouterr().out
    trainer = Trainer(load_config("robot"))
    for _ in islice(trainer.updates(), 2):
        pass
    late = {"sensing_delay": 3, "sensing_noise": 0.05}
    own, given, exact = (
        trainer.evaluate(20, **options).action_change
        for options in ({}, {"settings": late}, {"settings": {}})
    )
    assert own == given != exact
    assert load_config("champion").arm_settings == {}

"""Self-play under `airhockey train`: the pool, its ratings and who is met most."""

from collections import Counter

import numpy as np
import pytest
import torch

from airhockey.config.behavior import SelfPlay
from airhockey.learn.checkpoint import load_checkpoint, save_checkpoint
from airhockey.learn.ppo import PPO
from airhockey.learn.settings import PPOSettings
from airhockey.players import Player
from airhockey.settings import GameSettings
from airhockey.sim.game import FAR, Game
from airhockey.sim.state import TABLE
from airhockey.spec import Control, Kind
from airhockey.train.far_side import FarSide, Opponent
from airhockey.train.league import League
from airhockey.train.trainer import Trainer
from tests.train.runs import tiny_config

SELF_PLAY = {
    "self_play": {"save_steps": 1024, "swap_steps": 1024, "window": 3},
    "max_steps": 8192,
    "environment_parameters.opponent_self": 1,
    "environment_parameters.opponent_com": 1,
    "environment_parameters.trial_points": 1,
}


def results(control, won=0, lost=0, kind=Kind.POINTS, name=None):
    rows = np.zeros(won + lost, TABLE)
    rows["far"]["control"], rows["kind"] = control, kind
    rows["near"]["score"][:won] = rows["far"]["score"][won:] = 1
    return rows, [name] * len(rows)


def league_of(selves, **options):
    """Past self n is told by its deviation offset, which is n."""
    policy = PPO(PPOSettings(actor_layers=(4,), precision="float32"), 3, 2).policy
    settings = SelfPlay(save_steps=1000, swap_steps=1, play_against_latest_model_ratio=0, **options)
    league = League(settings, policy, seed=0)
    for number in range(1, selves + 1):
        policy.continuous_head.deviation_offset.data.fill_(number)
        league.advance(1000 * number)
    return league


def seated(league):
    return int(league.pools["self"].offered[1].continuous_head.deviation_offset[0])


def test_ratings_settle_where_elo_predicts_the_results():
    league = league_of(0)
    for _ in range(100):
        league.rate(*results(Control.COM, won=75, lost=25))
    ratings = league.statistics()
    lead = ratings["Self-play/ELO"] - ratings["Self-play/ELO of com"]
    assert lead == pytest.approx(400 * np.log10(3), abs=1)


def test_the_scripted_player_that_wins_is_met_most():
    league = league_of(0)
    for _ in range(50):
        league.rate(*results(Control.COM, won=90, lost=10))
        league.rate(*results(Control.KEEPER, won=30, lost=70))
    assert league.priority("keeper") > 3 * league.priority("com") > 0
    assert league.priority("self") == 1


def test_trials_that_only_one_side_can_win_are_not_rated():
    league = league_of(1)
    league.rate(*results(Control.ARM, won=50, kind=Kind.ATTACK, name="1000"))
    league.rate(*results(Control.COM, lost=50, kind=Kind.DEFENCE))
    assert league.statistics() == {"Self-play/ELO": 1200, "Self-play/Pool Size": 1}


def test_an_opponent_keeps_its_table_and_its_credit_until_the_episode_ends():
    def turning(speed):
        policy = PPO(PPOSettings(initial_deviation=0.001), 22, 2).policy
        policy.continuous_head.linear.bias.data.fill_(speed)
        return policy

    game, everyone = Game(4, GameSettings(opponent_self=1)), np.arange(4)
    far_side = FarSide(game, {"self": Opponent(None, turning(0))}, seed=0)
    far_side.offer("self", "old", turning(0.5))
    far_side.begin(everyone, np.ones((4, 1)))
    far_side.offer("self", "new", turning(-0.5))
    far_side.finish(everyone[:1])
    far_side.begin(everyone[:1], np.ones((1, 1)))
    far_side.act()
    assert game.actions[FAR, :, 0] == pytest.approx([-0.5, 0.5, 0.5, 0.5], abs=0.05)
    far_side.finish(everyone)
    assert far_side.take_names() == ["old", "new", "old", "old", "old"]


def test_the_past_self_that_wins_is_met_most():
    league = league_of(3)
    met = Counter()
    for step in range(3001, 3400):
        league.advance(step)
        met[seated(league)] += 1
        won = 20 if seated(league) == 2 else 90
        league.rate(
            *results(Control.ARM, won=won, lost=100 - won, name=league.pools["self"].offered[0])
        )
    assert met[2] > 2.5 * max(met[1], met[3])
    assert min(met[1], met[3]) > 0


def test_the_oldest_selves_leave_a_full_pool():
    assert list(league_of(5, window=2).state()["pool"]) == ["4000", "5000"]
    rare_swaps = SELF_PLAY | {"self_play.swap_steps": 10**6}
    trainer = Trainer(tiny_config(rare_swaps))
    assert max(trainer.statistics()["Self-play/Pool Size"] for _ in trainer.updates()) == 3


def test_the_pool_and_its_ratings_survive_a_checkpoint(tmp_path):
    trainer = Trainer(tiny_config(SELF_PLAY | {"environment_parameters.episode_decisions": 60}))
    for _ in trainer.updates():
        pass
    save_checkpoint(tmp_path / "saved.pt", trainer.learner, trainer.step, trainer.state())
    successor = Trainer(trainer.config)
    successor.resume(load_checkpoint(tmp_path / "saved.pt"))

    before, after = (each.state()["train"]["hockey"]["league"] for each in (trainer, successor))
    assert len(before["pool"]) == 3
    assert before["rating"] != 1200
    torch.testing.assert_close(after, before, rtol=0, atol=0)


def test_a_rival_plays_every_seat_marked_self():
    seen = []

    def stand_still(observations):
        seen.append(len(observations))
        return np.zeros((len(observations), 2), np.float32)

    config = tiny_config({"environment_parameters.opponent_self": 1})
    trainer = Trainer(config, rival=Player("rival", policy=stand_still))
    next(trainer.updates())
    assert seen == [config.tables] * 8

"""Playing trials: what fixes them, and what their records say."""

import numpy as np
import pytest

from airhockey.errors import UserError
from airhockey.evaluation import evaluate, play_trials
from airhockey.evaluation.series import Series
from airhockey.evaluation.trials import TRIAL_KINDS, play_series
from airhockey.players import Player, load_player
from airhockey.spec import HALF_LENGTH, WINNING_SCORE

COM, STRIKER = load_player("com"), load_player("striker")
SHORT = {"episode_decisions": 120}


def test_a_trial_is_the_same_in_any_company(monkeypatch):
    champion = load_player("champion-1")
    pairs = [(champion, COM), (STRIKER, champion), (champion, champion)]
    series = [Series.of(*pair, kind, 3) for pair in pairs for kind in TRIAL_KINDS]
    together = list(play_series(series, 5, settings=SHORT, frames=True))
    for tables in 1, 5:
        monkeypatch.setattr("airhockey.evaluation.trials._TABLES", tables)
        assert list(play_series(series, 5, settings=SHORT, frames=True)) == together


def test_each_seed_and_number_has_a_start_of_its_own():
    records = [r for seed in (0, 1) for r in play_trials(COM, COM, "attack", 20, seed, frames=True)]
    assert [record.number for record in records] == [*range(20)] * 2
    assert len({record.frames[0] for record in records}) == 40


@pytest.mark.parametrize("kind", TRIAL_KINDS)
def test_the_frames_bear_out_the_counts(kind):
    records = list(play_trials(COM, COM, kind, 100, frames=True))
    assert any(record.scored or record.conceded for record in records)
    for record in records:
        assert len(record.frames) == record.decisions + 1
        last = record.frames[-1][0]
        if abs(last) != HALF_LENGTH:  # where rounding hides the side of the line
            assert (record.scored, record.conceded) == (last > HALF_LENGTH, last < -HALF_LENGTH)


def test_games_go_to_seven():
    for record in play_trials(STRIKER, load_player("none"), "game", 2):
        assert record.scored == WINNING_SCORE > record.conceded and record.outcome == "won"


def test_action_change_is_the_mean_length_of_the_change():
    def flip(observations, served):
        return np.where(observations[:, 17:19] > 0, -1, 1) * np.array([0.03, 0.04])

    scores = evaluate(Player("flip", controller=flip), COM, 2, kinds=["attack"])
    assert scores.action_change == pytest.approx(0.1, abs=1e-3)
    assert evaluate(COM, COM, 2, kinds=["attack"]).action_change is None


def test_records_hold_only_the_settings_that_differ():
    settings = {"restitution_scale": 0.8, "drive_scale": 1.0}
    [changed] = play_trials(COM, COM, "attack", 1, settings=settings, frames=True)
    [standard] = play_trials(COM, COM, "attack", 1, frames=True)
    assert changed.settings == {"restitution_scale": 0.8}
    assert changed.frames[0] == standard.frames[0] and changed.frames != standard.frames
    with pytest.raises(UserError, match="Trials have no setting 'trial_game'"):
        next(play_trials(COM, COM, "attack", 1, settings={"trial_game": 1}))


def test_an_unknown_engine_is_not_taken_for_physx():
    with pytest.raises(UserError, match="Unknown engine 'unity'"):
        evaluate(COM, COM, 1, engine="unity")

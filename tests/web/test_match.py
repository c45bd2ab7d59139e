import math

import numpy as np
import pytest

from airhockey import spec
from airhockey.evaluation import play_trials
from airhockey.players import Player, load_player
from airhockey.web.levels import FULL_STRENGTH, LEVELS, Level
from airhockey.web.match import FAR_HOME, Match
from airhockey.web.roster import PERSON, Roster
from tests.web.beginner import beginners_game
from tests.web.driving import OPPONENTS


def frames(match, decisions):
    played = [match.frame()]
    while len(played) <= decisions and not match.over:
        match.step(FAR_HOME)
        played.append(match.frame())
    return np.array(played)


def test_a_match_is_the_trial_that_evaluation_plays():
    near, far = load_player("random"), load_player("com")
    record = list(play_trials(near, far, "defence", 3, seed=5, frames=True))[2]
    assert np.array_equal(frames(Match(near, far, "defence", 5, 2), 600), record.frames)


def test_drawn_elbows_join_both_links():
    match = Match(load_player("random"), load_player("random"), "game", 0, 0)
    for _ in range(100):
        match.step(FAR_HOME)
        _, near, far, near_elbow, far_elbow = np.reshape(match.picture(), (5, 2))
        for base, elbow, mallet in ((-11, 0), near_elbow, near), ((11, 0), far_elbow, far):
            lengths = math.dist(base, elbow), math.dist(elbow, mallet)
            assert lengths == pytest.approx((spec.LINK_LENGTH,) * 2, abs=0.003)


def test_a_person_has_the_arms_reach_and_a_top_speed():
    match = Match(load_player("idle"), PERSON, "game", 0, 0)
    random = np.random.default_rng(0)
    for pointer in np.repeat(random.uniform(-15, 15, (30, 2)), 8, axis=0):
        before = match.frame()[4:]
        match.step(tuple(pointer))
        mallet = match.frame()[4:]
        assert math.dist(mallet, (spec.HALF_LENGTH, 0)) <= spec.OUTER_REACH + 0.002
        if match.table["rally_decisions"]:
            assert math.dist(mallet, before) <= spec.POINTER_TOP_SPEED * spec.DECISION_TIME + 0.002


@pytest.mark.parametrize("speed", [2, 7, 15])
def test_the_puck_leaves_as_fast_as_the_hand_hit_it(speed):
    match = Match(load_player("idle"), PERSON, "defence", 0, 0)
    x, y = match.frame()[:2]
    x += 2
    match.carry_mallet((x, y))
    while match.frame()[0] > 3:
        x -= speed * spec.DECISION_TIME
        match.step((x, y))
    assert -match.table["puck_vx"] == pytest.approx(speed * (1 + spec.MALLET_RESTITUTION), rel=0.1)


def test_a_level_shows_a_model_each_hit_late_and_leaves_the_real_puck_alone():
    seen = []

    def policy(observations):
        seen.append(observations[0, spec.OBSERVATION_NAMES.index("puck_x")])
        return np.zeros((1, 2))

    watcher, striker = Player("watcher", policy=policy), load_player("striker")
    played = frames(Match(watcher, striker, "defence", 0, 0, Level(delay=0.1, speed=1)), 60)
    seen_x = np.array(seen) * spec.POSITION_SCALE - spec.HALF_LENGTH
    hit = np.flatnonzero(np.diff(played[:, 0]))[0] + 1
    assert seen_x[: hit + 5] == pytest.approx(played[0, 0], abs=0.001)
    assert seen_x[hit + 5] < played[0, 0] - 1
    assert np.array_equal(played, frames(Match(watcher, striker, "defence", 0, 0), 60))


def test_the_real_puck_stays_real_while_a_held_back_player_decides():
    def policy(_):
        during.append(match.frame())
        return np.zeros((1, 2))

    during, striker = [], load_player("striker")
    match = Match(Player("watcher", policy=policy), striker, "defence", 0, 0, LEVELS["easy"])
    played = frames(match, 60)
    assert np.array_equal(during, played[:-1]) and played[0, 0] != played[-1, 0]


@pytest.mark.parametrize("script", ["com", "keeper", "striker", "amateur"])
@pytest.mark.parametrize("kind", ["attack", "defence"])
def test_a_level_that_holds_nothing_back_changes_no_script_at_either_end(script, kind):
    def play(level):
        return frames(Match(load_player(script), load_player(script), kind, 2, 0, level), 40)

    # A delay below half a decision is none, but still has the near player decide at its own table.
    assert play(Level(delay=0.001, speed=1)) == pytest.approx(play(FULL_STRENGTH), abs=0.02)


def test_a_level_makes_a_script_react_late():
    def first_move(level):
        match = Match(load_player("keeper"), load_player("striker"), "defence", 0, 0, level)
        return np.flatnonzero(frames(match, 600)[:, 3])[0]

    assert first_move(Level(delay=0.06, speed=1)) == first_move(FULL_STRENGTH) + 3


@pytest.mark.parametrize("player", [Player("arm", policy=lambda _: [[1, -1]]), load_player("com")])
def test_a_level_slows_arms_and_mallets(player):
    def first_stride(speed):
        played = frames(Match(player, PERSON, "attack", 0, 0, Level(delay=0.02, speed=speed)), 2)
        return math.dist(played[0, 2:4], played[2, 2:4])

    assert first_stride(0.5) == pytest.approx(first_stride(1) / 2, rel=0.1)


def test_a_beginner_beats_the_champion_on_easy_and_loses_on_hard():
    champion = load_player("champion")
    for seed in range(2):
        mine, theirs = beginners_game(champion, LEVELS["easy"], seed)
        assert mine > theirs
    mine, theirs = beginners_game(champion, LEVELS["hard"], 0)
    assert mine < theirs


def test_the_menu_describes_each_built_in_player():
    roster = Roster([])
    assert [name for name in roster.names if roster.describe(name) == f"The player {name}."] == []


def test_matches_never_share_a_users_player():
    name = f"{OPPONENTS}:OwnGoals"
    roster = Roster([load_player(name)])
    assert roster.seat(name).controller is not roster.seat(name).controller

import pytest

from airhockey.players import load_player
from airhockey.web.commentary import Commentary
from airhockey.web.match import FAR_HOME, Match
from airhockey.web.roster import PERSON


@pytest.mark.parametrize(
    ("puck", "pointer", "scorer", "how"),
    [
        ((0, 30, 0), FAR_HOME, None, "saved"),
        ((0, 30, -29), (9.5, -1.5), None, "saved"),
        ((0, 30, 0), (9, 4), "near", "goal"),
        ((0, 30, 0), (9.5, 0.95), "near", "deflected"),
        ((4, 30, 0), FAR_HOME, None, "missed"),
        ((4, 30, 0), (9, 4), None, "missed"),
        ((0, 0.5, 0), FAR_HOME, None, "time up"),
    ],
    ids=["block", "banked block", "open goal", "glance", "wide", "wide but touched", "too slow"],
)
def test_a_shot_at_the_person(puck, pointer, scorer, how):
    match = Match(load_player("idle"), PERSON, "attack", 0, 0)
    table, commentary = match.table, Commentary(match.table)
    table["puck_x"], table["puck_y"], table["puck_vx"], table["puck_vy"] = -1, *puck
    table["near"]["touched"] = True
    commentary.watch()
    match.carry_mallet(pointer)
    while not match.over:
        match.step(pointer)
        commentary.watch()
    assert commentary.call() == {"scorer": scorer, "how": how}

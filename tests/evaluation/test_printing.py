"""Results as a user sees them at a prompt."""

from airhockey.evaluation import Scores
from airhockey.evaluation.matches import Match
from airhockey.evaluation.ratings import Standing
from airhockey.evaluation.records import Study
from airhockey.players import load_player
from tests.report.made_up import attack

VOID = attack(4).model_copy(update={"kind": "defence", "outcome": "void", "action_change": 0.25})
SCORES = Scores([attack(0), attack(1), attack(2), attack(3, scored=0), VOID])


def test_scores():
    assert repr(SCORES) == "<Scores: attack scored 75.0%, defence held n/a>"
    assert str(SCORES).splitlines() == [
        "Attack scored  75.0%  (3 of 4, 95% interval 30.1-95.4)",
        "Defence held     n/a  (0 of 0, 1 void)",
        "Action change  0.250",
    ]
    assert repr(SCORES.attack) == "Tally(success=3, failure=1)"
    assert (repr(Scores()), str(Scores())) == ("<Scores: no trials>", "No trials")


def test_a_match_and_a_standing():
    match = Match(load_player("champion"), load_player("com"), SCORES)
    assert repr(match) == f"<Match of champion against com: {SCORES!r}>"
    assert str(match) == f"champion against com\n{SCORES}"
    standing = Standing("com", 1234.56, (1200.1, 1270.9), 5, 2, 1, {})
    assert str(standing) == "com: 1235 (95% interval 1200-1271), 5 won, 2 lost, 1 drawn"


def test_a_record_does_not_fill_the_screen():
    study = Study(session="s", pointer=[(1, 1)] * 600)
    record = attack(7, frames=[(0,) * 6] * 600, study=study)
    assert str(record) == "attack 7 of seed 0, model against com: success, 1-0 after 10 decisions"
    assert len(repr(record)) < 600

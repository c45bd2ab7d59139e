"""The two things that the server can serve."""

from collections.abc import Sequence
from functools import partial

from airhockey.evaluation.names import MAX_NAME_LENGTH
from airhockey.players import Player
from airhockey.web.levels import LEVELS
from airhockey.web.participation import START_RADIUS, StudySession
from airhockey.web.play import PlaySession
from airhockey.web.roster import Roster
from airhockey.web.server import Site
from airhockey.web.study import Study


def play_site(opponent: Player, watched: Sequence[Player] = ()) -> Site:
    """Given two players to watch, the page opens on their game and not on the menu."""
    roster = Roster([opponent, *watched])
    far, near = watched or (opponent, opponent)
    values = {
        "players": roster.names,
        "opponent": opponent.name,
        "far": far.name,
        "near": near.name,
        "watching": bool(watched),
        "levels": LEVELS,
    }
    return Site("play.html", values, partial(PlaySession, roster))


def study_site(study: Study) -> Site:
    values = {"plan": study.plan, "start_radius": START_RADIUS, "name_length": MAX_NAME_LENGTH}
    return Site("study.html", values, partial(StudySession, study))

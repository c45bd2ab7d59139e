"""The two things that the server can serve."""

from collections.abc import Sequence
from functools import partial

from airhockey.names import MAX_NAME_LENGTH
from airhockey.players import Player
from airhockey.web.following import FollowedRun
from airhockey.web.levels import LEVELS
from airhockey.web.participation import START_RADIUS, StudySession
from airhockey.web.play import PlaySession
from airhockey.web.roster import Roster
from airhockey.web.server import Site
from airhockey.web.study import Study


def play_site(opponent: Player, watched: Sequence[Player | FollowedRun] = ()) -> Site:
    """Given two players to watch, the page opens on their game and not on the menu."""
    roster = Roster([opponent, *watched])
    # Two strong players can go a whole game without a goal. COM both scores and concedes.
    rival = "champion" if opponent.name == "com" else "com"
    far, near = [player.name for player in watched] or (opponent.name, rival)
    values = {
        "players": {name: roster.describe(name) for name in roster.names},
        "opponent": opponent.name,
        "far": far,
        "near": near,
        "watching": bool(watched),
        "levels": LEVELS,
    }
    return Site("play.html", values, partial(PlaySession, roster))


def study_site(study: Study) -> Site:
    values = {"plan": study.plan, "start_radius": START_RADIUS, "name_length": MAX_NAME_LENGTH}
    return Site("study.html", values, partial(StudySession, study))

import asyncio
from functools import partial

import pytest

from airhockey.players import load_player
from airhockey.web.play import PlaySession
from airhockey.web.roster import Roster
from tests.web.driving import FakePage


def play(scenario, kind, **details):
    async def main():
        page = FakePage(partial(PlaySession, Roster([load_player("idle")])))
        await page.send(kind, **details)
        await scenario(page)

    asyncio.run(main())


def test_the_countdown_holds_the_puck_and_not_the_mallet():
    async def scenario(page):
        puck, counts = page.picture[:2], []
        page.point(8, 5)
        while page.status["phase"] == "countdown":
            counts.append(page.status["count"])
            await page.wait()
        assert list(dict.fromkeys(counts)) == [3, 2, 1]
        assert page.picture[:2] == puck and puck[0] > 0
        assert page.picture[4:6] == [8, 5]

    play(scenario, "play", opponent="idle", level="hard")


def test_pause_stops_everything_and_resuming_counts_down():
    async def scenario(page):
        await page.until("playing")
        await page.wait(5)
        await page.send("pause")
        before = list(page.picture), page.status
        await page.wait(100)
        assert (page.picture, page.status) == before
        await page.send("resume")
        assert (page.status["phase"], page.status["paused"]) == ("countdown", False)

    play(scenario, "play", opponent="random", level="easy")


def test_the_third_fault_costs_a_goal():
    async def scenario(page):
        calls = []
        while len(calls) < 5:
            await page.until("stalled")
            calls.append(tuple(page.status["call"].values()))
            await page.until("playing")
        assert calls[0::2] == [(None, "far", 1), (None, "far", 2), ("near", "far", 3)]
        assert page.status["score"] == {"near": 1, "far": 0}

    play(scenario, "play", opponent="idle", level="hard")


def test_a_watched_game_shows_each_goal_at_the_goal_line():
    async def scenario(page):
        await page.until("goal")
        end = 11 if page.status["call"]["scorer"] == "near" else -11
        assert page.picture[0] == pytest.approx(end, abs=0.35)
        assert abs(page.picture[1]) < 2
        assert not page.status["person"]
        await page.until("over")
        assert max(page.status["score"].values()) == 7

    play(scenario, "watch", far="striker", near="random")

import asyncio
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from airhockey.players import load_player
from airhockey.web.play import PlaySession
from airhockey.web.roster import LABEL_LENGTH, Roster, label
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


@pytest.mark.parametrize("stop", ["pause", "silence"])
def test_a_stopped_rally_waits_for_the_mallet_to_get_behind_the_puck(stop):
    async def scenario(page):
        await page.until("playing")
        await page.wait(5)
        page.drawing = stop == "pause"
        await (page.send("pause") if stop == "pause" else page.wait(60))
        page.point(2, 5)
        page.drawing, seconds = True, page.status["seconds"]
        await page.send("resume")
        await page.wait(200)
        assert page.status["offside"] and page.status["seconds"] == seconds
        page.point(9, 0)
        await page.wait()
        assert (page.status["offside"], page.status["count"]) == (False, 3)
        await page.until("playing")

    play(scenario, "play", opponent="idle", level="hard")


def test_a_persons_own_serve_is_live_as_soon_as_they_see_it():
    async def scenario(page):
        for _ in range(2):
            await page.until("playing")
            await page.until("stalled")
        await page.until("serve", "playing")
        assert page.picture[0] > 0 and page.status["phase"] == "playing"

    play(scenario, "play", opponent="idle", level="hard")


@given(*[st.text("ab/", max_size=40)] * 2)
@settings(derandomize=True, deadline=None)
def test_labels_are_short_and_show_where_two_names_differ(start, end):
    name, rival = f"{start}1{end}", f"{start}2{end}"
    assert "1" in label(name, rival) and "2" in label(rival, name)
    assert len(label(name, rival).strip("…")) == min(len(name), LABEL_LENGTH)


def test_the_third_fault_costs_a_goal():
    async def scenario(page):
        calls = []
        while len(calls) < 5:
            await page.until("stalled")
            calls.append(tuple(map(page.status["call"].get, ("scorer", "offender", "faults"))))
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

import asyncio
import random
from functools import partial

import pytest

from airhockey.errors import UserError
from airhockey.evaluation.study_store import read_study
from airhockey.players import load_player
from airhockey.study.store import Plan, StudyStore
from airhockey.web.match import FAR_HOME, Match
from airhockey.web.participation import StudySession
from airhockey.web.roster import PERSON
from airhockey.web.study import Study
from tests.web.driving import OPPONENTS, FakePage


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path / "study.sqlite", load_player("striker"), trials=2, practice=0, seed=3)


async def join(study, name="Zoë"):
    page = FakePage(partial(StudySession, study))
    await page.send("join", name=name, scripted=True)
    await page.send("begin")
    return page


async def start_trial(page):
    await page.until("waiting")
    page.point(*FAR_HOME)
    await page.send("ready")
    await page.until("playing")


async def play_trial(page):
    await start_trial(page)
    page.point(*page.picture[:2])
    await page.until("result")


def test_a_record_replays_exactly_from_its_seed_and_pointer_trace(tmp_path):
    champion = load_player("champion-1")
    study = Study(tmp_path / "study.sqlite", champion, trials=1, practice=2, seed=3)

    async def take_part():
        page = await join(study)
        for _ in range(4):
            await play_trial(page)
        await page.until("done")

    asyncio.run(take_part())
    records = list(read_study(study.store.path))
    assert sorted(record.kind for record in records) == ["attack", "defence"]
    for record in records:
        assert (record.source, record.seed, record.number) == ("browser", 3, 0)
        assert (record.player.sha256, record.opponent.name) == (champion.sha256, "Zoë")
        assert not record.opponent.human and not record.settings
        match = Match(champion, PERSON, record.kind, record.seed, record.number)
        frames = [match.frame()]
        for pointer in record.study.pointer:
            match.step(pointer)
            frames.append(match.frame())
        assert match.over and frames == record.frames


async def hide(page):
    await page.send("pause")


async def fall_silent(page):
    page.drawing = False
    await page.wait(700)


async def close(page):
    page.link.closed = True
    await page.wait()


async def miss_the_ending(page):
    page.point(*page.picture[:2])
    await page.until("ending")
    page.drawing = False
    await close(page)


async def kill_the_server(page):
    pass


@pytest.mark.parametrize("interrupt", [hide, fall_silent, close, miss_the_ending, kill_the_server])
def test_an_interrupted_trial_is_counted_not_scored_and_played_again(study, interrupt):
    async def take_part():
        page = await join(study)
        await play_trial(page)
        await start_trial(page)
        start = page.picture
        await page.wait(10)
        await interrupt(page)
        (participant,) = study.store.participants()
        assert (participant.finished, participant.interruptions) == (1, 1)

        page = await join(Study(study.store.path, study.model), "  ZOË ")
        assert page.status["repeated"]
        await start_trial(page)
        assert page.picture == start
        await page.until("result")
        await play_trial(page)

    asyncio.run(take_part())
    assert [record.study.interruptions for record in read_study(study.store.path)] == [0, 1, 0]


def test_a_trial_seen_to_its_end_is_saved_though_the_page_closes_at_once(study):
    async def take_part():
        page = await join(study)
        await start_trial(page)
        await page.until("ending")
        page.link.drawn = page.link.tick
        await hide(page)
        await close(page)

    asyncio.run(take_part())
    assert len(list(read_study(study.store.path))) == 1


def test_a_trial_starts_only_from_the_ring(study):
    async def take_part():
        page = await join(study)
        page.point(5, 0)
        await page.send("ready")
        assert page.status["phase"] == "waiting"
        page.point(9, 1)
        await page.send("ready")
        await page.wait(10)
        assert (page.status["phase"], page.picture[4:6]) == ("countdown", list(FAR_HOME))
        page.point(5, 0)
        await page.wait()
        assert "Stay in the ring" in page.status["notice"]

    asyncio.run(take_part())
    assert study.store.find("Zoë").starts == 0


def test_a_name_plays_in_one_window_at_a_time(study):
    async def take_part():
        first = await join(study)
        second = await join(study)
        assert "another window" in second.status["notice"]
        await fall_silent(first)
        await second.send("join", name="Zoë", scripted=True)
        await second.send("begin")
        await first.wait()
        assert (first.status["phase"], second.status["phase"]) == ("name", "waiting")

    asyncio.run(take_part())


def test_a_ticket_never_takes_the_seat_from_another_window_that_is_playing(study):
    async def take_part():
        first = await join(study)
        ticket = first.status["ticket"]
        await close(first)
        second, again = await join(study), FakePage(partial(StudySession, study))
        await again.send("rejoin", **ticket)
        await second.wait()
        assert "another window" in again.status["notice"]
        assert second.status["phase"] == "waiting"

    asyncio.run(take_part())


@pytest.mark.parametrize("seed", range(4))
def test_those_who_play_meet_the_first_blocks_whoever_else_comes_and_goes(tmp_path, seed):
    study = Study(tmp_path / "study.sqlite", load_player("striker"), trials=1, practice=0)
    fates = [close, fall_silent, lambda page: page.send("leave"), None, None, None]
    random.Random(seed).shuffle(fates)

    async def take_part():
        pages = []
        for number, fate in enumerate(fates):
            pages.append(await join(study, f"P{number}"))
            if fate:
                await fate(pages[-1])
        # Last of all, the one who fell silent comes back.
        players = [page for page, fate in zip(pages, fates, strict=True) if not fate]
        for page in [*reversed(players), pages[fates.index(fall_silent)]]:
            page.drawing = True
            await page.wait()
            await play_trial(page)

    asyncio.run(take_part())
    assert sorted(record.number for record in read_study(study.store.path)) == [0, 1, 2, 3]


def test_leaving_keeps_whoever_has_played(study):
    async def take_part():
        page = await join(study)
        await start_trial(page)
        await hide(page)
        await page.send("leave")
        assert page.status["phase"] == "name"

    asyncio.run(take_part())
    assert study.store.find("Zoë").interruptions == 1


def test_a_participant_deleted_in_mid_trial_stays_deleted(study):
    async def take_part():
        page = await join(study)
        await start_trial(page)
        study.store.delete(study.store.find("Zoë"))
        await page.until("result")

    with pytest.raises(UserError, match="has been deleted"):
        asyncio.run(take_part())
    assert not list(read_study(study.store.path))


def test_a_study_that_knows_a_class_by_its_file_alone_carries_on(tmp_path):
    player = load_player(f"{OPPONENTS}:OwnGoals")
    plan = Plan(player.name, player.source_sha256, seed=0, trials=1, practice=0)
    study = Study(StudyStore.create(tmp_path / "study.sqlite", plan).path, player)

    async def take_part():
        await play_trial(await join(study))

    asyncio.run(take_part())
    assert [record.player.sha256 for record in read_study(study.store.path)] == [plan.identity]


def test_a_study_keeps_its_model_and_its_plan(study):
    assert Study(study.store.path, study.model, seed=3, trials=None).plan == study.plan
    with pytest.raises(UserError, match=r"a study of striker .* not of com"):
        Study(study.store.path, load_player("com"))
    with pytest.raises(UserError, match="with --trials 2, not 20"):
        Study(study.store.path, study.model, trials=20)

"""`airhockey study` in each browser, with real pointer events."""

import time
from contextlib import closing
from time import perf_counter

import pytest
from selenium.webdriver import Keys

from airhockey.evaluation.study_store import read_study
from airhockey.players import load_player
from airhockey.spec import DECISION_TIME
from airhockey.web.participation import StudySession
from airhockey.web.sites import study_site
from airhockey.web.study import Study
from tests.web.browsers import PHONE, wait_for
from tests.web.hosting import Network

NAME = "=<b>김민준</b> Zoë"


@pytest.fixture
def serve(host, tmp_path):
    """Starts the server, or starts it again. With seed 1, the first person defends first."""

    def serve(file="study.sqlite", **plan):
        study = Study(
            tmp_path / file, load_player("idle"), **{"trials": 1, "practice": 0, "seed": 1} | plan
        )
        return host.serve(study_site(study)), study.store

    return serve


def enter(page, name):
    page.fill("#name", name)
    page.press(Keys.ENTER)


def sit_down(page, name=NAME):
    enter(page, name)
    page.click("#begin")
    page.expect_phase("waiting")


def start_trial(page):
    page.expect_phase("waiting")
    page.click_table(9, 0)
    page.expect_phase("playing")


def run_out_the_clock(page, host):
    start_trial(page)
    host.stage(decision_limit=0)
    page.expect_banner("Time is up")


def test_a_whole_study_with_a_hidden_window_a_reload_and_a_restart(serve, page, host):
    link, store = serve(practice=1)
    page.open(link)
    sit_down(page)
    page.expect("#progress", f"Practice 1 of 1 {NAME}")
    start_trial(page)
    page.reload()
    page.expect("#banner", "interrupted, so you play it again")
    run_out_the_clock(page, host)
    page.expect("#banner", "Practice is over")
    run_out_the_clock(page, host)

    page.expect("#position", "Trial 2 of 2")
    assert "again" not in page.text("#banner")
    for interrupt in page.hide, page.reload, lambda: serve(practice=1):
        start_trial(page)
        interrupt()
        page.expect("#banner", "Attack This trial was interrupted")
    start_trial(page)
    page.move(*page.drawn_place("#puck"))
    host.fire(-10, 1.5, -10, near_y=-5)
    page.expect("#done", f"Thank you, {NAME}")
    page.click("#done .leave")
    page.expect("#entry")
    assert "Zoë" not in page.read("body", "it.textContent + sessionStorage['airhockey-ticket']")

    first, second = read_study(store.path)
    assert [(r.kind, r.study.interruptions) for r in (first, second)] == [
        ("attack", 0),
        ("defence", 3),
    ]
    assert store.find(NAME).interruptions == 3
    for record in first, second:
        assert (record.opponent.name, record.opponent.human) == (NAME, False)
        assert len(record.study.pointer) == record.decisions
        assert record.study.latency_ms > 0


def test_only_a_persons_own_action_enrols(serve, page, host):
    def expect_nobody(store):
        page.expect("#refusal", "You are not in this study")
        assert store.participants() == []

    link, store = serve()
    page.open(link)
    sit_down(page)
    for _ in range(2):
        run_out_the_clock(page, host)
    page.expect("#done")
    store.delete(store.find(NAME))
    serve()
    expect_nobody(store)

    sit_down(page)
    start_trial(page)
    store.delete(store.find(NAME))
    host.stage(decision_limit=0)
    page.expect("#failed", "deleted")
    page.click("#failed a")
    expect_nobody(store)

    sit_down(page)
    expect_nobody(serve("other.sqlite", trials=7)[1])
    page.expect("#entry", "Play 14 short trials")


def test_one_name_is_one_person_who_is_told_where_they_are(serve, page, host):
    link, store = serve(practice=2)
    page.open(link)
    enter(page, "\u3164")
    page.expect("#refusal", "Enter a name or a code.")
    spellings = "김민준 P01", "김 민준P 01", "김민준 \uff30\uff10\uff11"
    places = "You start with 2 practice trials", "1 practice trial left", "finished 0 of 2"
    for spelling, place in zip(spellings, places, strict=True):
        enter(page, spelling)
        page.expect("#instructions", place)
        assert page.text("#instructions").count("practice") == place.count("practice")
        page.click("#begin")
        run_out_the_clock(page, host)
        page.click("#help")
        page.click("#instructions .leave")
    assert [(p.name, p.finished) for p in store.participants()] == [(spellings[0], 1)]


def test_a_mistyped_name_leaves_nothing_and_uses_no_starts(serve, page, host):
    link, store = serve()
    page.open(link)
    enter(page, "Aan")
    page.click("#instructions .leave")
    sit_down(page, "Anm")
    page.click("#help")
    page.click("#instructions .leave")
    sit_down(page, "Ann")
    run_out_the_clock(page, host)
    assert [participant.name for participant in store.participants()] == ["Ann"]
    assert [record.number for record in read_study(store.path)] == [0]


def test_a_doubled_key_or_click_skips_nothing(serve, page):
    page.open(serve()[0], (720, 400))
    enter(page, NAME)
    page.expect("#instructions")
    page.press(Keys.ENTER, " ")
    for button in "#begin", "#instructions .leave":
        page.read(button, "it.dispatchEvent(new MouseEvent('click', { bubbles: true, detail: 2 }))")
    page.click("#sound")
    assert page.phase == "instructions"
    page.click("#begin")
    page.expect_phase("waiting")


@pytest.mark.parametrize("page_is_told", [True, False], ids=["reset", "silent"])
def test_a_connection_dropped_without_a_close_rejoins(serve, page, host, page_is_told):
    _, store = serve()
    with closing(Network(host.port)) as network:
        page.open(network.link)
        sit_down(page)
        start_trial(page)
        host.stage(decision_limit=10**6)
        network.drop(page_is_told)
        if not page_is_told:
            page.expect("#stalled", "not answering")
        page.expect("#banner", "This trial was interrupted")
        run_out_the_clock(page, host)
    assert [record.study.interruptions for record in read_study(store.path)] == [1]


def test_each_result_says_what_happened(serve, page, host):
    page.open(serve(practice=6)[0])
    sit_down(page)
    # Practice is an attack and a defence in turn. Both mallets stand in the middle of their goals.
    shots = [
        ((-6, 0, -30), {"far_touched": True}, "No goal: The arm kept it out"),
        ((6, 4, 30), {"near_touched": True}, "No goal: The arm\u2019s shot was wide"),
        ((10.5, 0, 10), {"far_touched": True}, "Own goal: You put it in your own goal"),
        ((6, 0, 30), {"near_touched": True}, "Saved!: You kept it out"),
        ((-6, 4, -30), {"far_touched": True}, "No goal: Your shot was wide"),
        ((10.5, 0, 10), {"near_touched": True}, "Goal!: The arm scored"),
    ]
    for shot, hit, banner in shots:
        start_trial(page)
        host.fire(*shot, crossings=1, **hit)
        page.expect_banner(banner)


def test_a_small_phone_shows_the_buttons_and_a_held_finger_starts_a_trial(serve, page, host):
    page.open(serve()[0], PHONE)
    enter(page, "W" * 60)
    page.in_reach("#instructions .leave")
    assert page.box("#begin")["bottom"] <= PHONE[1]
    page.click("#begin", "touch")
    page.expect_phase("waiting")
    with page.pointer(page.on_screen(9, 0), "touch") as finger:
        finger.pointer_down()
    for number in 1, 2:  # The finger is never lifted.
        page.expect("#position", f"Trial {number}")
        host.stage(decision_limit=0)
    page.expect("#done")
    page.browser.execute("clearActionState")


def test_no_tick_comes_early_on_a_coarse_clock(serve, page, host, monkeypatch):
    """A busy machine makes ticks late. Only a clock that is wrong makes one early."""
    step, tick, leads, began = 0.0156, StudySession.tick, [], {}
    coarse = time.get_clock_info("monotonic")
    coarse.resolution = step
    monkeypatch.setattr(time, "monotonic", lambda: perf_counter() // step * step)
    monkeypatch.setattr(time, "get_clock_info", {"monotonic": coarse}.get)

    async def noted(session):
        # The link is made just before the first tick, and notes the time.
        start = began.setdefault(session, session._link._heard_at)
        leads.append(start + session._link.tick * DECISION_TIME - perf_counter())
        await tick(session)

    monkeypatch.setattr(StudySession, "tick", noted)
    page.open(serve()[0])
    sit_down(page)
    start_trial(page)
    for x in range(20):
        page.move(9, x / 10)
    wait_for(lambda: len(leads) > 50)
    assert max(leads) < 0.001

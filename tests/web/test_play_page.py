"""`airhockey play` in each browser, with real pointer events."""

import numpy as np
import pytest
from selenium.webdriver import Keys

from airhockey import spec
from airhockey.players import Player, load_player
from airhockey.web import link
from airhockey.web.sites import play_site
from tests.web.browsers import DESKTOP, PHONE, wait_for

IDLE = load_player("idle")
CHARACTER_BOX = """
  const range = new Range(), text = document.getElementById(arguments[0]).firstChild;
  range.setStart(text, arguments[1]);
  range.setEnd(text, arguments[1] + 1);
  return range.getBoundingClientRect().toJSON();
"""


def begin(page):
    page.click("#play")
    page.expect("#far-name", "You")
    page.move(9.5, 5)
    page.expect_phase("playing")


@pytest.fixture
def game(page, host):
    page.open(host.serve(play_site(IDLE)))
    begin(page)


def score_a_goal(page, host, **values):
    host.fire(-10, 1.5, -10, **values)
    page.expect_banner("Goal!: You score")


def test_a_whole_game_with_a_shot_a_replay_and_a_rematch(game, page, host):
    host.fire(6, 3, 0, far_score=6, near_y=5, near_control=spec.Control.ABSENT)
    page.move(6 + 17 / 8, 3 + 3 / 8)
    page.expect_mallet_at(6 + 17 / 8, 3 + 3 / 8)
    page.move(6, 3)
    page.expect("#over", "You win! 7 : 0 Rematch")
    page.press(" ")  # It was meant to pause, and must not wipe the score.
    page.click("#over .replay")
    page.expect("#replaying")
    page.click_table(0, 0)
    page.expect("#over", "7 : 0")
    page.click("#over .rematch")
    page.expect("#far-score", "0")
    assert page.read("header .replay", "it.disabled")


def test_the_menu_gives_the_rules_and_opens_on_a_game_with_goals(page, host):
    page.open(host.serve(play_site(load_player("champion"))))
    for fact in "5 minutes", "7 seconds is a fault", "strongest trained arm", "your opponent":
        page.expect("#menu", fact)
    page.select("#opponent", "keeper")
    page.expect("#menu", "guards its goal")
    page.click("#choose-watched")
    page.click("#watch")
    page.expect("#scoreboard", "com")
    page.expect_banner("champion")
    assert page.visible("#far .forearm") and not page.visible("#near .forearm")
    assert not page.visible("#reach")


def test_a_game_that_ends_on_time_says_so(game, page, host):
    host.stage(decisions=spec.GAME_DECISIONS - 2, near_score=1)
    page.expect("#over", "idle wins 0 : 1 Time is up")


def test_a_reload_or_a_new_server_says_that_the_game_ended_and_keeps_the_choices(page, host):
    def choices():
        page.expect("#menu")
        selectors = "#opponent", "[name=level]:checked"
        muted = page.read("#sound", "it.ariaPressed") == "false"
        return *(page.read(selector, "it.value") for selector in selectors), muted

    page.open(host.serve(play_site(IDLE)))
    page.select("#opponent", "random")
    page.click("[value=medium]")
    page.click("#sound")
    begin(page)
    host.stage(far_score=2)
    page.expect("#far-score", "2")
    page.reload()
    page.expect("#ended", "Your game against random ended at 2 : 0 when the page was reloaded.")
    assert choices() == ("random", "medium", True)

    begin(page)
    host.stop()
    page.expect("#offline", "The game has ended")
    host.serve(play_site(IDLE))
    page.expect("#ended", "when the connection was lost")
    assert choices() == ("random", "medium", True)

    for name in "first.onnx", "second.onnx":
        host.serve(play_site(Player(name, spec.Control.IDLE)))
        page.expect("#opponent-about", name)
    assert choices() == ("second.onnx", "medium", True) and not page.text("#ended")
    begin(page)

    host.serve(play_site(IDLE), token="another")
    page.expect("#refused", "new link")


def test_the_command_line_says_whom_to_watch_and_a_reload_is_explained(page, host):
    page.open(host.serve(play_site(IDLE, [IDLE, load_player("random")])))
    page.expect("#near-name", "random")
    page.reload()
    page.expect_banner("The game of idle against random ended at 0")
    page.press(" ")
    page.click("#paused .leave")
    page.click("#choose-watched")
    page.select("#watch-near", "keeper")
    page.reload()
    page.expect("#near-name", "random")


def test_a_stall_is_announced_and_the_game_goes_on_after_it(game, page, host):
    with host.frozen():
        page.expect("#stalled", "not answering")
    page.expect_gone("#stalled")
    page.expect_phase("playing")


def test_a_frozen_page_loses_no_goal(game, page, host, monkeypatch):
    page.run("window.requestAnimationFrame = () => {}")
    monkeypatch.setattr(link, "SILENT_TICKS", 10)
    host.stage("countdown")
    page.expect_phase("countdown")


def test_play_starts_only_with_the_mallet_behind_a_puck_that_looks_live(page, host):
    def solid():
        return page.read("#puck", "getComputedStyle(it).opacity") == "1"

    page.open(host.serve(play_site(IDLE)))
    page.click("#play")  # which leaves the pointer in the middle of the table
    for _ in range(2):
        page.expect("#banner", "when you are behind the puck")
        assert not solid()
        puck = host.sessions[-1].frame()["at"][:2]
        page.move(*puck)
        page.expect_mallet_at(*puck)
        page.move(10, puck[1])
        page.expect_phase("playing")
        page.expect_mallet_at(10, puck[1])
        assert solid() and np.allclose(page.drawn_place("#puck"), puck)
        host.fire(-5, 0, 0)
        page.move(2, 0)
        page.expect_mallet_at(2, 0)
        host.fire(10.5, 0, 10)
        page.expect_banner("Goal!: idle scores")
    page.expect("#near-score", "2")


def test_an_own_goal_is_called_one(game, page, host):
    host.fire(6, 0, 0)
    for y in 5, 0:
        page.move(4, y)
        page.expect_mallet_at(4, y)
    page.move(6, 0)
    page.expect_banner("Own goal: A point to idle")


def test_the_last_goal_may_be_one_for_faults(game, page, host):
    score_a_goal(page, host)
    page.expect_phase("playing")
    host.fire(6, -2, 0, far_faults=2, half_decisions=spec.STALL_DECISIONS - 10)
    page.expect_banner("That costs a goal")
    page.run("""
        new MutationObserver(() => {
          if (document.body.matches(".replaying")) window.replayed = puck.getAttribute("transform");
        }).observe(puck, { attributes: true });
    """)
    page.press("r")
    wait_for(lambda: page.run("return window.replayed") == "translate(6 -2)")
    assert page.read("#replayed", "it.textContent") == "Replay: a goal for faults"


def test_pause_always_pauses_and_space_always_resumes(game, page, host):
    wait_for(lambda: host.sessions[-1].status()["seconds"] < 299)  # for a long replay
    score_a_goal(page, host)
    pauses = lambda: page.click("#pause"), lambda: page.press(" "), page.hide
    clicks = lambda: page.click_table(10, 5), lambda: page.click("#sound"), lambda: None
    for pause, click in zip(pauses, clicks, strict=True):
        page.press("r")
        pause()
        page.expect("#paused")
        click()
        assert host.sessions[-1].status()["paused"]
        page.press(" ")
        page.expect_gone("#paused")
        page.move(10, 5)
        page.expect_phase("playing")
    assert page.read("#sound", "it.ariaPressed") == "false"
    page.press(Keys.ESCAPE)
    page.expect("#paused")


def test_a_phone_fits_the_table_follows_a_finger_and_shows_a_whole_replay(page, host):
    page.open(host.serve(play_site(IDLE)), PHONE)
    page.click("#play", "touch")
    page.expect("#near-name", "idle")
    assert page.visible("#near .forearm") and page.visible("#reach")
    for start, end in ((9, 0), (9, 4)), ((9, 4), (-3, 4.5)):
        with page.pointer(page.on_screen(*start), "touch") as finger:
            finger.pointer_down().move_to_location(*map(round, page.on_screen(*end))).pointer_up()
        wait_for(
            lambda: page.drawn_place("#far .mallet"),
            lambda at, x=end[0]: at[0] < max(x, 1) + 0.6 and at[1] > 2,
        )
        page.expect_phase("playing")

    score_a_goal(page, host)
    page.run("performance.now = () => 1e12")  # The replay waits at its start.
    page.click("header .replay", "touch")
    page.expect("#replaying", "Replay")
    for width, height in PHONE, PHONE[::-1]:
        page.resize(width, height)
        wait_for(lambda upright=height > width: page.visible("#stage.upright") == upright)
        table = page.box("#rink .frame")
        assert page.box("#replaying")["bottom"] <= table["top"] and not page.visible("#banner")
        assert table["left"] >= 0 and table["right"] <= width and table["bottom"] <= height
        assert max(table["width"] / width, table["height"] / height) > 0.7


@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_long_names_show_where_they_differ(page, host, size):
    names = [f"results/a-long-experiment-{n}/AirHockey/AirHockey-20000.onnx" for n in (1, 2)]
    watched = [Player(name, spec.Control.IDLE) for name in names]
    page.open(host.serve(play_site(IDLE, watched)), size)
    for side, digit in ("far", "1"), ("near", "2"):
        page.expect(f"#{side}-name", f"-{digit}")
        digit_at = page.text(f"#{side}-name").index(f"-{digit}") + 1
        seen = page.run(CHARACTER_BOX, f"{side}-name", digit_at)
        room = page.box(f".name.{side}")
        assert 0 <= room["left"] + 10 <= seen["left"] < seen["right"] <= room["right"] <= size[0]

"""`airhockey play` in Chromium, with real pointer events."""

import numpy as np
import pytest
from playwright.sync_api import expect

from airhockey.bench.web import screen_place, served
from tests.web.driving import OPPONENTS, drawn_place, expect_mallet_at, expect_phase, move_mouse

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def link(browser):
    with served("play", f"{OPPONENTS}:OwnGoals") as (_, link):
        yield link


def test_a_whole_game_with_a_pause_a_replay_and_a_rematch(link, open_page):
    page = open_page(link)
    page.check("[value=hard]")
    page.click("#play")
    page.keyboard.press("Escape")
    expect(page.locator("#paused")).to_be_visible()
    page.wait_for_timeout(200)
    puck = drawn_place(page, "#puck")
    behind = puck + 2 * (puck - [-11, 0]) / np.linalg.norm(puck - [-11, 0])
    page.click("#resume")
    move_mouse(page, *behind)
    expect_mallet_at(page, *behind)
    expect_phase(page, "playing")
    move_mouse(page, *puck)
    expect(page.locator("#far-score")).not_to_have_text("0")
    move_mouse(page, 9, 0)

    page.keyboard.press("r")
    expect(page.locator("#headline")).to_have_text("Replay")
    expect(page.locator("#verdict")).to_be_visible()
    expect(page.locator("#verdict")).to_have_text("You win!")
    expect(page.locator("#far-final")).to_have_text("7")

    page.click("#over .replay")
    expect(page.locator("#over")).to_be_hidden()
    expect(page.locator("#over")).to_be_visible()
    page.click("#over .rematch")
    expect(page.locator("#far-score")).to_have_text("0")


def test_a_phone_fits_the_table_and_follows_a_finger(link, open_page):
    page = open_page(link, **PHONE)
    page.select_option("#opponent", "idle")
    page.tap("#play")
    expect(page.locator("#near-name")).to_have_text("idle")
    expect(page.locator("#near .forearm")).to_be_visible()
    expect(page.locator("#reach")).to_be_visible()

    finger = page.context.new_cdp_session(page)
    for event, place in ("touchStart", (9, 0)), ("touchMove", (9, 4)), ("touchMove", (-3, 0)):
        x, y = screen_place(page, *place)
        finger.send("Input.dispatchTouchEvent", {"type": event, "touchPoints": [{"x": x, "y": y}]})
        expect_mallet_at(page, max(place[0], 1), place[1])  # The reach ends at x = 1.
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    for width, height in (360, 700), (700, 360):
        page.set_viewport_size({"width": width, "height": height})
        expect(page.locator("#stage.upright")).to_have_count(int(height > width))
        box = page.locator("#rink .frame").bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= width
        assert box["y"] >= 0 and box["y"] + box["height"] <= height
        assert max(box["width"] / width, box["height"] / height) > 0.75


def test_watching_two_players(link, open_page):
    page = open_page(link)
    page.click("#choose-watched")
    page.select_option("#watch-far", "striker")
    page.select_option("#watch-near", "random")
    page.click("#watch")
    expect(page.locator("#far-name")).to_have_text("striker")
    expect(page.locator("#reach")).to_be_hidden()
    expect(page.locator("#far .forearm")).to_be_hidden()
    arm = page.locator("#near .forearm")
    expect(arm).not_to_have_attribute("transform", arm.get_attribute("transform"))

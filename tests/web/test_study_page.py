"""`airhockey study` in Chromium, with real pointer events."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

from airhockey.bench.web import screen_place, served
from airhockey.evaluation.study_store import StudyStore
from tests.web.driving import drawn_place, expect_phase, move_mouse

NAME = "=<b>김민준</b> Zoë"
# Headless Chromium never hides a page, so this tells it so in the way that a browser does.
HIDE = """() => {
    Object.defineProperty(document, "hidden", { value: true, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
    delete document.hidden;
}"""


def start_trial(page):
    """A busy machine can freeze the page for long enough to stop the countdown."""
    while page.get_attribute("body", "data-phase") != "playing":
        page.mouse.click(*screen_place(page, 9, 0))
        page.wait_for_timeout(50)


def play_until(page, done):
    while not done():
        phase = page.get_attribute("body", "data-phase")
        if phase == "waiting":
            page.mouse.click(*screen_place(page, 9, 0))
        elif phase == "playing" and page.get_attribute("body", "data-task") == "attack":
            move_mouse(page, *drawn_place(page, "#puck"))
        page.wait_for_timeout(50)


def test_a_whole_study_with_a_hidden_window_a_reload_and_a_killed_server(tmp_path, open_page):
    database = tmp_path / "study.sqlite"
    command = "study", "striker", "--database", str(database)
    with served(*command, "--trials", "1", "--practice", "1", "--seed", "1") as (_, link):
        store = StudyStore(database)
        page = open_page(link)
        page.fill("#name", "   ")
        page.keyboard.press("Enter")
        expect(page.locator("#refusal")).to_have_text("Enter a name or a code.")
        page.fill("#name", NAME)
        page.keyboard.press("Enter")
        expect(page.locator("#greeted")).to_have_text(NAME)
        page.click("#begin")
        expect(page.locator("#position")).to_have_text("Practice 1 of 1")
        play_until(page, lambda: store.find(NAME).finished == 1)

        # The person attacks next, so the trial waits for as long as they leave the puck alone.
        expect(page.locator("#position")).to_have_text("Trial 2 of 2")
        expect(page.locator("#headline")).to_have_text("Attack")
        start_trial(page)
        page.evaluate(HIDE)
        expect(page.locator("#detail")).to_contain_text("interrupted")
        start_trial(page)
        page.reload()
        expect_phase(page, "waiting")
        start_trial(page)
    expect(page.locator("#offline")).to_be_visible()
    assert store.find(NAME).finished == 1

    with served(*command, "--port", str(urlsplit(link).port)):
        expect_phase(page, "waiting")
        expect(page.locator("#position")).to_have_text("Trial 2 of 2")
        play_until(page, page.locator("#done").is_visible)
        expect(page.locator("#thanked")).to_have_text(NAME)
        page.click("#done .leave")
        expect(page.locator("#entry")).to_be_visible()

    first, second = store.records()
    assert (first.kind, second.kind) == ("attack", "defence")
    assert second.study.interruptions >= 3
    assert store.find(NAME).interruptions == first.study.interruptions + second.study.interruptions
    assert second.crossings and len(set(second.study.pointer)) > 1
    for record in first, second:
        assert (record.opponent.name, record.opponent.human) == (NAME, False)
        assert len(record.study.pointer) == record.decisions
        assert record.study.latency_ms > 0

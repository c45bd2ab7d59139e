"""Stock Chromium and Firefox under WebDriver, whose mouse, keys and fingers are real input."""

import shutil
import time
from contextlib import contextmanager

import numpy as np
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput

PATIENCE = 60  # seconds
DESKTOP, PHONE = (720, 540), (320, 520)
PROGRAMS = {"chromium": ("chromium", "chromedriver"), "firefox": ("firefox", "geckodriver")}

# Runs before a page's own scripts. Banners are logged, since a busy machine may miss a short one.
_OBSERVER = """() => {
  Object.assign(window, { problems: [], banners: [] });
  addEventListener("error", (event) => problems.push(event.message ?? event.target.href), true);
  addEventListener("unhandledrejection", (event) => problems.push(String(event.reason)));
  addEventListener("securitypolicyviolation", (event) => problems.push(event.blockedURI));
  new MutationObserver(() => {
    const text = ["headline", "detail"].map((id) => document.getElementById(id)?.textContent);
    if (text[0] && text.join(": ") !== banners.at(-1)) banners.push(text.join(": "));
  }).observe(document, { childList: true, subtree: true });
}"""
# The middle of an element, once it stands still there with nothing over it.
_IN_REACH = """
  const target = document.querySelector(arguments[0]), box = target.getBoundingClientRect();
  const place = [box.x + box.width / 2, box.y + box.height / 2];
  const still = !target.closest(".card")?.getAnimations().length && !target.disabled;
  return still && target.contains(document.elementFromPoint(...place)) && place;
"""


@contextmanager
def browser_named(name):
    program, driver = map(shutil.which, PROGRAMS[name])
    assert program and driver, f"{' and '.join(PROGRAMS[name])} must be on the PATH"
    if name == "chromium":
        options, service = webdriver.ChromeOptions(), webdriver.ChromeService(driver)
        options.add_argument("--no-sandbox")  # which cannot run as root
        options.add_argument("--disable-gpu")
    else:
        options, service = webdriver.FirefoxOptions(), webdriver.FirefoxService(driver)
    options.add_argument("--headless")
    options.binary_location, options.enable_bidi = program, True
    launch = webdriver.Chrome if name == "chromium" else webdriver.Firefox
    with launch(options=options, service=service) as browser:
        browser.script.add_preload_script(_OBSERVER)
        yield browser


def wait_for(look, wanted=bool):
    """What `look` gives, once `wanted` likes it."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            if wanted(seen := look()):
                return seen
        except WebDriverException as error:  # The page may be loading afresh just now.
            seen = error
        assert time.monotonic() < deadline, f"still {seen!r}"
        time.sleep(0.04)


class Page:
    def __init__(self, browser):
        self.browser = browser
        self.run = browser.execute_script

    def open(self, link, size=DESKTOP):
        self.resize(*size)
        self.browser.get(link)

    def resize(self, width, height):
        self.browser.browsing_context.set_viewport(
            context=self.browser.current_window_handle, viewport={"width": width, "height": height}
        )

    def reload(self):
        self.browser.refresh()

    def hide(self):
        """A headless window is never hidden, so this tells the page so as a browser would."""
        self.run("""
            Object.defineProperty(document, "hidden", { value: true, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
            delete document.hidden;
        """)

    def read(self, selector, expression):
        """Of the element `it`. None if there is no such element."""
        script = f"const it = document.querySelector(arguments[0]); return it && ({expression})"
        return self.run(script, selector)

    def visible(self, selector):
        return bool(self.read(selector, "it.getBoundingClientRect().width"))

    def text(self, selector):
        """As a reader sees it, so it is empty for a hidden element."""
        return " ".join((self.read(selector, "it.checkVisibility() && it.innerText") or "").split())

    def box(self, selector):
        return self.read(selector, "it.getBoundingClientRect().toJSON()")

    @property
    def phase(self):
        return self.read("body", "it.dataset.phase")

    def drawn_place(self, selector):
        transform = wait_for(lambda: self.read(selector, "it.getAttribute('transform')"))
        return np.array(transform.removeprefix("translate(")[:-1].split(), float)

    def expect(self, selector, text=""):
        wait_for(lambda: self.text(selector), lambda seen: seen and text in seen)

    def expect_gone(self, selector):
        wait_for(lambda: not self.visible(selector))

    def expect_phase(self, *phases):
        wait_for(lambda: self.phase, phases.__contains__)

    def expect_banner(self, text):
        """One that has been shown since the last that was expected."""
        shown = wait_for(lambda: self.run("return banners"), lambda seen: text in "\n".join(seen))
        self.run("banners.splice(0, arguments[0])", [text in one for one in shown].index(True) + 1)

    def expect_mallet_at(self, x, y):
        """To within the size of a pixel or two."""
        wait_for(
            lambda: self.drawn_place("#far .mallet"), lambda at: np.allclose(at, [x, y], atol=0.12)
        )

    def in_reach(self, selector):
        return wait_for(lambda: self.run(_IN_REACH, selector))

    def on_screen(self, x, y):
        """Where a place in the board frame is drawn."""
        matrix = self.read("#rink .board", "[...'abcdef'].map((key) => it.getScreenCTM()[key])")
        return np.array([x, y, 1]) @ np.reshape(matrix, (3, 2))

    @contextmanager
    def pointer(self, place, kind="mouse"):
        """Goes to a place on the screen, and then does what the caller adds."""
        actions = ActionBuilder(self.browser, PointerInput(kind, kind), duration=0)
        yield actions.pointer_action.move_to_location(*map(round, place))
        actions.perform()

    def move(self, x, y):
        with self.pointer(self.on_screen(x, y)):
            pass

    def click_table(self, x, y):
        with self.pointer(self.on_screen(x, y)) as mouse:
            mouse.click()

    def click(self, selector, kind="mouse"):
        with self.pointer(self.in_reach(selector), kind) as pointer:
            pointer.click()

    def press(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def fill(self, selector, text):
        self.in_reach(selector)
        self.read(selector, "it.focus(), it.select()")
        self.run("document.execCommand('insertText', false, arguments[0])", text)

    def select(self, selector, value):
        self.in_reach(selector)
        self.browser.find_element("css selector", f"{selector} [value='{value}']").click()

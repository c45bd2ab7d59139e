import os
import shutil

import pytest
from playwright.sync_api import expect

from airhockey.bench.web import chromium

PATIENCE_MS = 120_000


@pytest.fixture(scope="session")
def has_chromium():
    if not shutil.which("chromium") and not os.environ.get("CI"):
        pytest.skip("there is no `chromium` on the PATH")


# Not for the whole session: while Playwright runs, `asyncio.run` fails in this thread.
@pytest.fixture(scope="module")
def browser(has_chromium):
    expect.set_options(timeout=PATIENCE_MS)
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_page(browser):
    """Opens pages, and fails the test if one throws or asks any other server for anything."""
    pages, problems = [], []

    def open_page(link, **options):
        page = browser.new_page(**{"viewport": {"width": 720, "height": 480}} | options)
        pages.append(page)
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", problems.append)
        page.on("request", lambda sent: sent.url.startswith(link) or problems.append(sent.url))
        page.on("response", lambda got: got.status < 400 or problems.append(got.url))
        page.on("console", lambda line: "Security Policy" in line.text and problems.append(line))
        page.goto(link)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not problems

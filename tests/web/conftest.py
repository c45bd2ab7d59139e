import os
import shutil

import pytest

from airhockey.players import load_player
from airhockey.web import link, participation, play
from airhockey.web.server import warm_up
from tests.web.browsers import PROGRAMS, Page, browser_named
from tests.web.hosting import Host


def need(*programs):
    if not all(map(shutil.which, programs)) and not os.environ.get("CI"):
        pytest.skip(f"this needs {' and '.join(programs)} on the PATH")


@pytest.fixture(scope="session")
def has_chromium():
    need(*PROGRAMS["chromium"])


@pytest.fixture(scope="session", params=PROGRAMS)
def browser(request):
    need(*PROGRAMS[request.param])
    warm_up(load_player("idle"))
    with browser_named(request.param) as browser:
        yield browser


@pytest.fixture
def host(monkeypatch):
    """Its countdowns are short, and it never takes a slow page for one that has gone."""
    monkeypatch.setattr(link, "SILENT_TICKS", 10**6)
    monkeypatch.setattr(participation, "_COUNT_TICKS", 2)
    monkeypatch.setattr(participation, "_RESULT_TICKS", 5)
    monkeypatch.setattr(play, "_TICKS", dict.fromkeys(play._TICKS, 6))
    host = Host()
    yield host
    host.stop()


@pytest.fixture
def page(browser, host):
    """Fails the test if the page throws, misses a file or asks any other server for anything."""
    page = Page(browser)
    yield page
    problems = page.run("localStorage.clear(); sessionStorage.clear(); return problems")
    browser.get("about:blank")
    assert not problems

"""What `test_classroom.py` runs on the pupil's machine."""

import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from selenium.webdriver import Keys

from tests.web.browsers import Page, browser_named, wait_for


def take_part(link, private_port, new_address):
    address = urlsplit(link)
    with pytest.raises(ConnectionRefusedError):  # That server was not given --classroom.
        socket.create_connection((address.hostname, int(private_port)))

    with browser_named("chromium") as browser:
        page = Page(browser)
        page.open(f"http://{address.netloc}/")
        page.expect("body", "needs the whole link")
        page.open(link)
        assert not page.run("return isSecureContext")
        page.fill("#name", "Zoë")
        page.press(Keys.ENTER)
        page.click("#begin")
        # A busy machine can freeze the page for long enough to stop the countdown.
        wait_for(lambda: page.click_table(9, 0) or page.phase == "playing")
        for change in ["flush"], ["add", f"{new_address}/24"]:
            subprocess.run(["ip", "address", *change, "dev", "wifi"], check=True)
        page.expect("#banner", "This trial was interrupted")


if __name__ == "__main__":
    take_part(*sys.argv[1:])

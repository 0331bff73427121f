"""The pages in Firefox. Playwright needs a patched build, so this speaks Marionette to the real one."""

import json
import shutil
import socket
import subprocess
import time

import pytest

from tests.browser.test_pages import AXE, PAGES, VIOLATIONS
from tests.pages.mornings import write_list


class Firefox:
    def __init__(self, connection):
        self.stream = connection.makefile("rwb")
        self._receive()
        self.call("NewSession", capabilities={})

    def call(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error
        return result.get("value") if isinstance(result, dict) else result

    def value_of(self, expression):
        return self.call("ExecuteScript", script=f"return {expression}")

    def open(self, page):
        self.call("Navigate", url=page.as_uri())
        self.value_of(
            "new Promise((done) => setInterval(() => "
            "document.documentElement.dataset.drawn === 'true' && done(), 20))"
        )

    def _receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("Firefox is not on the PATH")
    profile = tmp_path_factory.mktemp("firefox")
    (profile / "user.js").write_text('user_pref("marionette.port", 0);')
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port, deadline = profile / "MarionetteActivePort", time.monotonic() + 120
            while not (port.exists() and port.read_text()):
                assert process.poll() is None, "Firefox stopped"
                assert time.monotonic() < deadline, "Firefox did not start"
                time.sleep(0.1)
            with socket.create_connection(("127.0.0.1", int(port.read_text())), timeout=120) as connection:
                browser = Firefox(connection)
                browser.call("SetWindowRect", width=500, height=900)
                yield browser
        finally:
            process.terminate()


@pytest.mark.parametrize("path", PAGES)
def test_each_kind_of_page_draws_fits_and_is_accessible(firefox, demo_site, path):
    firefox.open(demo_site / path)
    empty = "[...document.querySelectorAll('.track, .by-date')].filter((one) => !one.clientWidth).length"
    assert firefox.value_of(empty) == 0
    assert firefox.value_of("document.documentElement.scrollWidth <= innerWidth")
    assert firefox.call("ExecuteScript", script=f"{AXE.read_text()}; return {VIOLATIONS}") == []


def test_a_page_past_its_expiry_says_so(firefox, demo_site):
    firefox.open(demo_site / "residents/cottage/index.html")
    assert firefox.value_of("document.querySelector('.headline').innerText").startswith("No news since")


def test_the_morning_list_is_searched(firefox, tmp_path):
    firefox.open(write_list(tmp_path, 40))
    field = firefox.call("FindElement", using="css selector", value="[type=search]")
    firefox.call("ElementSendKeys", id=next(iter(field.values())), text="flat 17")
    assert firefox.value_of("document.querySelector('output').value") == "Showing 1 of 40"

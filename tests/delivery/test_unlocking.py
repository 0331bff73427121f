"""The encrypted copy in Chromium, served slowly under a sub-path."""

import shutil
import threading
import time
from contextlib import chdir
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.test_carer_firefox import firefox  # noqa: F401
from tests.browser.test_pages import AXE, VIOLATIONS
from tests.delivery.homes import FALL, break_log, configure, write_log
from tests.sites import run

MAIN, OWN = "caf\u00e9 tables under the limes", "only the cottage garden gate"
NOW = "2025-04-14T09:00"
FLAT = "<b>Harbour</b> & Co"
RESIDENTS = {
    "annexe": {"team": "Süd"},
    "barn": {"team": "Süd"},
    "cottage": {"passphrase_env": "COTTAGE"},
    "flat": {"name": FLAT, "phone": "01632 960 123"},
    "lodge": {},
    "mill": {},
}


class SlowHandler(SimpleHTTPRequestHandler):
    def do_GET(self):
        time.sleep(0.1)
        super().do_GET()

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """The flat has had a fall, the lodge is silent, and the mill's log failed after the first copy."""
    folder = tmp_path_factory.mktemp("publishing")
    with chdir(folder), pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHVIS_PASSPHRASE", MAIN)
        patch.setenv("COTTAGE", OWN)
        write_log("flat", FALL)
        write_log("lodge", until="2025-04-11")
        configure(RESIDENTS)
        run("publish", "mill.csv", "--now", NOW)
        break_log("mill")
        run("publish", "--now", NOW, status=1)
        Path("elsewhere.html").write_text('<link rel="icon" href="data:,"><h1>Elsewhere</h1>')
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SlowHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/published/"
        server.shutdown()


@pytest.fixture(scope="module")
def restoring_browser(browser):
    """Playwright turns off the cache from which Back restores a page whole. Readers have it on."""
    launch = partial(browser.browser_type.launch, executable_path=shutil.which("chromium"))
    with launch(ignore_default_args=["--disable-back-forward-cache"]) as restoring:
        yield restoring


@pytest.fixture
def page(restoring_browser):
    errors = []
    with restoring_browser.new_context() as context:
        context.clock.set_fixed_time(NOW)
        context.on("console", lambda line: line.type == "error" and errors.append(line.text))
        context.on("weberror", lambda error: errors.append(error.error))
        expect.set_options(timeout=20_000)
        yield context.new_page()
    assert errors == []


def unlock(page, address, passphrase=MAIN, remember=False):
    page.goto(address)
    page.get_by_label("Remember on this device").set_checked(remember)
    page.get_by_label("Passphrase").fill(passphrase)
    page.get_by_role("button", name="Unlock").click()


def another_tab(page, address):
    tab = page.context.new_page()
    tab.goto(address)
    expect(tab.locator("#lock")).to_be_visible()
    return tab


def expect_locked(tab):
    """The form appears only once every stored key and every other tab has been tried."""
    expect(tab.get_by_label("Passphrase")).to_be_visible()
    assert "Harbour" not in tab.content()


def test_the_list_is_in_order_of_attention_and_can_be_searched(page, address):
    unlock(page, address, "not the right passphrase")
    expect(page.get_by_role("alert")).to_have_text("That passphrase does not open these pages.")
    unlock(page, address, "cafe\u0301 tables under the limes ")  # as another keyboard might send it
    expect(page.locator("li .level")).to_have_text(["Urgent", *["Check today"] * 2, *["As usual"] * 3])
    first = page.locator("li").first
    expect(first).to_contain_text(FLAT)
    expect(first).to_contain_text("Fall recorded at 08:40")
    expect(first.get_by_role("link", name="Ring")).to_have_attribute("href", "tel:01632960123")
    page.evaluate(AXE.read_text())
    assert page.evaluate(VIOLATIONS) == []
    for typed, names in (("sud", ["Annexe", "Barn"]), ("FALL harb", [FLAT]), ("nobody", [])):
        page.get_by_label("Search").fill(typed)
        expect(page.locator("li:visible h2 a")).to_have_text(names)


def test_a_list_that_is_no_longer_republished_does_not_stay_calm(page, address):
    unlock(page, address)
    expect(page.locator("li.calm")).to_have_count(3)
    page.clock.set_fixed_time("2025-04-17T09:00")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator("li .level")).to_have_text(["Urgent", *["Check today"] * 2, *["Out of date"] * 3])
    expect(page.locator("li.calm")).to_have_count(0)
    expect(page.locator("#expired")).to_be_visible()


def test_a_link_from_an_email_opens_its_page_and_every_page_works(page, address):
    unlock(page, f"{address}#resident=flat&page=reviews/2025-03.html")
    expect(page.get_by_role("heading", level=1, name="March 2025")).to_be_visible()
    for name in ("Trends", "Explore"):
        page.get_by_role("navigation", name="Pages").get_by_role("link", name=name).click()
        expect(page.locator("nav [aria-current]")).to_have_text(name)
    expect(page.locator("[data-chart] :is(svg, canvas)").first).to_be_visible()
    page.get_by_role("link", name="All residents").click()
    page.get_by_role("link", name="Mill").click()
    expect(page.get_by_role("alert")).to_contain_text("Out of date")
    page.go_back()
    expect(page.get_by_role("heading", name="Residents")).to_be_visible()


def test_a_residents_own_passphrase_opens_their_report_alone(page, address):
    unlock(page, address, OWN)
    expect(page.locator("main")).to_contain_text("Cottage")
    expect(page.locator("#all-residents")).to_be_hidden()
    page.goto(f"{address}#resident=flat")
    expect(page.locator("li h2 a")).to_have_text(["Cottage"])


@pytest.mark.parametrize("remember", [False, True])
def test_closing_every_tab_locks_unless_remembered(page, address, remember):
    unlock(page, address, remember=remember)
    expect(page.locator("#lock")).to_be_visible()
    later = page.context.new_page()
    page.close()
    later.goto(address)
    expect(later.locator("#lock" if remember else "#passphrase")).to_be_visible()


@pytest.mark.parametrize("remember", [False, True])
def test_lock_is_final_in_three_tabs(page, address, remember):
    unlock(page, address, remember=remember)
    expect(page.locator("#lock")).to_be_visible()
    tabs = [page, another_tab(page, f"{address}#resident=flat"), another_tab(page, address)]
    tabs[1].locator("#lock").click()
    for tab in tabs:
        expect_locked(tab)
    page.reload()
    expect_locked(page)


@pytest.mark.parametrize("unlocked_since", [False, True], ids=["still locked", "unlocked as someone else"])
def test_lock_is_final_in_a_tab_that_went_away_and_came_back(page, address, unlocked_since):
    unlock(page, address)
    expect(page.locator("#lock")).to_be_visible()
    away = another_tab(page, f"{address}#resident=flat")
    away.goto(f"{address}../elsewhere.html")
    page.locator("#lock").click()
    expect_locked(page)
    if unlocked_since:
        unlock(page, address, OWN)
        expect(page.locator("#lock")).to_be_visible()
        page.close()
    away.evaluate("history.back()")
    expect_locked(away)


def test_a_tab_that_comes_back_without_a_lock_is_still_open(page, address):
    unlock(page, f"{address}#resident=flat")
    expect(page.locator("#lock")).to_be_visible()
    page.goto(f"{address}../elsewhere.html")
    page.evaluate("history.back()")
    page.wait_for_url("**#resident=flat", wait_until="commit")
    expect(page.locator("main")).to_contain_text("Harbour")


def test_a_report_that_is_still_arriving_when_another_tab_locks_is_never_shown(page, address):
    unlock(page, address)
    expect(page.locator("#lock")).to_be_visible()
    slow = page.context.new_page()
    held = []
    slow.route("**/*.bin", lambda route: held.append(route))
    with slow.expect_request("**/*.bin"):
        slow.goto(f"{address}#resident=flat")
    page.locator("#lock").click()
    expect_locked(slow)
    held[0].continue_()
    expect_locked(slow)


def test_firefox_unlocks_draws_and_stays_locked_after_back(firefox, address):  # noqa: F811
    def find(selector):
        return next(iter(firefox.call("FindElement", using="css selector", value=selector).values()))

    firefox.call("SetTimeouts", implicit=20_000)
    firefox.call("Navigate", url=f"{address}#resident=flat&page=explore.html")
    firefox.call("ElementSendKeys", id=find("form:not([hidden]) #passphrase"), text=f"{MAIN}\ue007")
    find("html[data-drawn=true] .plot :is(svg, canvas)")
    firefox.call("Navigate", url=f"{address}index.html")
    firefox.call("ElementClick", id=find("#list:not([hidden]) #lock"))
    find("form:not([hidden])")
    firefox.call("Back")
    find("form:not([hidden])")
    assert "#resident=flat" in firefox.call("GetCurrentURL")
    assert "Harbour" not in firefox.call("GetPageSource")

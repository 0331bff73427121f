"""Real pages in Chromium, timed by the browser's own clock."""

import shutil
import subprocess
import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from statistics import mean, median

from playwright.sync_api import Browser, Page, sync_playwright

from benchmark.inputs import AFTER_THE_YEAR, sensor_log
from benchmark.processes import SHVIS
from shvis_report.delivery.output import write_files
from shvis_report.model.settings import Config
from shvis_report.rendering.pages.cards import read_cards
from shvis_report.rendering.pages.frame import Frame
from shvis_report.rendering.pages.site import CARDS_FILE, site_files

Row = tuple[str, str, str]  # work, measured, target

_HOMES, _RESIDENTS, _SLOWED = 8, 1000, 4
_DRAWN = "html[data-drawn=true]"
# The clock is read once every chart has been drawn, and the frame that shows them painted.
_WATCH = """
  window.painted = () => new Promise((done) => {
    const look = () => document.documentElement?.dataset.drawn === 'true'
      ? setTimeout(() => done(performance.now())) : requestAnimationFrame(look);
    requestAnimationFrame(look);
  });
  window.opened = painted();
  for (const type of ['pointerup', 'keydown']) {
    const time = ({ timeStamp }) => (window.answered = painted().then((at) => at - timeStamp));
    addEventListener(type, time, true);
  }
"""
_FIRST_PAINT = """() => new Promise((done) => new PerformanceObserver((seen) => seen
  .getEntriesByName('first-contentful-paint').forEach(({ startTime }) => done(startTime)))
  .observe({ type: 'paint', buffered: true }))"""
_CONTROLS = (
    "[data-choice=sector] label:nth-of-type(2)",
    "[data-choice=sector] label:nth-of-type(1)",
    "[data-turn='-1']",
    "[data-chart=gantt] .plot",
    "[data-activities]",
    "[data-all-activities]",
)


def page_rows(folder: Path, rounds: int) -> Iterator[Row]:
    """The analyst's pages are of records that have ended, and the others of homes that are up to date."""
    residents = _built(folder, "ended", "plain.txt", "long.txt", "--now=2030-01-01T00:00") / "residents"
    live = _built(folder, "live", *map(sensor_log, range(_HOMES)), AFTER_THE_YEAR)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        desk = _new_page(browser, 1920, 1080)
        for resident, days in (("plain", "220"), ("long", "2,200")):
            yield from _explorer(desk, residents / resident / "explore.html", days, rounds)
        yield "Apply under `serve`", f"{_time_apply(desk, folder / 'plain.txt', rounds):.2f} s", "1.5 s"
        yield from _morning_list(desk, live, folder, rounds)
        yield from _carer(_new_page(browser, 390, 844), live / "residents" / "home-0", rounds)
    size = mean(file.stat().st_size for file in (residents / "plain" / "days").iterdir())
    yield "A day page", f"{size / 1000:.1f} kB", "20 kB"


def _built(folder: Path, out: str, *words: str) -> Path:
    subprocess.run([SHVIS, "build", *words, "--out", out], cwd=folder, check=True, capture_output=True)
    return folder / out


def _new_page(browser: Browser, width: int, height: int) -> Page:
    page = browser.new_page(viewport={"width": width, "height": height})
    page.add_init_script(_WATCH)
    return page


def _opening(page: Page, file: Path, rounds: int) -> tuple[float, float]:
    """Milliseconds until there is text, and until the page is complete."""
    text, whole = [], []
    for _ in range(rounds):
        page.goto("about:blank")
        page.goto(file.as_uri())
        text.append(page.evaluate(_FIRST_PAINT))
        whole.append(max(page.evaluate("opened"), text[-1]))
    return median(text), median(whole)


def _explorer(page: Page, file: Path, days: str, rounds: int) -> Iterator[Row]:
    text, charts = _opening(page, file, rounds)
    yield f"The seven views open, {days} days", f"text {text:.0f} ms, charts {charts:.0f} ms", "at once; 1 s"
    # Far apart, so that the Gantt chart has to turn its page as well.
    picks = [_gesture(page, (0.25, 0.75)[turn % 2] + turn % 20 / 100, 0) for turn in range(2 * rounds)]
    yield f"Pick a date, until all seven have changed, {days} days", f"{median(picks):.0f} ms", "100 ms"
    ranges = [_gesture(page, 0.2 + turn % 10 / 50, 0.5) for turn in range(rounds)]
    yield f"Drag a range, {days} days", f"{median(ranges):.0f} ms", "100 ms"
    page.locator("[data-clear-range]").click()
    _gesture(page, 0.9, 0)
    presses = [[_press(page, control) for control in _CONTROLS] for _ in range(min(rounds, 3))]
    slowest = max(map(median, zip(*presses, strict=True)))
    yield f"Slowest filter, Gantt or date map control, {days} days", f"{slowest:.0f} ms", "100 ms"


def _press(page: Page, control: str) -> float:
    page.locator(control).first.hover()
    page.mouse.down()
    return _release(page)


def _gesture(page: Page, start: float, length: float) -> float:
    box = page.locator("[data-chart=grading] .plot").bounding_box()
    assert box
    x, y = box["x"] + start * box["width"], box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + length * box["width"], y, steps=4)
    return _release(page)


def _release(page: Page) -> float:
    page.evaluate("painted()")
    page.mouse.up()
    return float(page.evaluate("answered"))


def _morning_list(page: Page, site: Path, folder: Path, rounds: int) -> Iterator[Row]:
    """The built residents' cards, over and over under other names."""
    built = cycle(read_cards((site / CARDS_FILE).read_bytes()))
    cards = [
        card.model_copy(
            update={"id": f"home-{number}", "name": f"Resident {number}", "team": f"Team {number % 9}"}
        )
        for number, card in zip(range(_RESIDENTS), built, strict=False)
    ]
    write_files(folder / "morning", site_files(cards, Frame(Config())))
    _, whole = _opening(page, folder / "morning" / "index.html", rounds)
    yield f"The morning list opens, {_RESIDENTS:,} residents", f"{whole:.0f} ms", "1 s"
    page.focus("[type=search]")

    def press(key: str) -> float:
        page.keyboard.press(key)
        return float(page.evaluate("answered"))

    presses = [[press(key) for key in ("7", "3", "Backspace", "Backspace")] for _ in range(rounds)]
    yield "Its slowest key in a search", f"{max(map(median, zip(*presses, strict=True))):.0f} ms", "100 ms"


def _carer(page: Page, resident: Path, rounds: int) -> Iterator[Row]:
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": _SLOWED})
    for name, file in (("The carer’s page", "index.html"), ("Trends", "trends.html")):
        text, charts = _opening(page, resident / file, rounds)
        work = f"{name} on a phone, with the processor slowed {_SLOWED}×"
        yield work, f"text {text:.0f} ms, charts {charts:.0f} ms", "at once; 1 s"


def _time_apply(page: Page, log: Path, rounds: int) -> float:
    """Seconds from pressing Apply until the reloaded page has drawn its scores."""
    folder = log.parent / "served"
    folder.mkdir()
    command = [str(SHVIS), "serve", str(log), "--port=0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            page.goto(f"{server.stdout.readline().split()[1]}residents/{log.stem}/explore.html")
            return median(_apply(page) for _ in range(rounds))
        finally:
            page.goto("about:blank")
            server.terminate()


def _apply(page: Page) -> float:
    page.wait_for_selector(_DRAWN)
    page.locator("[data-classify] [type=checkbox]").first.click()
    began = time.perf_counter()
    with page.expect_navigation(wait_until="commit"):
        page.get_by_role("button", name="Apply").click()
    page.wait_for_function("() => document.querySelector('[data-chart=grading] .plot')?.view && true")
    return time.perf_counter() - began

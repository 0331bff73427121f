"""The carer's pages on a phone, as they age, and on paper."""

import re
from datetime import datetime

import pytest

from tests.sites import rows, run, write_home

MADE = datetime(2025, 6, 29, 23, 59)
GREEN = "rgb(230, 241, 232)"
BACKGROUNDS = "(all) => all.map((one) => getComputedStyle(one).backgroundColor)"


def opened_when_made(visit, page, **options):
    reader = visit(page, **options)
    reader.page.clock.install(time=MADE)
    reader.page.reload()
    return reader.page


def sheets(page):
    return len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True)))


@pytest.mark.parametrize("resident", ["terrace", "studio", "lodge", "flat", "cottage", "annexe"])
def test_a_phones_first_screen_says_whether_all_is_well(visit, demo_site, resident):
    page = opened_when_made(visit, demo_site / f"residents/{resident}/index.html", width=390)
    listed = next(row for row in rows(demo_site / "data/residents.csv") if row["id"] == resident)
    assert page.inner_text(".headline").split() == listed["headline"].split()
    box = page.locator(".verdict").bounding_box()
    assert box["y"] + box["height"] <= 750  # what a browser leaves of a 390 by 844 screen
    assert not re.search(r"Gantt|radar|score|square-root|cluster", page.inner_text("main"), re.IGNORECASE)
    assert page.evaluate("window.vegaEmbed") is None


@pytest.mark.parametrize("path", ["index.html", "residents/cottage/index.html"])
def test_a_page_left_open_stops_looking_and_reading_calm(visit, demo_site, path):
    page = opened_when_made(visit, demo_site / path)
    assert "As usual" in page.inner_text("main")
    assert "out of date" not in page.inner_text("main")
    assert GREEN in page.locator("main *").evaluate_all(BACKGROUNDS)
    page.clock.fast_forward("26:00:00")
    assert "This report is out of date" in page.inner_text("main")
    assert "No news since Sun 29 Jun, 23:59" in page.inner_text("main")
    assert "As usual" not in page.locator(".level:visible").all_inner_texts()
    assert GREEN not in page.locator("main *").evaluate_all(BACKGROUNDS)


def test_an_alarm_outlives_its_report(visit, demo_site):
    page = visit(demo_site / "residents/terrace/index.html").page
    assert "This report is out of date" in page.inner_text("main")
    assert page.inner_text(".banner").startswith("Urgent\nFall")


def test_without_scripts_a_page_says_when_it_was_made(visit, demo_site):
    page = visit(demo_site / "residents/cottage/index.html", java_script_enabled=False).page
    assert "Report made Sunday 29 June 2025 at 23:59" in page.inner_text(".heading")


def test_the_guide_keeps_the_residents_links(visit, demo_site):
    reader = visit(demo_site / "residents/flat/index.html")
    reader.press("nav >> text=Guide")
    reader.press("nav >> text=Trends")
    assert reader.page.title() == "Trends · Simulated flat"


def test_every_month_of_a_calendar_prints_dark_on_white(visit, demo_site):
    page = visit(demo_site / "residents/bungalow/index.html", width=390, color_scheme="dark").page
    assert page.locator(".month:visible").count() == 2
    page.emulate_media(media="print")
    assert page.locator(".month:visible").count() == 5
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(31, 42, 48)"


@pytest.mark.parametrize("note", ["Seen.", "She told the nurse about the night, and was tired. " * 9])
def test_a_crowded_month_prints_on_two_sheets_and_says_what_it_left_out(visit, folder, note):
    log = write_home(folder / "home.csv", days=89)
    falls = "".join(f"2024-05-{day:02} 11:00:00,2024-05-{day:02} 11:30:00,fall\n" for day in range(1, 32))
    log.write_text(log.read_text() + falls)
    notes = "".join(f"2024-05-{day:02} = '{note}'\n" for day in range(1, 32))
    (folder / "shvis.toml").write_text(f"[residents.home.notes]\n{notes}")
    run("build", log, "--now", "2024-06-01T06:00")
    page = visit(folder / "site/residents/home/reviews/2024-05.html").page
    assert sheets(page) == 2
    page.emulate_media(media="print")
    for section in ("unusual", "notes"):
        part = page.locator(f"[aria-labelledby={section}]")
        left_out = int(part.locator("summary").inner_text().removesuffix(" more, not printed"))
        assert 0 < part.locator("li:visible").count() == 31 - left_out


def test_every_page_is_in_the_export(visit, folder):
    run("export", write_home(folder / "home.csv"), "--now", "2024-04-03T06:00")
    reader = visit(folder / "export/home.html")
    for link, heading in [
        ("nav >> text=Trends", "Trends"),
        ("nav >> text=Reviews", "Monthly reviews"),
        ("text=March 2024", "March 2024 in review"),
        (".days >> text=20", "Wednesday 20 March 2024"),
        ("nav >> text=Guide", "How to read this"),
        ("nav >> text=Today", "home"),
    ]:
        reader.press(link)
        reader.page.wait_for_selector(f"h1:text-is('{heading}')")
    assert "This report is out of date" in reader.page.inner_text("main")

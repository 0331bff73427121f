import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.sites import HOSTILE, run, write_home, write_hostile_home

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
VIOLATIONS = """axe.run({ preload: false }).then(({ violations }) =>
  violations.map((one) => [one.id, one.nodes[0].html]))"""
PAGES = [
    "index.html",
    "licences.html",
    "residents/bungalow/index.html",
    "residents/annexe/index.html",
    "residents/flat/guide.html",
    "residents/flat/days/2025-06-26.html",
    "residents/bungalow/days/2025-03-18.html",
    "residents/studio/trends.html",
    "residents/flat/reviews/index.html",
    "residents/flat/reviews/2025-04.html",
    "residents/flat/routine.html",
    "residents/bungalow/quality.html",
]


@pytest.mark.parametrize(("width", "scheme"), [(1440, "light"), (390, "dark")])
@pytest.mark.parametrize("path", PAGES)
def test_each_kind_of_page_draws_fits_and_is_accessible(visit, demo_site, path, width, scheme):
    reader = visit(demo_site / path, width=width, color_scheme=scheme)
    assert reader.undrawn() == []
    assert reader.overflow() == 0
    # The demo expired long ago, which hides its colours.
    reader.page.locator(".expired").evaluate_all(
        "(all) => all.forEach((one) => one.classList.remove('expired'))"
    )
    reader.page.evaluate(AXE.read_text())
    assert reader.page.evaluate(VIOLATIONS) == []


@pytest.mark.parametrize("path", ["index.html", "days/2025-06-26.html", "routine.html"])
def test_honolulu_and_auckland_see_the_same(visit, demo_site, path):
    def seen(zone):
        reader = visit(demo_site / "residents/flat" / path, timezone_id=zone)
        charts = reader.page.locator("[data-chart]").evaluate_all(
            "(all) => all.map((one) => one.dataset.chart)"
        )
        tips = [item["_tip"] for chart in charts for item in reader.marks(chart, "rect", "_tip")]
        return reader.page.locator("main").text_content(), tips

    assert seen("Pacific/Honolulu") == seen("Pacific/Auckland")


def test_it_works_under_a_sub_path(visit, demo_site, tmp_path):
    shutil.copytree(demo_site, tmp_path / "care/reports")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            reader = visit(f"http://127.0.0.1:{server.server_port}/care/reports/")
            reader.press("a[href$='flat/index.html']")
            reader.press("a[href='days/2025-06-26.html']")
            assert reader.page.locator(".plot").count() > 0
            assert reader.undrawn() == []
        finally:
            server.shutdown()


def test_sentences_and_tables_read_without_scripts(visit, demo_site):
    page = visit(demo_site / "residents/flat/days/2025-06-26.html", java_script_enabled=False).page
    assert "morning medication" in page.inner_text(".findings").lower()
    assert page.locator(".against .mentioned", has_text="Morning meds").is_visible()
    assert page.locator(".told .lacking").first.is_visible()
    assert not page.locator(".plot").first.is_visible()


def test_arrow_keys_turn_the_days(visit, demo_site):
    reader = visit(demo_site / "residents/flat/days/2025-06-26.html")
    with reader.page.expect_navigation():
        reader.page.keyboard.press("ArrowRight")
    assert reader.page.inner_text("h1") == "Friday 27 June 2025"


def test_hostile_labels_show_as_typed_in_charts_and_tooltips(visit, folder):
    run("build", write_hostile_home(folder / "home.csv"))
    reader = visit(folder / "site/residents/home/explore.html", "picks=2024-03-10")
    names = reader.plot("heat").text_content()
    assert all(label in names for label in HOSTILE[1:5])
    position = reader.activity(HOSTILE[0].replace(" ", "_"))
    cell = next(item for item in reader.marks("heat", "rect", "share") if item["a"] == position)
    reader.point_at("heat", cell)
    assert reader.page.inner_text(".tooltip").startswith(HOSTILE[0])
    assert reader.page.locator("img").count() == 0


@pytest.mark.parametrize("days", [0, 3])
def test_a_very_short_record_still_has_working_pages(visit, folder, days):
    log = folder / "home.csv"
    write_home(log, days) if days else log.write_text(
        "start,end,activity\n2024-03-04 10:00,2024-03-04 10:05,tea\n"
    )
    run("build", log)
    for path in ("index.html", "trends.html", "reviews/2024-03.html", "routine.html", "days/2024-03-04.html"):
        reader = visit(folder / "site/residents/home" / path, width=390)
        assert reader.undrawn() == []
        assert reader.overflow() == 0

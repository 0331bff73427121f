import base64
import gzip
import json
import re
from datetime import datetime

import pytest

from shvis_report.demo.homes import write_demo
from tests.sites import run

NOW = datetime(2025, 6, 29, 23, 59)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    made = tmp_path_factory.mktemp("made")
    inputs = (made / "flat.txt", made / "lodge.csv", "--config", write_demo(made, NOW), "--now", NOW)
    run("export", *inputs, "--out", made / "export")
    run("build", *inputs, "--out", made / "site")
    return made


@pytest.fixture(scope="module")
def export(made, tmp_path_factory):
    return (made / "export/flat.html").rename(tmp_path_factory.mktemp("downloads") / "flat (1).html")


def nav(name):
    return f"nav a:text-is('{name}')"


def test_it_holds_every_page_of_one_resident_and_nothing_of_anyone_else(made, export):
    text = export.read_text(encoding="utf-8")
    files = json.loads(gzip.decompress(base64.b64decode(re.search('id="packed">([^<]+)', text)[1])))
    folder = made / "site/residents/flat"
    own = {path.relative_to(folder).as_posix() for path in folder.rglob("*.*")}
    assert {*files, "index.html"} == own | {"licences.html"}
    assert not [
        name for name, page in {**files, "shell": text}.items() if re.search(r"lodge|homes\.(html|csv)", page)
    ]


def test_alone_in_a_folder_every_page_is_reachable_and_draws(visit, export):
    reader = visit(export)
    for name in ("Trends", "Reviews", "Guide", "Explore", "Routine", "Data quality", "Today"):
        reader.press(nav(name))
        assert reader.page.inner_text("nav [aria-current]") == name
        assert bool(reader.page.locator(".plot").count()) == (name in ("Explore", "Routine"))
        assert reader.undrawn() == []
        links = reader.page.locator("a[href]").evaluate_all("(all) => all.map((a) => a.getAttribute('href'))")
        assert [href for href in links if not href.startswith("#")] == []
    reader.press("a:text-is('Licences')")
    assert reader.page.inner_text("h1") == "Licences"


def test_a_deep_link_opens_and_leads_on(visit, export):
    reader = visit(export, "page=days/2025-06-26.html")
    assert "morning medication" in reader.page.inner_text("main").lower()
    reader.press("[rel=next]")
    assert "27 June 2025" in reader.page.title()


def test_a_link_to_a_section_scrolls_to_it(visit, export):
    reader = visit(export, "page=index.html&changes", width=390)
    assert reader.page.evaluate("scrollY") > 500
    assert 0 <= round(reader.page.locator("#changes").bounding_box()["y"]) < 900


@pytest.mark.parametrize("page", ["index.html", "explore.html"])
def test_back_and_reload_keep_the_readers_place(visit, export, page):
    reader = visit(export, f"page={page}", width=390)
    reader.page.evaluate("scrollTo(0, 1100)")
    reader.page.locator(nav("Guide")).dispatch_event("click")
    reader.settle()
    assert reader.page.evaluate("scrollY") == 0
    for move in (reader.page.go_back, reader.page.reload):
        move()
        reader.settle()
        assert reader.page.evaluate("scrollY") == 1100


def test_its_tables_download(visit, export):
    reader = visit(export, "page=explore.html")
    with reader.page.expect_download() as download:
        reader.page.locator("a[download]:text('days.csv')").dispatch_event("click")
    assert download.value.path().read_text().startswith("date,status,score")


def test_the_headline_reads_where_scripts_do_not_run(visit, export):
    assert "Morning medication" in visit(export, java_script_enabled=False).page.inner_text("main")

import json
import os
import subprocess
import sys

import pytest

from shvis_report import api
from shvis_report.model.assessment import ATTENTION
from tests.sites import HOSTILE, broken_links, contents, rows, run, text_of, write_home, write_hostile_home

NOW = ("--now", "2024-04-03T09:00")  # the morning after a home of thirty days


def test_hh101_as_the_paper_has_it(real_homes, folder):
    output = run("build", real_homes / "hh101/hh101.csv", real_homes / "aruba/aruba.csv")
    home = folder / "site/residents/hh101"
    days = {row["date"]: row for row in rows(home / "data/days.csv")}
    incidence = {row["activity"]: float(row["incidence"]) for row in rows(home / "data/activities.csv")}

    assert "hh101: 60 days read" in output
    assert len(rows(home / "data/intervals.csv")) == 2459
    assert len(list((home / "days").iterdir())) == len(days) == 60
    assert days["2012-07-20"]["status"] == "partial"
    assert days["2012-07-20"]["duration"] == ""
    assert incidence["bathe"] == pytest.approx(0.93, abs=0.005)
    assert days["2012-08-30"]["summary"] in text_of(home / "days/2012-08-30.html")
    assert broken_links(folder / "site") == []


def test_the_demo_is_linked_and_says_that_it_is_simulated(demo_site):
    assert broken_links(demo_site) == []
    assert all("Simulated data" in page.read_text() for page in demo_site.rglob("*.html"))
    assert (demo_site / ".gitignore").read_text() == "*\n"


def test_those_needing_attention_come_first(demo_site):
    listed = rows(demo_site / "data/residents.csv")
    index = text_of(demo_site / "index.html")
    assert list(listed[0]) == ["id", "name", "attention", "headline", "last_recorded"]
    assert (listed[0]["id"], listed[0]["attention"]) == ("terrace", "urgent")
    assert [row["attention"] for row in listed] == sorted(
        (row["attention"] for row in listed), key=ATTENTION.index
    )
    assert sorted(listed, key=lambda row: index.index(row["name"])) == listed
    assert all(row["headline"] in index for row in listed)


def test_a_note_stands_beside_the_verdict(demo_site):
    assert "needed help to get out" in text_of(demo_site / "residents/flat/days/2025-04-23.html")


def test_a_silent_day_is_never_calm(demo_site):
    page = text_of(demo_site / "residents/bungalow/days/2025-03-18.html")
    assert "Nothing recorded" in page
    assert "usual day" not in page


def test_the_exports_have_their_documented_columns(demo_site):
    data = demo_site / "residents/flat/data"
    for name, header in {
        "days": "date,status,score,duration,times,start_time,similarity,summary",
        "activities": "activity,count,incidence,",
        "intervals": "start,end,activity,source\n",
        "features": "date,activity,count,minutes,start,",
        "weights": "category,activity,weight\n",
    }.items():
        assert (data / f"{name}.csv").read_text().startswith(header)
    assert json.loads((data / "settings.json").read_text())["settings"]["k"] == 10


def test_the_same_input_gives_the_same_bytes_in_any_zone(folder):
    write_home(folder / "home.csv")
    for out, zone in (("1", "Pacific/Honolulu"), ("2", "Pacific/Auckland")):
        command = [sys.executable, "-m", "shvis_report", "build", "home.csv", "--out", out, *NOW]
        subprocess.run(command, env=os.environ | {"TZ": zone, "PYTHONHASHSEED": out}, check=True)
    assert contents(folder / "1") == contents(folder / "2")


def test_workers_and_the_api_write_what_one_process_does(folder):
    logs = [write_home(folder / f"home{number}.csv", days=16, seed=number) for number in range(6)]
    run("build", *logs, *NOW)
    first_page = api.render([api.analyse(recording) for recording in api.read(*logs, now=NOW[1])], "notebook")
    assert first_page.is_file()
    assert contents(folder / "site") == contents(folder / "notebook")


def test_a_rebuild_removes_only_its_own_stale_files(folder):
    run("build", write_home(folder / "a.csv", days=3))
    (folder / "site/CNAME").write_text("example.org")
    run("build", write_home(folder / "b.csv", days=3))
    assert [path.name for path in (folder / "site/residents").iterdir()] == ["b"]
    assert (folder / "site/CNAME").read_text() == "example.org"


def test_one_bad_log_keeps_its_pages_and_stops_nobody_else(folder):
    good, bad = write_home(folder / "good.csv", days=5), write_home(folder / "bad.csv", days=5)
    run("build", good, bad)
    before = contents(folder / "site/residents/bad")
    bad.write_bytes(b"\0\1\2" * 100)
    write_home(good, days=6)
    (folder / "theme").mkdir()
    (folder / "theme/custom.css").write_text("h1 { color: red }")
    (folder / "shvis.toml").write_text('templates = "theme"')

    for _ in range(2):
        assert "bad.csv" in run("build", good, bad, folder / "absent.csv", status=1)
    index = text_of(folder / "site/index.html")
    after = contents(folder / "site/residents/bad")
    assert [path for path in before if after[path] != before[path]] == ["index.html"]
    assert "Check today The record could not be read" in text_of(folder / "site/residents/bad/index.html")
    assert len(list((folder / "site/residents/good/days").iterdir())) == 6
    assert "bad Check today The record could not be read bad.csv" in index
    assert "absent Check today The record could not be read" in index
    assert folder.name not in index
    assert broken_links(folder / "site") == []


def test_a_mistyped_name_leaves_the_site_whole(folder):
    run("build", write_home(folder / "home.csv", days=3))
    before = contents(folder / "site")
    assert "hmoe.csv" in run("build", "hmoe.csv", status=1)
    assert contents(folder / "site") == before


def test_the_demo_refuses_to_replace_a_real_site(folder):
    run("build", write_home(folder / "home.csv", days=3))
    assert "real logs" in run("demo", status=1)


def test_damage_is_counted_and_strict_refuses_it(folder):
    log = write_home(folder / "home.csv", days=3)
    lines = len(log.read_text().splitlines())
    log.write_text(log.read_text() + "2024-03-05 10:00:00,2024-03-05 09:00:00,toilet\n")
    assert f"line {lines + 1}" in run("build", log, "--strict", status=1)
    assert f"{lines + 1} lines read, {lines} used, 1 set aside" in run("build", log)
    assert f"Set aside 1 Set aside Lines Line numbers Ends before it starts 1 {lines + 1}" in text_of(
        folder / "site/residents/home/quality.html"
    )


def test_text_stays_text_in_pages_and_spreadsheets(folder):
    write_hostile_home(folder / "home.csv")
    (folder / "shvis.toml").write_text(
        "[residents.'../x']\nname = '<b>{{7*7}}'\nlogs = ['home.csv']\nnotes = { 2024-03-06 = '@a;=1+1' }"
    )
    run("build")
    home = folder / "site/residents/x"
    cells = [cell for file in home.glob("data/*.csv") for row in rows(file) for cell in row.values()]

    shown = " ".join(text_of(page) for page in home.glob("days/*.html"))
    assert all(label in shown for label in [*HOSTILE[:-1], "<b>{{7*7}}"])
    assert not any("<img" in page.read_text() for page in home.rglob("*.html"))
    assert {"'=1+1", "'@a;'=1+1"} <= set(cells)
    assert not [cell for cell in cells if cell.startswith(("=", "@", "+"))]
    assert {path.name for path in folder.iterdir()} == {"home.csv", "shvis.toml", "site"}


def test_private_settings_stay_out_of_the_site(folder):
    write_home(folder / "home.csv", days=3)
    (folder / "shvis.toml").write_text(
        f"[residents.home]\nlogs = ['{folder}/home.csv']\nrecipients = ['carer@example.org']"
    )
    run("build")
    everything = b"".join(contents(folder / "site").values())
    assert b"carer@" not in everything
    assert folder.name.encode() not in everything


def test_a_users_template_extends_ours(folder):
    (folder / "theme").mkdir()
    (folder / "shvis.toml").write_text('templates = "theme"')
    (folder / "theme/frame.html").write_text(
        '{% extends "default/frame.html" %}{% block footer %}Ring the office.{% endblock %}'
    )
    run("build", write_home(folder / "home.csv", days=3))
    assert text_of(folder / "site/index.html").endswith("Ring the office.")


def test_a_users_verdict_can_read_the_week_and_the_day(folder):
    (folder / "theme").mkdir()
    (folder / "shvis.toml").write_text('templates = "theme"')
    blocks = {
        "resident.html": "{{ report.name }} is {{ week.tone }} to {{ week.last|full_date }}. {{ super() }}"
        "{{ parts.week_strip(week.days) }}{{ parts.last_recorded_line(report.last_recorded_in_zone) }}",
        "day.html": "{{ frame.config.title }}: {{ status_names[day.status] }} {{ day.note or 'no note' }}",
    }
    for name, block in blocks.items():
        opening = f'{{% extends "default/{name}" %}}{{% import "parts.html" as parts %}}'
        (folder / "theme" / name).write_text(f"{opening}{{% block verdict %}}{block}{{% endblock %}}")
    run("build", write_home(folder / "home.csv", days=3))
    assert "home is unknown to 6 March 2024." in text_of(folder / "site/residents/home/index.html")
    assert "at home: Too few days to judge no note" in text_of(
        folder / "site/residents/home/days/2024-03-05.html"
    )


def test_a_users_verdict_cannot_hide_a_silent_home(folder):
    (folder / "theme").mkdir()
    (folder / "shvis.toml").write_text('templates = "theme"')
    (folder / "theme/resident.html").write_text(
        '{% extends "default/resident.html" %}{% block verdict %}Our own words.{% endblock %}'
    )
    run("build", write_home(folder / "home.csv", days=3), "--now", "2024-03-10T09:00")
    page = text_of(folder / "site/residents/home/index.html")
    assert page.index("Check today Nothing has arrived") < page.index("Our own words.")


def test_a_broken_template_is_named(folder):
    (folder / "theme").mkdir()
    (folder / "shvis.toml").write_text('templates = "theme"')
    (folder / "theme/day.html").write_text("\n{{ no_such_thing }}")
    assert "day.html, line 2" in run("build", write_home(folder / "home.csv", days=3), status=1)


def test_since_leaves_out_the_earlier_record(folder):
    log = write_home(folder / "home.csv", days=10)
    (folder / "shvis.toml").write_text("since = 2024-03-10")
    run("build", log)
    data = folder / "site/residents/home/data"
    assert [row["date"][-2:] for row in rows(data / "days.csv")] == ["10", "11", "12", "13"]
    assert min(row["start"] for row in rows(data / "intervals.csv")).startswith("2024-03-10")
    (folder / "shvis.toml").write_text("since = 2025-01-01")
    assert "nothing recorded since 2025-01-01" in run("build", log, status=1)


def test_people_in_one_log_take_its_settings_but_not_its_recipients(folder):
    lines = [f"2024-03-0{day} 10:00,2024-03-0{day} 11:00,{who}_tea" for day in (1, 2) for who in ("R1", "R2")]
    (folder / "home.csv").write_text("\n".join(["start,end,activity", *lines]))
    (folder / "shvis.toml").write_text(
        "[residents.home]\nlogs = 'home.csv'\nexclude = 2024-03-02\nrecipients = 'carer@example.org'\n"
        "[residents.home-r2]\nlabels = { tea = 'Coffee' }"
    )
    config = api.load_config()
    reports = [api.analyse(recording, config) for recording in api.read(config=config)]
    assert [report.days.loc["2024-03-02", "status"] for report in reports] == ["excluded"] * 2
    assert [report.activities.loc["tea", "name"] for report in reports] == ["Tea", "Coffee"]
    assert [report.settings.recipients for report in reports] == [(), ()]


def test_settings_that_match_nothing_are_pointed_out(folder):
    (folder / "shvis.toml").write_text(
        "families = { medication = ['warfrin', 'Phone'] }\n[residents.hmoe]\nk = 3"
    )
    notes = [
        line for line in run("build", write_home(folder / "home.csv", days=9)).splitlines() if "Check" in line
    ]
    assert notes == [
        "Check the settings: residents.hmoe matches no log in this build.",
        "Check the settings: families names warfrin, which is in no log.",
    ]


def test_the_quality_page_says_when_the_log_outlasts_the_resident(folder):
    (folder / "home.csv").write_text(
        "start,end,activity\n2024-01-01 08:00,2024-01-01 09:00,lunch\n"
        "2024-01-04 10:00,2024-01-04 11:00,g1.read\n"
    )
    run("build", "home.csv")
    assert "recorded after 1 January 2024, 09:00, although the log runs to 4 January 2024." in text_of(
        folder / "site/residents/home/quality.html"
    )

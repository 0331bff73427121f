"""The carer's pictures, against values worked by hand and against the figures beside them."""

import html
import re

import numpy as np
import pandas as pd
import pytest

from shvis_report.demo.sensors import simulate_sensors
from shvis_report.model.report import Series
from shvis_report.rendering.charts.carer.by_date import HEIGHT, WIDTH, series_charts
from shvis_report.rendering.charts.carer.tracks import Clock
from shvis_report.rendering.charts.carer.usual_hours import usual_hours
from tests.sites import FIRST_DAY, run, text_of

HOURS = Clock(-300, 1650)  # 19:00 the evening before, to 03:30 the morning after
LANE = re.compile(
    r'<summary class="lane"><span class="name">([^<]*).*?(<svg.*?</svg>)<span class="figure">([^<]*)'
)


def stretches(svg, kind):
    path = re.search(rf'<path class="{kind}"[^>]* d="([^"]*)"', svg)
    return [
        (int(start), int(end)) for start, end in re.findall(r"M(-?\d+) \dH(-?\d+)", path[1] if path else "")
    ]


def lanes_of(page):
    return {html.unescape(name).strip(): rest for name, *rest in LANE.findall(page.read_text())}


def test_a_night_is_on_the_timeline_of_both_days_that_it_touches():
    night = np.array([23 * 60.0]), np.array([31 * 60.0])
    assert list(HOURS.cut(*night, days=3)) == [(0, 0, (1380, 1650)), (1, 0, (-60, 420))]


def test_the_usual_hours_come_from_earlier_days_only():
    starts = np.array([480 if day < 40 else 720 for day in range(80)]) + 1440.0 * np.arange(80)
    usual = usual_hours(np.zeros(80, int), starts, starts, np.ones(80, bool), HOURS)
    assert usual[0, 0] == usual[49, 0] == [(450, 510)]
    assert usual[50, 0] == [(450, 510), (690, 750)]  # ten of the 28 days before
    assert usual[79, 0] == [(690, 750)]


def test_no_hours_are_usual_in_a_record_of_days():
    starts = 480 + 1440.0 * np.arange(3)
    assert not usual_hours(np.zeros(3, int), starts, starts, np.ones(3, bool), HOURS)


def test_a_day_that_was_not_measured_has_no_dot():
    dates = pd.date_range("2024-03-04", periods=4)
    days = pd.DataFrame({"value": [240, np.nan, 0, 480], "low": np.nan, "high": np.nan}, dates)
    measures = {"sleep": Series("Sleep", "minutes", False, days)}
    chart = series_charts(measures, dates)["sleep"]
    dots = np.array(re.findall(r"M([\d.]+) ([\d.]+)h", chart), float) / [WIDTH, HEIGHT]
    assert dots.round(2).tolist() == [[0.12, 0.5], [0.62, 1], [0.88, 0]]
    assert re.findall(r'"end">([^<]*)', chart) == ["0", "2 h", "4 h", "6 h", "8 h"]
    assert series_charts(measures, dates[1:2]) == {}


def test_the_usual_band_steps_from_day_to_day():
    dates = pd.date_range("2024-03-04", periods=4)
    days = pd.DataFrame({"value": 1, "low": [np.nan, 0, 0, 1], "high": [np.nan, 2, 3, 3]}, dates)
    chart = series_charts({"meals": Series("Meals", "count", False, days)}, dates)["meals"]
    assert (WIDTH, HEIGHT) == (266, 90)
    assert 'class="band" d="M66.5 90.0V30.0H133.0V0.0H266.0V60.0H199.5V90.0H66.5z"' in chart


def test_a_missed_dose_is_outlined_at_its_usual_hour(demo_site):
    svg, figure = lanes_of(demo_site / "residents/flat/days/2025-06-26.html")["Morning meds"]
    ((opens, closes),) = stretches(svg, "lacking")
    assert (figure, stretches(svg, "bar")) == ("Not recorded", [])
    assert 7 * 60 <= opens < 8 * 60 < closes <= 9 * 60


def test_the_hours_of_a_nights_count_are_bracketed_where_it_was_counted(demo_site):
    lanes = lanes_of(demo_site / "residents/flat/days/2025-05-14.html")
    assert 'class="counted"' in lanes["Bed toilet transition"][0]
    assert 'class="counted"' not in lanes["Eat dinner"][0]


def test_rooms_and_doors_have_a_strip_each(folder):
    events = ["08:01,Kitchen", "08:07,Kitchen", "09:00,Lounge", "10:02,Front Door", "12:00,Kitchen"]
    (folder / "home.csv").write_text("time,location\n" + "".join(f"2024-03-04 {one}\n" for one in events))
    run("build", "home.csv")
    page = (folder / "site/residents/home/days/2024-03-04.html").read_text()
    strips = dict(re.findall(r'<div class="lane"><span class="name">([^<]*)</span>(.*)', page))
    assert stretches(strips["Kitchen"], "bar moved") == [(480, 490), (720, 725)]
    assert 'class="door" d="M600 5h0.1"' in strips["Front Door"]


def test_a_dead_sensor_is_not_an_unused_room(folder):
    events = simulate_sensors(30, 1, FIRST_DAY)
    dead = (events["sensor"] == "Kitchen motion") & (events["time"] >= "2024-03-24")
    events.loc[~dead, ["time", "sensor", "value"]].to_csv(folder / "home.csv", index=False)
    run("build", "home.csv", "--now", "2024-04-02T12:00")
    page = folder / "site/residents/home/days/2024-03-30.html"
    svg, figure = lanes_of(page)["Kitchen"]
    assert (figure, stretches(svg, "lacking")) == ("Not measured", [])
    assert "Kitchen Not reliable" in text_of(page)


def check_counts(days):
    counted = 0
    for page in days.iterdir():
        for name, (svg, figure) in lanes_of(page).items():
            if told := re.match(r"(Once|Twice|\d+)\D*?, (?:(\d+) h)? ?(\d+)?", figure):
                bars = stretches(svg, "bar")
                times = {"Once": 1, "Twice": 2}.get(told[1]) or int(told[1])
                minutes = 60 * int(told[2] or 0) + int(told[3] or 0)
                assert len(bars) == times, (page.name, name)
                assert sum(end - start for start, end in bars) == pytest.approx(minutes, abs=times + 1)
                counted += 1
    assert counted > 100


@pytest.mark.parametrize("resident", ["flat", "studio"])
def test_each_lanes_figures_can_be_counted_from_its_bars(demo_site, resident):
    check_counts(demo_site / "residents" / resident / "days")


def test_they_can_in_real_homes_too(real_homes, folder):
    run("build", real_homes / "hh101/hh101.csv", real_homes / "aruba/aruba.csv")
    for resident in ("hh101", "aruba"):
        check_counts(folder / "site/residents" / resident / "days")

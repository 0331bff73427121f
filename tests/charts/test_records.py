from itertools import combinations

import numpy as np
import pytest

from shvis_report import api
from shvis_report.model.settings import Config, Resident
from shvis_report.rendering.charts.palette import palette_for
from shvis_report.rendering.charts.places import lay_out
from shvis_report.rendering.charts.records import SLOTS, day_records
from tests.judging.homes import Home
from tests.sites import write_home


def report_from(path, *lines):
    path.write_text("\n".join(["start,end,activity", *lines]))
    return api.analyse(api.read(path)[0])


def test_bars_are_cut_at_midnight_and_overlaps_count_once(tmp_path):
    report = report_from(
        tmp_path / "home.csv",
        "2024-01-01 23:00,2024-01-02 01:00,sleep",
        "2024-01-02 00:30,2024-01-02 01:15,sleep",
        "2024-01-02 08:00,2024-01-02 08:00,pills",
    )
    palette = palette_for(report)
    first, second = day_records(report, palette, None).days
    sleep, pills = palette.position["sleep"], palette.position["pills"]

    assert (first["day"], first["label"]) == (19723, "Mon 1 Jan")
    assert (first["a"], first["s"], first["e"]) == ([sleep], [1380], [1440])
    assert (second["a"], second["s"], second["e"]) == ([sleep, sleep, pills], [0, 60, 480], [60, 75, 480])
    assert sorted(divmod(cell, SLOTS) for cell in second["cells"]) == [
        (sleep, 0),
        (sleep, 1),
        (sleep, 2),
        (pills, 16),
    ]


def test_the_heat_is_the_share_of_whole_days(tmp_path):
    report = api.analyse(api.read(write_home(tmp_path / "home.csv"))[0])
    palette = palette_for(report)
    whole = report.days.index[report.days["whole"]]
    lunches = report.intervals[report.intervals["activity"] == "eat_lunch"]
    starts, ends = (whole + np.timedelta64(minutes, "m") for minutes in (13 * 60, 13 * 60 + 30))
    touched = [
        ((lunches["start"] < end) & (lunches["end"] > start)).any()
        for start, end in zip(starts, ends, strict=True)
    ]

    share = day_records(report, palette, None).cell_shares[palette.position["eat_lunch"] * SLOTS + 26]
    assert 0 < share == pytest.approx(np.mean(touched), abs=0.001)


def test_fifty_labels_get_fifty_colours(tmp_path):
    lines = [f"2024-01-01 10:{n:02},2024-01-01 11:{n:02},hobby{n}" for n in range(50)]
    assert len(set(palette_for(report_from(tmp_path / "home.csv", *lines)).colours)) == 50


def test_glyphs_on_a_real_floor_plan_do_not_overlap(real_homes):
    home = real_homes / "hh101"
    settings = Resident(floor_plan=home / "floor_plan.png", sensors=home / "sensors.csv")
    places = lay_out(
        api.read(home / "hh101_events.txt", config=Config(residents={"hh101_events": settings}))[0]
    )
    assert len(places.names) == 17
    assert min(np.hypot(*(a - b)) for a, b in combinations(places.centres, 2)) >= 2 * places.radius


def test_without_a_plan_the_rooms_are_laid_out(real_homes):
    places = lay_out(api.read(real_homes / "other/hh103.txt")[0])
    assert {"Bedroom", "Kitchen"} <= set(places.names)
    assert (places.unit, places.image) == ("triggers", None)


def test_a_fall_on_a_partly_recorded_day_is_flagged_for_the_charts():
    report = Home().add(39, "08:30", "08:40", "fall").report(cut=(39, "10:00"))
    *earlier, last = day_records(report, palette_for(report), None).days
    assert (last["status"], last["flagged"]) == ("partial", True)
    assert not any(day["flagged"] for day in earlier)

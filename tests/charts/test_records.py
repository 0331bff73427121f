from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from shvis_report import api
from shvis_report.rendering.charts.palette import palette_for
from shvis_report.rendering.charts.places import places_of
from shvis_report.rendering.charts.records import SLOTS, average_day, day_records, tile_number
from tests.papers.homes import Home
from tests.sites import write_home


def report_from(path, *lines):
    path.write_text("\n".join(["start,end,activity", *lines]))
    return api.analyse(api.read(path)[0])


def records_of(report):
    palette = palette_for(report)
    return day_records(report, palette, None), palette.position


def test_a_date_has_the_night_before_and_shows_the_start_of_the_next():
    report = Home(jitter=0).add(5, "24:10", "24:12", "snack").report()
    days, position = records_of(report)
    bars = sorted(zip(*(days[5][name] for name in ("a", "s", "e", "own")), strict=True))

    assert (days[5]["day"], days[5]["label"]) == (20099, "Sat 11 Jan")
    assert [bar[1:] for bar in bars if bar[0] == position["sleep"]] == [(-90, 420, 1), (1350, 1860, 0)]
    assert [bar[1:] for bar in bars if bar[0] == position["snack"]] == [(1450, 1452, 1)]
    slots = [cell % SLOTS for cell in days[5]["cells"] if cell // SLOTS == position["sleep"]]
    clock = {(report.hours.opens + 30 * slot) % 1440 for slot in slots}
    assert clock == {minute % 1440 for minute in range(-90, 420, 30)}


@pytest.mark.parametrize("log", ["hh101/hh101.csv", "hh101/hh101_events.txt", "other/ordonez_a_sensors.txt"])
def test_each_spoke_of_the_radar_counts_that_dates_own_bars(real_homes, log):
    days, _ = records_of(api.analyse(real_homes / log))
    for day in days:
        own = Counter(a for a, is_own in zip(day["a"], day["own"], strict=True) if is_own)
        assert {a: count for a, count in enumerate(day["counts"]) if count} == own


def test_the_heat_is_the_share_of_whole_days(tmp_path):
    report = api.analyse(write_home(tmp_path / "home.csv"))
    days, position = records_of(report)
    whole = report.days.index[report.days["whole"]]
    lunches = report.intervals[report.intervals["activity"] == "eat_lunch"]
    starts, ends = (whole + np.timedelta64(minutes, "m") for minutes in (13 * 60, 13 * 60 + 30))
    touched = [
        ((lunches["start"] < end) & (lunches["end"] > start)).any()
        for start, end in zip(starts, ends, strict=True)
    ]
    cell = position["eat_lunch"] * SLOTS + int(13 * 60 - report.hours.opens) // 30
    assert 0 < average_day(days, len(position))["shares"][cell] == pytest.approx(np.mean(touched), abs=0.001)


def test_the_radars_average_agrees_with_the_log(real_homes):
    days, position = records_of(api.analyse(real_homes / "hh101/hh101_events.txt"))
    whole = [day for day in days if day["whole"]]
    calls = sum(day["a"].count(position["phone"]) for day in whole)
    assert average_day(days, len(position))["counts"][position["phone"]] == round(calls / len(whole), 2) > 0.4


def test_the_tree_map_marks_what_was_out_of_its_range():
    days, position = records_of(Home(jitter=0).drop(30, "bathe").report())
    assert days[29]["odd"] == []
    assert {tile_number(1, position["bathe"]), tile_number(2, position["bathe"])} <= set(days[30]["odd"])


def test_fifty_labels_get_fifty_colours(tmp_path):
    lines = [f"2024-01-01 10:{n:02},2024-01-01 11:{n:02},hobby{n}" for n in range(50)]
    assert len(set(palette_for(report_from(tmp_path / "home.csv", *lines)).colours)) == 50


def test_glyphs_on_a_real_floor_plan_do_not_overlap(real_homes):
    home = real_homes / "hh101"
    report = api.analyse(
        home / "hh101_events.txt", floor_plan=home / "floor_plan.png", sensors=home / "sensors.csv"
    )
    places = places_of(report.recording)
    assert len(places.names) == 17
    assert min(np.hypot(*(a - b)) for a, b in combinations(places.centres, 2)) >= 2 * places.radius


def test_without_a_plan_the_rooms_are_laid_out(real_homes):
    places = places_of(api.analyse(real_homes / "other/hh103.txt").recording)
    assert {"Bedroom", "Kitchen"} <= set(places.names)
    assert (places.unit, places.image) == ("triggers", None)


def test_a_fall_on_a_partly_recorded_day_is_flagged_for_the_charts():
    report = Home().add(39, "08:30", "08:40", "fall").report(cut=(39, "10:00"))
    *earlier, last = records_of(report)[0]
    assert (last["status"], last["flagged"]) == ("partial", True)
    assert not any(day["flagged"] for day in earlier)

"""What each view shows, and what it says when it has nothing to show."""

import re
from itertools import combinations
from xml.etree import ElementTree

import pytest
from PIL import Image

from tests.browser.reader import day_number
from tests.sites import run, write_home


@pytest.fixture(scope="module")
def real_site(real_homes, tmp_path_factory):
    folder, home = tmp_path_factory.mktemp("real"), real_homes / "hh101"
    config = folder / "shvis.toml"
    config.write_text(
        f"[residents.hh101_events]\nfloor_plan = '{home}/floor_plan.png'\nsensors = '{home}/sensors.csv'"
    )
    logs = home / "hh101.csv", home / "hh101_events.txt", real_homes / "other/hh115.csv"
    run("build", *logs, "--config", config, "--out", folder / "site", "--now", "2025-01-01T09:00")
    return folder / "site/residents"


def overlap(a, b):
    """By more than the blank margin that a line of text has."""
    across = min(a["_right"], b["_right"]) - max(a["_left"], b["_left"])
    return across > 0 and min(a["_bottom"], b["_bottom"]) - max(a["_top"], b["_top"]) > 2


def names_in(reader, view):
    return [item for item in reader.marks(view, "text", "_tip") if item["_text"] != "?"]


def test_the_papers_case_study(explore, real_site):
    reader = explore(real_site / "hh101", "picks=")
    for day in ("2012-08-02", "2012-08-14", "2012-08-30"):
        reader.pick(day)

    def times(key):
        position = reader.activity(key)
        return [point["n"] for point in reader.marks("radar", "symbol") if point["a"] == position]

    assert times("bathe") == [0, 1, 1]
    assert times("morning_meds") == [0, 1, 0]
    assert times("evening_meds") == [1, 1, 0]
    assert times("leave_home")[2] > times("leave_home")[1]
    assert times("phone")[2] == 3
    bathe = reader.activity("bathe")
    assert {bar["pick"] for bar in reader.marks("heat", "rect", "day") if bar["a"] == bathe} == {1, 2}
    labels = {label["day"]: label for label in reader.marks("map", "text")}.values()
    assert not any(overlap(a, b) for a, b in combinations(labels, 2))
    assert reader.page.locator("[data-no-sensors]").is_visible()

    reader = explore(real_site / "hh101_events", "picks=2012-08-14&only=sleep")
    assert len(reader.marks("space", "image")) == 1
    assert max(reader.marks("space", "arc", "amount"), key=lambda arc: arc["amount"])["_tip"].startswith(
        "Bedroom"
    )


@pytest.mark.parametrize("home", ["hh101", "hh115"])
def test_a_real_home_opens_on_a_pick_with_every_activity_legible(explore, real_site, home):
    reader = explore(real_site / home)
    assert day_number(reader.picks()[0]) in reader.values("gantt", "rect", "day")
    for view in ("radar", "heat"):
        names = names_in(reader, view)
        assert len(names) == reader.page.locator(".activities tbody tr").count() >= 30
        assert not [(a["_text"], b["_text"]) for a, b in combinations(names, 2) if overlap(a, b)]
        assert "…" not in reader.plot(view).text_content()


def test_with_too_many_activities_for_spokes_it_says_how_many_are_left_out(explore, folder):
    log = write_home(folder / "home.csv", days=3)
    with log.open("a") as file:
        file.writelines(f"2024-03-05 10:00:00,2024-03-05 10:05:00,hobby {number}\n" for number in range(70))
    run("build", log, "--now", "2024-03-07T09:00")
    reader = explore(folder / "site/residents/home")
    left_out = reader.page.locator(".activities tbody tr").count() - len(names_in(reader, "radar"))
    assert f"The {left_out} rarest activities" in reader.page.inner_text("[data-chart=radar] figcaption")


@pytest.mark.parametrize("only", [["toilet"], ["toilet", "read"]])
def test_the_radar_keeps_its_average_with_one_or_two_activities(flat, only):
    reader = flat("picks=&" + "&".join(f"only={key}" for key in only))
    bars = [
        rule
        for rule in reader.marks("radar", "rule")
        if min(rule["_right"] - rule["_left"], rule["_bottom"] - rule["_top"]) > 20
    ]
    assert sorted(bar["a"] for bar in bars) == sorted(map(reader.activity, only))


def test_the_radars_line_breaks_at_a_count_that_is_not_known(explore, real_site):
    reader = explore(real_site / "hh101", "picks=2012-07-20")
    unknown = {mark["spoke"] for mark in reader.marks("radar", "text") if mark["_text"] == "?"}
    known = reader.values("radar", "symbol", "spoke")
    assert unknown
    assert known == set(range(30)) - unknown
    assert reader.values("radar", "rule", "spoke", "day") == {
        spoke for spoke in known if (spoke + 1) % 30 in known
    }


def test_the_blank_part_of_a_gantt_row_picks_it(flat):
    reader = flat("picks=&only=morning_meds")
    row = next(row for row in reader.marks("gantt", "rect", "_tip") if row["day"] == day_number("2025-06-20"))
    reader.click("gantt", row | {"_x": row["_x"] + 150})
    assert reader.picks() == ["2025-06-20"]


def test_the_gantt_chart_pages_sorts_and_changes_mode(flat):
    reader = flat("picks=")
    latest = reader.values("gantt", "rect", "day")
    assert max(latest) == day_number("2025-06-29")
    reader.press("[data-turn='-1']")
    assert reader.values("gantt", "rect", "day") == {day - len(latest) for day in latest}
    reader.press("text=By score")
    scores = {day["day"]: day["score"] or 0 for day in reader.marks("grading", "rect", "_tip")}
    top = min(reader.marks("gantt", "text"), key=lambda label: label["_y"])["day"]
    assert scores[top] == max(scores.values())

    def bars(key):
        position = reader.activity(key)
        return [
            bar for bar in reader.marks("gantt", "rect", "a") if (bar["a"], bar["day"]) == (position, top)
        ]

    hours = sum(bar["e"] - bar["s"] for bar in bars("watch_tv")) / 60
    reader.press("text=Totals")
    assert [bar["hours"] for bar in bars("watch_tv")] == [pytest.approx(hours)]

    reader.press("text=Layers")
    labels = {label["day"]: label for label in reader.marks("gantt", "text")}
    assert set(labels) == reader.values("gantt", "rect", "day")
    assert re.search(r"\w{3} \d+ \w{3}$", labels[top]["_text"])
    (sleep,), (tv,) = ({bar["_y"] for bar in bars(key)} for key in ("sleep", "watch_tv"))
    assert labels[top]["_y"] - 30 < sleep < tv < labels[top]["_y"] + 30


def test_the_space_radar_has_a_scale(flat):
    reader = flat()
    most = max(reader.values("space", "arc", "outer"))
    assert (
        f"Rim: {round(most / 60)} min · Inner ring: {round(most / 240)} min"
        in reader.plot("space").text_content()
    )


def test_unscored_days_differ_from_calm_ones(explore, demo_site):
    reader = explore(demo_site / "residents/bungalow")
    fill = {bar["day"]: bar["_fill"] for bar in reader.marks("grading", "rect", "key")}
    assert "not scored" in reader.column("2025-03-18")["_tip"]
    assert fill[day_number("2025-03-18")] != fill[day_number("2025-03-10")]


@pytest.mark.parametrize(
    ("home", "fragment", "reasons"),
    [
        ("flat", "", {}),
        ("flat", "picks=&dates=picked", {"gantt": "No date is picked", "space": "Pick a date"}),
        (
            "bungalow",
            "picks=2025-03-18&range=2025-03-18,2025-03-18",
            {"gantt": "Nothing was recorded", "map": "No day in this range", "space": "No sensor"},
        ),
        ("annexe", "", dict.fromkeys(["tree", "grading", "map"], "too few fully recorded days")),
    ],
)
def test_an_empty_view_gives_its_reason(explore, demo_site, home, fragment, reasons):
    reader = explore(demo_site / "residents" / home, fragment)
    for view in ("tree", "grading", "map", "gantt", "heat", "radar", "space"):
        told = reader.notice(view)
        assert [reasons[view] in words for words in told] == [True] if view in reasons else not told, view


def test_a_filter_that_empties_views_says_so(explore, real_site):
    reader = explore(real_site / "hh101", "only=work_at_table&picks=2012-08-30&range=2012-08-29,2012-08-30")
    for view in ("gantt", "heat", "radar"):
        assert reader.notice(view) == ["None of the chosen activities was recorded on these dates."]
    assert reader.notice("tree") == ["No chosen activity has any weight in a score."]


def test_similarity_is_shown_against_the_homes_own_range(visit, real_site):
    reader = visit(real_site / "hh101/routine.html")
    (band,) = reader.marks("similarity", "rect")
    days = [dot["value"] for dot in reader.marks("similarity", "symbol", "value")]
    assert sum(band["low"] <= value <= band["high"] for value in days) / len(days) == pytest.approx(
        0.8, abs=0.04
    )
    usual = f"this home’s usual {round(100 * band['low'])}–{round(100 * band['high'])}%"
    assert usual in visit(real_site / "hh101/days/2012-08-14.html").page.inner_text(".figures")


def saved(reader, view, kind):
    with reader.page.expect_download() as download:
        reader.page.locator(f"[data-chart={view}] [data-save={kind}]").click()
    assert download.value.suggested_filename == f"flat-{view}.{kind}"
    return download.value.path()


def key_of(svg):
    """The legends' entries, as words and colour."""
    parts = [
        [group[0] for group in svg.iter() if role in group.get("class", "")]
        for role in ("role-legend-label", "role-legend-symbol")
    ]
    labels = [label.text for label in parts[0] if not re.fullmatch(r"[\d.%]+", label.text)]
    return dict(zip(labels, (symbol.get("fill") for symbol in parts[1]), strict=True))


def test_every_saved_figure_has_its_title_dates_and_colour_key(flat):
    reader = flat("picks=2025-04-03,2025-04-23", color_scheme="dark")
    colours = {
        row.inner_text(): row.locator("rect").get_attribute("fill")
        for row in reader.page.locator(".activities tbody th").all()
    }
    picks = {"1  Thu 3 Apr 2025": "#d1410c", "2  Wed 23 Apr 2025": "#1667c9"}
    for view in ("tree", "grading", "map", "gantt", "heat", "radar", "space"):
        svg = ElementTree.parse(saved(reader, view, "svg")).getroot()
        title, subtitle = (
            "".join(group.itertext())
            for group in svg.iter()
            if re.search("role-title-", group.get("class", ""))
        )
        key = {words.split(",")[0]: colour for words, colour in key_of(svg).items()}
        assert title
        assert subtitle.startswith("Simulated flat (simulated data) · ")
        assert "2025" in subtitle or view == "space"
        assert picks.items() <= key.items() or view == "gantt"
        if view in ("tree", "gantt", "space"):
            assert len(key.keys() & colours.keys()) > 10
            assert all(key[name] == colours[name] for name in key.keys() & colours.keys())

    picture = Image.open(saved(reader, "space", "png"))
    assert (picture.width > 1200, picture.getpixel((0, 0))[:3]) == (True, (255, 255, 255))

"""The seven views on one screen, and the selection that they share."""

from itertools import combinations

import pytest

from tests.browser.reader import day_number
from tests.sites import rows

VIEWS = ("tree", "grading", "map", "gantt", "heat", "radar", "space")
_BOXES = "(nodes) => nodes.map((node) => node.getBoundingClientRect().toJSON())"


def days_between(first, last):
    return set(range(day_number(first), day_number(last) + 1))


def boxes(reader):
    return reader.page.locator(".board > :visible").evaluate_all(_BOXES)


def test_picking_a_date_changes_all_seven_views_with_no_scrolling(flat):
    reader = flat("picks=2025-04-03")
    for box in boxes(reader):
        assert 0 <= box["top"] < box["bottom"] <= 1080
        assert 0 <= box["left"] < box["right"] <= 1920
    before = {view: reader.plot(view).screenshot() for view in VIEWS}
    reader.pick("2025-04-23")
    reader.page.mouse.move(0, 0)

    assert [view for view in VIEWS if reader.plot(view).screenshot() == before[view]] == []
    assert reader.page.evaluate("scrollY") == 0
    both = {day_number("2025-04-03"), day_number("2025-04-23")}
    marks = {
        "tree": "symbol",
        "grading": "rule",
        "map": "text",
        "heat": "rect",
        "radar": "symbol",
        "space": "arc",
    }
    for view, kind in marks.items():
        assert reader.values(view, kind, "day") == both, view
    assert day_number("2025-04-23") in reader.values("gantt", "rect", "day")

    reader.page.go_back()
    reader.settle()
    assert reader.values("heat", "rect", "day") == {day_number("2025-04-03")}
    reader.press(".picks a")
    assert reader.page.inner_text("h1") == "Thursday 3 April 2025"


def test_any_view_can_be_enlarged_and_escape_puts_it_back(flat):
    reader = flat()
    for view in VIEWS:
        reader.press(f"[data-chart={view}] [data-enlarge]")
        (box,) = boxes(reader)
        assert (box["width"] > 1850, box["height"] > 900, box["bottom"] <= 1080) == (True, True, True)
        assert reader.plot(view).locator("> .marks").bounding_box()["width"] > 1800
        reader.page.keyboard.press("Escape")
        reader.settle()
    assert len(boxes(reader)) == 7


@pytest.mark.parametrize("width", [390, 1280])
def test_a_narrower_screen_stacks_the_views(visit, demo_site, width):
    reader = visit(demo_site / "residents/flat/explore.html", width=width)
    assert (reader.overflow(), reader.undrawn()) == (0, [])
    for a, b in combinations(boxes(reader), 2):
        assert a["right"] <= b["left"] or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]
    reader.press(".family summary >> nth=-1")
    assert reader.overflow() == 0


def test_it_opens_on_two_unusual_days_and_a_typical_one(flat, demo_site):
    status = {row["date"]: row["status"] for row in rows(demo_site / "residents/flat/data/days.csv")}
    reader = flat()
    assert [status[day] for day in reader.picks()] == ["unusual", "unusual", "usual"]
    assert day_number(reader.picks()[0]) in reader.values("gantt", "rect", "day")


def test_a_link_to_where_the_views_were_still_leads_to_them(visit, demo_site):
    reader = visit(demo_site / "residents/flat/index.html", "picks=2025-04-03&only=sleep&at=explore")
    reader.page.wait_for_url("**/explore.html#*")
    reader.settle()
    assert reader.picks() == ["2025-04-03"]
    assert reader.values("heat", "rect", "a") == {reader.activity("sleep")}


def test_a_fourth_pick_replaces_the_oldest_and_a_second_click_removes(flat):
    reader = flat("picks=2025-04-01,2025-04-02,2025-04-03")
    reader.pick("2025-05-01")
    reader.pick("2025-04-03")
    assert reader.picks() == ["2025-04-02", "2025-05-01"]


def test_a_drag_chooses_a_range_and_keeps_the_picks(flat):
    reader = flat("picks=2025-04-12")
    overall = reader.values("radar", "text", "n")
    reader.drag("2025-04-20", "2025-04-10")
    chosen = days_between("2025-04-10", "2025-04-20")
    assert reader.values("gantt", "rect", "day") == chosen
    assert reader.values("map", "arc", "day") == chosen
    assert {round(share * 11, 6) % 1 for share in reader.values("heat", "rect", "share")} == {0}
    assert reader.values("radar", "text", "n") != overall
    assert reader.page.inner_text("[data-basis]").startswith("11 fully recorded days, 10")
    assert reader.picks() == ["2025-04-12"]
    assert "range=2025-04-10,2025-04-20" in reader.page.url


def test_the_one_filter_goes_by_family_and_then_label(flat):
    reader = flat()
    assert reader.page.locator(".chips").count() == 1
    assert reader.page.locator(".chips button:visible").count() <= 12
    reader.press(".chips button >> text=Medication")
    morning, evening = reader.activity("morning_meds"), reader.activity("evening_meds")
    assert reader.values("gantt", "rect", "a") == {morning, evening}
    reader.press("summary[aria-label^=Medication]")
    reader.press(".chips button >> text=Evening meds")
    assert reader.values("gantt", "rect", "a") == {morning}
    assert reader.page.get_attribute(".chips button >> text=Medication", "aria-pressed") == "mixed"
    reader.press("h1")
    assert not reader.page.locator(".family details[open]").count()


def test_the_tree_map_filters_the_other_views(flat):
    reader = flat()
    tile = reader.marks("tree", "rect")[0]
    reader.click("tree", tile)
    for chart, kind in (("gantt", "rect"), ("heat", "rect"), ("radar", "symbol"), ("space", "arc")):
        assert reader.values(chart, kind, "a") == {tile["a"]}, chart
    assert {item["_fill"] for item in reader.marks("gantt", "rect", "a")} == {tile["_fill"]}
    reader.press("[data-all-activities]")
    assert len(reader.values("heat", "rect", "a")) > 10


def test_the_date_map_names_picks_and_filters(flat):
    reader = flat("picks=")
    farthest = max(reader.marks("map", "arc"), key=lambda sector: sector["x"] ** 2 + sector["y"] ** 2)
    reader.point_at("map", farthest)
    assert farthest["label"] in reader.page.inner_text(".tooltip")
    reader.click("map", farthest)
    assert reader.values("heat", "rect", "day") == {farthest["day"]}
    reader.press("[data-choice=sector] >> text=Start")
    assert reader.values("map", "arc", "key") == {"start_time"}


def test_nonsense_in_the_address_is_ignored(flat):
    reader = flat("picks=1999-01-01,x,2025-04-03&range=a,b&only=<b>&mode=__proto__&large=x&at=%")
    assert reader.picks() == ["2025-04-03"]
    assert reader.undrawn() == []

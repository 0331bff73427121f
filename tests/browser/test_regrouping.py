"""The table of activities, in a static copy and under `serve`."""

import tomllib

import pytest

from tests.serving.running import serving
from tests.sites import write_home

MEALS = """k = 8

[residents.home.groups]
# Eaten at the table
Meals = ["eat_lunch", "eat_dinner", "eat_supper"] # no breakfast

[residents.home.categories]
meals = ["duration"] # long meals matter
"""


@pytest.fixture
def served(visit, folder):
    (folder / "shvis.toml").write_text(MEALS)
    with serving(write_home(folder / "home.csv", days=20)) as server:
        reader = visit(f"{server.url}residents/home/explore.html", "picks=2024-03-20")
        yield reader
        reader.page.goto("about:blank")


def group(reader, name):
    return reader.page.get_by_label(f"Group of {name}", exact=True)


def tick(reader, name, score):
    return reader.page.get_by_label(f"{name} in the {score} score", exact=True)


def apply(reader, folder):
    with reader.page.expect_navigation():
        reader.page.get_by_role("button", name="Apply").click()
    reader.settle()
    return tomllib.loads((folder / "shvis.toml").read_text())["residents"]["home"]


def test_a_static_copy_sorts_its_table_and_gives_the_toml(flat):
    reader = flat()
    reader.press("th >> text=Incidence")
    shares = [
        float(text) for text in reader.page.locator(".activities tbody td:nth-child(3)").all_inner_texts()
    ]
    assert shares == sorted(shares)
    group(reader, "Eat lunch").fill('Main "meals"')
    group(reader, "Eat dinner").fill('main "Meals"')
    tick(reader, "Sleep", "duration").uncheck()
    reader.press("text=Show settings to save")
    settings = tomllib.loads(reader.page.input_value("textarea"))["residents"]["flat"]
    assert [sorted(labels) for labels in settings["groups"].values()] == [["eat_dinner", "eat_lunch"]]
    assert settings["categories"] == {"sleep": ["start_time"]}


def test_apply_saves_rescores_keeps_the_selection_and_says_so(served, folder):
    before = served.values("grading", "rect", "duration")
    tick(served, "Sleep", "duration").uncheck()
    apply(served, folder)

    assert served.values("grading", "rect", "duration") != before
    assert served.picks() == ["2024-03-20"]
    assert served.page.locator("[data-classify] output").inner_text().startswith("Saved")
    assert served.page.locator("[data-classify] output").evaluate(
        "(n) => n.getBoundingClientRect().bottom <= innerHeight"
    )
    served.page.reload()
    assert served.page.locator("[data-classify] output").inner_text() == ""


def test_a_renamed_group_keeps_its_ticks_and_a_dissolved_one_leaves_no_key(served, folder):
    group(served, "Meals").fill("Main meals")
    apply(served, folder)
    assert (folder / "shvis.toml").read_text() == MEALS.replace("Meals =", '"Main meals" =').replace(
        "\nmeals =", "\nmain_meals ="
    )
    assert [tick(served, "Main meals", score).is_checked() for score in ("duration", "times")] == [
        True,
        False,
    ]

    group(served, "Main meals").fill("")
    assert apply(served, folder) == {"groups": {}, "categories": {}}
    assert "Eat lunch" in served.plot("heat").text_content()


def test_ticks_on_the_rows_of_one_group_add_up(served, folder):
    tick(served, "Phone", "start time").check()
    for name in ("Phone", "Dress"):
        group(served, name).fill("Odd jobs")
    tick(served, "Dress", "duration").check()
    assert tick(served, "Phone", "duration").is_checked()
    assert apply(served, folder)["categories"]["odd_jobs"] == ["duration", "times", "start_time"]


def test_unsaved_edits_outlast_a_new_line_in_the_log(served, folder):
    tick(served, "Sleep", "duration").uncheck()
    group(served, "Read").fill("Lei")
    with served.page.expect_navigation(), (folder / "home.csv").open("a") as log:
        log.write("2024-03-23 22:00:00,2024-03-23 22:05:00,phone\n")
    served.settle()
    served.page.keyboard.type("sure")

    assert group(served, "Read").input_value() == "Leisure"
    assert not tick(served, "Sleep", "duration").is_checked()
    assert served.page.locator("[data-classify] output").inner_text() == "2 rows changed, and not saved yet."


def test_apply_loads_the_page_once_although_the_poll_sees_the_rebuild_too(served):
    held = []
    tick(served, "Sleep", "duration").uncheck()
    served.page.route("**/explore.html", lambda route: held.append(route))
    with served.page.expect_request("**/explore.html"):
        served.page.get_by_role("button", name="Apply").click(no_wait_after=True)
    served.page.wait_for_timeout(2500)  # long enough for a poll, while the new page is held back

    assert len(held) == 1
    with served.page.expect_navigation():
        held[0].continue_()
    served.settle()

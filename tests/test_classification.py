"""Apply's edits to shvis.toml."""

import pytest

from shvis_report.config import load_config
from shvis_report.delivery.classification import Classification, save_classification

COMMENTED = """[residents.home.groups]
# What counts as a meal
Meals = [ # at the table
  "eat_lunch", # usually soup
  # The evening
  "Eat Dinner", # "late" on Sundays
] # agreed in March
"No. #1" = ["read"] # kept

[residents.home.categories]
meals = ["times"] # not duration
"""
COMMENTS = [line[line.rindex("# ") :] for line in COMMENTED.splitlines() if "# " in line]


def edited(path, text, **change):
    path = path / "shvis.toml"
    path.write_bytes(text.encode())
    save_classification(path, Classification(**{"resident": "home", "groups": {}, "categories": {}} | change))
    return path.read_bytes().decode(), load_config(path).settings_for("home")


@pytest.mark.parametrize(
    "saved",
    [
        "# Kept\n[residents.Home]\nk = 4 # and this\n\n[residents.other]\nk = 2\n",
        "# Kept\r\n[residents.home]\r\nk = 4 # and this\r\n[email]\r\n"
        "[residents.home.groups]\r\nMeals = ['nap']\r\n",
        "# Kept\nresidents = { home = { k = 4 } } # and this\n",
        "# Kept\nresidents.home.k = 4 # and this\ntitle = 'x'\n",
    ],
)
def test_saving_keeps_comments_and_other_settings(tmp_path, saved):
    text, settings = edited(tmp_path, saved, groups={"Meals": ["eat_lunch", "eat_dinner"]})
    assert (settings.k, settings.groups) == (4, {"Meals": ("eat_lunch", "eat_dinner")})
    assert (text.count("# Kept"), text.count("# and this")) == (1, 1)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("labels", [["eat_lunch", "eat_dinner", "snack"], ["eat_dinner"], ["snack"], []])
def test_no_comment_in_or_beside_an_edited_group_is_lost(tmp_path, labels, newline):
    ticks = {"meals": ["duration"] if labels else None}
    text, settings = edited(
        tmp_path, COMMENTED.replace("\n", newline), groups={"Meals": labels}, categories=ticks
    )
    assert list(settings.groups.get("Meals", ())) == labels
    assert settings.categories == ({"meals": ("duration",)} if labels else {})
    assert [text.count(comment) for comment in COMMENTS] == [1] * len(COMMENTS)
    assert text.count("\n") == text.count(newline)


def test_a_label_that_stays_keeps_its_line(tmp_path):
    text, _ = edited(tmp_path, COMMENTED, groups={"Meals": ["eat_dinner", "snack"]})
    assert '\n  "Eat Dinner", # "late" on Sundays\n' in text


@pytest.mark.parametrize(
    "saved",
    [
        COMMENTED,
        'residents.home.groups.Meals = ["eat_lunch", "eat_dinner"] # a\n'
        'residents.home.categories.meals = ["times"]\n',
        '[residents.home]\ngroups = { Meals = ["eat_lunch", "eat_dinner"] }\n'
        'categories = { meals = ["times"] }\n',
    ],
)
def test_a_renamed_group_and_its_ticks_stay_where_they_were(tmp_path, saved):
    text, _ = edited(
        tmp_path,
        saved,
        groups={"Meals": [], "Food": ["eat_lunch", "eat_dinner"]},
        categories={"meals": None, "food": ["times"]},
        renamed={"Meals": "Food"},
    )
    assert text == saved.replace("Meals =", "Food =").replace("meals =", "food =")


def test_an_emptied_group_goes_unless_it_overrides_a_shared_one(tmp_path):
    saved = "groups = { Shared = ['a'] }\n[residents.home.groups]\nOwn = ['b']\n"
    assert edited(tmp_path, saved, groups={"Shared": [], "Own": []})[1].groups == {"Shared": ()}

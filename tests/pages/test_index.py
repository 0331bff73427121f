import csv
import io

import pytest

from shvis_report.model.settings import Config
from shvis_report.rendering.pages.environment import dialled
from shvis_report.rendering.pages.frame import Frame
from shvis_report.rendering.pages.site import site_files
from tests.pages.mornings import NOW, card, reason
from tests.sites import HOSTILE


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        ("020 7946 0000", "02079460000"),
        ("+44 (0)20 7946 0000", "+442079460000"),
        ("(202) 555-0100 ext. 12", "2025550100"),
        ("Flat 2: 020 7946 0000, or her son on 020 7946 0001", "02079460000"),
        ("Ask at the desk", ""),
    ],
)
def test_a_phone_link_dials_the_first_number(typed, number):
    assert dialled(typed) == number


@pytest.mark.parametrize("copies", [1, 2])
def test_names_stay_text_on_cards_in_the_list_and_in_the_spreadsheet(copies):
    cards = [card(number, name=name) for number, name in enumerate(HOSTILE * copies)]
    files = site_files(cards, Frame(Config()))
    assert "<img" not in files["index.html"]
    assert "'=1+1" in [row["name"] for row in csv.DictReader(io.StringIO(files["data/residents.csv"]))]


@pytest.mark.parametrize("homes", [1, 8])
def test_a_harmless_matter_does_not_take_the_place_of_the_headline_or_the_day(homes):
    harmless = {"reasons": [reason("calm", "“Cook” recorded for the first time")], "today": "Up at 07:40."}
    cards = [card(10 * number, **harmless) for number in range(homes)]
    index = site_files(cards, Frame(Config()))["index.html"]
    assert index.count("“Cook” recorded for the first time" + ("." if homes == 1 else "</p>")) == homes
    assert ("Today:" in index) == (homes == 1)


def test_silence_in_most_homes_is_one_notice():
    silences, silent = (
        [(NOW.replace(day=2), None)],
        reason("check", "Silent").model_copy(update={"kind": "silent"}),
    )
    lagging = [card(10 * number, silences=silences) for number in range(8)]
    assert "Nothing is arriving" not in site_files(lagging, Frame(Config()))["index.html"]
    cards = [card(number, silences=silences, reasons=[silent]) for number in range(8)]
    assert site_files(cards, Frame(Config()))["index.html"].count("Nothing is arriving from all 8 homes") == 1

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime

import pytest

from shvis_report.config import load_config
from shvis_report.delivery.notes import add_note
from shvis_report.model.time import Now
from shvis_report.reading.notes import notes_of
from tests.sites import rows, run, text_of, write_home

NOW = ("--now", "2024-03-20T09:00")


@pytest.fixture
def home(folder):
    write_home(folder / "flat.csv", days=17)
    (folder / "shvis.toml").write_text(
        '[residents.flat]\nlogs = "flat.csv"\nnotes = { 2024-03-19 = "From the config." }\n'
    )
    return folder


def stored():
    config = load_config()
    return notes_of("flat", config.settings_for("flat"), config)


def test_a_date_has_the_configs_note_and_any_number_of_others(home):
    run("note", "Flat", "yesterday", "<b>At the dentist</b>", "--by", "Night staff", "--explained", *NOW)
    run("note", "flat", "2024-03-19", "Rang at six.", *NOW)
    assert [(note.date.day, note.text, note.by, note.explained) for note in stored()] == [
        (19, "From the config.", "", False),
        (19, "<b>At the dentist</b>", "Night staff", True),
        (19, "Rang at six.", "", False),
    ]
    run("build", *NOW)
    page = text_of(home / "site/residents/flat/days/2024-03-19.html")
    (day,) = [row for row in rows(home / "site/residents/flat/data/days.csv") if row["date"] == "2024-03-19"]
    assert all(note.text in page and note.text in day["note"] for note in stored())
    assert "Night staff" in page
    assert (home / "notes/flat/.gitignore").read_text() == "*\n"


def test_writers_at_once_lose_no_note(home):
    config = load_config()

    def write(number):
        add_note(config, "flat", date(2024, 3, 5), str(number), "", False, Now(datetime(2024, 3, 6)))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(60)))
    assert sorted(int(note.text) for note in stored()[:-1]) == list(range(60))


def test_a_note_of_format_1_opens_and_a_damaged_one_is_told(home):
    note = {
        "date": "2024-03-05",
        "text": "Zoë",
        "by": "",
        "explained": True,
        "written": "2024-03-06T08:00:00",
    }
    (home / "notes/flat").mkdir(parents=True)
    (home / "notes/flat/2024-03-05_a.json").write_text(json.dumps(note | {"version": 1}))
    (home / "notes/flat/2024-03-06_b.json").write_text("{")
    (home / "notes/flat/.left-by-a-crash").write_text("{")
    first, damaged, _ = stored()
    assert first.model_dump(mode="json") == note
    assert (damaged.date.day, damaged.text) == (6, "A note could not be read: 2024-03-06_b.json.")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("flatt", "today", "x"), "no resident called flatt"),
        (("../..", "today", "x"), "no resident called"),
        (("flat", "05/03/2024", "x"), "not a date"),
        (("flat", "today", " "), "needs some text"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_saved(home, words, cause):
    assert cause in run("note", *words, status=1)
    assert not (home / "notes").exists()


def test_notes_about_nobody_are_pointed_out(folder):
    run("note", "flatt", "today", "Nothing lists the residents yet.")
    assert "holds notes about nobody" in run("build", write_home(folder / "flat.csv", days=3))

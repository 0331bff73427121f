"""What an explained note quietens, and what it cannot."""

from datetime import timedelta

import pytest

from shvis_report.judging.summary import summarise
from tests.assessment.homes import (
    NOW,
    at,
    diary,
    plus,
    report_at,
    row,
    sensed,
    stops,
    until,
    verdict,
    walks_out,
    without,
    write,
)  # fmt: skip
from tests.sites import run

FALL = plus(diary(), row("Fall", at(1, "08:40")))


def note(about, written, text="Seen to", explained=True):
    flags = ["--explained"] if explained else []
    run("note", "home", about.date(), text, "--by", "Day staff", "--now", f"{written:%FT%R}", *flags)


def test_an_explained_day_stays_visible_and_stops_asking(folder):
    write(folder, FALL)
    note(at(1, "00:00"), at(1, "23:00"), "Slipped; not hurt", explained=False)
    assert report_at(folder).assessment.attention == "urgent"
    note(at(1, "00:00"), at(0, "08:00"), "Nurse has been")
    report = report_at(folder)
    assert verdict(report.assessment) == ("calm", "Fall recorded at 08:40 yesterday (explained)")
    assert report.assessment.reasons[0].explained_by.text == "Nurse has been"
    assert [one.text for one in report.assessment.notes] == ["Nurse has been", "Slipped; not hurt"]
    (day,) = summarise(report).notable
    assert (day.explained, day.needs_attention, len(day.notes)) == (True, False, 2)


def test_a_note_on_something_else_does_not_explain_a_fall_that_reached_the_log_late(folder):
    write(folder, FALL)
    note(at(1, "00:00"), at(1, "10:00"), "Birthday party")
    report = report_at(folder)
    assert report.assessment.attention == "urgent"
    assert report.assessment.lead.sentence.endswith("The note on that day seems to be about something else.")
    assert summarise(report).notable[0].needs_attention


@pytest.mark.parametrize("second", [at(1, "08:55"), at(1, "19:00"), at(0, "07:00")])
def test_a_note_never_quietens_a_later_fall(folder, second):
    write(folder, plus(FALL, row("Fall", second)))
    note(at(1, "00:00"), at(1, "08:50"))
    assessment = report_at(folder).assessment
    assert assessment.attention == "urgent"
    assert any(day.needs_attention for day in assessment.week)


def test_a_plan_explains_a_missed_dose_but_not_a_fall(folder):
    write(folder, without(FALL, at(1, "04:00"), at(1, "12:00"), "take_medicine"))
    note(at(1, "00:00"), at(3, "10:00"), "No tablets before the blood test")
    levels = {reason.kind: reason.attention for reason in report_at(folder).assessment.reasons}
    assert (levels["emergency"], levels["missed_dose"]) == ("urgent", "calm")


def test_a_dose_missed_after_the_note_is_new_evidence(folder):
    write(folder, without(diary(), at(1, "04:00"), at(1, "23:00"), "take_medicine"))
    note(at(1, "00:00"), at(1, "12:00"), "Took the morning's at the day centre")
    assert report_at(folder).assessment.attention == "check"


def test_what_has_stopped_stays_until_it_is_explained(folder):
    write(folder, without(diary(60), at(35, "04:00"), NOW + timedelta(1), "take_medicine"))
    note(at(35, "00:00"), at(35, "09:00"), "Felt sick today")
    standing = report_at(folder).assessment
    assert (standing.attention, standing.reasons[0].kind) == ("watch", "stopped")
    note(at(20, "00:00"), at(20, "09:00"), "The doctor has stopped them")
    explained = report_at(folder).assessment
    assert explained.attention == "calm"
    assert explained.reasons[0].key == standing.reasons[0].key


@pytest.mark.parametrize(
    ("text", "written", "attention"),
    [
        ("Staying with her son", at(4, "10:00"), "calm"),
        ("Her son fetched her", at(0, "08:00"), "calm"),
        ("Had a bad night", at(1, "08:00"), "urgent"),
        ("Stayed in bed, but answered straight away", at(1, "08:00"), "urgent"),
        ("Hospital appointment", at(4, "10:00"), "urgent"),
        ("Birthday party", at(4, "10:00"), "urgent"),
    ],
)
def test_a_night_out_is_explained_only_by_someone_who_knew_of_it(folder, text, written, attention):
    write(folder, walks_out(sensed(), at(1, "10:00")))
    note(at(1, "00:00"), written, text)
    assert report_at(folder).assessment.attention == attention


def test_an_earlier_note_does_not_quieten_stillness(folder):
    write(folder, stops(sensed(), at(1, "09:00")))
    note(at(1, "00:00"), at(1, "09:30"), "Up late after a bad night")
    assert report_at(folder).assessment.attention == "urgent"


def test_an_explained_silence_is_still_not_calm(folder):
    write(folder, until(diary(), at(3, "12:00")))
    note(at(1, "00:00"), at(1, "09:00"), "The hub is away for repair")
    assessment = report_at(folder).assessment
    assert assessment.attention == "watch"
    assert assessment.headline.startswith("Nothing has arrived since Friday")

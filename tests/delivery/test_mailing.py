"""Which letters go out, and when."""

from pathlib import Path

import pytest

from tests.delivery.homes import FALL, MORNING, archived, break_log, configure, mail, plain, write_log
from tests.sites import run

ONE, TWO, LEAD = "one@example.org", "two@example.org", "lead@example.org"


@pytest.fixture
def flat(inbox):
    def settle(recipients=(ONE,), **own):
        configure({"flat": {"recipients": recipients} | own}, email=inbox.settings)

    settle()
    return settle


def only_new(now, status=0):
    return run("nightly", "--only-new", "--now", now, status=status)


def levels(inbox, address=ONE):
    return [subject.split(":")[0] for subject in inbox.subjects_to(address)]


def test_a_morning_that_only_goes_on_is_sent_once_and_the_next_is_sent_too(inbox, flat):
    for now in (MORNING, "2025-04-14T06:45", "2025-04-14T11:00", "2025-04-15T06:30"):
        mail("--send", now=now)
    assert [subject.split(", ")[-1] for subject in inbox.subjects_to(ONE)] == [
        "Mon 14 Apr at 06:30",
        "Tue 15 Apr at 06:30",
    ]


def test_a_revision_says_so_and_says_what_changed(inbox, flat):
    mail("--send")
    write_log("flat", FALL)
    mail("--send", now="2025-04-14T09:00")
    flat(notes={"2025-04-10": "Taken to the surgery."})
    mail("--send", now="2025-04-14T09:30")
    write_log("flat")
    mail("--send", now="2025-04-14T11:30")
    assert levels(inbox) == ["As usual", "Revised – Urgent", "Revised – Urgent", "Revised – As usual"]
    _, fall, note, corrected = (plain(each).split("\n\n")[1].splitlines()[1:] for each in inbox.to(ONE))
    assert len(fall) == 1 and fall[0].startswith("- New: Fall recorded at 08:40")
    assert note == ["- New: Note, Thu 10 Apr: Taken to the surgery."]
    assert len(corrected) == 1 and corrected[0].startswith("- No longer reported: Fall recorded at 08:40")


def test_a_preview_is_sent_as_it_stands_only_while_it_is_fresh(inbox, flat):
    mail()
    mail("--send", now="2025-04-14T06:35")
    mail(now="2025-04-15T06:30")
    mail("--send", now="2025-04-15T12:00")
    assert [subject.split(" at ")[-1] for subject in inbox.subjects_to(ONE)] == ["06:30", "12:00"]


def test_a_revised_preview_is_not_called_revised_to_those_who_had_nothing(inbox, flat):
    mail()
    flat(notes={"2025-04-10": "Taken to the surgery."})
    assert mail().startswith("Revised")
    mail("--send")
    assert levels(inbox) == ["As usual"]


def test_a_silent_home_is_announced_each_day_with_the_age_of_its_last_entry(inbox, flat):
    write_log("flat", until="2025-04-13 23:59")
    for now in (MORNING, "2025-04-15T06:30", "2025-04-15T07:30", "2025-04-16T06:30"):
        mail("--send", now=now)
    assert levels(inbox)[1:] == ["Check today", "Check today"]
    assert all("before this report" in plain(message).split("\n\n")[0] for message in inbox.to(ONE))


def test_a_record_that_has_ended_is_sent_once(inbox, flat):
    for now in ("2025-08-01T06:30", "2025-08-02T06:30"):
        mail("--send", now=now)
    assert levels(inbox) == ["Record ended"]


def test_a_log_that_failed_is_announced_with_its_last_entry_and_without_its_cause(inbox, flat):
    mail("--send")
    break_log("flat")
    assert "flat.csv" in mail("--send", now="2025-04-15T06:30", status=1)
    notice = inbox.to(ONE)[1]
    assert notice["Subject"].startswith("Check today") and "could not be read" in notice["Subject"]
    assert "before this report" in plain(notice) and "flat.csv" not in notice.as_string()


def test_a_shared_log_that_failed_is_announced_to_each_persons_carers(inbox):
    people = {"house-r1": {"recipients": [ONE], "logs": []}, "house-2": {"recipients": [TWO]}}
    configure({"house": {}} | people, email=inbox.settings)
    break_log("house")
    mail("--send", status=1)
    assert (levels(inbox, ONE), levels(inbox, TWO)) == (["Check today"], ["As usual"])


def test_a_months_review_is_archived_and_sent_once(inbox, flat):
    for now in (MORNING, "2025-04-15T06:30"):
        mail("--month", "2025-03", "--send", now=now)
    assert levels(inbox) == ["Review of March 2025"]
    assert Path("archive/flat/2025-03-17_2025-03-31/1/summary.html").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--from 2025-04-02 --to 2025-04-01", "is after"),
        ("--month 2025-03 --to 2025-04-01", "cannot be given with"),
        ("--month 2025-05", "still to come"),
        ("--month 2025-02", "the record begins on 17 March 2025"),
        ("--from 0001-01-01", "not between"),
    ],
)
def test_a_period_with_nothing_to_tell_is_refused(flat, words, message):
    assert message in mail(*words.split(), status=1)
    assert not archived()


def test_only_new_tells_each_matter_once_to_each_recipient_and_otherwise_writes_nothing(inbox, flat):
    write_log("flat", FALL)
    only_new("2025-04-14T08:30")
    assert not archived()
    only_new("2025-04-14T09:00")
    for now in ("2025-04-14T09:30", "2025-04-15T00:30", "2025-04-17T09:00"):
        only_new(now)
    assert len(archived()) == 1

    flat([ONE, TWO])
    only_new("2025-04-14T10:00")
    assert (levels(inbox, ONE), levels(inbox, TWO)) == (["Urgent"], ["Urgent"])


def test_a_second_matter_is_named_although_the_headline_may_stay(inbox, flat):
    write_log("flat", FALL, ("2025-04-15 10:10", "2025-04-15 10:20", "Found on the floor"))
    for now in ("2025-04-14T09:00", "2025-04-15T10:30", "2025-04-15T11:00"):
        only_new(now)
    assert levels(inbox) == ["Urgent", "Urgent"]
    assert "10:10" in plain(inbox.to(ONE)[1]).split("WHAT TO KNOW")[0]


def test_alerts_and_the_morning_summary_neither_block_nor_repeat_each_other(inbox, flat):
    write_log("flat", FALL)
    mail("--send", now="2025-04-14T09:00")
    only_new("2025-04-14T09:30")
    assert len(inbox.to(ONE)) == 1

    flat([TWO])
    only_new("2025-04-15T06:00")
    mail("--send", now="2025-04-15T06:30")
    only_new("2025-04-15T07:00")
    assert levels(inbox, TWO) == ["Urgent", "Urgent"]


def test_an_alert_that_failed_is_tried_again_and_one_refused_is_not(inbox, flat):
    write_log("flat", FALL)
    flat([ONE, TWO])
    inbox.defer, inbox.refuse = {ONE}, {TWO}
    only_new("2025-04-14T09:00", status=1)
    inbox.defer = set()
    only_new("2025-04-14T09:30")
    assert (inbox.asked_for, len(archived())) == ([ONE, TWO, ONE], 1)


def test_each_spell_of_an_unreadable_log_is_one_alert(inbox, flat):
    break_log("flat")
    for now in ("2025-04-13T23:30", "2025-04-14T00:00"):
        only_new(now, status=1)
    write_log("flat")
    only_new("2025-04-14T06:00")
    break_log("flat")
    only_new("2025-04-14T06:30", status=1)
    assert levels(inbox) == ["Check today", "Check today"]

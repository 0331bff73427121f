"""Tables as carers type them."""

import re

import pytest

from shvis_report.errors import LogError
from shvis_report.reading.ledger import Damage
from tests.reading.logs import read, routine, table


def spans(recording):
    return [
        f"{row.start:%d %H:%M}-{row.end:%H:%M} {row.activity}" for row in recording.intervals.itertuples()
    ]


def test_doses_typed_with_no_end_are_moments():
    recording = read(re.sub(r",[\d-]+ 08:02:00,", ",,", table(rows=routine(3))))
    assert [span for span in spans(recording) if "meds" in span] == [
        f"0{day} 08:00-08:00 morning_meds" for day in (1, 2, 3)
    ]
    assert recording.accounts[0].lines_set_aside == 0


def test_actual_times_win_over_planned_ones():
    header = "Planned start,Planned end,Actual start,Actual end,Activity"
    planned = table("2012-07-20 01:00,2012-07-20 02:00,{start},{end},{label}", header)
    assert spans(read(planned)) == spans(read(table()))


@pytest.mark.parametrize(
    ("column", "cell", "label"),
    [
        ("Status", "Refused", "pills_refused"),
        ("Given?", "No", "pills_missed"),
        ("Outcome", "not taken", "pills:_not_taken"),
        ("Outcome", "Given, no concerns", "pills"),
        ("Status", "Done", "pills"),
        ("Notes", "Refused", "pills_refused"),
        ("Notes", "Refused a biscuit", "pills"),
    ],
)
def test_a_row_that_says_it_was_not_done_does_not_count(column, cell, label):
    recording = read(f"start,end,activity,{column}\n2012-07-20 08:00,2012-07-20 08:05,Pills,{cell}\n")
    assert spans(recording) == [f"20 08:00-08:05 {label}"]


@pytest.mark.parametrize("typo", ["2012-08-06", "2012-06-06"])
def test_a_lone_mistyped_date_does_not_stretch_the_record(typo):
    recording = read(table(rows=routine(12)).replace("2012-07-06 08:0", f"{typo} 08:0"))
    assert set(recording.intervals["start"].dt.month) == {7}
    assert [note.reason for note in recording.accounts[0].set_aside] == [Damage.FAR_DATE.value]
    assert recording.doubtful["start"].dt.day.tolist() == [6]


def test_a_lone_last_row_after_an_outage_is_kept():
    assert len(read(table(rows=routine(12)) + "2012-07-25 08:00,2012-07-25 08:02,Lunch\n").intervals) == 37


@pytest.mark.parametrize("times", ["8am,1pm", "8 AM,1 PM", "8:00 a. m.,1:00 p. m.", "8.00am,1.00pm"])
def test_am_and_pm_as_people_write_them(times):
    assert spans(read(f"Date,Start,End,Activity\n13/05/2025,{times},Out\n")) == ["13 08:00-13:00 out"]


def test_a_twelve_hour_clock_with_no_am_or_pm_is_refused():
    days = "".join(f"{day}/05/2025,12:30,1:00,Lunch\n{day}/05/2025,6:00,6:30,Dinner\n" for day in (13, 14))
    with pytest.raises(LogError, match="12-hour clock"):
        read(f"Date,Start,End,Activity\n{days}")


def diary(*entries, days=range(13, 20)):
    rows = (f"{day}/05/2025,{entry}\n" for day in days for entry in entries)
    return f"Date,Start,End,Activity\n{''.join(rows)}"


HALF_DAY_CLOCK = ("8:00,8:10,Breakfast", "12:00,12:30,Lunch", "6:00,6:30,Dinner")


@pytest.mark.parametrize(
    "log",
    [
        diary(*HALF_DAY_CLOCK),
        diary(*reversed(HALF_DAY_CLOCK), days=range(20, 13, -1)),
        diary("9:00,,Meds", "12:00,12:30,Lunch", "7:00,,Meds"),
    ],
    ids=["oldest first", "newest first", "doses with no end"],
)
def test_an_afternoon_with_no_pm_is_refused_although_no_row_crosses_one_o_clock(log):
    with pytest.raises(LogError, match="12-hour clock"):
        read(log)


@pytest.mark.parametrize(
    "log",
    [
        diary("7:00,7:10,Wash", "8:00,8:10,Breakfast", "12:00,12:30,Lunch"),
        diary("12:00,12:30,Lunch", "8:00,8:10,Breakfast", "7:00,7:10,Wash", days=range(19, 12, -1)),
        diary("8:00,8:10,Breakfast", "7:00,7:10,Wash", "12:00,12:30,Lunch"),
    ],
    ids=["oldest first", "newest first", "a little out of order"],
)
def test_a_diary_of_mornings_is_read(log):
    assert spans(read(log))[:3] == ["13 07:00-07:10 wash", "13 08:00-08:10 breakfast", "13 12:00-12:30 lunch"]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("start,end,activity", "{start},{end},{label}"),
        ("start,end,activity,resident", "{start},{end},{label},Flat 1"),
        ("start,end,activity", "{start},{end},{label}\t"),
    ],
)
@pytest.mark.parametrize("separator", ",;")
def test_a_label_typed_with_the_separator_is_the_same_as_a_quoted_one(header, row, separator):
    log = table(row, header, routine(4)).replace(",", separator)
    label = f"Morning meds{separator} refused"
    typed, quoted = (read(log.replace("Morning meds", cell, 1)) for cell in (label, f'"{label}"'))
    assert label in typed.labels.values()
    assert spans(typed) == spans(quoted)


@pytest.mark.parametrize("header", ["start,end,activity,notes", "start,end,activity"])
def test_notes_that_hold_the_separator_stay_out_of_the_label(header):
    assert spans(read(table("{start},{end},{label},fine, thanks", header))) == spans(read(table()))


@pytest.mark.parametrize(
    ("cells", "activity"),
    [
        ("Pills,no, asleep", "pills_missed"),
        ("Pills,given, late", "pills"),
        ("Pills, refused,", "pills_refused"),
    ],
)
def test_an_outcome_typed_with_the_separator_is_still_the_outcome(cells, activity):
    log = diary("8:00,8:05,Pills,yes").replace("Activity", "Activity,Given")
    assert spans(read(f"{log}20/05/2025,8:00,8:05,{cells}\n"))[-1] == f"20 08:00-08:05 {activity}"

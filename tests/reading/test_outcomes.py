"""A row counts as done only where its outcome is known to mean done, or the column is unused for it."""

import pytest

from shvis_report.model.vocabulary.activities import Meaning
from tests.reading.logs import read, read_people, set_aside


def chart(heading, *cells, label="Medication", other=""):
    """A dose a day with each of the cells in turn, and a lunch with `other`."""
    rows = [
        f"2025-06-{day:02} 08:00,2025-06-{day:02} 08:05,{label},{cell}\n"
        f"2025-06-{day:02} 12:00,2025-06-{day:02} 12:30,Lunch,{other}\n"
        for day, cell in enumerate(cells, 1)
    ]
    return f"start,end,activity,{heading}\n{''.join(rows)}"


def told(recording):
    """What is said of each row but the lunches: "" where it counts."""
    keys = [key for key in recording.intervals["activity"] if key != "lunch"]
    return [recording.meanings[key].outcome for key in keys]


@pytest.mark.parametrize(
    ("heading", "cells", "expected"),
    [
        ("Status", ["Given", "Resident refused", "Out of stock"], ["", "resident refused", "out of stock"]),
        ("Status", ["Given", "", "R"], ["", "not marked as done", "R"]),
        ("Status", ["ADMINISTERED", "NOT_AVAILABLE", "OnHold"], ["", "not available", "on hold"]),
        ("Status", ["", "", "Refused"], ["", "", "refused"]),
        ("Status", ["", "", ""], ["", "", ""]),
        ("Status", ["Pending", "Pending"], ["pending", "pending"]),
        ("taken", ["1", "0", "1.0", "0.0"], ["", "not taken", "", "not taken"]),
        ("Given (Y/N)", ["Y", "N", "-"], ["", "not given", "not marked as given"]),
        ("isTaken", ["TRUE", "FALSE"], ["", "not taken"]),
        ("Given", ["✓", "", "", ""], ["", *["not marked as given"] * 3]),
        ("Given", ["x", "X", ""], ["", "", "not marked as given"]),
        ("Given", ["✓", "x"], ["", "not given"]),
        ("Taken at", ["08:04", ""], ["", "not marked as taken"]),
        ("Refused?", ["No", "Yes", "", "0", "1"], ["", "refused", "", "", "refused"]),
        ("Missed", ["", "x", "✓"], ["", "missed", "missed"]),
        ("Reason not given", ["", "Nausea", "N/A"], ["", "nausea", ""]),
        ("Given,Refused", ["yes,", ",yes", "yes,no"], ["", "refused", ""]),
        ("Given,Comments", ["yes,", "no,Spat them out"], ["", "spat them out"]),
        ("Taken by resident", ["yes", "no"], ["", "not taken"]),
        ("Qty given", ["2", "0", "0.5"], ["", "not given", ""]),
        ("Dose taken", ["10 units", "0 mg", "Refused"], ["", "not taken", "refused"]),
        ("Given by", ["Jo", ""], ["", ""]),
        ("Response", ["Given", "Refused"], ["", "refused"]),
        ("Billable", ["No", "No"], ["", ""]),
        ("Sync status,Mental state", ["Synced,Calm"], [""]),
        ("Medication status", ["Given", "Pending"], ["", "pending"]),
        ("Dose,Code", ["5mg,G", "5mg,R"], ["G", "R"]),
        ("Notes", ["Refused", "Refused a biscuit", "Not happy today"], ["refused", "", ""]),
    ],
)
def test_a_column_of_outcomes(heading, cells, expected):
    recording = read(chart(heading, *cells))
    assert told(recording) == expected
    assert (recording.intervals["activity"] == "lunch").sum() == len(cells)
    assert not set_aside(recording)


def test_a_row_not_done_has_a_label_of_its_own():
    recording = read(chart("Status", "Given", "Refused", "Out of stock", "No"))
    assert set(recording.labels.values()) == {
        "Lunch", "Medication", "Medication refused", "Medication: out of stock", "Medication missed",
    }  # fmt: skip
    assert recording.meanings["medication_refused"] == Meaning(None, "medication", "medication", "refused")
    assert recording.doubtful.empty


def test_the_outcomes_found_are_listed_and_the_config_settles_them():
    log = chart("Given", "JS", "JS", "R", "")
    found = [(each.words, each.outcome, each.rows) for each in read(log).outcomes]
    assert found == [("JS", "unknown", 2), ("", "unknown", 1), ("R", "unknown", 1)]
    settled = read(log, outcomes={"done": "js", "not_done": "R"})
    assert told(settled) == ["", "", "R", "not marked as given"]


def test_a_column_that_only_describes_an_activity_is_no_outcome():
    assert told(read(chart("Result", "120/80", "135/85", label="Blood pressure"))) == ["", ""]
    assert told(read(chart("Result", "", "", "Postponed", label="Shower"))) == ["", "", "postponed"]


def test_each_residents_column_is_read_by_itself():
    log = chart("Given,Resident", "✓,Ann", ",Ann", ",Bob", ",Bob", other=",Ann")
    assert [told(each) for each in read_people(log)] == [["", "not marked as given"], ["", ""]]


def test_free_text_outcomes_do_not_pass_the_limit_on_labels():
    rows = "".join(f"2025-06-01 {n // 60:02}:{n % 60:02},Pills,ward {n}\n" for n in range(800))
    recording = read(f"time,activity,status\n{rows}")
    assert len(recording.intervals) == 800 and "pills" not in recording.labels


@pytest.mark.parametrize(
    ("heading", "cell", "label"),
    [
        ("Notes", "Found on the floor by the bed", "Found on the floor by the bed"),
        ("Outcome", "Had a fall", "Had a fall"),
        ("Fall?", "Yes", "Fall"),
        ("Fall?", "No", None),
        ("Notes", "Fell asleep in the chair", None),
    ],
)
def test_an_emergency_in_another_column_is_kept(heading, cell, label):
    recording = read(chart(heading, "", "", cell, label="Carer visit"))
    emergencies = [key for key, meaning in recording.meanings.items() if meaning.family == "emergency"]
    assert [recording.labels[key] for key in emergencies] == ([label] if label else [])
    assert not recording.intervals.set_index("activity").loc[emergencies, "guest"].any()


def test_an_emergency_stands_whatever_its_outcome():
    recording = read(chart("Outcome", "No injury", label="Fall"))
    assert recording.meanings["fall"].family == "emergency"


MEDICATION_LOGS = {
    "a medicine column": "Date,Time,Name,Medicine,Status\n"
    "2025-06-01,08:04,Ann,Levodopa,Given\n2025-06-02,08:00,Ann,Levodopa,Not taken\n",
    "a dose column": "Time,Name,Dosage,Taken\n2025-06-01 08:04,Levodopa,1,1\n2025-06-02 08:00,Levodopa,1,0\n",
    "an empty taken time": "Reminded;Name;Taken\n"
    "2025-06-01 08:00;Levodopa;2025-06-01 08:04\n2025-06-02 08:00;Levodopa;\n",
    "one date for both": "Date,Drug,Due,Time given\n"
    "2025-06-01,Levodopa,8:00,8:04\n2025-06-02,Levodopa,8:00,-\n",
    "words for the time": "Scheduled,Medication,Taken at\n"
    "2025-06-01 08:00,Levodopa,2025-06-01 08:04\n2025-06-02 08:00,Levodopa,Skipped\n",
    "a type and a name": "actual_date,scheduled_date,type,name,value,status\n"
    "2025-06-01 08:04,2025-06-01 08:00,drug,Levodopa,1.0,confirmed\n"
    "2025-06-02 08:00,2025-06-02 08:00,drug,Levodopa,1.0,rejected\n"
    "2025-06-03 08:00,2025-06-03 08:00,measurement,Weight,61,confirmed\n",
    "when it was typed": "Time,Drug name,Given,Recorded at\n"
    "2025-06-01 08:04,Levodopa,Y,2025-06-01 17:00\n2025-06-02 08:00,Levodopa,N,2025-06-02 17:00\n",
}


@pytest.mark.parametrize("layout", MEDICATION_LOGS)
def test_whatever_is_in_a_medication_log_is_a_medicine(layout):
    recording = read(MEDICATION_LOGS[layout])
    taken, missed, *_ = recording.intervals.itertuples()
    assert (f"{taken.start:%d %H:%M}-{taken.end:%H:%M}", f"{missed.start:%d %H:%M}") == (
        "01 08:04-08:04",
        "02 08:00",
    )
    assert recording.meanings[taken.activity] == Meaning("medication")
    assert recording.meanings[missed.activity].undone == "medication"
    assert recording.meanings[missed.activity].instead_of == "levodopa"


def test_a_dose_taken_after_midnight_is_on_the_next_date():
    recording = read("Date,Drug,Due,Taken\n2025-06-01,Zopiclone,23:30,00:10\n")
    assert f"{recording.intervals['start'][0]:%d %H:%M}" == "02 00:10"


def test_a_medicine_beside_an_activity_is_a_dose_of_its_own():
    log = "time,task,medicine\n2025-06-01 08:00,Round 1,Donepezil\n2025-06-01 09:00,Crossword,\n"
    log += "2025-06-01 10:00,,Levodopa\n2025-06-01 12:00,Lunch,None\n"
    families = {key: meaning.family for key, meaning in read(log).meanings.items()}
    assert families == {
        "round_1": None,
        "donepezil": "medication",
        "crossword": None,
        "levodopa": "medication",
        "lunch": "meals",
    }


@pytest.mark.parametrize(
    ("header", "row"),
    [("time,Medication", "{}"), ("time,Medication taken", "{}"), ("time,activity,Meds given?", "Lunch,{}")],
)
def test_a_column_that_only_says_whether_a_dose_was_taken(header, row):
    recording = read(f"{header}\n2025-06-01 08:00,{row.format('Yes')}\n2025-06-02 08:00,{row.format('No')}\n")
    doses = [key for key in recording.intervals["activity"] if key != "lunch"]
    assert doses == ["medication", "medication_missed"]


def test_a_zero_on_every_row_that_is_no_dose_is_a_default():
    recording = read(chart("taken", *"0000", label="Levodopa", other="0"))
    assert recording.intervals["activity"].value_counts().to_dict() == {"levodopa_missed": 4, "lunch": 4}


def test_a_label_that_refuses_the_medicine_beside_it_is_no_dose():
    actions = ("Taken", "Skipped", "Meds refused")
    rows = "".join(f"2025-06-0{day} 08:00,{action},Sinemet\n" for day, action in enumerate(actions, 1))
    recording = read(f"time,action,medicine\n{rows}")
    assert list(recording.intervals["activity"]).count("sinemet") == 1


def test_two_medicines_in_one_minute_are_two_doses():
    rows = "2025-06-01 08:00,Medication,Sinemet\n2025-06-01 08:00,Medication,Senna\n"
    recording = read(f"time,activity,medicine\n{rows}")
    assert sorted(recording.intervals["activity"]) == ["senna", "sinemet"]


def test_a_chart_may_have_a_column_for_each_medicine():
    rows = "2025-06-01 08:00,Given,Refused\n2025-06-01 20:00,Given,\n"
    recording = read(f"time,Metformin,Ramipril\n{rows}")
    assert sorted(recording.intervals["activity"]) == ["metformin", "metformin", "ramipril_refused"]
    assert not set_aside(recording)

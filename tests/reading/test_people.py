import pytest

from shvis_report.errors import LogError
from tests.reading.logs import brief, marks, on_day, read, read_people, routine, rows_of, table


def hourly(*cells, header="start,end,activity"):
    rows = (f"2012-07-20 0{hour}:00,2012-07-20 0{hour}:30,{cell}" for hour, cell in enumerate(cells))
    return "\n".join([header, *rows]) + "\n"


def activities(recordings):
    return {recording.id: list(recording.intervals["activity"]) for recording in recordings}


@pytest.mark.parametrize("column", ["resident", "Resident #", "PatientName", "person_no", "Name"])
def test_a_resident_column_gives_one_resident_each(column):
    people = read_people(
        hourly("Ann,sleep", "Борис,cook", ",eat", "ann,read", header=f"start,end,{column},activity")
    )
    assert activities(people) == {"home-ann": ["sleep", "eat", "read"], "home-boris": ["cook", "eat"]}
    assert [person.name for person in people] == ["Home (Ann)", "Home (Борис)"]


def test_prefixes_give_one_resident_each_and_the_rest_is_shared():
    people = read_people(hourly("R1_Sleep", "R2_Work", "Dinner"))
    assert activities(people) == {"home-r1": ["sleep", "dinner"], "home-r2": ["work", "dinner"]}


def test_two_peoples_marks_and_labels_do_not_interfere():
    log = "00:00 M1 ON R1_Sleep begin\n01:00 M1 ON R2_Sleep begin\n"
    log += "06:00 M1 ON R1_Sleep end\n07:00 M1 ON R2_Sleep end\n"
    log += "".join(
        f"08:{minute:02} M1 ON {'R1_Cook' if minute % 5 == 0 else 'R2_Work'}\n" for minute in range(11)
    )
    first, second = read_people(on_day(log))
    assert brief(first.intervals) == ["00:00-06:00 sleep", "08:00-08:10 cook"]
    assert brief(second.intervals) == ["01:00-07:00 sleep", "08:01-08:09 work"]


def test_a_lone_prefix_is_the_resident_and_guests_are_marked():
    recording = read(
        hourly("r1.work", "work", "g1.housekeeping", "Caregiver", "Helga"), families={"visitors": ["helga"]}
    )
    assert recording.id == "home"
    assert recording.intervals[["activity", "guest"]].to_numpy().tolist() == [
        ["work", False], ["work", False], ["g1.housekeeping", True], ["caregiver", True], ["helga", True],
    ]  # fmt: skip


def test_a_caregiver_in_the_resident_column_is_a_guest():
    recording = read(hourly("Ann,cook", "Caregiver,cook", header="start,end,person,activity"))
    assert list(recording.intervals["guest"]) == [False, True]


def test_people_who_would_share_an_id_are_not_merged():
    with pytest.raises(LogError, match="same id"):
        read_people(hourly("José,eat", "Jose,eat", header="start,end,resident,activity"))


@pytest.mark.parametrize("forms", [(table, table), (marks, marks), (table, marks)])
def test_overlapping_files_are_joined_without_counting_twice(forms):
    rows = routine(6)
    recording = read(forms[0](rows=rows[:12]), forms[1](rows=rows[7:]))
    assert rows_of(recording) == rows
    assert [account.file for account in recording.accounts] == ["home.csv", "xhome.csv"]


def test_an_activity_may_begin_in_one_file_and_end_in_the_next():
    lines = marks(rows=routine(2)).splitlines(keepends=True)
    assert rows_of(read("".join(lines[7:]), "".join(lines[:7]))) == routine(2)


@pytest.mark.parametrize("first_end", ["", "2012-07-20 03:00"])
def test_a_later_export_completes_an_interval(first_end):
    early = hourly("read") + f"2012-07-20 01:00,{first_end},sleep\n"
    recording = read(early, "2012-07-20 01:00,2012-07-20 07:00,sleep\n")
    assert brief(recording.intervals) == ["00:00-00:30 read", "01:00-07:00 sleep"]


@pytest.mark.parametrize(
    ("label", "guest"),
    [("Nurse visit", True), ("Care_giver", True), ("Entertain guests", False), ("Carer gave pills", False)],
)
def test_whose_row_it_is(label, guest):
    assert read(hourly("Sleep", label)).intervals["guest"].tolist() == [False, guest]

"""However a log is saved, it gives the same intervals as the clean one, with no line set aside."""

import codecs
import gc
import gzip
import io
from datetime import datetime
from itertools import cycle

import pytest
from openpyxl import Workbook

from shvis_report.errors import LogError
from shvis_report.model.recording import State
from shvis_report.reading import text
from shvis_report.reading.events import Events
from tests.reading.logs import ROWS, marks, read, repaired, routine, rows_of, set_aside, table


def times_as(form, separator=","):
    return table(
        separator.join([f"{{start:{form}}}", f"{{end:{form}}}", "{label}"]),
        f"start{separator}end{separator}label",
    )


def workbook(*sheets):
    book, file = Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


TABLES = {
    "commas": table(),
    "semicolons": table().replace(",", ";"),
    "tabs": table().replace(",", "\t"),
    "bars": table("| {start} | {end} | {label} |", "| start | end | activity |\n|---|---|---|"),
    "single spaces": table().replace(",", " "),
    "runs of spaces": table(
        "{start}    {end}   {label}", "Start time             End time              Activity"
    ),
    "spaces with the label first": table("{label} {start} {end}", "activity start end"),
    "spaces with the end first": table("{end} {start} {label}", "end start activity"),
    "spaces with a note after the label": table(
        "{start}  {end}  {label}  all well", "start  end  label  note"
    ),
    "ragged tabs": table(
        "{start}\t\t{end}\t\t{label}\t", "Start time  \tEnd time  \tActivity\n-----\t-----\t-----"
    ),
    "CRLF": table().replace("\n", "\r\n"),
    "CR": table().replace("\n", "\r"),
    "no last newline": table().rstrip(),
    "UTF-8 with a mark": table().encode("utf-8-sig"),
    "UTF-16": table().replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": table().encode("cp1252"),
    "separate accents": table().replace("é", "e\u0301"),
    "no-break spaces": table().replace(" ", "\u00a0"),
    "gzip": gzip.compress(table().encode()),
    "capitals and underscores": table(rows=[(a, b, c.upper().replace(" ", "_")) for a, b, c in ROWS]),
    "two spellings": table().replace("Sleep", " sleep_", 1),
    "a full stop": table().replace("Sleep", "Sleep.", 1),
    "wide letters": table().replace("Sleep", "".join(chr(ord(letter) + 0xFEE0) for letter in "Sleep"), 1),
    "padded cells": table("  {start} ,  {end}  , {label}  ", " start  , end ,  activity "),
    "quoted cells": table('"{start}", "{end}","{label}"', '"start","end","activity"'),
    "no header": table(header=""),
    "no header with spaces": table("{start} {end} {label}", header=""),
    "another order": table("{label},{end},{start}", "Activity,End,Start"),
    "other names": table(header="StartedAt,finish_time,Activity Name"),
    "German names": table(header="Beginn,Ende,Aktivität"),
    "unknown names": table(header="起,止,活动"),
    "unknown names for the times": table("{start},{end},{label},x", "t0,t1,activity,note"),
    "extra columns": table(
        "7,2013-01-05 09:00,{start},true,{end},{label},x", "id,saved,start,ok,end,label,note"
    ),
    "a note with commas and lines": table('"a, b\nc ""d""",{start},{end},{label}', "note,start,end,label"),
    "a date and a time for each": table(
        "{start:%F,%T},{end:%F,%T},{label}", "date,time,end date,end time,label"
    ),
    "dates before times": table(
        "{start:%F},{end:%F},{start:%T},{end:%T},{label}", "start date,end date,start time,end time,label"
    ),
    "one date for both times": table("{start:%F},{label},{start:%H:%M},{end:%H:%M}", "Date,Activity,From,To"),
    "minutes for an end": table("{start},{minutes},{label}", "start,duration_min,activity"),
    "minutes between spaces": table("{start} {minutes} {label}", "start minutes activity"),
    "decimal commas": table("{start};{minutes},0;{label}", "start;Duration (minutes);activity"),
    "a length for an end": table("{start},{length},{label}", "start,duration,activity"),
    "a length with its unit": table("{start},{minutes} min,{label}", "start,duration,activity"),
    "a length beside the end": table("{start},{length},{end},{label}", "start,duration,end,activity"),
    "an empty task beside a description": table("{start},{end},,{label}", "start,end,Task,Description"),
    "a time zone beside unknown names": table("Europe/London,{start},{end},{label}", "Tz,From,To,Was"),
    "labels under notes": table(header="start,end,notes"),
    "empty rows": table("\n,,\n{start},{end},{label}"),
    "a title": "Activities of Ann\nExported 2012-08-01 10:00\n\n"
    + table("{start},{end},x,{label}", "start,end,note,label"),
    "a title and no header": "Activity log by date\n" + table(header=""),
    "a separator hint": "sep=;\n" + table().replace(",", ";"),
    "a ruled line": "=========\n" + table(),
    "a footer": table() + "\nTotal,,5\nEnd of report\n",
    "a repeated header": table(rows=ROWS[:2]) + table(rows=ROWS[2:]),
    "rows out of order": table(rows=ROWS[::-1]),
    "no seconds": times_as("%F %H:%M"),
    "a short fraction": times_as("%F %T.0"),
    "a long fraction": times_as("%F %T.000000000"),
    "a fraction after a comma": times_as("%F %T,000", ";"),
    "a fraction after a comma, between spaces": times_as("%F %T,000", " "),
    "AM and PM": times_as("%F %I:%M:%S %p"),
    "a T": times_as("%FT%T"),
    "an offset": times_as("%FT%T-07:00"),
    "an offset after a space": times_as("%F %T +0530", " "),
    "19-Jul-2012": times_as("%d-%b-%Y %T"),
    "19 July 2012": times_as("%d %B %Y %T"),
    "July 19, 2012": times_as('"%B %d, %Y %I:%M %p"'),
    "Thu 19 Jul 12": times_as("%a %d %b %y %T"),
    "19.07.2012": times_as("%d.%m.%Y %H:%M", ";"),
    "7/19/2012": times_as("7/%d/%Y %I:%M %p"),
    "19/07/12": times_as("%d/%m/%y %T"),
    "2012/07/19": times_as("%Y/%m/%d %T"),
    "xlsx": workbook([["Start", "End", "Activity"], *ROWS]),
    "xlsx after a sheet of notes": workbook(
        [["Notes"]], [["Ann"], [], [None, "Start", "End", "Activity"], *([None, *row] for row in ROWS)]
    ),
    "xlsx with dates, times and lengths": workbook(
        [["Date", "Start", "Duration", "Activity"], *([a.date(), a.time(), b - a, c] for a, b, c in ROWS)]
    ),
}

EVENT_LOGS = {
    "plain marks": marks(),
    "quoted marks": marks('{at:%F\t%T}\tM001\t{value}\t{label}="{mark}"'),
    "the 2025 release": marks('{at:%F,%T},Bathroom,{value},{label}="{mark}"'),
    "the 2025 release through Excel": marks('{at:%m/%d/%Y,%T},Bathroom,{value},"{label}=""{mark}"""'),
    "the paper's Table 1": marks(
        "{at:%d %B %Y %T.%f}\tMA015\t{value}\t{label} = “{mark}”",
        "Timestamp\tSensor ID\tSensor Status\tActivity ID",
    ),
    "the paper's Table 1 with spaces": marks("{at:%d %B %Y %T.%f}  MA015 {value} {label} = “{mark}”"),
    "tabs and spaces mixed": marks("{at}\tM001\t{value}\t{label} {mark}").replace("\t", " ", 4),
    "a room before the sensor": marks("{at} Hall M001 {value} {label} {mark}"),
    "rooms after the sensor": marks("{at}\tM001\tHall\tDoor\t{value}\t{label} {mark}"),
    "a header with spaces": marks(header="date time sensor value activity"),
    "another order": marks("{label} {mark},{value},9,M001,{at}", "activity,state,id,sensor,timestamp"),
    "an unknown name for the time": marks(
        "hall,{value},{at},{label} {mark}", "entity_id,state,changed,label"
    ),
    "the mark in its own column": marks("{at};M001;{value};{label};{mark}"),
    "AM and PM": marks("{at:%d-%b-%Y %I:%M:%S %p} M001 {value} {label} {mark}"),
    "capitals": marks().upper(),
    "gzip": gzip.compress(marks().encode()),
    "UTF-16": marks().encode("utf-16"),
}


@pytest.mark.parametrize("form", TABLES)
def test_a_table_with(form):
    recording = read(TABLES[form])
    assert rows_of(recording) == ROWS
    assert not set_aside(recording) and not repaired(recording)
    assert recording.events is None


@pytest.mark.parametrize("form", EVENT_LOGS)
def test_an_event_log_with(form):
    recording = read(EVENT_LOGS[form])
    assert rows_of(recording) == ROWS
    assert not set_aside(recording) and not repaired(recording)
    assert (recording.events["state"] == State.ON).sum() == len(ROWS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("block_bytes", [120, 152, 154, 156])
def test_blocks_may_end_anywhere(monkeypatch, encoding, block_bytes):
    monkeypatch.setattr(text, "BLOCK_BYTES", block_bytes)
    assert rows_of(read(marks().replace("\n", "\r\n").encode(encoding))) == ROWS


@pytest.mark.parametrize("label", ["Сон", "睡眠", "नींद", "Früh-stück"])
def test_labels_in_other_scripts(label):
    assert label in read(table().replace("Sleep", label)).labels.values()


@pytest.mark.parametrize("label", ["</script>", "{{7*7}}", "a.b[0]'\"", "../x", "=1+1", "Spare_Time/TV"])
@pytest.mark.parametrize("log", [table(), marks()], ids=["table", "marks"])
def test_other_text_is_shown_as_typed(log, label):
    assert rows_of(read(log.replace("Sleep", label)))[1][2] == label


def test_configured_labels_win():
    assert read(table(), labels={"Watch_TV": "Telly"}).labels["watch_tv"] == "Telly"


def test_fractions_are_kept_to_the_microsecond():
    recording = read("2012-07-31 11:09:18.9523,2012-07-31 11:09:59.1285781,a\n")
    assert rows_of(recording) == [
        (datetime(2012, 7, 31, 11, 9, 18, 952300), datetime(2012, 7, 31, 11, 9, 59, 128578), "A")
    ]


@pytest.mark.parametrize(
    ("first", "second"),
    [("1,200", "90"), ("1.200", "90"), ("1 200", "90"), ("1200.000", "90.000"), ("1.2E+03", "90")],
)
def test_durations_with_grouped_digits(first, second):
    log = f"start;seconds;activity\n2012-07-20 08:00;{first};a\n2012-07-20 09:00;{second};a\n"
    assert [(end - start).seconds for start, end, _ in rows_of(read(log))] == [1200, 90]


def test_a_workbook_with_two_logs_is_not_guessed_at():
    with pytest.raises(LogError, match="Several sheets hold times"):
        read(workbook(ROWS, ROWS))


def test_a_workbook_with_one_far_cell_is_refused():
    book, file = Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(file)
    with pytest.raises(LogError, match="cells in a sheet"):
        read(file.getvalue())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le"])
def test_a_file_cut_inside_a_character_keeps_its_other_accents(encoding):
    log = table() + "2012-07-21 12:15:00,2012-07-21 13:45:00,Café"
    assert rows_of(read(log.encode(encoding)[:-1]))[: len(ROWS)] == ROWS


def test_reading_leaves_no_events_waiting_for_the_collector():
    gc.collect()
    gc.disable()
    try:
        read(marks())
        assert not [held for held in gc.get_objects() if isinstance(held, Events)]
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("cp1252", ["Médicaments", "Salle à manger", "Hygiène", "Déjeuner"]),
        ("cp1250", ["Śniadanie", "Kąpiel", "Łazienka"]),
        ("utf-16-be", ["Médicaments", "Сон"]),
        ("utf-16-be", ["Médicaments", "Sleep"]),
    ],
)
def test_encodings(encoding, labels):
    rows = [(start, end, label) for (start, end, _), label in zip(routine(8), cycle(labels))]
    recording = read(table(rows=rows).encode(encoding))
    assert rows_of(recording) == rows
    assert codecs.lookup(recording.accounts[0].encoding).name == encoding


def test_one_bad_byte_spoils_no_other_label():
    log = table(rows=routine(8)).replace("Morning meds", "Médicaments").encode()
    recording = read(log.replace(b"Lunch", b"Lun\xe7h", 1))
    assert (recording.intervals["activity"] == "médicaments").sum() == 8
    assert recording.meanings["médicaments"].family == "medication"


def test_a_label_that_a_spreadsheet_garbled_is_mended():
    assert read(table().replace("Sleep", "MÃ©dicaments")).labels["médicaments"] == "Médicaments"


@pytest.mark.parametrize(("encoding", "label"), [("cp1251", "Лекарства"), ("mac-roman", "Café")])
def test_the_encoding_may_be_set(encoding, label):
    log = table(rows=routine(2)).replace("Sleep", label).encode(encoding)
    assert label in read(log, encoding=encoding).labels.values()


@pytest.mark.parametrize(
    ("typed", "shown"), [("FallDetected", "Fall detected"), ("WatchTV", "Watch TV"), ("GoToBed", "Go to bed")]
)
def test_joined_words_are_shown_apart(typed, shown):
    assert read(table().replace("Sleep", typed)).labels[typed.lower()] == shown

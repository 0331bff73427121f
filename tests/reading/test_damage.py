"""Damage is repaired where that is certain, and otherwise set aside, counted and doubted."""

import gzip
import random
from dataclasses import replace

import pytest

from shvis_report.errors import LogError
from shvis_report.reading import limits
from shvis_report.reading.ledger import Damage, Repair
from tests.reading.logs import ROWS, brief, marks, on_day, read, repaired, routine, rows_of, set_aside, table

MONTH = routine(30)
DOSE = 31  # the morning medication of 11 July


def without_dose(recording):
    """Whether that dose alone was lost, and is doubted."""
    doubted = {(start.day, activity) for start, _, activity in recording.doubtful.itertuples(index=False)}
    return rows_of(recording) == MONTH[:DOSE] + MONTH[DOSE + 1 :] and doubted == {(11, "morning_meds")}


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("2012-07-11 08:00:00,2012-07-11 07:02:00,Morning meds", Damage.REVERSED),
        ("2012-07-11 08:00:00,,Morning meds", Damage.NO_END),
        ("1970-07-11 08:00:00,2012-07-11 08:02:00,Morning meds", Damage.FAR_DATE),
        ("2102-07-11 08:00:00,2102-07-11 08:02:00,Morning meds", Damage.FAR_DATE),
        ("2013-07-11 08:00:00,2013-07-11 08:02:00,Morning meds", Damage.FAR_DATE),
        ("########,########,Morning meds", Damage.NO_TIME),
        ("2012-07-11 08:00:00,2012-07-1", Damage.NO_TIME),
        ("2012-07-11 08:00:00,2012-07-11 08:02:00,", Damage.NO_LABEL),
        ("2012-07-11 08:00:00,2012-07-11 08:02:00,Mor\x03\x01", Damage.BAD_LABEL),
        ("2012-07-11 08:00:00,2012-07-11 08:02:00,Mor2012-07-11 09:00:00", Damage.BAD_LABEL),
        ("2012-07-11 08:00:00,2012-07-11 08:02:00," + "x" * 201, Damage.BAD_LABEL),
        ("garbage", Damage.NO_TIME),
    ],
)
def test_a_damaged_row_is_never_a_missed_dose(row, reason):
    lines = table(rows=MONTH).splitlines()
    lines[DOSE + 1] = row
    recording = read("\n".join(lines))
    assert without_dose(recording)
    assert set_aside(recording) == {reason.value: (DOSE + 2,)}


@pytest.mark.parametrize(
    ("mark", "damaged", "reasons"),
    [
        ("2012-07-11 08:00:00 M001 ON Morning meds begin", "", [Damage.NO_BEGIN]),
        ("2012-07-11 08:02:00 M001 OFF Morning meds end", "", [Damage.NO_END]),
        (
            "2012-07-11 08:02:00 M001 OFF Morning meds end",
            "2012-07-11 08:02:00 M001 OFF Morni",
            [Damage.BAD_LABEL, Damage.NO_END],
        ),
        (
            "2012-07-11 08:00:00 M001 ON Morning meds begin",
            "2012-07-11 08:00:00 M001 ON Morning meds bgin",
            [Damage.BAD_LABEL, Damage.NO_BEGIN],
        ),
        ("2012-07-11 08:00:00", "1970-01-01 00:00:00", [Damage.FAR_DATE, Damage.NO_BEGIN]),
    ],
)
def test_a_lost_mark_harms_one_interval(mark, damaged, reasons):
    recording = read(marks(rows=MONTH).replace(mark, damaged))
    assert without_dose(recording)
    assert list(set_aside(recording)) == [reason.value for reason in reasons]


@pytest.mark.parametrize("log", [table(header="", rows=MONTH), marks(rows=MONTH)], ids=["table", "marks"])
def test_a_repeated_block_counts_once(log):
    lines = log.splitlines(keepends=True)
    recording = read("".join(lines[:20] + lines[15:]))
    assert rows_of(recording) == MONTH
    assert set_aside(recording) == {Damage.REPEAT.value: (21, 22, 23, 24, 25)}
    assert recording.doubtful.empty


def test_a_mistyped_end_date_does_not_swallow_later_days():
    recording = read(table(rows=MONTH).replace("07-11 08:02", "07-21 08:02"))
    assert len(recording.intervals) == len(MONTH) - 1
    assert set_aside(recording) == {Damage.TOO_LONG.value: (DOSE + 2,)}


def test_a_mistyped_label_is_kept_but_is_no_missed_dose():
    recording = read(table(rows=MONTH).replace("07-11 08:02:00,Morning meds", "07-11 08:02:00,Mornng meds"))
    assert rows_of(recording)[DOSE][2] == "Mornng meds"
    assert brief(recording.doubtful) == ["08:00-08:02 morning_meds"]


@pytest.mark.parametrize("date", ["2012-07-03", "2012-09-11"])
def test_one_misdated_event_moves_nothing_to_that_date(date):
    stray = f"{date} 08:01:00 M001 ON Phone\n2012-07-11 08:02:00"
    recording = read(marks(rows=MONTH).replace("2012-07-11 08:02:00", stray))
    assert rows_of(recording) == MONTH
    assert list(set_aside(recording)) == [Damage.FAR_DATE.value]


def test_a_clock_that_jumps_back_is_put_in_order():
    recording = read(marks(rows=MONTH[45:]) + marks(rows=MONTH[:45]))
    assert rows_of(recording) == MONTH
    assert repaired(recording) == {Repair.CLOCK_JUMP.value: (91,)}


def test_marks_at_one_instant():
    log = """
        08:00 M1 ON Work begin
        09:00 M1 ON Work begin
        09:00 M1 ON Work end
        10:00 M1 ON Work end
        11:00 M1 ON Work end
        11:00 M1 ON Work begin
    """
    assert brief(read(on_day(log)).intervals) == ["08:00-09:00 work", "09:00-10:00 work", "11:00-11:00 work"]


@pytest.mark.parametrize(
    "log",
    [
        marks() + "2012-07-21 07:00:00 M001 ON Toilet begin\n2012-07-21 10:00:00 T001 20.5\n",
        table() + "2012-07-21 07:00:00,,Toilet\n2012-07-21 06:50:00,2012-07-21 10:00:00,Radio\n",
    ],
    ids=["marks", "table"],
)
def test_an_activity_open_at_the_end_is_ongoing(log):
    recording = read(log)
    assert brief(recording.intervals[recording.intervals["ongoing"]]) == ["07:00-10:00 toilet"]
    assert not set_aside(recording)


def test_a_last_begin_that_later_activities_outlast_is_not_ongoing():
    recording = read(marks(rows=MONTH).replace("2012-07-30 08:02:00 M001 OFF Morning meds end\n", ""))
    assert not recording.intervals["ongoing"].any()
    assert brief(recording.doubtful) == ["08:00-08:00 morning_meds"]


@pytest.mark.parametrize(
    ("label", "kept"),
    [("Sleep", False), ("Strip wash", False), ("Leftovers", False), ("Leave_Home", True), ("Holiday", True)],
)
def test_only_an_absence_may_span_days_of_silence(label, kept):
    log = marks() + f"2012-07-22 23:00:00 M001 ON {label} begin\n2012-07-27 07:00:00 M001 OFF {label} end\n"
    assert len(read(log).intervals) == len(ROWS) + kept


@pytest.mark.parametrize("cut", [2, 5, 11, 12, 13, 14, 18, 24, 30, 33, 40, 48])
def test_a_truncated_last_row_makes_no_new_label(cut):
    whole = table(rows=MONTH[:-1]).replace(" meds", "meds")
    assert set(read(whole[:-cut]).intervals["activity"]) == {"sleep", "morningmeds", "lunch"}
    assert read(whole[:-cut]).accounts[0].lines_set_aside == 1


def test_garbage_values_and_sensors():
    sound = "".join(
        f"2012-07-20 08:{n // 60:02}:{n % 60:02} M026 {('ON', 'OFF')[n % 2]}\n" for n in range(200)
    )
    garbage = [
        "M026 ONc",
        "M026 OFF5",
        "M026 ONM026",
        "M026 ON0",
        "M026 O",
        "c OFF",
        "ENTERHOME ON",
        "M026",
        "M026 ONc Eat begin",
    ]
    log = sound + "".join(f"2012-07-20 09:00:0{n} {text}\n" for n, text in enumerate(garbage))
    recording = read(log + "2012-07-20 09:30:00 M026 OFF Eat end\n")
    assert set_aside(recording) == {Damage.BAD_VALUE.value: tuple(range(201, 209))}
    assert repaired(recording) == {Repair.LABEL_KEPT.value: (209,)}
    assert brief(recording.intervals) == ["09:00-09:30 eat"]
    assert recording.events["sensor"].value_counts().to_dict() == {"M026": 201}


@pytest.mark.parametrize(
    "ending", ["########,########,Sleep\n", "Juni 20 08:00,Juni 20 09:00,Sleep\n", "not a row\n" * 21]
)
def test_damage_at_the_end_is_not_taken_for_a_footer(ending):
    assert read(table(rows=MONTH) + ending).accounts[0].lines_set_aside == ending.count("\n")


def test_a_stray_quote_swallows_no_other_row():
    recording = read(table("{start},{end},{label},x", "start,end,activity,note").replace(",x", ',"x', 2))
    assert rows_of(recording) == ROWS


def test_a_record_resumed_after_a_year_is_kept():
    later = [(start.replace(year=2014), end.replace(year=2014), label) for start, end, label in MONTH[:3]]
    assert rows_of(read(table(rows=MONTH + later))) == MONTH + later


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "It is empty"),
        ("start,end,activity\n", "a header, but no rows"),
        ("Dear Ann\n", "No dates"),
        (random.Random(0).randbytes(5000), "It is not text"),
        (gzip.compress(table(rows=MONTH).encode())[:-40], "cannot be read"),
        (b"PK\x03\x04" + bytes(50), "not a readable .xlsx"),
        ("start,end,activity\n41110.46,41110.5,Sleep\n", "format those cells as dates"),
        ("From,To,Activity\n4 Mar 22:15,5 Mar 06:15,Sleep\n5 Mar 12:15,5 Mar 12:45,Lunch\n", "have no year"),
        ("Date,From,To,Activity\n04/03,22:15,06:15,Sleep\n05/03,12:15,12:45,Lunch\n", "have no year"),
        (table("{start:%H:%M},{end:%H:%M},{label}"), "times have no dates"),
        (table("{start:%F},{end:%F},{label}"), "no times of day"),
        ("start,end,activity\n4 März 2012 22:15,5 März 2012 06:15,Sleep\n", "not in English"),
        ("time,sensor\n1749000000,M001\n", "Unix timestamps"),
        ('<?xml version="1.0"?>\n<Record start="2012-07-20 08:00:00" end="2012-07-20 09:00:00"/>', "XML"),
        ('[{"start": "2012-07-20 08:00:00", "end": "2012-07-20 09:00:00"}]', "JSON"),
        (b"\xd0\xcf\x11\xe0" + bytes(50), "Save it as .xlsx"),
        (table("{start},{end},Europe/London", "from,to,where"), "no activity column"),
        (table("{start},{end},", "start,end,notes").replace(",\n", ",Woke twice\n", 1), "no activity column"),
        (table("{start},{end}", "start,end"), "no activity column"),
        (table("{start},{end},Ann,{label}", ""), "which column holds the labels"),
        (table("{start},Agitation", ""), "no column names an activity or a sensor"),
        (table("{start},{minutes},{label}", "start,duration,activity"), "durations have no unit"),
        (table("{end},{start},{label}"), "usable start and end"),
        (table(rows=ROWS[:1]) + "2012 lost\n" * 9 + table(rows=ROWS[1:]), "Most of its lines .* line 3"),
        (table("{start},{end},g1.{label}"), "those of guests"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 35 else "",
)
def test_an_unusable_file_is_named_with_its_cause(content, message):
    with pytest.raises(LogError, match=rf"^home\.csv: .*{message}"):
        read(content)


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: table() + "x" * 70_000 + "\n", limits.LINE_LENGTH),
        (lambda: gzip.compress(b"x" * 1_000_000) * 3000, limits.LINE_LENGTH),
        (
            lambda: gzip.compress((f"2012-07-20 08:00:00 M1 ON {'x' * 999}\n" * 1000).encode()) * 1000,
            limits.EXPANSION,
        ),
        (lambda: table(rows=[(*ROWS[0][:2], f"label {n}") for n in range(501)]), limits.LABELS),
        (
            lambda: table(rows=[(*(t.replace(year=y) for t in ROWS[0][:2]), "a") for y in range(1950, 2012)]),
            limits.YEARS,
        ),
        (lambda: marks() + "".join(f"2012-07-20 08:00:00 M{n} ON\n" for n in range(2001)), limits.SENSORS),
    ],
)
def test_limits(make, limit):
    with pytest.raises(LogError, match=f"limit of {limit.most:,} {limit.of}"):
        read(make())


@pytest.mark.parametrize(("name", "log"), [("LINES", marks()), ("TABLE_ROWS", table()), ("ENTRIES", marks())])
def test_limits_too_large_to_reach_here(monkeypatch, name, log):
    monkeypatch.setattr(limits, name, replace(getattr(limits, name), most=3))
    with pytest.raises(LogError, match="limit of 3 "):
        read(log)


@pytest.mark.parametrize("end", ["", "2012-07-11 07:00", "unknown", "2102-07-11 09:10"])
@pytest.mark.parametrize("label", ["Fall", "Lunch refused", "All well at first. " * 11 + "Then she fell."])
def test_an_emergency_or_a_refusal_outlives_a_bad_end(label, end):
    recording = read(
        table(rows=MONTH).replace("2012-07-11 12:00", f"2012-07-11 09:00,{end},{label}\n2012-07-11 12:00")
    )
    start, stop, _ = rows_of(recording)[DOSE + 1]
    assert f"{start:%d %H:%M}-{stop:%H:%M}" == "11 09:00-09:00"

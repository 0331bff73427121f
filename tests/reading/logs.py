"""Small logs of our own, and ways to read them and to look at the result."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from shvis_report.model.recording import State
from shvis_report.model.settings import Config
from shvis_report.model.time import Now
from shvis_report.reading.read import read_source
from shvis_report.reading.sources import Source

NOW = Now(instant=datetime(2027, 1, 4, 9, tzinfo=UTC))
ROWS = [
    (datetime(2012, 7, 19, 23, 10), datetime(2012, 7, 20, 0, 0), "Watch TV"),
    (datetime(2012, 7, 20, 0, 5), datetime(2012, 7, 20, 7, 30), "Sleep"),
    (datetime(2012, 7, 20, 3, 0), datetime(2012, 7, 20, 3, 4), "Bed to toilet"),
    (datetime(2012, 7, 20, 12, 15), datetime(2012, 7, 20, 13, 45), "Café visit"),
    (datetime(2012, 7, 20, 23, 30), datetime(2012, 7, 21, 6, 45), "Sleep"),
]


def table(row="{start},{end},{label}", header="start,end,activity", rows=ROWS):
    lines = [
        row.format(start=start, end=end, label=label, length=end - start, minutes=(end - start).seconds // 60)
        for start, end, label in rows
    ]
    return "\n".join([header, *lines] if header else lines) + "\n"


def marks(row="{at} M001 {value} {label} {mark}", header="", rows=ROWS):
    events = [(start, "ON", label, "begin") for start, _, label in rows]
    events += [(end, "OFF", label, "end") for _, end, label in rows]
    lines = [
        row.format(at=at, value=value, label=label, mark=mark) for at, value, label, mark in sorted(events)
    ]
    return "\n".join([header, *lines] if header else lines) + "\n"


def on_day(text, day="2012-07-20"):
    """Lines that start with a time alone are dated."""
    lines = (line.strip() for line in text.strip().splitlines())
    return "".join(f"{day} {line}\n" if line[2:3] == ":" else f"{line}\n" for line in lines)


def routine(days):
    """The same three activities every day."""
    plan = ((0, 420, "Sleep"), (480, 482, "Morning meds"), (720, 750, "Lunch"))
    midnights = (datetime(2012, 7, 1) + timedelta(day) for day in range(days))
    return [
        (midnight + timedelta(minutes=start), midnight + timedelta(minutes=end), label)
        for midnight in midnights
        for start, end, label in plan
    ]


def read_people(*contents, name="home.csv", now=None, **settings):
    with TemporaryDirectory() as folder:
        files = [Path(folder, "x" * number + name) for number in range(len(contents))]
        for file, content in zip(files, contents, strict=True):
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_source(Source("home", "Home", tuple(files)), Config.model_validate(settings), now or NOW)


def read(*contents, **settings):
    (recording,) = read_people(*contents, **settings)
    return recording


def read_file(path):
    (recording,) = read_source(Source("home", "Home", (path,)), Config(), NOW)
    return recording


def rows_of(recording):
    intervals = recording.intervals
    return list(
        zip(intervals["start"], intervals["end"], intervals["activity"].map(recording.labels), strict=True)
    )


def brief(frame):
    return [f"{row.start:%H:%M}-{row.end:%H:%M} {row.activity}" for row in frame.itertuples()]


def events_of(recording):
    def said(row):
        return f"{row.value:g}" if row.state == State.READING else State(row.state).name

    return [f"{row.time:%H:%M:%S} {row.sensor} {said(row)}" for row in recording.events.itertuples()]


def set_aside(recording):
    return {note.reason: note.lines for account in recording.accounts for note in account.set_aside}


def repaired(recording):
    return {note.reason: note.lines for account in recording.accounts for note in account.repaired}

from contextlib import suppress
from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shvis_report.errors import LogError
from tests.reading.logs import marks, read, read_people, routine, rows_of, table


@st.composite
def intervals(draw):
    """In order of start. They overlap and touch, but an activity never overlaps itself."""
    rows = []
    for label in ("Sleep", "Watch TV", "Toilet"):
        end = datetime(2012, 7, 20)
        for gap, length in draw(
            st.lists(st.tuples(st.integers(0, 300), st.integers(1, 300)), min_size=1, max_size=6)
        ):
            start = end + timedelta(minutes=gap)
            end = start + timedelta(minutes=length)
            rows.append((start, end, label))
    return sorted(rows)


def labelled(rows):
    return marks("{at} Hall M001 {value} {label}", rows=rows)


FORMS = {
    "table": lambda rows: table(header="", rows=rows),
    "marks": lambda rows: marks(rows=rows),
    "labels": labelled,
}


@pytest.mark.parametrize("form", ["table", "marks"])
@given(rows=intervals())
def test_a_log_gives_back_its_intervals(form, rows):
    assert rows_of(read(FORMS[form](rows))) == rows


@pytest.mark.parametrize("form", FORMS)
@given(rows=intervals(), random=st.randoms(use_true_random=False))
def test_shuffling_or_repeating_rows_changes_no_result(form, rows, random):
    lines = FORMS[form](rows).splitlines(keepends=True)
    mixed = lines + random.choices(lines, k=5)
    random.shuffle(mixed)
    before, after = read("".join(lines)), read("".join(mixed))
    assert after.intervals.equals(before.intervals) and after.labels == before.labels
    assert before.events is None or after.events.equals(before.events)


PIECES = [
    b"",
    b"\n",
    b'"',
    b",",
    b"\t",
    b" ",
    b"9",
    b"-",
    b":",
    b"Z",
    b"\xff",
    b"\0",
    b" end",
    b"R2_",
    b"99999999",
]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 1, 5, 40]), st.sampled_from(PIECES)), max_size=12
)
VALID = {
    "table": table(rows=routine(4)),
    "durations": table(
        "{start:%m/%d/%Y},{start:%I:%M %p},{minutes},{label}", "date,start,minutes,label", routine(14)
    ),
    "outcomes": table("{start},{start},{label},Given,ok", "due,taken at,medicine,status,notes", routine(4)),
    "sensors": table("Ann,{start},{end},Bed,Pressure,Bedroom", "home,start,end,sensor,type,room", routine(4)),
    "marks": marks(rows=routine(4)),
    "labels": labelled(routine(4)),
}


@pytest.mark.parametrize("form", VALID)
@given(edits=EDITS)
def test_a_mutated_log_is_refused_or_accounts_for_every_line(form, edits):
    log = VALID[form].encode()
    for place, length, piece in edits:
        at = int(place * len(log))
        log = log[:at] + piece + log[at + length :]
    with suppress(LogError):
        for recording in read_people(log):
            (account,) = recording.accounts
            lines = len(log.replace(b"\0", b"").splitlines())
            assert account.lines_used + account.lines_set_aside == account.lines_read == lines
            assert (recording.intervals["start"] <= recording.intervals["end"]).all()
            assert set(recording.intervals["activity"]) <= set(recording.labels)

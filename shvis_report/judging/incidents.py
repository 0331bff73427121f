"""The findings that need no past, and so are told from the first day."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from shvis_report.judging.coverage import Coverage
from shvis_report.judging.doses import Dose
from shvis_report.judging.findings import Found
from shvis_report.judging.past import LEARNING_DAYS
from shvis_report.judging.timeline import Timeline
from shvis_report.model.presence import MOVEMENT, Presence
from shvis_report.model.report import Finding
from shvis_report.model.spans import Spans
from shvis_report.model.time import DAY
from shvis_report.model.wording import capitalised, duration, listed

# These have no probability. For ranking, each is given the surprise of something that matters as much.
EMERGENCY, ALARM, NOTE = 50.0, 5.0, 2.0
ONE_INCIDENT = 10  # minutes within which rows of one label tell of the same thing


def find_incidents(
    timeline: Timeline, coverage: Coverage, doses: list[Dose], presence: Presence | None
) -> Found:
    yield from _emergencies(timeline)
    yield from _not_done(timeline, doses)
    yield from _new_labels(timeline, coverage)
    yield from _silences(timeline, coverage, presence)
    yield from _stillness(timeline, coverage, presence) if presence else ()


def _rows_of(label: str, timeline: Timeline) -> Spans:
    """Whoever's they are, and even if they could not be read whole."""
    return Spans.pooled(of[label] for of in (timeline.own, timeline.guests, timeline.doubtful) if label in of)


def _by_day(starts: Spans, timeline: Timeline) -> Iterator[tuple[int, float, str]]:
    """Each day, its last start, and all of its starts in words."""
    inside = starts.meets(-DAY, (timeline.days + 1) * DAY).start.tolist()
    for day, group in groupby(inside, key=timeline.day_of):
        times = Spans.of(*[list(group)] * 2).joined(ONE_INCIDENT)
        yield day, times.end[-1], listed([timeline.moment(time, day) for time in times.start])


def _emergencies(timeline: Timeline) -> Found:
    for label in (label for label in timeline.meanings if timeline.family(label) == "emergency"):
        said = capitalised(f"{timeline.names[label]} recorded")
        for day, last, when in _by_day(_rows_of(label, timeline).starts, timeline):
            told, at = f"“{timeline.names[label]}” recorded at {when}.", timeline.time(last)
            yield day, Finding("emergency", label, told, EMERGENCY, True, (label,), headline=said, at=at)


def _not_done(timeline: Timeline, doses: list[Dose]) -> Found:
    """A row that says so is told in its own words, unless a missed dose already tells it."""
    told = {(day, label) for dose in doses for day, (_, label) in dose.outcomes.items() if dose.missed[day]}
    for label, meaning in timeline.meanings.items():
        if meaning.outcome:
            about = timeline.names.get(meaning.instead_of)
            said = f"{about}: {meaning.outcome}" if about else timeline.names[label]
            for day, last, when in _by_day(_rows_of(label, timeline).starts, timeline):
                if (day, label) not in told:
                    words, at = capitalised(f"{said}, recorded at {when}."), timeline.time(last)
                    yield day, Finding("not_done", label, words, NOTE, False, (label,), headline=said, at=at)


def _new_labels(timeline: Timeline, coverage: Coverage) -> Found:
    """It may be a word for something grave that the vocabulary lacks. At first, only such words are new."""
    for label, meaning in timeline.meanings.items():
        if label in timeline.derived or meaning.outcome or meaning.family == "emergency":
            continue
        first = _rows_of(label, timeline).start[0]
        day = timeline.day_of(first)
        if coverage.learnt_from[:day].sum() >= (LEARNING_DAYS if meaning.family else 1):
            said, at = f"“{timeline.names[label]}” recorded for the first time", timeline.time(first)
            told = f"{said}, at {timeline.moment(first, day)}."
            yield day, Finding("new_label", label, told, NOTE, False, (label,), headline=said, at=at)


def _length(minutes: float) -> str:
    return duration(minutes) if minutes < 2 * DAY else f"{minutes // DAY:.0f} days"


def _silences(timeline: Timeline, coverage: Coverage, presence: Presence | None) -> Found:
    """Each long gap in the labels that has ended, unless the system is known to have been down."""
    gaps, days = coverage.gaps.long, coverage.gaps.long_on
    # A row that could not be read may be all that is missing. A minute's margin takes in its marks.
    unreadable = timeline.doubts(timeline.doubtful).starts_in(Spans(gaps.start - 1, gaps.end + 1)) > 0
    visited = Spans.union(timeline.guests.values()).touching(gaps) > 0
    # Where estimates fill in between a few labels, failed sensors leave gaps too.
    unwatched = timeline.unknowable([MOVEMENT] if timeline.derived else [])
    is_outage = Spans.union([coverage.outages, unwatched]).minutes_in(gaps) > gaps.minutes / 2
    felt = np.asarray(presence.moves["time"] if presence else [], "datetime64[us]")
    moved = felt.searchsorted(timeline.times(gaps.start + 10)) < felt.searchsorted(
        timeline.times(gaps.end - 10)
    )
    logged = Spans.pooled(spans for label, spans in timeline.own.items() if label not in timeline.derived)
    ends_a_gap_in_labels = np.isin(gaps.end, logged.start)
    for at in np.flatnonzero(ends_a_gap_in_labels & ~is_outage):
        start, end, day = gaps.start[at], gaps.end[at], int(days[at])
        said = f"Nothing {'of the resident’s ' if visited[at] else ''}recorded for {_length(end - start)}"
        told = f"{said}, {timeline.from_to(start, end, day)}"
        if unreadable[at]:
            told += "; part of the log there could not be read"
        elif moved[at]:
            told += ", although sensors were triggered"
        window, alarming = (timeline.time(start), timeline.time(end)), not (unreadable[at] or moved[at])
        yield (
            day,
            Finding(
                "silence", "record", f"{told}.", ALARM, alarming, window=window, headline=said, at=window[0]
            ),
        )


def _stillness(timeline: Timeline, coverage: Coverage, presence: Presence) -> Found:
    """Passing the limit was urgent at the time. Afterwards, it makes the day unusual if it doubled it."""
    for pause in presence.stillness:
        start, noticed, end = timeline.minutes(
            [pause.start, pause.noticed, pause.end or timeline.time(timeline.heard)]
        )
        day = timeline.day_of(noticed)
        closes = timeline.each_day.end[day]
        if not pause.confirmed or (pause.end is None and closes > timeline.heard):
            continue
        length = _length(end - start) + ("" if pause.end else " so far")
        said = {
            "still": f"{'Hardly any' if pause.stirred else 'No'} movement for {length}",
            "bathroom": f"In the bathroom for {length}",
            "not_up": f"Not up until {timeline.moment(end, day)}" if pause.end else "Not up",
        }[pause.kind]
        where = f", last seen in the {pause.room.lower()}" if pause.room and pause.kind == "still" else ""
        when = "" if pause.kind == "not_up" else f", {timeline.from_to(start, end, day)}"
        alarming = bool(min(end, closes) - start >= 2 * (noticed - start))
        told, window = f"{said}{when}{where} (estimated from sensors).", (pause.start, timeline.time(end))
        if coverage.outages.minutes_in(Spans.of([start], [end]))[0] > (end - start) / 2:
            said = f"Nothing from any sensor for {_length(end - start)}"
            told = f"{said}, {timeline.from_to(start, end, day)}. They may have been away, or the system off."
        strength = ALARM if alarming else NOTE
        yield (
            day,
            Finding(
                "stillness",
                pause.kind,
                told,
                strength,
                alarming,
                window=window,
                headline=said,
                at=pause.noticed,
            ),
        )

"""A Recording as numbers: minutes since its first midnight, and days by their number."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date as Date
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from shvis_report.errors import LogError
from shvis_report.judging.rhythm import find_hours
from shvis_report.model.presence import Presence
from shvis_report.model.recording import Recording
from shvis_report.model.report import DayHours
from shvis_report.model.settings import Family, Resident
from shvis_report.model.spans import Bools, Floats, Ints, Spans, each_day, minutes_after
from shvis_report.model.time import DAY, ENDED_AFTER
from shvis_report.model.vocabulary.activities import NOUNS, Meaning, meanings_of, names_a_visitor
from shvis_report.model.wording import clock, day_month

PAUSE = 2  # minutes: a label that resumes this soon is one occurrence
CARE = ("medication", "meals")  # the resident's, even in a carer's row


@dataclass(frozen=True)
class Timeline:
    dates: pd.DatetimeIndex
    hours: DayHours
    now: float
    heard: float  # the log is known to be complete up to here
    own: dict[str, Spans]  # the resident's time by label, without overlaps
    guests: dict[str, Spans]
    doubtful: dict[str, Spans]  # the moments at which rows that could not be trusted start and end
    blind: dict[str, Spans]  # when a derived label, or movement, could not be measured
    refitted: tuple[tuple[datetime, str], ...]  # when other sensors began to measure one of those
    ongoing: frozenset[str]  # labels still going on when the log ended
    derived: frozenset[str]  # labels that were estimated from sensors
    meanings: dict[str, Meaning]
    names: dict[str, str]

    @property
    def days(self) -> int:
        return len(self.dates)

    @property
    def has_ended(self) -> bool:
        return self.now - self.heard > ENDED_AFTER

    @cached_property
    def each_day(self) -> Spans:
        return each_day(self.days, self.hours.opens, self.hours.closes)

    @cached_property
    def each_sleep(self) -> Spans:
        """The hours whose sleep belongs to each date."""
        return each_day(self.days, self.hours.night_opens, self.hours.night_opens + DAY)

    @cached_property
    def counted(self) -> dict[str, Spans]:
        """What the resident did or was given, by label."""
        given = {label: spans for label, spans in self.guests.items() if self.is_care(label)}
        return self.own | {
            label: Spans.union([spans, self.own.get(label, spans)]) for label, spans in given.items()
        }

    @cached_property
    def occurrences(self) -> dict[str, Spans]:
        return {label: self.dated(spans, self.family(label))[0] for label, spans in self.counted.items()}

    @property
    def entries(self) -> Spans:
        """The moments at which anything but sleep began."""
        return _entries(self.own, self.meanings)

    @cached_property
    def visits(self) -> Spans:
        hosted = (label for label in self.own if self.family(label) == "visitors" or names_a_visitor(label))
        return Spans.union([*self.guests.values(), self.spans_of(hosted)])

    def dated(self, spans: Spans, family: Family | None) -> tuple[Spans, Ints]:
        """Occurrences, cut where one day ends and the next begins, and the day of each."""
        opens = self.hours.night_opens if family == "sleep" else self.hours.opens
        # The first day takes in what came before it. The last evening's sleep is of a date yet to come.
        edges = np.append(-np.inf, opens + DAY * np.arange(1, self.days + 2))
        return spans.joined(PAUSE).cut(Spans(edges[:-1], edges[1:]))

    def family(self, label: str) -> Family | None:
        return self.meanings[label].family

    def is_care(self, label: str) -> bool:
        return (self.family(label) or self.meanings[label].undone) in CARE

    def labels_in(self, *families: Family) -> tuple[str, ...]:
        return tuple(label for label in self.counted if self.family(label) in families)

    def spans_of(self, labels: Iterable[str]) -> Spans:
        return Spans.union(self.counted[label] for label in labels)

    def doubts(self, labels: Iterable[str]) -> Spans:
        return Spans.union(self.doubtful[label] for label in labels if label in self.doubtful)

    def unknowable(self, labels: Sequence[str]) -> Spans:
        """The moments of their doubtful rows, and the stretches in which their sensors were blind."""
        return Spans.union([self.doubts(labels), *(self.blind[key] for key in labels if key in self.blind)])

    def eras(self, labels: Sequence[str]) -> Ints:
        """By day, how often their sensors had been changed."""
        moments = self.minutes([moment for moment, key in self.refitted if key in labels])
        return np.searchsorted(np.sort(moments), self.each_day.end)

    def noun(self, label: str) -> str:
        """The label as it reads within a sentence."""
        name = self.names[label]
        if label in self.derived:
            return f"the {name.lower()}"
        is_as_logged = name.lower().replace(" ", "_") == label
        return NOUNS[label] if is_as_logged and label in NOUNS else f"“{name}”"

    def day_of(self, minutes: float) -> int:
        return int(min(max((minutes - self.hours.opens) // DAY, 0), self.days - 1))

    def date(self, day: int) -> Date:
        return self.time(day * DAY).date()

    def time(self, minutes: float) -> datetime:
        return self._origin + timedelta(minutes=float(minutes))

    def times(self, minutes: Floats) -> NDArray[np.datetime64]:
        return np.asarray(np.datetime64(self._origin, "us") + np.rint(minutes * 60e6).astype("m8[us]"))

    def minutes(self, times: Any) -> Floats:
        return minutes_after(self.dates[0], times)

    def stretches(self, pairs: Sequence[tuple[datetime, datetime]]) -> Spans:
        return Spans.of(*self.minutes(list(pairs)).reshape(-1, 2).T).joined()

    def on_dates(self, first: Date, last: Date) -> Bools:
        days = np.arange(self.days) + self._origin.toordinal()
        return (days >= first.toordinal()) & (days <= last.toordinal())

    def moment(self, minutes: float, day: int) -> str:
        """A clock time, with its date where that is not the date being described."""
        its_day = int(round(minutes, 6) // DAY)
        return clock(minutes) + ("" if its_day == day else f" on {day_month(self.date(its_day))}")

    def from_to(self, start: float, end: float, day: int) -> str:
        return f"from {self.moment(start, day)} to {self.moment(end, day)}"

    @cached_property
    def _origin(self) -> datetime:
        return self.dates[0].to_pydatetime()


def lay_out(recording: Recording, settings: Resident) -> Timeline:
    rows = recording.intervals
    if rows["guest"].all():
        raise LogError(f"{recording.name}: the log holds no activity of the resident's own.")
    origin = rows["start"].min().normalize()
    start, end = minutes_after(origin, rows["start"]), minutes_after(origin, rows["end"])
    guest, ongoing = rows["guest"].to_numpy(bool), rows["ongoing"].to_numpy(bool)
    derived = rows["source"].to_numpy() == "derived"
    codes, found = pd.factorize(rows["activity"], sort=True)
    labels = found.tolist()
    meanings = meanings_of([*labels, *recording.doubtful["activity"]], settings, recording.meanings)
    family = np.array([str(meanings[label].family) for label in labels])[codes]
    now, heard = minutes_after(origin, [recording.as_of, recording.heard_until or origin])
    # If something else was logged meanwhile, an open row's end mark may simply be lost, and its length is
    # unknown. Not so for one that was cut at the time of the report, or a night with toilet visits in it.
    logged = ~guest & ~derived
    latest, latest_up = (start[some].max(initial=0) for some in (logged, logged & (family != "toilet")))
    unended = ongoing & ~derived & (end < now) & (start < np.where(family == "sleep", latest_up, latest))
    end = np.where(unended, start, end)
    # An estimate runs on to the present, but shows nothing past the last that was heard.
    heard = max(heard, start.max(), end[~(derived & ongoing)].max(initial=0))
    end = np.minimum(end, heard)

    def by_label(chosen: Bools) -> dict[str, Spans]:
        masks = ((labels[code], chosen & (codes == code)) for code in np.unique(codes[chosen]))
        return {label: Spans.of(start[mask], end[mask]).joined() for label, mask in masks}

    doubtful = by_label(unended)
    for label, group in recording.doubtful.groupby("activity") if len(recording.doubtful) else ():
        marks = minutes_after(origin, group[["start", "end"]].to_numpy().ravel())
        doubtful[str(label)] = Spans.union([Spans(marks, marks), doubtful.get(str(label), Spans.pooled([]))])
    own = by_label(~guest)
    # What ends on the stroke of midnight does not touch the next date.
    last = max(now, heard) if now - heard <= ENDED_AFTER else max(start.max(), end.max() - 1e-6)
    asleep = Spans.union(spans for label, spans in own.items() if meanings[label].family == "sleep")
    return Timeline(
        dates=pd.date_range(origin, periods=int(last // DAY) + 1, name="date", unit="us"),
        hours=find_hours(_entries(own, meanings), asleep),
        now=max(now, heard),
        heard=heard,
        own=own,
        guests=by_label(guest),
        doubtful=doubtful,
        blind=_blind(recording.presence, origin),
        refitted=recording.presence.refitted if recording.presence else (),
        ongoing=frozenset(labels[code] for code in codes[ongoing & ~unended & ~guest]),
        derived=frozenset(labels[code] for code in np.unique(codes[derived])),
        meanings=meanings,
        names={label: settings.labels.get(label) or recording.labels.get(label, label) for label in meanings},
    )


def _entries(own: dict[str, Spans], meanings: dict[str, Meaning]) -> Spans:
    return Spans.pooled(spans for label, spans in own.items() if meanings[label].family != "sleep").starts


def _blind(presence: Presence | None, origin: pd.Timestamp) -> dict[str, Spans]:
    if presence is None or presence.blind.empty:
        return {}
    start, end = (minutes_after(origin, presence.blind[column]) for column in ("start", "end"))
    keys = presence.blind["activity"].to_numpy(str)
    return {str(key): Spans.of(start[keys == key], end[keys == key]).joined() for key in np.unique(keys)}

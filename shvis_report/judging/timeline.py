"""A Recording as numbers: the spans of each label, of time away and of other people."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date as Date
from datetime import datetime, timedelta
from functools import cached_property
from typing import TypeVar

import numpy as np
import pandas as pd

from shvis_report.errors import LogError
from shvis_report.model.recording import Recording
from shvis_report.model.settings import Family, Resident
from shvis_report.model.spans import Bools, Floats, Spans, each_day
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.vocabulary.activities import NOUNS, families_of, words_of
from shvis_report.model.wording import label_key

MINUTE = np.timedelta64(1, "m")
MIN_TRIP = 18 * HOUR  # a shorter absence is an outing, and part of a day's life
ONE_STAY = 5  # minutes between the rows of a stay that is logged day by day
CARE: tuple[Family, ...] = ("medication", "meals")  # the resident's, even in a carer's row
Item = TypeVar("Item")


@dataclass(frozen=True)
class Timeline:
    dates: pd.DatetimeIndex
    own: dict[str, Spans]  # the resident's time by label, without overlaps
    guests: dict[str, Spans]
    doubtful: dict[str, Spans]  # rows that could not be trusted, which may even end before they start
    ongoing: frozenset[str]  # labels still going on when the log ended
    families: dict[str, Family | None]
    stays: tuple[str, ...]  # labels of no known family that are taken as time away
    names: dict[str, str]
    shown_as: dict[str, str]  # the activity, a group or the label itself, of each of the resident's labels
    triggers: "pd.Series[int] | None"  # sensor triggers by the minute at which their slot starts

    @property
    def days(self) -> int:
        return len(self.dates)

    def labels_in(self, *families: Family) -> tuple[str, ...]:
        return tuple(label for label in self._counted if self.families[label] in families)

    def spans_of(self, labels: Iterable[str]) -> Spans:
        return Spans.union(self._counted[label] for label in labels)

    @cached_property
    def _counted(self) -> dict[str, Spans]:
        given = {label: spans for label, spans in self.guests.items() if self.families[label] in CARE}
        return {
            label: Spans.union(of[label] for of in (self.own, given) if label in of)
            for label in self.own | given
        }

    def variants(self, label: str) -> list[str]:
        """The labels of its family that say the same and more, as "lunch with visitor" does of "lunch"."""
        family, words = self.families[label], set(words_of(label).split())
        kin = self.labels_in(family) if family else ()
        return [other for other in kin if words < set(words_of(other).split())]

    def doubts(self, labels: Iterable[str]) -> Spans:
        """The moments at which the doubtful rows of these labels start and end."""
        rows = [self.doubtful[label] for label in labels]
        return Spans.union(Spans.of(times, times) for spans in rows for times in (spans.start, spans.end))

    def shown(self, labels: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.shown_as[label] for label in labels if label in self.own))

    def noun(self, label: str) -> str:
        """The label as it reads within a sentence."""
        name = self.names[label]
        is_as_logged = name.lower().replace(" ", "_") == label
        return NOUNS[label] if is_as_logged and label in NOUNS else f"“{name}”"

    def date(self, day: int) -> Date:
        return self.time(day * DAY).date()

    def time(self, minutes: float) -> datetime:
        return self.dates[0].to_pydatetime() + timedelta(minutes=float(minutes))

    def times(self, spans: Spans) -> tuple[tuple[datetime, datetime], ...]:
        return tuple(zip(map(self.time, spans.start), map(self.time, spans.end), strict=True))

    def by_date(self, by_day: dict[int, list[Item]]) -> dict[Date, tuple[Item, ...]]:
        return {self.date(day): tuple(by_day[day]) for day in sorted(by_day)}

    def between(self, first: Date, last: Date) -> Bools:
        days = np.arange(self.days) + self.date(0).toordinal()
        return (days >= first.toordinal()) & (days <= last.toordinal())

    def touched_by(self, spans: Spans) -> Bools:
        return spans.touching(each_day(self.days)) > 0


def lay_out(recording: Recording, settings: Resident) -> Timeline:
    rows = recording.intervals
    if rows["guest"].all():
        raise LogError(f"{recording.name}: the log holds no activity of the resident's own.")
    origin = rows["start"].min().normalize()

    def minutes(times: "pd.Series[pd.Timestamp] | pd.Index[pd.Timestamp]") -> Floats:
        return np.asarray((times.to_numpy("datetime64[us]") - origin.to_datetime64()) / MINUTE)

    start, end = minutes(rows["start"]), minutes(rows["end"])
    guest, ongoing = rows["guest"].to_numpy(bool), rows["ongoing"].to_numpy(bool)
    # If something else began meanwhile, the end mark may simply be lost, and the length is unknown.
    unended = ongoing & (start < start[~guest].max())
    end = np.where(unended, start, end)
    codes, labels = pd.factorize(rows["activity"], sort=True)

    def by_label(chosen: Bools) -> dict[str, Spans]:
        masks = ((labels[code], chosen & (codes == code)) for code in np.unique(codes[chosen]))
        return {label: Spans.of(start[mask], end[mask]).joined() for label, mask in masks}

    doubts = pd.concat([recording.doubtful, rows[unended].assign(end=rows["start"])])
    doubtful = {
        str(label): Spans.of(minutes(group["start"]), minutes(group["end"]))
        for label, group in doubts.groupby("activity")
    }
    triggers = recording.sensing.triggers if recording.sensing else None
    # An interval that ends on the stroke of midnight does not touch the next date.
    days = int(max(start.max() // DAY + 1, np.ceil(end.max() / DAY)))
    own, every_label = by_label(~guest), [*labels, *doubtful]
    groups = {label: label_key(name) for name, members in settings.groups.items() for label in members}
    families = families_of(every_label, settings)
    stays = tuple(label for label in own if not families[label] and _is_stay(label, own))
    return Timeline(
        dates=pd.date_range(origin, periods=days, name="date"),
        own=own,
        guests=by_label(guest),
        doubtful=doubtful,
        ongoing=frozenset(labels[codes[ongoing & ~unended & ~guest]]),
        families=families | dict.fromkeys(stays, "out"),
        stays=stays,
        names={
            label: settings.labels.get(label) or recording.labels.get(label, label) for label in every_label
        },
        shown_as={label: groups.get(label, label) for label in own},
        triggers=None if triggers is None else triggers.set_axis(minutes(triggers.index)),
    )


def _is_stay(label: str, own: dict[str, Spans]) -> bool:
    """Is most of its time in stretches as long as a trip, in which nothing else begins?"""
    spans = own[label].joined(ONE_STAY)
    long = spans[spans.minutes >= MIN_TRIP]
    if not len(long):
        return False
    # What is logged on leaving and on coming back may overlap its ends.
    within = Spans(long.start + HOUR, long.end - HOUR)
    others = Spans.union(Spans(its.start, its.start) for other, its in own.items() if other != label)
    return len(others) > 0 and bool(
        long.minutes[others.starts_in(within) == 0].sum() > spans.minutes.sum() / 2
    )


def outings(timeline: Timeline) -> Spans:
    """Time away: a label that lasts the whole absence, or a leaving followed at once by an entering."""
    leaving = timeline.spans_of(timeline.labels_in("leave"))
    entering = timeline.spans_of(timeline.labels_in("enter"))
    labelled = timeline.spans_of(timeline.labels_in("out")).joined(ONE_STAY)
    if not len(entering):
        return Spans.union([labelled, leaving])
    others = [spans.start for label, spans in timeline.own.items() if timeline.families[label] != "out"]
    starts = np.sort(np.concatenate([*others, [np.inf]]))
    following = starts[np.searchsorted(starts, leaving.start, side="right")]
    returned = np.isin(following, entering.start)
    # A door used with no return after it was probably opened for someone else, unless the log ends there.
    paired = Spans(leaving.start, np.where(returned, following, leaving.end))[returned | np.isinf(following)]
    return Spans.union([labelled, paired])


def is_still_out(timeline: Timeline) -> bool:
    """Does the log end with the resident out?"""
    latest = max(timeline.own, key=lambda label: timeline.own[label].start[-1])
    family = timeline.families[latest]
    awaits_entering = family == "leave" and bool(timeline.labels_in("enter"))
    return awaits_entering or (family in ("leave", "out") and latest in timeline.ongoing)

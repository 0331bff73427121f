"""Time away from home."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shvis_report.judging.timeline import Timeline
from shvis_report.model.spans import Spans
from shvis_report.model.time import DAY, HOUR

TRIP = 18 * HOUR  # a shorter absence is an outing, and part of a day's life
ONE_STAY = 5  # minutes between the rows of a stay that is logged day by day


@dataclass(frozen=True)
class Absences:
    outings: Spans  # of any length
    is_still_out: bool
    stays: dict[str, Spans]  # long rows of no known family, which are taken as time away

    @cached_property
    def all(self) -> Spans:
        return Spans.union([self.outings, *self.stays.values()])

    @property
    def trips(self) -> Spans:
        return self.all[self.all.minutes >= TRIP]


def find_absences(timeline: Timeline) -> Absences:
    """A label that lasts the whole absence, or a leaving followed at once by an entering."""
    leaving, entering = (timeline.spans_of(timeline.labels_in(family)) for family in ("leave", "enter"))
    away = timeline.labels_in("out")
    labelled = timeline.spans_of(away).joined(ONE_STAY)
    is_still_out = not timeline.ongoing.isdisjoint(away + timeline.labels_in("leave"))
    if len(entering) and len(leaving):
        at_home = (spans for label, spans in timeline.own.items() if label not in away)
        starts = np.append(Spans.pooled(at_home).start, np.inf)
        following = starts[np.searchsorted(starts, leaving.start, "right")]
        is_still_out = bool(np.isinf(following[-1])) or not timeline.ongoing.isdisjoint(away)
        # With no entering next, the door was probably opened for someone else. But a day is judged as it
        # closes, and whoever has not been seen again by then is out.
        left, back = ((times - timeline.hours.opens) / DAY for times in (leaving.start, following))
        was_out = np.isin(following, entering.start) | (np.floor(back) > np.floor(left))
        leaving = Spans(leaving.start, np.minimum(following, timeline.heard))[was_out]
    return Absences(Spans.union([labelled, leaving]), is_still_out, _stays(timeline))


def _stays(timeline: Timeline) -> dict[str, Spans]:
    """A label whose very first use lasts as long as a trip, with nothing else begun, is a place."""
    stays = {}
    for label, rows in timeline.own.items():
        if timeline.family(label) or label in timeline.derived or rows.minutes.sum() < TRIP:
            continue
        spans = rows.joined(ONE_STAY)
        spans = spans[np.logical_and.accumulate(spans.minutes >= TRIP)]
        if len(spans):
            others = Spans.pooled(its for other, its in timeline.own.items() if other != label)
            # What is logged on leaving may overlap its beginning.
            is_alone = others.starts_in(Spans(spans.start + HOUR, spans.start + TRIP)) == 0
            stays[label] = spans[is_alone & (len(others) > 0)]
    return stays

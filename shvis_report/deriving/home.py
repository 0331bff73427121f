"""All that is known of a home before its pauses are read."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from shvis_report.deriving.blind import Blind, find_blind, hides_outings
from shvis_report.deriving.health import Trouble, find_troubles
from shvis_report.deriving.labels import Labels
from shvis_report.deriving.signals import Clock, earliest_after, only_in, spans_from
from shvis_report.deriving.system import System
from shvis_report.deriving.track import Track
from shvis_report.model.spans import Spans
from shvis_report.model.time import DAY, HOUR

RELEARNING = 14 * DAY  # after a sensor fails, until the pauses without it are known


@dataclass(frozen=True)
class Home:
    clock: Clock
    track: Track
    labels: Labels
    system: System

    @cached_property
    def troubles(self) -> list[Trouble]:
        return find_troubles(self.track, self.system.last_heard)

    @cached_property
    def lapses(self) -> Spans:
        """Days on end with no sign of the person, although rows were logged. The last may not have ended."""
        pauses = self.track.pauses
        long = pauses[pauses.minutes > DAY]
        long = long[earliest_after(self.labels.rows.start, long.start + DAY) < long.end - HOUR]
        return Spans(long.start, np.where(long.end > self.track.time[-1], np.inf, long.end))

    @cached_property
    def blind(self) -> list[Blind]:
        return find_blind(self.track, self.troubles, self.lapses)

    @cached_property
    def unlabelled(self) -> dict[str, Spans]:
        return self.labels.left_to_derive(self.track)

    @cached_property
    def room_unwatched(self) -> Spans:
        """A sensor had lately failed, so the person may have been moving where it should see."""
        return _lately_failed(each for each in self.troubles if self.track.watches_alone(each.signal))

    @cached_property
    def rooms_unwatched(self) -> Spans:
        """Several had, so little of the home is seen."""
        lost = [each for each in self.troubles if self.track.watches_alone(each.signal)]
        return spans_from(
            (max(one.since, other.since), min(one.until, other.until))
            for one, other in combinations(lost, 2)
            if one.since < other.until and other.since < one.until
        )

    @cached_property
    def door_unwatched(self) -> Spans:
        return _lately_failed(each for each in self.troubles if hides_outings(each, self.track))

    def blind_to(self, activity: str) -> Spans:
        return spans_from((each.start, each.end) for each in self.blind if each.activity == activity)

    def unless_labelled(self, activity: str, spans: Spans) -> Spans:
        return only_in(spans, self.unlabelled.get(activity, self.unlabelled[""]))


def _lately_failed(troubles: Iterable[Trouble]) -> Spans:
    return spans_from((each.since, min(each.until, each.since + RELEARNING)) for each in troubles)

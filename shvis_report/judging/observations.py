"""Each measure's value on each day, and whether the record saw enough to trust it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

import numpy as np

from shvis_report.judging.coverage import LACK_TOLERANCE, Coverage
from shvis_report.judging.measures import MEASURES, NIGHTLY, Hours, Measure
from shvis_report.judging.nights import REACH, Nights
from shvis_report.judging.subjects import Subject
from shvis_report.judging.tallies import LONGEST, MINUTES
from shvis_report.judging.timeline import Timeline
from shvis_report.model.spans import Bools, Floats, Ints, Spans, each_day
from shvis_report.model.time import DAY, HOUR

OUT_TOLERANCE = 0.5  # with more of an ordinary day spent out, nothing at home is lacking
# With no zone configured, the clocks may have changed on any night on which they did in one of these.
COMMON_ZONES = ("America/New_York", "Europe/Paris", "Australia/Sydney")


@dataclass(frozen=True)
class Window:
    """The same hours of each date."""

    spans: Spans
    known: Bools  # what was counted there is true, though more may have gone unseen
    final: Bools  # seen throughout, so that a lack is real


@dataclass(frozen=True)
class Observed:
    measure: Measure
    subject: Subject
    hours: Spans
    values: Floats  # NaN where unknown; clock times are minutes after the date's midnight
    final: Bools
    asked: Bools  # the days on which it applies

    @property
    def settled(self) -> Floats:
        return np.where(self.final, self.values, np.nan)

    @property
    def eras(self) -> Ints:
        return np.broadcast_to(self.subject.eras, len(self.values))

    @property
    def name(self) -> str:
        """What a finding about it is said to be about: a label, a dose, or else the measure."""
        return self.subject.key if self.subject.noun else self.measure.key

    @property
    def is_happening(self) -> bool:
        return self.measure.tally.unit == "happened"

    @property
    def topic(self) -> str:
        """What happens at night is a matter apart from the same thing by day."""
        return self.subject.topic + (" at night" if self.measure.hours in NIGHTLY else "")

    @property
    def title(self) -> str:
        return self._words[0].format(noun=self.subject.noun)

    @property
    def wording(self) -> str:
        return self._words[1]

    @property
    def _words(self) -> list[str]:
        return ((self.subject.estimated and self.measure.sensed) or self.measure.words).split(" | ")


def windows_of(timeline: Timeline, coverage: Coverage, nights: Nights) -> dict[Hours, Window]:
    days, always = timeline.each_day, np.ones(timeline.days, bool)
    # The future is dark too, but what has been counted so far stands.
    dark = coverage.dark[coverage.dark.start < timeline.heard]
    dark = Spans(dark.start, np.minimum(dark.end, timeline.heard))
    is_lit = dark.minutes_in(nights.slept) <= LACK_TOLERANCE * nights.slept.minutes
    is_lit &= nights.slept.start < timeline.heard
    went_out = coverage.outings.starts_in(nights.dead) > 0
    daytime = Spans(nights.slept.end, timeline.each_sleep.end)
    up = Spans(nights.slept.end, np.append(nights.slept.start[1:], days.end[-1] - REACH))
    return {
        "day": Window(days, always, coverage.has_seen(days) & coverage.whole),
        "daytime": Window(daytime, always, coverage.has_seen(daytime)),
        "up": Window(up, always, coverage.has_seen(up)),
        "slept": Window(nights.slept, is_lit & nights.is_found, is_lit & nights.is_found & nights.is_over),
        "abed": Window(nights.abed, is_lit, is_lit & nights.is_over),
        "dead of night": Window(nights.dead, is_lit | went_out, is_lit & (nights.dead.end <= timeline.heard)),
    }


def observe(
    subjects: list[Subject], windows: dict[Hours, Window], coverage: Coverage, clocks_changed: Bools
) -> Iterator[Observed]:
    days = windows["day"].spans
    at_home = coverage.pace.share(coverage.outings, days) <= OUT_TOLERANCE
    # An absence that outlasts its day is judged on the next, as a night out or a trip.
    is_back = coverage.trips.touching(days) + coverage.outings.touching(Spans(days.end - 1, days.end)) == 0
    for subject in subjects:
        asked = days.end > subject.since
        for measure in (measure for measure in MEASURES if measure.role == subject.role):
            window = windows[measure.hours]
            values = measure.tally.count(subject, window.spans)
            known, final = window.known & can_see(subject.blind, window.spans), window.final
            if measure.on_its_days:
                known &= values > 0
            if (
                measure.tally is LONGEST or measure.key == "toilet_time"
            ):  # an hour of it may never have passed
                small_hours = each_day(len(days), HOUR, 3 * HOUR)
                spanned = clocks_changed & (subject.spans.touching(small_hours) > 0)
                known &= ~(spanned | np.append(spanned[1:], False)) | (values > 2 * HOUR)
            if measure.hours == "day" and subject.role == "out":
                known &= is_back
            elif measure.hours == "day":
                final = final & at_home
            if (
                subject.role in ("label", "busy") and measure.tally is MINUTES
            ):  # it may be sleep by another name
                final = final & (coverage.dark.minutes_in(days) == 0)
            if subject.estimated:  # before its first estimate, labels may have stood in its place
                known &= asked
            yield Observed(measure, subject, window.spans, np.where(known, values, np.nan), final, asked)


def can_see(blind: Spans, hours: Spans) -> Bools:
    """Neither a row that could not be read, nor much time without its sensor."""
    if not len(blind):
        return np.ones(len(hours), bool)
    unreadable = blind[blind.minutes == 0].starts_in(hours) > 0
    return ~unreadable & (blind.minutes_in(hours) <= LACK_TOLERANCE * hours.minutes)


def find_clock_changes(timeline: Timeline, zone: ZoneInfo | None) -> Bools:
    """Dates whose noon is not 24 hours after the noon before."""
    first = timeline.date(0).toordinal()
    dates = [date.fromordinal(day) for day in range(first - 1, first + timeline.days)]
    noons = [
        [datetime.combine(day, time(12), each).astimezone(UTC).timestamp() for day in dates]
        for each in ([zone] if zone else map(ZoneInfo, COMMON_ZONES))
    ]
    return np.asarray((np.diff(noons) != DAY * 60).any(axis=0))

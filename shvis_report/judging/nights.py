"""Each date's night: the one that was slept, and the one that this person usually keeps."""

from dataclasses import dataclass

import numpy as np

from shvis_report.judging.coverage import Coverage
from shvis_report.judging.past import recall, usual_range
from shvis_report.judging.timeline import PAUSE, Timeline
from shvis_report.model.spans import Bools, Spans, each_day
from shvis_report.model.time import DAY, HOUR

REACH = 5 * HOUR  # sleep this near to the middle of the night is the night's, however broken
SETTLING = HOUR  # and so is sleep that follows or leads into it within this
UP_FOR_THE_DAY = 30  # minutes, after which today's night is taken to be over
SMALL_HOURS = 90  # either side of the middle, which is night for anyone
ROUNDED_TO = 15


@dataclass(frozen=True)
class Nights:
    """Each has a span for each date, but for the breaks."""

    slept: Spans  # hours that hold all of the night's sleep
    dead: Spans  # from an hour after a late bedtime to an hour before an early rising, by the past days
    abed: Spans  # the same, stretched to that night's own bedtime and rising
    breaks: Spans  # time up between a night's bedtime and its rising
    is_over: Bools
    is_found: Bools  # sensors that find no time in bed at all have more likely missed it


def find_nights(timeline: Timeline, coverage: Coverage) -> Nights:
    middle, days = timeline.hours.opens, timeline.days
    in_bed = timeline.spans_of(timeline.labels_in("sleep") or timeline.labels_in("nap"))
    bouts, day = in_bed.joined(SETTLING).cut(timeline.each_sleep)
    start, end = bouts.start - day * DAY, bouts.end - day * DAY
    at_night = (start < middle + REACH) & (end > middle - REACH)
    bedtime, rising = np.full((2, days), np.nan)
    np.fmin.at(bedtime, day[at_night], start[at_night])
    np.fmax.at(rising, day[at_night], end[at_night])
    slept = each_day(days, np.fmin(bedtime, middle - REACH), np.fmax(rising, middle + REACH))

    (_, early), _, (late, _) = usual_range(recall(np.array([bedtime, rising]), coverage.past))
    opens = np.ceil(np.fmin(late + HOUR, middle - SMALL_HOURS) / ROUNDED_TO) * ROUNDED_TO
    closes = np.floor(np.fmax(early - HOUR, middle + SMALL_HOURS) / ROUNDED_TO) * ROUNDED_TO
    abed = each_day(days, np.fmin(opens, bedtime), np.fmax(closes, rising))

    pauses = timeline.spans_of(timeline.labels_in("sleep", "nap")).joined(PAUSE).pauses()
    between = each_day(days, np.nan_to_num(bedtime), np.nan_to_num(rising))
    over = np.fmax(rising + UP_FOR_THE_DAY, np.fmax(early, closes))
    over[np.isnan(rising)] = middle + REACH
    is_found = ~np.isnan(rising) | timeline.derived.isdisjoint(timeline.labels_in("sleep"))
    return Nights(
        slept,
        each_day(days, opens, closes),
        abed,
        pauses.begun_in(between),
        each_day(days).start + over <= timeline.heard,
        is_found,
    )

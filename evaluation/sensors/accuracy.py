"""Derived episodes against the labels."""

import numpy as np

from evaluation.sensors.homes import Home, episodes
from shvis_report.deriving.signals import NEVER, only_in
from shvis_report.model.presence import BATHROOM, OUT, SLEEP
from shvis_report.model.recording import Recording
from shvis_report.model.spans import Spans, each_day, pick
from shvis_report.model.time import DAY, HOUR

ONE_NIGHT = HOUR  # spells in bed that are closer than this are of one night
ONE_VISIT = 5
CLOSE = 30


def f1(truth: Spans, found: Spans, scored: Spans) -> float:
    """By the minute."""
    truth, found = (only_in(spans, scored) for spans in (truth, found.joined()))
    return float(2 * truth.minutes_in(found).sum() / (truth.minutes.sum() + found.minutes.sum()))


def nights(sleep: Spans, days: int) -> Spans:
    """For each date, the run of most sleep that began between 18:00 the day before and 06:00."""
    runs = sleep.joined(ONE_NIGHT)
    best = runs.best_in(each_day(days, -6 * HOUR, 6 * HOUR), sleep.minutes_in(runs))
    return Spans(pick(runs.start, best), pick(runs.end, best))


def score_derived(home: Home, derived: Recording) -> dict[str, float]:
    assert derived.presence is not None
    sleep, out, bathroom = (episodes(derived, key, home.clock) for key in (SLEEP, OUT, BATHROOM))
    blind = home.clock.spans(derived.presence.blind[derived.presence.blind["activity"] == BATHROOM])
    too_sparse = blind.minutes.sum() > home.labelled.minutes[0] / 2
    return score(home, sleep, out, NEVER if too_sparse else bathroom)


def score(home: Home, sleep: Spans, out: Spans, bathroom: Spans = NEVER) -> dict[str, float]:
    days = int(home.labelled.end[0] // DAY) + 1
    truth, found = nights(home.sleep, days), nights(sleep, days)
    # The first and last nights are cut short by the log.
    whole = (truth.start > home.labelled.start[0] + HOUR) & (truth.end < home.labelled.end[0])
    truth, found = truth[whole], found[whole]
    close = (np.abs(truth.start - found.start) <= CLOSE) & (np.abs(truth.end - found.end) <= CLOSE)
    visits = home.toilet.joined(ONE_VISIT).starts_in(truth) - bathroom.joined(ONE_VISIT).starts_in(found)
    works = len(bathroom) > 0
    return {
        "sleep": f1(home.sleep, sleep, home.labelled),
        "out": f1(home.out, out, home.labelled),
        "nights": len(truth),
        "close": close.sum(),
        "bathroom nights": len(truth) * works,
        "within one": ((np.abs(visits) <= 1) & np.isfinite(found.start)).sum() * works,
    }

"""Rules about a room that is too cold or too hot."""

import numpy as np

from shvis_report.judging.present import telling
from shvis_report.judging.present.rules.outcomes import (
    Outcomes,
    Unchecked,
    broken,
    sensors_with,
)
from shvis_report.judging.present.situation import Situation
from shvis_report.model.recording import State
from shvis_report.model.spans import Spans, within
from shvis_report.model.time import DAY
from shvis_report.model.vocabulary.sensors import Kind
from shvis_report.model.wording import clock_at

A_DRAUGHT = 15  # minutes for which a temperature may pass a limit
GLITCH = 40  # degrees from a thermometer's median, as the -127 and 85 of a loose wire are


def temperature_within(situation: Situation, limit: float, side: int) -> Outcomes:
    """`side` is 1 for an upper limit and -1 for a lower."""
    rule, too, passed = ("hotter_than", "hot", "rose") if side > 0 else ("colder_than", "cold", "fell")
    events, latest = situation.report.recording.events, None
    for sensor, about in sensors_with(situation, "kind", Kind.TEMPERATURE).iterrows():
        assert events is not None
        rows = events[(events["sensor"] == sensor) & (events["state"] == State.READING)]
        rows = rows[(rows["value"] - rows["value"].median()).abs() < GLITCH]
        if rows.empty:
            continue
        times, degrees = situation.minutes(rows["time"]), rows["value"].to_numpy(float).round(2)
        latest = max(latest or 0, times[-1])
        beyond = side * degrees > side * limit
        spells = Spans(times, np.append(times[1:], np.inf))[beyond].joined()
        beyond &= within(times, spells[spells.minutes >= A_DRAUGHT])
        place = telling.in_room(about["room"]) or f" at “{about['name'] or sensor}”"
        for day in np.unique(times[beyond] // DAY):
            these = np.flatnonzero(beyond & (times // DAY == day))
            worst = these[np.argmax(side * degrees[these])]
            first, last, at = (situation.moment(times[one]) for one in (these[0], these[-1], worst))
            reading = f"{degrees[worst]:.4g}°"
            sentence = f"It {passed} to {reading}{place} at {clock_at(at)}. Your rule’s limit is {limit:g}°."
            yield broken(f"{rule}:{sensor}", f"Too {too}{place} ({reading})", sentence, first, last, at)
    if latest is None or situation.minute(situation.heard) - latest > DAY:
        why = (
            "no thermometer indoors is known"
            if latest is None
            else f"no temperature has arrived since {telling.stamped(situation.moment(latest))}"
        )
        yield Unchecked(rule, f"Your rule about a {too} room cannot be checked", why)

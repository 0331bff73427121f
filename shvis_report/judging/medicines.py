"""The medicines within a dose, where labels name them, so that one cannot stop unseen behind another."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from shvis_report.judging.subjects import FEWEST_FOR_A_RHYTHM, ONE_DOSE, Subject, subject_of
from shvis_report.judging.timeline import Timeline
from shvis_report.model.spans import Bools

ACCOMPANIED = 0.9  # the share of a label's days that have another too, if it is no mere name for the dose
ON_SCHEDULE = 0.75  # the share of its repeats that come after the same number of days


def medicines_in(dose: Subject, part_of_day: str, timeline: Timeline) -> Iterator[Subject]:
    windows = dose.windows(timeline.days)
    logged = {label: timeline.spans_of([label]) for label in dose.labels}
    counts = {label: spans.joined(ONE_DOSE).starts_in(windows) for label, spans in logged.items()}
    total = sum(counts.values())
    for label, everywhere in logged.items():
        taken, others = counts[label] > 0, total - counts[label]
        if not _keeps_a_schedule(taken) or (others[taken] > 0).mean() < ACCOMPANIED:
            continue
        spans, noun = everywhere.begun_in(windows), timeline.noun(label)
        noun = noun if len(spans) == len(everywhere) else f"{part_of_day} {noun}"
        medicine = subject_of(noun, noun, "medicine", "medication", (label,), spans, ONE_DOSE)
        # With no others the whole dose is missed, and with more than usual one may stand in for it.
        excused = ~taken & ((others == 0) | (others > np.median(others[taken])))
        yield replace(medicine, opens=dose.opens, closes=dose.closes, stretched=windows, excused=excused)


def _keeps_a_schedule(taken: Bools) -> bool:
    """Daily or weekly, say, and not as needed."""
    apart = np.diff(np.flatnonzero(taken))
    return len(apart) >= FEWEST_FOR_A_RHYTHM and bool((apart == np.median(apart)).mean() >= ON_SCHEDULE)

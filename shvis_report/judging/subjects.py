"""What gets measured: each label, each family of labels and each daily dose, on a day of its own."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from shvis_report.judging.days import Coverage
from shvis_report.judging.rhythm import SLOT, Rhythm
from shvis_report.judging.timeline import MIN_TRIP, Timeline
from shvis_report.model.settings import Family
from shvis_report.model.spans import Bools, Spans, each_day
from shvis_report.model.time import DAY, HOUR

Role = Literal["label", "dose", "medicine", "sleep", "day_sleep", "meals", "toilet", "rest", "out", "moving"]

PAUSE = 2  # minutes: a label that resumes this soon is one occurrence
ONE_DOSE = 30  # minutes within which medication labels are the same dose
# An activity that mostly ends before this hour belongs to the evening before.
SMALL_HOURS_END = 2 * HOUR
ONE_TIME_OF_DAY = 0.75
FEWEST_FOR_A_RHYTHM = 5
QUIET_NIGHT = 0.02  # of how busy a label is at its busiest
SELDOM_ASLEEP = 0.1  # the share of days asleep at a time that counts as daytime

# The families that are judged as one: their noun, members, and the pause within one occurrence.
_POOLED: dict[Role, tuple[str, tuple[Family, ...], float]] = {
    "sleep": ("sleep", ("sleep",), PAUSE),
    "meals": ("meals or cooking", ("meals",), 30),
    "toilet": ("toilet visits", ("toilet",), PAUSE),
    "rest": ("sitting or resting", ("rest", "nap"), PAUSE),
}


# Labels in these families are judged together, or are context. Any other is also judged alone.
_NEVER_ALONE = ("sleep", "medication", "toilet", "leave", "enter", "out", "visitors", "emergency")


@dataclass(frozen=True)
class Subject:
    key: str
    noun: str  # as it reads within a sentence
    role: Role
    family: Family | None
    labels: tuple[str, ...]
    spans: Spans  # the time really spent
    occurrences: Spans
    rhythm: Rhythm
    # Its own day, in minutes after the date's midnight: negative where that begins the day before.
    opens: float
    closes: float
    optional: bool = False  # a dose that may be taken only when needed
    stretched: Spans | None = None  # its hours on each date, where a late or early dose can move them
    excused: Bools | None = None  # dates on which its absence says nothing

    @property
    def topic(self) -> str:
        """Subjects of one topic say much the same, but a wash is no bath, and one dose is not another."""
        return self.key if self.family in (None, "medication", "washing") else self.family

    @cached_property
    def keeps_time(self) -> bool:
        """Does it have one time of day, so that it can be early or late?"""
        # The mean resultant length of the starts on the clock, which is 1 if they all coincide.
        together = abs(np.exp(2j * np.pi * self.occurrences.start / DAY).mean())
        return bool(together >= ONE_TIME_OF_DAY or self.family == "sleep")

    @property
    def is_judged(self) -> bool:
        return self.role != "label" or self.family not in _NEVER_ALONE

    def windows(self, days: int) -> Spans:
        return self.stretched or each_day(days, self.opens, self.closes)


def subject_of(
    key: str,
    noun: str,
    role: Role,
    family: Family | None,
    labels: tuple[str, ...],
    spans: Spans,
    pause: float = PAUSE,
) -> Subject:
    """Cut the subject's days at its quietest hour, and date each by when most of it is over."""
    rhythm = Rhythm.of(spans)
    opens = rhythm.quietest()
    typical_end = opens + np.median((spans.end - opens) % DAY)
    is_night_sleep = family == "sleep" and opens >= 8 * HOUR
    is_rare = role == "label" and family not in ("sleep", "medication") and len(spans) < FEWEST_FOR_A_RHYTHM
    if role in ("toilet", "moving") or is_rare or family == "emergency":
        opens = 0  # these have no quiet hour to go by, so the calendar's day will do
    elif is_night_sleep or typical_end >= DAY + SMALL_HOURS_END:
        opens -= DAY
    return Subject(key, noun, role, family, labels, spans, spans.joined(pause), rhythm, opens, opens + DAY)


def label_subjects(timeline: Timeline) -> list[Subject]:
    return [
        _cut_at_night(
            subject_of(label, timeline.noun(label), "label", timeline.families[label], (label,), spans)
        )
        for label, spans in timeline.own.items()
    ]


def _cut_at_night(subject: Subject) -> Subject:
    """Something done morning and evening is quietest between the two, but a day without it has neither."""
    if 0 <= subject.opens <= 6 * HOUR or subject.keeps_time:
        return subject
    opens, busy = subject.rhythm.quietest(0, 6 * HOUR), subject.rhythm.smoothed(HOUR)
    is_quiet = busy[int(opens // SLOT)] <= QUIET_NIGHT * busy.max()
    return replace(subject, opens=opens, closes=opens + DAY) if is_quiet else subject


def group_subjects(timeline: Timeline) -> list[Subject]:
    """A subject for each configured group that has any label in the log."""
    subjects = []
    for key in {key: None for label, key in timeline.shown_as.items() if key != label}:
        labels = tuple(label for label in timeline.own if timeline.shown_as[label] == key)
        families = {timeline.families[label] for label in labels}
        family = families.pop() if len(families) == 1 else None
        subjects.append(subject_of(key, key, "label", family, labels, timeline.spans_of(labels)))
    return subjects


def family_subjects(timeline: Timeline, coverage: Coverage) -> list[Subject]:
    subjects = [
        subject_of(role, noun, role, families[0], labels, timeline.spans_of(labels), pause)
        for role, (noun, families, pause) in _POOLED.items()
        if (labels := timeline.labels_in(*families))
    ]
    # Of a trip, only the hour of leaving can be odd, and one logged in whole days has none.
    left = coverage.trips.start[coverage.trips.start % DAY > 0]
    departures = Spans(left, left)
    outings = Spans.union([coverage.outings[coverage.outings.minutes < MIN_TRIP], departures])
    doors = timeline.labels_in("leave", "enter", "out")
    if len(outings):
        subjects.append(subject_of("out", "outings", "out", "out", doors, outings, pause=0))
    still = timeline.labels_in("sleep", "nap", "rest")
    if still and (labels := tuple(label for label in timeline.own if label not in still + doors)):
        spans = Spans.union([timeline.spans_of(labels), outings])
        subjects.append(subject_of("moving", "being up and about", "moving", None, labels, spans))
    return subjects + [day for night in subjects if night.role == "sleep" for day in _day_sleep(night)]


def _day_sleep(sleep: Subject) -> list[Subject]:
    """Sleep in the hours around its quietest, when this person is nearly always up."""
    is_up = sleep.rhythm.days <= SELDOM_ASLEEP * sleep.rhythm.days.max()
    quietest = int(sleep.opens % DAY // SLOT)
    from_quietest = np.roll(is_up, -quietest)
    opens = (quietest - int(np.argmin(from_quietest[::-1]))) * SLOT
    closes = (quietest + int(np.argmin(from_quietest))) * SLOT
    if not 0 <= opens < closes <= DAY + 2 * HOUR:
        return []
    return [
        replace(sleep, key="day_sleep", noun="daytime sleep", role="day_sleep", opens=opens, closes=closes)
    ]

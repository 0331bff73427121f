"""What can be measured in a home: families of labels, single labels, and what the sensors felt."""

from dataclasses import dataclass, replace

import numpy as np

from shvis_report.judging.coverage import Coverage
from shvis_report.judging.nights import Nights
from shvis_report.judging.timeline import Timeline
from shvis_report.model.presence import MOVEMENT, Presence
from shvis_report.model.settings import Family
from shvis_report.model.spans import Spans
from shvis_report.model.vocabulary.words import words_of
from shvis_report.model.wording import label_key

ONE_MEALTIME = 30  # minutes between cooking and eating
DOORS: tuple[Family, ...] = ("leave", "enter", "out")
STILL: tuple[Family, ...] = ("sleep", "nap", "rest")
# Labels in these families are only judged together, or are context. Any other is also judged alone.
_NEVER_ALONE = ("sleep", "medication", "toilet", "visitors", "emergency", *DOORS)


@dataclass(frozen=True)
class Subject:
    role: str  # which measures apply to it
    key: str
    topic: str  # subjects of one topic say much the same, so only the strongest of them counts
    labels: tuple[str, ...]
    spans: Spans  # the time spent, without overlaps
    occurrences: Spans
    blind: Spans  # when it could not have been recorded, beyond what Coverage knows
    noun: str = ""  # for words that need one
    estimated: bool = False


def subjects_in(
    timeline: Timeline, coverage: Coverage, nights: Nights, presence: Presence | None
) -> list[Subject]:
    blind = _blind_spans(timeline, presence)

    def subject(role: str, topic: str, labels: tuple[str, ...], spans: Spans | None = None) -> Subject:
        """Of these labels' own time, unless they only tell of other `spans`."""
        derived = timeline.derived.intersection(labels)
        listed = Spans.pooled(timeline.occurrences[label] for label in labels) if spans is None else spans
        unknown = Spans.union([timeline.doubts(labels), *(blind[key] for key in derived if key in blind)])
        return Subject(role, role, topic, labels, listed.joined(), listed, unknown, estimated=bool(derived))

    of = timeline.labels_in
    meals = subject("meals", "meals", of("meals"))
    logged = [label for label in timeline.counted if label not in timeline.derived]
    rooms = {label_key(room) for room in presence.moves["room"].cat.categories} if presence else set()
    busy = [label for label in logged if timeline.family(label) not in (*STILL, *DOORS)]
    subjects = [
        subject("asleep", "sleep", of("sleep", "nap") if of("sleep") else ()),
        subject("in_bed", "sleep", of("sleep")),
        subject("breaks", "breaks", of("sleep"), nights.breaks),
        subject("toilet", "toilet", of("toilet")),
        subject("washing", "washing", of("washing")),
        replace(meals, occurrences=meals.spans.joined(ONE_MEALTIME)),
        subject("out", "out", of(*DOORS), coverage.outings),
        subject("resting", "rest", of(*STILL) if of("rest") else ()),
        subject("busy", "rest", tuple(busy) if set(of(*STILL)) & set(logged) else ()),
    ]
    for label in timeline.counted:
        family = timeline.family(label)
        is_pooled = family in _NEVER_ALONE or (family and label in timeline.derived)
        if not is_pooled and not timeline.meanings[label].outcome:
            labels = (label, *_variants(label, timeline))
            topic = label if family in (None, "washing") else "rest" if family in STILL else str(family)
            role = "label" if label in logged else "room" if label in rooms else "appliance"
            alone = subject(role, topic, labels)
            subjects.append(replace(alone, key=label, noun=timeline.noun(label)))
    subjects = [one for one in subjects if one.labels]
    if presence is not None and len(presence.moves):
        at = timeline.minutes(presence.moves["time"])
        moves, unfelt = Spans(at, at), blind.get(MOVEMENT, Spans.pooled([]))
        subjects.append(Subject("movement", "movement", "movement", (), moves, moves, unfelt, estimated=True))
    return subjects


def _variants(label: str, timeline: Timeline) -> list[str]:
    """The labels of its family that say the same and more, as "lunch with visitor" does of "lunch"."""
    family, words = timeline.family(label), set(words_of(label).split())
    kin = timeline.labels_in(family) if family else ()
    return [other for other in kin if words < set(words_of(other).split())]


def _blind_spans(timeline: Timeline, presence: Presence | None) -> dict[str, Spans]:
    if presence is None or presence.blind.empty:
        return {}
    start, end = (timeline.minutes(presence.blind[column]) for column in ("start", "end"))
    activities = presence.blind["activity"].to_numpy(str)
    return {
        str(key): Spans.of(start[activities == key], end[activities == key]).joined()
        for key in np.unique(activities)
    }

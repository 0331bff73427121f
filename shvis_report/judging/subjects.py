"""What can be measured in a home: families of labels, single labels, and what the sensors felt."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from shvis_report.judging.coverage import Coverage
from shvis_report.judging.nights import Nights
from shvis_report.judging.past import share_of_past
from shvis_report.judging.rhythm import SLOTS, slots_from
from shvis_report.judging.timeline import Timeline
from shvis_report.model.presence import MOVEMENT, Presence
from shvis_report.model.settings import Family
from shvis_report.model.spans import Ints, Spans
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.vocabulary.words import words_of
from shvis_report.model.wording import label_key

SELDOM = 0.05  # the share of past days up to which an hour is an odd one for a label
SHORT_BREAK = 30  # minutes, which do not end a mealtime or a stretch of sitting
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
    since: float  # when the log first shows that it can record this
    noun: str = ""  # for words that need one
    estimated: bool = False
    eras: Ints | int = 0  # by day, how often its sensors had been changed


def subjects_in(
    timeline: Timeline, coverage: Coverage, nights: Nights, presence: Presence | None
) -> list[Subject]:
    return [
        *_families(timeline, coverage, nights),
        *_single_labels(timeline, coverage, presence),
        *(_movement(timeline, presence) if presence and len(presence.moves) else ()),
    ]


def _of_labels(role: str, topic: str, labels: tuple[str, ...], timeline: Timeline) -> Subject:
    listed = Spans.pooled(timeline.occurrences[label] for label in labels)
    blind, estimated = timeline.unknowable(labels), not timeline.derived.isdisjoint(labels)
    since, eras = listed.start[0], timeline.eras(labels)
    return Subject(role, role, topic, labels, listed.joined(), listed, blind, since, "", estimated, eras)


def _families(timeline: Timeline, coverage: Coverage, nights: Nights) -> Iterator[Subject]:
    of = timeline.labels_in
    logged = [label for label in timeline.counted if label not in timeline.derived]
    busy = tuple(label for label in logged if timeline.family(label) not in (*STILL, *DOORS))
    mealtimes = timeline.spans_of(of("meals")).joined(SHORT_BREAK)
    sitting = timeline.spans_of(of("rest", "nap")).joined(SHORT_BREAK)
    # The role, topic and labels of each, and what is measured in place of the labels' own time.
    for role, topic, labels, instead in (
        ("asleep", "sleep", of("sleep") and of("sleep", "nap"), None),
        ("in_bed", "sleep", of("sleep"), None),
        ("breaks", "breaks", of("sleep") and of("sleep", "nap"), nights.breaks),
        ("toilet", "toilet", of("toilet"), None),
        ("washing", "washing", of("washing"), None),
        ("meals", "meals", of("meals"), None),
        ("mealtimes", "meals", of("meals"), mealtimes),
        ("out", "out", of(*DOORS), coverage.outings),
        ("resting", "rest", of("rest") and of(*STILL), None),
        ("sitting", "rest", of("rest") and of("rest", "nap"), sitting),
        ("busy", "rest", () if set(of(*STILL)).isdisjoint(logged) else busy, None),
    ):
        if labels:
            subject = _of_labels(role, topic, labels, timeline)
            yield subject if instead is None else replace(subject, spans=instead, occurrences=instead)


def _single_labels(timeline: Timeline, coverage: Coverage, presence: Presence | None) -> Iterator[Subject]:
    rooms = {label_key(room) for room in presence.moves["room"].cat.categories} if presence else set()
    for label in timeline.counted:
        family, is_derived = timeline.family(label), label in timeline.derived
        if family in _NEVER_ALONE or (family and is_derived) or timeline.meanings[label].outcome:
            continue
        topic = "rest" if family in STILL else label if family in (None, "washing") else str(family)
        role = "label" if not is_derived else "room" if label in rooms else "appliance"
        alone = replace(_of_labels(role, topic, (label,), timeline), key=label, noun=timeline.noun(label))
        alone = replace(alone, blind=Spans.union([alone.blind, _stand_ins(label, timeline)]))
        yield alone
        if not is_derived:
            odd = _at_odd_hours(alone.spans, timeline, coverage)
            yield replace(alone, role="misplaced", spans=odd, occurrences=odd)


def _movement(timeline: Timeline, presence: Presence) -> Iterator[Subject]:
    at = timeline.minutes(presence.moves["time"])
    moves, blind = Spans(at, at), timeline.unknowable([MOVEMENT])
    eras = timeline.eras([MOVEMENT])
    movement = Subject("movement", "movement", "movement", (), moves, moves, blind, at[0], "", True, eras)
    yield movement
    if timeline.derived:
        # Where labels say what the person was doing, going from room to room is not guessed at.
        ends = Spans.of([-DAY, timeline.heard], [-DAY, timeline.heard])
        labelled = Spans.union([timeline.spans_of(timeline.derived), ends]).joined(HOUR).pauses()
        walks = moves[np.append(True, np.diff(presence.moves["room"].cat.codes) != 0)]
        blind = Spans.union([blind, labelled])
        yield replace(movement, role="walks", key="walks", spans=walks, occurrences=walks, blind=blind)


def _at_odd_hours(spans: Spans, timeline: Timeline, coverage: Coverage) -> Spans:
    """The parts that are over an hour from any time of day at which the past days often had it."""
    slots = slots_from(timeline.hours.opens, timeline.days)
    near = spans.touching(Spans(slots.start - HOUR, slots.end + HOUR)).reshape(-1, SLOTS) > 0
    near[:, -2:] = near[:, -3:-2]  # or a day would depend on the one after it
    share = share_of_past(near, coverage.past)
    is_odd = (share <= SELDOM) & (share.max(axis=1, keepdims=True) > 2 * SELDOM)
    return spans.cut(slots[is_odd.ravel()].joined())[0]


def _stand_ins(label: str, timeline: Timeline) -> Spans:
    """When labels of its family began that say the same and more, as "lunch with visitor" does of "lunch"."""
    family, words = timeline.family(label), set(words_of(label).split())
    kin = timeline.labels_in(family) if family else ()
    return timeline.spans_of(other for other in kin if words < set(words_of(other).split())).starts

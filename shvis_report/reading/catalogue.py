"""What each entry stands for, once all the files of a home have been seen: whose activity, which sensor."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, zip_longest
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from shvis_report.model.recording import OutcomeCount
from shvis_report.model.settings import Resident
from shvis_report.model.vocabulary.activities import Meaning, meaning_of, meanings_of
from shvis_report.model.wording import label_key
from shvis_report.reading import limits, outcomes
from shvis_report.reading.labels import (
    BEGIN,
    END,
    Label,
    display_name,
    likely_labels,
    parse_label,
    resident_in,
)
from shvis_report.reading.layout import NONE, Entry
from shvis_report.reading.lines import Lines, Mask
from shvis_report.reading.outcomes import Verdict
from shvis_report.reading.sensors import Counts, Sensors, find_sensors

# Outcomes are free text. The rarer ones past this many share a label.
MOST_OUTCOME_LABELS = 100


class Activity(NamedTuple):
    """One activity of one person."""

    person: str  # a label_key; empty where the activity is everyone's
    key: str
    guest: bool


@dataclass(frozen=True)
class Catalogue:
    """Lists are sorted, so that no result depends on the order of lines. Arrays are by entry."""

    activities: list[Activity]
    people: dict[str, str]  # key -> name; empty where the log is of one person
    labels: dict[str, str]
    meanings: dict[str, Meaning]
    is_absence: Mask  # by activity: the home may rightly be silent for days
    is_dose: Mask  # by activity
    needs_no_end: Mask  # by activity: an emergency or a refusal, which a bad end must not lose
    sensors: Sensors
    counts: Counts
    person: NDArray[np.int16]  # by its own column, an index into `people`, or NONE for everyone
    activity: NDArray[np.int32]  # an index into `activities`, or NONE
    likely_activity: NDArray[np.int32]  # differs where the label is a near miss for a commoner one
    also: list[NDArray[np.int32]]  # the further activities that a line tells of, or NONE
    has_label: Mask  # if only one that stands for no activity
    bad_label: Mask
    begins: Mask
    ends: Mask
    outcomes: list[list[OutcomeCount]]

    @cached_property
    def owner(self) -> NDArray[np.intp]:
        """By activity, a number for whose it is: each resident's, everyone's or the guests'."""
        return np.unique([f"{each.person} {each.guest}" for each in self.activities], return_inverse=True)[1]


def catalogue_of(
    entries: Sequence[Entry], files: Sequence[Lines], until: np.datetime64, settings: Resident
) -> Catalogue:
    """Only the lines up to a time have a say, so that later ones change nothing."""
    on_rows, on_events, ever = np.zeros((3, len(entries)), np.int64)
    for lines in files:
        counts = count_entries(lines.entry[lines.is_record & (lines.start <= until)], len(entries))
        (on_events if lines.layout.of_sensors else on_rows)[:] += counts
        ever += counts + count_entries(lines.entry[lines.start > until], len(entries))
    numbers = {entry: number for number, entry in enumerate(entries)}
    also = [[numbers[other] for other in entry.also] for entry in entries]
    for number, others in enumerate(also):
        on_rows[others] += on_rows[number] + on_events[number]
        ever[others] += ever[number]
    counts, visitors = on_rows + on_events, settings.families.get("visitors", ())
    cut = [lines.entry[-1] for lines in files if lines.cut_short]
    likely_texts, bad_label = likely_labels(entries, counts, on_events, cut)
    is_sound = (counts > 0) & ~bad_label

    typed = [parse_label(entry.label, entry.person, visitors, bool(entry.sensor)) for entry in entries]
    meanings = _meanings(entries, typed, is_sound)
    labels, counted = _with_outcomes(entries, typed, counts * is_sound, meanings, settings)
    likely = [
        label if text == entry.label else parse_label(text, entry.person, visitors, bool(entry.sensor))
        for label, text, entry in zip(labels, likely_texts, entries, strict=True)
    ]

    sound = set(compress(labels, is_sound))
    # Later lines do say who is in the log, so that an id is the same at any time.
    is_present = (ever > 0) & ~bad_label
    people = _people(
        label.person if label.written else resident_in(entry.person) if entry.sensor else ""
        for label, entry in compress(zip(labels, entries, strict=True), is_present)
    )

    def activity_of(label: Label) -> Activity:
        return Activity(label_key(label.person) if people else "", label.key, label.guest)

    activities = sorted({activity_of(label) for label in sound if label.written})
    places = {activity: number for number, activity in enumerate(activities)}
    activity, likely_activity = (
        np.array([places.get(activity_of(label), NONE) for label in each], np.int32)
        for each in (labels, likely)
    )
    names, persons = _names(sound), {key: number for number, key in enumerate(people)}
    settled = meanings_of(names, settings, meanings)
    return Catalogue(
        activities,
        people,
        names,
        {key: meanings[key] for key in names},
        np.array([settled[each.key].family in ("leave", "out") for each in activities], bool),
        np.array([settled[each.key].family == "medication" for each in activities], bool),
        np.array([_needs_no_end(settled[each.key]) for each in activities], bool),
        find_sensors(entries, on_events),
        counts,
        np.array([persons.get(label_key(entry.person), NONE) for entry in entries], np.int16),
        activity,
        likely_activity,
        [np.append(activity, NONE)[list(nth)] for nth in zip_longest(*also, fillvalue=NONE)],
        has_label=np.array([bool(entry.label or entry.also) for entry in entries]),
        bad_label=bad_label,
        begins=np.array([label.mark == BEGIN for label in labels]),
        ends=np.array([label.mark == END for label in labels]),
        outcomes=counted,
    )


def _needs_no_end(meaning: Meaning) -> bool:
    return meaning.family == "emergency" or bool(meaning.outcome)


def count_entries(entry: NDArray[np.uint16], size: int) -> Counts:
    # Arrow counts without the copy in eight-byte numbers that numpy would make.
    found = pc.value_counts(pa.array(entry))
    return np.bincount(found.field("values"), found.field("counts"), minlength=size).astype(np.int64)


def _meanings(entries: Sequence[Entry], labels: Sequence[Label], is_sound: Mask) -> dict[str, Meaning]:
    """By the words as typed. What a log's columns show to be a dose is one, whatever it is called."""
    meanings = {label.key: meaning_of(label.written) for label in sorted(set(labels), reverse=True)}
    for entry, label in compress(zip(entries, labels, strict=True), is_sound):
        meaning = meanings[label.key]
        if entry.settled == "emergency":
            meanings[label.key] = Meaning("emergency")
        elif entry.settled and {meaning.family, meaning.undone}.isdisjoint({"emergency", "medication"}):
            as_a_dose = meaning_of(f"medication {label.written}")
            meanings[label.key] = as_a_dose if as_a_dose.undone else Meaning("medication")
    return meanings


def _with_outcomes(
    entries: Sequence[Entry],
    labels: Sequence[Label],
    counts: Counts,
    meanings: dict[str, Meaning],
    settings: Resident,
) -> tuple[list[Label], list[list[OutcomeCount]]]:
    """A row that was not done gets a label of its own, so that it never counts. Adds to `meanings`."""
    settled = meanings_of(meanings, settings, meanings)
    rows = [
        outcomes.Row(f"{label.person} {label.key}", settled[label.key].family, entry.answers, count)
        for entry, label, count in zip(entries, labels, counts.tolist(), strict=True)
    ]
    undone: dict[int, Verdict] = {}
    counted: list[list[OutcomeCount]] = [[] for _ in entries]
    for number, verdicts in enumerate(outcomes.verdicts_on(rows, settings.outcomes)):
        entry, meaning = entries[number], settled[labels[number].key]
        # A fall with "no injury" is a fall, and "Dose refused" says all that there is to say.
        if not labels[number].written or meaning.family == "emergency" or meaning.outcome:
            continue
        counted[number] = [
            OutcomeCount(heading, cell, verdict.outcome, rows[number].times)
            for (heading, cell), verdict in zip(entry.answers, verdicts, strict=True)
            if cell or verdict.outcome != "done"
        ]
        against = [verdict for verdict in verdicts if verdict.outcome != "done"]
        if entry.refusal and (against or not any(cell for _, cell in entry.answers)):
            against.append(Verdict("not_done", entry.refusal))
        if against:
            undone[number] = min(against, key=lambda verdict: verdict.is_bare)

    tally: Counter[tuple[str, Verdict]] = Counter()
    for number, verdict in undone.items():
        tally[labels[number].key, verdict] += counts[number]
    common = set(sorted(tally, key=lambda pair: (-tally[pair], pair))[:MOST_OUTCOME_LABELS])
    relabelled = list(labels)
    for number, verdict in undone.items():
        label = labels[number]
        verdict = verdict if (label.key, verdict) in common else Verdict("unknown", "another outcome")
        relabelled[number] = label._replace(written=verdict.label_for(display_name([label.written])))
        meanings[relabelled[number].key] = Meaning(None, settled[label.key].family, label.key, verdict.words)
    return relabelled, counted


def _names(labels: set[Label]) -> dict[str, str]:
    spellings = defaultdict(set)
    for label in filter(lambda label: label.written, labels):
        spellings[label.key].add(label.written)
    limits.LABELS.check(len(spellings))
    return {key: display_name(spellings[key]) for key in sorted(spellings)}


def _people(names: Iterable[str]) -> dict[str, str]:
    people = {label_key(name): name for name in sorted(set(names), reverse=True) if name}
    limits.PEOPLE.check(len(people))
    return dict(sorted(people.items())) if len(people) > 1 else {}

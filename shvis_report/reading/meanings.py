"""What each kind of line means, once all the files of a home have been seen."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shvis_report.model.settings import Resident
from shvis_report.model.wording import label_key
from shvis_report.reading import limits
from shvis_report.reading.labels import (
    BEGIN,
    END,
    Label,
    display_name,
    is_cut_short,
    is_garbled,
    misspellings,
    parse_label,
    totals,
)
from shvis_report.reading.rows import NONE, Kind, Rows
from shvis_report.reading.sensors import Counts, Sensors, find_sensors

# Labels under which a home may rightly be silent for days.
_ABSENCE = re.compile(
    r"leav|left|away|absen|holiday|vacation|hospital|trip|travel|^out(ing|side|$|_of_h)|_out$"
)
# Damage makes new labels, so the limit is on those that are left. This bounds the work before that.
_SPELLINGS_PER_LABEL = 20


class Doing(NamedTuple):
    """One activity of one person."""

    person: str  # a label_key; empty where the activity is everyone's
    activity: str
    guest: bool
    is_absence: bool


@dataclass(frozen=True)
class Meanings:
    """Lists are sorted, so that no result depends on the order of lines. Arrays are by kind."""

    doings: list[Doing]
    people: dict[str, str]  # key -> name; empty where the log is of one person
    labels: dict[str, str]
    sensors: Sensors
    doing: NDArray[np.int32]  # an index into `doings`, or NONE
    likely_doing: NDArray[np.int32]  # differs where the label is a near miss for a commoner one
    has_label: NDArray[np.bool_]  # if only one that stands for no activity
    bad_label: NDArray[np.bool_]
    person: NDArray[np.int16]  # an index into `people`, or NONE for everyone
    begins: NDArray[np.bool_]
    ends: NDArray[np.bool_]

    @cached_property
    def owner(self) -> NDArray[np.intp]:
        """By doing, a number for whose it is: each resident's, everyone's or the guests'."""
        return np.unique([f"{doing.person} {doing.guest}" for doing in self.doings], return_inverse=True)[1]


def interpret(kinds: Sequence[Kind], files: Sequence[Rows], settings: Resident) -> Meanings:
    on_rows, on_events = np.zeros((2, len(kinds)), np.int64)
    for rows in files:
        counts = rows.kind_counts(len(kinds))
        (on_events if rows.of_sensors else on_rows)[:] += counts
    likely_texts, bad_label = _likely_labels(kinds, files, on_rows, on_events)
    visitors = settings.families.get("visitors", ())
    labels, likely = (
        [
            parse_label(text, kind.person, visitors, bool(kind.sensor))
            for text, kind in zip(texts, kinds, strict=True)
        ]
        for texts in ([kind.label for kind in kinds], likely_texts)
    )
    is_sound = (on_rows + on_events > 0) & ~bad_label
    sound = {label for label, use in zip(labels, is_sound, strict=True) if use and label.written}
    named = [
        parse_label("x", kind.person, (), False) if kind.sensor else Label("", "", "", False)
        for kind in kinds
    ]
    names, people = (
        _names(sound),
        _people(sound | {label for label, use in zip(named, is_sound, strict=True) if use}),
    )
    person = {key: number for number, key in enumerate(people)}

    absences = {*settings.families.get("leave", ()), *settings.families.get("out", ())}
    absences.update(filter(_ABSENCE.search, names))

    def doing_of(label: Label) -> Doing:
        return Doing(
            label_key(label.person) if people else "", label.activity, label.guest, label.activity in absences
        )

    doings = sorted(set(map(doing_of, sound)))
    numbers = {doing: number for number, doing in enumerate(doings)}
    return Meanings(
        doings,
        people,
        names,
        find_sensors(kinds, on_events),
        doing=np.array([numbers.get(doing_of(label), NONE) for label in labels], np.int32),
        likely_doing=np.array([numbers.get(doing_of(label), NONE) for label in likely], np.int32),
        has_label=np.array([bool(kind.label) for kind in kinds]),
        bad_label=bad_label,
        person=np.array([person.get(label_key(label.person), NONE) for label in named], np.int16),
        begins=np.array([label.mark == BEGIN for label in labels]),
        ends=np.array([label.mark == END for label in labels]),
    )


def _names(labels: set[Label]) -> dict[str, str]:
    spellings = defaultdict(set)
    for label in labels:
        spellings[label.activity].add(label.written)
    limits.LABELS.check(len(spellings))
    return {key: display_name(spellings[key]) for key in sorted(spellings)}


def _people(labels: set[Label]) -> dict[str, str]:
    names = sorted({label.person for label in labels if label.person}, reverse=True)
    people = {label_key(name): name for name in names}
    limits.PEOPLE.check(len(people))
    return dict(sorted(people.items())) if len(people) > 1 else {}


def _likely_labels(
    kinds: Sequence[Kind], files: Sequence[Rows], on_rows: Counts, on_events: Counts
) -> tuple[list[str], NDArray[np.bool_]]:
    """What each kind's label probably was, and which labels are too damaged to be used."""
    keys = [label_key(kind.label) for kind in kinds]
    written = dict(zip(keys, (kind.label for kind in kinds), strict=True))
    limits.LABELS.check(len(written) / _SPELLINGS_PER_LABEL)
    counts = totals(keys, on_rows + on_events)
    originals = {
        key: original
        for key, original in misspellings(counts).items()
        # Beside its marks, an activity's bare name is the label of a single event.
        if parse_label(written[original], "", (), on_event=True).activity != key
    }
    # A machine writes events, so a near miss there is damage. In a typed table it may be meant.
    damaged = originals.keys() & totals(keys, on_events)
    for key in (keys[rows.kind[-1]] for rows in files if rows.cut_short):
        wholes = [whole for whole in sorted(counts) if is_cut_short(key, whole)]
        if wholes and counts[key] == 1:
            originals[key] = max(wholes, key=counts.__getitem__)
            damaged.add(key)
    likely = [
        written[originals[key]] if key in originals else kind.label
        for key, kind in zip(keys, kinds, strict=True)
    ]
    garbled = np.array([is_garbled(kind.label + kind.person) for kind in kinds])
    return likely, garbled | np.array([key in damaged for key in keys])

"""A table with a row for each activity, as a diary, a care app or a medicines chart exports it.

start,end,activity,status                           Reminded;Name;Dosage;Taken
2025-06-02 08:04,2025-06-02 08:06,Medication,Given  6/2/25 8:04 AM;Metformin;1;6/2/25 8:06 AM
"""

import re
from dataclasses import dataclass

from shvis_report.errors import LogError
from shvis_report.model.vocabulary.activities import meaning_of
from shvis_report.model.vocabulary.emergencies import is_emergency
from shvis_report.reading import columns, outcomes
from shvis_report.reading.cells import SPACES
from shvis_report.reading.columns import heading_is
from shvis_report.reading.layout import EXPECTED, Entry, Layout, Row
from shvis_report.reading.sample import Sample

_ZONE = re.compile(
    r"(Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific|US|Etc)/.+|(UTC|GMT)[+\d:-]*"
)


@dataclass(frozen=True)
class _Columns:
    label: int
    person: int | None
    medicine: int | None
    dose: int | None
    answers: dict[int, str]  # the outcome columns, with their headings
    notes: dict[int, str]
    is_chart: bool  # every row is a dose
    width: int
    spill: str | None  # what joins a line's spare cells to its label, if they can belong nowhere else

    def entry_of(self, cells: Row) -> Entry:
        if self.spill is not None:
            words = slice(self.label, self.label + 1 + len(cells) - self.width)
            cells[words] = [self.spill.join(filter(None, cells[words]))]
        person, medicine, dose = (
            "" if at is None else cells[at] for at in (self.person, self.medicine, self.dose)
        )
        label = cells[self.label] or medicine
        answers = [(heading, outcomes.as_answer(cells[column])) for column, heading in self.answers.items()]
        notes = [(heading, cells[column]) for column, heading in self.notes.items() if cells[column]]
        is_dose = self.is_chart or outcomes.is_named(medicine) or outcomes.is_named(dose)
        return Entry(
            label,
            person,
            answers=tuple(answers),
            refusal=outcomes.refusal_in(notes, label, is_dose),
            emergency=outcomes.emergency_in([*((h, cells[c]) for c, h in self.answers.items()), *notes]),
            dose="named" if label == medicine else "beside" if is_dose else "",
        )


def layout_of(sample: Sample) -> Layout:
    """What is in no other format is in this one or none, so it raises LogError."""
    times = sample.time_columns()
    timed = {*times.start, *times.end, *times.planned, times.duration}
    headings = {c: heading for c, heading in sample.headings.items() if c not in timed}
    answers = {c: heading for c, heading in headings.items() if columns.names_an_outcome(heading)}
    medicine, dose = (next(iter(sample.named(role)), None) for role in ("medicine", "dose"))
    has_doses = dose is not None or any(heading_is(each, columns.TAKEN) for each in sample.headings.values())
    label = _label_column(sample, medicine, {*answers, dose, times.duration})
    is_sure = label in (medicine, *sample.named("label"))
    # With no more to go on, a row with one time may as well be a sensor's or an alert.
    if not (times.has_length or is_sure or has_doses or answers or _are_activities(sample, label)):
        raise LogError(f"Its lines have one time, and no column names an activity or a sensor. {EXPECTED}")
    person = next(iter(sample.named("person", label)), None)
    notes = {
        column: heading
        for column, heading in headings.items()
        if column not in (label, *answers) and (heading_is(heading, columns.NOTES) or is_emergency(heading))
    }
    is_chart = label == medicine or (has_doses and not is_sure)
    if sample.splitter.separator == SPACES:  # an empty cell would move the others
        answers, notes = {}, {}
    if times.planned:  # the reader puts in its cell whether the time was recorded
        answers[times.start[-1]] = sample.heading(times.start[-1])
    width = max(times.width, max(label, *sample.headings, 0) + 1)
    spill = _spill(sample, label, person, width) if label >= times.width else None
    table = _Columns(label, person, medicine, dose, answers, notes, is_chart, width, spill)
    used = {label, person, medicine, dose, *answers, *notes, width - 1} - {None}
    return Layout(
        "table of intervals" if times.has_length else "table of timed entries",
        sample.splitter,
        sample.header,
        times,
        frozenset(column for column in used if column in answers or column not in timed),  # type: ignore[misc]
        table.entry_of,
        fit=(len(sample.cells(label)), sample.header is not None),
    )


def _label_column(sample: Sample, medicine: int | None, taken: set[int | None]) -> int:
    """The surest column that is in use. An empty Task beside a full Description is not."""
    sure = sample.named("label")
    named = [*sure, *([] if medicine is None else [medicine]), *sample.named("vague label", *taken)]
    if in_use := [*filter(sample.is_filled, named), *filter(sample.cells, sure)]:
        return in_use[0]
    known = taken | {c for role in ("person", "sensor", "room", "value") for c in sample.named(role)}
    worded = [column for column in sample.others if column not in known and _may_be_labels(sample, column)]
    # With white space between cells, the words after the last time are all one label.
    if sample.splitter.separator == SPACES and sample.header is None and worded:
        worded = worded[:1] if worded[0] >= sample.time_columns().width else worded
    if len(worded) != 1:
        cause = "It is not clear which column holds the labels" if worded else "It has no activity column"
        raise LogError(f"{cause}. Expected a header that names the columns start, end and activity.")
    return worded[0]


def _may_be_labels(sample: Sample, column: int) -> bool:
    heading = sample.heading(column)
    if heading_is(heading, columns.NOTES):
        return sample.is_filled(column) and _are_activities(sample, column)
    is_aside = heading_is(heading, columns.ASIDE) or all(map(_ZONE.fullmatch, sample.cells(column)))
    return sample.is_worded(column) and not is_aside


def _are_activities(sample: Sample, column: int) -> bool:
    """Whether most cells are short, and known to the vocabulary."""
    cells = sample.cells(column)
    return 2 * sum(len(cell.split()) <= 3 and bool(meaning_of(cell).family) for cell in cells) > len(cells)


def _spill(sample: Sample, label: int, person: int | None, width: int) -> str | None:
    """As in "Medication, refused", typed without quotes. Not if notes or an outcome could spill as well."""
    if sample.splitter.aligned:
        return " " if sample.splitter.separator == SPACES else None
    has_notes = not set(range(label + 1, width)) <= {person}
    has_unnamed_column = 2 * sum(len(row) > width for row in sample.rows) > len(sample.rows)
    return None if has_notes or has_unnamed_column else f"{sample.splitter.separator.strip()} "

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
from shvis_report.reading.labels import LONGEST_NAME
from shvis_report.reading.layout import EXPECTED, Entry, Layout, Row
from shvis_report.reading.sample import Sample

_ZONE = re.compile(
    r"(Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific|US|Etc)/.+|(UTC|GMT)[+\d:-]*"
)
_A_DOSE = "Medication"  # where a column only says whether one was taken
_MARKED = "Given"  # what a column headed by a medicine's name asks


@dataclass(frozen=True)
class _Columns:
    roles: dict[str, int]  # of label, person, medicine, dose and category, those that there are
    answers: dict[int, str]  # the outcome columns, with their headings
    doses: dict[int, str]  # those of them that ask about a dose, whatever the row is about
    charted: dict[int, str]  # columns headed by a medicine's name, in which its doses are marked
    notes: dict[int, str]
    is_chart: bool  # every row is a dose
    width: int
    spill: str | None  # what joins a line's spare cells to its label, if they can belong nowhere else

    def entry_of(self, cells: Row) -> Entry:
        if self.spill is not None:
            words = slice(self.roles["label"], self.roles["label"] + 1 + len(cells) - self.width)
            cells[words] = [self.spill.join(filter(None, cells[words]))]
        said = dict.fromkeys(["person", "medicine", "dose", "category"], "")
        said["label"] = "" if self.charted else _A_DOSE
        said |= {role: cells[column] for role, column in self.roles.items()}
        label, person, medicine = said["label"] or said["medicine"], said["person"], said["medicine"]
        if len(label) > LONGEST_NAME:  # too long for a label, but an emergency in it must not be lost
            label = outcomes.emergency_in([("", label)]) or label
        if outcomes.is_named(medicine) and _is_medication(label):  # two in one minute are no repeated line
            label = medicine
        notes = [(heading, cells[column]) for column, heading in self.notes.items() if cells[column]]
        answers, doses = (
            tuple((heading, outcomes.as_answer(heading, cells[column])) for column, heading in each.items())
            for each in (self.answers, self.doses)
        )
        has_dose = self.is_chart or outcomes.is_named(said["dose"]) or _is_medication(said["category"])
        entry = Entry(label, person, answers=answers)
        also = [
            Entry(name, person, answers=((_MARKED, mark),), settled="medication")
            for column, name in self.charted.items()
            if (mark := outcomes.as_answer(name, cells[column]))
        ]
        if label == medicine != "" or _is_medication(label) or (has_dose and not meaning_of(label).family):
            entry = entry._replace(answers=answers + doses, settled="medication")
        elif outcomes.is_named(medicine) or any(cell for _, cell in doses):
            name = medicine if outcomes.is_named(medicine) else _A_DOSE
            dose = Entry(name, person, answers=doses or answers, settled="medication")
            also.append(dose._replace(refusal=outcomes.refusal_as_label(label)))
        told = [(heading, cells[column]) for column, heading in self.answers.items()] + notes
        if (emergency := outcomes.emergency_in(told)) and not is_emergency(label):
            also.append(Entry(emergency, person, settled="emergency"))
        refusal = outcomes.refusal_in(notes, entry.settled or meaning_of(label).family)
        return entry._replace(refusal=refusal, also=tuple(also))


def layout_of(sample: Sample) -> Layout:
    """What is in no other format is in this one or none, so it raises LogError."""
    times = sample.time_columns()
    timed = {*times.start, *times.end, *times.planned, times.duration}
    headings = {c: sample.heading(c) for c in sorted({*sample.others, *sample.headings}) if c not in timed}
    medicines = [c for c in headings if heading_is(headings[c], columns.DOSE_GIVEN)] + sample.named(
        "medicine"
    )
    doses = {c: headings[c] for c in medicines if _asks_about_doses(sample, c)}
    suited = {"medicine": [c for c in medicines if c not in doses], "dose": sample.named("dose", *medicines)}
    roles = {role: found[0] for role, found in suited.items() if found}
    charted = {c: headings[c] for c in headings if c not in medicines and _charts_a_medicine(sample, c)}
    medicines += charted
    answers = {c: headings[c] for c in headings if c not in medicines and _holds_outcomes(sample, c, roles)}
    has_doses = "dose" in roles or any(heading_is(each, columns.TAKEN) for each in sample.headings.values())
    roles |= _label_columns(
        sample, roles, {*answers, *medicines, *roles.values(), times.duration}, bool(doses or charted)
    )
    label = roles.get("label", max(doses | charted, default=0))
    is_sure = label in (*medicines, *sample.named("label"))
    # With no more to go on, a row with one time may as well be a sensor's or an alert.
    if not (times.has_length or is_sure or has_doses or answers or sample.are_activities(label)):
        raise LogError(f"Its lines have one time, and no column names an activity or a sensor. {EXPECTED}")
    if people := sample.named("person", *roles.values()):
        roles["person"] = people[0]
    notes = {
        column: heading
        for column, heading in headings.items()
        if column not in (*roles.values(), *answers)
        and (heading_is(heading, columns.NOTES) or is_emergency(heading))
    }
    if sample.splitter.separator == SPACES:  # an empty cell would move the others
        answers, notes = {}, {}
    if times.planned:  # the reader puts in its cell whether the time was recorded
        answers[times.start[-1]] = sample.heading(times.start[-1])
    used = frozenset({*roles.values(), *answers, *doses, *charted, *notes})
    width = max(times.width, max(*used, *sample.headings, 0) + 1)
    spill = _spill(sample, roles, width) if roles.get("label", 0) >= times.width else None
    is_chart = has_doses and not is_sure and "category" not in roles
    return Layout(
        "table of intervals" if times.has_length else "table of timed entries",
        sample.splitter,
        sample.header,
        times,
        used | ({width - 1} - timed),
        _Columns(roles, answers, doses, charted, notes, is_chart, width, spill).entry_of,
        fit=(len(sample.cells(label)), sample.header is not None),
    )


def _asks_about_doses(sample: Sample, column: int) -> bool:
    """Under "Medication" or "Meds given" may stand the medicines' names, or whether they were taken."""
    heading, cells = sample.heading(column), sample.cells(column)
    has_names = any(len(cell) > 3 for cell in cells) and heading_is(heading, columns.TAKEN)
    return outcomes.are_outcomes(cells) or (columns.names_an_outcome(heading) and not has_names)


def _charts_a_medicine(sample: Sample, column: int) -> bool:
    heading = sample.heading(column)
    is_a_name = _is_medication(heading) and not columns.is_known(heading)
    return is_a_name and not columns.names_an_outcome(heading) and outcomes.are_outcomes(sample.cells(column))


def _holds_outcomes(sample: Sample, column: int, roles: dict[str, int]) -> bool:
    """By its heading or, where that says nothing, by words such as "Given" and "Refused"."""
    heading, cells = sample.heading(column), sample.cells(column)
    if columns.names_an_outcome(heading) or (
        roles and heading.lower() == "code" and len(max(cells, key=len, default="")) <= 2
    ):
        return True
    is_its_own = len(sample.others) > 1 and (bool(heading) or sample.is_filled(column))  # not a label's spill
    is_other = (
        columns.is_known(heading) or heading_is(heading, columns.NOTES) or heading_is(heading, columns.ASIDE)
    )
    return not is_other and is_its_own and outcomes.are_outcomes(cells, in_words=True)


def _label_columns(
    sample: Sample, roles: dict[str, int], taken: set[int | None], is_optional: bool
) -> dict[str, int]:
    """The surest column that is in use, as an empty Task beside a full Description is not."""
    sure, vague = sample.named("label"), list(filter(sample.is_filled, sample.named("vague label", *taken)))
    medicine = [roles["medicine"]] if "medicine" in roles else []
    if named := [*filter(sample.is_filled, sure + medicine), *vague, *filter(sample.cells, sure)]:
        # A person does many things, so a Name that is always of one Type is that of a drug or a task.
        names = [c for c in sample.named("person", named[0]) if c in vague and named[0] in vague]
        if names and sample.decides(names[0], named[0]) and len(set(sample.cells(named[0]))) > 1:
            return {"label": names[0], "category": named[0]}
        return {"label": named[0]}
    known = taken | {c for role in ("person", "sensor", "room", "value") for c in sample.named(role)}
    worded = [column for column in sample.others if column not in known and _may_be_labels(sample, column)]
    # With white space between cells, the words after the last time are all one label.
    if sample.splitter.separator == SPACES and sample.header is None and worded:
        worded = worded[:1] if worded[0] >= sample.time_columns().width else worded
    if len(worded) != 1 and not is_optional:
        cause = "It is not clear which column holds the labels" if worded else "It has no activity column"
        raise LogError(f"{cause}. Expected a header that names the columns start, end and activity.")
    return {"label": worded[0]} if len(worded) == 1 else {}


def _may_be_labels(sample: Sample, column: int) -> bool:
    heading = sample.heading(column)
    if heading_is(heading, columns.NOTES):
        return sample.is_filled(column) and sample.are_activities(column)
    is_aside = heading_is(heading, columns.ASIDE) or all(map(_ZONE.fullmatch, sample.cells(column)))
    return sample.is_worded(column) and not is_aside


def _is_medication(label: str) -> bool:
    return meaning_of(label).family == "medication"


def _spill(sample: Sample, roles: dict[str, int], width: int) -> str | None:
    """As in "Medication, refused", typed without quotes. Not if notes or an outcome could spill as well."""
    if sample.splitter.aligned:
        return " " if sample.splitter.separator == SPACES else None
    has_notes = not set(range(roles["label"] + 1, width)) <= {roles.get("person")}
    has_unnamed_column = 2 * sum(len(row) > width for row in sample.rows) > len(sample.rows)
    return None if has_notes or has_unnamed_column else f"{sample.splitter.separator.strip()} "

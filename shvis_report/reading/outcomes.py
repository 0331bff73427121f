"""Whether each row of a table counts as done, going by its outcome columns and how they are filled in.

The vocabulary knows what words mean. What an empty cell or an "x" means, only its whole column shows.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from shvis_report.model.settings import Family, Outcomes
from shvis_report.model.vocabulary.activities import meaning_of
from shvis_report.model.vocabulary.emergencies import is_emergency
from shvis_report.model.vocabulary.outcomes import Outcome, asks_the_opposite, denies, outcome_of
from shvis_report.model.vocabulary.words import any_of, clauses_of, words_of
from shvis_report.reading.columns import AMOUNT_TAKEN, TAKEN, heading_is
from shvis_report.reading.times import CLOCK, DATE

YES, NO = "yes", "no"
LONGEST_WORDS = 80
# A column in which fewer rows than this say "done", and none in one word, is kept for exceptions.
SELDOM = 0.1
FEW = 3  # so many rows may all say no and mean it

_EMPTY = re.compile(r"[\s_.–—-]*|n/?a|nan|null", re.I)
_ONLY_A_TIME = re.compile(rf"({DATE}[t, ]*)?(?=\d+(:|.* ?[ap])){CLOCK}", re.I)
_AMOUNT = re.compile(r"(\d[\d.,]*) ?(m[cl]?g?|g|i?u|units?|tab\w*|pills?|caps\w*|puffs?|drops?)?", re.I)
_BARE = re.compile(r"\W*|y|yes|true|n|no|false|x|[01]([.,]0+)?|ja|nein|oui|non", re.I)
_DEED = any_of("taken|given|administered|eaten|done|completed")
_DEED_OR_REFUSAL = any_of(_DEED.pattern, "refused|declined|missed|skipped")
_REFUSAL = re.compile(
    r"((resident|client|she|he) )?((refused|declined)( (it|them|again|today|to take( it| them)?))?"
    r"|not (taken|given|eaten)|spat (it |them )?out|out of stock|missed|skipped|omitted|withheld)"
)
_WATCHED: tuple[Family, ...] = ("medication", "meals")

Answer = tuple[str, str]  # a column's heading, and a row's cell in it


class Verdict(NamedTuple):
    outcome: Outcome
    words: str = ""  # why it does not count, for readers
    is_bare: bool = False  # the cell was only a no, or was empty

    def label_for(self, name: str) -> str:
        """As "Pills missed", "Pills refused" or "Pills: out of stock"."""
        if self.is_bare and self.outcome == "not_done":
            return f"{name} missed"
        return (
            f"{name} {self.words}"
            if re.fullmatch(r"[a-z]+ed", self.words) and self.outcome == "not_done"
            else f"{name}: {self.words}"
        )


class Row(NamedTuple):
    activity: str
    family: Family | None
    answers: tuple[Answer, ...]
    times: int


def as_answer(heading: str, cell: str) -> str:
    """A time under "Taken" says yes, as does any amount but none under "Units given"."""
    if (amount := _AMOUNT.fullmatch(cell)) and heading_is(heading, AMOUNT_TAKEN):
        return YES if amount[1].strip("0.,") else NO
    return "" if _EMPTY.fullmatch(cell) else YES if _ONLY_A_TIME.fullmatch(cell) else _shortened(cell)


def is_named(cell: str) -> bool:
    """Whether a cell of a medicine or dose column holds one."""
    return not _EMPTY.fullmatch(cell) and outcome_of(cell, Outcomes()) != "not_done" and cell.lower() != YES


def emergency_in(cells: Iterable[Answer]) -> str:
    """The words that tell of one: a cell's own, or those of a heading such as "Fall?" over a yes."""
    for heading, cell in cells:
        if cell and _BARE.fullmatch(cell) and is_emergency(heading) and _is_marked(cell):
            return heading.strip("? ")
        if cell and is_emergency(cell):
            sentences = filter(is_emergency, re.split(r"(?<=[.!;])\s", cell))
            return _shortened(next(sentences, cell).rstrip(".;"))
    return ""


def are_outcomes(cells: Sequence[str], in_words: bool = False) -> bool:
    """Whether most cells say done or not done and no more. A bare yes or no may answer any question."""
    short = [
        cell for cell in cells if not meaning_of(cell).family and not (in_words and _BARE.fullmatch(cell))
    ]
    known = [cell for cell in short if len(cell.split()) <= 3 and outcome_of(cell, Outcomes()) != "unknown"]
    return 2 * len(known) > len(cells) and (
        not in_words or any(map(_DEED_OR_REFUSAL.search, map(words_of, known)))
    )


def refusal_in(notes: Iterable[Answer], family: Family | None) -> str:
    """Notes are of anything, so only one that opens by saying so keeps a dose or a meal from counting."""
    for _, note in notes:
        opening = next(iter(clauses_of(note)), "") if family in _WATCHED else ""
        says_so = _REFUSAL.fullmatch(opening) or (family == "medication" == meaning_of(opening).undone)
        if says_so and outcome_of(note, Outcomes(), family) == "not_done":
            return _shortened(opening)
    return ""


def refusal_as_label(label: str) -> str:
    """As "Skipped" or "Meds refused" is beside a medicine's name. "Lunch refused" says nothing of a dose."""
    meaning = meaning_of(label)
    if meaning.undone == "medication":
        return meaning.outcome
    is_about_nothing_else = not meaning.family and not meaning.undone
    return _in_a_sentence(label) if is_about_nothing_else and denies(label) else ""


def verdicts_on(rows: Sequence[Row], settled: Outcomes) -> list[list[Verdict]]:
    """For each row, what each of its outcome columns says."""
    columns: defaultdict[tuple[str, str, Family | None], Counter[str]] = defaultdict(Counter)
    for row in rows:
        for heading, cell in row.answers:
            columns[heading, row.activity, row.family][cell] += row.times
    judged = {key: _judge_column(key[0], key[2], cells, settled) for key, cells in columns.items()}
    return [
        [judged[heading, row.activity, row.family][cell] for heading, cell in row.answers] for row in rows
    ]


def _judge_column(
    heading: str, family: Family | None, cells: Counter[str], settled: Outcomes
) -> dict[str, Verdict]:
    """`cells` are one activity's, with how often each occurs."""
    if asks_the_opposite(heading):
        return {cell: _opposite(heading, cell, settled) for cell in cells}
    said = {cell: outcome_of(cell, settled, family) for cell in cells if cell}
    done = [cell for cell in said if said[cell] == "done" and cells[cell]]
    # Beside ticks an x is a cross, and by itself a tick.
    crossed: Outcome = "not_done" if done else "done"
    said |= {cell: crossed for cell in said if cell.lower() == "x" and said[cell] == "unknown"}
    done = [cell for cell in said if said[cell] == "done" and cells[cell]]
    mostly_empty = 2 * cells[""] >= cells.total()
    if family not in _WATCHED and not mostly_empty and all(said[c] == "unknown" for c in said if cells[c]):
        return dict.fromkeys(cells, Verdict("done"))  # it describes, as "120/80" does a blood pressure
    # A label of no known family may be a drug's name.
    only_noes = all(not cell or (_BARE.fullmatch(cell) and said[cell] == "not_done") for cell in +cells)
    if (
        only_noes
        and cells.total() > FEW
        and family not in ("medication", None)
        and heading_is(heading, TAKEN)
    ):
        return dict.fromkeys(cells, Verdict("done"))  # a program's default in a column that is for doses
    deed = next(iter(_DEED.findall(words_of(heading))), "done")
    verdicts = {
        cell: Verdict(outcome, f"not {deed}", is_bare=True)
        if outcome == "not_done" and _BARE.fullmatch(cell)
        else Verdict(outcome, _in_a_sentence(cell))
        for cell, outcome in said.items()
    }
    says_done = sum(map(cells.__getitem__, done)) >= SELDOM * cells.total() or any(" " not in c for c in done)
    is_for_exceptions = mostly_empty and not (done and says_done)
    return verdicts | {
        "": Verdict("done") if is_for_exceptions else Verdict("unknown", f"not marked as {deed}", True)
    }


def _opposite(heading: str, cell: str, settled: Outcomes) -> Verdict:
    """Under "Refused?" or "Reason not given", anything but a no says that it was not done."""
    if not cell or (_BARE.fullmatch(cell) and not _is_marked(cell)) or cell.lower() in ("none", "nil"):
        return Verdict("done")
    if _BARE.fullmatch(cell):
        return Verdict("not_done", re.sub(r"^(was|is) | (y n|yes no|at|time)$", "", words_of(heading)))
    is_settled = outcome_of(cell, settled) == "done" != outcome_of(cell, Outcomes())
    return Verdict("done" if is_settled else "not_done", _in_a_sentence(cell))


def _is_marked(cell: str) -> bool:
    return outcome_of(cell, Outcomes()) != "not_done" or cell in "✗✘✕✖❌"


def _shortened(cell: str) -> str:
    words = " ".join("".join(letter if letter.isprintable() else " " for letter in cell).split())
    return words if len(words) <= LONGEST_WORDS else f"{words[:LONGEST_WORDS].rsplit(maxsplit=1)[0]}…"


def _in_a_sentence(cell: str) -> str:
    """Codes and initials keep their capitals."""
    words = " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", cell).split())
    return words if len(words) <= 3 and words.isupper() else words.lower()

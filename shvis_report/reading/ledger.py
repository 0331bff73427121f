"""Where every line went. Lines are numbered from 0 through all the files of one home."""

from enum import Enum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shvis_report.model.recording import LineProblem, LogAccount

LINES_LISTED = 10


class Damage(Enum):
    """Why a line was set aside."""

    NO_TIME = "Its date or time cannot be read"
    LATER = "Later than the time of the report"
    FAR_DATE = "Dated far from the lines around it"
    NO_LABEL = "Has no activity label"
    BAD_LABEL = "Its label is cut short or garbled"
    BAD_VALUE = "Its sensor or value cannot be read"
    REPEAT = "Repeats another line"
    OVERLAP = "Already recorded in another file"
    REVERSED = "Ends before it starts"
    NO_END = "A begin with no end"
    NO_BEGIN = "An end with no begin"
    OUTAGE = "Begin and end lie either side of an outage"
    TOO_LONG = "Lasts for days, while the same activity starts again"
    STUCK = "From a sensor that was stuck"


class Repair(Enum):
    """What was put right in a line that was used."""

    LABEL_KEPT = "Its sensor was stuck or unreadable, but its label was used"
    CLOCK_JUMP = "The clock jumps back here; the events were put in order"
    CLOCK_CHANGE = "Ends after the clocks went back; its real length was kept"


class Ledger:
    def __init__(self) -> None:
        self.line_count = 0
        self._files: list[tuple[str, str, int]] = []
        self._entries: list[tuple[Damage | Repair, ArrayLike]] = []

    def add_file(self, name: str, form: str, line_count: int) -> None:
        self._files.append((name, form, self.line_count))
        self.line_count += line_count

    def note(self, reason: Damage | Repair, lines: ArrayLike) -> None:
        self._entries.append((reason, lines))

    def file_of(self, lines: ArrayLike) -> NDArray[np.intp]:
        return np.searchsorted([first for _, _, first in self._files], np.asarray(lines), side="right") - 1

    def accounts(self) -> tuple[LogAccount, ...]:
        """Each line counts once: under the first damage noted, or else the first repair."""
        reasons: list[Damage | Repair] = [*Damage, *Repair]
        verdicts = np.zeros(self.line_count, np.uint8)
        by_priority = sorted(self._entries, key=lambda entry: isinstance(entry[0], Repair))
        for reason, lines in reversed(by_priority):
            verdicts[np.asarray(lines, np.int64)] = reasons.index(reason) + 1
        by_file = np.split(verdicts, [first for _, _, first in self._files[1:]])
        accounts = []
        for (name, form, _), own in zip(self._files, by_file, strict=True):
            noted = np.flatnonzero(own)
            notes = {}
            for code in np.unique(own[noted]):
                lines = noted[own[noted] == code] + 1
                reason = reasons[code - 1]
                notes[reason] = LineProblem(
                    reason.value, len(lines), tuple(lines[:LINES_LISTED].tolist()), reason != Damage.LATER
                )
            set_aside = tuple(note for reason, note in notes.items() if isinstance(reason, Damage))
            repaired = tuple(note for reason, note in notes.items() if isinstance(reason, Repair))
            used = len(own) - sum(note.count for note in set_aside)
            accounts.append(LogAccount(name, form, len(own), used, set_aside, repaired))
        return tuple(accounts)

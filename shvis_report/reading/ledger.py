"""Where every line went. Lines are numbered from 0 through all the files of one home."""

from collections import defaultdict
from dataclasses import replace
from enum import Enum
from itertools import chain, islice, pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shvis_report.model.recording import LineProblem, LogAccount

LINES_LISTED = 10


class Damage(Enum):
    """Why a line was set aside."""

    NO_TIME = "Its date or time cannot be read"
    LATER = "Later than the time of the report"
    FUTURE = "Dated in the future"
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


class Repair(Enum):
    """What was put right in a line that was used."""

    LABEL_KEPT = "Its sensor or value was unreadable, but its label was used"
    CLOCK_JUMP = "The clock jumps back here; the events were put in order"
    CLOCK_CHANGE = "Ends after the clocks went back; its real length was kept"


class Ledger:
    def __init__(self) -> None:
        self.line_count = 0
        self._files: list[tuple[LogAccount, int]] = []
        self._entries: list[tuple[Damage | Repair, ArrayLike]] = []

    def add_file(self, name: str, form: str, line_count: int, encoding: str = "") -> None:
        self._files.append(
            (LogAccount(name, form, line_count, line_count, encoding=encoding), self.line_count)
        )
        self.line_count += line_count

    def note(self, reason: Damage | Repair, lines: ArrayLike) -> None:
        self._entries.append((reason, lines))

    def file_of(self, lines: ArrayLike) -> NDArray[np.intp]:
        return np.searchsorted([first for _, first in self._files], np.asarray(lines), side="right") - 1

    def accounts(self) -> tuple[LogAccount, ...]:
        """Each line counts once: under the first damage noted, or else the first repair."""
        reasons: list[Damage | Repair] = [*Damage, *Repair]
        verdicts = np.zeros(self.line_count, np.uint8)
        by_priority = sorted(self._entries, key=lambda entry: isinstance(entry[0], Repair))
        for reason, lines in reversed(by_priority):
            verdicts[np.asarray(lines, np.int32)] = reasons.index(reason) + 1
        by_file = np.split(verdicts, [first for _, first in self._files[1:]])
        accounts = []
        for (account, _), own in zip(self._files, by_file, strict=True):
            # Neighbours with one verdict are one stretch, so that a million later lines cost nothing.
            edges = np.flatnonzero(np.diff(own, prepend=np.uint8(0), append=np.uint8(0)))
            stretches = defaultdict(list)
            for first, stop in pairwise(edges.tolist()):
                stretches[own[first]].append(range(first + 1, stop + 1))
            noted = [(reasons[code - 1], tuple(stretches[code])) for code in sorted(stretches) if code]
            set_aside = tuple(_problem(*each) for each in noted if isinstance(each[0], Damage))
            repaired = tuple(_problem(*each) for each in noted if isinstance(each[0], Repair))
            used = len(own) - sum(problem.count for problem in set_aside)
            accounts.append(replace(account, lines_used=used, set_aside=set_aside, repaired=repaired))
        return tuple(accounts)


def _problem(reason: Damage | Repair, stretches: tuple[range, ...]) -> LineProblem:
    first = tuple(islice(chain(*stretches), LINES_LISTED))
    return LineProblem(reason.value, sum(map(len, stretches)), first, reason != Damage.LATER, stretches)

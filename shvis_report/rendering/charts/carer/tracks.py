"""Tracks: strips that lay stretches of time along a clock, and stretch to any width.

Only numbers and our own words go into this markup. Names stay in the templates, which escape them.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from shvis_report.model.spans import Bools, Floats, Ints, counting_from, minutes_after
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.wording import clock

Stretch = tuple[int, int]  # in minutes after a date's midnight


@dataclass(frozen=True)
class Clock:
    """The hours that a set of tracks shares, in minutes after a date's midnight."""

    opens: int
    closes: int

    @classmethod
    def of(cls, opens: float, closes: float) -> "Clock":
        return cls(math.floor(opens), math.ceil(closes))

    def track(self, paths: str, height: int = 10, kind: str = "track") -> Markup:
        return Markup(
            f'<svg class="{kind}" viewBox="{self.opens} 0 {self.closes - self.opens} {height}" '
            f'preserveAspectRatio="none" aria-hidden="true">{paths}</svg>'
        )

    def backdrop(self, paths: str = "") -> Markup:
        """What lies behind all the tracks: `paths`, under a line at each of the labelled hours."""
        lines = "".join(f"M{minute} 0v10" for minute in self._marks())
        return self.track(f'{paths}<path class="rule" d="{lines}"/>', kind="backdrop")

    def labels(self, midnights: dict[int, str] | None = None) -> Markup:
        """Every other one is left out on a phone. A midnight can bear the name of the day that it opens."""
        texts = []
        for minute in self._marks():
            name = (midnights or {}).get(minute)
            kind = "midnight" if name else "minor" if minute % (2 * self._step) else "major"
            across = 100 * (minute - self.opens) / (self.closes - self.opens)
            texts.append(f'<text class="{kind}" x="{across:.1f}%" y="13">{name or clock(minute)}</text>')
        return Markup(f'<svg class="hours" aria-hidden="true">{"".join(texts)}</svg>')

    def cut(self, start: Floats, end: Floats, days: int) -> Iterator[tuple[int, int, Stretch]]:
        """Day, position and stretch, for each day whose hours a span touches.

        Spans are in minutes after the first day's midnight.
        """
        first = np.maximum((start - self.closes) // DAY + 1, 0).astype(int)
        last = np.minimum(np.maximum(end - 1e-6 - self.opens, start - self.opens) // DAY, days - 1)
        span, day = counting_from(first, np.maximum(last.astype(int) + 1 - first, 0))
        edges = (np.floor(edge[span] - day * DAY).clip(self.opens, self.closes) for edge in (start, end))
        stretches = zip(*(edge.astype(int).tolist() for edge in edges), strict=True)
        return zip(day.tolist(), span.tolist(), stretches, strict=True)

    def by_day(self, spans: Any, dates: pd.Index) -> dict[int, list[Stretch]]:
        """The stretches of each day that has any, from pairs of times."""
        start, end = minutes_after(dates[0], spans).reshape(-1, 2).T
        found: dict[int, list[Stretch]] = {}
        for day, _, stretch in self.cut(start, end, len(dates)):
            found.setdefault(day, []).append(stretch)
        return found

    @property
    def _step(self) -> int:
        return 3 * HOUR if self.closes - self.opens > 18 * HOUR else 2 * HOUR

    def _marks(self) -> range:
        """None at the very edges, where a label would not fit."""
        return range(
            (self.opens + HOUR - 1) // self._step * self._step + self._step, self.closes - 59, self._step
        )


def bars(stretches: Iterable[Stretch], kind: str, colour: str = "", top: int = 2, height: int = 6) -> str:
    """One path for them all. Its outline keeps the briefest visible."""
    outline = "".join([f"M{start} {top}H{end}v{height}H{start}z" for start, end in stretches])
    tint = f' color="{colour}"' if colour else ""
    return f'<path class="{kind}"{tint} d="{outline}"/>' if outline else ""


def band(stretches: Iterable[Stretch], kind: str) -> str:
    """Bars of a track's whole height."""
    return bars(stretches, kind, top=0, height=10)


def runs_of(filled: Bools) -> tuple[Ints, Ints, Ints]:
    """Row, first column and the column after the last, for each run of True along a row."""
    edges = np.diff(np.pad(filled, ((0, 0), (1, 1))).view(np.int8), axis=1)
    row, column = np.nonzero(edges)
    return row[::2], column[::2], column[1::2]

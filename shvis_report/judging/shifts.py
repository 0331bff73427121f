"""Steps and slopes in one series of daily values."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from shvis_report.model.spans import Floats

MIN_LEVEL = 10  # days on each side: anything shorter is a run of odd days
MAX_SPELL = 42
SPELL_MARGIN = 0.8  # added to the threshold, as there are many more stretches to try than splits
KNOTS = 24  # places tried for the ends of a slope
SLOPE_ADVANTAGE = 2  # in residual variances: how much better than a step a slope must fit
MIN_SLOPE = 21  # days


@dataclass(frozen=True)
class Shift:
    """Positions in the series: level from `first` to `begins`, then changing until `ends`, then level."""

    first: int
    begins: int
    ends: int  # equal to `begins` for a step
    stop: int
    noticed: int

    @property
    def before(self) -> slice:
        return slice(self.first, max(self.begins, self.first + MIN_LEVEL))

    @property
    def after(self) -> slice:
        return slice(min(self.ends, self.stop - MIN_LEVEL), self.stop)


def find_shifts(values: Floats, threshold: float, spells: bool = False) -> list[Shift]:
    """Split the series where its ranks differ most, again and again, while the difference is clear.

    A few changed weeks within a long record hardly show at any one split. `spells` looks for them too.
    """

    def search(first: int, stop: int) -> Iterator[tuple[int, int, int]]:
        part = values[first:stop]
        if len(part) < 2 * MIN_LEVEL or np.ptp(part) == 0:
            return
        # Ties share the mean of their ranks.
        ordered = np.sort(part)
        ranks = (np.searchsorted(ordered, part) + np.searchsorted(ordered, part, "right")) / 2
        found = _one_shift(part, ranks, threshold) or (_spell(ranks, threshold) if spells else [])
        if found:
            yield from ((first + begins, first + ends, first + noticed) for begins, ends, noticed in found)
            yield from search(first, first + found[0][0])
            yield from search(first + found[-1][1], stop)

    found = sorted(search(0, len(values)))
    firsts = [0, *(ends for _, ends, _ in found)]
    stops = [*(begins for begins, _, _ in found), len(values)]
    return [
        Shift(firsts[at], begins, ends, stops[at + 1], noticed)
        for at, (begins, ends, noticed) in enumerate(found)
    ]


def _one_shift(values: Floats, ranks: Floats, threshold: float) -> list[tuple[int, int, int]]:
    splits = np.arange(MIN_LEVEL, len(values) - MIN_LEVEL + 1)
    contrast = _contrast(ranks, splits, np.array(len(values)))
    if contrast.max() < threshold:
        return []
    split = int(splits[contrast.argmax()])
    lengths = np.arange(split + MIN_LEVEL, len(values) + 1)
    noticed = int(lengths[np.argmax(_contrast(ranks, np.array(split), lengths) >= threshold)]) - 1
    begins, ends = _best_shape(values, split)
    return [(begins, ends, max(noticed, min(begins + MIN_LEVEL, len(values)) - 1))]


def _spell(ranks: Floats, threshold: float) -> list[tuple[int, int, int]]:
    """The steps into and out of the stretch that differs most from the rest."""
    days = len(ranks)
    if days < 3 * MIN_LEVEL:
        return []
    begins = np.arange(MIN_LEVEL, days - 2 * MIN_LEVEL + 1)[:, None]
    ends = np.minimum(begins + np.arange(MIN_LEVEL, MAX_SPELL + 1), days - MIN_LEVEL)
    total, length = np.append(0, np.cumsum(ranks - ranks.mean())), ends - begins
    contrast = np.abs(total[ends] - total[begins]) / np.sqrt(ranks.var() * length * (1 - length / days))
    if contrast.max() < threshold + SPELL_MARGIN:
        return []
    row, column = np.unravel_index(contrast.argmax(), contrast.shape)
    return [(step, step, step + MIN_LEVEL - 1) for step in (int(begins[row, 0]), int(ends[row, column]))]


def _contrast(ranks: Floats, split: np.ndarray, length: np.ndarray) -> Floats:
    """The rank-sum z between the first `split` values and the rest of the first `length`."""
    total, squares = np.cumsum(ranks), np.cumsum(ranks**2)
    mean = total[length - 1] / length
    variance = np.maximum(squares[length - 1] / length - mean**2, 1e-9)
    return np.asarray(
        np.abs(total[split - 1] - split * mean) / np.sqrt(variance * split * (1 - split / length))
    )


def _best_shape(values: Floats, split: int) -> tuple[int, int]:
    """The best step near the split, or the ends of a slope through it that fits clearly better."""
    values = np.clip(values, *np.quantile(values, [0.02, 0.98]))
    knots = np.unique(np.linspace(0, len(values), KNOTS).astype(int))
    slopes = [(a, b) for a in knots[knots < split] for b in knots[knots > split] if b - a >= MIN_SLOPE]
    near = range(max(split - MIN_LEVEL, MIN_LEVEL), min(split + MIN_LEVEL, len(values) - MIN_LEVEL) + 1)
    shapes = np.array([*zip(near, near, strict=True), *slopes])
    curves = progress(np.arange(len(values)), shapes[:, :1], shapes[:, 1:])
    curves -= curves.mean(axis=1, keepdims=True)
    explained = (curves @ values) ** 2 / (curves**2).sum(axis=1)
    residual = values.var() - explained.max() / len(values)
    explained[len(near) :] -= SLOPE_ADVANTAGE * max(residual, 1e-9)
    begins, ends = shapes[explained.argmax()]
    return int(begins), int(ends)


def progress(positions: np.ndarray, begins: np.ndarray | int, ends: np.ndarray | int) -> Floats:
    """0 before a shift and 1 after it."""
    return np.asarray(np.clip((positions - begins + 1) / (ends - begins + 1), 0, 1))

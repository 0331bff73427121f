"""One subject's features, their lasting moves, and what is usual between those."""

import numpy as np

from shvis_report.judging.features import Features, Measure
from shvis_report.judging.moves import eras_of, find_moves
from shvis_report.judging.usual import Scale, Usual, find_neighbours, usual_range
from shvis_report.model.spans import Floats


def _root(values: Floats) -> Floats:
    """Anscombe's transform, under which counts and lengths vary about as much when large as when small."""
    return np.sqrt(values + 3 / 8)


# The scale on which each measure is compared, and the least spread that it is given there.
_SCALES: dict[Measure, tuple[Scale, float]] = {
    "count": (_root, 0.1),
    "night": (_root, 0.1),
    "minutes": (_root, 0.2),
    "longest": (_root, 0.2),
    "restless": (_root, 0.2),
    "start": (np.asarray, 10),
    "end": (np.asarray, 10),
}


class Habits:
    def __init__(self, features: Features) -> None:
        self.features = features
        self.subject = features.subject
        self.moves = find_moves(features)
        self.neighbours = find_neighbours(features.typical, eras_of(self.moves, len(features.typical)))
        self._usual: dict[Measure, Usual] = {}

    def usual(self, measure: Measure) -> Usual:
        if measure not in self._usual:
            self._usual[measure] = usual_range(
                self.features.values[measure], self.neighbours, *_SCALES[measure]
            )
        return self._usual[measure]

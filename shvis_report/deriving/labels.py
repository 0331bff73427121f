"""What a log's own labels already say, so that only the rest is derived."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from shvis_report.deriving.signals import ALWAYS, NEVER, Clock, earliest_after, without
from shvis_report.deriving.track import Track
from shvis_report.model.presence import BATHROOM, KITCHEN, OUT, SLEEP
from shvis_report.model.recording import Recording
from shvis_report.model.settings import Family, Resident
from shvis_report.model.spans import Bools, Spans
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.vocabulary.activities import meanings_of

# The families of labels that stand for each derived activity. The first is the activity's own.
FAMILIES: dict[str, tuple[Family, ...]] = {
    SLEEP: ("sleep",),
    OUT: ("out", "leave", "enter"),
    BATHROOM: ("toilet", "washing"),
    KITCHEN: ("meals",),
}
WHOLE_DAY_KINDS = 3  # of those four and pastimes, labelled in a log that labels the whole day
# Labelling has stopped when the person has been about in so many hours with no label.
UNLABELLED_HOURS = {"all": 12, "one": 36}


@dataclass(frozen=True)
class Labels:
    """The resident's own logged rows."""

    rows: Spans
    family: NDArray[np.str_]  # of each row; "" if unknown
    ongoing: Bools

    @classmethod
    def of(cls, recording: Recording, settings: Resident, clock: Clock) -> "Labels":
        rows = recording.intervals
        if rows.empty:
            return cls(NEVER, np.empty(0, str), np.empty(0, bool))
        own = ~rows["guest"].to_numpy(bool)
        codes, names = pd.factorize(rows["activity"])
        meanings = meanings_of(names, settings, recording.meanings)
        family = np.array([meanings[name].family or meanings[name].undone or "" for name in names])
        spans = Spans(clock.minutes(rows["start"]), clock.minutes(rows["end"]))
        return cls(spans[own], family[codes[own]], rows["ongoing"].to_numpy(bool)[own])

    @property
    def certain(self) -> Spans:
        """When a label says what they were doing. One that never ended vouches only for its start."""
        return Spans(self.rows.start, np.where(self.ongoing, self.rows.start, self.rows.end)).joined()

    def of_families(self, *families: str) -> Spans:
        return self.rows[np.isin(self.family, families)].joined()

    def absences(self, until: float) -> Spans:
        """Time out, and from each leaving to whatever is logged next."""
        leaving = self.of_families("leave")
        following = earliest_after(self.rows.start[self.family != "leave"], leaving.end)
        return Spans.union([self.of_families("out"), Spans(leaving.start, np.minimum(following, until))])

    def left_to_derive(self, track: Track) -> dict[str, Spans]:
        """When each of the four activities is not labelled. Other rooms go by the key ""."""
        kinds = [*FAMILIES.values(), ("rest", "nap", "")]
        labelled = [self.of_families(*families) for families in kinds]
        if sum(len(spans) > 0 for spans in labelled) >= WHOLE_DAY_KINDS:
            return dict.fromkeys([*FAMILIES, ""], _unlabelled(Spans.union(labelled), track, "all"))
        left = {key: _unlabelled(spans, track, "one") for key, spans in zip(FAMILIES, labelled, strict=False)}
        return left | {"": ALWAYS}


def _unlabelled(labelled: Spans, track: Track, how_many: str) -> Spans:
    if not len(labelled):
        return ALWAYS
    gaps = without(ALWAYS, labelled)
    hours = np.flatnonzero(track.fired.any(axis=0)) * HOUR
    about = hours.searchsorted(gaps.end) - hours.searchsorted(gaps.start)
    return gaps[(about >= UNLABELLED_HOURS[how_many]) & (gaps.minutes >= DAY)]

"""What several residents' assessments say together about the system that records them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from shvis_report.model.assessment import Assessment
from shvis_report.model.wording import clock_at, short_date

FEWEST_HOMES = 3  # two can fall silent together by chance


@dataclass(frozen=True)
class Notice:
    headline: str  # short, with no full stop
    sentence: str
    residents: tuple[str, ...]  # the ids of those whom it concerns
    ongoing: bool


def notices_of(assessments: Sequence[Assessment]) -> tuple[Notice, ...]:
    """Silence in most homes at once is one fault of the system's. Each home keeps its own level."""
    homes = [one for one in assessments if one.attention != "ended"]
    silences = [
        (one.id, start.replace(tzinfo=None), end and end.replace(tzinfo=None))
        for one in homes
        for start, end in one.silences
    ]
    alarmed, notices = {one.id for one in homes if one.unaccounted_for}, []
    # The most homes are silent together just as one of them falls silent. The present comes first.
    for moment in [datetime.max, *sorted({start for _, start, _ in silences}, reverse=True)]:
        shared = [one for one in silences if one[1] <= moment and (one[2] is None or moment < one[2])]
        # A log that is only sent now and then is quiet in between, and raises no alarm by it.
        missed = [one for one in shared if one[2] or one[0] in alarmed]
        if len(missed) >= FEWEST_HOMES and 2 * len(shared) > len(homes):
            notices.append(_notice(shared, len(homes)))
            silences = [one for one in silences if one not in shared]
    return tuple(notices)


def _notice(shared: list[tuple[str, datetime, datetime | None]], homes: int) -> Notice:
    ids = tuple(resident for resident, _, _ in shared)
    which = f"all {homes} homes" if len(ids) == homes else f"{len(ids)} of {homes} homes"
    since = _moment(max(start for _, start, _ in shared))
    ends = [end for _, _, end in shared if end]
    cause = "So many at once points to the system that collects the records"
    if ends:
        sentence = f"None of them was heard from {since} to {_moment(min(ends))}. {cause}."
        return Notice(f"Nothing arrived from {which} for a time", sentence, ids, ongoing=False)
    sentence = f"None has been heard since {since}. {cause}. Until it is back, nothing is known of them."
    return Notice(f"Nothing is arriving from {which}", sentence, ids, ongoing=True)


def _moment(moment: datetime) -> str:
    return f"{short_date(moment)} {clock_at(moment)}"

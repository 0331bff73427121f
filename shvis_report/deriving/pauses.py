"""What each pause in movement was: keeping still at home, time in bed, or time out."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from shvis_report.deriving.network import Network
from shvis_report.deriving.signals import earliest_after, latest_before, within
from shvis_report.deriving.track import Track
from shvis_report.model.spans import Bools, Floats, Spans
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.vocabulary.rooms import BATHROOM, BEDROOM, KITCHEN

FITTED = Path(__file__).with_name("pauses.csv")
LOOK_AHEAD = 90  # nothing later than this after a pause bears on it, so a finished day stays as it is
LOOK_BACK = 4 * HOUR
LONGEST = 10 * HOUR  # the labelled homes have too few longer pauses to learn from


@cache
def fitted() -> Network:
    return Network.from_csv(FITTED.read_text(encoding="utf-8"))


def read_pauses(track: Track, network: Network) -> tuple[Bools, Bools]:
    """Which of the track's pauses were in bed, and which out."""
    spans, count = candidates(track), len(track.pauses)
    _, in_bed, out = network.chances(features(track, spans, spans.end == track.pauses.end[-1])).T
    is_out = (out[:count] > 0.5) | within(track.pauses.start, spans[count:][out[count:] > 0.5])
    return (in_bed[:count] > 0.5) & ~is_out, is_out


def candidates(track: Track) -> Spans:
    """Each pause, and then each run of them from door to door that only stray firings break.

    Sunlight or a heater trips a motion sensor in an empty home now and then.
    """
    pauses, last = track.pauses, track.before_pause
    first = np.append(0, last[:-1] + 1)
    doors = np.append(0, np.cumsum(track.is_door))
    has_door = doors[last + 1] > doors[first]
    is_stray = ~has_door & (last - first <= 1) & (track.time[last] - track.time[first] <= 1)
    real = np.flatnonzero(~is_stray)
    following = np.append(real[1:], len(pauses))
    runs = has_door[real] & np.append(has_door, True)[following] & (following - real > 1)
    start, end = pauses.start[real[runs]], pauses.end[following[runs] - 1]
    return Spans(np.append(pauses.start, start), np.append(pauses.end, end))


def features(track: Track, pauses: Spans, unfinished: Bools | bool = False) -> Floats:
    """A row for each pause. Of an unfinished one, nothing that follows is known."""
    columns = _features(track, pauses, np.broadcast_to(np.logical_not(unfinished), len(pauses)))
    return np.array([column for _, column in columns]).T


def names_of_features() -> tuple[str, ...]:
    empty = Track([], np.empty(0), np.empty(0, np.intp), 0)
    return tuple(name for name, _ in _features(empty, empty.pauses, np.empty(0, bool)))


def _features(track: Track, pauses: Spans, ended: Bools) -> Iterator[tuple[str, Floats]]:
    """Lengths and counts are on a log scale."""
    start, end, length = pauses.start, pauses.end, np.minimum(pauses.minutes, LONGEST)
    yield "has ended", ended.astype(float)
    yield "length", np.log1p(length)
    yield "length, if ended", np.log1p(length) * ended
    turn = 2 * np.pi / DAY * (start + length / 2)
    yield "time of day, sine", np.sin(turn)
    yield "time of day, cosine", np.cos(turn)

    bedroom, bathroom, kitchen = (track.in_room(room) for room in (BEDROOM, BATHROOM, KITCHEN))
    by_day = ~(bedroom | bathroom | track.is_door)
    places = {
        "bedroom": bedroom,
        "bathroom": bathroom,
        "kitchen": kitchen,
        "other rooms": by_day & ~kitchen,
        "outside door": track.is_door,
    }
    for place, there in places.items():
        times = track.time.compress(there)
        since = np.minimum(start - latest_before(times, start), LOOK_BACK)
        until = np.minimum(earliest_after(times, end) - end, LOOK_AHEAD)
        yield f"time since {place}", np.log1p(10 * since)
        yield f"time until {place}", np.log1p(10 * until) * ended

    moving = {
        "bedroom": _minutes(track.time.compress(bedroom)),
        "day rooms": _minutes(track.time.compress(by_day)),
    }
    for place, minutes in moving.items():
        before, after = minutes.searchsorted(start, "right"), minutes.searchsorted(end - 1, "right")
        for window in (10, 30, LOOK_AHEAD):
            yield (
                f"minutes moving in {place}, {window} before",
                np.log1p(before - minutes.searchsorted(start - window)),
            )
            yield (
                f"minutes moving in {place}, {window} after",
                np.log1p(minutes.searchsorted(end + window) - after) * ended,
            )

    elsewhere = track.time.compress(~bedroom)
    entered = np.maximum(latest_before(elsewhere, start), start - LONGEST)
    left = np.minimum(earliest_after(elsewhere, end), end + LOOK_AHEAD * ended)
    stay = np.minimum(left - entered, 2 * LONGEST)
    stirs = moving["bedroom"].searchsorted(left) - moving["bedroom"].searchsorted(entered)
    yield "length of the stay in the bedroom", np.log1p(stay)
    yield "restlessness in that stay", np.log((1 + stirs) / (1 + stay))
    yield "time since it began", np.log1p(start - entered)
    yield "time until it ends", np.log1p(left - end)

    # Between two uses of a door, an empty home has hardly any movement.
    doors, minutes = track.time.compress(track.is_door), _minutes(track.time.compress(~track.is_door))
    since = minutes.searchsorted(start, "right") - minutes.searchsorted(latest_before(doors, start))
    next_door = earliest_after(doors, end)
    until = np.where(
        next_door - end <= LOOK_AHEAD, minutes.searchsorted(next_door) - minutes.searchsorted(end - 1), 30
    )
    yield (
        "stray firings",
        np.log1p(np.maximum(minutes.searchsorted(end - 1) - minutes.searchsorted(start), 0)),
    )
    yield "minutes moving since the door", np.log1p(np.minimum(since, 30))
    yield "minutes moving until the door", np.log1p(np.minimum(until, 30)) * ended


def _minutes(times: Floats) -> Floats:
    """Each whole minute that holds one of the times."""
    minutes = np.floor(times)
    return minutes.compress(np.diff(minutes, prepend=-1) > 0)

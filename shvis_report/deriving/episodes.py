"""Time in bed, time out, visits to rooms and use of appliances."""

from collections.abc import Iterator

import numpy as np

from shvis_report.deriving.behaviour import AT_THE_DOOR
from shvis_report.deriving.blind import appliance_name
from shvis_report.deriving.health import failed, working
from shvis_report.deriving.home import Home
from shvis_report.deriving.signals import NEVER, Signal, latest_before, spans_from, without
from shvis_report.deriving.track import LONGEST_MOVEMENT, SHORTEST_PAUSE, Track, signs_of
from shvis_report.model.presence import SLEEP
from shvis_report.model.spans import Bools, Floats, Ints, Spans
from shvis_report.model.time import HOUR
from shvis_report.model.vocabulary import rooms
from shvis_report.model.vocabulary.sensors import Kind

UNPLACED = "Moving about"  # in no known room
SHORTEST_OUTING = 5
SHORTEST_SLEEP = 20
SHORTEST_IN_A_STUDIO = 3 * HOUR  # where one sensor sees both bed and chair
TURNING_OVER = 20  # the longest stir in the bedroom that is not getting up
OFF_THE_MAT = 1  # likewise on a mat
ONE_VISIT = 3  # signs in a room that are closer than this are of one visit
SHORTEST_VISIT = 1
ONE_USE = 10
LONGEST_STOP = 30  # a longer pause where nobody sits was spent somewhere that no sensor sees
LONGEST_SIT = 12 * HOUR


def time_out(home: Home, is_out: Bools) -> Spans:
    """Pauses spent out, joined across a stray firing in the empty home."""
    track, pauses = home.track, home.track.pauses
    if not track.watched:
        return NEVER  # an empty home would look like any other
    seated = [_occupied(signal, track) for signal in track.signals if signal.kind in (Kind.BED, Kind.CHAIR)]
    if seated:
        is_out = is_out & (Spans.union(seated).minutes_in(pauses) <= pauses.minutes / 2)
    doors = track.time[track.is_door]
    outings = _joined_unless(pauses[is_out], doors, longest=SHORTEST_PAUSE)
    # However it looks, nobody leaves without a door.
    left = outings.start - latest_before(doors, outings.start) <= 2 * AT_THE_DOOR
    return without(outings[left & (outings.minutes >= SHORTEST_OUTING)], home.system.down)


def time_in_bed(home: Home, in_bed: Bools, away: Spans) -> Spans:
    """By the bed mat while there is one that works, and otherwise by the pauses."""
    track, troubles = home.track, home.troubles
    mats = [signal for signal in track.signals if signal.kind == Kind.BED and signal.reports_off]
    on_mat = Spans.union(without(_occupied(mat, track), failed(mat, troubles)) for mat in mats)
    elsewhere = track.time[~track.in_room(rooms.BEDROOM)]
    pauses = track.pauses[in_bed]
    pauses = Spans(pauses.start, np.minimum(pauses.end, pauses.start + LONGEST_SIT))
    still = _joined_unless(pauses, elsewhere, longest=TURNING_OVER)
    # However it looks, the bedroom's sensor must have seen them go to bed or get up.
    nights = still.joined(TURNING_OVER)
    still = still.begun_in(nights[track.fires_around(rooms.BEDROOM, nights)])
    spells = Spans.union([without(still, working(mats, troubles)), on_mat.joined(OFF_THE_MAT)])
    # Another room's fault leaves the rows worth showing. A bedroom that was never well watched does not.
    unwatched = spans_from((each.start, each.end) for each in home.blind if each[:2] == (SLEEP, 0))
    spells = without(spells, Spans.union([away, unwatched, home.system.down]))
    # A short spell counts where it is part of a broken night.
    nights = spells.joined(TURNING_OVER)
    is_studio = not mats and track.watched <= {rooms.BEDROOM, rooms.BATHROOM}
    return spells.begun_in(nights[nights.minutes >= (SHORTEST_IN_A_STUDIO if is_studio else SHORTEST_SLEEP)])


def _occupied(mat: Signal, track: Track) -> Spans:
    time, on = mat.switches
    still_on = Spans.of(time[-1:], [track.until]) if mat.reports_off and on[-1] else NEVER
    return Spans.union([mat.held, still_on])


def _joined_unless(spans: Spans, breaks: Floats, longest: float) -> Spans:
    """One span for each run whose gaps are short and hold none of the breaks."""
    if not len(spans):
        return spans
    gaps = spans.pauses()
    broken = breaks.searchsorted(gaps.end, "right") > breaks.searchsorted(gaps.start)
    apart = broken | (gaps.minutes > longest)
    return Spans(spans.start[np.append(True, apart)], spans.end[np.append(apart, True)])


def visits(track: Track, elsewhere: Spans) -> Iterator[tuple[str, Spans]]:
    """Each room's visits, which overlap neither each other nor the time `elsewhere`."""
    taken = elsewhere
    # Brief visits to these matter, so they are placed first and never dropped.
    brief = (rooms.BATHROOM, rooms.KITCHEN)
    for room in (*brief, *(room for room in track.rooms if room and room not in brief)):
        found = _stays(track, room)
        if room in brief:
            least = np.minimum(found.start + SHORTEST_VISIT, track.until)
            found = Spans(found.start, np.maximum(found.end, least))
        found = without(found, taken)
        found = found[found.minutes > (0 if room == rooms.BATHROOM else SHORTEST_VISIT / 2)]
        if room not in brief:
            found = found[found.minutes >= ONE_VISIT]
        if len(found):
            taken = Spans.union([taken, found])
            yield room, found
    # Where no room has a visit, any sign at all is shown.
    first, last = _bursts(track, (track.room == 0) & ~track.is_door | (taken is elsewhere))
    found = _moments(track.time[first], track.time[last], track).joined(ONE_USE)
    yield UNPLACED, Spans.union([without(found, taken), found[found.minutes == 0]])


def _stays(track: Track, room: str) -> Spans:
    there = track.in_room(room)
    first, last = _bursts(track, there)
    seen, following = track.time[last], track.time.take(last + 1, mode="clip")
    stayed = following - seen <= LONGEST_SIT
    if room in rooms.PASSED_THROUGH:
        # A presence sensor gives a sign only as they come and as they go, however long they stay.
        is_presence = np.array([signal.kind == Kind.PRESENCE for signal in track.signals])
        longest = np.where(is_presence[track.sensor[last]], LONGEST_MOVEMENT, LONGEST_STOP)
        stayed = there.take(last + 1, mode="clip") & (following - seen <= longest)
    end = np.where(stayed, following, np.minimum(following, seen + SHORTEST_VISIT))
    return Spans(track.time[first], end).joined(ONE_VISIT)


def _bursts(track: Track, chosen: Bools) -> tuple[Ints, Ints]:
    """The first and last of each run of the chosen signs that no other sign or pause breaks."""
    goes_on = chosen & np.append(chosen[1:], False)
    goes_on[track.before_pause] = False
    return np.flatnonzero(chosen & ~np.append(False, goes_on[:-1])), np.flatnonzero(chosen & ~goes_on)


def appliance_use(track: Track) -> Iterator[tuple[str, Spans]]:
    starts: dict[str, list[Floats]] = {}
    for signal in track.signals:
        if signal.kind in (Kind.FRIDGE, Kind.APPLIANCE):
            starts.setdefault(appliance_name(signal), []).append(signs_of(signal, track.signals))
    for name, parts in starts.items():
        times = np.concatenate(parts)
        yield name, _moments(times, times, track).joined(ONE_USE)


def _moments(first: Floats, last: Floats, track: Track) -> Spans:
    return Spans.of(first, np.minimum(last + SHORTEST_VISIT, track.until))

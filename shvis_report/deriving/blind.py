"""When each derived activity cannot be measured, because its sensor is missing, failing or too sparse."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from shvis_report.deriving.behaviour import SHARE_OF_RETURNS
from shvis_report.deriving.health import Trouble, working
from shvis_report.deriving.signals import ALWAYS, NEVER, Signal, without
from shvis_report.deriving.track import FIRST_DAYS, LONG_PAUSE, Track
from shvis_report.model.presence import BATHROOM, KITCHEN, MOVEMENT, OUT, SLEEP
from shvis_report.model.spans import Floats, Ints, Spans, each_day
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.vocabulary import rooms
from shvis_report.model.vocabulary.sensors import MOVED_BY_A_PERSON, WATCH_A_ROOM, Kind
from shvis_report.model.wording import label_key

# In how many different hours of a day a well-placed sensor fires, at the least.
LEAST_HOURS = {rooms.BATHROOM: 3, rooms.KITCHEN: 1, rooms.BEDROOM: 1}
SHARE_OF_MOVES = 0.1  # with less lost, the count of movement still stands
HOURS_AT_HOME = 8  # with signs in fewer, a day was spent away or hardly recorded
NIGHT, LEAST_NIGHT = (-HOUR, 9 * HOUR), 2.5 * HOUR  # with less still in the bedroom, they sleep elsewhere
SETTLING_IN = 2 * DAY  # a sensor first heard later than this was fitted later


class Blind(NamedTuple):
    activity: str
    start: float
    end: float


def find_blind(track: Track, troubles: Sequence[Trouble], lapses: Spans) -> list[Blind]:
    used = [signal for signal in track.signals if signal.kind in MOVED_BY_A_PERSON and signal.ons]
    watchers = [signal for signal in used if signal.kind in WATCH_A_ROOM]
    failing = [trouble for trouble in troubles if trouble.signal.kind in MOVED_BY_A_PERSON]

    at_home = np.flatnonzero(_hours_seen(track, "") >= HOURS_AT_HOME)
    placed = {
        room: _enough_from(_hours_seen(track, room), least, at_home) for room, least in LEAST_HOURS.items()
    }

    def needs(activity: str, any_of: Sequence[Signal], well_placed: float = 0) -> Iterator[Blind]:
        from_when = max(_fitted(any_of, track), well_placed)
        if from_when:
            yield Blind(activity, 0, from_when)
        yield from _all_failing(activity, any_of, failing)

    blind: list[Blind] = []
    for room in sorted({rooms.BATHROOM, rooms.KITCHEN, *track.rooms} - {""}):
        there = [signal for signal in used if signal.room == room and signal.kind != Kind.OUTSIDE_DOOR]
        if there or room in (rooms.BATHROOM, rooms.KITCHEN):
            watching = [signal for signal in there if signal.kind in WATCH_A_ROOM]
            blind += needs(label_key(room), watching or there, placed.get(room, 0))
    mats = [signal for signal in used if signal.kind == Kind.BED and signal.reports_off]
    bedside = [signal for signal in watchers if signal.room == rooms.BEDROOM]
    if all(signal.room == rooms.BEDROOM for signal in used):
        bedside = []  # a still bedroom means little unless the rest of the home is watched
    slept_there = _enough_from(_nights_in_the_bedroom(track), LEAST_NIGHT, at_home[at_home > 0])
    blind += needs(SLEEP, mats + bedside, min(slept_there, _fitted(mats, track)))
    blind += needs(OUT, [signal for signal in used if signal.kind == Kind.OUTSIDE_DOOR and watchers])
    for trouble in failing:
        spoilt = _spoilt_by(trouble, track)
        blind += [Blind(activity, trouble.since, _mended(activity, trouble)) for activity in spoilt]
    everything = {MOVEMENT, SLEEP, OUT, *(label_key(room) for room in track.rooms if room)}
    blind += [
        Blind(key, *times) for key in everything for times in zip(lapses.start, lapses.end, strict=True)
    ]
    return sorted(set(blind))


def find_refits(track: Track, troubles: Sequence[Trouble]) -> list[tuple[float, str]]:
    """From when each activity is measured by another set of sensors: one was fitted, or given up."""
    refits = {(each.given_up, MOVEMENT) for each in troubles if _is_lost(each, track)}
    for signal in track.signals:
        # A door or a cupboard may only have gone unused until now.
        if signal.kind in (*WATCH_A_ROOM, Kind.BED) and signal.ons and (fitted := _fitted([signal], track)):
            changed = {MOVEMENT, label_key(signal.room), *_other_rooms(track)} - {""}
            if signal.room in (rooms.BEDROOM, rooms.BATHROOM):
                changed |= {SLEEP, BATHROOM}
            refits |= {(fitted, activity) for activity in changed}
    return sorted(refits)


def _is_lost(trouble: Trouble, track: Track) -> bool:
    is_gone = np.isfinite(trouble.given_up) and trouble.signal.kind in MOVED_BY_A_PERSON
    return bool(is_gone and MOVEMENT in _spoilt_by(trouble, track))


def _mended(activity: str, trouble: Trouble) -> float:
    """Movement can be learnt anew without a sensor. The rest needs another in its place."""
    return (
        min(trouble.until, trouble.given_up) if activity == MOVEMENT or trouble.successor else trouble.until
    )


def _spoilt_by(trouble: Trouble, track: Track) -> set[str]:
    """What a failing sensor makes wrong, beside its own room."""
    signal = trouble.signal
    lately = np.arange(*track.time.searchsorted([trouble.since - 7 * DAY, trouble.since], "right"))
    spoilt = {MOVEMENT} if _share(trouble, track, lately) >= SHARE_OF_MOVES else set()
    other_rooms = _other_rooms(track)
    if hides_outings(trouble, track):
        return spoilt | {OUT, *other_rooms}
    if signal.kind in (Kind.FRIDGE, Kind.APPLIANCE):
        return spoilt | {label_key(appliance_name(signal))}
    if track.watches_alone(signal):
        spoilt |= other_rooms | {MOVEMENT}
        if signal.room == rooms.BEDROOM:
            spoilt.add(BATHROOM)  # a visit in the night no longer has an end
        if signal.room == rooms.BATHROOM:
            spoilt.add(SLEEP)  # a broken night now looks whole
        watchers = [other for other in track.signals if other.kind in WATCH_A_ROOM]
        if [other for other in watchers if other.room not in (rooms.BEDROOM, rooms.BATHROOM)] == [signal]:
            spoilt |= {SLEEP, OUT}  # nothing else shows them up and at home
    return spoilt


def _other_rooms(track: Track) -> set[str]:
    """Time goes to the room where the person was last seen, so these gain what is not seen."""
    return {label_key(room) for room in track.rooms if room} - {BATHROOM, KITCHEN}


def hides_outings(trouble: Trouble, track: Track) -> bool:
    """Is it a door that they used to come home by?"""
    if trouble.signal.kind != Kind.OUTSIDE_DOOR:
        return False
    after_pause = track.before_pause[:-1][track.pauses.minutes[:-1] >= LONG_PAUSE] + 1
    return _share(trouble, track, after_pause[track.is_door[after_pause]]) >= SHARE_OF_RETURNS


def _share(trouble: Trouble, track: Track, signs: Ints) -> float:
    """Of those signs that came before the trouble, the share that were its sensor's."""
    sensor = track.sensor[signs[: signs.searchsorted(track.time.searchsorted(trouble.since, "right"))]]
    return float((sensor == track.signals.index(trouble.signal)).mean()) if len(sensor) else 1


def appliance_name(signal: Signal) -> str:
    return "Fridge" if signal.kind == Kind.FRIDGE else signal.name


def _fitted(signals: Sequence[Signal], track: Track) -> float:
    first = min((signal.time[0] for signal in signals), default=np.inf)
    return first if first - track.time[0] > SETTLING_IN else 0


def _hours_seen(track: Track, room: str) -> Ints:
    """By day, in how many of its hours the room's sensors fired; any room's for ""."""
    there = [
        room in ("", each.room) and (not room or each.kind != Kind.OUTSIDE_DOOR) for each in track.signals
    ]
    return np.asarray(track.fired[there].any(axis=0).reshape(-1, 24).sum(axis=1))


def _nights_in_the_bedroom(track: Track) -> Floats:
    """By day, the minutes of the night before that were spent still, near the bedroom's sensor."""
    still = track.pauses[track.pauses.minutes >= LONG_PAUSE]
    still = still[track.fires_around(rooms.BEDROOM, still)]
    return still.minutes_in(each_day(track.fired.shape[1] // 24, *np.add(NIGHT, track.night_shift)))


def _enough_from(daily: Floats | Ints, least: float, at_home: Ints) -> float:
    """From when a sensor shows enough to be well placed. Once it has, less is the person's own doing."""
    window = min(len(at_home), int(FIRST_DAYS / DAY))
    if window < 2:
        return 0
    enough = np.flatnonzero(np.convolve(daily[at_home], np.ones(window), "valid") >= window * least)
    if not len(enough):
        return np.inf
    return float((at_home[enough[0] + window - 1] + 1) * DAY if enough[0] else 0)


def _all_failing(activity: str, signals: Sequence[Signal], troubles: Sequence[Trouble]) -> Iterator[Blind]:
    own = [trouble for trouble in troubles if trouble.signal in signals]
    gaps = without(ALWAYS, working(signals, own)) if own else NEVER
    for start, end in zip(gaps.start, gaps.end, strict=True):
        if any(trouble.since == start for trouble in own):
            yield Blind(activity, start, end)

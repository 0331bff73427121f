"""What each pause in movement was: time in bed, time out, or keeping still at home."""

from shvis_report.deriving.signals import earliest_after, latest_before
from shvis_report.deriving.track import Track
from shvis_report.model.spans import Bools
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.vocabulary.rooms import BEDROOM


def read_pauses(track: Track) -> tuple[Bools, Bools]:
    """Which of the track's pauses were in bed, and which out."""
    pauses, doors = track.pauses, track.time[track.is_door]
    returned = earliest_after(doors, pauses.end) - pauses.end <= 1
    returned[-1] = True
    out = (pauses.start - latest_before(doors, pauses.start) <= 1.5) & returned
    at_night = (pauses.start - 9 * HOUR) % DAY >= 12 * HOUR
    there = pauses.start - latest_before(track.time[track.in_room(BEDROOM)], pauses.start) <= 1
    return at_night & there & ~out & (pauses.minutes > 10), out

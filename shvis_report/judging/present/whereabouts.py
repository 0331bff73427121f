"""Whether the person is moving, still or out, and whether anything is arriving to say so."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from shvis_report.judging.present import telling
from shvis_report.judging.present.absence import absence
from shvis_report.judging.present.explaining import explanation
from shvis_report.judging.present.situation import CURRENT, URGENT_FOR, Situation
from shvis_report.model.assessment import Attention, Reason
from shvis_report.model.presence import Stillness
from shvis_report.model.wording import clock, duration

NEVER_STILL = timedelta(hours=24)  # longer than anyone's own limit, and so in force from the first day
NO_SENSORS = timedelta(hours=6)
RESTARTING = timedelta(minutes=45)  # a system that is being updated misses a pull or two


def whereabouts(situation: Situation) -> Iterator[Reason]:
    person = absence(situation) if situation.left else _unseen(situation)
    failing_since = situation.report.recording.unreachable_since
    if person and situation.is_silent and not failing_since:
        if situation.left and person.attention in ("watch", "calm"):
            # A home that is known to be empty may have nothing to send.
            yield person.model_copy(update={"attention": "watch"})
            return
        if situation.arrived - situation.seen < CURRENT:  # the silence is that same matter
            yield person
            return
    if person:
        yield person
    if failing_since:
        yield _unreachable(situation, failing_since)
    elif situation.is_silent:
        yield _silence(situation)
    elif situation.down_since:
        yield _down(situation, situation.down_since)
    elif situation.sensors_stopped:
        yield from _diary_alone(situation, situation.sensors_stopped)


def _unseen(situation: Situation) -> Reason | None:
    seen, presence = situation.seen, situation.report.recording.presence
    lasting = [one for one in (presence.stillness if presence else ()) if one.end is None]
    if situation.is_silent or situation.sensors_stopped or situation.report.recording.unreachable_since:
        lasting = [one for one in lasting if one.confirmed]  # the rest is that silence
    if lasting:
        return _still(situation, min(lasting, key=lambda one: (not one.confirmed, one.noticed)))
    if situation.down_since:
        return None
    visited = bool((situation.visits.end > situation.minute(seen)).any())
    if (
        situation.report.recording.events is not None
        and not visited
        and situation.arrived - seen >= NEVER_STILL
    ):
        return _still(situation, Stillness("still", seen, seen + NEVER_STILL, None, ""))
    if situation.is_silent or situation.now - seen < situation.silent_after:
        return None
    others = "Only visitors have been recorded since" if visited else "The record goes on without them"
    sentence = (
        f"The resident was last recorded at {telling.stamped(seen)}. "
        f"{others}, up to {telling.stamped(situation.heard)}."
    )
    headline = f"No activity since {telling.since(seen, situation.today)}"
    return _unknown(situation, "unseen", seen, seen + situation.silent_after, "check", headline, sentence)


def _still(situation: Situation, pause: Stillness) -> Reason:
    start = max(pause.start, situation.seen) if pause.kind == "still" and not pause.stirred else pause.start
    since, then = telling.since(start, situation.today), telling.stamped(start)
    headline, seen = {
        "still": (
            f"No activity since {since}",
            f"The last activity was at {then}{telling.in_room(pause.room)}.",
        ),
        "bathroom": (
            f"In the bathroom since {since}",
            f"Went into the bathroom at {then}, and was not seen to leave.",
        ),
        "not_up": (f"Not up: in bed since {since}", f"Seems to have been in bed since {then}."),
        "stirred": (
            f"Hardly any activity since {since}",
            f"The last clear activity was at {then}{telling.in_room(pause.room)}. Since then a sensor has "
            f"fired only now and then, last at {telling.stamped(situation.seen)}.",
        ),
    }["stirred" if pause.stirred else pause.kind]
    sentences = [seen]
    if pause.usual and pause.kind == "not_up":
        sentences.append(f"Usually up at about {clock(pause.usual)}.")
    elif pause.usual:
        what = "pause" if pause.kind == "still" else "stay"
        sentences.append(f"The longest such {what} in the weeks before was {duration(pause.usual)}.")
    if not pause.confirmed:
        sentences.append("Nothing else has arrived either, so it may be the record that has stopped.")
    elif situation.heard - situation.arrived > CURRENT > situation.arrived - situation.seen:
        sentences.append("Nothing has come from this home since, although the others in its log are heard.")
    elif situation.heard > start and not pause.stirred:
        sentences.append(f"The system was still running {telling.lasting(situation.heard - start)} later.")
    if pause.may_be_out:
        sentences.append("No outside door is watched, so they may be out.")
    is_urgent = pause.confirmed and not situation.is_stale
    attention: Attention = "urgent" if is_urgent else "check"
    return _unknown(situation, "still", start, pause.noticed, attention, headline, " ".join(sentences))


def _silence(situation: Situation) -> Reason:
    heard = situation.arrived
    headline = f"Nothing has arrived since {telling.since(heard, situation.today)}"
    sentence = (
        f"The record stops at {telling.stamped(heard)}, so nothing is known of the "
        f"{telling.lasting(situation.now - heard)} since. Check on the person, and then on the system."
    )
    return _unknown(situation, "silent", heard, heard + situation.silent_after, "check", headline, sentence)


def _down(situation: Situation, since: datetime) -> Reason:
    headline = f"No sensor has been working since {telling.since(since, situation.today)}"
    sentence = (
        f"All the sensors that show the person have been unavailable since {telling.stamped(since)}, "
        "so nothing is known after that. Their hub may be off."
    )
    return _unknown(situation, "down", since, since, "check", headline, sentence)


def _diary_alone(situation: Situation, since: datetime) -> Iterator[Reason]:
    """Until it is told as a fault of the sensors, which takes a day or two."""
    presence = situation.report.recording.presence
    is_blamed = presence and any(one.kind == "quiet" and one.until is None for one in presence.faults)
    if is_blamed or not NO_SENSORS <= situation.now - since < URGENT_FOR:
        return
    headline = f"No sensor has been heard since {telling.since(since, situation.today)}"
    sentence = (
        f"The sensors’ record stops at {telling.stamped(since)}, although activities have been logged "
        "since. Until it goes on, stillness would not be noticed."
    )
    yield _unknown(situation, "down", since, since + NO_SENSORS, "check", headline, sentence)


def _unreachable(situation: Situation, failing_since: datetime) -> Reason:
    headline = f"The home cannot be reached; last heard at {telling.at(situation.heard, situation.today)}"
    sentence = (
        f"The home’s system has not answered since {telling.stamped(failing_since)}; its power or internet "
        f"may be off. Nothing is known after {telling.stamped(situation.heard)}."
    )
    reason = _unknown(situation, "unreachable", situation.heard, failing_since, "check", headline, sentence)
    return reason.model_copy(update={"can_wait": situation.now - situation.heard < RESTARTING})


def _unknown(
    situation: Situation,
    kind: str,
    start: datetime,
    noticed: datetime,
    attention: Attention,
    headline: str,
    sentence: str,
) -> Reason:
    """A matter that leaves it unknown how the person is. Even explained, it is not calm."""
    note = explanation(situation.notes, start.date(), situation.today, noticed)
    which = f"{start:%Y-%m-%dT%H:%M}"
    reason = situation.reason(
        kind, which, attention, headline, sentence, arose=noticed, day=start.date(), note=note
    )
    return reason.model_copy(update={"attention": "watch"}) if note else reason

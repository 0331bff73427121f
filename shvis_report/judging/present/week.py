"""What the week holds: emergencies, unusual days, standing matters, lasting changes and failing sensors."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from shvis_report.judging.present import explaining, telling
from shvis_report.judging.present.absence import trips
from shvis_report.judging.present.doses import dose_reasons
from shvis_report.judging.present.emergencies import emergencies
from shvis_report.judging.present.situation import Situation
from shvis_report.judging.summary import Summary, told_together
from shvis_report.model.assessment import Attention, Reason
from shvis_report.model.report import Finding
from shvis_report.model.wording import counted, listed

_OF_BEING_MISSING = ("stillness", "out_at_night", "silence", "absent", "more", "less", "late")
OUTAGE_TOLD_FOR = timedelta(days=2)
_TOLD_ELSEWHERE = ("emergency", "missed_dose", "spell")


def week_reasons(situation: Situation, week: Summary, until: datetime) -> Iterator[Reason]:
    """What follows from the person being still or out after `until` is not told again."""
    # One just before the record stopped may be why it did.
    yield from emergencies(situation, min(week.first, situation.seen.date() - timedelta(1)))
    yield from dose_reasons(situation, week, until)
    blank = [day.date for day in week.days if day.status == "no_data"]
    for day in week.days:
        for finding in day.findings:
            # Stillness was urgent while it lasted, so whoever heard of it is told how it ended.
            was_urgent = finding.kind == "stillness" and day.date >= situation.yesterday_morning.date()
            is_worth_telling = finding.alarming or was_urgent or finding.kind in ("new_label", "not_done")
            if is_worth_telling and not _is_told(situation, finding, until, blank):
                yield _finding(situation, day.date, finding)
    yield from _matters(situation, week)
    yield from _changes(situation, week)
    yield from trips(situation, week.first)
    yield from _faults(situation)
    yield from _unjudged(situation, week)


def _is_told(situation: Situation, finding: Finding, until: datetime, blank: list[date]) -> bool:
    """By another part of the assessment."""
    if finding.kind in _TOLD_ELSEWHERE or finding.window is None:
        return finding.kind in _TOLD_ELSEWHERE
    start, end = finding.window
    if finding.kind == "rule":
        return finding.subject == "out_for_hours" and start == situation.left
    if finding.kind == "silence" and (
        any(start.date() <= day <= end.date() for day in blank) or end > (situation.sensors_stopped or end)
    ):
        return True
    return finding.kind in _OF_BEING_MISSING and end > until


def _finding(situation: Situation, day: date, finding: Finding) -> Reason:
    is_new = day >= situation.yesterday_morning.date()
    # A rule can be broken twice on one date.
    hour = f"T{finding.window[0]:%H:%M}" if finding.kind == "rule" and finding.window else ""
    attention: Attention = "check" if is_new and finding.alarming else "watch"
    if finding.kind == "new_label" and not _may_be_grave(situation, finding.subject):
        attention, is_new = "calm", False
    # An amount's figures, after the colon, are left to the sentence.
    what = finding.headline.partition(": ")[0] if finding.kind in ("more", "less") else finding.headline
    return situation.reason(
        finding.kind,
        f"{finding.subject}:{day}{hour}",
        attention,
        telling.with_day(what, day, situation.today),
        f"{telling.dated(day)}: {finding.sentence}",
        arose=datetime.combine(day, time()),
        day=day,
        is_new=is_new,
        note=explaining.explanation_of(finding, day, situation.notes),
    )


def _may_be_grave(situation: Situation, label: str) -> bool:
    """A new label of the resident's, in words that we do not know. At first, though, most labels are new."""
    own = situation.logged
    return not situation.is_learning and bool(((own["activity"] == label) & (own["family"] == "")).any())


def _matters(situation: Situation, week: Summary) -> Iterator[Reason]:
    for matter in told_together(
        [one for one in situation.report.matters if one.standing or one in week.matters]
    ):
        latest = matter.last if matter.kind == "spell" else matter.noticed
        is_new = latest >= situation.yesterday_morning.date()
        has_just_stopped = matter.kind == "stopped" and matter.standing and matter.first >= week.first
        yield situation.reason(
            "resumed" if matter.kind == "stopped" and not matter.standing else matter.kind,
            f"{matter.subject}:{matter.first}",
            "check" if has_just_stopped or (is_new and matter.kind == "spell") else "watch",
            matter.headline,
            matter.sentence,
            arose=datetime.combine(latest, time()),
            day=latest,
            is_new=is_new,
            note=explaining.explanation_of_matter(matter, situation.report),
        )


def _changes(situation: Situation, week: Summary) -> Iterator[Reason]:
    for change in week.changes:
        if week.is_new(change) or week.is_moving(change):
            opening = "New lasting change" if week.is_new(change) else "Still changing"
            yield situation.reason(
                "change",
                f"{change.subject}:{change.noticed}",
                "watch",
                f"{opening}: {telling.in_sentence(change.headline)}",
                change.sentence,
                arose=datetime.combine(change.noticed, time()),
                is_new=change.noticed >= situation.yesterday_morning.date(),
                note=explaining.explanation_of_change(change, situation.notes, week.last),
            )


def _faults(situation: Situation) -> Iterator[Reason]:
    presence = situation.report.recording.presence
    for fault in presence.faults if presence else ():
        if fault.until is None and not (fault.kind == "unavailable" and situation.down_since):
            yield situation.reason(
                "sensor",
                f"{fault.sensor}:{fault.kind}:{fault.since:%Y-%m-%d}",
                "watch",
                fault.headline,
                fault.sentence,
                arose=fault.noticed,
                note=explaining.explanation(
                    situation.notes, fault.since.date(), situation.today, fault.noticed
                ),
            )


def _unjudged(situation: Situation, week: Summary) -> Iterator[Reason]:
    """Days that passed unseen, before the record resumed."""
    past = [day for day in week.days if day.date < situation.seen.date()]
    if blank := [day for day in past if day.status == "no_data"]:
        when = telling.on(blank[0].date, situation.today)
        notes = [explaining.explanation(day.notes, day.date, day.date, None) for day in blank]
        # A day on which the system was down says nothing against the person, once they are seen again.
        outages = situation.report.recording.outages
        is_over = blank[-1].date < situation.running_day - OUTAGE_TOLD_FOR and all(
            any(start.date() <= day.date <= end.date() for start, end in outages) for day in blank
        )
        yield situation.reason(
            "gap",
            blank[-1].date,
            "calm" if is_over else "watch",
            f"Nothing was recorded {when if len(blank) == 1 else 'on ' + counted(len(blank), 'day')}",
            f"Nothing was recorded on {listed([telling.dated(day.date) for day in blank])}.",
            arose=datetime.combine(blank[-1].date, time.max),
            day=blank[-1].date,
            note=notes[-1] if all(notes) else None,
        )
    elif len(past) >= len(week.days) - 1 > 2 and all(day.status == "partial" for day in past):
        sentence = "Every day this week was only partly recorded, so something missing could pass unnoticed."
        arose = datetime.combine(week.first, time())
        yield situation.reason(
            "gap", "partial", "watch", "No day this week could be judged", sentence, arose=arose
        )

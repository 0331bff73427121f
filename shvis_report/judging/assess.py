"""One assessment of a resident, as of the report's time. Staleness and priority are decided here alone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta

from shvis_report.judging.past import LEARNING_DAYS
from shvis_report.judging.present import telling
from shvis_report.judging.present.ending import has_ended
from shvis_report.judging.present.last_night import last_night
from shvis_report.judging.present.order import in_order, precedence_of
from shvis_report.judging.present.rules.check import check_rules
from shvis_report.judging.present.situation import URGENT_FOR, Situation
from shvis_report.judging.present.today import today_so_far
from shvis_report.judging.present.week import week_reasons
from shvis_report.judging.present.whereabouts import whereabouts
from shvis_report.judging.summary import WEEK, Summary, summarise
from shvis_report.model.assessment import Assessment, Attention, Reason, WeekDay, lead_of
from shvis_report.model.report import Finding, Report
from shvis_report.model.wording import clock_at, full_date

SHARED_SILENCE = timedelta(hours=12)  # a shorter one can be a night's sleep


def assessed(report: Report) -> Report:
    """The report with its assessment, and with each breach of the carer's rules among its day's findings."""
    breaches, unchecked = check_rules(Situation(report))
    report = replace(report, findings=_with_breaches(report.findings, breaches))
    return replace(report, _assessment=_assess(Situation(report), unchecked))


def _with_breaches(
    findings: dict[date, tuple[Finding, ...]], breaches: Mapping[date, Sequence[Finding]]
) -> dict[date, tuple[Finding, ...]]:
    days = sorted({*findings, *breaches})
    both = {day: (*findings.get(day, ()), *breaches.get(day, ())) for day in days}
    return {day: tuple(sorted(found, key=lambda one: not one.alarming)) for day, found in both.items()}


def _assess(situation: Situation, unchecked: list[Reason]) -> Assessment:
    report, now = situation.report, situation.now
    week, ended = summarise(report), has_ended(report)
    if ended:
        last_week = in_order(week_reasons(situation, week, until=datetime.max))
        reasons = tuple(one.model_copy(update={"attention": "ended", "is_new": False}) for one in last_week)
        attention: Attention = "ended"
        headline = f"Last recorded week: {telling.in_sentence(week.verdict)}"
    else:
        present = list(whereabouts(situation))
        is_missing = any(reason.kind in ("still", "out") for reason in present)
        past = week_reasons(
            situation, week, until=(situation.left or situation.seen) if is_missing else datetime.max
        )
        reasons = in_order([*present, *past, *unchecked])
        attention, headline = _verdict(situation, week, reasons)

    is_asking = attention in ("urgent", "check", "watch")

    def zoned(moment: datetime) -> datetime:
        return moment.replace(tzinfo=report.settings.timezone, microsecond=0)

    # When the resident would count as unheard if no more came or, where they already do, as long again.
    unheard = situation.seen + situation.silent_after
    return Assessment(
        id=report.recording.id,
        name=report.name,
        as_of=zoned(now),
        expires=None if ended else zoned(unheard if unheard > now else now + situation.silent_after),
        attention=attention,
        headline=headline,
        reasons=reasons,
        precedence=() if ended else precedence_of(reasons),
        last_recorded=zoned(situation.seen),
        last_recorded_sentence=_last_recorded(situation.seen, now),
        today="" if ended else today_so_far(situation),
        last_night="" if ended else last_night(situation),
        week=tuple(
            WeekDay(
                date=day.date,
                status=day.status,
                needs_attention=day.needs_attention,
                has_page=report.days.index[0].date() <= day.date <= report.days.index[-1].date(),
            )
            for day in week.days
        ),
        # Today is not judged until it is over, and its alarm must not stand beside "Nothing unusual".
        week_verdict="No unusual day before today" if week.tone == "calm" and is_asking else week.verdict,
        doses=tuple(count.sentence for count in week.doses),
        notes=week.notes[::-1],
        silences=()
        if ended
        else tuple((zoned(start), end and zoned(end)) for start, end in _silences(situation)),
    )


def _verdict(situation: Situation, week: Summary, reasons: Sequence[Reason]) -> tuple[Attention, str]:
    at_rest: Attention = "learning" if situation.is_learning else "calm"
    if first := lead_of(reasons):
        headline = f"{first.headline} (explained)" if first.explained_by else first.headline
        return (at_rest if first.attention == "calm" else first.attention), headline
    if situation.is_learning:
        so_far = min(int(situation.report.days["whole"].sum()), LEARNING_DAYS - 1)
        needed = f"{so_far} of the {LEARNING_DAYS} whole days needed to know what is usual"
        return at_rest, needed if so_far else "No whole day has been recorded yet"
    if not any(day.status in ("usual", "unusual") for day in week.days):
        return at_rest, week.verdict
    if not situation.is_current:
        return at_rest, f"Nothing unusual up to {telling.since(situation.heard, situation.today)}"
    return at_rest, "Nothing unusual"


def _last_recorded(seen: datetime, now: datetime) -> str:
    when = (
        telling.at(seen, now.date())
        if now - seen < timedelta(WEEK - 1)
        else f"{clock_at(seen)} on {full_date(seen)}"
    )
    age = (
        f"{telling.lasting(now - seen)} before this report"
        if now - seen >= timedelta(minutes=1)
        else "just before this report"
    )
    return f"Last activity at {when}, {age}."


def _silences(situation: Situation) -> list[tuple[datetime, datetime | None]]:
    report, presence, arrived = situation.report, situation.report.recording.presence, situation.arrived
    lately = situation.now - timedelta(WEEK)
    silences: list[tuple[datetime, datetime | None]] = [
        (start, end)
        for start, end in (presence.silences if presence else report.gaps)
        if lately < end <= arrived and end - start >= SHARED_SILENCE
    ]
    whole_log_quiet = report.recording.home is not None and not situation.is_current
    sensors_quiet = presence is not None and (
        whole_log_quiet
        or situation.now - arrived >= SHARED_SILENCE
        or any(one.end is None and not one.confirmed for one in presence.stillness)
    )
    if situation.is_silent or sensors_quiet or report.recording.unreachable_since:
        silences.append((arrived, None))
    return silences


def assess_unread(resident_id: str, name: str, as_of: datetime, earlier: Assessment | None) -> Assessment:
    """For a resident whose log cannot be read, given what an earlier run said of them, if any.

    What was urgent then stays so, since nothing has come to say that it is over.
    """
    now = as_of.replace(tzinfo=None)
    reasons = (
        [_carried(one, earlier.as_of.date(), now) for one in earlier.reasons if one.attention == "urgent"]
        if earlier
        else []
    )
    seen = earlier.last_recorded if earlier else None
    before = next((one for one in earlier.reasons if one.kind == "unreadable"), None) if earlier else None
    arose = (before and before.arose) or now
    unread = Reason(
        key=f"unreadable:{arose:%Y-%m-%dT%H:%M}",
        kind="unreadable",
        attention="check",
        headline="The record could not be read",
        sentence="The record could not be read, so nothing is known of how things are now.",
        arose=arose,
        is_new=now - arose < timedelta(1),
    )
    ordered = in_order([*reasons, unread])
    return Assessment(
        id=resident_id,
        name=name,
        as_of=as_of,
        expires=as_of + timedelta(1),
        attention=ordered[0].attention,
        headline=ordered[0].headline,
        reasons=ordered,
        precedence=precedence_of(ordered),
        last_recorded=seen,
        last_recorded_sentence=_last_recorded(seen.replace(tzinfo=None), now) if seen else "",
    )


def _carried(reason: Reason, then: date, now: datetime) -> Reason:
    age = now - (reason.arose or now)
    return reason.model_copy(
        update={
            "attention": "watch" if reason.kind == "emergency" and age > URGENT_FOR else "urgent",
            "headline": telling.retold(reason.headline, then, now.date()),
            "is_new": age < timedelta(1),
        }
    )

"""Letters about one resident. They show what has been judged, and decide nothing."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from shvis_report.judging.review import review_of
from shvis_report.judging.summary import Summary, Tone, summarise
from shvis_report.model.assessment import Assessment, Attention
from shvis_report.model.report import Report
from shvis_report.model.settings import Config
from shvis_report.model.wording import clock_at, full_date
from shvis_report.rendering.mail import sections
from shvis_report.rendering.mail.letter import Item, Kind, Letter, Section, level_of, link_to, reason_fact
from shvis_report.rendering.mail.timeline import timeline_of

MOST_DAYS_IN_TIMELINE = 14
MOST_DAYS_IN_CALENDAR = 62
_COLOURS: dict[Tone, Attention] = {"attention": "check", "unknown": "watch", "calm": "calm"}


def brief_letter(kind: Kind, assessment: Assessment, config: Config, phone: str | None) -> Letter:
    """The assessment alone: an alert, or the notice that a log cannot be read."""
    today = assessment.as_of.date()
    return Letter(
        kind=kind,
        name=assessment.name,
        first=today,
        last=today,
        as_of=assessment.as_of,
        attention=assessment.attention,
        level=level_of(assessment),
        headline=assessment.headline,
        expires=assessment.expires,
        lead=(assessment.last_recorded_sentence or "The time of the last entry is not known.",),
        sections=(*sections.present(assessment), sections.notes(assessment.notes)),
        facts={f"reason {reason.key}": reason_fact(reason) for reason in assessment.reasons},
        assessment=assessment,
        link=link_to(config, assessment.id),
        phone=phone,
    )


def present_letter(report: Report, config: Config, first: date | None = None) -> Letter:
    """The assessment, and the days that led up to it."""
    assessment, summary = report.assessment, summarise(report, first)
    ended = assessment.attention == "ended"
    brief = brief_letter("ended" if ended else "morning", assessment, config, report.settings.phone)
    letter = replace(
        brief,
        sections=(*sections.present(assessment), *sections.period(report, summary, assessment)),
        facts=brief.facts | sections.period_facts(summary, assessment),
    )
    return _with_days(letter, report, summary)


def period_letter(report: Report, config: Config, first: date | None, last: date) -> Letter:
    summary = summarise(report, first, last)
    return _past_letter("period", report, config, summary, sections.period(report, summary))


def review_letter(report: Report, config: Config, month: date) -> Letter:
    review = review_of(report, month)
    summary = replace(review.summary, changes=review.changes)
    parts = [
        sections.measures(review),
        *sections.period(report, summary),
        Section("How complete the record was", [Item(review.completeness)]),
    ]
    return replace(
        _past_letter("review", report, config, summary, parts),
        level=f"Review of {review.title}",
        link=link_to(config, report.assessment.id, f"reviews/{month:%Y-%m}.html"),
    )


def _past_letter(
    kind: Kind, report: Report, config: Config, summary: Summary, parts: Sequence[Section]
) -> Letter:
    now = report.assessment
    # A calm month must not be read as news that all is well today.
    warning = Item(f"{now.headline}.", f"{level_of(now)}:", now.attention)
    letter = replace(
        brief_letter(kind, now, config, None),
        attention=_COLOURS[summary.tone],
        level="",
        headline=summary.verdict,
        lead=(f"Written on {full_date(now.as_of)} at {clock_at(now.as_of)}. {now.last_recorded_sentence}",),
        expires=None,
        sections=tuple(parts),
        facts=sections.verdict_facts(summary) | sections.period_facts(summary, None),
        warning=warning if now.attention in ("urgent", "check") else None,
    )
    return _with_days(letter, report, summary)


def _with_days(letter: Letter, report: Report, summary: Summary) -> Letter:
    days = summary.days
    timeline = timeline_of(report, days) if len(days) <= MOST_DAYS_IN_TIMELINE else None
    return replace(
        letter,
        first=summary.first,
        last=summary.last,
        timeline=timeline,
        calendar=days if not timeline and len(days) <= MOST_DAYS_IN_CALENDAR else (),
    )

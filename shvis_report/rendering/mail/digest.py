"""The morning list as one letter."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from shvis_report.judging.present.notices import notices_of
from shvis_report.model.assessment import ATTENTION_NAMES, Assessment, Attention
from shvis_report.model.settings import Config
from shvis_report.model.wording import counted, listed
from shvis_report.rendering.mail.letter import (
    Fact,
    Item,
    Kind,
    Letter,
    Section,
    level_of,
    link_to,
    note_words,
    reason_fact,
)

MOST_REASONS = 3
MOST_NOTES = 2
_COUNTED_AS: dict[Attention, str] = {
    "urgent": "urgent",
    "check": "to check today",
    "watch": "to keep an eye on",
    "calm": "as usual",
    "learning": "still learning",
    "ended": "ended",
}


@dataclass(frozen=True)
class Member:
    assessment: Assessment
    phone: str | None


def digest_letter(
    kind: Kind, name: str, members: Sequence[Member], missing: Sequence[str], config: Config
) -> Letter:
    """`missing` names those who belong in it, and of whom this run knows nothing."""
    ordered = sorted(members, key=lambda member: member.assessment.order)
    assessments = [member.assessment for member in ordered]
    levels = {level: list(run) for level, run in groupby(ordered, lambda each: each.assessment.attention)}
    counts = [f"{len(run)} {_COUNTED_AS[level]}" for level, run in levels.items()]
    top = assessments[0]
    # Homes can be in several zones, and the digest's date must not depend on who is on top.
    as_of = min((one.as_of for one in assessments), key=lambda moment: moment.replace(tzinfo=None))
    everyone = counted(len(members), "resident")
    headline = f"{len(levels[top.attention])} of {everyone}"
    if top.attention in ("urgent", "check"):
        # One long-standing matter must not give every morning the same subject.
        news = sum(one.is_new and one.attention in ("urgent", "check") for one in assessments[1:])
        headline = f"{top.headline} ({top.name})" + (
            f", and {news} more new" if news and not top.is_new else ""
        )
    elif missing:
        headline = f"No report on {listed(missing)}"
    notices = [Item(f"{one.headline}. {one.sentence}", attention="check") for one in notices_of(assessments)]
    facts = {
        f"reason {one.id} {reason.key}": reason_fact(reason, f"{one.name}: ")
        for one in assessments
        for reason in one.reasons
    }
    facts |= {f"resident {one.id}": Fact(words=f"{one.name} is in the list.") for one in assessments}
    unknown = Item(f"This list says nothing of {listed(missing)}.", "Missing:", "check")
    is_calm_but_incomplete = missing and top.attention not in ("urgent", "check")
    return Letter(
        kind=kind,
        name=name,
        first=as_of.date(),
        last=as_of.date(),
        as_of=as_of,
        attention="check" if is_calm_but_incomplete else top.attention,
        level="Incomplete" if is_calm_but_incomplete else level_of(top),
        headline=headline,
        expires=min(
            (one.expires for one in assessments if one.expires), key=datetime.timestamp, default=None
        ),
        lead=(f"{everyone}: {listed(counts)}.",),
        sections=(
            Section("The system", notices),
            *(
                Section(
                    f"{ATTENTION_NAMES[level]} ({len(run)})",
                    [_row(each, config) for each in run],
                    "residents",
                )
                for level, run in levels.items()
            ),
        ),
        facts=facts,
        warning=unknown if missing and not is_calm_but_incomplete else None,
        link=link_to(config),
    )


def _row(member: Member, config: Config) -> Item:
    one = member.assessment
    asking = [reason for reason in one.reasons if reason.attention not in ("calm", "ended")]
    others = [reason for reason in asking if reason.headline != one.headline]
    details = []
    for label, is_new in (("Also new", True), ("From before", False)):
        headlines = [reason.headline for reason in others if reason.is_new == is_new]
        if headlines:
            details.append(f"{label}: {'; '.join(_shortened(headlines, MOST_REASONS, 'matter'))}.")
    details += _shortened([note_words(note) for note in one.notes], MOST_NOTES, "note")
    is_known = bool(asking) and not one.is_new
    return Item(
        text=f"Known: {one.headline}" if is_known else one.headline,
        title=one.name,
        attention=one.attention,
        is_new=one.is_new,
        details=(*details, one.last_recorded_sentence),
        link=link_to(config, one.id),
        phone=member.phone,
    )


def _shortened(entries: list[str], most: int, noun: str) -> list[str]:
    rest = len(entries) - most
    return [*entries[:most], f"and {counted(rest, f'more {noun}')}"] if rest > 0 else entries

"""Every rule that the config sets, over the whole record."""

from collections import defaultdict
from datetime import date

from shvis_report.judging.present import telling
from shvis_report.judging.present.explaining import explanation
from shvis_report.judging.present.rules.doors import door_between, out_for
from shvis_report.judging.present.rules.mornings import kitchen_by, up_by
from shvis_report.judging.present.rules.outcomes import (
    Unchecked,
)
from shvis_report.judging.present.rules.temperature import temperature_within
from shvis_report.judging.present.situation import Situation
from shvis_report.model.assessment import Reason
from shvis_report.model.report import Finding
from shvis_report.model.time import HOUR


def check_rules(situation: Situation) -> tuple[dict[date, list[Finding]], list[Reason]]:
    """Each breach under its date, and a reason for each rule that cannot be checked."""
    rules = situation.report.settings.rules
    outcomes = [
        *(door_between(situation, *rules.door_between) if rules.door_between else ()),
        *(up_by(situation, rules.up_by) if rules.up_by else ()),
        *(kitchen_by(situation, rules.kitchen_by) if rules.kitchen_by else ()),
        *(out_for(situation, rules.out_for_hours * HOUR) if rules.out_for_hours else ()),
        *(temperature_within(situation, rules.colder_than, -1) if rules.colder_than is not None else ()),
        *(temperature_within(situation, rules.hotter_than, 1) if rules.hotter_than is not None else ()),
    ]
    breaches = defaultdict(list)
    for breach in outcomes:
        if isinstance(breach, Finding) and breach.window:
            breaches[breach.window[0].date()].append(breach)
    return breaches, [_reason(situation, one) for one in outcomes if isinstance(one, Unchecked)]


def _reason(situation: Situation, unchecked: Unchecked) -> Reason:
    due, sentence = unchecked.due, f"{unchecked.headline}: {unchecked.why}."
    if due is None:
        return situation.reason(
            "unchecked_rule",
            unchecked.rule,
            "watch",
            unchecked.headline,
            sentence,
            arose=situation.origin,
            is_new=False,
        )
    # From sensors that report only movement, silence is all that staying in bed looks like.
    return situation.reason(
        "unchecked_rule",
        f"{unchecked.rule}:{due.date()}",
        "watch" if situation.moves is None else "check",
        f"{unchecked.headline} {telling.on(due.date(), situation.today)}",
        sentence,
        arose=due,
        note=explanation(situation.notes, due.date(), due.date(), due, foreseeable=True),
    )

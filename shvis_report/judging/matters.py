"""What is told once for several days: spells, doses that are often missed, and what has stopped."""

from collections.abc import Iterator

import numpy as np

from shvis_report.judging.doses import REGULAR, Dose
from shvis_report.judging.observations import Observed
from shvis_report.judging.sentences import in_brief, over_days
from shvis_report.judging.surprise import FEWEST_DAYS
from shvis_report.judging.timeline import Timeline
from shvis_report.judging.verdicts import Verdicts
from shvis_report.model.report import Matter
from shvis_report.model.spans import Bools, Ints, Spans
from shvis_report.model.wording import capitalised, date_range, day_month, listed

STOPPED_AFTER, KNOWN_AFTER = 3, 7  # days running: between these a stop makes each day unusual
LATELY, FEWEST_LAPSES = 28, 3  # the days over which a pattern is counted, and the lapses that make one
MOST_IN_A_SPELL = 4  # measures that its sentence gives


def find_matters(
    verdicts: Verdicts, doses: list[Dose], relabelled: set[str], timeline: Timeline
) -> tuple[Matter, ...]:
    """Those that stand first, and then the latest."""
    observed = [question.observed for question in verdicts.evidence.questions]
    stops = [*_stopped_doses(doses, timeline), *_stopped_meals(observed, timeline)]
    standing = {stop.subject for stop in stops if stop.standing}
    patterns = [one for one in _patterns(doses, timeline) if one.subject not in standing]
    matters = [*stops, *patterns, *_spells(verdicts, relabelled, timeline)]
    return tuple(sorted(matters, key=lambda matter: (matter.standing, matter.last), reverse=True))


def days_running(lacking: Bools, present: Bools) -> Ints:
    """On each day that lacks something, how many have since it was last present. Other days break no run."""
    so_far = np.cumsum(lacking)
    return np.asarray((so_far - np.maximum.accumulate(so_far * present)) * lacking)


def is_a_new_stop(lacking: Bools, present: Bools) -> Bools:
    running = days_running(lacking, present)
    return (running >= STOPPED_AFTER) & (running <= KNOWN_AFTER)


def spell_words(verdicts: Verdicts, days: range, telling: int, timeline: Timeline) -> tuple[str, str]:
    """A headline and a sentence, by the reasons of the run that ends on the `telling` day."""
    rows = verdicts.reasons(telling, verdicts.run[telling])[:MOST_IN_A_SPELL]
    questions = [verdicts.evidence.questions[row] for row in rows]
    brief = listed([in_brief(question, telling) for question in questions[:2]])
    told = "; ".join(over_days(question, days, timeline) for question in questions)
    dates = date_range(timeline.date(days[0]), timeline.date(days[-1]))
    return capitalised(f"{brief}, {len(days)} days running"), f"{len(days)} days running, {dates}: {told}."


def _spells(verdicts: Verdicts, relabelled: set[str], timeline: Timeline) -> Iterator[Matter]:
    ends = np.flatnonzero(verdicts.run)
    spells = Spans.of(ends - verdicts.run[ends] + 1, ends).joined()
    for first, last in zip(spells.start.astype(int).tolist(), spells.end.astype(int).tolist(), strict=True):
        telling = int(min(ends[(ends >= first) & (ends <= last)], key=lambda day: -verdicts.score[day]))
        leading = verdicts.evidence.questions[verdicts.reasons(telling, verdicts.run[telling])[0]]
        if leading.key != "no_meals" and leading.observed.name not in relabelled:  # those are told elsewhere
            headline, sentence = spell_words(verdicts, range(first, last + 1), telling, timeline)
            standing = not (verdicts.judged & leading.observed.final)[last + 1 :].any()
            since, until, noticed = map(timeline.date, (first, last, ends[ends >= first][0]))
            yield Matter("spell", f"spell from {since}", since, until, standing, headline, sentence, noticed)


def _by_name(doses: list[Dose]) -> Iterator[tuple[str, Bools, Bools, dict[int, tuple[float, str]]]]:
    """Each dose's missed and recorded days and its outcomes, through every schedule that has it."""
    for name in dict.fromkeys(dose.subject.noun for dose in doses):
        same = [dose for dose in doses if dose.subject.noun == name]
        missed = np.any([dose.missed for dose in same], axis=0)
        recorded = np.any([dose.state == "recorded" for dose in same], axis=0) & ~missed
        yield name, missed, recorded, {day: row for dose in same for day, row in dose.outcomes.items()}


def _stops(
    subject: str, lacking: Bools, present: Bools, why: dict[int, str], timeline: Timeline
) -> Iterator[Matter]:
    running = days_running(lacking, present)
    for third in np.flatnonzero(running == STOPPED_AFTER).tolist():
        first = int(np.flatnonzero(running[:third] == 1)[-1])
        resumed = third + int(np.append(present[third:], True).argmax())
        standing, days = resumed == len(present), np.flatnonzero(lacking[first:resumed]) + first
        last = timeline.days - 1 if standing else int(days[-1])
        since, until = timeline.date(first), timeline.date(last)
        when = f"from {day_month(since)}" + (" on" if standing else f" to {day_month(until)}")
        said = listed(
            [f"“{words}”" for words in dict.fromkeys(why[day] for day in days.tolist() if day in why)][-3:]
        )
        told = f"No {subject} recorded on {len(days)} days running, {when}."
        told += f" The log says {said}." if said else ""
        brief = f"No {subject} recorded {f'for {len(days)} days' if standing else when}"
        yield Matter("stopped", subject, since, until, standing, brief, told, timeline.date(third))


def _stopped_doses(doses: list[Dose], timeline: Timeline) -> Iterator[Matter]:
    for name, missed, recorded, outcomes in _by_name(doses):
        why = {day: timeline.meanings[label].outcome for day, (_, label) in outcomes.items()}
        yield from _stops(name, missed, recorded, why, timeline)


def days_without_meals(no_meals: Observed, timeline: Timeline) -> Bools:
    """Where meals are only logged now and then, days without any say nothing."""
    present, lacking = no_meals.values == 0, no_meals.settled == 1
    enough = np.maximum(FEWEST_DAYS, REGULAR * np.cumsum(present | lacking))
    is_expected = np.logical_or.accumulate(np.cumsum(present) >= enough)
    is_expected[list(_refused_meals(timeline))] = True
    return np.asarray(lacking & is_expected)


def _refused_meals(timeline: Timeline) -> dict[int, str]:
    return {
        timeline.day_of(start): timeline.meanings[label].outcome
        for label, rows in timeline.counted.items()
        if timeline.meanings[label].undone == "meals"
        for start in rows.start
    }


def _stopped_meals(observed: list[Observed], timeline: Timeline) -> Iterator[Matter]:
    for one in (one for one in observed if one.measure.key == "no_meals"):
        lacking = days_without_meals(one, timeline)
        yield from _stops(one.title.lower(), lacking, one.values == 0, _refused_meals(timeline), timeline)


def _patterns(doses: list[Dose], timeline: Timeline) -> Iterator[Matter]:
    """A dose that is missed time and again. A run of misses is one time."""
    for name, missed, recorded, _ in _by_name(doses):
        expected = np.any([dose.expected for dose in doses if dose.subject.noun == name], axis=0)
        days = np.flatnonzero(missed | recorded & expected)[-LATELY:]
        misses = days[missed[days]]
        lapses = misses[days_running(missed, recorded)[misses] == 1]
        if len(lapses) >= FEWEST_LAPSES and days[-1] >= timeline.days - LATELY:
            brief = capitalised(f"{name} is often not recorded")
            first, latest, noticed = map(timeline.date, (misses[0], misses[-1], lapses[FEWEST_LAPSES - 1]))
            tally = f"recorded on {len(days) - len(misses)} of the last {len(days)} days"
            told = f"{brief}: it was {tally}, and last missed on {day_month(latest)}."
            yield Matter("pattern", name, first, timeline.date(timeline.days - 1), True, brief, told, noticed)

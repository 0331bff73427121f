"""Read the numbers out of a sentence, and work each out again from the intervals, in plain Python.

From the report it takes only which labels, hours and dates a sentence is about.
"""

import re
from bisect import bisect_left
from datetime import datetime, time, timedelta
from statistics import mean, median

import pytest

from shvis_report.judging.days import find_coverage
from shvis_report.judging.doses import dose_subjects
from shvis_report.judging.timeline import lay_out

MINUTE = timedelta(minutes=1)
LENGTH = r"under 1 min|\d+ min|\d+ h(?: \d\d)?"
DATE = r"\d+ [A-Z][a-z]+(?: \d{4})?"
NUMBER = re.compile(
    rf"\d\d:\d\d(?: on {DATE})?|{LENGTH}|(?:\d+ )?[A-Z][a-z]+ \d{{4}}|\d+\.\d|\d+"
    r"|\b(?:once|twice|never|none)\b"
)


def numbers_in(sentence):
    sentence = re.sub(r"“.*?”|more than once|\d\d:\d\d medication", "", sentence)
    return NUMBER.findall(sentence)


def agrees(written, value):
    """Is this how a length in minutes, a count, a date or a time would be written?"""
    if isinstance(value, tuple):  # a value, and the rounding that "about" allows
        value, allowed = value
    else:
        allowed = 0.501
    if isinstance(value, datetime):
        if " on " in written and not written.endswith(f"{value:%d %B}".lstrip("0")):
            return False
        value = (value - datetime.combine(value, time())) / MINUTE
    if clock := re.match(r"(\d\d):(\d\d)", written):
        # A clock shows 07:30 for the whole of that minute.
        shown = int(clock[1]) * 60 + int(clock[2]) + (0.5 if allowed < 1 else 0)
        return abs((shown - value + 720) % 1440 - 720) <= allowed
    if re.search(r"[a-z] \d{4}$", written):
        return f"{value:%d %B %Y}".lstrip("0").endswith(written)
    if hours := re.fullmatch(r"(\d+) h ?(\d*)", written):
        return abs(int(hours[1]) * 60 + int(hours[2] or 0) - value) <= allowed
    words = {"under 1 min": 0, "never": 0, "none": 0, "once": 1, "twice": 2}
    number = words[written] if written in words else float(written.removesuffix(" min"))
    return abs(number - value) <= (0.0501 if "." in written else allowed)


def merged(spans, pause=0):
    runs = []
    for start, end in sorted(spans):
        if runs and start - runs[-1][1] <= pause * MINUTE:
            runs[-1][1] = max(runs[-1][1], end)
        else:
            runs.append([start, end])
    return runs


class Log:
    def __init__(self, report):
        self.report = report
        rows = report.recording.intervals
        times = (rows[column].to_numpy("datetime64[us]").tolist() for column in ("start", "end"))
        self.rows = list(zip(*times, rows["activity"], rows["guest"], strict=True))
        self.own = [row[:3] for row in self.rows if not row[3]]
        self.subjects = {}
        # A late or early dose moves the hours of that date.
        timeline = lay_out(report.recording, report.settings)
        self.dose_hours = {
            dose.key: dict(zip(timeline.dates.date, timeline.times(dose.windows(timeline.days)), strict=True))
            for dose in dose_subjects(timeline, find_coverage(timeline, report.settings))
        }
        self.outings = [(start, end) for start, end, label in self.own if label == "leaving"]
        for (start, _, label), (back, _, then) in zip(self.own, self.own[1:], strict=False):
            if (label, then) == ("leave_home", "enter_home"):
                self.outings.append((start, back))

    def subject(self, about):
        key = about.subject, about.activities
        if key not in self.subjects:
            spans = [(start, end) for start, end, label in self.own if label in about.activities]
            outings = [
                (start, end if end - start < 18 * 60 * MINUTE else start) for start, end in self.outings
            ]
            spans = {"out": outings, "moving": spans + outings}.get(about.subject, spans)
            kind = Dose if about.subject.endswith(" medication") else Subject
            self.subjects[key] = kind(spans, {"out": 0, "meals": 30}.get(about.subject, 2), self)
        return self.subjects[key]


class Subject:
    def __init__(self, spans, pause, log):
        self.spans, self.occurrences, self.nights = merged(spans), merged(spans, pause), merged(spans, 120)
        self.log = log

    @staticmethod
    def _near(runs, opens, closes):
        return runs[max(bisect_left(runs, [opens]) - 1, 0) : bisect_left(runs, [closes])]

    def begun(self, opens, closes):
        return [run for run in self._near(self.occurrences, opens, closes) if run[0] >= opens]

    def touching(self, opens, closes):
        return [
            run for run in self._near(self.occurrences, opens, closes) if run[0] >= opens or run[1] > opens
        ]

    def present(self, opens, closes):
        return int(bool(self.touching(opens, closes)))

    def count(self, opens, closes):
        return len(self.begun(opens, closes))

    def minutes(self, opens, closes):
        near = self._near(self.spans, opens, closes)
        return sum(max((min(end, closes) - max(start, opens)) / MINUTE, 0) for start, end in near)

    def longest(self, opens, closes):
        return max(((end - start) / MINUTE for start, end in self.begun(opens, closes)), default=None)

    def start(self, opens, closes):
        return next((start for start, _ in self.begun(opens, closes)), None)

    def _night(self, opens, closes):
        nights = [run for run in self._near(self.nights, opens, closes) if run[0] >= opens]
        return max(nights, key=lambda night: self.minutes(*night), default=(None, None))

    def bedtime(self, opens, closes):
        return self._night(opens, closes)[0]

    def rising(self, opens, closes):
        return self._night(opens, closes)[1]

    def asleep(self, opens, closes):
        night = self._night(opens, closes)
        return night[0] and self.minutes(*night)

    def restless(self, opens, closes):
        triggers, slot = self.log.report.recording.sensing.triggers, 10 * MINUTE
        slots = (opens + number * slot for number in range((closes - opens) // slot))
        asleep = [start for start in slots if self.minutes(start, start + slot) > 9.99999]
        return (
            sum(triggers.get(start, 0) for start in asleep) / len(asleep) * 6 if len(asleep) >= 12 else None
        )


class Dose(Subject):
    def begun(self, opens, closes):
        return merged([run for run in self._near(self.spans, opens, closes) if run[0] >= opens], 30)


def _on_days(measure, days, opens, closes, moved):
    """The measure in the same hours of each date; clock times as minutes after its midnight."""
    values = []
    for midnight in (datetime.combine(day, time()) for day in days):
        value = measure(*moved.get(midnight.date(), (midnight + opens, midnight + closes)))
        values.append((value - midnight) / MINUTE if isinstance(value, datetime) else value)
    return [value for value in values if value is not None]


def _measure_named(sentence, subject):
    seen = sentence.split(" (")[0]
    if "restless" in seen.lower():
        return subject.restless
    if "in one night" in seen:
        return subject.asleep
    if re.search("sleep ended|had lasted|Getting-up", seen):
        return subject.rising
    if re.search("sleep began|Bedtime", seen):
        return subject.bedtime
    if re.search("recorded at |usual time of", seen):
        return subject.start
    if re.search("at a stretch|toilet visit of", seen):
        return subject.longest
    if "often" in seen:
        return subject.count if "times a" in sentence else subject.present
    return subject.minutes if re.search(LENGTH, seen) else subject.count


def expected_in_finding(finding, day, log):
    midnight = datetime.combine(day, time())
    if finding.kind == "emergency":
        return [start for start, _, label, _ in log.rows if label == finding.subject and start.date() == day]
    opens, closes = finding.window
    if finding.kind == "silence":
        before = max(end for start, end, _ in log.own if start < opens + MINUTE)
        after = min(start for start, _, _ in log.own if start > before)
        return [
            (after - before).days if " days," in finding.sentence else (after - before) / MINUTE,
            before,
            after,
        ]
    subject = log.subject(finding)

    def usually(measure):
        moved = log.dose_hours.get(finding.subject, {})
        return _on_days(measure, finding.compared, opens - midnight, closes - midnight, moved)

    if finding.kind in ("absent", "missed_dose"):
        assert not subject.touching(opens, closes)
        expected = [sum(usually(subject.present)), len(finding.compared)]
        if "usually about" in finding.sentence:
            usual = median(usually(subject.bedtime if finding.subject == "sleep" else subject.start))
            expected.append((usual, 2.51))
            due = midnight + round(usual / 5) * 5 * MINUTE
            expected += [
                moment for outing in log.outings if outing[0] < due <= outing[1] for moment in outing
            ]
        return expected
    if finding.kind == "repeated":
        doses = [start for start, _ in subject.begun(opens, closes)]
        return [len(doses), *doses, sum(count > 1 for count in usually(subject.count)), len(finding.compared)]
    if finding.kind == "at_night":
        is_out = finding.subject == "out"
        seen = (
            next(out for out in log.outings if out[1] > opens) if is_out else [subject.start(opens, closes)]
        )
        others = sum(map(bool, usually(subject.present if is_out else subject.count)))
        return [*seen, *([opens, closes, others] if others else [0, opens, closes]), len(finding.compared)]
    return _against_range(finding, subject, usually)


def _against_range(finding, subject, usually):
    opens, closes = finding.window
    measure = _measure_named(finding.sentence, subject)
    expected = [measure(opens, closes)]
    if measure == subject.longest:
        expected.append(max(subject.begun(opens, closes), key=lambda run: run[1] - run[0])[0])
    if "between" in finding.sentence:
        expected += [opens, closes]
    values = sorted(usually(measure))
    low, high = (values[round(share * (len(values) - 1))] for share in (0.1, 0.9))
    written = numbers_in(finding.sentence.rsplit("(", 1)[1])
    if len(written) == 1 and "up to" not in finding.sentence:
        assert agrees(written[0], low)
    return expected + [low, high][-len(written) :]


def expected_in_change(change, log):
    subject, sentence = log.subject(change), change.sentence
    has_stopped = sentence.startswith("No ")
    measure = subject.present if has_stopped else _measure_named(sentence, subject)
    opens, closes = (minutes * MINUTE for minutes in change.hours)
    before, after = (
        _on_days(
            measure,
            [day for day in change.values.index.date if first <= day <= last],
            opens,
            closes,
            log.dose_hours.get(change.subject, {}),
        )
        for first, last in change.periods
    )
    if has_stopped:
        names = re.findall(r"“?([^“.]+?)”? is first recorded", sentence.replace(" and ", "."))
        keys = [name.strip().lower().replace("grooming", "groom").replace(" ", "_") for name in names]
        named = [next(start.date() for start, _, label in log.own if label == key) for key in keys]
        return [subject.spans[-1][0].date(), sum(before), len(before), *named]
    dates = [change.since] + ([change.periods[1][0]] if " between " in sentence else [])
    if measure == subject.present:
        return [*dates, sum(before), len(before), sum(after), len(after)]
    levels = [(mean if measure == subject.count else median)(values) for values in (before, after)]
    size = [] if measure in (subject.count, subject.restless) else [(abs(levels[1] - levels[0]), 5.01)]
    return [*size, *dates, *levels]


def check_sentences(report):
    """Fail on any number that the intervals do not bear out. Returns the kinds of sentence checked."""
    log = Log(report)
    told = [
        (one, expected_in_finding(one, day, log)) for day, found in report.findings.items() for one in found
    ]
    told += [(change, expected_in_change(change, log)) for change in report.changes]
    for one, expected in told:
        written = numbers_in(one.sentence)
        if len(written) != len(expected) or not all(map(agrees, written, expected)):
            pytest.fail(f"{one.sentence!r} has {written}, but the intervals give {expected}")
    return {one.kind for one, _ in told}

"""Count each sentence and table row again, in plain Python, from what the day's timeline draws.

Of a finding it takes only which measure, activities, hours and past dates it is about.
"""

import re
from datetime import datetime, time, timedelta
from itertools import pairwise

import pytest

from shvis_report.model.wording import clock_at, duration

MINUTE, DAY = timedelta(minutes=1), timedelta(days=1)


def merged(spans, pause=0):
    runs = []
    for start, end in sorted(spans):
        if runs and start - runs[-1][1] <= pause * MINUTE:
            runs[-1] = (runs[-1][0], max(runs[-1][1], end))
        else:
            runs.append((start, end))
    return runs


def minutes(spans):
    return sum((end - start) / MINUTE for start, end in spans)


def clipped(spans, opens, closes):
    inside = [(start, end) for start, end in spans if start < closes and (end > opens or start >= opens)]
    return [(max(start, opens), min(end, closes)) for start, end in inside]


class Timeline:
    def __init__(self, report):
        self.report, self.rows = report, {}
        table = report.occurrences
        for activity, start, end in zip(table["activity"], table["start"], table["end"], strict=True):
            self.rows.setdefault(activity, []).append((start.to_pydatetime(), end.to_pydatetime()))
        self.out = list(zip(report.absences["start"], report.absences["end"], strict=True))

    def at(self, day, minutes):
        return datetime.combine(day, time()) + minutes * MINUTE

    def drawn(self, day, activities):
        hours = self.at(day, self.report.hours.night_opens), self.at(day, self.report.hours.closes)
        return sorted(span for key in activities for span in clipped(self.rows[key], *hours))

    def value(self, finding, day, opens, closes):
        """The measure, between two times."""
        measure = finding.facts["measure"]
        rows = self.out if "out" in measure else self.drawn(day, finding.activities)
        spans, begun = clipped(rows, opens, closes), [span for span in rows if opens <= span[0] < closes]
        match measure:
            case "toilet" | "night_toilet" | "label_times" | "appliance" | "outings":
                return len(begun)
            case "meals":
                return len(merged(spans, 30))
            case "toilet_stay" | "washing_stay" | "sitting":
                stays = merged(rows, 30 * (measure == "sitting"))
                return max(
                    minutes(clipped([span], span[0], closes))
                    for span in stays
                    if clipped([span], opens, closes)
                )
            case "dose_time":
                return (begun[0][0] - self.at(day, 0)) / MINUTE
            case "bedtime":
                return (spans[0][0] - self.at(day, 0)) / MINUTE
            case "rising":
                return (max(end for _, end in spans) - self.at(day, 0)) / MINUTE
            case "no_label" | "no_meals" | "no_outing" | "missed_dose":
                return not (begun if measure == "missed_dose" else spans)
            case "out_at_night":
                return bool(spans)
        if measure in ("night_up", "night_awake"):
            ups = self._breaks(day, spans, opens, closes)
            return len(ups) if measure == "night_up" else minutes(ups)
        return minutes(merged(spans))

    def _breaks(self, day, asleep, opens, closes):
        families = self.report.activities["family"]
        in_bed = clipped(self.drawn(day, families.index[families == "sleep"]), opens, closes)
        asleep = clipped(merged(asleep, 2), in_bed[0][0], max(end for _, end in in_bed))
        return [(end, start) for (_, end), (start, _) in pairwise(asleep)]

    def counted_otherwise(self, finding, day):
        """Measures for which the sentence itself says where to look."""
        measure, (opens, closes) = finding.facts["measure"], finding.window
        if measure in ("movement", "night_movement", "pacing"):
            moves = self.report.recording.presence.moves
            if measure != "pacing":
                return moves["time"].between(opens, closes, inclusive="left").sum()
            walks = moves["time"][moves["room"].cat.codes.diff() != 0]
            walks = walks[walks.between(opens, closes, inclusive="left")]
            return max(walks.searchsorted(walks + 180 * MINUTE) - range(len(walks)))
        return None


def check_table(report):
    """Each row of the day's table, from which the radar's spokes are drawn."""
    timeline, hours = Timeline(report), report.hours
    first = report.days.index[0]
    for row in report.daily.itertuples():
        is_sleep = report.activities["family"][row.activity] == "sleep"
        opens = timeline.at(row.date, hours.night_opens if is_sleep else hours.opens)
        since = opens - DAY if row.date == first else opens
        spans = [span for span in timeline.rows[row.activity] if since <= span[0] < opens + DAY]
        assert all(end <= opens + DAY for _, end in spans)
        assert (row.count, row.minutes) == (len(spans), pytest.approx(minutes(spans), abs=1e-3)), row
        if spans:
            assert row.start == pytest.approx((spans[0][0] - row.date) / MINUTE % 1440, abs=1e-3)


def check_sentences(report):
    """Returns the measures that were checked."""
    timeline, checked = Timeline(report), set()
    for day, findings in report.findings.items():
        for finding in findings:
            if "measure" in finding.facts:
                _check(timeline, day, finding)
                checked.add(finding.facts["measure"])
    return checked


def _check(timeline, day, finding):
    measure, (opens, closes), hours = finding.facts["measure"], finding.window, timeline.report.hours
    assert timeline.at(day, hours.night_opens) <= opens <= closes <= timeline.at(day, hours.closes), finding
    seen, _, usual = re.sub("“.*?”", "it", finding.sentence).partition(" (")
    rows = timeline.drawn(day, finding.activities)
    if measure == "missed_dose" and not usual:  # in a row's own words, or before anything is usual
        return

    # Every clock time is where something on the timeline begins or ends, or an end of the hours counted.
    marks = {clock_at(moment) for span in (*rows, *timeline.out, finding.window) for moment in span}
    times = re.findall(r"\d\d:\d\d(?! medication)", seen)
    if measure == "odd_hours":  # the hours that are odd begin and end on the half hour
        assert all(each in marks or each[-2:] in ("00", "30") for each in times), finding
        assert 0 < finding.facts["value"] <= minutes(clipped(rows, opens, closes)) + 1e-3
        return
    assert measure == "pacing" or marks.issuperset(times), finding
    if measure == "double_dose":
        assert len(set(times)) > 1
        return

    value = timeline.counted_otherwise(finding, day)
    is_sensed, value = (
        value is not None,
        timeline.value(finding, day, opens, closes) if value is None else value,
    )
    assert finding.facts["value"] == pytest.approx(float(value), abs=1e-3), finding
    assert value is True or _is_written(value, measure, seen), finding

    is_all_day = (opens, closes) == (timeline.at(day, hours.opens), timeline.at(day, hours.closes))
    if is_all_day and not is_sensed and "stay" not in measure:
        shifts = [(other, other - day) for other in finding.compared]
        past = [timeline.value(finding, other, opens + shift, closes + shift) for other, shift in shifts]
        _check_usual(usual, sorted(past), value, measure)


def _is_written(value, measure, words):
    if measure in ("bedtime", "rising", "dose_time"):
        forms = [clock_at(datetime(2000, 1, 2) + value * MINUTE)]
    elif isinstance(value, float):
        forms = [duration(round(value, 7))]
    else:
        forms = [f"{value:,}", {1: "once", 2: "twice"}.get(value, "-")]
    forms += ["no", "none", "not once", "up to"] if value == 0 else []
    return any(re.search(rf"(?<![\d:]){form}(?![\d:])", words, re.IGNORECASE) for form in forms)


def _check_usual(words, past, value, measure):
    if value is True:
        assert f"normally recorded on {past.count(False)} of {len(past)} " in words
    else:
        for share in (0.1, 0.9):
            assert _is_written(past[round((len(past) - 1) * share)], measure, words), (words, past)

"""A small, regular home whose days a test can edit. Day 0 is Monday 6 January 2025."""

from dataclasses import replace
from datetime import date, timedelta
from functools import cache
from random import Random

import pandas as pd

from evaluation.homes import LONG_AFTER, read_home, recording_of, until
from shvis_report.judging.analyse import analyse
from shvis_report.model.settings import Resident

ROUTINE = (
    ("-01:30", "07:00", "sleep"),
    ("07:10", "07:14", "toilet"),
    ("07:30", "07:32", "morning_meds"),
    ("08:00", "08:20", "breakfast"),
    ("09:00", "09:15", "bathe"),
    ("09:30", "12:00", "watch_tv"),
    ("12:10", "12:14", "toilet"),
    ("12:30", "13:00", "lunch"),
    ("14:00", "14:01", "leave_home"),
    ("15:00", "15:01", "enter_home"),
    ("15:10", "15:14", "toilet"),
    ("15:30", "17:30", "read"),
    ("18:00", "18:30", "dinner"),
    ("19:00", "19:04", "toilet"),
    ("19:15", "21:30", "watch_tv"),
    ("22:00", "22:02", "evening_meds"),
)


class Home:
    def __init__(self, days=40, routine=ROUTINE, first=date(2025, 1, 6), jitter=3):
        self.first, self.days = first, days
        random = Random(1)
        self.rows = []
        for day in range(days + 1):
            for start, end, label in routine:
                late = timedelta(minutes=random.randint(-jitter, jitter))
                self.rows.append((self.at(day, start) + late, self.at(day, end) + late, label, False))

    def date(self, day):
        return self.first + timedelta(day)

    def at(self, day, clock):
        """A time on a day. "25:00" is in the night after it, and "-01:30" is 22:30 the evening before."""
        return pd.Timestamp(self.date(day)) + pd.Timedelta(f"{clock}:00")

    def drop(self, days, *labels, start="00:00", end="24:00"):
        """Remove what begins in those hours: everything, unless labels are named."""
        for day in [days] if isinstance(days, int) else days:
            first, last = self.at(day, start), self.at(day, end)
            self.rows = [
                row for row in self.rows if not (first <= row[0] < last and row[2] in (labels or row))
            ]
        return self

    def add(self, days, start, end, label, guest=False):
        for day in [days] if isinstance(days, int) else days:
            self.rows.append((self.at(day, start), self.at(day, end), label, guest))
        return self

    def sleep(self, days, start, end):
        return self.drop(days, "sleep", start="-06:00", end="06:00").add(days, start, end, "sleep")

    def rename(self, **labels):
        self.rows = [(start, end, labels.get(label, label), guest) for start, end, label, guest in self.rows]
        return self

    def recording(self, cut=None):
        table = pd.DataFrame(self.rows, columns=["start", "end", "activity", "guest"])
        table = table[table["end"] > self.at(0, "00:00")]
        table = table.assign(start=table["start"].clip(lower=self.at(0, "00:00")))
        return until(recording_of(table), self.at(*cut or (self.days - 1, "23:59")))

    def report(self, cut=None, doubtful=None, notes=(), **settings):
        """As of the cut. With no cut, the record ended long ago."""
        moment = self.at(*cut) if cut else None
        recording = replace(self.recording(cut), as_of=moment or LONG_AFTER, heard_until=moment, notes=notes)
        if doubtful:
            day, clock, label = doubtful
            row = {"start": self.at(day, clock), "end": self.at(day, clock), "activity": label}
            recording = replace(recording, doubtful=pd.DataFrame([row]))
        return analyse(recording, Resident(**settings))


def _date(report, day):
    return report.days.index[day].date() if isinstance(day, int) else date.fromisoformat(day)


def findings(report, day):
    """For a day's number or its ISO date."""
    return report.findings.get(_date(report, day), ())


def said(report, day):
    return [finding.sentence for finding in findings(report, day)]


def context(report, day):
    return list(report.context.get(_date(report, day), ()))


def days_with(report, status):
    return [day for day, own in enumerate(report.days["status"]) if own == status]


@cache
def real_report(path):
    return analyse(read_home(path), Resident())

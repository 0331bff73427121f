"""How often days are flagged when nothing was planted, and the one choice that is made by that."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

from evaluation.trials import Row
from shvis_report.judging import policy
from shvis_report.judging.analyse import analyse
from shvis_report.judging.past import LEARNING_DAYS
from shvis_report.model.recording import Recording
from shvis_report.model.report import Report
from shvis_report.model.settings import Resident

Setting = Callable[[float], AbstractContextManager[object]]


def allowance(value: float) -> AbstractContextManager[object]:
    return patch.dict(policy.FALSE_FLAGS, normal=value)


def pacing(value: float) -> AbstractContextManager[object]:
    return patch.dict(policy.SENSORS_ONLY, pacing=value)


def flags(report: Report) -> Row:
    """A day is put down to doses if an alarm on it is a missed one."""
    status = report.days["status"]
    alarms = {day: {one.kind for one in found if one.alarming} for day, found in report.findings.items()}
    unusual = [alarms[day.date()] for day in status.index[status == "unusual"]]
    return {
        "home": report.recording.id,
        "judged": int(status.isin(["usual", "unusual"]).sum()),
        "unusual": len(unusual),
        "apart from doses": sum("missed_dose" not in kinds for kinds in unusual),
        "alarms on other days": sum(map(bool, alarms.values())) - len(unusual),
    }


def leave_one_out(
    homes: Sequence[Recording], setting: Setting, values: Sequence[float], most: float
) -> Iterator[tuple[float, Report]]:
    """Each home under the largest value at which the other homes have at most that share of flags."""
    reports = []
    for value in values:
        with setting(value):
            reports.append([analyse(home, Resident()) for home in homes])
    counts = [[flags(report) for report in row] for row in reports]
    flagged, judged = (
        np.array([[one[key] for one in row] for row in counts]) for key in ("apart from doses", "judged")
    )
    others = (flagged.sum(axis=1, keepdims=True) - flagged) / (judged.sum(axis=1, keepdims=True) - judged)
    for home, shares in enumerate(others.T):
        chosen = np.flatnonzero(shares <= most).max(initial=0)
        yield values[chosen], reports[chosen][home]


def agitation(reports: Sequence[Report], labels: Path) -> pd.DataFrame:
    """Each judged day: is it flagged, was agitation verified, and how high is a plain count of events?"""
    alerts = pd.read_csv(labels, parse_dates=["date"], dtype={"patient_id": str})
    tables = []
    for report in reports:
        assert report.recording.events is not None
        status = report.days["status"][report.days["status"].isin(["usual", "unusual"])]
        count = report.recording.events["time"].dt.normalize().value_counts().reindex(status.index)
        # Against the days before, or the first ten for those, as ours is.
        past = count.expanding(LEARNING_DAYS)
        mean, spread = past.mean().shift().bfill(), past.std().shift().bfill()
        own = alerts["date"][alerts["patient_id"] == report.recording.id.removeprefix("tihm-")]
        columns = {"ours": status == "unusual", "count": (count - mean) / spread}
        tables.append(pd.DataFrame(columns).assign(agitated=status.index.isin(own.dt.normalize())))
    days = pd.concat(table for table in tables if len(table))
    return days.assign(count=days["count"].rank(ascending=False) <= days["ours"].sum())

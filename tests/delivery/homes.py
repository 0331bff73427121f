"""Small simulated reports, without going through the readers."""

from dataclasses import replace
from datetime import date
from functools import cache

import pandas as pd

from shvis_report.demo.simulate import simulate
from shvis_report.judging.analyse import analyse
from shvis_report.model.recording import Recording
from shvis_report.model.settings import Config, Resident

FIRST, LAST = date(2025, 3, 3), date(2025, 4, 13)
MISSED_DOSE = date(2025, 4, 10)  # in the flat
SOON_AFTER = date(2025, 4, 14)


def report_for(home, config=None):
    """The flat, which misses a dose in its last week, or the calm cottage."""
    return replace(_analysed(home), settings=(config or Config()).settings_for(home))


def analysed(home, table):
    labels = {label: label.replace("_", " ").capitalize() for label in table["activity"]}
    recording = Recording(home, f"Simulated {home}", table.assign(guest=False, ongoing=False), labels)
    return analyse(recording, Resident())


def intervals(home):
    table = simulate(home, (LAST - FIRST).days + 1, 5, FIRST)
    missed = (table["activity"] == "morning_meds") & (
        table["start"].dt.normalize() == pd.Timestamp(MISSED_DOSE)
    )
    return table[~missed].reset_index(drop=True)


@cache
def _analysed(home):
    return analysed(home, intervals(home))

"""All the homes side by side. It tells of every resident, so it is never part of one resident's copy."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd

from shvis_report.model.wording import duration
from shvis_report.papers.profile import MIN_DAYS, Profile
from shvis_report.rendering.pages.frame import Frame
from shvis_report.rendering.pages.tables import csv_text

Home = tuple[str, str, Profile]  # id, name and figures


@dataclass(frozen=True)
class Column:
    measure: str
    heading: str
    unit: str
    exported_as: str
    written: Callable[[float], str]


_COLUMNS = (
    Column("sleep", "Sleep", "a night", "sleep_minutes", duration),
    Column("out", "Time out", "a day", "out_minutes", duration),
    Column("toilet", "Bathroom", "visits a day", "bathroom_visits", lambda visits: f"{round(visits, 1):g}"),
    Column("movement", "Movement", "a day", "movement", "{:,.0f}".format),
    Column("regularity", "Regularity", "of sleep", "regularity_percent", "{:.0f}%".format),
)


def homes_files(homes: Sequence[Home], frame: Frame) -> dict[str, str]:
    """Nothing, unless there are homes to compare."""
    if len(homes) < 2:
        return {}
    homes = sorted(homes, key=lambda home: (home[1].casefold(), home[0]))
    spreads = {
        column: [
            profile.measures[column.measure] for *_, profile in homes if column.measure in profile.measures
        ]
        for column in _COLUMNS
    }
    scales = [
        (
            column,
            min(each.low for each in own),
            max(each.high for each in own),
            pd.Series([each.middle for each in own]).median(),
        )
        for column, own in spreads.items()
        if own
    ]
    page = frame.render("homes.html", root="", homes=homes, scales=scales, min_days=MIN_DAYS)
    return {"homes.html": page, "data/homes.csv": csv_text(homes_table(homes))}


def homes_table(homes: Sequence[Home]) -> pd.DataFrame:
    """A row for each home. A measure's own column is its median, and is empty where that is not known."""
    parts = {"middle": "", "low": "_low", "high": "_high", "days": "_days"}
    about = ["first", "last", "whole_days", "derived"]
    rows = [
        {"id": home_id, "name": name}
        | profile.model_dump(include=set(about))
        | {
            column.exported_as + suffix: getattr(profile.measures[column.measure], part)
            for column in _COLUMNS
            if column.measure in profile.measures
            for part, suffix in parts.items()
        }
        for home_id, name, profile in homes
    ]
    measures = [column.exported_as + suffix for suffix in parts.values() for column in _COLUMNS]
    table = pd.DataFrame(rows, columns=["id", "name", *about, *measures])
    return table.fillna({name: 0 for name in measures if name.endswith("_days")}).astype(
        {name: int for name in measures if name.endswith("_days")}
    )

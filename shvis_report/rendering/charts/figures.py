"""Any view as a figure of its own, chosen by names and dates as a person would give them."""

from collections.abc import Sequence
from datetime import date

import pandas as pd

from shvis_report.errors import ConfigError
from shvis_report.model.settings import CATEGORIES
from shvis_report.model.wording import date_range, label_key, listed
from shvis_report.rendering.charts.palette import FAMILY_NAMES, Palette
from shvis_report.rendering.charts.parts import day_numbers
from shvis_report.rendering.charts.selection import Selection, selected
from shvis_report.rendering.charts.standalone import Chart
from shvis_report.rendering.charts.views import Views

MOST_PICKS = 3
# The views that show one of several scores: the parameter that says which, and its values.
_SCORES = {
    "map": ("sector", CATEGORIES),
    "similarity": ("criterion", ("time", "duration", "order", "location")),
}


def chart_of(
    views: Views,
    view: str,
    picks: Sequence[date] | None,
    dates: tuple[date, date] | None,
    only: Sequence[str],
    score: str | None,
) -> Chart:
    specs = views.of_the_record() | views.of_a_day() | views.of_the_routine()
    if view not in specs:
        raise ConfigError(f"{views.report.name} has no view “{view}”. It has {listed(list(specs))}.")
    parameter, scores = _SCORES.get(view, ("", ()))
    if score is not None and score not in scores:
        raise ConfigError(f"score: “{view}” has {listed(scores) or 'no choice of score'}.")
    selection = Selection(
        picks=views.opening_picks if picks is None else _picks(views, picks),
        range=None if dates is None else _range(views, dates),
        only=sorted({position for name in only for position in _positions(views.palette, name)}),
    )
    return selected(
        specs[view], views.days, selection, source=views.source, **({parameter: score} if score else {})
    )


def _picks(views: Views, picks: Sequence[date]) -> list[int]:
    distinct = list(dict.fromkeys(picks))
    if len(distinct) > MOST_PICKS:
        raise ConfigError(f"picks: at most {MOST_PICKS} dates can be compared.")
    return [_range(views, (day, day))[0] for day in distinct]


def _range(views: Views, dates: tuple[date, date]) -> tuple[int, int]:
    """Cut to the record."""
    first, last = (day.date() for day in views.report.days.index[[0, -1]])
    start, end = day_numbers(pd.DatetimeIndex([max(min(dates), first), min(max(dates), last)]))
    if start > end:
        raise ConfigError(f"{date_range(*sorted(dates))} is outside the record, {date_range(first, last)}.")
    return start, end


def _positions(palette: Palette, name: str) -> list[int]:
    """An activity by its label or its name, or else a whole family."""
    key = label_key(name)
    places = range(len(palette.keys))
    own = [at for at in places if key in (palette.keys[at], label_key(palette.names[at]))]
    kin = [
        at for at in places if key in (palette.families[at], label_key(FAMILY_NAMES[palette.families[at]]))
    ]
    if not (own or kin):
        raise ConfigError(f"only: there is no activity or family “{name}”. There are {listed(palette.keys)}.")
    return own or kin

"""A measure day by day: a dot for each date, over its usual band or under the line of a lasting change."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from markupsafe import Markup

from shvis_report.model.report import Change, Series
from shvis_report.model.spans import Floats, pick
from shvis_report.model.time import HOUR
from shvis_report.model.wording import MONTHS, clock, duration
from shvis_report.rendering.charts.carer.tracks import runs_of
from shvis_report.rendering.charts.theme import theme

WIDTH, HEIGHT = 266, 90  # a page stretches these to fit
_MOST_STEPS = 4
_MOST_DATES = 5
_TIME_STEPS = (5, 10, 15, 30, *(hours * HOUR for hours in (1, 2, 3, 4, 6, 12, 24, 48)))
_NUMBER_STEPS = tuple(digit * 10**power for power in range(8) for digit in (1, 2, 5))
_WRITTEN: dict[str, Callable[[float], str]] = {
    "clock": clock,
    "minutes": lambda minutes: duration(minutes) if minutes else "0",
    "count": "{:,g}".format,
}


@dataclass(frozen=True)
class _Plot:
    dates: dict[float, str]  # labels, by their share of the width
    ticks: Floats  # the first and last are the plot's foot and top
    unit: str

    @classmethod
    def fitting(cls, dates: dict[float, str], values: Floats, unit: str) -> "_Plot":
        low, high = 0 if unit == "count" else np.nanmin(values), np.nanmax(values)
        if unit != "count":  # a closer view would make minutes look like upheavals
            low, high = min(low, (low + high) / 2 - HOUR), max(high, (low + high) / 2 + HOUR)
            low = max(low, 0) if unit == "minutes" else low
        steps = _NUMBER_STEPS if unit == "count" else _TIME_STEPS
        step = next((one for one in steps if math.ceil(high / one) - low // one <= _MOST_STEPS), steps[-1])
        first = low // step
        return cls(dates, np.arange(first, max(math.ceil(high / step), first + 1) + 1) * step, unit)

    def points(self, values: Floats) -> list[str]:
        across = (np.arange(len(values)) + 0.5) * WIDTH / len(values)
        return [f"{x:.1f} {y:.1f}" for x, y in zip(across.tolist(), self._down(values).tolist(), strict=True)]

    def dots(self, values: Floats) -> str:
        dots = "".join(f"M{point}h0.01" for point in self.points(values) if "nan" not in point)
        size = "large" if len(values) <= 35 else "medium" if len(values) <= 130 else "small"
        return f'<path class="dots {size}" d="{dots}"/>'

    def band(self, low: Floats, high: Floats) -> str:
        """In steps a day wide, so that each dot lies over its own day's range."""
        edges = np.arange(len(low) + 1) * WIDTH / len(low)
        outline = ""
        for _, first, after in zip(*runs_of(~np.isnan(low + high)[None]), strict=True):
            over, under, across = (
                self._down(high[first:after]),
                self._down(low[first:after]),
                edges[first : after + 1],
            )
            there, back = _steps(over, across[1:]), _steps(under[::-1], across[-2::-1])
            outline += f"M{across[0]:.1f} {under[0]:.1f}{there}{back}z"
        return f'<path class="band" d="{outline}"/>'

    def line(self, values: Floats) -> str:
        return f'<path class="fit" d="M{"L".join(one for one in self.points(values) if "nan" not in one)}"/>'

    def svg(self, marks: str) -> Markup:
        """Marks stretch with the plot. Text is placed in percentages, and so keeps its size."""
        heights, dates = self._down(self.ticks).tolist(), self.dates
        rules = "".join(f"M0 {y:.1f}H{WIDTH}" for y in heights)
        rules += "".join(f"M{across * WIDTH:.1f} 0V{HEIGHT}" for across in dates)
        labels = [
            f'<text x="-7" y="{100 * y / HEIGHT:.1f}%" dy="4" text-anchor="end">{words}</text>'
            for y, words in zip(heights, map(_WRITTEN[self.unit], self.ticks.tolist()), strict=True)
        ]
        labels += [
            f'<text x="{100 * across:.1f}%" y="100%" dy="17" text-anchor="middle">{words}</text>'
            for across, words in dates.items()
        ]
        return Markup(
            f'<svg class="by-date" overflow="visible" aria-hidden="true"><svg viewBox="0 0 {WIDTH} {HEIGHT}" '
            f'preserveAspectRatio="none" overflow="visible"><path class="rule" d="{rules}"/>{marks}</svg>'
            f"{''.join(labels)}</svg>"
        )

    def _down(self, values: Floats) -> Floats:
        foot, top = self.ticks[[0, -1]]
        return np.asarray(HEIGHT * (top - values.clip(foot, top)) / (top - foot))


def _steps(heights: Floats, ends: Floats) -> str:
    """A path at each height as far as its end. Days at one height make one step."""
    last = np.append(heights[1:] != heights[:-1], True)
    return "".join(
        [f"V{y:.1f}H{x:.1f}" for y, x in zip(heights[last].tolist(), ends[last].tolist(), strict=True)]
    )


def _date_ticks(dates: pd.DatetimeIndex) -> dict[float, str]:
    """Days, weeks, fortnights or months, as few as fit a phone."""
    by_month = len(dates) > 100
    day_of_month = dates.day.to_numpy()
    marked = np.isin(day_of_month, (1,) if by_month else (1, 15) if len(dates) > 40 else (1, 8, 15, 22))
    marked |= len(dates) <= 14
    positions = np.flatnonzero(marked)
    positions = positions[:: math.ceil(len(positions) / (_MOST_DATES + 2 * by_month))]
    names = (
        (at, ("" if by_month else f"{day_of_month[at]} ") + MONTHS[dates[at].month - 1][:3])
        for at in positions.tolist()
    )
    return {(at + 0.5) / len(dates): words for at, words in names}


def series_charts(measures: Mapping[str, Series], dates: pd.DatetimeIndex) -> dict[str, Markup]:
    """On one time axis, for those that were measured on any of these dates."""
    charts, labels = {}, _date_ticks(dates)
    for key, series in measures.items():
        rows = series.days.index.get_indexer(dates)
        columns = dict(zip(series.days.columns.tolist(), series.days.to_numpy(np.float64).T, strict=True))
        value, low, high = (pick(columns[name], rows) for name in ("value", "low", "high"))
        if not np.isnan(value).all():
            plot = _Plot.fitting(labels, np.concatenate([value, low, high]), series.unit)
            charts[key] = plot.svg(plot.band(low, high) + plot.dots(value))
    return charts


def change_chart(change: Change) -> Markup:
    dates = pd.date_range(change.values.index[0], change.values.index[-1])
    scale, unit = (HOUR, "clock") if change.is_clock else (1, "count")
    values, fitted = (
        np.asarray(each.reindex(dates) * scale, dtype=float) for each in (change.values, change.fitted)
    )
    plot = _Plot.fitting(_date_ticks(dates), values, unit)
    return plot.svg(plot.dots(values) + plot.line(fitted))


def standalone(chart: Markup) -> str:
    """One of these charts as a whole SVG file in light colours, for a place without the site's styles."""
    colour = {param["name"]: param["value"] for param in theme()["params"]}
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH + 68}" height="{HEIGHT + 38}"><style>'
        f"text {{ font-family: 'Liberation Sans'; font-size: 13px; fill: {colour['muted']} }}"
        f".rule {{ stroke: {colour['hairline']} }} .band {{ fill: {colour['calm']}; opacity: 0.3 }}"
        f".dots {{ stroke: {colour['accent']}; stroke-width: 3.5; stroke-linecap: round }}"
        f".fit {{ fill: none; stroke: {colour['attention']}; stroke-width: 2.2 }}</style>"
        f'<rect width="100%" height="100%" fill="{colour["surface"]}"/>'
        f'<svg x="50" y="12" width="{WIDTH}" height="{HEIGHT}" overflow="visible">{chart}</svg></svg>'
    )

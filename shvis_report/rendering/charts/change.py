"""A lasting change: the daily values, and the step or slope through them."""

import pandas as pd

from shvis_report.model.report import Change
from shvis_report.rendering.charts.parts import (
    Spec,
    calendar_axis,
    chart,
    clock_of,
    date_of,
    day_numbers,
    expr,
    layer,
    rows_of,
)


def change_chart(change: Change) -> Spec:
    table = pd.DataFrame({"value": change.values, "fitted": change.fitted})
    days = day_numbers(table.index)
    written = clock_of("datum.value * 60") if change.is_clock else "format(datum.value, '.2~f')"
    amount = {
        "type": "quantitative",
        "scale": {"zero": not change.is_clock},
        "axis": {
            "title": None,
            "tickCount": 1 if table["value"].dropna().isin((0, 1)).all() else 4,
            "labelExpr": written,
        },
    }
    dates = calendar_axis("day", days[0], days[-1])
    dot = {"type": "circle", "size": 22, "color": expr("calm"), "opacity": 0.9}
    dot["tooltip"] = expr(f"{date_of('datum.day')} + '\\n' + {written}")
    fit = {"type": "line", "color": expr("attention"), "strokeWidth": 2.2}
    heading = {"type": "text", "text": expr("measure"), "align": "left", "x": -40, "y": -16}
    return chart(
        "Daily values, with a line through the lasting change",
        [
            layer("values", dot, {"x": dates, "y": {"field": "value", **amount}}),
            layer("values", fit, {"x": dates, "y": {"field": "fitted", **amount}}),
            layer("once", heading | {"color": expr("muted"), "limit": expr("width + 50")}, {}),
        ],
        padding=(26, 22, 22, 42),
        height=120,
        datasets={"values": rows_of(table.assign(day=days)), "once": [{}]},
        params={"measure": change.measure},
    )

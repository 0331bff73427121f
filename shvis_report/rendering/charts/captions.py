"""What a figure needs to be read away from its page: a title, whose dates it shows, and its colour keys.

A chart carries these in its `usermeta`, and they are laid over it when it is saved.
"""

from shvis_report.rendering.charts.parts import DAY_MS, Spec, calculate, date_of, expr, layer

SAVED_WIDTH = 760
_KEY_COLUMNS = 5
_PREFIX = 5
# To follow the dates, in a view that has a place for each activity
HOW_MANY_SHOWN = (
    "(length(shown) < length(names) ? ' · ' + length(shown) + ' of ' + length(names) + ' activities' : '')"
)


def caption(title: str, dates: str, reading: str, *keys: Spec, width: int = SAVED_WIDTH) -> Spec:
    """`dates` and `reading` are expressions. Whoever saves the figure sets the parameter `source`."""
    heading = {
        "text": title,
        "subtitle": expr(f"[source + ' · ' + {dates}, {reading}]"),
        "anchor": "start",
        "frame": "bounds",
        "offset": 16,
        "fontSize": 17,
        "color": expr("ink"),
        "subtitleFontSize": 12,
        "subtitleLineHeight": 17,
        "subtitlePadding": 8,
        "subtitleColor": expr("muted"),
    }
    over = {"title": heading, "autosize": {"type": "pad"}, "padding": 20, "width": width}
    return {"over": over | {"resolve": {"scale": {"fill": "independent"}}}, "keys": list(keys)}


def dates_in(dataset: str) -> str:
    """An expression for the first and last `day` of a dataset."""
    days = f"extent(pluck(data('{dataset}'), 'day'))"
    first, last = (f"utcFormat({days}[{end}] * {DAY_MS}, '%-d %B %Y')" for end in (0, 1))
    return (
        f"(length(data('{dataset}')) ? {first} + ({days}[1] > {days}[0] ? ' – ' + {last} : '') : 'no dates')"
    )


def activity_key(data: str, *transform: Spec) -> Spec:
    """The activities, as field `a`, that are left after the transforms. -1 stands for no label."""
    entries = calculate(
        entry="datum.a < 0 ? 'No label' : names[datum.a]",
        colour="datum.a < 0 ? unlabelled : colours[datum.a]",
        order="datum.a < 0 ? length(names) : datum.a",
    )
    distinct = {"aggregate": [{"op": "count", "as": "rows"}], "groupby": ["a"]}
    return _key(data, "square", *transform, distinct, *entries)


def picks_key(data: str = "picked", *transform: Spec) -> Spec:
    entry = f"(datum.pick + 1) + '  ' + {date_of('datum.day')} + ', ' + lower(datum.verdict)"
    entries = calculate(entry=entry, colour="pickColours[datum.pick]", order="datum.pick")
    return _key(data, "circle", *transform, *entries, columns=3)


def colour_key(**colours: str) -> Spec:
    """Words for the theme's colours, by the colours' names."""
    entries = calculate(
        entry=f"{list(colours.values())}[datum.order]", colour=f"[{', '.join(colours)}][datum.order]"
    )
    return _key(
        "once", "square", *calculate(order=f"sequence({len(colours)})"), {"flatten": ["order"]}, *entries
    )


def _key(data: str, shape: str, *transform: Spec, columns: int = _KEY_COLUMNS) -> Spec:
    """Marks that cannot be seen, for the sake of their legend."""
    legend = {"title": None, "orient": "bottom", "direction": "horizontal", "columns": columns}
    legend |= {"symbolType": shape, "symbolOpacity": 1, "symbolStrokeWidth": 0, "labelLimit": 260}
    # A range taken from a field follows the alphabet, so entries are put in order by a hidden prefix.
    legend["labelExpr"] = f"slice(datum.value, {_PREFIX})"
    numbered = calculate(numbered=f"format(datum.order, '0{_PREFIX}d') + datum.entry")
    fill = {"field": "numbered", "type": "nominal", "scale": {"range": {"field": "colour"}}, "legend": legend}
    return layer(data, {"type": "point", "size": 0, "x": 0, "y": 0}, {"fill": fill}, *transform, *numbered)

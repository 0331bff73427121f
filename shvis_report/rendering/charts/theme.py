"""The charts' colours and type, light and dark. Specs name colours through these parameters."""

from typing import Any

FONT = "-apple-system, BlinkMacSystemFont, 'Segoe UI', Roboto, 'Liberation Sans', sans-serif"

# name: (light, dark). static/css/theme.css holds the same colours for the page around the charts.
_COLOURS: dict[str, tuple[Any, Any]] = {
    "surface": ("#ffffff", "#1b2327"),
    "ink": ("#1f2a30", "#e8ebe9"),
    "muted": ("#5b666c", "#a3afb4"),
    "hairline": ("#e2ded4", "#323d43"),
    "wash": ("#efece4", "#29343a"),
    "mist": ("#d2d6d8", "#424c51"),
    "unlabelled": ("#b9bcbd", "#79858a"),
    "calm": ("#86aeab", "#4d8482"),
    "accent": ("#0f6b6b", "#6fd0c9"),
    "attention": ("#b3401f", "#ff9a76"),
    "pickColours": (["#d1410c", "#1667c9", "#0b8045"], ["#ff8f5e", "#6fb1ff", "#56d393"]),
}


def theme(dark: bool = False) -> dict[str, Any]:
    """A Vega-Lite config."""
    colour = {name: pair[dark] for name, pair in _COLOURS.items()}
    labels = {"labelColor": colour["muted"], "labelFontSize": 11, "titleColor": colour["muted"]}
    return {
        "params": [{"name": name, "value": value} for name, value in colour.items()],
        "background": colour["surface"],
        "font": FONT,
        "view": {"stroke": None},
        # The figure has one description; thousands of labelled marks would bury a screen reader.
        "mark": {"aria": False},
        "text": {"color": colour["ink"], "fontSize": 11},
        "axis": {
            **labels,
            "aria": False,
            "domain": False,
            "ticks": False,
            "labelPadding": 6,
            "gridColor": colour["hairline"],
            "titleFontSize": 11,
            "titleFontWeight": "normal",
        },
        "legend": labels
        | {"titleFontWeight": "normal", "layout": {"bottom": {"direction": "vertical", "offset": 40}}},
        "range": {
            "heatmap": ["#252e33", "#a3afb4"] if dark else ["#f7f8f8", "#565f64"],
            "ramp": ["#222d32", "#3a9a95", "#c4fff8"] if dark else ["#f4f8f7", "#3a9a95", "#03292b"],
        },
    }

"""A view away from its page: filled with its data, captioned, and drawn without a browser."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from shvis_report.errors import ConfigError
from shvis_report.rendering.charts.parts import Spec
from shvis_report.rendering.charts.theme import theme

_FONT = "Liberation Sans, Arial, sans-serif"  # vl-convert carries the first, and the second has its widths
_PNG_SCALE = 3  # about 300 dots an inch across a page


@dataclass(frozen=True, repr=False)
class Chart:
    """Shows itself in a notebook. `spec` is plain Vega-Lite, with its data inside."""

    spec: Spec

    @classmethod
    def of(
        cls, view: Spec, datasets: Mapping[str, list[Any]], params: Mapping[str, Any], height: int
    ) -> "Chart":
        """As static/js/saving.js does for a figure on a page."""
        caption = view["usermeta"]
        given = {name: {"name": name, "value": value} for name, value in params.items()}
        spec = {
            "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
            **{key: value for key, value in view.items() if key != "usermeta"},
            **caption["over"],
            "height": height,
            "layer": [{"layer": view["layer"]}, *caption["keys"]],
            "params": list(({param["name"]: param for param in view["params"]} | given).values()),
            "datasets": {name: datasets.get(name, rows) for name, rows in view["datasets"].items()},
            "config": theme() | {"font": _FONT},
        }
        return cls(spec)

    def save(self, path: str | PathLike[str]) -> Path:
        """As SVG, PNG or PDF, by the ending of the name."""
        file = Path(path)
        picture = self._drawn(file.suffix.lower().removeprefix("."))
        file.write_bytes(picture)
        return file

    def _drawn(self, kind: str) -> bytes:
        import vl_convert

        if kind not in ("svg", "png", "pdf"):
            raise ConfigError("A chart is saved under a name that ends in .svg, .png or .pdf.")
        svg = vl_convert.vegalite_to_svg(self.spec, allowed_base_urls=[])
        if kind == "svg":
            return svg.encode()
        return vl_convert.svg_to_png(svg, _PNG_SCALE) if kind == "png" else vl_convert.svg_to_pdf(svg)

    def _repr_svg_(self) -> str:
        return self._drawn("svg").decode()

    def __repr__(self) -> str:
        return f"<Chart: {self.spec['title']['text']}>"

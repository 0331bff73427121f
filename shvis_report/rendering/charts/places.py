"""Where the space radar draws each place: on the floor plan, or in a grid without one."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from shvis_report.model.recording import FloorPlan, Recording

MOST_PLACES = 60  # the busiest; more cannot be told apart on a screen
_UNTANGLING_ROUNDS = 80


@dataclass(frozen=True)
class Places:
    """Lengths are shares of the chart's width."""

    names: list[str]
    captions: list[str]
    anchors: np.ndarray  # (places, 2): where each really is
    centres: np.ndarray  # (places, 2): where its glyph is drawn
    radius: float
    aspect: float  # height over width
    image: str | None
    use: pd.DataFrame  # Sensing.use, with `place` as a position in `names`
    unit: str
    left_out: int  # places in the log that are not drawn


def places_of(recording: Recording) -> Places | None:
    if recording.sensing is None or recording.sensing.use.empty:
        return None
    use, plan = recording.sensing.use, recording.floor_plan
    sensor, room = use["sensor"].astype(str), use["room"].astype(str)
    # The 2025 CASAS release names rooms in place of sensors, so a position may be for either.
    placed = sensor.where(sensor.isin(plan.positions), room) if plan else sensor
    on_plan = plan is not None and bool(placed.isin(plan.positions).any())
    place = placed.where(placed.isin(plan.positions)) if plan and on_plan else room.where(room != "", sensor)
    names = sorted(use["amount"].groupby(place).sum().nlargest(MOST_PLACES).index)

    if plan and on_plan:
        anchors, radius, aspect = _on_plan(names, plan)
        rooms = room.groupby(place).first()
        captions = [f"{rooms[name]}, {name}" if rooms[name] not in ("", name) else name for name in names]
    else:
        anchors, radius, aspect = _in_grid(len(names))
        captions = names
    position = place.map({name: index for index, name in enumerate(names)})
    return Places(
        names=names,
        captions=captions,
        anchors=anchors,
        centres=_untangled(anchors, radius, aspect) if on_plan else anchors,
        radius=radius,
        aspect=aspect,
        image=plan.image if plan and on_plan else None,
        use=use[position.notna()].assign(place=position.dropna().astype(int)),
        unit=recording.sensing.unit,
        left_out=place.fillna(sensor).nunique() - len(names),
    )


def _on_plan(names: list[str], plan: FloorPlan) -> tuple[np.ndarray, float, float]:
    aspect = plan.height / plan.width
    radius = min(0.07, 0.23 * math.sqrt(aspect / len(names)))
    return np.array([plan.positions[name] for name in names]) / plan.width, radius, aspect


def _in_grid(count: int) -> tuple[np.ndarray, float, float]:
    columns = max(3, math.ceil(math.sqrt(count * 1.3)))
    row, column = np.divmod(np.arange(count), columns)
    row_height = 1.15  # leaves a line for the name
    centres = np.column_stack([column + 0.5, row * row_height + 0.45]) / columns
    return centres, 0.4 / columns, float(row[-1] + 1) * row_height / columns


def _untangled(anchors: np.ndarray, radius: float, aspect: float) -> np.ndarray:
    """Push overlapping glyphs apart, keeping them on the plan."""
    turn = np.arange(len(anchors))
    centres = anchors + 1e-4 * np.column_stack([np.cos(turn), np.sin(turn)])  # parts exact twins
    for _ in range(_UNTANGLING_ROUNDS):
        apart = centres[:, None] - centres[None]
        distance = np.linalg.norm(apart, axis=2, keepdims=True)
        overlap = (2.6 * radius - distance).clip(min=0)
        centres = centres + 0.3 * (apart * overlap / distance.clip(min=1e-9)).sum(axis=1)
        centres = centres.clip(radius, [1 - radius, aspect - radius])
    return np.asarray(centres)

"""One colour per activity, with related activities in related hues."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np
import pandas as pd

from shvis_report.model.report import Report
from shvis_report.model.spans import Ints

# In OKLCH: hue in degrees, chroma, and the lightness of a lone member. Activities are listed in this order.
_FAMILY_TINTS = {
    "sleep": (272, 0.13, 0.52),
    "nap": (300, 0.10, 0.76),
    "medication": (352, 0.19, 0.6),
    "meals": (62, 0.14, 0.72),
    "toilet": (192, 0.10, 0.66),
    "washing": (236, 0.11, 0.7),
    "rest": (145, 0.11, 0.7),
    "leave": (40, 0.04, 0.52),
    "enter": (95, 0.04, 0.72),
    "out": (70, 0.03, 0.7),
    "visitors": (102, 0.15, 0.82),
    "emergency": (27, 0.22, 0.58),
}
OTHER = ""  # the family of a label that the vocabulary does not know
FAMILY_NAMES = {
    "sleep": "Sleep",
    "nap": "Naps",
    "medication": "Medication",
    "meals": "Meals",
    "toilet": "Toilet",
    "washing": "Washing",
    "rest": "Rest",
    "leave": "Leaving",
    "enter": "Coming home",
    "out": "Out",
    "visitors": "Visitors",
    "emergency": "Emergency",
    OTHER: "Other",
}
_OTHER_TINT = (250, 0.02, 0.68)
_GOLDEN_ANGLE = 137.5  # keeps any number of unrelated hues apart
_OKLAB_TO_CONES = np.array([[1, 0.39634, 0.21580], [1, -0.10556, -0.06385], [1, -0.08948, -1.29149]])
_CONES_TO_RGB = np.array(
    [[4.07674, -3.30771, 0.23097], [-1.26844, 2.60976, -0.34132], [-0.00420, -0.70342, 1.70761]]
)


@dataclass(frozen=True)
class FamilyEntry:
    name: str
    colour: str
    members: list[int]  # positions in the palette


@dataclass(frozen=True)
class Palette:
    """Activities in the order they are listed. Charts refer to one by its position here."""

    keys: list[str]
    names: list[str]
    colours: list[str]
    inks: list[str]  # for text on top of each colour
    families: list[str]  # keys of FAMILY_NAMES
    by_incidence: list[int]  # positions, the commonest first

    @cached_property
    def position(self) -> dict[str, int]:
        return {key: index for index, key in enumerate(self.keys)}

    def positions_in(self, table: pd.DataFrame) -> Ints:
        """Of each row's activity."""
        codes, keys = pd.factorize(table["activity"])
        return np.array([self.position[key] for key in keys.tolist()], np.intp)[codes]

    @cached_property
    def by_family(self) -> list[FamilyEntry]:
        runs = groupby(range(len(self.keys)), self.families.__getitem__)
        return [FamilyEntry(FAMILY_NAMES[name], family_colour(name), list(run)) for name, run in runs]


def palette_for(report: Report) -> Palette:
    name, family, incidence = (
        report.activities[column].to_dict() for column in ("name", "family", "incidence")
    )
    by_name = sorted(map(str, name), key=name.__getitem__)
    # Outside the known families, labels that begin with the same word are taken to be related.
    others = sorted(key for key in by_name if family[key] not in _FAMILY_TINTS)
    kin = [list(keys) for _, keys in groupby(others, lambda key: key.split("_")[0])]
    groups: list[tuple[list[str], float, float, float]]
    groups = [([key for key in by_name if family[key] == own], *tint) for own, tint in _FAMILY_TINTS.items()]
    groups += [
        (keys, 112 + rank * _GOLDEN_ANGLE, 0.075, _lightness(rank + 1)) for rank, keys in enumerate(kin)
    ]
    shades = {}
    for members, hue, chroma, alone in groups:
        for rank, key in enumerate(members):
            spread = (rank - (len(members) - 1) / 2) * min(10, 36 / len(members))
            shades[key] = (alone if len(members) == 1 else _lightness(rank), chroma, hue + spread)
    return Palette(
        keys=list(shades),
        names=[name[key] for key in shades],
        colours=[_hex(*shade) for shade in shades.values()],
        inks=["#ffffff" if shade[0] < 0.61 else "#10171a" for shade in shades.values()],
        families=[family[key] if family[key] in FAMILY_NAMES else OTHER for key in shades],
        by_incidence=np.argsort([-incidence[key] for key in shades], kind="stable").tolist(),
    )


def family_colour(family: str | None) -> str:
    """As #rrggbb, for a picture too small to tell a family's members apart. It shows on light and dark."""
    hue, chroma, lightness = _FAMILY_TINTS.get(family or OTHER, _OTHER_TINT)
    return _hex(lightness, chroma, hue)


def _lightness(rank: int) -> float:
    """Neighbours in a list differ most in lightness, which colour-blind readers see too."""
    return (0.59, 0.78, 0.68)[rank % 3]


def _hex(lightness: float, chroma: float, hue: float) -> str:
    lab = np.array([lightness, chroma * np.cos(np.radians(hue)), chroma * np.sin(np.radians(hue))])
    linear = (_CONES_TO_RGB @ (_OKLAB_TO_CONES @ lab) ** 3).clip(0, 1)
    return "#" + bytes(round(255 * channel ** (1 / 2.2)) for channel in linear).hex()

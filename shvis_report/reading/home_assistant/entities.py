"""Home Assistant's entities, and which of them are any of our business."""

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from shvis_report.model.vocabulary.rooms import says
from shvis_report.model.vocabulary.sensors import MOVED_BY_A_PERSON, Described, Kind, describe
from shvis_report.model.vocabulary.words import words_of

if TYPE_CHECKING:
    import pandas as pd

# Cameras, people, trackers and zones are outside these, so they are never read, whoever lists them.
_ID = re.compile(r"(binary_sensor|sensor|switch|light|input_boolean|cover)\.[a-z0-9_]+")
_CAMERA = r"camera(?! da )|cam|webcam|cctv"  # a camera da letto is a bedroom


class Entity(NamedTuple):
    id: str
    name: str = ""
    device_class: str = ""
    area: str = ""
    kind: str = ""  # as typed in the sensors table

    @classmethod
    def with_attributes(cls, entity_id: str, attributes: Mapping[str, Any]) -> Self:
        return cls(entity_id, *(str(attributes.get(key) or "") for key in ("friendly_name", "device_class")))

    @property
    def title(self) -> str:
        """What Home Assistant itself shows."""
        return self.name or _own_name(self.id).replace("_", " ").capitalize()

    def corrected(self, stated: "Entity | None") -> "Entity":
        return Entity(*(theirs or ours for ours, theirs in zip(self, stated or self, strict=True)))

    def described(self) -> Described:
        numeric = self.id.startswith("sensor.")
        return describe(self.id, self.name, self.device_class, self.area, self.kind, numeric)


def in_table(table: "pd.DataFrame | None") -> dict[str, Entity]:
    """What the sensors table says, by id as Home Assistant spells it."""
    if table is None:
        return {}
    cells = table.reindex(columns=["name", "device_class", "room", "kind"], fill_value="")
    return {sensor.lower(): Entity(sensor.lower(), *said) for sensor, *said in cells.itertuples(name=None)}


def may_be_read(entity_id: str) -> bool:
    return _ID.fullmatch(entity_id) is not None


def worth_taking(entities: Iterable[Entity]) -> dict[str, Described]:
    """Of everything in a home: what a person sets off, its batteries, and the rooms' thermometers."""
    fitted = [(each, each.described()) for each in sorted(entities) if may_be_read(each.id)]
    taken = {each.id: about for each, about in fitted if _shows_the_resident(each, about)}
    devices = [_own_name(entity_id) for entity_id in taken]
    for each, about in fitted:
        device = re.sub(r"_(low_)?batter\w*$", "", _own_name(each.id))
        powers_one = about.kind == Kind.BATTERY and any(name.startswith(device) for name in devices)
        if powers_one or (about.kind == Kind.TEMPERATURE and about.room):
            taken[each.id] = about
    return taken


def _shows_the_resident(entity: Entity, about: Described) -> bool:
    # Presence in no room is someone's phone being at home.
    follows_a_phone = entity.device_class == "presence" and not about.room
    films = says(words_of(f"{entity.name} {entity.id}"), _CAMERA)
    return about.kind in MOVED_BY_A_PERSON and not follows_a_phone and not films


def _own_name(entity_id: str) -> str:
    return entity_id.partition(".")[2]

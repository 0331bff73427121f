"""What kind of thing a sensor is and where, from what it is called."""

import re
from collections.abc import Mapping
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from shvis_report.model.vocabulary import rooms
from shvis_report.model.vocabulary.rooms import room_called, room_in, says
from shvis_report.model.vocabulary.words import words_of


class Kind(StrEnum):
    """Each value is as the sensors table spells it."""

    MOTION = "motion"
    PRESENCE = "presence"  # stays on while someone is there, moving or not
    OUTSIDE_DOOR = "outside door"
    INSIDE_DOOR = "inside door"  # or a cupboard, drawer or window
    FRIDGE = "fridge"
    BED = "bed"
    CHAIR = "chair"
    WATER = "water"  # a flush or a tap
    APPLIANCE = "appliance"  # one that only runs when someone starts it, as a kettle
    PLUG = "plug"  # anything else that draws power
    LIGHT = "light"
    TEMPERATURE = "temperature"
    BATTERY = "battery"
    OTHER = "other"  # shows that the system is running, and no more


# Lights and plugs are left out: a timer would keep a still home looking lived in.
MOVED_BY_A_PERSON = frozenset(Kind) - {Kind.PLUG, Kind.LIGHT, Kind.TEMPERATURE, Kind.BATTERY, Kind.OTHER}
WATCH_A_ROOM = frozenset({Kind.MOTION, Kind.PRESENCE})
UNKNOWN = "nothing says what it is"

_DOOR = r"\w*door|doors|\w*tue?re?|\w*deur|porte|puerta|porta|drzwi|\w*dorr"
_OUTSIDE_DOOR = (
    r"(front|back|main|rear|side|outside|outer|external|exterior|entrance|entry|exit|street|house|flat"
    r"|apartment|patio|garden|balcony|terrace|porch|garage) ?door|(haus|wohnungs|eingangs|terrassen|balkon"
    r"|hinter) ?tue?re?|(voor|achter|buiten|tuin)deur|porte (d )?entree|(puerta|porta) (principal\w*|da rua)"
    r"|portone|drzwi wejsciowe|ytterdorr\w*"
)
_FRIDGE = (
    r"fridge\w*|refrigerat\w+|freezer|kue?hlschrank\w*|koelkast|frigo\w*|nevera|refrigerador|geladeira"
    r"|lodowka|kylskap"
)
_CUPBOARD = r"cupboard|cabinet|drawer|wardrobe|closet|pantry|pill ?box|window|\w*schrank|\w*fenster|raam"
_CUPBOARD += r"|placard|fenetre|armario|ventana|janela|finestra"
_CONTACT = r"contact|magnetic|opening|reed|\w*kontakt"
_MOTION = r"motion\w*|movement|pir|bewegung\w*|beweging\w*|mouvement|movimi?ento|ruchu?|rorelse\w*"
_PRESENCE = r"presence|mm ?wave|radar|fp ?[12]|prasenz\w*|praesenz\w*|anwesenheit|aanwezig\w*|presen[czi]+a"
_OCCUPANCY = r"occupancy|occupied|belegung|occupation|ocupacion|ocupacao"
_BED = r"bed(?! ?(room|side))|bedmat|mattress|sleep ?(mat|sensor|analy[sz]er)|bett|lit|cama|(?<!da )letto"
_CHAIR = r"\w*chair|seat|sofa|couch|recliner|sessel|stoel|fauteuil|sillon|poltrona"
_APPLIANCE = (
    r"kettle|toaster|microwave|coffee\w*|cooker|cooktop|hob|stove|oven|air ?fryer|wasserkocher|mikrowelle"
    r"|kaffee\w*|herd|waterkoker|magnetron|koffie\w*|bouilloire|micro ?ond[ea]s|cafet[ie]+r[ea]|hervidor"
    r"|chaleira|bollitore|czajnik"
)
_PLUG = r"plug|socket|outlet|power|watts?|electric|tv|television|washing machine|washer|dishwasher|dryer"
_PLUG += r"|consumption|steckdose|leistung|fernseher|stekker|prise|enchufe|tomada|potencia"
_LIGHT = r"lights?|lamps?|bulb|licht|lampe|lumiere|luz|luce|lampara"
_TEMPERATURE = r"temp|temperat\w+|thermometer"
_BATTERY = r"batter\w+|batt|bateria|akku"
# What a device reports beside its purpose, and things that are not in the home or not of a person.
_ASIDE = (
    r"humidity|illuminance\w*|lux|light level|link ?quality|lqi|rssi|signal|voltage|current(?! power| cons)"
    r"|energy|charging|tamper\w*|update|firmware|connectivity|smoke|leak|moisture|co ?2|timeout|sensitivity"
    r"|distance|last seen|device temperature|cpu|processor|i ?phone|phone|pixel|car|(mail|letter) ?box|shed"
)
_BY_CLASS = {
    r"motion|pir|occupancy": Kind.MOTION,
    r"presence": Kind.PRESENCE,
    r"garage door": Kind.OUTSIDE_DOOR,
    r"door|opening|window|magnetic|contact": Kind.INSIDE_DOOR,
    r"flush": Kind.WATER,
    r"power|outlet|electric|switch|tv": Kind.PLUG,
    r"temperature": Kind.TEMPERATURE,
    r"battery$": Kind.BATTERY,
}
_BY_DOMAIN = {"light": Kind.LIGHT, "switch": Kind.PLUG, "media_player": Kind.PLUG}
_SENSING_DOMAINS = ("", "binary_sensor", "sensor", "input_boolean")
_BY_WORDS = {
    _ASIDE: Kind.OTHER,
    _BATTERY: Kind.BATTERY,
    _TEMPERATURE: Kind.TEMPERATURE,
    _PRESENCE: Kind.PRESENCE,
    f"{_MOTION}|{_OCCUPANCY}": Kind.MOTION,
    _LIGHT: Kind.LIGHT,
    f"{_PLUG}|{_APPLIANCE}": Kind.PLUG,
    f"{_DOOR}|{_CONTACT}|{_CUPBOARD}|{_FRIDGE}|portone": Kind.INSIDE_DOOR,
    r"flush|tap|faucet": Kind.WATER,
    _BED: Kind.BED,
    _CHAIR: Kind.CHAIR,
}
_BY_CASAS_CODE = {
    "m": Kind.MOTION, "ma": Kind.MOTION, "d": Kind.INSIDE_DOOR, "t": Kind.TEMPERATURE, "p": Kind.PLUG,
    "l": Kind.LIGHT, "ll": Kind.LIGHT, "ls": Kind.OTHER, "batp": Kind.BATTERY, "batv": Kind.OTHER,
}  # fmt: skip
_ROOM_OF_KIND = {Kind.BED: rooms.BEDROOM, Kind.FRIDGE: rooms.KITCHEN, Kind.APPLIANCE: rooms.KITCHEN}


class Described(NamedTuple):
    kind: Kind
    room: str  # "" if unknown
    basis: str  # how both are known, as "kind from its name; room as stated"


@cache
def describe(
    sensor: str, name: str = "", device_class: str = "", room: str = "", kind: str = "", numeric: bool = False
) -> Described:
    """`sensor` is its id, `room` and `kind` what was stated, and `numeric` whether it gives numbers."""
    entity = re.fullmatch(r"([a-z_]+)\.(\w+)", sensor)
    domain, own = entity.groups() if entity else ("", sensor)
    words = words_of(f"{name} {own}")
    if stated := kind_called(kind):
        found, how = stated, "kind as stated"
    else:
        found, how = _general_kind(domain, words_of(own), words, words_of(device_class), numeric)
        found = _narrowed(found, words, words_of(room), numeric)
    # CASAS gives the doorway as a room.
    place = rooms.HALL if says(words_of(room), _OUTSIDE_DOOR) else room_called(room)
    where = "room as stated"
    if not place:
        place, where = room_in(name) or room_in(own), "room from its name"
    if not place and found in _ROOM_OF_KIND:
        place, where = _ROOM_OF_KIND[found], "room from its kind"
    if not place and found in WATCH_A_ROOM and says(words, _OUTSIDE_DOOR):
        place = rooms.OUTDOORS  # most often a doorbell, which passers-by set off
    if place == rooms.OUTDOORS and found == Kind.OUTSIDE_DOOR:
        place = ""
    elif place == rooms.OUTDOORS and not stated:
        found, how = Kind.OTHER, "not used, since it seems to be outdoors"
    if kind.strip() and not stated:
        how = f"“{kind.strip()}” is not a kind; {how}"
    return Described(found, place, f"{how}; {where}" if place else how)


def kind_called(stated: str) -> Kind | None:
    """The kind that a person means by what they typed. A bare "door" leaves open which it is."""
    words = words_of(stated)
    if words in {kind.value for kind in Kind}:
        return Kind(words)
    if says(words, r"ignored?|none|unused|skip"):
        return Kind.OTHER
    found = _first(_BY_WORDS, words)
    return found and _narrowed(found, words, "", numeric=False)


def _first(kinds: Mapping[str, Kind], words: str) -> Kind | None:
    return next((kind for choices, kind in kinds.items() if says(words, choices)), None)


def _general_kind(domain: str, own: str, words: str, device_class: str, numeric: bool) -> tuple[Kind, str]:
    if domain not in _SENSING_DOMAINS:
        return _BY_DOMAIN.get(domain, Kind.OTHER), "kind from its name"
    by_words = _first(_BY_WORDS, words)
    if by_words != Kind.OTHER and (by_class := _first(_BY_CLASS, device_class)):
        return by_class, "kind from its device class"
    if device_class and domain and not says(device_class, r"pressure|vibration|running|none"):
        return Kind.OTHER, "kind from its device class"
    if by_words:
        return by_words, "kind from its name"
    if (code := re.fullmatch(r"([a-z]+) ?\d+", own)) and code[1] in _BY_CASAS_CODE:
        return _BY_CASAS_CODE[code[1]], "kind from its CASAS code"
    if room_in(words) and not numeric:
        return Kind.MOTION, "taken for motion, since its name gives only a room"
    return Kind.OTHER, UNKNOWN


def _narrowed(kind: Kind, words: str, room: str, numeric: bool) -> Kind:
    """Which door, plug or presence sensor it is."""
    if kind == Kind.PLUG:
        if says(words, _APPLIANCE):
            return Kind.APPLIANCE
        return Kind.LIGHT if says(words, _LIGHT) and not numeric else kind
    if kind == Kind.TEMPERATURE:
        return Kind.OTHER if says(words, f"{_FRIDGE}|{_APPLIANCE}|boiler|water|radiator|target") else kind
    if numeric and kind != Kind.BATTERY:
        return Kind.OTHER
    if kind == Kind.INSIDE_DOOR:
        return _which_door(words, room)
    if kind in WATCH_A_ROOM and not says(words, _MOTION):
        mat = _first({_BED: Kind.BED, _CHAIR: Kind.CHAIR}, words)
        return mat or (Kind.PRESENCE if says(words, _PRESENCE) else kind)
    return kind


def _which_door(words: str, room: str) -> Kind:
    if says(words, _FRIDGE):
        return Kind.FRIDGE
    if says(words, _CUPBOARD):
        return Kind.INSIDE_DOOR
    leads_out = says(f"{words} {room}", rf"{_OUTSIDE_DOOR}|entrance|entrada|entree|eingang|ingresso")
    return Kind.OUTSIDE_DOOR if leads_out else Kind.INSIDE_DOOR


def may_lead_outside(sensor: str, name: str) -> bool:
    """Does a door's name leave that open?"""
    words = words_of(f"{name} {sensor}")
    return not says(words, _CUPBOARD) and room_in(words) not in (rooms.BATHROOM, rooms.BEDROOM)


NEEDED = (
    "A report needs a motion or presence sensor, a door or fridge contact, a bed or chair mat, or a plug on "
    "a kitchen appliance. Lights, other plugs and thermometers are not enough."
)

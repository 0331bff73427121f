"""A table that names sensors or places, with a row for each event or for each time that one was on.

patient_id,location_name,date                time,sensor,room,value,activity
c55f8,Front Door,2019-04-01 00:13:21         2012-07-20 11:09:18,M001,Hall,ON,Toilet begin
"""

import re
from collections import Counter
from functools import partial

from shvis_report.model.recording import State
from shvis_report.model.vocabulary.emergencies import is_emergency
from shvis_report.model.vocabulary.rooms import room_in
from shvis_report.reading.cells import SPACES
from shvis_report.reading.columns import names_an_outcome
from shvis_report.reading.layout import ANY_READING, Entry, Layout, Row
from shvis_report.reading.sample import Sample
from shvis_report.reading.sensors import CODED, state_of

Roles = dict[str, int]  # the column of each of Entry's fields that has one

_SENSOR_TYPE = re.compile(
    r"\b(pir|motion|movement|presence|occupancy|magnetic|contact|door|opening|pressure|flush|electric|plug"
    r"|power|temperature|humidity|light|battery|fridge|kettle|sensor)\b",
    re.I,
)
_COUNT = re.compile("count|activations|triggers|motion|movement", re.I)
_CASAS_TYPE = "control4-"  # opens the type of sensor, which unlabelled logs have where a label would be


def layout_of(sample: Sample) -> Layout | None:
    roles = _roles(sample)
    if "sensor" not in roles:
        return None
    has_length = sample.time_columns(unnamed_end="value" not in roles).has_length
    if (has_length or "value" not in roles) and _is_of_activities(sample, roles, has_length):
        return None
    return layout_with(sample, roles, "table of sensor intervals" if has_length else "table of sensor events")


def _is_of_activities(sample: Sample, roles: Roles, has_length: bool) -> bool:
    """A table of activities may say where each happened, or on what device it was typed."""
    if sample.named("medicine"):
        return True
    if "label" in roles:
        return has_length or not sample.named("sensor") or not _names_sensors(sample, roles["sensor"])
    has_other_words = any(sample.is_worded(column) for column in set(sample.others) - set(roles.values()))
    return has_length and has_other_words and not sample.named("sensor") and "device_class" not in roles


def layout_with(sample: Sample, roles: Roles, form: str) -> Layout:
    spaced, has_header = sample.splitter.separator == SPACES, sample.header is not None
    width = max(*roles.values(), *sample.headings, 0) + 1
    used = {*roles.values()}
    if "label" in roles:
        used.update(range(roles["label"], width + 1) if spaced else [roles["label"] + 1])
    if "value" in roles:
        understood = sum(state_of(cell) != State.HEARD for cell in sample.cells(roles["value"]))
    else:
        understood = len(sample.cells(roles["sensor"])) if has_header else 0
    measure = sample.heading(roles["value"]) if roles.get("value") in sample.named("measure") else ""
    place = sample.others.index(roles.get("value", roles["sensor"]))
    return Layout(
        form,
        sample.splitter,
        sample.header,
        sample.time_columns(unnamed_end="value" not in roles),
        frozenset(used),
        partial(_entry, roles, width if spaced else None, measure),
        # CASAS logs mix tabs and spaces, so with no header both end a cell, unless that cuts a name in two.
        fit=(understood, has_header, -place, spaced and not has_header),
        of_sensors=True,
        value=roles.get("value"),
    )


def value_column(sample: Sample, *taken: int) -> int | None:
    """The column that is named for the sensors' states, or else that looks most like them."""
    states = {c: Counter(map(state_of, sample.cells(c))) for c in sample.others if c not in taken}
    switches = {column: count[State.ON] + count[State.OFF] for column, count in states.items()}
    named = sample.named("value", *taken) or sample.named("measure", *taken)
    if not sample.named("sensor") and (sample.named("label") or sample.named("medicine")):
        named = [column for column in named if switches[column]]  # or else it is a row's outcome
    unnamed = [
        column
        for column in states
        # The first cell after the time is the sensor, even where that is called "Motion" or 12.
        if column != sample.others[0]
        and not names_an_outcome(sample.heading(column))
        and (switches[column] or (states[column][State.READING] and sample.header is None))
    ]
    return max(named + unnamed, key=lambda column: (switches[column], column in named), default=None)


def _roles(sample: Sample) -> Roles:
    roles: Roles = {}

    def give(role: str, suited: list[int]) -> None:
        if free := [column for column in suited if column not in roles.values()]:
            roles.setdefault(role, free[0])

    places, vague = sample.named("room"), sample.named("vague label")
    give("label", sample.named("label"))
    give("sensor", sample.named("sensor"))
    if len(places) > 1:  # as "Location" and "Place", for an object and its room
        give("sensor", sorted(places, key=lambda column: -len(set(sample.cells(column)))))
    give("room", places)
    classes = sample.named("device_class") if roles.keys() & {"sensor", "room"} else []
    give("device_class", [c for c in classes if c not in vague or _names_sensors(sample, c)])
    # "Toilet" is a place at one time, but an activity between two.
    if not roles.keys() & {"label", "room"} and not sample.time_columns().has_length:
        lone = sample.others if len(sample.others) == 1 else vague
        give("sensor", [column for column in lone if _names_sensors(sample, column, by_place=True)])
    if (value := value_column(sample, *roles.values())) is not None:
        roles["value"] = value
    # A bare "Name" that goes with the sensor's id, one for one, is the sensor's.
    give("person", [c for c in sample.named("person") if c not in vague or not _goes_with(sample, c, roles)])
    if "sensor" not in roles and "room" in roles:
        roles["sensor"] = roles["room"] if "device_class" in roles else roles.pop("room")
    if "sensor" in roles:
        give("label", [column for column in vague if _tells_activities(sample, column, roles["sensor"])])
    return roles


def _names_sensors(sample: Sample, column: int, by_place: bool = False) -> bool:
    cells = [cell.replace("_", " ") for cell in sample.cells(column)]
    named = [
        cell
        for cell in cells
        if _SENSOR_TYPE.search(cell) or CODED.fullmatch(cell) or (by_place and room_in(cell))
    ]
    return 3 * len(named) > 2 * len(cells) and not any(re.search("[,;|]", cell) for cell in cells)


def _goes_with(sample: Sample, column: int, roles: Roles) -> bool:
    names, sensors = sample.cells(column), sample.cells(roles.get("sensor", roles.get("room", column)))
    return len(set(names)) == len(set(sensors)) == len(set(zip(names, sensors, strict=False)))


def _tells_activities(sample: Sample, column: int, sensor: int) -> bool:
    """A column that only describes the sensor says the same of it every time."""
    pairs = {(row[sensor], "".join(row[column : column + 1])) for row in sample.rows if sensor < len(row)}
    is_described = len(pairs) == len(dict(pairs)) and not sample.are_activities(column)
    return not is_described and not _names_sensors(sample, column)


def _entry(roles: Roles, spaced_width: int | None, measure: str, cells: Row) -> Entry:
    """`measure` is the heading of the values, where that says what they are."""
    said = {"value": "ON", "device_class": measure} | {role: cells[column] for role, column in roles.items()}
    if (label := roles.get("label")) is not None:
        if spaced_width:  # the cells beyond those expected are more words of the label
            said["label"] = " ".join(filter(None, cells[label : label + 1 + len(cells) - spaced_width]))
        elif cells[label + 1].lower() in ("begin", "end"):
            said["label"] += " " + cells[label + 1]
        if said["label"].lower().startswith(_CASAS_TYPE):
            said["device_class"] = said.pop("label")[len(_CASAS_TYPE) :]
    if roles["sensor"] == roles.get("room"):  # a sensor known only by its room and its type
        said["sensor"] = f"{said['room']} {said['device_class']}".strip()
    if said["value"] not in ("0", "1") and state_of(said["value"]) == State.READING:
        said["value"] = ANY_READING
    if _COUNT.search(measure) and state_of(said["value"]) == State.READING:
        said |= {"value": "OFF" if said["value"] == "0" else "ON", "device_class": ""}
    entry = Entry()._replace(**said)  # type: ignore[arg-type]
    # A pendant says what happened, or only that it was set off.
    alarm = entry.sensor if "value" in roles and state_of(entry.value) == State.ON else entry.value
    if is_emergency(alarm):
        return entry._replace(value="ON", also=(Entry(alarm, entry.person, settled="emergency"),))
    return entry

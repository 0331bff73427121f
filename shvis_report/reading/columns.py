"""The words that logs use: for their columns, and for the states of a sensor."""

import re
from typing import Literal

from slugify import slugify

from shvis_report.model.recording import State
from shvis_report.reading.times import HOUR, MINUTE, SECOND

Side = Literal["start", "end", "duration"]

# Column names without case, accents, spaces or punctuation, the surest first.
COLUMN_NAMES = {
    "label": """activity label activitytype activities adl annotation aktivitat activite actividad attivita
        activiteit atividade aktivitet task behaviour behavior action event class category type description
        what name""",
    "person": """resident person participant occupant inhabitant subject client patient serviceuser user who
        bewohner residente persona personne home house name""",
    "sensor": "sensor device entity capteur",
    "room": "room location place area zone raum piece",
    "device_class": "deviceclass sensortype devicetype sensorkind",
    "value": "value sensorvalue state sensorstate status sensorstatus message reading",
}
# What may follow such a name, the most readable first.
_ENDINGS = ("name", "", "label", "id", "code", "no", "nr", "number")
_NAMES = {
    role: [name + ending for name in names.split() for ending in _ENDINGS]
    for role, names in COLUMN_NAMES.items()
}

_SUFFIX = r"(date|time|stamp|at|utc)*"
_SIDE_WORDS: dict[Side, str] = {
    "duration": r"dur|duration\w*|length|elapsed|dauer|duree|duracion|durata|min|mins|minutes|seconds|hours",
    "end": rf"(end|ende|stop|stopp|finish)(s|ed)?{_SUFFIX}|to|until|till|bis|fin|fine|fim|eind|einde",
    "start": rf"(start|begin|beginn)(s|ed)?{_SUFFIX}|from|von|debut|inicio|inizio",
}
_PLANNED = {"planned", "plan", "scheduled", "due", "expected", "booked"}
_OUTCOME_NAMES = {"status", "outcome", "result", "done", "completed", "given", "taken", "administered"}
_NOT_DONE = {
    "refused": "refus|declin",
    "missed": r"missed|skip|omit|forg[eo]t|cancel|withheld|not (done|given|taken|compl|admin)|(n|no|false)$",
}
_TIME_WORDS = re.compile(r"(date|time|stamp)+|day|datum|zeit|uhrzeit|fecha|hora|heure")
_UNIT_WORDS = {
    "ms|msec|millis|milliseconds?": SECOND // 1000,
    "h|hh|hrs?|hours?|stunden": HOUR,
    "m|mm|mins?|minutes?|minuten|minutos": MINUTE,
    "s|secs?|seconds?|sekunden": SECOND,
}


_STATES = dict.fromkeys(
    ["on", "open", "opened", "absent", "true", "active", "detected", "motion", "occupied"], State.ON
) | dict.fromkeys(["off", "close", "closed", "present", "false", "inactive", "clear", "vacant"], State.OFF)
_STATES |= dict.fromkeys(["unavailable", "unknown", "null", "none", "nan", "offline"], State.UNAVAILABLE)
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?%?", re.I)


def state_of(value: str) -> State:
    """CASAS item sensors read ABSENT while the item is in use, which makes that their ON."""
    return _STATES.get(value.lower(), State.READING if _NUMBER.fullmatch(value) else State.HEARD)


def words_of(name: str) -> list[str]:
    return slugify(re.sub("(?<=[a-z])(?=[A-Z])", " ", name[:100])).split("-")


def find_columns(names: dict[int, str]) -> dict[str, int]:
    """The column that each role has, going by names alone."""
    free = {column: "".join(words_of(name)) for column, name in names.items()}
    found = {}
    for role, known in _NAMES.items():
        matches = [column for name in known for column in free if free[column] == name]
        if matches:
            found[role] = matches[0]
            del free[matches[0]]
    return found


def side_of(name: str) -> Side | None:
    words = words_of(name)
    return next(
        (side for side, pattern in _SIDE_WORDS.items() if any(re.fullmatch(pattern, word) for word in words)),
        None,
    )


def is_planned(name: str) -> bool:
    return not _PLANNED.isdisjoint(words_of(name))


def names_an_outcome(name: str) -> bool:
    return words_of(name)[-1] in _OUTCOME_NAMES


def with_outcome(label: str, outcome: str) -> str:
    """A row that says its activity did not happen gets a label of its own, so that it never counts."""
    words = " ".join(words_of(outcome))
    verdict = next((verdict for verdict, pattern in _NOT_DONE.items() if re.match(pattern, words)), None)
    return f"{label} {verdict}" if verdict and label else label


def names_a_time(name: str) -> bool:
    return side_of(name) is not None or any(map(_TIME_WORDS.fullmatch, words_of(name)))


def unit_of(name: str) -> int | None:
    words = words_of(name)
    return next(
        (unit for pattern, unit in _UNIT_WORDS.items() if any(re.fullmatch(pattern, word) for word in words)),
        None,
    )

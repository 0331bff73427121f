"""What a column's heading says that it holds."""

import re
from collections.abc import Mapping
from typing import Literal

from shvis_report.model.time import HOUR, MINUTE
from shvis_report.model.vocabulary.outcomes import asks_the_opposite
from shvis_report.model.vocabulary.words import any_of, words_of

Side = Literal["start", "end", "duration"]

# Headings without case, accents, spaces or punctuation, the surest first. A heading may suit two roles.
_ROLES = {
    "label": """activity label activitytype activities adl annotation aktivitat tatigkeit activite actividad
        attivita activiteit atividade aktivitet task caretask behaviour behavior action""",
    "vague label": "event eventtype class category type description what title item name",
    "medicine": """medicine medication medications medicines meds med drug drugs medicament medicaments
        medikament medicamento farmaco medicijn prescription pill pills tablet""",
    "dose": "dose dosage doses strength dosis dosierung posologie",
    "person": """resident person participant occupant inhabitant subject client patient serviceuser user who
        bewohner residente persona personne home house household name""",
    "sensor": "sensor device entity capteur object appliance",
    "room": "room location place area zone raum piece",
    "device_class": """deviceclass sensortype devicetype sensorkind kind attribute capability type
        eventtype class category name""",
    "value": "value sensorvalue state sensorstate status sensorstatus message reading",
    "measure": "motion movement occupancy presence count counts activations triggers temperature temp power",
}
# What may follow such a heading, the most readable first.
_ENDINGS = ("name", "", "label", "id", "code", "no", "nr", "number")
_HEADINGS = {
    role: [heading + ending for heading in headings.split() for ending in _ENDINGS]
    for role, headings in _ROLES.items()
}

_SUFFIX = r"(date|time|stamp|at|utc)*"
_SIDES: dict[Side, re.Pattern[str]] = {
    "duration": any_of(
        r"dur|duration\w*|length|elapsed|dauer|duree|duracion|durata|mins?|minutes|seconds|hours"
    ),
    "end": any_of(rf"(end|ende|stop|stopp|finish)(s|ed)?{_SUFFIX}|to|until|till|bis|fin|fine|fim|eind|einde"),
    "start": any_of(rf"(start|begin|beginn)(s|ed)?{_SUFFIX}|from|von|debut|inicio|inizio"),
}
_TIME = any_of(r"(date|time|stamp)+|day|datum|zeit|uhrzeit|fecha|hora|heure|when")
_MINUTES_IN = {
    "ms|msec|millis|milliseconds?": MINUTE / 60_000,
    "h|hh|hrs?|hours?|stunden": HOUR,
    "m|mm|mins?|minutes?|minuten|minutos": MINUTE,
    "s|secs?|seconds?|sekunden": MINUTE / 60,
}
_GIVEN = "given|taken|administered|administration|intake|genommen|eingenommen|gegeben|verabreicht|pris|tomado"

PLANNED = any_of(r"plan(ned)?|schedul\w+|due|expected|booked|remind\w+|prescribed")
TAKEN = any_of(_GIVEN)
DOSE_GIVEN = any_of(
    rf"(meds?|medic\w+|pills?|tablets|drugs?) (were |was )?({_GIVEN}|refused|missed|status|outcome)$"
)
_AMOUNT = r"(qty|quantity|amount|number|units|doses?|dosage|tablets|pills|mg|ml)"
AMOUNT_TAKEN = any_of(rf"{_AMOUNT} ({_GIVEN})|({_GIVEN}) {_AMOUNT}")
# When a row was typed or changed, which is no end of what it tells.
CLERICAL = any_of(r"recorded|created|updated|modified|edited|saved|entered|logged|synced|exported")
UTC = any_of("utc")
NOTES = any_of(
    r"notes?|comments?|remarks?|details?|description|observations?|reason|incident|concerns?|summary",
    r"bemerkung\w*|notiz\w*|commentaires?|notas?|opmerking\w*",
)
# What is never the activity, however few the other columns of words are.
ASIDE = any_of(r"tz|time ?zone|zone|id|uuid|email|tags?|source|unit|units|by|carer|staff|author|signed")
_OUTCOME = any_of(
    rf"status|statut|estado|^state$|outcome|result|ergebnis|done|completed?|erledigt|eaten|success\w*|{_GIVEN}",
    r"adherence|compliance",
)
_DATE_OR_ID = any_of(r"date$|id")
# Who did it, or how the record or the person stands: no word on whether it was done.
_NO_OUTCOME = any_of(r"by$|sync\w*|upload\w*|pay\w*|bill\w*|invoic\w+|approv\w+|review\w*|mental|mood|route")


def heading_is(heading: str, kind: re.Pattern[str]) -> bool:
    return kind.search(_words(heading)) is not None


def columns_named(role: str, headings: Mapping[int, str]) -> list[int]:
    """The columns whose headings suit a role, the surest first."""
    plain = {column: _words(heading).replace(" ", "") for column, heading in headings.items()}
    suited = [column for column in plain if plain[column] in _HEADINGS[role]]
    return sorted(suited, key=lambda column: _HEADINGS[role].index(plain[column]))


def is_known(heading: str) -> bool:
    return names_a_time(heading) or any(columns_named(role, {0: heading}) for role in _ROLES)


def names_a_time(heading: str) -> bool:
    return side_of(heading) is not None or heading_is(heading, _TIME)


def names_an_outcome(heading: str) -> bool:
    if heading_is(heading, _NO_OUTCOME):
        return False
    is_about_it = heading_is(heading, NOTES) or heading_is(heading, _DATE_OR_ID)
    return asks_the_opposite(heading) or (heading_is(heading, _OUTCOME) and not is_about_it)


def side_of(heading: str) -> Side | None:
    return next((side for side, words in _SIDES.items() if heading_is(heading, words)), None)


def minutes_in_unit(heading: str) -> float | None:
    return next((size for unit, size in _MINUTES_IN.items() if heading_is(heading, any_of(unit))), None)


def _words(heading: str) -> str:
    return words_of(heading[:100])

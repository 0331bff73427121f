"""How much a carer minds. Nothing else in the method knows one measure from another."""

from shvis_report.judging.measures import Side

# The share of ordinary days that may be called unusual.
FALSE_FLAGS = {"low": 0.015, "normal": 0.04, "high": 0.1}

# A measure starts to count against a day when it is rarer than this.
MUCH, SOMEWHAT, LITTLE = 0.05, 0.01, 0.001
_MINDED = {
    MUCH: "less sleep, more rising, more day_sleep, more night_toilet, more toilet, more toilet_stay, "
    "more night_meals, more resting, more night_awake, more movement, more no_meals, more missed_dose",
    SOMEWHAT: "more sleep, more night_up, less meals, less meal_time, less busy, more night_busy, "
    "less movement, more night_movement, more out, more washing_stay, less toilet, more bedtime, "
    "more out_at_night, more double_dose, more no_outing, more no_label",
}
# These make a day unusual by themselves, if they are out of character: rarer than this.
GRAVE = {"missed_dose": 0.1, "no_doses": 0.1, "no_meals": 0.1, "double_dose": 0.05, "out_at_night": 0.05}

_BY_QUESTION = {question: level for level, listed in _MINDED.items() for question in listed.split(", ")}


def minded(measure: str, side: Side) -> float:
    return _BY_QUESTION.get(f"{side} {measure}", LITTLE)

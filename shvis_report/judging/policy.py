"""How much a carer minds. The arithmetic knows no measure from another but by this."""

from shvis_report.judging.measures import Side

# The share of ordinary days that may be called unusual, by the `sensitivity` setting.
FALSE_FLAGS = {"low": 0.02, "normal": 0.05, "high": 0.12}

# A question starts to count against a day when its answer is rarer than this.
MUCH, SOMEWHAT, LITTLE = 0.05, 0.005, 0.001
_MINDED = {
    MUCH: "less sleep, more rising, more night_up, more day_sleep, more day_in_bed, more resting, "
    "more night_toilet, more toilet, more toilet_time, more toilet_stay, more night_meals, "
    "more sitting, more movement, more no_meals, more missed_dose, more no_label",
    SOMEWHAT: "more sleep, more bedtime, less busy, more night_busy, less toilet, more washing_stay, "
    "less meals, less meal_time, more no_outing, more out, more out_at_night, more double_dose, "
    "more night_awake, more odd_hours, less movement, more night_movement",
}
# These make a day unusual by themselves when they are out of character: rarer than this.
GRAVE = {"missed_dose": 0.08, "no_doses": 0.08, "no_meals": 0.05, "out_at_night": 0.05, "double_dose": 0.025}
# In a home with only sensors, movement is all that is seen and the rest is estimated. There pacing is
# judged by itself. These multiply the allowance of false flags: for it, and for all the rest together.
SENSORS_ONLY = {"pacing": 0.9, "rest": 0.5}

_BY_QUESTION = {question: level for level, listed in _MINDED.items() for question in listed.split(", ")}


def minded(measure: str, side: Side) -> float:
    return _BY_QUESTION.get(f"{side} {measure}", LITTLE)

"""Everything that is asked about a day. To ask something new, add a line here."""

from dataclasses import dataclass
from typing import Literal

from shvis_report.judging.tallies import (
    ANY,
    BUSIEST,
    FIRST,
    LAST,
    LONGEST,
    MINUTES,
    NONE,
    REPEATED,
    TIMES,
    Tally,
)

Side = Literal["more", "less"]
MORE: tuple[Side, ...] = ("more",)
LESS: tuple[Side, ...] = ("less",)
EITHER = MORE + LESS
# "slept", "abed" and "dead of night" are described in Nights. "up" runs from one night's "slept" to the
# next, and "daytime" is that without the evening. A dose has hours of its "own".
Hours = Literal["day", "up", "daytime", "slept", "abed", "dead of night", "own"]
NIGHTLY = ("slept", "abed", "dead of night")


@dataclass(frozen=True)
class Measure:
    key: str
    role: str  # of the subjects that it is taken of
    tally: Tally  # what is counted, and how that is distributed
    hours: Hours
    sides: tuple[Side, ...]  # the directions that matter
    words: str  # "Its title | what was seen"
    sensed: str = ""  # the same, where sensors show less than a label would
    least_spread: float = 0  # nobody is taken to be more regular than this; by default, the tally's own
    # A happening is taken to have had this many days more than were seen. A single dose often goes
    # unrecorded in anyone, so ten days without a miss prove little.
    prior_days: float = 0.25
    lasting: float = 0  # the least lasting change that is worth telling; 0 for none
    on_its_days: bool = False  # a day without any is left to another measure


# fmt: off
MEASURES = (
    Measure("sleep", "asleep", MINUTES, "slept", EITHER, "Sleep | {length} of sleep in the night",
            "Time in bed | {length} in bed in the night", lasting=40),
    Measure("bedtime", "in_bed", FIRST, "slept", EITHER, "Bedtime | went to bed at {clock}", lasting=45),
    Measure("rising", "in_bed", LAST, "slept", EITHER, "Getting-up time | in bed {only}until {clock}",
            lasting=45),
    Measure("night_up", "breaks", TIMES, "slept", MORE, "Breaks in the night | up {times} in a broken night",
            lasting=1),
    Measure("night_awake", "breaks", MINUTES, "slept", MORE,
            "Time up at night | up for {length} in a broken night"),
    Measure("day_sleep", "asleep", MINUTES, "up", MORE,
            "Daytime sleep | {length} of sleep in the daytime",
            "Time in bed by day | {length} in bed in the daytime", least_spread=35, lasting=45),
    Measure("day_in_bed", "in_bed", MINUTES, "up", MORE,
            "Time in bed by day | {length} in bed in the daytime", least_spread=35),
    Measure("resting", "resting", MINUTES, "daytime", MORE,
            "Time sitting or lying by day | {length} sitting or lying down in the daytime", lasting=60),
    Measure("sitting", "sitting", LONGEST, "up", MORE,
            "Longest stretch of sitting | sitting for {length} with only short breaks", least_spread=60),
    Measure("busy", "busy", MINUTES, "day", LESS,
            "Time up and about | up and about at home for {length}", lasting=45),
    Measure("night_busy", "busy", MINUTES, "dead of night", MORE,
            "Time up and about at night | up and about for {length} at night"),

    Measure("night_toilet", "toilet", TIMES, "abed", MORE,
            "Toilet visits at night | {count} toilet visit{s} at night",
            "Bathroom visits at night | {count} bathroom visit{s} at night", lasting=0.7),
    Measure("toilet", "toilet", TIMES, "day", EITHER, "Toilet visits | {count} toilet visit{s}",
            "Bathroom visits | {count} bathroom visit{s}", lasting=1.5),
    Measure("toilet_time", "toilet", MINUTES, "day", MORE,
            "Time at the toilet | {length} at the toilet in all",
            "Time in the bathroom | {length} in the bathroom in all", least_spread=15),
    Measure("toilet_stay", "toilet", LONGEST, "day", MORE,
            "Longest toilet visit | a toilet visit of {length}",
            "Longest bathroom visit | a bathroom visit of {length}"),
    Measure("washing_stay", "washing", LONGEST, "day", MORE,
            "Longest wash | {length} of washing at a stretch"),

    Measure("no_meals", "meals", NONE, "day", MORE, "Meals or cooking | no meals or cooking recorded",
            "Kitchen use | no kitchen use recorded", lasting=0.4),
    Measure("meals", "mealtimes", TIMES, "day", LESS, "Mealtimes | {count} mealtime{s} recorded",
            "Kitchen visits over 30 min apart | {count} kitchen visit{s} over 30 min apart", lasting=0.7),
    Measure("meal_time", "meals", MINUTES, "day", EITHER,
            "Time on meals or cooking | {length} of meals or cooking",
            "Time in the kitchen | {length} in the kitchen", on_its_days=True),
    Measure("night_meals", "meals", MINUTES, "dead of night", MORE,
            "Meals or cooking at night | {length} of meals or cooking at night",
            "Time in the kitchen at night | {length} in the kitchen at night", least_spread=5),

    Measure("out_at_night", "out", ANY, "dead of night", MORE, "Out at night | out of the home at night"),
    Measure("out", "out", MINUTES, "day", EITHER, "Time out | out of the home for {length}",
            least_spread=60, lasting=45),
    Measure("outings", "out", TIMES, "day", MORE, "Outings | went out {times}", lasting=1),
    Measure("no_outing", "out", NONE, "day", MORE, "Going out | no outing recorded", lasting=0.35),

    Measure("missed_dose", "dose", NONE, "own", MORE, "{noun} | no {noun} recorded", prior_days=1,
            lasting=0.3),
    Measure("double_dose", "dose", REPEATED, "own", MORE, "{noun} again | {noun} recorded more than once"),
    Measure("dose_time", "dose", FIRST, "own", EITHER, "The time of {noun} | {noun} recorded at {clock}",
            lasting=60),
    Measure("no_doses", "medication", NONE, "day", MORE, "Medication | no medication recorded all day"),

    Measure("no_label", "label", NONE, "day", MORE, "{noun} | no {noun} recorded", lasting=0.5),
    Measure("label_minutes", "label", MINUTES, "day", EITHER, "Time on {noun} | {length} of {noun}",
            lasting=30, on_its_days=True),
    Measure("label_times", "label", TIMES, "day", EITHER, "{noun} | {noun} recorded {times}",
            lasting=1.5, on_its_days=True),
    Measure("odd_hours", "misplaced", MINUTES, "day", MORE,
            "Time on {noun} at odd hours | {length} of {noun} at an odd hour", least_spread=15),

    Measure("movement", "movement", TIMES, "day", EITHER,
            "Movement | {more} movement than usual: {count} sensor activation{s}", lasting=40),
    Measure("night_movement", "movement", TIMES, "dead of night", MORE,
            "Movement at night | much movement in the night: {count} sensor activation{s}",
            least_spread=5, lasting=15),
    Measure("pacing", "walks", BUSIEST, "day", MORE,
            "Moves between rooms | much moving about: {count} moves between rooms in three hours"),
    Measure("room", "room", MINUTES, "day", EITHER, "Time in {noun} | {length} in {noun}", least_spread=60),
    Measure("appliance", "appliance", TIMES, "day", EITHER, "Use of {noun} | {noun} used {times}", lasting=2),
)
# fmt: on

"""Events as CASAS writes them: a time, perhaps rooms, a sensor, its value, and perhaps a label.

2010-11-04 05:40:51.303739 M004 ON Bed_to_Toilet begin
2012-07-20,11:09:18.9523,Bathroom,ON,Toilet="begin"
2012-08-10 00:02:05.338698 LivingRoom M008 ON Watch_TV
"""

import re

from shvis_report.model.recording import State
from shvis_report.reading.columns import names_an_outcome
from shvis_report.reading.formats.sensor_log import layout_with, value_column
from shvis_report.reading.layout import Layout
from shvis_report.reading.sample import Sample
from shvis_report.reading.sensors import state_of


def layout_of(sample: Sample) -> Layout | None:
    """Cells are known by their places beside the value, and by their headings if they have any."""
    value = value_column(sample)
    if value is None or sample.time_columns().has_length or sample.named("medicine"):
        return None
    is_switched = any(state_of(cell) <= State.OFF for cell in sample.cells(value))
    if not is_switched and any(map(names_an_outcome, sample.headings.values())):
        return None  # the amounts in a diary
    roles = {role: named[0] for role in ("label", "person") if (named := sample.named(role, value))}
    before = [column for column in sample.others if column < value and column not in roles.values()]
    before = list(filter(sample.is_worded, before)) or before
    if not before and sample.heading(roles.get("person", value)).lower() == "name":
        before = [roles.pop("person")]
    if not before:
        return None
    coded = [column for column in before if re.search(r"\d", "".join(sample.cells(column)))]
    roles |= {"sensor": (coded or before[-1:])[0], "value": value}
    if sample.header is None:
        roles["label"] = value + 1
        if rooms := [column for column in before if column != roles["sensor"]]:
            roles["room"] = rooms[0]
    return layout_with(
        sample, roles, "CASAS event log" if sample.header is None else "table of sensor events"
    )

"""Small histories, typed as `sensor state time` with the time in UTC on 1 June 2025 unless given whole."""

from shvis_report.model.recording import State
from shvis_report.model.settings import Resident
from shvis_report.reading.home_assistant.history import read_history

IDS = {
    "hall": "binary_sensor.hall_motion",
    "kitchen": "binary_sensor.kitchen_motion",
    "door": "binary_sensor.front_door",
    "bed": "binary_sensor.bed_occupancy",
    "degrees": "sensor.lounge_temperature",
}


def parsed(lines):
    for line in lines:
        sensor, state, time = line.split()
        yield IDS.get(sensor, sensor), state, time if "T" in time else f"2025-06-01T{time}"


def write_export(path, *lines):
    body = "".join(f"{sensor},{state},{time}Z\n" for sensor, state, time in parsed(lines))
    path.write_text(f"entity_id,state,last_changed\n{body}")
    return path


def read(*paths, zone="UTC", table=None, **more):
    return read_history(paths, Resident(timezone=zone), table, **more)


def activations(history):
    on = history.events[history.events["state"] == State.ON]
    short = {entity: name for name, entity in IDS.items()}
    return [f"{short.get(each.sensor, each.sensor)} {each.time:%H:%M}" for each in on.itertuples()]


def outages(history):
    return [(f"{start:%d %H:%M}", f"{end:%d %H:%M}") for start, end in history.outages]

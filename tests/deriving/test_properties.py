from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st

from shvis_report.errors import LogError
from tests.deriving.logs import BATHROOM, BEDROOM, DOOR, FIRST, KITCHEN, derived

SENSORS = [
    BATHROOM,
    BEDROOM,
    KITCHEN,
    DOOR,
    "Bed mat",
    "Fridge door",
    "Kettle",
    "Hall battery",
    "M001",
    "D002",
]
STEPS = st.lists(
    st.tuples(
        st.sampled_from([0, 1, 30, 200, 3000, 20_000, 200_000]),
        st.sampled_from(SENSORS),
        st.sampled_from(["ON", "ON", "ON", "OFF", "OFF", "unavailable", "12", "900"]),
    ),
    min_size=1,
    max_size=80,
)


@given(STEPS, st.sampled_from([0, 5, 100, 2000]))
def test_any_log_gives_sound_rows_or_a_refusal(steps, hours_later):
    rows, time = [], FIRST
    for seconds, sensor, value in steps:
        time += timedelta(seconds=seconds)
        rows.append((time, sensor, value))
    try:
        home = derived(rows, time + timedelta(hours=hours_later))
    except LogError:
        return
    found = home.intervals
    assert len(found) and (found["start"] <= found["end"]).all() and (found["end"] <= home.as_of).all()
    placed = found[~found["activity"].isin(["fridge", "kettle"])]
    assert (placed["start"][1:].to_numpy() >= placed["end"][:-1].to_numpy()).all()
    assert all(still.start < still.noticed <= home.as_of for still in home.presence.stillness)
    assert all(fault.since <= fault.noticed <= home.as_of for fault in home.presence.faults)
    assert (home.presence.blind["start"] <= home.presence.blind["end"]).all()

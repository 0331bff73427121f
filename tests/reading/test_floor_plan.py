import base64
import io
import re

import pytest
from PIL import Image

from shvis_report.errors import ConfigError
from shvis_report.model.settings import Resident
from shvis_report.model.vocabulary.sensors import Described, Kind
from shvis_report.reading.floor_plan import read_floor_plan
from shvis_report.reading.sensor_table import read_sensor_table, table_text
from tests.reading.logs import marks, read

SENSORS = "sensor,room,x,y\nM001,Salle à manger,1088,20\nM002,Hall,30,40.5\n"


@pytest.fixture
def plan_of(tmp_path):
    def plan_of(sensors=SENSORS, picture=None, **options):
        (tmp_path / "sensors.csv").write_bytes(sensors.encode() if isinstance(sensors, str) else sensors)
        if picture:
            picture.save(tmp_path / "plan", **options)
        settings = Resident(sensors=tmp_path / "sensors.csv", floor_plan=picture and tmp_path / "plan")
        return read_floor_plan(settings, read_sensor_table(settings.sensors))

    return plan_of


def test_no_settings_no_plan():
    assert read_floor_plan(Resident(), None) is None


@pytest.mark.parametrize(
    "sensors",
    [
        SENSORS,
        SENSORS.rstrip(),
        SENSORS.replace(",", ";").replace(".", ",").encode("cp1252"),
        SENSORS.replace(",", "\t").encode("utf-16"),
        SENSORS.replace("1088", '"1,088"'),
        "Sensors of the flat\n\n" + SENSORS + ",,,\nTotal,,1118,60.5\n",
        "Y (px), X (px), Location, Sensor ID\n20, 1088, Salle à manger, M001\n40.5, 30, Hall, M002\n",
    ],
)
def test_the_table_as_people_save_it(plan_of, sensors):
    plan = plan_of(sensors)
    assert plan.positions == {"M001": (1088, 20), "M002": (30, 40.5)}
    assert plan.rooms == {"M001": "Salle à manger", "M002": "Hall"}
    assert (plan.image, plan.width, plan.height) == (None, 1118, 60.5)


def test_rooms_or_positions_may_be_absent(plan_of):
    assert plan_of("sensor,room\nM001,Hall\n").rooms == {"M001": "Hall"}
    assert plan_of("sensor,x,y\nM001,1,2\nM002,,\n").positions == {"M001": (1, 2)}


def test_the_picture_is_turned_upright_shrunk_and_stripped(plan_of):
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "12 Secret Street"  # orientation, description
    plan = plan_of(picture=Image.new("RGB", (1200, 2400), "white"), format="JPEG", exif=exif)
    data = base64.b64decode(plan.image.removeprefix("data:image/png;base64,"))
    assert (plan.width, plan.height) == (2400, 1200)
    assert Image.open(io.BytesIO(data)).size == (1200, 600)
    assert b"Secret" not in data


@pytest.mark.parametrize(
    ("sensors", "message"),
    [
        ("", "Expected a header"),
        ("sensor,room,x\nM001,Hall,1\n", "Expected a header"),
        ("sensor,x,y\n", "names no sensor"),
        ("sensor,x,y\nM001,left,2\n", "Line 2 should give M001 an x and a y"),
        ("sensor,x,y\nM001,1,2\nM001,3,4\n", "Line 3 gives M001 a second position"),
        (SENSORS, "M001 is at 1088, 20, outside the floor plan"),
    ],
)
def test_an_unusable_table(plan_of, sensors, message):
    with pytest.raises(ConfigError, match=f"sensors.csv: .*{message}"):
        plan_of(sensors, Image.new("RGB", (100, 100)), format="PNG")


@pytest.mark.parametrize(
    ("name", "message"), [("gone.png", "No such file"), ("text.png", "Expected a picture")]
)
def test_an_unusable_picture(tmp_path, name, message):
    (tmp_path / "text.png").write_text("<svg/>")
    with pytest.raises(ConfigError, match=f"{name}: {message}"):
        read_floor_plan(Resident(floor_plan=tmp_path / name), None)


@pytest.mark.parametrize(
    ("place", "room"), [("M001", "Salle à manger"), ("m001", "Salle à manger"), ("Den M001", "Den")]
)
def test_the_table_gives_rooms_where_the_log_has_none(tmp_path, place, room):
    (tmp_path / "sensors.csv").write_text(SENSORS)
    recording = read(
        marks().replace("M001", place), residents={"home": {"sensors": tmp_path / "sensors.csv"}}
    )
    assert set(recording.sensors["room"]) == {room}
    assert set(recording.sensors.index) <= set(recording.floor_plan.positions)


@pytest.mark.parametrize("sensor", ["=1+1", "Hall;=1+1", "-1"])
def test_the_table_that_init_writes_holds_no_formula_and_reads_back(tmp_path, sensor):
    text = table_text({sensor: Described(Kind.MOTION, "Hall", "")})
    assert not re.search(r"(?m)(^|[;,])[=-]", text)
    (tmp_path / "sensors.csv").write_text(text)
    assert list(read_sensor_table(tmp_path / "sensors.csv").index) == [sensor]


@pytest.mark.parametrize(
    ("stated", "room"),
    [("windows-1251", "Кухня"), ("cp932", "台所"), ("mac-roman", "Küche"), ("cp1253", "Χολ")],
)
@pytest.mark.parametrize("as_init_wrote_it", [False, True])
def test_the_table_may_be_in_the_encoding_of_the_logs(tmp_path, stated, room, as_init_wrote_it):
    table = tmp_path / "sensors.csv"
    table.write_text(f"sensor,room\nM001,{room}\n", encoding="utf-8" if as_init_wrote_it else stated)
    assert read(marks(), encoding=stated, residents={"home": {"sensors": table}}).floor_plan.rooms == {
        "M001": room
    }

"""The settings and the sensors table that `init` writes for a Home Assistant."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from zoneinfo import available_timezones

from shvis_report.commands.starter import refuse_existing, toml_value, written_path
from shvis_report.config import load_config, parse_config
from shvis_report.errors import ConfigError
from shvis_report.model.ids import slug
from shvis_report.model.settings import Config, HomeAssistant
from shvis_report.model.vocabulary.abilities import what_they_tell
from shvis_report.model.vocabulary.sensors import MOVED_BY_A_PERSON, NEEDED, UNKNOWN, Described
from shvis_report.model.wording import counted, some_of
from shvis_report.reading.home_assistant.address import origin_of
from shvis_report.reading.home_assistant.client import Home, connect
from shvis_report.reading.home_assistant.entities import may_be_read, worth_taking
from shvis_report.reading.sensor_table import table_text

OPENING = """\
# Settings for shvis-report. Paths are relative to this file.
# A line that starts with # and no space is a setting that is switched off. Remove its # to use it.
version = 1

# The account that sends the email. Its password comes from SHVIS_SMTP_PASSWORD.
[email]
#sender = "you@example.org"
#host = "smtp.example.org"
#port = 587
#username = "you@example.org"
"""
RESIDENT = """
[residents.{id}]
name = {name}
timezone = {zone}
# Only the sensors in this table are fetched.
sensors = {table}
# Who gets this resident’s email.
#recipients = ["carer@example.org"]
#phone = "01632 960000"

[residents.{id}.home_assistant]
url = {url}
# The environment variable that holds the token. The token itself never goes in this file.
token_env = {token_env}
"""


def add_home(
    address: str, config_path: Path, name: str | None = None, certificate: Path | None = None
) -> list[str]:
    """Add it to the config, or make one, and return what to say. Nothing that exists is replaced."""
    exists, origin = config_path.exists(), origin_of(address)
    config = load_config(config_path) if exists else Config()
    homes = {key: each.home_assistant for key, each in config.residents.items() if each.home_assistant}
    if same := next((key for key, home in homes.items() if origin_of(home.url) == origin), None):
        raise ConfigError(f"{config_path} has this home already, as residents.{same}.")
    settings = HomeAssistant(url=origin, certificate=certificate)
    if homes:
        settings = settings.model_copy(update={"token_env": _own_variable(name, config_path)})

    home, sensors, caveats = _survey(settings)
    name = name or home.name or "Home"
    table = config_path.with_name(f"sensors-{slug(name)}.csv" if config.residents else "sensors.csv")
    if slug(name) in map(slug, config.residents):
        raise ConfigError(f"{config_path} has a resident called {name}. Give this one another with --name.")
    refuse_existing(table)

    addition = _resident(name, home, table, settings)
    parse_config((config_path.read_text(encoding="utf-8-sig") if exists else OPENING) + addition, config_path)
    try:
        with config_path.open("a", encoding="utf-8") as file:
            table.write_text(table_text(sensors), encoding="utf-8")
            file.write(addition if exists else OPENING + addition)
    except OSError as error:
        raise ConfigError(f"{error.filename}: {error.strerror}.") from error
    return [
        f"This Home Assistant is in {home.time_zone}, and has {counted(len(sensors), 'useful sensor')}:",
        *_columns(sensors),
        *caveats,
        "",
        *what_they_tell((about.kind, about.room) for about in sensors.values()),
        "",
        f"{'Added to' if exists else 'Wrote'} {config_path}. The sensors are listed in {table}.",
        "Check each sensor’s room and kind there, and delete any that the resident does not set off.",
        "Then run: shvis-report pull",
    ]


def _own_variable(name: str | None, config_path: Path) -> str:
    """One home's token must never be sent to another."""
    if not name:
        raise ConfigError(f"{config_path} has a home already. Name this one’s resident with --name.")
    return f"SHVIS_HA_TOKEN_{slug(name).upper().replace('-', '_')}"[:60]


def _survey(settings: HomeAssistant) -> tuple[Home, dict[str, Described], list[str]]:
    """The home, its useful sensors, and what could not be found out."""
    with connect(settings) as client:
        home = client.home()
        entities = [each for each in client.entities() if may_be_read(each.id)]
        areas = client.areas([each.id for each in entities])
    if home.time_zone not in available_timezones():
        raise ConfigError(
            "Home Assistant’s time zone is unknown here. Set it under Settings, System, General."
        )
    entities = [each._replace(area=(areas or {}).get(each.id, "")) for each in entities]
    sensors, caveats = worth_taking(entities), []
    if areas is None:
        caveats.append("Only an administrator’s token shows areas, so rooms come from names.")
    switches = (each for each in entities if each.id.startswith("binary_sensor."))
    if unknown := [each.id for each in switches if each.described().basis.startswith(UNKNOWN)]:
        caveats.append(
            f"Left out, as of no known kind: {some_of(unknown)}. To use one, name it plainly in Home "
            "Assistant before `init`, or a row in the sensors table after."
        )
    if not any(about.kind in MOVED_BY_A_PERSON for about in sensors.values()):
        lacking = "This Home Assistant has no sensor that shows a person moving."
        raise ConfigError(" ".join([lacking, NEEDED, *caveats]))
    return home, sensors, caveats


def _resident(name: str, home: Home, table: Path, settings: HomeAssistant) -> str:
    values = {
        "name": name,
        "zone": home.time_zone,
        "table": table.name,
        "url": settings.url,
        "token_env": settings.token_env,
    }
    text = RESIDENT.format(id=slug(name), **{key: toml_value(value) for key, value in values.items()})
    if settings.certificate:
        text += f"certificate = {toml_value(written_path(settings.certificate, table.parent))}\n"
    return text


def _columns(sensors: Mapping[str, Described]) -> Iterator[str]:
    rows = sorted((about.room or "(no room)", about.kind.value, sensor) for sensor, about in sensors.items())
    room_width, kind_width = (max(len(row[column]) for row in rows) for column in (0, 1))
    for room, kind, sensor in rows:
        yield f"  {room:{room_width}}  {kind:{kind_width}}  {sensor}"

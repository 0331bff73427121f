"""Each resident's pull, and what is said about it."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from shvis_report.errors import ConfigError, ShvisError
from shvis_report.model.ids import slug
from shvis_report.model.settings import Config, Resident
from shvis_report.model.time import Now
from shvis_report.model.wording import clock_at, counted, day_month, listed
from shvis_report.reading.home_assistant.address import EXAMPLE
from shvis_report.reading.home_assistant.entities import in_table, may_be_read
from shvis_report.reading.home_assistant.pull import Fetched, pull
from shvis_report.reading.home_assistant.recognise import manifest_of
from shvis_report.reading.home_assistant.store import Store
from shvis_report.reading.sensor_table import read_sensor_table

# A home that does not answer costs its whole timeout, which must not hold up the others.
HOMES_AT_ONCE = 8


def pull_all(config: Config, now: Now) -> tuple[list[str], list[str]]:
    """The messages and the problems, in the order of the residents. One home's failure stops no other."""
    keys = [key for key, resident in config.residents.items() if resident.home_assistant]
    if not keys:
        raise ConfigError(
            f"No resident has a Home Assistant. Run `shvis-report init {EXAMPLE}`, with its own address."
        )
    messages, problems = [], []
    with ThreadPoolExecutor(HOMES_AT_ONCE) as pool:
        pulls = [pool.submit(_pull, slug(key), config.settings_for(slug(key)), now) for key in keys]
        for key, done in zip(keys, pulls, strict=True):
            name = config.residents[key].name or key
            try:
                messages += [f"{name}: {message}" for message in done.result()]
            except ShvisError as error:
                problems.append(f"{name}: {error}")
    return messages, problems


def _pull(resident_id: str, settings: Resident, now: Now) -> list[str]:
    assert settings.home_assistant
    named = list(in_table(read_sensor_table(settings.sensors, settings.encoding))) if settings.sensors else []
    sensors = [sensor for sensor in named if may_be_read(sensor)]
    if not sensors:
        raise ConfigError(
            "Only the sensors in a table are fetched. Name one as `sensors` in shvis.toml, with a row for "
            "each entity, such as binary_sensor.kitchen_motion."
        )
    until = now.instant
    if now.stated:
        until = min(until, now.stated.replace(tzinfo=settings.timezone).astimezone(UTC))
    store = Store(manifest_of(resident_id, settings.home_assistant).parent)
    fetched = pull(store, settings.home_assistant, sensors, until)
    return list(_told(fetched, [sensor for sensor in named if sensor not in sensors], settings))


def _told(fetched: Fetched, refused: list[str], settings: Resident) -> Iterator[str]:
    def at(instant: datetime) -> str:
        moment = instant.astimezone(settings.timezone)
        return f"{clock_at(moment)} on {day_month(moment)}"

    added = counted(fetched.added, "new row") if fetched.added else "nothing new"
    yield f"{added}, up to {at(fetched.until)}."
    if fetched.purged:
        start, end = map(at, fetched.purged)
        yield (
            f"Home Assistant had already purged its history from {start} to {end}, so that time is shown "
            "as not recorded. It keeps ten days by default: pull at least daily."
        )
    if fetched.gone:
        yield f"Home Assistant has no {listed(fetched.gone)}. If it was renamed, add the new id to the table."
    if fetched.unrecorded:
        yield f"Home Assistant has no history of {listed(fetched.unrecorded)}. Does its recorder exclude it?"
    if refused:
        yield f"{listed(refused)} was not fetched: only sensors are, never cameras, people or locations."

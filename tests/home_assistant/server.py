"""A real Home Assistant on loopback, with only its API and recorder, on a clock that the test sets.

Run by the Python in .home-assistant/. Each line of standard input is an order, answered by a line.
"""

import asyncio
import json
import sys
from datetime import datetime, timedelta
from pathlib import Path

from homeassistant import auth, config_entries, core, loader
from homeassistant.components import http
from homeassistant.components.recorder import get_instance
from homeassistant.components.recorder.history import get_significant_states
from homeassistant.helpers import (
    area_registry,
    device_registry,
    entity,
    entity_registry,
    frame,
    issue_registry,
    recorder,
    template,
    translation,
)
from homeassistant.setup import async_setup_component
from homeassistant.util import dt


async def loopback(hass):
    return "127.0.0.1"


def set_clock(text):
    dt.utcnow = lambda: datetime.fromisoformat(text)


async def tokens(hass):
    """An administrator's and an ordinary user's, which outlast a restart."""
    kept = Path(hass.config.path("tokens.json"))
    if not kept.exists():
        made = {}
        for name, group in (("admin", "system-admin"), ("user", "system-users")):
            user = await hass.auth.async_create_user(name, group_ids=[group])
            refresh = await hass.auth.async_create_refresh_token(
                user,
                client_name="reports",
                token_type=auth.models.TOKEN_TYPE_LONG_LIVED_ACCESS_TOKEN,
                access_token_expiration=timedelta(days=3650),
            )
            made[name] = hass.auth.async_create_access_token(refresh)
        kept.write_text(json.dumps(made))
    return json.loads(kept.read_text())


async def start(folder, port, zone, clock, areas):
    http.async_get_source_ip = loopback  # it would look for a route to the internet
    hass = core.HomeAssistant(folder)
    hass.config.skip_pip = True
    await hass.config.async_set_time_zone(zone)
    for helper in (loader, entity, frame, template, translation):
        helper.async_setup(hass)
    hass.config_entries = config_entries.ConfigEntries(hass, {})
    await hass.config_entries.async_initialize()
    for registry in (area_registry, device_registry, entity_registry, issue_registry):
        await registry.async_load(hass)
    for entity_id, area in areas.items():
        domain, own = entity_id.split(".")
        entities = entity_registry.async_get(hass)
        entities.async_get_or_create(domain, "simulated", own, suggested_object_id=own)
        entities.async_update_entity(
            entity_id, area_id=area_registry.async_get(hass).async_get_or_create(area).id
        )
    hass.auth = await auth.auth_manager_from_config(hass, [], [])
    made = await tokens(hass)

    set_clock(clock)
    recorder.async_initialize_recorder(hass)
    config = {
        "http": {"server_host": "127.0.0.1", "server_port": port},
        "recorder": {"auto_purge": False, "auto_repack": False},
    }
    for component in ("http", "recorder", "api", "history"):
        assert await async_setup_component(hass, component, config), component
    return hass, made


async def feed(hass, rows):
    for seconds, entity_id, state, attributes in rows:
        hass.states.async_set(entity_id, state, attributes, timestamp=seconds)


def download(hass, entities, first, last):
    """What the History panel asks for, written as its Download button writes it."""
    period = map(datetime.fromisoformat, (first, last))
    found = get_significant_states(
        hass, *period, entities, minimal_response=True, no_attributes=True, compressed_state_format=True
    )
    lines = ["entity_id,state,last_changed"]
    for entity_id, rows in found.items():
        for row in rows:
            time = dt.utc_from_timestamp(row["lu"]).isoformat(timespec="milliseconds")
            lines.append(f"{entity_id},{row['s']},{time.replace('+00:00', 'Z')}")
    return "\n".join(lines) + "\n"


async def main():
    async def next_order():
        return json.loads(await asyncio.to_thread(sys.stdin.readline) or "null")

    settings = await next_order()
    rows = settings.pop("rows")
    hass, answer = await start(**settings)
    await feed(hass, rows)
    await hass.async_start()
    while True:
        await hass.async_block_till_done()
        await get_instance(hass).async_block_till_done()
        print(json.dumps(answer), flush=True)
        if not (order := await next_order()):
            break
        set_clock(order["clock"])
        await feed(hass, order.get("rows", []))
        answer = None
        if "keep_days" in order:
            await hass.services.async_call(
                "recorder", "purge", {"keep_days": order["keep_days"]}, blocking=True
            )
        if "download" in order:
            answer = await get_instance(hass).async_add_executor_job(download, hass, *order["download"])
    await hass.async_stop()


asyncio.run(main())

"""The benchmark's logs, made afresh from a seed."""

import gzip
import re
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np
import tomlkit

from shvis_report.demo.personas import PERSONAS
from shvis_report.demo.sensors import simulate_sensors
from shvis_report.demo.simulate import simulate
from shvis_report.model.wording import label_key
from shvis_report.reading.home_assistant.store import Manifest, Row, Sensor, Store

EVENTS, DAYS = 1_719_553, 220  # the size of the Aruba log
_DAMAGED_SHARE = 0.001
FIRST_DAY, YEAR = date(2021, 3, 1), 365
STORE = "history/home/store.json"
AFTER_THE_YEAR = f"--now={FIRST_DAY + timedelta(YEAR)}T00:10"


def write_inputs(folder: Path, shared: Path, seed: int) -> None:
    """On every core, the slowest first."""
    aruba, home = shared / "data" / "aruba" / "aruba.csv", folder / "home.csv"
    simulate(PERSONAS["bungalow"], DAYS, seed, FIRST_DAY).to_csv(home, index=False)
    for name in ("labelled-40", "sensors"):
        (folder / name).mkdir()
    expand = partial(_expand, shared / "tools" / "expand_log.py", seed)
    with ProcessPoolExecutor() as pool:
        jobs = [
            pool.submit(expand, aruba, folder / "unlabelled-tenfold.txt", 10 * EVENTS, "--repeat=10"),
            pool.submit(expand, aruba, folder / "aruba.txt", EVENTS),
            pool.submit(expand, home, folder / "plain.txt", EVENTS),
            pool.submit(expand, home, folder / "quoted.txt", EVENTS, "--dialect=quoted"),
            pool.submit(expand, home, folder / "zenodo.csv", EVENTS, "--dialect=zenodo"),
            pool.submit(expand, home, folder / "long.txt", EVENTS, "--repeat=10"),
            pool.submit(_write_store, seed, (folder / STORE).parent),
            *(pool.submit(_write_sensors, seed + 100 + n, folder / sensor_log(n)) for n in range(100)),
            *(
                pool.submit(_write_labels, persona, seed + 1 + n, folder / "labelled-40" / f"home-{n}.csv")
                for n, persona in zip(range(40), cycle(PERSONAS))
            ),
        ]
        for job in jobs:
            job.result()
    _without_labels(folder / "aruba.txt", folder / "unlabelled.txt")
    _without_labels(folder / "unlabelled-tenfold.txt", folder / "unlabelled-tenfold.txt")
    plain = (folder / "plain.txt").read_bytes()
    (folder / "gzipped.txt.gz").write_bytes(gzip.compress(plain, 6))
    (folder / "damaged.txt").write_bytes(_damaged(plain, seed))


def sensor_log(number: int) -> str:
    return f"sensors/home-{number}.csv"


def _expand(tool: Path, seed: int, intervals: Path, log: Path, events: int, *options: str) -> None:
    words = [sys.executable, tool, intervals, log, f"--events={events}", f"--seed={seed}", *options]
    subprocess.run(list(map(str, words)), check=True)


def _write_labels(persona: str, seed: int, log: Path) -> None:
    simulate(persona, YEAR, seed, FIRST_DAY).to_csv(log, index=False)


def _write_sensors(seed: int, log: Path) -> None:
    simulate_sensors(YEAR, seed, FIRST_DAY)[["time", "sensor", "value"]].to_csv(log, index=False)


def _write_store(seed: int, folder: Path) -> None:
    """A year of sensors, as `pull` would have left it."""
    events = simulate_sensors(YEAR, seed, FIRST_DAY)
    until = datetime.combine(FIRST_DAY + timedelta(YEAR), time(), UTC)
    ids, sensors = {}, {}
    for name, kind in events[["sensor", "kind"]].drop_duplicates().itertuples(index=False):
        ids[name] = f"{'' if kind == 'temperature' else 'binary_'}sensor.{label_key(name)}"
        sensors[ids[name]] = Sensor(name=name, device_class=kind, fetched_until=until)
    times = events["time"].dt.strftime("%Y-%m-%dT%H:%M:%S.000Z")
    states = events["value"].astype(str).str.lower().replace({"open": "on", "close": "off"})
    store = Store(folder)
    with store.locked():
        store.add(map(Row, times, events["sensor"].map(ids), states))
        store.save(Manifest(time_zone="UTC", heard_until=until, sensors=sensors))


def write_nightly_config(path: Path, logs: Sequence[str], smtp_port: int, publish: bool) -> None:
    """Each resident has a carer to mail, and any copy is published but not pushed."""
    residents = {f"home-{n}": {"logs": log, "recipients": "carer@example.org"} for n, log in enumerate(logs)}
    email = {"host": "127.0.0.1", "port": smtp_port, "security": "none", "sender": "reports@example.org"}
    config: dict[str, object] = {"timezone": "UTC", "email": email, "residents": residents} | (
        {"publish": {}} if publish else {}
    )
    path.write_text(tomlkit.dumps(config), encoding="utf-8")


def _without_labels(log: Path, bare: Path) -> None:
    bare.write_bytes(re.sub(rb" O(N|FF) .*", rb" O\1", log.read_bytes()))


def _damaged(log: bytes, seed: int) -> bytes:
    """Lines cut short, with a bad date, with a garbled value, or of nothing but noise, in turn."""
    lines = log.splitlines()
    chosen = np.random.default_rng(seed).choice(len(lines), int(len(lines) * _DAMAGED_SHARE), replace=False)
    for turn, number in enumerate(chosen):
        line = lines[number]
        lines[number] = (line[:17], line[:5] + b"13-45" + line[10:], line + b"c", b"#?~ 0x1f")[turn % 4]
    return b"\n".join(lines) + b"\n"

"""The benchmark's logs, made afresh from a seed."""

import gzip
import subprocess
import sys
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd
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
    def expand(intervals: Path, log: str, events: int = EVENTS, *options: str) -> None:
        tool = [sys.executable, shared / "tools" / "expand_log.py", intervals, folder / log]
        subprocess.run([*map(str, tool), f"--events={events}", f"--seed={seed}", *options], check=True)

    home = folder / "home.csv"
    simulate(PERSONAS["bungalow"], DAYS, seed, FIRST_DAY).to_csv(home, index=False)
    expand(shared / "data" / "aruba" / "aruba.csv", "aruba.txt")
    expand(home, "plain.txt")
    expand(home, "quoted.txt", EVENTS, "--dialect=quoted")
    expand(home, "zenodo.csv", EVENTS, "--dialect=zenodo")
    expand(home, "tenfold.txt", 10 * EVENTS, "--repeat=10")
    plain = (folder / "plain.txt").read_bytes()
    (folder / "gzipped.txt.gz").write_bytes(gzip.compress(plain, 6))
    (folder / "damaged.txt").write_bytes(_damaged(plain, seed))

    _without_labels(folder / "aruba.txt", folder / "unlabelled.txt")
    expand(shared / "data" / "aruba" / "aruba.csv", "ten-arubas.txt", 10 * EVENTS, "--repeat=10")
    _without_labels(folder / "ten-arubas.txt", folder / "unlabelled-tenfold.txt")
    (folder / "ten-arubas.txt").unlink()

    (folder / "labelled-40").mkdir()
    for number, persona in zip(range(40), cycle(PERSONAS.values())):
        year = simulate(persona, YEAR, seed + 1 + number, FIRST_DAY)
        year.to_csv(folder / "labelled-40" / f"home-{number}.csv", index=False)
    (folder / "sensors").mkdir()
    for number in range(100):
        events = simulate_sensors(YEAR, seed + 100 + number, FIRST_DAY)
        events[["time", "sensor", "value"]].to_csv(folder / "sensors" / f"home-{number}.csv", index=False)
    _write_store(events, (folder / STORE).parent)


def _write_store(events: pd.DataFrame, folder: Path) -> None:
    """As `pull` would have left it."""
    classes = {"motion": "motion", "outside door": "door", "temperature": "temperature", "fridge": "door"}
    until = datetime.combine(FIRST_DAY + timedelta(YEAR), time(), UTC)
    ids, sensors = {}, {}
    for name, kind in events[["sensor", "kind"]].drop_duplicates().itertuples(index=False):
        ids[name] = f"{'' if kind == 'temperature' else 'binary_'}sensor.{label_key(name)}"
        sensors[ids[name]] = Sensor(name=name, device_class=classes.get(kind, ""), fetched_until=until)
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
    with log.open("rb") as lines, bare.open("wb") as out:
        out.writelines(b" ".join(line.split()[:4]) + b"\n" for line in lines)


def _damaged(log: bytes, seed: int) -> bytes:
    """Lines cut short, with a bad date, with a garbled value, or of nothing but noise, in turn."""
    lines = log.splitlines()
    chosen = np.random.default_rng(seed).choice(len(lines), int(len(lines) * _DAMAGED_SHARE), replace=False)
    for turn, number in enumerate(chosen):
        line = lines[number]
        lines[number] = (line[:17], line[:5] + b"13-45" + line[10:], line + b"c", b"#?~ 0x1f")[turn % 4]
    return b"\n".join(lines) + b"\n"

"""The rows that time whole commands."""

import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Sink

from benchmark.inputs import AFTER_THE_YEAR, STORE, sensor_log, write_nightly_config
from benchmark.processes import OUT, SHVIS, USAGE_ERROR, Timing, medians
from evaluation.sensors import peer
from evaluation.sensors.homes import TIHM

Row = tuple[str, str, str]  # the work, what was measured, and the target
_DIALECTS = ("quoted.txt", "zenodo.csv", "gzipped.txt.gz", "damaged.txt")
_NOTEBOOK, _ARUBA = "notebook", "aruba.txt"


def command_rows(folder: Path, shared: Path, rounds: int) -> Iterator[Row]:
    tihm = str(shared / "data" / TIHM)
    medians(_builds("home.csv"), folder, 1)  # the Vega bundle is made once per installation
    took = medians(
        {_NOTEBOOK: [sys.executable, shared / "tools" / "notebook_baseline.py", _ARUBA, OUT]}
        | _builds(_ARUBA, "unlabelled.txt", "plain.txt", *_DIALECTS, tihm)
        | {"--help": [SHVIS, "--help"], USAGE_ERROR: [SHVIS, "build", "--no-such-option"]},
        folder,
        rounds,
    )
    baseline, build, bare = took[_NOTEBOOK], took[_ARUBA], took["unlabelled.txt"]
    yield "Notebook baseline, Aruba-size log", str(baseline), ""
    yield "Full site, that log", f"{build}: {baseline.seconds / build.seconds:.2f}× faster", "4×; 450 MiB"
    yield "The same without labels", _against(bare, build, "× that"), "1.25×"
    (ten,) = medians(_builds("unlabelled-tenfold.txt"), folder, min(rounds, 3)).values()
    memory = f"{ten.mebibytes / bare.mebibytes:.2f}× the memory"
    yield "Ten times that log", f"{_against(ten, bare, '× the time')}, {memory}", "8×; 2×"
    yield "A simulated home of that size", str(took["plain.txt"]), ""
    for log in _DIALECTS:
        yield f"The same, {log.split('.')[0]}", _against(took[log], took["plain.txt"], "× that"), "1.5×"
    yield "TIHM's 28 homes, sensors only", _against(took[tihm], baseline, " baseline runs"), "1.3 runs"
    if peer.is_installed():
        inferring = peer.seconds_on_tihm(shared / "data")
        faster = f"{inferring:.0f} s: our whole site is {inferring / took[tihm].seconds:.1f}× faster"
        yield f"{peer.NAME}, only inferring their states", faster, "10×"
    yield from _sharing(folder)
    yield from _nightly(folder, baseline, build, rounds)
    yield (
        "`--help`; a usage error",
        f"{took['--help'].seconds:.2f} s; {took[USAGE_ERROR].seconds:.2f} s",
        "0.3 s",
    )


def _builds(*logs: str) -> dict[str, list[object]]:
    return {log: [SHVIS, "build", log, "--out", OUT] for log in logs}


def _against(timing: Timing, other: Timing, unit: str) -> str:
    return f"{timing}: {timing.seconds / other.seconds:.2f}{unit}"


def _sharing(folder: Path) -> Iterator[Row]:
    outs = {"build": "--out", "email": "--archive", "export": "--out", "publish": "--out"}
    commands = {name: [SHVIS, name, "labelled-40", AFTER_THE_YEAR, out, OUT] for name, out in outs.items()}
    took = medians(commands, folder, 1)
    build = took.pop("build")
    yield "Full site, 40 residents with a year each", str(build), ""
    for name, timing in took.items():
        yield f"`{name}`, those 40", _against(timing, build, "× their build"), "1.4×"


def _nightly(folder: Path, baseline: Timing, build: Timing, rounds: int) -> Iterator[Row]:
    def night(name: str, *options: str) -> list[object]:
        return [SHVIS, "nightly", AFTER_THE_YEAR, "--config", folder / f"{name}.toml", *options]

    with _mail_server() as port:
        for count in (20, 100):
            logs = list(map(sensor_log, range(count)))
            write_nightly_config(folder / f"{count}.toml", logs, port, publish=True)
        write_nightly_config(folder / "one.toml", [STORE], port, publish=False)
        took = medians({name: night(name) for name in ("100", "20")}, folder, 1, inside=OUT)
        one: dict[str, list[object]] = {
            "one": night("one", "--only-new"),
            "its build": [SHVIS, "build", AFTER_THE_YEAR, "--config", folder / "one.toml"],
        }
        took |= medians(one, folder, rounds, inside=OUT)
    yield "`nightly`, 100 sensor-only years", _against(took["100"], baseline, " baseline runs"), "12 runs"
    yield "`nightly`, 20 of them", str(took["20"]), "the same memory"
    own = f"{took['one'].seconds / took['its build'].seconds:.2f}× its own"
    measured = f"{_against(took['one'], build, '× the Aruba-size build')}, {own}"
    yield "`nightly --only-new`, one home with a year in its store", measured, "1×"


@contextmanager
def _mail_server() -> Iterator[int]:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    server = Controller(Sink(), "127.0.0.1", port)
    server.start()
    try:
        yield port
    finally:
        server.stop()

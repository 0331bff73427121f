"""Whole processes, timed in turn so that a busy spell slows them all alike."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

SHVIS = Path(sys.executable).with_name("shvis-report")
OUT = "out"  # emptied before each run
USAGE_ERROR = "usage error"
_STOPWATCH = Path(__file__).with_name("stopwatch.py")


@dataclass(frozen=True)
class Timing:
    seconds: float
    mebibytes: float  # of all its processes together

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.mebibytes:.0f} MiB"


def medians(
    commands: Mapping[str, Sequence[object]], folder: Path, rounds: int, inside: str = ""
) -> dict[str, Timing]:
    """Each runs in `folder`, or in that subfolder of it."""
    runs: dict[str, list[Timing]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            shutil.rmtree(folder / OUT, ignore_errors=True)
            (folder / inside).mkdir(exist_ok=True)
            runs[name].append(_timed(command, folder / inside, status=2 if name == USAGE_ERROR else 0))
    return {
        name: Timing(median(run.seconds for run in timings), median(run.mebibytes for run in timings))
        for name, timings in runs.items()
    }


def _timed(command: Sequence[object], folder: Path, status: int) -> Timing:
    environment = os.environ | {"SHVIS_PASSPHRASE": "only for the benchmark, seven words long"}
    words = [sys.executable, str(_STOPWATCH), *map(str, command)]
    finished = subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True, check=True)
    seconds, mebibytes, returned = finished.stdout.split()
    if int(returned) != status:
        raise SystemExit(f"{' '.join(words[2:])} failed:\n{finished.stderr}")
    return Timing(float(seconds), float(mebibytes))

"""Print every row of docs/speed.md."""

import compileall
import os
import platform
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

import shvis_report
from benchmark.commands import command_rows
from benchmark.inputs import write_inputs
from benchmark.pages import page_rows


def main(shared: Path = Path("../shared"), seed: int = 7400, rounds: int = 5) -> None:
    """`shared` holds the notebook baseline and the log expander in tools/, and Aruba and TIHM in data/."""
    shared = shared.resolve()
    if not (shared / "tools").is_dir():
        raise SystemExit(f"{shared} has no tools folder, so there is no baseline to compare with.")
    # As pip does on installing, and as it did for the baseline's libraries.
    compileall.compile_dir(Path(shvis_report.__file__).parent, quiet=1)
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| Work | Measured | Target |\n|---|---|---|")
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        write_inputs(folder, shared, seed)
        for row in chain(command_rows(folder, shared, rounds), page_rows(folder, rounds)):
            print("|", " | ".join(row), "|", flush=True)


typer.run(main)

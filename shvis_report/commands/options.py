"""The arguments that several commands share. Imports wait, so that --help answers at once."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from shvis_report.commands import workers

if TYPE_CHECKING:
    from shvis_report.commands.run import Inputs

Logs = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[LOG...]", help="Logs, or folders of them. By default, those in the config."),
]
ConfigFile = Annotated[Path | None, typer.Option("--config", help="Settings.  [default: shvis.toml, if any]")]
Out = Annotated[Path, typer.Option(help="The folder to write.")]
NowOption = Annotated[
    datetime | None,
    typer.Option(
        "--now",
        formats=["%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S"],
        metavar="YYYY-MM-DDTHH:MM",
        help="Report as of this time on the home's clock.  [default: the present]",
    ),
]


def gather(logs: list[Path] | None, config_file: Path | None, now: datetime | None) -> "Inputs":
    workers.start()

    from shvis_report.commands import terminal
    from shvis_report.commands.run import Inputs
    from shvis_report.config import load_config
    from shvis_report.model.time import Now
    from shvis_report.reading.sources import find_sources, passed_over

    config = load_config(config_file)
    sources = find_sources(logs or [], config)
    terminal.show_passed_over(passed_over(logs or [], config))
    return Inputs(sources, config, Now(now))

"""The `build` command."""

from pathlib import Path

import typer

from shvis_report.commands.run import Inputs, run
from shvis_report.delivery.site import building
from shvis_report.model.wording import counted


def build_site(inputs: Inputs, out: Path) -> list[str]:
    """Write the site, say what was read, and return any problems."""
    with building(inputs.config, out) as job:
        cards = run(inputs, job)
    for card in cards:
        typer.echo(f"{card.id}: {counted(card.days_read, 'day')} read, {card.days_unusual} unusual.")
    typer.echo(f"Open {(out / 'index.html').absolute().as_uri()}")
    return [card.problem for card in cards if card.problem]

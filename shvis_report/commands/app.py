"""The commands: parse, call one function, print. Imports wait, so that --help answers at once."""

import atexit
import gc
import re
import sys
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from shvis_report.commands import sharing, workers
from shvis_report.commands.interpreter import tune_interpreter
from shvis_report.commands.options import ConfigFile, Logs, NowOption, Out, gather
from shvis_report.errors import ShvisError


def main() -> None:
    """The command, with the interpreter tuned for a run that is mostly imports."""
    tune_interpreter()
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        # Redirected on Windows, they have a code page that lacks most names' letters.
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    app(prog_name="shvis-report")


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except ShvisError as error:
            typer.secho(f"Error: {error}", fg="red", err=True)
            raise typer.Exit(1) from error
        finally:
            workers.stop()


app = typer.Typer(
    cls=_Commands,
    help="See when the daily life of a person living alone has changed, and why.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # they would print local variables, which hold private data
)


@app.command()
def demo(out: Out = Path("site"), now: NowOption = None) -> None:
    """Build a site from simulated homes, which end at the present."""
    workers.start()

    from tempfile import TemporaryDirectory

    from shvis_report.demo.homes import write_demo
    from shvis_report.model.time import Now

    with TemporaryDirectory() as folder:
        build(config=write_demo(Path(folder), Now(now).on_clock(None)), out=out, now=now)


@app.command()
def build(
    logs: Logs = None,
    config: ConfigFile = None,
    out: Out = Path("site"),
    strict: Annotated[bool, typer.Option("--strict", help="Make any damaged line an error.")] = False,
    now: NowOption = None,
) -> None:
    """Score every day, and write the site."""
    inputs = gather(logs, config, now)

    from dataclasses import replace

    from shvis_report.commands import terminal
    from shvis_report.commands.building import build_site

    terminal.finish(build_site(replace(inputs, strict=strict), out))


@app.command()
def init(
    logs: Annotated[
        list[str],
        typer.Argument(metavar="LOG... | ADDRESS", help="Logs, or the address of a Home Assistant."),
    ],
    config: Annotated[Path, typer.Option(help="The file to write.")] = Path("shvis.toml"),
    timezone: Annotated[
        str | None, typer.Option(help="With logs: the home's zone, as Europe/London.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="With an address: what to call the resident.")] = None,
    certificate: Annotated[
        Path | None, typer.Option(help="With an address: a certificate or authority to trust.")
    ] = None,
) -> None:
    """Write a commented shvis.toml from what the logs, or a Home Assistant, hold."""
    if any(map(is_address, logs)):
        if len(logs) > 1 or timezone:
            raise typer.BadParameter("Give one address at a time, with no log and no --timezone.")
        from shvis_report.commands.home_assistant_starter import add_home

        lines = add_home(logs[0], config, name, certificate)
    elif name or certificate:
        raise typer.BadParameter("--name and --certificate go with an address.")
    else:
        from shvis_report.commands.starter import write_starter

        lines = write_starter(list(map(Path, logs)), config, timezone)
    typer.echo("\n".join(lines))


def is_address(text: str) -> bool:
    """Whether an argument is a server's address, with its scheme or else its port, and not a file."""
    return (
        bool(re.match(r"(?i)https?://|[\w.-]{2,}:\d+(/|$)|[\w-]+\.local$", text)) and not Path(text).exists()
    )


@app.command()
def serve(
    logs: Logs = None,
    config: ConfigFile = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    now: NowOption = None,
) -> None:
    """Preview on this machine, rebuilding on every change."""
    from contextlib import suppress

    from shvis_report.commands.preview import Preview
    from shvis_report.commands.server import PreviewServer

    with PreviewServer(Preview(logs or [], config, now), port) as server, suppress(KeyboardInterrupt):
        typer.echo(f"Open {server.url} (Ctrl+C stops it).")
        server.serve_forever()


@app.command()
def nightly(
    config: ConfigFile = None,
    now: NowOption = None,
    only_new: Annotated[
        bool, typer.Option("--only-new", help="Mail only when something new needs attention.")
    ] = False,
) -> None:
    """Pull, build, email and publish, as far as each is configured.

    It writes site/, archive/ and published/ in the working folder, as those commands do.
    """
    workers.start()

    from shvis_report.commands import terminal
    from shvis_report.commands.nightly import nightly
    from shvis_report.config import load_config
    from shvis_report.model.time import Now

    terminal.finish(nightly(load_config(config), Now(now), only_new))


@app.command()
def note(
    resident: Annotated[str, typer.Argument(metavar="ID", help="The resident.")],
    date: Annotated[str, typer.Argument(metavar="DATE", help="YYYY-MM-DD, today or yesterday.")],
    text: Annotated[str, typer.Argument(metavar="TEXT")],
    by: Annotated[str, typer.Option(metavar="NAME", help="Who wrote it.")] = "",
    explained: Annotated[
        bool, typer.Option("--explained", help="That day, and what stands on it, stops asking for attention.")
    ] = False,
    config: ConfigFile = None,
    now: NowOption = None,
) -> None:
    """Add a dated note about a resident."""
    from shvis_report.commands import noting
    from shvis_report.model.time import Now

    typer.echo(noting.note(resident, date, text, by, explained, config, Now(now)))


@app.command()
def pull(config: ConfigFile = None, now: NowOption = None) -> None:
    """Fetch new history from Home Assistant."""
    from shvis_report.commands import terminal
    from shvis_report.commands.pulling import pull_all
    from shvis_report.config import load_config
    from shvis_report.model.time import Now

    messages, problems = pull_all(load_config(config), Now(now))
    for message in messages:
        typer.echo(message)
    terminal.finish(problems)


for command in (sharing.export, sharing.email, sharing.publish):
    app.command()(command)

"""The commands: parse, call one function, print. Imports wait, so that --help answers at once."""

import atexit
import gc
import os
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from shvis_report.commands import second_process, sharing
from shvis_report.commands.options import ConfigFile, Logs, NowOption, Out, gather
from shvis_report.errors import ShvisError


def main() -> None:
    """The command, with the interpreter tuned for a run that is mostly imports."""
    # Collecting among the libraries' million long-lived objects costs a sixth of a build.
    gc.set_threshold(600_000, 20, 20)
    atexit.register(gc.freeze)
    # The matrices are tiny, and idle BLAS threads spin on the core that the reader needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    app(prog_name="shvis-report")


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except ShvisError as error:
            typer.secho(f"Error: {error}", fg="red", err=True)
            raise typer.Exit(1) from error
        finally:
            second_process.stop()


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
    """Build a site from three simulated homes."""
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
    logs: Annotated[list[Path], typer.Argument(metavar="LOG...", help="Logs, or folders of them.")],
    config: Annotated[Path, typer.Option(help="The file to write.")] = Path("shvis.toml"),
) -> None:
    """Write a commented shvis.toml from what the logs hold."""
    from shvis_report.commands.starter import write_starter

    write_starter(logs, config)
    typer.echo(f"Wrote {config}. Edit it as you like, and then run shvis-report build.")


@app.command()
def serve(
    logs: Logs = None,
    config: ConfigFile = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
) -> None:
    """Preview on this machine, rebuilding on every change."""
    from contextlib import suppress

    from shvis_report.commands.preview import Preview
    from shvis_report.commands.server import PreviewServer

    with PreviewServer(Preview(logs or [], config), port) as server, suppress(KeyboardInterrupt):
        typer.echo(f"Open {server.url} (Ctrl+C stops it).")
        server.serve_forever()


for command in (sharing.export, sharing.email, sharing.publish):
    app.command()(command)

"""The commands that take reports to other people. Imports wait, so that --help answers at once."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from shvis_report.commands.options import ConfigFile, Logs, NowOption, Out, gather
from shvis_report.model.wording import listed

if TYPE_CHECKING:
    from shvis_report.delivery.mailing import Mailed


def _date_option(flag: str, meaning: str) -> Any:
    return typer.Option(flag, formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help=meaning)


def export(
    logs: Logs = None, config: ConfigFile = None, now: NowOption = None, out: Out = Path("export")
) -> None:
    """Write one self-contained HTML file per resident."""
    from shvis_report.commands import terminal
    from shvis_report.commands.run import score_each
    from shvis_report.delivery.single_file import export_files

    inputs = gather(logs, config, now)
    settings = inputs.config
    written, problems = export_files(score_each(inputs), settings, out)
    for file in written:
        typer.echo(f"Wrote {file} ({file.stat().st_size / 1e6:.1f} MB).")
    terminal.finish(problems)


def email(
    logs: Logs = None,
    config: ConfigFile = None,
    now: NowOption = None,
    archive: Annotated[Path, typer.Option(help="Where every summary is kept.")] = Path("archive"),
    first: Annotated[datetime | None, _date_option("--from", "By default, six days before the last.")] = None,
    last: Annotated[datetime | None, _date_option("--to", "By default, the record's last day.")] = None,
    send: Annotated[bool, typer.Option("--send", help="Send what has not been sent.")] = False,
) -> None:
    """Archive a summary per resident and, if asked, send it."""
    from shvis_report.commands import terminal
    from shvis_report.commands.run import score_each
    from shvis_report.delivery.mailing import mail

    inputs = gather(logs, config, now)
    settings = inputs.config
    reports = score_each(inputs)
    period = {"first": first.date() if first else None, "last": last.date() if last else None}
    mailed = mail(reports, settings, archive, send=send, **period)
    _show_mail(mailed, archive, send)
    terminal.finish([problem for each in mailed for problem in each.problems])


def publish(
    logs: Logs = None,
    config: ConfigFile = None,
    now: NowOption = None,
    out: Out = Path("published"),
    push: Annotated[bool, typer.Option("--push", help="Replace the gh-pages branch with it.")] = False,
    public: Annotated[
        bool, typer.Option("--public", help="Do not encrypt. For simulated or open data.")
    ] = False,
) -> None:
    """Write an encrypted copy for GitHub Pages.

    The passphrase comes from SHVIS_PASSPHRASE, or a prompt.
    """
    from shvis_report.commands import terminal
    from shvis_report.commands.run import score_each
    from shvis_report.delivery import gh_pages
    from shvis_report.delivery.publish import publish as encrypt

    inputs = gather(logs, config, now)
    settings = inputs.config
    if public:
        from shvis_report.commands.building import build_site

        problems = build_site(inputs, out)
    else:
        published = encrypt(score_each(inputs), settings, out)
        problems = list(published.problems)
        typer.echo(f"Wrote an encrypted copy to {out}.")
    if push:
        pushed = gh_pages.push(out, public=public)
        typer.echo(f"Replaced {pushed.branch} on {pushed.remote}.")
    terminal.finish(problems)


def _show_mail(mailed: "Sequence[Mailed]", archive: Path, sending: bool) -> None:
    for each in mailed:
        typer.echo(f"{each.subject}\n  {'Archived' if each.new else 'Already archived'} as {each.eml}")
        for words, addresses in (("Sent to", each.sent), ("Already sent to", each.already_sent)):
            if addresses:
                typer.echo(f"  {words} {listed(addresses)}")
    if not sending:
        typer.echo("Nothing was sent, since --send was not given.")
    typer.echo(f"Open {(archive / 'index.html').absolute().as_uri()}")

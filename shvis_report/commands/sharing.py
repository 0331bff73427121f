"""The commands that take reports to other people. Imports wait, so that --help answers at once."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from shvis_report.commands.options import ConfigFile, Logs, NowOption, Out, gather
from shvis_report.errors import ShvisError
from shvis_report.model.wording import listed

if TYPE_CHECKING:
    from shvis_report.delivery.mailing import Mailing
    from shvis_report.delivery.publish import Published


def _date_option(flag: str, meaning: str) -> Any:
    return typer.Option(flag, formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help=meaning)


def export(
    logs: Logs = None, config: ConfigFile = None, now: NowOption = None, out: Out = Path("export")
) -> None:
    """Write one self-contained HTML file per resident."""
    inputs = gather(logs, config, now)

    from shvis_report.commands import terminal
    from shvis_report.commands.run import run
    from shvis_report.delivery.single_file import exporting

    with exporting(inputs.config, out) as job:
        written, problems = run(inputs, job)
    for file in written:
        typer.echo(f"Wrote {file} ({file.stat().st_size / 1e6:.1f} MB).")
    terminal.finish(problems)


def email(
    logs: Logs = None,
    config: ConfigFile = None,
    now: NowOption = None,
    archive: Annotated[Path, typer.Option(help="Where every summary is kept.")] = Path("archive"),
    first: Annotated[datetime | None, _date_option("--from", "By default, six days before the last.")] = None,
    last: Annotated[datetime | None, _date_option("--to", "By default, the present.")] = None,
    month: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m"], metavar="YYYY-MM", help="That month's review instead."),
    ] = None,
    send: Annotated[bool, typer.Option("--send", help="Send what has not been sent.")] = False,
) -> None:
    """Archive a summary per resident, and each digest, and if asked send them."""
    inputs = gather(logs, config, now)

    from shvis_report.commands import terminal
    from shvis_report.commands.run import run
    from shvis_report.delivery.mailing import mailing

    opens, closes, review = (day.date() if day else None for day in (first, last, month))
    with mailing(inputs.config, archive, first=opens, last=closes, month=review, send=send) as job:
        mailed = run(inputs, job)
    problems = show_mail(mailed, archive)
    if not send:
        typer.echo("Nothing was sent, since --send was not given.")
    terminal.finish(problems)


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
    inputs = gather(logs, config, now)

    from shvis_report.commands import terminal
    from shvis_report.commands.building import build_site
    from shvis_report.commands.run import run
    from shvis_report.delivery.publish import publishing

    if public:
        problems = build_site(inputs, out)
    else:
        with publishing(inputs.config, out, pushing=push) as job:
            published = run(inputs, job)
        problems = show_published(published)
    terminal.finish(problems + (push_copy(out, public) if push else []))


def show_mail(mailed: "Mailing", archive: Path) -> list[str]:
    """Say what `mailing` did, and return its problems."""
    for each in mailed.letters:
        typer.echo(f"{each.subject}\n  {'Archived' if each.new else 'Already archived'} as {each.eml}")
        for words, addresses in (
            ("Sent to", each.sent),
            ("Already sent to", each.already_sent),
            ("Already refused for", each.already_refused),
        ):
            if addresses:
                typer.echo(f"  {words} {listed(addresses)}")
    for remark in mailed.remarks:
        typer.echo(remark)
    index = (archive / "index.html").absolute().as_uri()
    typer.echo(f"Open {index}" if mailed.letters else "There is nothing new to mail.")
    return mailed.problems


def show_published(published: "Published") -> list[str]:
    """Say what `publishing` did, and return its problems."""
    typer.echo(f"Wrote an encrypted copy to {published.out}.")
    return list(published.problems)


def push_copy(out: Path, public: bool = False) -> list[str]:
    """Push a finished copy, and return any problem."""
    from shvis_report.delivery import gh_pages

    try:
        pushed = gh_pages.push(out, public=public)
    except ShvisError as error:
        return [str(error)]
    typer.echo(f"Replaced {pushed.branch} on {pushed.remote}.")
    return []

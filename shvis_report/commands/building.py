"""The `build` command: write the site, and say what was read."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import typer

from shvis_report.commands.run import Analysed, Inputs, Results, analyse_all
from shvis_report.delivery.site import building
from shvis_report.model.ids import slug
from shvis_report.model.settings import Config, HomeSettings
from shvis_report.model.wording import counted
from shvis_report.reading.notes import noted_ids
from shvis_report.rendering.pages.cards import Card


def build_site(inputs: Inputs, out: Path) -> list[str]:
    """Returns the problems that did not stop it."""
    with building(inputs.config, out) as job:
        results = analyse_all(inputs, [job.make])
        cards = results.finish(job)
    return show_build(cards, results, inputs.config, out)


def show_build(cards: Sequence[Card], results: Results, config: Config, out: Path) -> list[str]:
    card_of = {card.id: card for card in cards}
    for _, grouped in groupby(results.analysed, key=lambda each: each.source):
        people = list(grouped)
        for card in (card_of[person.id] for person in people):
            days = f"{counted(card.days_read, 'day')} read, {card.days_unusual} unusual"
            typer.echo(f"{card.id}: {days}. {card.assessment.headline} ({card.assessment.attention}).")
        for account in people[0].accounts:
            repaired = sum(problem.count for problem in account.repaired)
            typer.echo(
                f"  {account.file}: {counted(account.lines_read, 'line')} read, {account.lines_used:,} used"
                f"{f' ({repaired:,} repaired)' if repaired else ''}, {account.lines_set_aside:,} set aside."
            )
            if account.encoding and not account.encoding.upper().startswith("UTF"):
                typer.echo(f"  It was read as {account.encoding}. If its letters are wrong, set `encoding`.")
    for remark in _idle_settings(results.analysed, set(card_of), config):
        typer.secho(f"Check the settings: {remark}", fg="yellow")
    typer.echo(f"Open {(out / 'index.html').absolute().as_uri()}")
    return results.problems


def _idle_settings(people: Sequence[Analysed], listed: set[str], config: Config) -> Iterator[str]:
    """Settings and notes that name something which no log has, and so are probably mistyped."""
    labels_of = dict.fromkeys(listed, frozenset[str]())
    for person in people:
        for key in (person.id, person.source):
            labels_of[key] = labels_of.get(key, frozenset()) | person.labels
    sections: dict[str, tuple[HomeSettings, frozenset[str]]] = {
        "": (config, frozenset().union(*labels_of.values()))
    }
    for key, resident in config.residents.items():
        if slug(key) in labels_of:
            sections[f"residents.{key}."] = (resident, labels_of[slug(key)])
        elif not resident.has_own_logs:
            yield f"residents.{key} matches no log in this build."
    for stray in sorted(noted_ids(config) - labels_of.keys() - set(map(slug, config.residents))):
        yield f"{config.notes_folder / stray} holds notes about nobody in this build."
    for prefix, (settings, labels) in sections.items():
        for table, lists in (("families", settings.families.values()), ("groups", settings.groups.values())):
            for label in sorted(set().union(*lists) - labels) if labels else ():
                yield f"{prefix}{table} names {label}, which is in no log."

"""The `nightly` command: every configured step, on one analysis. A step that fails stops no other."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import typer

from shvis_report.commands.building import show_build
from shvis_report.commands.run import Inputs, Results, analyse_all, explained
from shvis_report.commands.sharing import push_copy, show_mail, show_published
from shvis_report.delivery.job import Job
from shvis_report.delivery.site import building
from shvis_report.model.settings import Config
from shvis_report.model.time import Now
from shvis_report.reading.sources import find_sources


@dataclass(frozen=True)
class _Step:
    name: str
    opened: AbstractContextManager[Job[Any, Any]]
    show: Callable[[Any, Results], list[str]]  # once it is closed; returns its problems


def nightly(config: Config, now: Now, only_new: bool) -> list[str]:
    """Returns every problem."""
    problems: list[str] = []
    if any(resident.home_assistant for resident in config.residents.values()):
        from shvis_report.commands.pulling import pull_all

        with _stopping_nothing("pull", problems):
            messages, failures = pull_all(config, now)
            problems += failures
            for message in messages:
                typer.echo(message)
    inputs = Inputs(find_sources([], config), config, now, unattended=True)

    with ExitStack() as every:
        ready = []
        for step in _steps(config, only_new):
            with _stopping_nothing(step.name, problems):
                own = every.enter_context(ExitStack())
                ready.append((step, own, own.enter_context(step.opened)))
        results = analyse_all(inputs, [job.make for *_, job in ready])
        for position, (step, own, job) in enumerate(ready):
            with _stopping_nothing(step.name, problems):
                with own:
                    result = results.finish(job, position)
                problems += step.show(result, results)
    return list(dict.fromkeys(problems))


def _steps(config: Config, only_new: bool) -> Iterator[_Step]:
    site, archive, published = map(Path, ("site", "archive", "published"))
    yield _Step("build", building(config, site), lambda cards, read: show_build(cards, read, config, site))
    if config.email.host:
        from shvis_report.delivery.mailing import mailing

        mail = mailing(config, archive, send=True, only_new=only_new)
        yield _Step("email", mail, lambda mailed, _: show_mail(mailed, archive))
    if settings := config.publish:
        from shvis_report.delivery.publish import publishing

        yield _Step(
            "publish",
            publishing(config, published, pushing=settings.push),
            lambda copy, _: show_published(copy) + (push_copy(published) if settings.push else []),
        )


@contextmanager
def _stopping_nothing(step: str, problems: list[str]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        problems.append(f"The {step} step failed. {explained(error)}")

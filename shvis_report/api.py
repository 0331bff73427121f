"""For programs and notebooks: read, analyse, then take tables, charts or a whole site.

Any setting of a resident in shvis.toml can be given as a keyword, and then overrides `config`.
Problems with input raise `shvis_report.errors.ShvisError`.
"""

from collections.abc import Iterable
from datetime import date, datetime
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from pydantic import ValidationError

from shvis_report.commands.pipeline import recordings_of, report_on
from shvis_report.config import load_config, problems_in
from shvis_report.delivery.site import building
from shvis_report.errors import ConfigError, LogError
from shvis_report.model.ids import slug
from shvis_report.model.recording import Recording
from shvis_report.model.report import Report
from shvis_report.model.settings import Config, Resident
from shvis_report.model.time import Now
from shvis_report.papers.profile import profile_of
from shvis_report.reading.sources import Source, find_sources
from shvis_report.rendering.charts.figures import chart_of
from shvis_report.rendering.charts.standalone import Chart
from shvis_report.rendering.charts.views import Views
from shvis_report.rendering.pages.homes import homes_table
from shvis_report.rendering.pages.tables import tables_of

__all__ = [
    "Chart", "Config", "Recording", "Report",
    "analyse", "chart", "compare", "load_config", "read", "render", "tables",
]  # fmt: skip

Log = str | PathLike[str] | pd.DataFrame
Day = str | date
_UNNAMED = "home"


def read(
    *logs: Log, config: Config | None = None, now: Day | None = None, **settings: Any
) -> list[Recording]:
    """A recording for each resident in the logs or, with none given, in the config.

    A DataFrame of events or intervals is read as its CSV would be. Several are the logs of one home, whose
    id comes from `name`. `now` is the time of the report on the home's clock, by default the present.
    """
    config, moment = config or Config(), Now(None if now is None else _wall_clock(now))
    frames = [log for log in logs if isinstance(log, pd.DataFrame)]
    paths = [Path(log) for log in logs if not isinstance(log, pd.DataFrame)]
    sources = find_sources(paths, config) if paths or not frames else []
    recordings = []
    with TemporaryDirectory() as folder:
        if frames:
            sources.append(_written(frames, Path(folder), str(settings.get("name") or _UNNAMED)))
        for source in sources:
            recordings += recordings_of(source, _with_settings(config, source.id, settings), moment)
    return recordings


def analyse(
    recording: Recording | Log, config: Config | None = None, *, now: Day | None = None, **settings: Any
) -> Report:
    """Judge every day, and compute the papers' scores and routine. One resident's log is read first."""
    if not isinstance(recording, Recording):
        found = read(recording, config=config, now=now, **settings)
        if len(found) != 1:
            raise LogError(f"The log holds {len(found)} residents. Read it first, and analyse each.")
        recording = found[0]
    elif now is not None:
        raise ConfigError("A recording is cut at its time when it is read. Give `now` to `read`.")
    return report_on(recording, _with_settings(config or Config(), recording.id, settings))


def tables(report: Report) -> dict[str, pd.DataFrame]:
    """Each of the site's exports by name, unrounded, and `findings` with a row for each sentence."""
    fields = ["kind", "subject", "alarming", "evidence", "sentence"]
    found = [
        (pd.Timestamp(day), *(getattr(finding, field) for field in fields))
        for day, findings in report.findings.items()
        for finding in findings
    ]
    exports = {name: table.copy() for name, table in tables_of(report).items()}
    return exports | {"findings": pd.DataFrame(found, columns=["date", *fields])}


def compare(reports: Iterable[Report]) -> pd.DataFrame:
    """A row for each home: its sleep, time out, bathroom visits, movement and regularity."""
    return homes_table([(report.recording.id, report.name, profile_of(report)) for report in reports])


def chart(
    report: Report,
    view: str,
    *,
    picks: Day | Iterable[Day] | None = None,
    dates: tuple[Day, Day] | None = None,
    only: str | Iterable[str] = (),
    score: str | None = None,
    config: Config | None = None,
) -> Chart:
    """One view, with up to three picked dates, a range of dates, and only some activities or families."""
    views = Views.of(report, simulated=bool(config and config.simulated))
    if picks is not None:
        picks = [_wall_clock(day).date() for day in ([picks] if isinstance(picks, str | date) else picks)]
    span = None if dates is None else (_wall_clock(dates[0]).date(), _wall_clock(dates[1]).date())
    return chart_of(views, view, picks, span, [only] if isinstance(only, str) else list(only), score)


def render(
    reports: Iterable[Report], out: str | PathLike[str] = "site", config: Config | None = None
) -> Path:
    """Write the site, and return the path of its first page."""
    with building(config or Config(), Path(out)) as job:
        cards = [job.make(report) for report in reports]
        if not cards or len({card.id for card in cards}) < len(cards):
            raise ConfigError("A site needs at least one report, and a different `name` for each home.")
        job.finish(cards, [])
    return Path(out) / "index.html"


def _with_settings(config: Config, resident_id: str, settings: dict[str, Any]) -> Config:
    key = config.key_of(resident_id)
    try:
        given = Config.model_validate({"residents": {key: settings}}).residents[key]
    except ValidationError as error:
        raise ConfigError("\n".join(problems_in(error))) from error
    own = config.residents.get(key, Resident()).model_copy(
        update={name: getattr(given, name) for name in settings}
    )
    return config.model_copy(update={"residents": config.residents | {key: own}}) if settings else config


def _wall_clock(given: Day) -> datetime:
    try:
        moment = datetime.fromisoformat(str(given))
    except ValueError as error:
        raise ConfigError(f"{given} is not a date or time such as 2025-06-29 or 2025-06-29T06:30.") from error
    if moment.tzinfo:
        raise ConfigError(f"{given} has a zone. Give the time that the home’s own clock shows.")
    return moment


def _written(frames: list[pd.DataFrame], folder: Path, name: str) -> Source:
    files = [folder / f"DataFrame {number}.csv" for number in range(1, len(frames) + 1)]
    for frame, file in zip(frames, files, strict=True):
        is_data = isinstance(frame.index, pd.DatetimeIndex) or any(frame.index.names)
        is_copy = all(name in frame for name in frame.index.names)
        frame.to_csv(
            file, index=is_data and not is_copy, index_label=[name or "time" for name in frame.index.names]
        )
    return Source(slug(name), name, tuple(files))

"""The `note` command."""

from datetime import date, timedelta
from pathlib import Path

from shvis_report.config import load_config
from shvis_report.delivery.notes import add_note
from shvis_report.errors import ConfigError
from shvis_report.model.ids import slug
from shvis_report.model.settings import Config
from shvis_report.model.time import Now
from shvis_report.model.wording import some_of, weekday_date

_DAYS_AGO = {"today": 0, "yesterday": 1}
_MOST_LISTED = 10


def note(
    name: str, when: str, text: str, by: str, explained: bool, config_file: Path | None, now: Now
) -> str:
    """Save it, and return what to say."""
    config, resident_id = load_config(config_file), slug(name)
    _check_known(resident_id, config)
    day = _day(when, now.on_clock(config.settings_for(resident_id).timezone).date())
    path = add_note(config, resident_id, day, text, by, explained, now)
    return f"Noted for {resident_id} on {weekday_date(day)}, in {path}. It shows from the next build."


def _day(when: str, today: date) -> date:
    if when.lower() in _DAYS_AGO:
        return today - timedelta(_DAYS_AGO[when.lower()])
    try:
        return date.fromisoformat(when)
    except ValueError as error:
        raise ConfigError(
            f"{when} is not a date. Expected one such as {today}, today or yesterday."
        ) from error


def _check_known(resident_id: str, config: Config) -> None:
    """A note under a mistyped id would never be seen. Where nothing lists the residents, `build` checks."""
    built = {folder.name for folder in Path("site/residents").glob("*")}
    configured = set(map(slug, config.residents))
    # The people in a shared log have its id followed by their own, and only a build knows them.
    may_share = not built and any(resident_id.startswith(f"{each}-") for each in configured)
    known = sorted(built | configured)
    if known and resident_id not in known and not may_share:
        raise ConfigError(
            f"There is no resident called {resident_id}. The ids are {some_of(known, _MOST_LISTED)}."
        )

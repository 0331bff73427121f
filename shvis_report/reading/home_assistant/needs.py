"""What a history needs before it can be reported on, and what to say where that is missing."""

from collections.abc import Mapping, Sequence
from zoneinfo import ZoneInfo

from shvis_report.errors import LogError
from shvis_report.model.settings import Resident
from shvis_report.model.vocabulary.sensors import NEEDED, Described
from shvis_report.model.wording import some_of
from shvis_report.reading.home_assistant.states import States


def why_useless(files: Sequence[States], described: Mapping[str, Described]) -> str:
    if not described and any(file.unreachable_since is not None for file in files):
        return "Home Assistant cannot be reached, and has given no history. `shvis-report pull` says why."
    if not described and any(file.account.set_aside for file in files):
        return "None of its times can be read. Expected ones such as 2025-10-13T07:00:17.025Z."
    if not described and all(file.heard_until is None for file in files):
        return "It holds no history. Choose the sensors in the History panel before downloading."
    only = f", only {some_of(list(described))}" if described else ""
    return (
        f"This Home Assistant history has no sensor that shows a person moving{only}. {NEEDED} "
        "If a name hides what a sensor is, give its kind in the sensors table."
    )


def zone_of(settings: Resident, files: Sequence[States]) -> ZoneInfo:
    """Never this machine's: a server is often in UTC, and every night would be misplaced without a sign."""
    if settings.timezone:
        return settings.timezone
    known = next((file.zone for file in files if file.zone), None)
    raise LogError(
        "Home Assistant keeps its times in UTC, so the home’s time zone is needed. Put a line such as "
        f'timezone = "{known or "Europe/London"}" at the top of shvis.toml, making the file if need be. '
        "Home Assistant shows its zone under Settings, System, General."
    )

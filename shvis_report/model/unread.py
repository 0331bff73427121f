"""Residents for whom there is no report, and who must not be forgotten for that."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from shvis_report.model.ids import claim
from shvis_report.model.report import Report


@dataclass(frozen=True)
class Unread:
    id: str
    name: str
    cause: str  # for the terminal only: it can name paths and quote the log
    as_of: datetime = field(default_factory=datetime.now)
    shown_cause: str = ""  # for the site: the cause without its folders


def everyone(
    reports: Iterable[Report | Unread], known: Mapping[str, str]
) -> Iterator[tuple[str, Report | Unread]]:
    """Each resident under their id, and then those of `known` (id: name) who shared a log that failed."""
    seen: set[str] = set()
    failed = []
    for report in reports:
        resident_id = report.id if isinstance(report, Unread) else report.recording.id
        claim(resident_id, seen)
        if isinstance(report, Unread):
            failed.append(report)
        yield resident_id, report
    for resident_id, name in known.items():
        # The people in a shared log have its id followed by their own.
        shared = next((log for log in failed if resident_id.startswith(f"{log.id}-")), None)
        if shared and resident_id not in seen:
            yield resident_id, Unread(resident_id, name, shared.cause)

"""Residents for whom there is no report, and who must not be forgotten for that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime


@dataclass(frozen=True)
class Unread:
    id: str
    name: str
    cause: str  # for the terminal only: it can name paths and quote the log
    as_of: datetime = field(default_factory=datetime.now)
    shown_cause: str = ""  # for the site: the cause without its folders


def with_housemates(unread: Sequence[Unread], missing: Mapping[str, str]) -> list[Unread]:
    """Add those of `missing` (id: name) who share a log that failed: their ids begin with its id."""
    found = {each.id: each for each in unread}
    for resident_id, name in missing.items():
        if shared := next((log for log in unread if resident_id.startswith(f"{log.id}-")), None):
            found.setdefault(resident_id, replace(shared, id=resident_id, name=name))
    return list(found.values())

"""Residents for whom there is no report, and who must not be forgotten for that."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from shvis_report.model.ids import slug
from shvis_report.model.settings import Config


@dataclass(frozen=True)
class Unread:
    id: str
    name: str
    cause: str  # for the terminal only: it can name paths and quote the log
    as_of: datetime = field(default_factory=datetime.now)
    shown_cause: str = ""  # for the site: the cause without its folders
    home: str | None = None  # the id of the failed log, for one of several people in it


def with_housemates(
    unread: Sequence[Unread], read: Collection[str], config: Config, earlier: Mapping[str, str]
) -> list[Unread]:
    """Add the people who share a log that failed: their ids begin with its id.

    Only the config, and `earlier` runs' names by id, can tell who they are.
    """
    configured = {slug(key): each for key, each in config.residents.items()}
    names = {key: each.name or config.key_of(key) for key, each in configured.items()} | dict(earlier)
    own_logs = {key for key, each in configured.items() if each.has_own_logs}
    found = {each.id: each for each in unread}
    for resident_id in sorted(names.keys() - own_logs - {*read, *found}):
        if shared := next((log for log in unread if resident_id.startswith(f"{log.id}-")), None):
            found[resident_id] = replace(shared, id=resident_id, name=names[resident_id], home=shared.id)
    return list(found.values())

"""One unit of time. A moment is the home's wall clock, with no zone; every length is in minutes."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

MINUTE = 1
HOUR = 60
DAY = 24 * HOUR
ENDED_AFTER = 30 * DAY  # a record to which nothing has come for longer has ended
_FURTHEST_AHEAD = timezone(timedelta(hours=14))


@dataclass(frozen=True)
class Now:
    """The time that a run reports on: the one stated, or else the present."""

    stated: datetime | None = None
    instant: datetime = field(default_factory=lambda: datetime.now(UTC))

    def on_clock(self, zone: ZoneInfo | None) -> datetime:
        """What the home's clock shows. With no zone, it is taken to agree with this machine's."""
        return self.stated or self.instant.astimezone(zone).replace(tzinfo=None, microsecond=0)

    def latest(self, zone: ZoneInfo | None) -> datetime:
        """The last time that a true row can have. A home in no known zone may be ahead of this machine."""
        return self.stated or self.instant.astimezone(zone or _FURTHEST_AHEAD).replace(tzinfo=None)


def minutes_between(earlier: datetime, later: datetime) -> float:
    return (later - earlier) / timedelta(minutes=1)

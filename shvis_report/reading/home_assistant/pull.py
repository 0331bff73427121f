"""New history, from Home Assistant into the store."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from shvis_report.errors import ShvisError
from shvis_report.model.settings import HomeAssistant
from shvis_report.reading.home_assistant.client import Change, Client, connect
from shvis_report.reading.home_assistant.store import Manifest, Row, Sensor, Store

PIECE = timedelta(days=1)
# The recorder saves rows some time after it stamps them, so each pull asks again for the last one's end.
SAVED_LATE = timedelta(hours=1)
# The API leaves out a row that lies exactly on either end of a period.
MARGIN = timedelta(seconds=1)
# How far a sensor's first pull looks back. Home Assistant keeps ten days unless told otherwise.
FEWEST_DAYS, MOST_DAYS = 14, 731


@dataclass
class Fetched:
    added: int = 0
    heard_until: datetime | None = None
    purged: tuple[datetime, datetime] | None = None
    gone: list[str] = field(default_factory=list)  # sensors that Home Assistant does not know
    unrecorded: list[str] = field(default_factory=list)  # new ones that it keeps no history of


def pull(store: Store, settings: HomeAssistant, sensors: Sequence[str], now: datetime) -> Fetched:
    """Fetch up to `now`. A failure is noted in the store, for the report to tell, and then raised."""
    with store.locked():
        manifest = store.manifest() or Manifest()
        try:
            with connect(settings) as client:
                return _Pull(client, store, manifest).run(sensors, now)
        except ShvisError:
            _note_failure(manifest, max(now, manifest.heard_until or now))
            store.save(manifest)
            raise


def _note_failure(manifest: Manifest, now: datetime) -> None:
    if manifest.unreachable_since is None or not manifest.unreachable:
        manifest.unreachable_since = now
        manifest.unreachable.append((now, now))
    first, last = manifest.unreachable[-1]
    manifest.unreachable[-1] = (first, max(last, now))


class _Pull:
    def __init__(self, client: Client, store: Store, manifest: Manifest) -> None:
        self.client, self.store, self.manifest = client, store, manifest
        self.fetched = Fetched()

    def run(self, sensors: Sequence[str], now: datetime) -> Fetched:
        manifest, home = self.manifest, self.client.home()
        # If this machine's clock is ahead, rows that are yet to be written must not be passed over.
        until = min(now, (home.clock or now) + MARGIN)
        manifest.time_zone = home.time_zone
        manifest.sensors = {sensor: each for sensor, each in manifest.sensors.items() if sensor in sensors}
        self._look_for_a_purge(until)
        new = [sensor for sensor in sensors if sensor not in manifest.sensors]
        if new:
            start = self._start_of_history(new, until)
            manifest.sensors |= {sensor: Sensor(fetched_until=start) for sensor in new}
        self._describe()
        seen = self._fetch(until)
        manifest.unreachable_since = None
        self.store.save(manifest)
        self.fetched.heard_until = manifest.heard_until
        self.fetched.unrecorded = [each for each in new if each not in seen and each not in self.fetched.gone]
        return self.fetched

    def _describe(self) -> None:
        for sensor, kept in self.manifest.sensors.items():
            if entity := self.client.entity(sensor):
                kept.name, kept.device_class = entity.name, entity.device_class
            else:
                self.fetched.gone.append(sensor)

    def _fetch(self, until: datetime) -> set[str]:
        """Each piece is saved before the next is asked for. Returns the sensors that had rows."""
        manifest, seen = self.manifest, set()
        behind = min(until, *(each.fetched_until for each in manifest.sensors.values()))
        for start, end in _pieces(behind - SAVED_LATE, until):
            due = {
                name: each for name, each in manifest.sensors.items() if each.fetched_until - SAVED_LATE < end
            }
            changes = self._changes(list(due), start, end)
            self.fetched.added += self.store.add(map(_row, changes))
            seen |= {change.sensor for change in changes}
            for each in due.values():
                each.fetched_until = max(each.fetched_until, end)
            manifest.heard_until = max(manifest.heard_until or end, end)
            manifest.last_row = max(
                filter(None, [manifest.last_row, *(c.time for c in changes)]), default=None
            )
            self.store.save(manifest)
        return seen

    def _changes(self, sensors: Sequence[str], start: datetime, end: datetime) -> list[Change]:
        """Without the earlier states that are stamped with the start."""
        asked = start - MARGIN
        return [each for each in self.client.history(sensors, asked, end) if asked < each.time <= end]

    def _has_history_by(self, sensors: Sequence[str], moment: datetime) -> bool:
        return any(self.client.history(sensors, moment - MARGIN, moment))

    def _start_of_history(self, sensors: Sequence[str], until: datetime) -> datetime:
        def is_before_history(days: int) -> bool:
            return not self._has_history_by(sensors, until - timedelta(days))

        return until - timedelta(bisect_left(range(MOST_DAYS), True, FEWEST_DAYS, key=is_before_history))

    def _look_for_a_purge(self, until: datetime) -> None:
        """Home Assistant has forgotten the rows that were last fetched, and so perhaps later ones too."""
        manifest, sensors = self.manifest, list(self.manifest.sensors)
        heard, last_row = manifest.heard_until, manifest.last_row
        # In a home that has been quiet for longer than the pause, there may have been nothing to forget.
        if not (sensors and heard and last_row) or until - heard <= heard - last_row:
            return
        if self._has_history_by(sensors, heard):
            return
        later = (self._changes(sensors, start, end) for start, end in _pieces(heard, until))
        resumes = min((change.time for change in next(filter(None, later), [])), default=until)
        self.fetched.purged = (heard, resumes)
        manifest.purged.append(self.fetched.purged)
        manifest.heard_until = manifest.last_row = resumes
        for each in manifest.sensors.values():
            each.fetched_until = max(each.fetched_until, resumes)


def _pieces(start: datetime, until: datetime) -> Iterator[tuple[datetime, datetime]]:
    while start < until:
        yield start, (start := min(start + PIECE, until))


def _row(change: Change) -> Row:
    # Free text could be an address, or a formula for a spreadsheet to run.
    plain = re.fullmatch(r"on|off|open(ing)?|clos(ed|ing)|unavailable|-?\d[\d.e+-]{0,30}", change.state)
    time = change.time.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return Row(time, change.sensor, change.state if plain else "unknown")

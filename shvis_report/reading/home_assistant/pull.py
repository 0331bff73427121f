"""New history, from Home Assistant into the store."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from shvis_report.errors import ShvisError
from shvis_report.model.settings import HomeAssistant
from shvis_report.reading.home_assistant.changes import STATE_OF
from shvis_report.reading.home_assistant.client import Change, Client, FetchError, connect
from shvis_report.reading.home_assistant.store import Manifest, Row, Sensor, Store

PIECE = timedelta(days=1)
# The recorder saves rows some time after it stamps them, so each pull asks again for the last one's end.
SAVED_LATE = timedelta(hours=1)
SAVED_BY = timedelta(minutes=15)  # by when one that is working has saved a row
# The API leaves out a row that lies exactly on either end of a period.
MARGIN = timedelta(seconds=1)
# How far a sensor's first pull looks back. Home Assistant keeps ten days unless told otherwise.
FEWEST_DAYS, MOST_DAYS = 14, 731


class Fetched(NamedTuple):
    added: int
    until: datetime
    purged: tuple[datetime, datetime] | None
    gone: list[str]  # sensors that Home Assistant does not know
    unrecorded: list[str]  # those that it keeps no history of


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
        self.added = 0

    def run(self, sensors: Sequence[str], now: datetime) -> Fetched:
        manifest, home = self.manifest, self.client.home()
        # If this machine's clock is ahead, rows that are yet to be written must not be passed over.
        until = min(now, (home.clock or now) + MARGIN)
        manifest.time_zone = home.time_zone
        manifest.sensors = {sensor: each for sensor, each in manifest.sensors.items() if sensor in sensors}
        purged = self._look_for_a_purge(until)
        new = [sensor for sensor in sensors if sensor not in manifest.sensors]
        if new:
            start = self._start_of_history(new, until)
            manifest.sensors |= {sensor: Sensor(fetched_until=start) for sensor in new}
        last_changed = self._describe()
        self._fetch(until)
        self._check_recorder(last_changed, until)
        manifest.unreachable_since = None
        self.store.save(manifest)
        gone = [sensor for sensor in sensors if sensor not in last_changed]
        unrecorded = [sensor for sensor in last_changed if not manifest.sensors[sensor].has_rows]
        return Fetched(self.added, until, purged, gone, unrecorded)

    def _describe(self) -> dict[str, datetime]:
        """Keep each sensor's name and class. Returns when each that exists last changed."""
        last_changed = {}
        for sensor, kept in self.manifest.sensors.items():
            if found := self.client.entity(sensor):
                entity, last_changed[sensor] = found
                kept.name, kept.device_class = entity.name, entity.device_class
        return last_changed

    def _fetch(self, until: datetime) -> None:
        """Each piece is saved before the next is asked for."""
        manifest, sensors = self.manifest, self.manifest.sensors
        behind = min(until, *(each.fetched_until for each in sensors.values()))
        for start, end in _pieces(behind - SAVED_LATE, until):
            due = [sensor for sensor, each in sensors.items() if each.fetched_until - SAVED_LATE < end]
            changes = self._changes(due, start, end)
            self.added += self.store.add(map(_row, changes))
            for change in changes:
                sensors[change.sensor].has_rows = True
                manifest.last_row = max(manifest.last_row or change.time, change.time)
            for sensor in due:
                sensors[sensor].fetched_until = max(sensors[sensor].fetched_until, end)
            manifest.heard_until = max(manifest.heard_until or end, end)
            self.store.save(manifest)

    def _check_recorder(self, last_changed: Mapping[str, datetime], until: datetime) -> None:
        """With its disk full or its database being upgraded, Home Assistant answers but saves nothing,
        which would look like a person who has stopped moving."""
        manifest = self.manifest
        saved = max(filter(None, [manifest.last_row, *(end for _, end in manifest.purged)]), default=None)
        changes = [time for sensor, time in last_changed.items() if manifest.sensors[sensor].has_rows]
        if saved and any(saved + MARGIN < time < until - SAVED_BY for time in changes):
            manifest.heard_until = saved
            for each in manifest.sensors.values():
                each.fetched_until = min(each.fetched_until, saved)
            raise FetchError(
                "Home Assistant is running, but is not saving its sensors’ history. Its disk may be full, or "
                "its database being upgraded. See Settings, System, Logs."
            )

    def _changes(self, sensors: Sequence[str], start: datetime, end: datetime) -> list[Change]:
        """Without the earlier states that are stamped with the start."""
        asked = start - MARGIN
        return [each for each in self.client.history(sensors, asked, end) if asked < each.time <= end]

    def _has_history_by(self, sensors: Sequence[str], moment: datetime) -> bool:
        return any(self.client.history(sensors, moment - MARGIN, moment + MARGIN))

    def _start_of_history(self, sensors: Sequence[str], until: datetime) -> datetime:
        def is_before_history(days: int) -> bool:
            return not self._has_history_by(sensors, until - timedelta(days))

        return until - timedelta(bisect_left(range(MOST_DAYS), True, FEWEST_DAYS, key=is_before_history))

    def _look_for_a_purge(self, until: datetime) -> tuple[datetime, datetime] | None:
        """Home Assistant has forgotten the rows that were last fetched, and so perhaps later ones too."""
        manifest, sensors = self.manifest, list(self.manifest.sensors)
        heard, last_row = manifest.heard_until, manifest.last_row
        # In a home that has been quiet for longer than the pause, there may have been nothing to forget.
        if not (sensors and heard and last_row) or until - heard <= heard - last_row:
            return None
        if self._has_history_by(sensors, last_row):
            return None
        later = (self._changes(sensors, start, end) for start, end in _pieces(heard, until))
        resumes = min((change.time for change in next(filter(None, later), [])), default=until)
        manifest.purged.append((heard, resumes))
        manifest.heard_until = resumes
        for each in manifest.sensors.values():
            each.fetched_until = max(each.fetched_until, resumes)
        return heard, resumes


def _pieces(start: datetime, until: datetime) -> Iterator[tuple[datetime, datetime]]:
    while start < until:
        yield start, (start := min(start + PIECE, until))


def _row(change: Change) -> Row:
    # Free text could be an address, or a formula for a spreadsheet to run.
    state = change.state.lower()
    plain = state in STATE_OF or re.fullmatch(r"-?\d{1,20}(\.\d{1,20})?(e[+-]?\d{1,3})?", state)
    time = change.time.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return Row(time, change.sensor, state if plain else "text")

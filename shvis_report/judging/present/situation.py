"""What each part of an assessment needs: the time, and when the home and the person were last heard."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property

import numpy as np
import pandas as pd

from shvis_report.judging.present.ending import heard_until, last_arrival
from shvis_report.model.assessment import Attention, Reason
from shvis_report.model.notes import Note
from shvis_report.model.report import Report
from shvis_report.model.spans import Floats, Spans, minutes_after, within
from shvis_report.model.time import minutes_between
from shvis_report.model.vocabulary.activities import Meaning, meanings_of
from shvis_report.model.vocabulary.words import any_of, words_of

URGENT_FOR = timedelta(hours=48)
CURRENT = timedelta(hours=2)  # after which a reader is told how far the record goes
AT_THE_DOOR = timedelta(minutes=5)
AT_HOME = 60  # minutes of movement
BACK_TO_BED = 45  # minutes up, after which returning to bed does not undo having got up
COMING_AND_GOING = 10  # minutes either side of a visit, in which movement may be the visitor's
_IN_PERSON = any_of(r"refus\w*|declin\w*|spat|vomit\w*|asleep")


@dataclass(frozen=True)
class Situation:
    """Arrays of time are minutes after the record's first midnight."""

    report: Report

    @property
    def now(self) -> datetime:
        return self.report.recording.as_of

    @property
    def today(self) -> date:
        return self.now.date()

    @property
    def notes(self) -> tuple[Note, ...]:
        return self.report.recording.notes

    @cached_property
    def running_day(self) -> date:
        """In the small hours, this person's day is still yesterday's."""
        return min(self.today, (self.now - timedelta(minutes=self.report.hours.opens)).date())

    @cached_property
    def yesterday_morning(self) -> datetime:
        opens = timedelta(minutes=self.report.hours.opens)
        return datetime.combine(self.running_day - timedelta(1), time()) + opens

    @property
    def silent_after(self) -> timedelta:
        return timedelta(hours=self.report.settings.silent_after_hours)

    @cached_property
    def heard(self) -> datetime:
        """When the system was last known to be running."""
        return max(heard_until(self.report), self.seen)

    @cached_property
    def arrived(self) -> datetime:
        return max(last_arrival(self.report), self.seen)

    @property
    def is_silent(self) -> bool:
        return self.now - self.arrived >= self.silent_after

    @property
    def is_current(self) -> bool:
        return self.now - self.heard <= CURRENT

    @property
    def is_watched(self) -> bool:
        """This home's sensors are reporting, so that to hear nothing of the person means something."""
        return self.moves is not None and self.now - self.arrived <= CURRENT and not self.down_since

    @property
    def is_stale(self) -> bool:
        """What was last seen is too old to be called urgent."""
        return self.now - self.arrived >= URGENT_FOR

    @cached_property
    def down_since(self) -> datetime | None:
        """When every sensor that could show the person stopped working, although the system still reports."""
        presence = self.report.recording.presence
        if presence is None or not any(
            one.until is None and one.kind == "unavailable" for one in presence.faults
        ):
            return None
        return next(
            (start for start, end in presence.silences if end >= self.heard - timedelta(minutes=1)), None
        )

    @cached_property
    def sensors_stopped(self) -> datetime | None:
        """When the sensors were last heard, where a diary has gone on without them."""
        events = self.report.recording.events
        if events is None or events.empty:
            return None
        last: datetime = events["time"].iloc[-1].to_pydatetime()
        return last if (self.logged["start"] > last + CURRENT).any() else None

    @cached_property
    def meanings(self) -> dict[str, Meaning]:
        recording = self.report.recording
        return meanings_of(recording.labels, self.report.settings, recording.meanings)

    @cached_property
    def rows(self) -> pd.DataFrame:
        """Every interval as it was read or derived, with its family."""
        intervals = self.report.recording.intervals
        families = {label: meaning.family or "" for label, meaning in self.meanings.items()}
        return intervals.assign(family=intervals["activity"].map(families))

    @cached_property
    def own(self) -> pd.DataFrame:
        """A dose that was missed is no sign of the person: an app may log that in an empty home."""
        unattended = [
            key
            for key, one in self.meanings.items()
            if one.outcome and not _IN_PERSON.search(words_of(one.outcome))
        ]
        return self.rows[~self._is_visit & ~self.rows["activity"].isin(unattended)]

    @cached_property
    def visits(self) -> Spans:
        return self.spans(self.rows[self._is_visit]).joined()

    @cached_property
    def _is_visit(self) -> "pd.Series[bool]":
        return self.rows["guest"] | (self.rows["family"] == "visitors")

    @cached_property
    def logged(self) -> pd.DataFrame:
        return self.own[self.own["source"] == "logged"]

    @cached_property
    def moves(self) -> pd.DataFrame | None:
        """Those that can be taken for the resident's, if there are any."""
        recording = self.report.recording
        if recording.presence is None or (recording.home and len(self.logged)):
            return None  # where people share a labelled log, only the labels say who moved
        moves = recording.presence.moves
        if len(self.visits):
            company = Spans(self.visits.start - COMING_AND_GOING, self.visits.end + COMING_AND_GOING).joined()
            moves = moves[~within(self.minutes(moves["time"]), company)]
        return moves if len(moves) else None

    @cached_property
    def last_move(self) -> tuple[datetime, str] | None:
        """When and in which room."""
        presence = self.report.recording.presence
        if presence is None or self.moves is None:
            return None
        if presence.last_seen and self.moves.index[-1] == presence.moves.index[-1]:
            return presence.last_seen, presence.last_room
        return self.moves["time"].iloc[-1].to_pydatetime(), self.moves["room"].iloc[-1]

    @cached_property
    def seen(self) -> datetime:
        """The last sign of the resident. An activity that has no end yet is a sign only as it begins."""
        logged = self.logged["end"].where(~self.logged["ongoing"], self.logged["start"])
        signs = [logged.max().to_pydatetime()] if len(logged) else []
        signs += [self.last_move[0]] if self.last_move else []
        return min(max(signs, default=self.report.last_recorded), self.now)

    @cached_property
    def left(self) -> datetime | None:
        """When they went out, if they are not back. An hour's movement is a return that nobody logged."""
        rows, last = self.report.absences, self.logged.tail(1)
        starts = rows.loc[rows["ongoing"], "start"]
        if starts.empty:
            # Where returns are never logged, a brief leaving with nothing after it is all there is to go by.
            is_brief = last["end"] - last["start"] <= AT_THE_DOOR
            starts = last.loc[(last["family"] == "leave") & is_brief, "start"]
        if starts.empty:
            return None
        left: datetime = starts.iloc[-1].to_pydatetime()
        if self.moves is not None:
            since = self.minutes(self.moves.loc[self.moves["time"] > left, "time"])
            if len(np.unique(since // 10)) > AT_HOME / 10 and len(self.logged):
                return None
        return left

    @cached_property
    def absences(self) -> Spans:
        """One that is not over lasts until now."""
        rows = self.report.absences
        over = self.spans(rows[~rows["ongoing"]])
        return (
            Spans.union([over, Spans.of([self.minute(self.left)], [self.minute(self.now)])])
            if self.left
            else over
        )

    @property
    def returns(self) -> Spans:
        """The absences that are over."""
        return self.absences[:-1] if self.left else self.absences

    @cached_property
    def sleeps(self) -> pd.DataFrame:
        return self.own[self.own["family"] == "sleep"]

    @cached_property
    def in_bed(self) -> Spans:
        return self.spans(self.sleeps).joined(BACK_TO_BED)

    @property
    def is_in_bed(self) -> bool:
        return bool(self.sleeps["ongoing"].tail(1).any())

    @cached_property
    def is_learning(self) -> bool:
        return not self.report.days["status"].isin(("usual", "unusual")).any()

    @cached_property
    def origin(self) -> datetime:
        return datetime.combine(self.report.days.index[0].date(), time())

    def minutes(self, times: "pd.Series[pd.Timestamp]") -> Floats:
        return minutes_after(self.origin, times)

    def minute(self, moment: datetime) -> float:
        return minutes_between(self.origin, moment)

    def moment(self, minute: float) -> datetime:
        return self.origin + timedelta(milliseconds=round(minute * 60_000))

    def spans(self, rows: pd.DataFrame) -> Spans:
        return Spans.of(self.minutes(rows["start"]), self.minutes(rows["end"]))

    def reason(
        self,
        kind: str,
        which: object,
        attention: Attention,
        headline: str,
        sentence: str,
        *,
        arose: datetime,
        day: date | None = None,
        is_new: bool | None = None,
        can_wait: bool = False,
        note: Note | None = None,
    ) -> Reason:
        """`which` tells it from other matters of its kind, and `note` explains it."""
        recorded = day is not None and pd.Timestamp(day) in self.report.days.index
        return Reason(
            key=f"{kind}:{which}",
            kind=kind,
            attention="calm" if note else attention,
            headline=headline,
            sentence=sentence,
            date=day if recorded else None,
            arose=arose,
            is_new=not note and (arose >= self.yesterday_morning if is_new is None else is_new),
            can_wait=can_wait,
            explained_by=note,
        )

"""Changes that nobody thought of: any activity, direction, hours, size and number of days."""

from dataclasses import dataclass
from random import Random

import pandas as pd

from evaluation.diary import Diary, hours

LENGTHS = (1, 1, 1, 2, 3, 5)  # in days
LARGE = 90  # minutes in all, as in the smallest of the three subtle kinds
NIGHT = (1, 5)


@dataclass(frozen=True)
class RandomChange:
    direction: str  # "more", "less" or "moved"
    days: int
    hour: float
    share: float  # where its size lies between the least and the most
    pieces: int

    @classmethod
    def draw(cls, random: Random) -> "RandomChange":
        direction = random.choice(["more", "less", "moved"])
        return cls(
            direction, random.choice(LENGTHS), random.uniform(0, 24), random.random(), random.randint(1, 6)
        )

    def plant(self, diary: Diary, day: pd.Timestamp, random: Random) -> bool | None:
        """Is it large? None if it changed nothing.

        A large one alters 90 minutes or more. It also doubles or halves the activity's usual daily time,
        or puts all of that time into the dead of night.
        """
        kept = [label for kind in ("medication", "leave", "enter") for label in diary.labels[kind]]
        past = diary.untouched[diary.untouched["start"].between(day - hours(28 * 24), day)]
        minutes = (past["end"] - past["start"]).dt.total_seconds() / 60
        by_day = minutes.groupby([past["start"].dt.normalize(), past["activity"]]).sum()
        usual = by_day.unstack(fill_value=0).median().drop(kept, errors="ignore")
        label = random.choice(sorted(usual.index[usual > 0]))
        apply = {"more": self._more, "less": self._less, "moved": self._moved}[self.direction]
        altered = sum(apply(diary, day + hours(24 * later), label) for later in range(self.days))
        if not altered:
            return None
        enough = usual[label] * self.days * (1 if self.direction == "more" else 0.5)
        at_night = self.direction != "less" and NIGHT[0] <= self.hour < NIGHT[1] - 1
        return bool(
            altered >= LARGE and (altered >= enough or (at_night and label not in diary.labels["sleep"]))
        )

    def _more(self, diary: Diary, day: pd.Timestamp, label: str) -> float:
        """20 minutes to 5 hours, in one to six pieces."""
        length, before = hours(15**self.share / 3), _minutes(diary.rows, label)
        for piece in range(self.pieces):
            start = (day + hours(self.hour) + length * 1.3 * piece / self.pieces).round("s")
            diary.put_around(start, (start + length / self.pieces).round("s"), label, "medication")
        return _minutes(diary.rows, label) - before

    def _less(self, diary: Diary, day: pd.Timestamp, label: str) -> float:
        """None for 6 to 24 hours. The time goes to sitting or, if it was sitting, to the commonest chore."""
        start = day + hours(self.hour * (1 - self.share))
        rows = diary.find(start, start + hours(6 + 18 * self.share), label)
        diary.relabel(rows, diary.other_than(label))
        return _minutes(rows, label)

    def _moved(self, diary: Diary, day: pd.Timestamp, label: str) -> float:
        """The day's longest occurrence goes to another hour, at least 3 hours away."""
        rows = diary.find(day, day + hours(24), label)
        rows = rows.loc[(rows["end"] - rows["start"]).nlargest(1).index]
        start = day + hours(self.hour)
        if rows.empty or abs(rows["start"].iloc[0] - start) < hours(3):
            return 0
        diary.relabel(rows, diary.other_than(label))
        diary.put_around(start, start + hours(_minutes(rows, label) / 60), label, "medication")
        return _minutes(rows, label)


def _minutes(rows: pd.DataFrame, label: str) -> float:
    own = rows[rows["activity"] == label]
    return float((own["end"] - own["start"]).sum() / hours(1 / 60))

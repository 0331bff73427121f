"""Dates, times and durations as people write them, to microseconds on the home's wall clock."""

import re
from collections import Counter
from datetime import date
from typing import Literal
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from shvis_report.errors import LogError
from shvis_report.model.wording import MONTHS

Times = NDArray[np.int64]
DateOrder = Literal["dmy", "mdy"]

SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
# Both lie before every real time, so `times > OPEN` picks the real ones.
MISSING = np.iinfo(np.int64).min
OPEN = MISSING + 1  # an end that was left empty

EARLIEST, LATEST = (int(np.datetime64(year, "us").astype(np.int64)) for year in ("1700", "2260"))
EPOCH = date(1970, 1, 1)

# These patterns are run by both Python and Arrow (RE2), so they keep to what the two share.
_MONTH_NUMBERS = {name[:3].lower(): number for number, name in enumerate(MONTHS, 1)}
_MONTH = rf"(?:{'|'.join(_MONTH_NUMBERS)})[a-z]{{0,6}}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
DATE = (
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}[.,]? )?"
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?\d{4}|\d\d?[/.]\d\d?[/.]\d\d"
    rf"|{_DAY}[-/ ]{_MONTH},?[-/ ](?:\d{{4}}|\d\d)"
    rf"|{_MONTH}[- ]{_DAY},?[- ]\d{{4}}|\d{{4}}[- ]{_MONTH}[- ]\d\d?)"
)
CLOCK = (
    r"(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d(?:[.,]\d*)?))?"
    r"(?:\s*(?P<half>[ap])(?:\. ?)?m\.?)?|\s*(?P<half_alone>[ap])(?:\. ?)?m\.?)"
    r"(?:\s*(?P<zone>z|utc|gmt|[ecmp][sd]t|[ce]es?t|bst))?"
    r"(?:\s*(?P<sign>[+-])(?P<hours>[01]?\d):?(?P<minutes>[034][05])?)?"
)
STAMP = rf"(?P<date>{DATE})(?:t|_|,?\s+(?:at )?){CLOCK}"
# ISO times that Arrow's cast is sure to accept. The last day of a month goes the general way.
_PLAIN_ISO = (
    r"^\d{4}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30))"
    r"[ T](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,6})?$"
)
_SHORTEST_ISO = len("2000-01-01 00:00")
_ANY_TIME = re.compile(r"\d:\d\d|\d{4} \d\d?\.\d\d|\b\d\d? ?[apAP]\.?[mM]\b")
# Fewer times in UTC than this share are taken for damage.
_STRAY_SHARE = 0.01


def has_time(text: str) -> bool:
    return _ANY_TIME.search(text) is not None


def as_datetimes(times: "Times | pd.Series[int]") -> NDArray[np.datetime64]:
    return np.asarray(times, np.int64).view("datetime64[us]")


class TimeParser:
    """Parses the times of one home, and keeps the evidence that only its whole log can weigh."""

    def __init__(self, zone: ZoneInfo | None, order: DateOrder) -> None:
        self.zone = zone
        self.order = order
        self._year_last: set[str] = set()  # dates such as 01/02/2012
        self._counts: Counter[str] = Counter()
        self._all_iso = True

    def parse(self, texts: pa.Array) -> Times:
        """MISSING where a text is not a date and time."""
        self._counts["times"] += len(texts)
        plain = pc.greater_equal(pc.binary_length(texts), _SHORTEST_ISO)
        if self._all_iso:
            try:
                return self._parse(texts, plain)
            except pa.ArrowInvalid:
                self._all_iso = False
        return self._parse(texts, pc.match_substring_regex(texts, _PLAIN_ISO))

    def _parse(self, texts: pa.Array, plain: pa.Array) -> Times:
        is_plain = plain.to_numpy(zero_copy_only=False)
        times = np.empty(len(texts), np.int64)
        times[is_plain] = texts.filter(plain).cast(pa.timestamp("us")).cast(pa.int64()).to_numpy()
        if not is_plain.all():
            times[~is_plain] = self._parse_any_form(texts.filter(pc.invert(plain)))
        times[(times < EARLIEST) | (times > LATEST)] = MISSING
        return times

    def _parse_any_form(self, texts: pa.Array) -> Times:
        found = pc.extract_regex(pc.ascii_lower(texts), rf"^\s*{STAMP}\s*$")
        part = {
            field.name: column.fill_null("")
            for field, column in zip(found.type, found.flatten(), strict=True)
        }
        dates = part["date"].dictionary_encode()
        days = np.array([self._day(text) for text in dates.dictionary.to_pylist()], float)
        day, clock = days[dates.indices.to_numpy()], _clock(part)
        readable = ~np.isnan(day + clock) & (day * DAY > EARLIEST) & (day * DAY < LATEST)
        times = np.full(len(texts), MISSING)
        times[readable] = day[readable].astype(np.int64) * DAY + clock[readable].astype(np.int64)
        return self._to_wall_clock(times, part)

    def _day(self, text: str) -> float:
        day = _date(text, self.order)
        if re.fullmatch(r"([a-z]+\W+)?\d\d?\W+\d\d?\W+\d+", text):
            self._year_last.add(text)
        return (day - EPOCH).days if day else np.nan

    def _to_wall_clock(self, times: Times, part: dict[str, pa.Array]) -> Times:
        offset = (_numbers(part["hours"]) * HOUR + _numbers(part["minutes"]) * MINUTE).astype(np.int64)
        offset[_among(part["sign"], "-")] *= -1
        in_utc = _among(part["zone"], "z", "utc", "gmt") & (offset == 0)
        zoned = (in_utc | _among(part["sign"], "+", "-")) & (times > OPEN)
        if self.zone:
            instants = pd.DatetimeIndex(as_datetimes((times - offset)[zoned]), tz="UTC")
            times[zoned] = instants.tz_convert(self.zone).tz_localize(None).to_numpy().view(np.int64)
        else:
            # An offset says that the time as written is local. UTC does not, so it cannot be used.
            self._counts.update(
                utc=int((zoned & in_utc).sum()),
                zero_offset=int((zoned & (offset == 0)).sum()),
                other_offset=int((zoned & (offset != 0)).sum()),
            )
            times[in_utc] = MISSING
        return times

    def check_zone(self) -> None:
        """Refuse times in UTC that could not be converted. +00:00 beside +01:00 is a British winter."""
        often = {key for key, count in self._counts.items() if count > _STRAY_SHARE * self._counts["times"]}
        if "utc" in often or ("zero_offset" in often and "other_offset" not in often):
            raise LogError(
                'Its times are in UTC. Give the home’s zone in shvis.toml, as in timezone = "Europe/London".'
            )

    def settled_order(self, configured: DateOrder | None) -> DateOrder:
        """Whether the day or the month comes first, going by every date seen."""
        texts = sorted(self._year_last)
        orders: tuple[DateOrder, DateOrder] = ("dmy", "mdy")
        dates = {order: [_date(text, order) for text in texts] for order in orders}
        if dates["dmy"] == dates["mdy"]:
            return self.order
        valid = {order: sum(day is not None for day in dates[order]) for order in orders}
        better, worse = sorted(orders, key=valid.__getitem__, reverse=True)
        pairs = list(zip(texts, dates[better], dates[worse], strict=True))
        against = [text for text, ours, theirs in pairs if theirs and not ours]
        lead = valid[better] - valid[worse]
        # One mistyped date must not decide, so the winner has also to keep consecutive days together.
        if lead > 4 * len(against) and _consecutive(dates[better]) >= _consecutive(dates[worse]):
            return better
        if configured:
            return configured
        example = next(text for text, ours, theirs in pairs if ours != theirs)
        raise LogError(
            f"The day and the month cannot be told apart in dates such as {example}. In shvis.toml, set "
            'date_order = "dmy" if the day comes first, or "mdy" if the month does.'
        )


def _consecutive(days: list[date | None]) -> int:
    numbers = {day.toordinal() for day in days if day}
    return sum(number + 1 in numbers for number in numbers)


def _date(text: str, order: DateOrder) -> date | None:
    numbers = re.findall(r"\d+", text)
    named = [_MONTH_NUMBERS[word[:3]] for word in re.findall("[a-z]+", text) if word[:3] in _MONTH_NUMBERS]
    if not numbers:
        return None
    year_first = len(numbers[0]) == 4
    year = numbers.pop(0 if year_first else -1)
    month, day = *named, *map(int, numbers)
    if order == "dmy" and not named and not year_first:
        month, day = day, month
    try:
        return date(int(year) if len(year) == 4 else 1969 + (int(year) - 69) % 100, month, day)
    except ValueError:
        return None


def _clock(part: dict[str, pa.Array]) -> NDArray[np.float64]:
    """Microseconds after midnight, or NaN for a time such as 25:61."""
    hour, minute = _numbers(part["hour"]), _numbers(part["minute"])
    second = _numbers(pc.replace_substring(part["second"], ",", "."))
    half = pc.binary_join_element_wise(part["half"], part["half_alone"], "")
    hour = np.where(_among(half, "a", "p") & (hour <= 12), hour % 12 + 12 * _among(half, "p"), hour)
    clock = hour * HOUR + minute * MINUTE + np.round(second * SECOND)
    return np.where((minute < 60) & (second < 61) & (clock <= DAY), clock, np.nan)


def _numbers(texts: pa.Array) -> NDArray[np.float64]:
    """Digits as numbers, and an empty text as 0."""
    return np.asarray(pc.ascii_lpad(texts, 1, "0").cast(pa.float64()))


def _among(texts: pa.Array, *choices: str) -> NDArray[np.bool_]:
    return np.asarray(pc.is_in(texts, pa.array(choices)))

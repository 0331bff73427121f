"""Dates and times as people write them, to the home's wall clock. NaT stands for one that cannot be read."""

import re
from collections import Counter
from contextlib import suppress
from datetime import datetime
from typing import Literal
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from shvis_report.errors import LogError
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.wording import MONTHS

Times = NDArray[np.datetime64]
DateOrder = Literal["dmy", "mdy"]

MOMENT = np.dtype("datetime64[us]")
NO_TIME = np.datetime64("NaT", "us")
EARLIEST, LATEST = np.datetime64("1700", "us"), np.datetime64("2260", "us")

# Hours ahead of UTC. Where a name has two meanings, the home's own zone settles it.
_ZONE_NAMES = {
    "z": 0, "utc": 0, "gmt": 0, "wet": 0, "bst": 1, "west": 1, "cet": 1, "mez": 1, "cest": 2, "mesz": 2,
    "eet": 2, "eest": 3, "ist": 5.5, "awst": 8, "jst": 9, "acst": 9.5, "aest": 10, "acdt": 10.5, "aedt": 11,
    "nzst": 12, "nzdt": 13, "adt": -3, "ast": -4, "edt": -4, "est": -5, "cdt": -5, "cst": -6, "mdt": -6,
    "mst": -7, "pdt": -7, "pst": -8, "akdt": -8, "akst": -9, "hst": -10,
}  # fmt: skip

# These patterns are run by both Python and Arrow (RE2), so they keep to what the two share.
_MONTH_NAMES = "|".join(name[:3].lower() for name in MONTHS)
MONTH = rf"(?:{_MONTH_NAMES})[a-z]{{0,6}}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
DATE = (
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}[.,]? )?"
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?\d{4}|\d\d?[/.]\d\d?[/.]\d\d"
    rf"|{_DAY}[-/ ]{MONTH},?[-/ ](?:\d{{4}}|\d\d)"
    rf"|{MONTH}[- ]{_DAY},?[- ]\d{{4}}|\d{{4}}[- ]{MONTH}[- ]\d\d?)"
)
CLOCK = (
    r"(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d(?:[.,]\d*)?))?"
    r"(?:\s*(?P<half>[ap])(?:\. ?)?m\.?)?|\s*(?P<half_alone>[ap])(?:\. ?)?m\.?)"
    rf"(?:\s*(?P<zone>{'|'.join(_ZONE_NAMES)}))?"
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
_PLAIN_DATES = ("%Y %m %d", "%d %b %Y", "%d %b %y", "%b %d %Y", "%Y %b %d")
_YEAR_LAST: dict[DateOrder, tuple[str, ...]] = {
    "dmy": ("%d %m %Y", "%d %m %y"),
    "mdy": ("%m %d %Y", "%m %d %y"),
}
# Fewer times in one zone than this share are taken for damage.
_STRAY_SHARE = 0.01


def minutes(count: int) -> np.timedelta64:
    return np.timedelta64(count, "m")


def midnight_of(times: Times) -> Times:
    return times.astype("datetime64[D]").astype(MOMENT)


def has_time(text: str) -> bool:
    return _ANY_TIME.search(text) is not None


class TimeParser:
    """Parses the times of one home, and keeps the evidence that only its whole log can weigh."""

    def __init__(self, zone: ZoneInfo | None, order: DateOrder) -> None:
        self.zone = zone
        self.order = order
        self._year_last: set[str] = set()  # dates such as 01 02 2012
        self._count = self._in_utc = 0
        self._offsets: Counter[float] = Counter()  # in minutes
        self._all_iso = True

    def parse(self, texts: pa.Array) -> Times:
        self._count += len(texts)
        # A header is too short, or does not open with a digit.
        plain = pc.and_(pc.greater_equal(pc.binary_length(texts), _SHORTEST_ISO), pc.less(texts, ":"))
        if self._all_iso:
            with suppress(pa.ArrowInvalid):
                return self._parse(texts, plain)
            if self.zone and pc.all(pc.ends_with(texts.filter(plain), "Z")).as_py():
                with suppress(pa.ArrowInvalid):
                    return self._parse(texts, plain, in_utc=True)
            self._all_iso = False
        return self._parse(texts, pc.match_substring_regex(texts, _PLAIN_ISO))

    def _parse(self, texts: pa.Array, plain: pa.Array, in_utc: bool = False) -> Times:
        is_plain = plain.to_numpy(zero_copy_only=False)
        times = np.empty(len(texts), MOMENT)
        found = texts.filter(plain).cast(pa.timestamp("us", "UTC" if in_utc else None)).to_numpy()
        times[is_plain] = self._from_utc(found) if in_utc else found
        if not is_plain.all():
            times[~is_plain] = self._parse_any_form(texts.filter(pc.invert(plain)))
        times[(times < EARLIEST) | (times > LATEST)] = NO_TIME
        return times

    def _parse_any_form(self, texts: pa.Array) -> Times:
        found = pc.extract_regex(pc.ascii_lower(texts), rf"^\s*{STAMP}\s*$")
        columns = zip(found.type, found.flatten(), strict=True)
        part = {field.name: column.fill_null("") for field, column in columns}
        written = part["date"].dictionary_encode()
        dates = [
            " ".join(re.findall(rf"\d+|{_MONTH_NAMES}", text)) for text in written.dictionary.to_pylist()
        ]
        self._year_last.update(text for text in dates if re.fullmatch(r"\d\d? \d+ \d+", text))
        times = _dates(dates, self.order)[written.indices.to_numpy()] + _clocks(part)
        return self._on_wall_clock(times, part)

    def _on_wall_clock(self, times: Times, part: dict[str, pa.Array]) -> Times:
        names = part["zone"].dictionary_encode()
        named = np.array([self._ahead(name) for name in names.dictionary.to_pylist()])[names.indices]
        signed = (_numbers(part["hours"]) * HOUR + _numbers(part["minutes"])) * np.where(
            _among(part["sign"], "-"), -1, 1
        )
        offset = np.where(_among(part["sign"], "+", "-"), signed, named)
        zoned = ~np.isnan(offset) & ~np.isnat(times)
        if self.zone:
            times[zoned] = self._from_utc(times[zoned] - offset[zoned].astype("timedelta64[m]"))
        else:
            # An offset says that the time as written is local. UTC does not, so it cannot be used.
            in_utc = zoned & _among(part["zone"], "z", "utc") & (offset == 0)
            self._in_utc += int(in_utc.sum())
            self._offsets.update(dict(zip(*np.unique(offset[zoned], return_counts=True), strict=True)))
            times[in_utc] = NO_TIME
        return times

    def _from_utc(self, instants: Times) -> Times:
        known = np.where((instants < EARLIEST) | (instants > LATEST), NO_TIME, instants)
        return pd.DatetimeIndex(known, tz="UTC").tz_convert(self.zone).tz_localize(None).to_numpy()

    def _ahead(self, name: str) -> float:
        """A named zone's minutes ahead of UTC. NaN for the home's own, as people write EST all year."""
        own = {str(datetime(2020, month, 1, tzinfo=self.zone).tzname()).lower() for month in (1, 7)}
        return np.nan if not name or (name in own and _ZONE_NAMES[name]) else _ZONE_NAMES[name] * HOUR

    def check_zone(self) -> None:
        """Refuse times that cannot be the home's clock. +00:00 beside +01:00 is a British winter."""
        offsets = [offset for offset, count in self._offsets.items() if count > _STRAY_SHARE * self._count]
        if self._in_utc > _STRAY_SHARE * self._count or offsets == [0]:
            cause = "in UTC"
        elif offsets and max(offsets) - min(offsets) > HOUR:
            cause = "in several time zones"
        else:
            return
        raise LogError(
            f'Its times are {cause}. Give the home’s zone in shvis.toml, as in timezone = "Europe/London".'
        )

    def settled_order(self, configured: DateOrder | None) -> DateOrder:
        """Whether the day or the month comes first, going by every date seen."""
        texts = sorted(self._year_last)
        dates = {order: _dates(texts, order) for order in _YEAR_LAST}
        if np.array_equal(dates["dmy"], dates["mdy"], equal_nan=True):
            return self.order
        valid = {order: ~np.isnat(each) for order, each in dates.items()}
        better, worse = sorted(valid, key=lambda order: -valid[order].sum())
        lead, against = valid[better].sum() - valid[worse].sum(), (valid[worse] & ~valid[better]).sum()
        # One mistyped date must not decide, so the winner has also to keep consecutive days together.
        if lead > 4 * against and _consecutive(dates[better]) >= _consecutive(dates[worse]):
            return better
        if configured:
            return configured
        example = texts[np.argmax((valid[better] | valid[worse]) & (dates[better] != dates[worse]))]
        raise LogError(
            f"The day and the month cannot be told apart in dates such as {example.replace(' ', '/')}. In "
            'shvis.toml, set date_order = "dmy" if the day comes first, or "mdy" if the month does.'
        )


def _consecutive(dates: Times) -> int:
    return int((np.diff(np.unique(dates)) == minutes(DAY)).sum())


def _dates(texts: list[str], order: DateOrder) -> Times:
    """Each text is three numbers, or two and a month's first letters, with spaces between."""
    dates = np.full(len(texts), NO_TIME)
    for form in (*_PLAIN_DATES, *_YEAR_LAST[order]) if any(texts) else ():
        parsed = pd.to_datetime(np.array(texts, object), format=form, errors="coerce").to_numpy(MOMENT)
        dates = np.where(np.isnat(dates), parsed, dates)
    return dates


def _clocks(part: dict[str, pa.Array]) -> NDArray[np.timedelta64]:
    """The time since midnight, or NaT for one such as 25:61."""
    hour, minute = _numbers(part["hour"]), _numbers(part["minute"])
    second = _numbers(pc.replace_substring(part["second"], ",", "."))
    half = pc.binary_join_element_wise(part["half"], part["half_alone"], "")
    hour = np.where(_among(half, "a", "p") & (hour <= 12), hour % 12 + 12 * _among(half, "p"), hour)
    clock = (hour * HOUR + minute).astype("timedelta64[m]") + np.round(second * 1e6).astype("timedelta64[us]")
    return np.where((minute < 60) & (second < 61) & (clock <= minutes(DAY)), clock, np.timedelta64("NaT"))


def _numbers(texts: pa.Array) -> NDArray[np.float64]:
    """Digits as numbers, and an empty text as 0."""
    return np.asarray(pc.ascii_lpad(texts, 1, "0").cast(pa.float64()))


def _among(texts: pa.Array, *choices: str) -> NDArray[np.bool_]:
    return np.asarray(pc.is_in(texts, pa.array(choices)))

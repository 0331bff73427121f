"""How labels, dates, times and amounts are written, in English whatever the machine's locale."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from difflib import get_close_matches

from shvis_report.model.time import DAY

MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def label_key(label: str) -> str:
    """The form shared by spellings that differ only in case, spaces or underscores."""
    return re.sub(r"[\s_]+", "_", unicodedata.normalize("NFC", label).lower()).strip("_")


def clock(minutes: float) -> str:
    """Minutes after any midnight, as a clock would show them: 07:30 until it is 07:31."""
    hour, minute = divmod(math.floor(round(minutes, 6)) % DAY, 60)
    return f"{hour:02}:{minute:02}"


def clock_at(moment: datetime) -> str:
    return clock(moment.hour * 60 + moment.minute)


def duration(minutes: float) -> str:
    """A length of time, as 45 min, 2 h or 1 h 20."""
    hours, rest = divmod(round(minutes), 60)
    if hours:
        return f"{hours} h {rest:02}" if rest else f"{hours} h"
    return "under 1 min" if minutes > 0 and not rest else f"{rest} min"


def unbroken(sentence: str) -> str:
    """For a page, where a line must not end inside 7 h 36 or 45 min."""
    return re.sub(r"\b\d+ (h( \d\d)?|min)\b", lambda length: length[0].replace(" ", "\u00a0"), sentence)


def day_month(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1]}"


def full_date(day: date) -> str:
    return f"{day_month(day)} {day.year}"


def weekday_date(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()]} {full_date(day)}"


def short_date(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()][:3]} {day.day} {MONTHS[day.month - 1][:3]}"


def date_range(first: date, last: date) -> str:
    """Two dates, without repeating the month or year that they share."""
    if first == last:
        return full_date(last)
    if (first.year, first.month) == (last.year, last.month):
        return f"{first.day}–{full_date(last)}"
    return f"{day_month(first) if first.year == last.year else full_date(first)} – {full_date(last)}"


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def some_of(items: Sequence[str], most: int = 5) -> str:
    """As "a, b and 3 more"."""
    rest = len(items) - most
    return listed([*items[:most], f"{rest} more"] if rest > 0 else items)


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A question with a space before it, or nothing where none is like it."""
    return "".join(f" Did you mean {each}?" for each in get_close_matches(typed, list(known), 1))


def writable(text: str) -> str:
    """A file's name or an argument need not be valid Unicode, and could then not be written into a page."""
    return text.encode(errors="replace").decode()


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]

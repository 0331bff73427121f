"""Which format a file is in and how its cells are separated, or why it is in none."""

import re

import pyarrow as pa

from shvis_report.errors import LogError
from shvis_report.reading.cells import SEPARATORS, Splitter
from shvis_report.reading.formats import activity_table, casas, sensor_log
from shvis_report.reading.layout import EXPECTED, Layout
from shvis_report.reading.sample import NoTimes, Sample
from shvis_report.reading.times import DATE, MONTH, has_time

OPENING_LINES = 100  # where the header must be
SAMPLE_ROWS = 40

_SAVE_AS = "Export the log as CSV or .xlsx."
# What a file's opening shows it to be, whatever times it holds.
_NO_LOGS = {
    r"\ASQLite format": f"It is a database, but not Home Assistant’s. {_SAVE_AS}",
    r"\A%PDF": f"It is a PDF. {_SAVE_AS}",
    r"\A\s*<[?!a-z]": f"It is XML or HTML. {_SAVE_AS}",
    r'\A\s*(\[\s*)?\{\s*"': f"It is JSON. {_SAVE_AS}",
    r"\A\{\\rtf": f"It is a word processor’s document. {_SAVE_AS}",
}
_WITHOUT_TIMES = {
    r"[\x01-\x08\x0e-\x19]": f"It is not text. {_SAVE_AS}",
    rf"\A(?=.*\d:\d\d)(?=.*{DATE}(?![\d:]))": f"Its times are not in cells of their own. {EXPECTED}",
    r"\b\d\d?\.? [^\W\d]{3,}\.? \d{4}": "Its months are not in English. Write dates as in 2012-07-20.",
    rf"\A(?=.*\d:\d\d).*(\b\d\d?\w?\w?[- ]{MONTH}|{MONTH} \d|(?<![\d:.])\d\d?[-/.]\d\d?\.?[\s,;]+\d\d?:)": (
        "Its dates have no year. Add it, as in 2012-07-20 or 20 July 2012."
    ),
    DATE: f"Its dates have no times of day. {EXPECTED}",
    r"\b1\d{9}(\d{3})?\b": "Its times seem to be Unix timestamps. Write them as in 2012-07-20 11:09.",
    r"\b[34]\d{4}\b": "No dates were found. If they are numbers such as 41110, format those cells as dates.",
    r"\d:\d\d": f"Its times have no dates. {EXPECTED}",
    r"\A[^\n\d]*[,;\t|][^\n\d]*\s*\Z": "It has a header, but no rows.",
    "": f"No dates with times were found. {EXPECTED}",
}


def recognise(lines: pa.Array) -> Layout:
    """Try each separator on a sample of the lines, and keep the one that makes most sense of it."""
    opening = lines[:OPENING_LINES]
    text = "\n".join(line[:1000] for line in opening.to_pylist())
    _refuse(text, _NO_LOGS)
    picked = lines.take(list(range(0, len(lines), max(1, len(lines) // SAMPLE_ROWS))))
    spread = [line for line in picked.to_pylist() if has_time(line)] or opening.to_pylist()
    layouts: list[Layout] = []
    refusals = []
    is_delimited = False
    for splitter in map(Splitter, SEPARATORS):
        if splitter.aligned and is_delimited:
            break
        if splitter.aligned or any(splitter.separator in line for line in spread):
            try:
                sample = Sample(splitter, opening, spread)
                is_delimited |= _is_delimited(sample, spread)
                layouts.append(
                    sensor_log.layout_of(sample)
                    or casas.layout_of(sample)
                    or activity_table.layout_of(sample)
                )
            except NoTimes:
                pass
            except LogError as refusal:
                refusals.append(str(refusal))  # its traceback would keep the whole log in memory
    if not layouts and not refusals:
        # A title may have a date of its own, so the rows under it are looked at if there are enough.
        _refuse(text.split("\n", text.strip().count("\n") // 2)[-1], _WITHOUT_TIMES)
    if not layouts:
        raise LogError(refusals[0])
    return max(layouts, key=lambda layout: layout.fit)


def _is_delimited(sample: Sample, spread: list[str]) -> bool:
    """Whether white space need not be tried. Tabs may only align, and a comma may open a fraction."""
    has_fractions = any(re.search(r":\d\d,\d+\s", line) for line in spread)
    is_real = sample.splitter.separator in (";", "|") or (
        sample.splitter.separator == "," and not has_fractions
    )
    return is_real and 2 * len(sample.rows) > len(spread)


def _refuse(text: str, causes: dict[str, str]) -> None:
    for pattern, cause in causes.items():
        if re.search(pattern, text, re.I | re.S):
            raise LogError(cause)

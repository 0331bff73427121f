"""Bounds on a log, far above real use, so that a wrong file is refused quickly and in little memory."""

from dataclasses import dataclass

from shvis_report.errors import LogError


@dataclass(frozen=True)
class Limit:
    most: int
    of: str

    def check(self, amount: float) -> None:
        if amount > self.most:
            raise LogError(f"This is past the limit of {self.most:,} {self.of}.")


MEGABYTE = 1_000_000

LINE_LENGTH = Limit(65_536, "bytes in a line")
LINES = Limit(40_000_000, "lines")
TABLE_ROWS = Limit(2_000_000, "rows in a table")
TEXT_SIZE = Limit(2_000, "MB of text")
# Real logs shrink about tenfold.
EXPANSION = Limit(100, "bytes of text for each compressed byte")
WORKBOOK_SIZE = Limit(200, "MB in an unpacked workbook")
WORKBOOK_CELLS = Limit(10_000_000, "cells in a sheet")
YEARS = Limit(50, "years from the first date to the last")
LABELS = Limit(500, "activity labels")
PEOPLE = Limit(500, "people in a log")
SENSORS = Limit(2_000, "sensors")
ENTRIES = Limit(60_000, "different combinations of person, sensor, value, label and outcome")

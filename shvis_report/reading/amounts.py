"""Numbers and durations as spreadsheets write them."""

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from shvis_report.errors import LogError
from shvis_report.model.time import DAY, MINUTE

LONGEST_TEXT = 40
LONGEST_LENGTH = 100 * 365 * DAY


def parse_numbers(texts: "pd.Series[str]") -> NDArray[np.float64]:
    """NaN where there is none. Whether 1,200 is over a thousand is read from the rest of the column."""
    texts = texts.str.replace(r"(\d)[ '’](\d{3})", r"\1\2", regex=True)
    numeric = texts[texts.str.fullmatch(r"-?[\d.,]+([eE][-+]?\d+)?")]
    for mark, other in (",.", ".,"):
        grouped = numeric.str.fullmatch(rf"-?[1-9]\d{{0,2}}([{mark}]\d{{3}})+([{other}]\d+)?")
        marked = numeric.str.contains(mark, regex=False)
        # A mark that every number has, with three digits after it, is a fixed number of decimals.
        if (grouped == marked).all() and not numeric.str.fullmatch(rf"-?\d+[{mark}]\d+").all():
            numeric = numeric.str.replace(mark, "")
    numbers = pd.to_numeric(numeric.str.replace(",", "."), errors="coerce")
    return numbers.reindex(texts.index).to_numpy(float, na_value=np.nan)


def parse_durations(texts: pa.Array, minutes_in_unit: float | None) -> NDArray[np.timedelta64]:
    """Lengths such as 90 (in the unit), 1:30, 1:30:00 or 1h 30min. NaT where there is none."""
    cells = texts.to_pandas().str.strip()
    numbers = parse_numbers(cells)
    bare = ~np.isnan(numbers)
    if minutes_in_unit is None and bare.mean() > 0.5:
        raise LogError("Its durations have no unit. Name it in the header, as in “duration (minutes)”.")
    written = cells.where(~bare & cells.str.contains(r"\d.*[:a-zA-Z]") & (cells.str.len() < LONGEST_TEXT))
    # Two parts are minutes and seconds only where the header speaks of minutes or seconds.
    three_parts = r"0:\1" if minutes_in_unit and minutes_in_unit <= MINUTE else r"\1:00"
    written = written.str.replace(r"^(\d+:\d\d)$", three_parts, regex=True).str.replace(",", ".")
    worded = pd.to_timedelta(written, errors="coerce").dt.total_seconds() / 60
    lengths = np.where(bare, numbers * (minutes_in_unit or np.nan), worded)
    lengths[np.abs(lengths) > LONGEST_LENGTH] = np.nan
    return pd.to_timedelta(lengths, unit="min").round("us").to_numpy("timedelta64[us]")

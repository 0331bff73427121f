"""What carers write beside the record."""

import datetime

from pydantic import BaseModel


class Note(BaseModel, frozen=True):
    date: datetime.date  # the day that it is about
    text: str
    by: str = ""
    # That day, and any matter standing on it, stays visible but stops asking for attention.
    explained: bool = False
    written: datetime.datetime | None = None  # on the home's clock; None for a note in the config

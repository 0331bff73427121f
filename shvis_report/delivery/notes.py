"""Adding a note. Each is a new file that appears whole, so no crash or second writer can lose one."""

from datetime import date
from pathlib import Path
from time import time_ns
from uuid import uuid4

from shvis_report.errors import ConfigError, OutputError
from shvis_report.model.files import write_whole
from shvis_report.model.settings import Config
from shvis_report.model.time import Now
from shvis_report.model.wording import writable
from shvis_report.reading.notes import StoredNote

LONGEST_TEXT, LONGEST_AUTHOR = 2000, 100


def add_note(
    config: Config, resident_id: str, day: date, text: str, by: str, explained: bool, now: Now
) -> Path:
    text, by = (writable(each).strip() for each in (text, by))
    if not 0 < len(text) <= LONGEST_TEXT or len(by) > LONGEST_AUTHOR:
        raise ConfigError(
            f"A note needs some text, of at most {LONGEST_TEXT:,} characters. "
            f"Its author's name can have {LONGEST_AUTHOR}."
        )
    written = now.on_clock(config.settings_for(resident_id).timezone)
    note = StoredNote(date=day, text=text, by=by, explained=explained, written=written)
    path = config.notes_folder / resident_id / f"{day}_{time_ns()}-{uuid4().hex[:8]}.json"
    try:
        config.notes_folder.mkdir(0o700, parents=True, exist_ok=True)
        path.parent.mkdir(exist_ok=True)
        write_whole(path.with_name(".gitignore"), "*\n")
        write_whole(path, note.model_dump_json(indent=2) + "\n")
    except OSError as error:
        raise OutputError(f"The note could not be saved in {path.parent}: {error.strerror}.") from error
    return path

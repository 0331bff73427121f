"""A resident's notes: those in the config, and those in the notes folder, one file each.

notes/<id>/<date>_<unique>.json   {"version": 1, "date", "text", "by", "explained", "written"}
"""

from datetime import date, datetime
from pathlib import Path
from typing import Literal

from shvis_report.model.notes import Note
from shvis_report.model.settings import Config, Resident


class StoredNote(Note, frozen=True):
    version: Literal[1] = 1


def notes_of(resident_id: str, settings: Resident, config: Config) -> tuple[Note, ...]:
    """In order of date, and then as they were written."""
    notes = [Note(date=day, text=text) for day, text in settings.notes.items()]
    notes += map(_read, note_files(resident_id, config))
    return tuple(sorted(notes, key=lambda note: (note.date, note.written or datetime.min)))


def note_files(resident_id: str, config: Config) -> list[Path]:
    return sorted((config.notes_folder / resident_id).glob("????-??-??_*.json"))


def noted_ids(config: Config) -> set[str]:
    return {file.parent.name for file in config.notes_folder.glob("*/????-??-??_*.json")}


def _read(file: Path) -> Note:
    try:
        return Note(**StoredNote.model_validate_json(file.read_text(encoding="utf-8-sig")).model_dump())
    except (OSError, ValueError):
        # One damaged note must neither stop the report nor vanish from it.
        return Note(date=_date_of(file), text=f"A note could not be read: {file.name}.")


def _date_of(file: Path) -> date:
    try:
        return date.fromisoformat(file.name[:10])
    except ValueError:
        return date.fromtimestamp(file.lstat().st_mtime)

"""Writing a file that must never be found half written."""

import os
from pathlib import Path
from uuid import uuid4


def write_whole(path: Path, text: str, mode: int = 0o666) -> None:
    """Whole or not at all, even in a power cut. `mode` is for a new file: one that exists keeps its own."""
    draft, exists = path.with_name(f".{uuid4().hex}"), path.exists()
    mode = path.stat().st_mode if exists else mode
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        if exists:
            draft.chmod(mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)

"""A file's first bytes, to tell what it is without reading it. Nothing heavy is imported."""

import gzip
import zlib
from pathlib import Path

GZIP_MAGIC, ZIP_MAGIC = b"\x1f\x8b", b"PK\x03\x04"
OPENING_BYTES = 8192


def opening_of(file: Path) -> bytes:
    """Unzipped, and without NULs so that ASCII words are found in UTF-16 too.

    Nothing where it cannot be read: whoever reads it next says why.
    """
    if not file.is_file():
        return b""
    try:
        with file.open("rb") as raw:
            stream = gzip.open(raw) if raw.peek().startswith(GZIP_MAGIC) else raw  # noqa: SIM115
            return stream.read(OPENING_BYTES).replace(b"\0", b"")
    except (OSError, EOFError, zlib.error):
        return b""

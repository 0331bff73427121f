"""A file as blocks of whole lines, whether it is plain text, gzipped or a workbook."""

import codecs
import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from shvis_report.errors import LogError
from shvis_report.reading import limits
from shvis_report.reading.opening import GZIP_MAGIC, ZIP_MAGIC
from shvis_report.reading.workbook import sheet_text

BLOCK_BYTES = 4 * limits.MEGABYTE
# A small file may shrink any amount, as one row repeated does, without doing harm.
HARMLESS_BYTES = 32 * limits.MEGABYTE
OLD_EXCEL_MAGIC = b"\xd0\xcf\x11\xe0"
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# Offered more, the detector takes the "à" of a French label for Cyrillic. Others need the `encoding` setting.
DETECTED = (*UNICODE, "cp1252", "cp1250")
# A power cut leaves NULs, and files joined end to end hold a byte-order mark each.
INVISIBLE = {"\0": "", "\ufeff": "", "\u200b": "", "\u00a0": " ", "\u202f": " "}


@dataclass
class Blocks:
    """Text with plain newlines. Each block ends in one, unless the file's last line does not."""

    path: Path
    stated: str | None = None  # the `encoding` setting
    offered: tuple[str, ...] = DETECTED  # what the detector chooses from, where none is stated
    encoding: str = ""  # what it has been read as, so far; nothing for a workbook

    def __iter__(self) -> Iterator[str]:
        path = self.path
        if not path.is_file():
            raise LogError("This folder holds no logs." if path.is_dir() else "There is no such file.")
        try:
            with path.open("rb") as stream:
                magic = stream.read(len(ZIP_MAGIC))
            if magic == OLD_EXCEL_MAGIC:
                raise LogError("It is an .xls or a password-protected workbook. Save it as .xlsx or CSV.")
            if magic == ZIP_MAGIC:
                yield sheet_text(path)
            else:
                yield from _whole_lines(self._decoded(_chunks(path, gzipped=magic.startswith(GZIP_MAGIC))))
        except OSError as error:
            raise LogError(f"It cannot be read: {error.strerror or error}.") from error
        except (LookupError, ValueError) as error:
            raise LogError(
                f"It cannot be read as {self.encoding}. Correct `encoding` in shvis.toml."
            ) from error

    def _decoded(self, chunks: Iterator[bytes]) -> Iterator[str]:
        decoder, self.encoding = None, "UTF-8"
        for chunk in chunks:
            # The first accent may come long after the first block.
            if decoder is None and (self.stated or not chunk.isascii() or b"\0" in chunk[:2]):
                self.encoding = self.stated or _encoding_of(chunk, self.offered)
                decoder = codecs.getincrementaldecoder(self.encoding)(errors="replace")
            yield decoder.decode(chunk) if decoder else chunk.decode()


def split_lines(block: str) -> pa.Array:
    lines = pc.split_pattern(pa.array([block], pa.string()), "\n").values
    limits.LINE_LENGTH.check(pc.max(pc.binary_length(lines)).as_py())
    return lines[:-1] if block.endswith("\n") else lines


def _chunks(path: Path, gzipped: bool) -> Iterator[bytes]:
    limits.TEXT_SIZE.check(path.stat().st_size / limits.MEGABYTE)
    size = 0
    with path.open("rb") as file, pa.input_stream(file, "gzip" if gzipped else None) as raw:
        stream = io.BufferedReader(raw)
        while chunk := stream.read(BLOCK_BYTES) + stream.readline(BLOCK_BYTES):
            size += len(chunk)
            limits.TEXT_SIZE.check(size / limits.MEGABYTE)
            limits.EXPANSION.check((size - HARMLESS_BYTES) / file.tell())
            yield chunk


def _encoding_of(chunk: bytes, offered: tuple[str, ...]) -> str:
    import chardet  # most logs are ASCII

    return chardet.detect(chunk, include_encodings=offered, max_bytes=len(chunk))["encoding"] or "UTF-8"


def _whole_lines(texts: Iterator[str]) -> Iterator[str]:
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    rest = ""
    for text in texts:
        for unseen, plain in INVISIBLE.items():
            if unseen in text:  # looking is many times quicker than replacing nothing
                text = text.replace(unseen, plain)
        text = rest + newlines.decode(text)
        cut = text.rfind("\n") + 1
        rest = text[cut:]
        limits.LINE_LENGTH.check(len(rest))
        if cut:
            yield text[:cut]
    if rest := rest + newlines.decode("", final=True):
        yield rest

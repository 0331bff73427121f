"""Residents' ids, which are used as folder and file names."""

import hashlib
import re
from functools import cache

from slugify import slugify

from shvis_report.errors import ConfigError

MAX_LENGTH = 60
_RESERVED_BY_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


@cache
def slug(name: str) -> str:
    """Lower-case ASCII letters, digits, hyphens and underscores. A slug is its own slug."""
    plain = slugify(name, regex_pattern=r"[^a-z0-9_]+").strip("_-")
    if not plain or len(plain) > MAX_LENGTH or _RESERVED_BY_WINDOWS.fullmatch(plain):
        digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]
        return f"{plain[: MAX_LENGTH - 9].rstrip('-') or 'resident'}-{digest}"
    return plain


def claim(resident_id: str, taken: set[str]) -> None:
    """Take an id. A person in a shared log can have the same one as another log."""
    if resident_id in taken:
        raise ConfigError(f"Two residents would both be called {resident_id}. Rename one of their logs.")
    taken.add(resident_id)

"""Problems that the user can put right. The command line prints these without a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager


class ShvisError(Exception):
    """The message names the file or setting at fault and says what to do."""


class ConfigError(ShvisError):
    """shvis.toml, or a file that it names, cannot be used."""


class LogError(ShvisError):
    """A log cannot be read. Other residents are still built."""


class OutputError(ShvisError):
    """A folder cannot be written safely."""


class SharingError(ShvisError):
    """A summary cannot be sent, or a copy cannot be published."""


@contextmanager
def blaming(file: str) -> Iterator[None]:
    """Put a file's name before the message of any LogError."""
    try:
        yield
    except LogError as error:
        raise LogError(f"{file}: {error}") from error

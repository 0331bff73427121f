"""Where passphrases come from, and which are good enough."""

import os
import secrets
import sys
import unicodedata
from getpass import getpass

from shvis_report.errors import SharingError

VARIABLE = "SHVIS_PASSPHRASE"
# Anyone can download the copy and try guesses at leisure.
LEAST_LENGTH = 15
LEAST_VARIETY = 6
_UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"


def main_passphrase() -> str:
    """The passphrase that opens every report: from the environment, or else typed twice."""
    if os.environ.get(VARIABLE) or not sys.stdin.isatty():
        return passphrase_in(VARIABLE)
    typed = checked(getpass("Passphrase for the published copy: "), "That passphrase")
    if _normalised(getpass("The same again: ")) != typed:
        raise SharingError("The two passphrases differ.")
    return typed


def passphrase_in(variable: str) -> str:
    if not os.environ.get(variable):
        raise SharingError(f"Set {variable} to a passphrase. {_offer()}")
    return checked(os.environ[variable], f"The passphrase in {variable}")


def checked(passphrase: str, called: str) -> str:
    passphrase = _normalised(passphrase)
    if len(passphrase) < LEAST_LENGTH or len(set(passphrase)) < LEAST_VARIETY:
        raise SharingError(
            f"{called} is too short or too simple: it needs {LEAST_LENGTH} characters, "
            f"{LEAST_VARIETY} of them different. {_offer()}"
        )
    return passphrase


def _normalised(passphrase: str) -> str:
    """As in static/unlock.js, since keyboards differ in how they send accents and add spaces."""
    return unicodedata.normalize("NFKC", passphrase).strip()


def _offer() -> str:
    groups = ("".join(secrets.choice(_UNMISTAKABLE) for _ in range(4)) for _ in range(5))
    return f"Here is a random one: {'-'.join(groups)}"

"""Where passphrases come from, and which are good enough."""

import os
import secrets
import sys
import unicodedata
from dataclasses import dataclass, field
from getpass import getpass

from shvis_report.errors import SharingError
from shvis_report.model.ids import slug
from shvis_report.model.settings import Config

VARIABLE = "SHVIS_PASSPHRASE"
# Anyone can download the copy and try guesses at leisure.
LEAST_LENGTH = 15
LEAST_VARIETY = 6
_UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"


@dataclass(frozen=True)
class Passphrases:
    main: str = field(repr=False)  # opens every report
    own: dict[str, str] = field(repr=False)  # by resident's id
    problems: tuple[str, ...]  # of residents whose own cannot be used


def passphrases_for(config: Config) -> Passphrases:
    """One that would open someone else's report is refused. One that is missing costs only its readers."""
    main, problems = _main_passphrase(), []
    holders: dict[str, str] = {}
    for key, resident in config.residents.items():
        if not resident.passphrase_env:
            continue
        try:
            passphrase = _passphrase_in(resident.passphrase_env)
        except SharingError as error:
            problems.append(f"Only the main passphrase opens the report of {key}. {error}")
            continue
        if passphrase == main:
            raise SharingError(
                f"{resident.passphrase_env} holds the main passphrase, which opens every report. "
                f"Give {key} a different one."
            )
        if holders.setdefault(passphrase, key) != key:
            raise SharingError(
                f"{holders[passphrase]} and {key} have the same passphrase, so the readers of one could open "
                f"the other's report. Give each their own. {_offer()}"
            )
    return Passphrases(main, {slug(key): passphrase for passphrase, key in holders.items()}, tuple(problems))


def _main_passphrase() -> str:
    """From the environment, or else typed twice."""
    if os.environ.get(VARIABLE) or not sys.stdin.isatty():
        return _passphrase_in(VARIABLE)
    typed = _checked(getpass("Passphrase for the published copy: "), "That passphrase")
    if _normalised(getpass("The same again: ")) != typed:
        raise SharingError("The two passphrases differ.")
    return typed


def _passphrase_in(variable: str) -> str:
    if not os.environ.get(variable):
        raise SharingError(f"Set {variable} to a passphrase. {_offer()}")
    return _checked(os.environ[variable], f"The passphrase in {variable}")


def _checked(passphrase: str, called: str) -> str:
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

"""The encrypted format that static/unlock.js opens.

lock.json holds a salt, a number of rounds and, for each passphrase, a sealed list of the residents
that it opens. Each entry names a file and holds its key; the file is that resident's export, gzipped
and sealed. Sealing is AES-256-GCM, with the nonce first.
"""

import gzip
import json
import secrets
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from contextlib import suppress

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.pbkdf2 import PBKDF2HMAC
from pydantic import BaseModel, TypeAdapter

from shvis_report.judging.summary import Tone

LOCK_FILE = "lock.json"
ROUNDS = 600_000
_NONCE_BYTES = 12
# Sizes are public, and a file that stopped growing would show that someone is away.
_PAGE_BLOCK, _LIST_BLOCK = 65_536, 4096


class SealedPage(BaseModel, frozen=True):
    file: str
    key: str
    size: int  # before padding
    policy: str


class Entry(BaseModel, frozen=True):
    id: str
    name: str
    tone: Tone
    verdict: str
    detail: str
    last_recorded: str | None = None  # the home's date, in ISO form
    out_of_date: bool = False
    page: SealedPage | None = None


_ENTRIES = TypeAdapter(list[Entry])


class Vault:
    """One copy's lock. It keeps the previous copy's salt, so that browsers' remembered keys still fit."""

    def __init__(self, previous_lock: bytes | None) -> None:
        self.salt = secrets.token_bytes(16)
        self._keys: dict[str, bytes] = {}
        self._previous_lists: list[bytes] = []
        with suppress(ValueError, KeyError, TypeError):
            lock = json.loads(previous_lock or b"")
            self.salt, self._previous_lists = b64decode(lock["salt"]), list(map(b64decode, lock["lists"]))

    def previous_entries(self, passphrase: str) -> list[Entry]:
        """What this passphrase opened in the previous copy."""
        key = self._key(passphrase)
        for sealed in self._previous_lists:
            with suppress(InvalidTag, ValueError):
                return _ENTRIES.validate_json(_unseal(key, sealed))
        return []

    def lock(self, lists: Mapping[str, Sequence[Entry]]) -> str:
        """The text of lock.json, given the entries that each passphrase opens."""
        sealed = [
            _text(_seal(self._key(passphrase), _ENTRIES.dump_json(list(entries)), _LIST_BLOCK))
            for passphrase, entries in lists.items()
        ]
        return json.dumps({"version": 1, "salt": _text(self.salt), "rounds": ROUNDS, "lists": sorted(sealed)})

    def _key(self, passphrase: str) -> bytes:
        if passphrase not in self._keys:
            slow_hash = PBKDF2HMAC(SHA256(), 32, self.salt, ROUNDS)
            self._keys[passphrase] = slow_hash.derive(passphrase.encode(errors="replace"))
        return self._keys[passphrase]


def seal_page(html: str, policy: str) -> tuple[SealedPage, bytes]:
    """A page under a new key and a random name."""
    key, packed = AESGCM.generate_key(256), gzip.compress(html.encode(), compresslevel=6, mtime=0)
    page = SealedPage(file=f"{secrets.token_hex(16)}.bin", key=_text(key), size=len(packed), policy=policy)
    return page, _seal(key, packed, _PAGE_BLOCK)


def unseal_page(page: SealedPage, sealed: bytes) -> str | None:
    """The page, or None if its file has been damaged."""
    with suppress(InvalidTag, ValueError):
        return gzip.decompress(_unseal(b64decode(page.key), sealed)[: page.size]).decode()
    return None


def _seal(key: bytes, plain: bytes, block: int) -> bytes:
    nonce = secrets.token_bytes(_NONCE_BYTES)
    return nonce + AESGCM(key).encrypt(nonce, plain + b" " * (-len(plain) % block), None)


def _unseal(key: bytes, sealed: bytes) -> bytes:
    return AESGCM(key).decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], None)


def _text(data: bytes) -> str:
    return b64encode(data).decode()

"""The encrypted format that static/unlock.js opens.

lock.json holds a salt, a number of rounds and, for each passphrase, a sealed list of the residents
that it opens. Each entry names a file and holds its key; the file is that resident's export, gzipped
and sealed. Sealing is AES-256-GCM, with the nonce first.
"""

import gzip
import hashlib
import json
import secrets
from base64 import b64decode, b64encode
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.pbkdf2 import PBKDF2HMAC
from pydantic import BaseModel

from shvis_report.model.assessment import Assessment

LOCK_FILE = "lock.json"
ROUNDS = 600_000
_NONCE_BYTES = 12
# Sizes are public, and a file that stopped growing would show that someone is away.
_PAGE_BLOCK, _LIST_BLOCK = 65_536, 8192
_NOT_LISTED: Any = {"entries": {"__all__": {"assessment": {"today", "last_night", "week", "doses", "notes"}}}}


class SealedPage(BaseModel, frozen=True):
    file: str
    key: str
    size: int  # before padding
    policy: str


class Entry(BaseModel, frozen=True):
    assessment: Assessment
    as_of: str  # in words, since the reader's clock may not be the home's
    is_new: bool
    team: str
    phone: str
    out_of_date: bool  # the log failed, and the page is an earlier one
    page: SealedPage | None


class Listing(BaseModel, frozen=True):
    """What one passphrase opens."""

    entries: list[Entry]
    notices: list[str] = []


@dataclass(frozen=True)
class Vault:
    salt: bytes

    @classmethod
    def after(cls, previous_lock: bytes | None, url: str | None = None) -> "Vault":
        """The salt must last, or remembered keys stop fitting. It need only be unique to the site."""
        with suppress(ValueError, KeyError, TypeError):
            return cls(b64decode(json.loads(previous_lock or b"")["salt"]))
        return cls(hashlib.sha256(url.encode()).digest()[:16] if url else secrets.token_bytes(16))

    def key(self, passphrase: str) -> bytes:
        return PBKDF2HMAC(SHA256(), 32, self.salt, ROUNDS).derive(passphrase.encode(errors="replace"))

    def lock(self, lists: Mapping[bytes, Listing]) -> str:
        """The text of lock.json, given what each key opens."""
        sealed = [
            _text(_seal(key, listing.model_dump_json(exclude=_NOT_LISTED).encode(), _LIST_BLOCK))
            for key, listing in lists.items()
        ]
        return json.dumps({"version": 2, "salt": _text(self.salt), "rounds": ROUNDS, "lists": sorted(sealed)})


def entries_in(lock: bytes | None, key: bytes) -> list[Entry]:
    """The residents that a key opens, if any."""
    with suppress(ValueError, KeyError, TypeError):
        for sealed in json.loads(lock or b"")["lists"]:
            with suppress(InvalidTag):
                return Listing.model_validate_json(_unseal(key, b64decode(sealed))).entries
    return []


def seal_page(html: str, policy: str) -> tuple[SealedPage, bytes]:
    """A page under a new key and a random name."""
    key, packed = AESGCM.generate_key(256), gzip.compress(html.encode(), compresslevel=1, mtime=0)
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

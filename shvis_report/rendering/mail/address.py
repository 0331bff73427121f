"""Email addresses as people type them, and text that is safe in a header."""

import email.policy
import re
from email.errors import NonASCIILocalPartDefect
from email.headerregistry import Address

import idna

from shvis_report.errors import SharingError

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]")
# Nobody quotes a name for its full stops and commas, as the standard would have them do.
_NAMED = re.compile(r"(?P<name>[^<>\r\n]*)<(?P<mailbox>[^<>]*)>")


def parse_address(text: str) -> Address:
    """One mailbox, with or without a name before it. An international domain is given its ASCII form."""
    named = _NAMED.fullmatch(text.strip())
    name, mailbox = (named["name"].strip().strip('"'), named["mailbox"]) if named else ("", text)
    try:
        header = email.policy.SMTP.header_store_parse("To", mailbox.strip())[1]
        (address,) = header.addresses
        is_sound = all(isinstance(defect, NonASCIILocalPartDefect) for defect in header.defects)
        # "a@example.org, B <b@example.org>" is two people, of whom one would be taken for a name.
        is_one = not re.search(r"\w@\w", name.lower().replace(mailbox.strip().lower(), ""))
        if address.domain and is_sound and is_one:
            domain = address.domain
            domain = domain if domain.isascii() else idna.encode(domain, uts46=True).decode()
            return Address(header_text(name), address.username, domain)
    except (ValueError, IndexError, AttributeError):  # the parser raises all three on bad input
        pass
    raise SharingError(f"{text!r} is not one email address.")


def header_text(text: str) -> str:
    """One line, in which an invisible joiner keeps "=?" from being decoded as an encoded word."""
    return " ".join(CONTROL.sub(" ", text).split()).replace("=?", "=\N{WORD JOINER}?")

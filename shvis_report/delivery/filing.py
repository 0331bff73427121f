"""Puts letters in the archive, unless it already holds one that says the same."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property

from shvis_report.delivery.archive import Archive, Record, Revision
from shvis_report.delivery.revising import changes_since, same_issue, untold
from shvis_report.errors import SharingError
from shvis_report.judging.summary import Tone
from shvis_report.model.assessment import Attention
from shvis_report.rendering.mail.address import parse_address
from shvis_report.rendering.mail.letter import OF_THE_PRESENT, Letter
from shvis_report.rendering.mail.message import Message, in_zone
from shvis_report.rendering.pages.frame import Frame

# A letter that was only archived is sent as it stands within this time. Later, its ages would mislead.
_FRESH_FOR = timedelta(hours=1)
_TONES: dict[Attention, Tone] = {"urgent": "attention", "check": "attention", "calm": "calm"}


@dataclass(frozen=True)
class Filed:
    revision: Revision
    new: bool  # False if the archive already held it
    recipients: Sequence[str]  # as typed


@dataclass(frozen=True)
class Clerk:
    store: Archive
    frame: Frame
    sending: bool

    def file(
        self, shelf: str, letter: Letter, recipients: Sequence[str], export: Callable[[], str] | None = None
    ) -> Filed:
        """A routine letter. One that differs from what has been read is a revision, and says how."""
        editions = [
            each for each in self.store.revisions(shelf, letter.first) if same_issue(letter, each.record)
        ]
        read = next((each for each in editions if each.addresses("sent")), None)
        if read and not changes_since(read.record, letter):
            return Filed(read, False, recipients)
        latest = editions[0] if editions else None
        # Marked as revised in a preview, it must not go to people who never had the first.
        would_puzzle = latest and latest.record.is_revised and self.sending and not read
        if latest and not would_puzzle and self._still_serves(latest, letter):
            return Filed(latest, False, recipients)
        earlier = read if self.sending else read or latest
        letter = replace(letter, revised=changes_since(earlier.record, letter) if earlier else ())
        return self._add(shelf, letter, recipients, export)

    def alert(self, shelf: str, letter: Letter, recipients: Sequence[str]) -> Filed | None:
        """A letter for those recipients who have not yet heard of some matter in it, if there are any."""
        if not any(fact.alerts for fact in letter.facts.values()):
            return None
        revisions = list(self.store.revisions(shelf))
        owed = {each: untold(letter.facts, revisions, _mailbox(each)) for each in recipients}
        recipients = [each for each in recipients if owed[each]]
        if not recipients:
            return None
        news = [
            fact.words for key, fact in letter.facts.items() if any(key in keys for keys in owed.values())
        ]
        letter = replace(letter, news=() if news == [f"{letter.headline}."] else tuple(news))
        latest = next((each for each in revisions if same_issue(letter, each.record)), None)
        is_used = latest and any(latest.is_settled_for(_mailbox(each)) for each in recipients)
        if latest and not is_used and self._still_serves(latest, letter):
            return Filed(latest, False, recipients)
        return self._add(shelf, letter, recipients, None)

    def _still_serves(self, revision: Revision, letter: Letter) -> bool:
        record = revision.record
        is_fresh = not self.sending or abs(in_zone(letter.as_of) - record.written) <= _FRESH_FOR
        is_alike = (record.name, record.digest) == (letter.name, self._form)
        return is_fresh and is_alike and not changes_since(record, letter)

    @cached_property
    def _form(self) -> str:
        """A digest of what shapes a letter besides its facts, so that a preview follows the settings."""
        config = self.frame.config
        own = sorted((config.templates / "email").glob("*.*")) if config.templates else []
        settings = config.model_dump_json(include={"email": {"sender", "attach_export"}, "publish": {"url"}})
        return hashlib.sha256(b"".join([settings.encode(), *(path.read_bytes() for path in own)])).hexdigest()

    def _add(
        self, shelf: str, letter: Letter, recipients: Sequence[str], export: Callable[[], str] | None
    ) -> Filed:
        record = Record(
            name=letter.name,
            first=letter.first,
            last=letter.last,
            tone=_TONES.get(letter.attention, "unknown"),
            verdict=letter.first_line,
            is_notice=letter.kind in OF_THE_PRESENT,
            digest=self._form,
            written=in_zone(letter.as_of),
            kind=letter.kind,
            attention=letter.attention,
            subject=letter.subject,
            is_revised=bool(letter.revised),
            expires=letter.expires,
            facts=letter.facts,
            assessment=letter.assessment,
        )
        revision = self.store.next_revision(shelf, record)
        message = Message(letter, self.frame)
        attachment = (f"{shelf}.html", export()) if export else None
        email = message.email("/".join(revision.folder.parts[-3:]), attachment)
        self.store.add(revision, {"summary.eml": email.as_bytes(), "summary.html": message.page()})
        return Filed(revision, True, recipients)


def _mailbox(recipient: str) -> str:
    """One that is mistyped is reported when its turn comes to be sent to."""
    try:
        return parse_address(recipient).addr_spec
    except SharingError:
        return recipient

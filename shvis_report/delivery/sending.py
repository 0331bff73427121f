"""Sends a filed letter to whoever has not had it."""

from dataclasses import dataclass, field
from email import message_from_bytes
from pathlib import Path

from shvis_report.delivery.archive import Revision
from shvis_report.delivery.filing import Filed
from shvis_report.delivery.smtp import Postbox, RefusedError
from shvis_report.errors import SharingError
from shvis_report.rendering.mail.address import parse_address
from shvis_report.rendering.mail.message import POLICY


@dataclass
class Mailed:
    """What became of one letter."""

    shelf: str
    subject: str
    eml: Path
    new: bool  # False if the archive already held it
    sent: list[str] = field(default_factory=list)
    already_sent: list[str] = field(default_factory=list)
    already_refused: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def deliver(filed: Filed, postbox: Postbox | None) -> Mailed:
    """Earlier letters that failed are never sent late: this one covers their days, and is true now."""
    revision, record = filed.revision, filed.revision.record
    subject = record.subject or f"{record.verdict} – {record.name}"
    result = Mailed(revision.shelf, subject, revision.folder / "summary.eml", filed.new)
    if postbox:
        for recipient in filed.recipients:
            try:
                _send(revision, recipient, postbox, result)
            except SharingError as error:
                result.problems.append(f"Not sent to {recipient}: {error}")
    return result


def _send(revision: Revision, recipient: str, postbox: Postbox, result: Mailed) -> None:
    address = parse_address(recipient)
    mailbox = address.addr_spec
    if revision.is_settled_for(mailbox):
        (result.already_sent if revision.has("sent", mailbox) else result.already_refused).append(mailbox)
        return
    revision.mark("due", mailbox)
    try:
        postbox.send(message_from_bytes(result.eml.read_bytes(), policy=POLICY), address)
    except RefusedError as error:
        revision.mark("refused", mailbox)
        raise SharingError(f"{error}. To try again, delete {revision.folder / 'refused'}.") from error
    revision.mark("sent", mailbox)
    result.sent.append(mailbox)

"""The `email` command: write each resident's summary, archive it, and send what has not been sent.

Settings that rule out the whole run raise before any report is asked for. Whatever goes wrong for one
resident or one recipient is in that resident's `problems`, and stops nobody else.
"""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime
from email import message_from_bytes
from functools import partial
from pathlib import Path

from shvis_report.delivery.archive import Archive, Record, Revision, open_archive
from shvis_report.delivery.job import Job
from shvis_report.delivery.single_file import single_file
from shvis_report.delivery.smtp import Postbox
from shvis_report.errors import SharingError
from shvis_report.model.ids import slug
from shvis_report.model.report import Report
from shvis_report.model.settings import Config
from shvis_report.model.unread import Unread, with_housemates
from shvis_report.model.wording import listed
from shvis_report.rendering.mail import message
from shvis_report.rendering.mail.letter import Letter, letter_about, letter_without_report
from shvis_report.rendering.pages.frame import Frame


@dataclass
class Mailed:
    """What was done for one resident."""

    id: str
    subject: str
    eml: Path
    new: bool  # False if the archive already held this summary
    sent: list[str] = field(default_factory=list)  # an address for each message sent in this run
    already_sent: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


@contextmanager
def mailing(
    config: Config,
    archive: Path,
    *,
    first: date | None = None,
    last: date | None = None,
    send: bool = False,
    only_new: bool = False,
) -> Iterator[Job[Mailed, list[Mailed]]]:
    """Archive a summary for each resident and, if asked, send it."""
    _check_period(first, last)
    postbox = Postbox(config.email) if send else None
    if send and not any(resident.recipients for resident in config.residents.values()):
        raise SharingError("There is nobody to send to. Set recipients under a resident in shvis.toml.")
    frame = Frame(config)

    def finish(made: Sequence[Mailed], unread: Sequence[Unread]) -> list[Mailed]:
        results = list(made)
        for each in with_housemates(unread, {each.id for each in made}, config, {}):
            results.append(_filed(letter_without_report(each, each.as_of.date()), each, frame, store))
            results[-1].problems.append(each.cause)
        if not results:
            raise SharingError("There is no log to summarise. Name one, or set `logs` in shvis.toml.")
        for result in results if postbox else ():
            revision = next(one for one in store.revisions(result.id) if one.folder == result.eml.parent)
            for recipient in config.settings_for(result.id).recipients:
                assert postbox
                _deliver(revision, recipient, store, postbox, result)
        store.write_indexes(frame)
        if send:
            _report_strays(results, config)
        return results

    with open_archive(archive) as store:
        yield Job(partial(_summarise, frame, store, first, last), finish)


def _summarise(frame: Frame, store: Archive, first: date | None, last: date | None, report: Report) -> Mailed:
    return _filed(letter_about(report, first, last, report.recording.as_of.date()), report, frame, store)


def _filed(letter: Letter, report: Report | Unread, frame: Frame, store: Archive) -> Mailed:
    revision, new = _archived(letter, report, frame, store)
    return Mailed(letter.resident_id, letter.subject, revision.folder / "summary.eml", new)


def _check_period(first: date | None, last: date | None) -> None:
    if first and last and first > last:
        raise SharingError(f"--from {first} is after --to {last}.")
    for day in filter(None, (first, last)):
        if not 1970 <= day.year <= 2100:
            raise SharingError(f"{day} is not between 1970 and 2100.")


def _report_strays(results: list[Mailed], config: Config) -> None:
    """Recipients under a mistyped id would otherwise hear nothing, and nobody would know."""
    ids = {result.id for result in results}
    strays = [key for key, each in config.residents.items() if each.recipients and slug(key) not in ids]
    for result in results:
        if strays and not config.settings_for(result.id).recipients:
            result.problems.append(
                f"Nothing was sent about {result.id}, which has no recipients. "
                f"Those of {listed(strays)} belong to no resident in this run."
            )


def _archived(letter: Letter, report: Report | Unread, frame: Frame, store: Archive) -> tuple[Revision, bool]:
    """The revision that holds this letter, and whether it had to be added."""
    config = frame.config
    attach = config.email.attach_export
    # Charts count by their specs, so that a run with nothing new draws nothing.
    content = [message.as_text(letter, frame), [picture.spec for picture in letter.pictures], attach]
    digest = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
    current = store.current(letter.resident_id).get((letter.first, letter.last))
    if current and current.record.digest == digest:
        return current, False

    pngs = message.draw(letter)
    export = single_file(report, config).html if attach and isinstance(report, Report) else None
    sender = message.parse_address(config.email.sender) if config.email.sender else message.NO_SENDER
    files = {
        "summary.eml": message.as_email(letter, frame, pngs, export, sender).as_bytes(),
        "summary.html": message.as_page(letter, frame, pngs).encode(),
    }
    record = Record(
        name=letter.name,
        first=letter.first,
        last=letter.last,
        tone=letter.tone,
        verdict=letter.verdict,
        is_notice=letter.notice is not None,
        digest=digest,
        written=datetime.now().astimezone(),
    )
    return store.add(letter.resident_id, record, files), True


def _deliver(revision: Revision, recipient: str, store: Archive, postbox: Postbox, result: Mailed) -> None:
    """Send one person this summary, and then any earlier ones that failed to reach them."""
    try:
        address = message.parse_address(recipient)
        mailbox = address.addr_spec
        revision.mark("due", mailbox)
        if revision.has("sent", mailbox):
            result.already_sent.append(mailbox)
        # An old notice is no longer true, and an old revision has been corrected.
        earlier = [each for each in store.current(result.id).values() if not each.record.is_notice]
        for each in (revision, *earlier):
            if each.has("due", mailbox) and not each.has("sent", mailbox):
                eml = (each.folder / "summary.eml").read_bytes()
                postbox.send(message_from_bytes(eml, policy=message.POLICY), address)
                each.mark("sent", mailbox)
                result.sent.append(mailbox)
    except SharingError as error:
        result.problems.append(f"Not sent to {recipient}: {error}")

"""The `email` command: write each letter, archive it, and send what has not been sent.

Settings that rule out the whole run raise before any report is asked for. Whatever goes wrong for one
resident, digest or recipient is among the result's `problems`, and stops nobody else.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from pathlib import Path

from shvis_report.delivery.archive import open_archive
from shvis_report.delivery.digests import membership, shelf_of
from shvis_report.delivery.filing import Clerk, Filed
from shvis_report.delivery.job import Job
from shvis_report.delivery.sending import Mailed, deliver
from shvis_report.delivery.single_file import single_file
from shvis_report.delivery.smtp import Postbox
from shvis_report.errors import SharingError
from shvis_report.judging.assess import assess_unread
from shvis_report.judging.summary import last_day
from shvis_report.model.assessment import Assessment
from shvis_report.model.ids import slug
from shvis_report.model.report import Report
from shvis_report.model.settings import Config
from shvis_report.model.unread import Unread, with_housemates
from shvis_report.model.wording import full_date, listed
from shvis_report.rendering.mail.address import parse_address
from shvis_report.rendering.mail.digest import Member, digest_letter
from shvis_report.rendering.mail.letter import Letter
from shvis_report.rendering.mail.resident import brief_letter, period_letter, present_letter, review_letter
from shvis_report.rendering.pages.frame import Frame


@dataclass(frozen=True)
class Mailing:
    letters: list[Mailed]
    remarks: list[str]  # why someone has no letter
    problems: list[str]


@dataclass(frozen=True)
class Written:
    """What was done for one resident, short of sending."""

    assessment: Assessment
    home: str | None
    filed: Filed | None
    remarks: list[str] = field(default_factory=list)


@contextmanager
def mailing(
    config: Config,
    archive: Path,
    *,
    first: date | None = None,
    last: date | None = None,
    month: date | None = None,
    send: bool = False,
    only_new: bool = False,
) -> Iterator[Job[Written, Mailing]]:
    """By default a summary of the present for each resident, and each digest."""
    _check_period(first, last, month)
    if config.email.sender:
        parse_address(config.email.sender)
    postbox = Postbox(config.email) if send else None
    has_carers = any(each.recipients for each in config.residents.values())
    if send and not (has_carers or any(each.recipients for each in config.digests.values())):
        raise SharingError("There is nobody to send to. Set recipients under a resident in shvis.toml.")
    with open_archive(archive) as store:
        writer = _Writer(config, Clerk(store, Frame(config), send), first, last, month, only_new)
        yield Job(writer.about, partial(_finish, writer, postbox))


def _check_period(first: date | None, last: date | None, month: date | None) -> None:
    if month and (first or last):
        raise SharingError("--month cannot be given with --from or --to.")
    if first and last and first > last:
        raise SharingError(f"--from {first} is after --to {last}.")
    for day in filter(None, (first, last, month)):
        if not 1970 <= day.year <= 2100:
            raise SharingError(f"{day} is not between 1970 and 2100.")


@dataclass(frozen=True)
class _Writer:
    config: Config
    clerk: Clerk
    first: date | None
    last: date | None
    month: date | None
    only_new: bool

    def about(self, report: Report) -> Written:
        assessment, home, settings = report.assessment, report.recording.home, report.settings
        self.clerk.store.remember(assessment)
        if self.only_new:
            alert = brief_letter("alert", assessment, self.config, settings.phone)
            return Written(assessment, home, self.clerk.alert(assessment.id, alert, settings.recipients))
        if obstacle := self._outside_record(report):
            return Written(assessment, home, None, [f"No summary for {assessment.name}: {obstacle}."])
        export = (lambda: single_file(report, self.config).html) if self.config.email.attach_export else None
        filed = self.clerk.file(assessment.id, self._letter(report), settings.recipients, export)
        return Written(assessment, home, filed)

    def _letter(self, report: Report) -> Letter:
        today = report.assessment.as_of.date()
        if self.month:
            return review_letter(report, self.config, self.month)
        if self.last and self.last < today:
            return period_letter(report, self.config, self.first, self.last)
        if self.first and self.first > last_day(report):  # a record that ended before the period
            return period_letter(report, self.config, self.first, today)
        return present_letter(report, self.config, self.first)

    def _outside_record(self, report: Report) -> str | None:
        opens, begins = self.month or self.first, report.days.index[0].date()
        if opens and opens > report.assessment.as_of.date():
            return f"{full_date(opens)} is still to come"
        if (self.month and self.month < begins.replace(day=1)) or (self.last and self.last < begins):
            return f"the record begins on {full_date(begins)}"
        if self.month and self.month > last_day(report):
            return f"the record ended on {full_date(last_day(report))}"
        return None

    def about_unread(self, resident: Unread) -> Written:
        """A notice in place of a summary, so that a broken log does not pass for a quiet week."""
        store, settings = self.clerk.store, self.config.settings_for(resident.id, resident.home)
        assessment = assess_unread(resident.id, resident.name, resident.as_of, store.last_known(resident.id))
        store.remember(assessment)
        letter = brief_letter("alert" if self.only_new else "unread", assessment, self.config, settings.phone)
        return Written(assessment, resident.home, self._file(resident.id, letter, settings.recipients))

    def digests(self, everyone: Sequence[Written]) -> Iterator[tuple[Filed | None, list[str]]]:
        """Each digest, with its problems. They are about the present, so a past period has none."""
        if self.month or self.last:
            return
        assessments = {each.assessment.id: each.assessment for each in everyone}
        settings = {
            each.assessment.id: self.config.settings_for(each.assessment.id, each.home) for each in everyone
        }
        for name, digest in self.config.digests.items():
            found = membership(name, self.config, settings, {each.home for each in everyone if each.home})
            if not found.present:
                yield (
                    None,
                    found.problems or [f"digests.{name} was not written: none of its residents was read."],
                )
                continue
            members = [Member(assessments[key], settings[key].phone) for key in found.present]
            letter = digest_letter(
                "alert" if self.only_new else "morning", name, members, found.missing, self.config
            )
            yield self._file(shelf_of(name), letter, digest.recipients), found.problems

    def _file(self, shelf: str, letter: Letter, recipients: Sequence[str]) -> Filed | None:
        return (self.clerk.alert if self.only_new else self.clerk.file)(shelf, letter, recipients)


def _finish(
    writer: _Writer, postbox: Postbox | None, read: Sequence[Written], unread: Sequence[Unread]
) -> Mailing:
    if not (read or unread):
        raise SharingError("There is no log to summarise. Name one, or set `logs` in shvis.toml.")
    failed = with_housemates(unread, {each.assessment.id for each in read}, writer.config, {})
    everyone = [*read, *map(writer.about_unread, failed)]
    # The gravest go first, in case the server stops taking mail.
    everyone.sort(key=lambda each: each.assessment.order)
    problems = [each.cause for each in unread]
    filed = []
    for digest, faults in writer.digests(everyone):
        filed.append(digest)
        problems += faults
    letters = [deliver(each, postbox) for each in (*filed, *(one.filed for one in everyone)) if each]
    if letters:
        writer.clerk.store.write_indexes(writer.clerk.frame, {each.shelf for each in letters})
    remarks = [remark for each in everyone for remark in each.remarks]
    if len(remarks) == len(everyone):
        raise SharingError("\n".join(remarks))
    problems += [problem for each in letters for problem in each.problems]
    return Mailing(letters, remarks, problems + (_strays(everyone, writer.config) if postbox else []))


def _strays(everyone: Sequence[Written], config: Config) -> list[str]:
    """Recipients under a mistyped id would otherwise hear nothing, and nobody would know."""
    ids = {each.assessment.id for each in everyone}
    strays = [key for key, each in config.residents.items() if each.recipients and slug(key) not in ids]
    unheard = sorted(each for each in ids if not config.settings_for(each).recipients)
    if not (strays and unheard):
        return []
    return [
        f"The recipients of {listed(strays)} belong to no resident in this run, "
        f"and there are none for {listed(unheard)}."
    ]

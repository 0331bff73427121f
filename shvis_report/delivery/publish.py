"""The `publish` command: an encrypted copy of every report, fit for a public web server.

A resident whose log failed stays in the list, marked, with their previous report if there is one.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from shvis_report.delivery import gh_pages
from shvis_report.delivery.job import Job
from shvis_report.delivery.output import Draft, replacing, write_files
from shvis_report.delivery.passphrase import Passphrases, passphrases_for
from shvis_report.delivery.single_file import single_file
from shvis_report.delivery.unlock_page import unlock_page
from shvis_report.delivery.vault import (
    LOCK_FILE,
    Entry,
    Listing,
    SealedPage,
    Vault,
    entries_in,
    seal_page,
    unseal_page,
)
from shvis_report.errors import SharingError
from shvis_report.judging.assess import assess_unread
from shvis_report.judging.present.notices import notices_of
from shvis_report.model.assessment import Assessment
from shvis_report.model.ids import slug
from shvis_report.model.report import Report
from shvis_report.model.settings import Config
from shvis_report.model.unread import Unread, with_housemates
from shvis_report.model.wording import clock_at, did_you_mean, short_date
from shvis_report.rendering.pages.frame import Frame


@dataclass(frozen=True)
class Published:
    out: Path
    residents: int  # with an up-to-date report
    problems: tuple[str, ...]


@dataclass(frozen=True)
class Sealed:
    """One resident's part of the copy."""

    entry: Entry
    own_key: bytes | None  # slow to derive, so made beside their page
    home: str | None = None


@contextmanager
def publishing(config: Config, out: Path, *, pushing: bool = False) -> Iterator[Job[Sealed, Published]]:
    """The main passphrase opens everything, and a resident's own opens their report."""
    passphrases = passphrases_for(config)
    with replacing(out, kind=gh_pages.ENCRYPTED, simulated=config.simulated) as draft:
        previous = _previous_copy(draft, pushing)
        vault = Vault.after(previous(LOCK_FILE), config.publish.url if config.publish else None)
        copy = _Copy(config, draft.folder, vault, passphrases)
        yield Job(copy.add_report, partial(copy.finish, out, previous))


def _previous_copy(draft: Draft, pushing: bool) -> gh_pages.Files:
    """The copy that readers have now, whose salt their remembered keys depend on."""
    if pushing or not draft.previous(LOCK_FILE):
        pushed = gh_pages.pushed_files(fetch=pushing)
        if pushed(LOCK_FILE):
            return pushed
    return draft.previous


@dataclass(frozen=True)
class _Copy:
    config: Config
    folder: Path
    vault: Vault
    passphrases: Passphrases

    def add_report(self, report: Report) -> Sealed:
        export = single_file(report, self.config)
        return self._sealed(report.assessment, self._store(export.html, export.policy), report.recording.home)

    def finish(
        self, out: Path, previous: gh_pages.Files, fresh: Sequence[Sealed], unread: Sequence[Unread]
    ) -> Published:
        main_key = self.vault.key(self.passphrases.main)
        earlier = {entry.assessment.id: entry for entry in entries_in(previous(LOCK_FILE), main_key)}
        names = {resident_id: entry.assessment.name for resident_id, entry in earlier.items()}
        failed = with_housemates(unread, {each.entry.assessment.id for each in fresh}, self.config, names)
        everyone = [*fresh, *(self._add_earlier(each, earlier.get(each.id), previous) for each in failed)]
        causes = [each.cause for each in unread]
        if not any(each.entry.page for each in everyone):
            raise SharingError("\n".join([*causes, "There is no report to publish."]))
        self._refuse_strays(everyone)

        entries = sorted((each.entry for each in everyone), key=lambda entry: entry.assessment.order)
        notices = [notice.sentence for notice in notices_of([entry.assessment for entry in entries])]
        if self.config.simulated:
            notices.append("Simulated data. These homes are made up, and describe nobody.")
        lists = {each.own_key: Listing(entries=[each.entry]) for each in everyone if each.own_key}
        lock = self.vault.lock(lists | {main_key: Listing(entries=entries, notices=notices)})
        page = unlock_page(Frame(self.config), {entry.page.policy for entry in entries if entry.page})
        write_files(self.folder, {LOCK_FILE: lock, "index.html": page})
        return Published(out, len(fresh), (*causes, *self.passphrases.problems))

    def _add_earlier(self, resident: Unread, earlier: Entry | None, previous: gh_pages.Files) -> Sealed:
        """Their previous report, if any, is sealed anew: their own passphrase may have changed."""
        old = earlier.page if earlier else None
        html = old and unseal_page(old, previous(old.file) or b"")
        before = earlier.assessment if earlier else None
        assessment = assess_unread(resident.id, resident.name, resident.as_of, before)
        page = self._store(html, old.policy) if old and html else None
        return self._sealed(assessment, page, resident.home, out_of_date=True)

    def _sealed(
        self,
        assessment: Assessment,
        page: SealedPage | None,
        home: str | None = None,
        out_of_date: bool = False,
    ) -> Sealed:
        settings = self.config.settings_for(assessment.id, home)
        entry = Entry(
            assessment=assessment,
            as_of=f"{short_date(assessment.as_of)} at {clock_at(assessment.as_of)}",
            is_new=assessment.is_new,
            team=settings.team or "",
            phone=settings.phone or "",
            out_of_date=out_of_date,
            page=page,
        )
        own = self.passphrases.own.get(assessment.id)
        return Sealed(entry, self.vault.key(own) if own else None, home)

    def _store(self, html: str, policy: str) -> SealedPage:
        page, sealed = seal_page(html, policy)
        write_files(self.folder, {page.file: sealed})
        return page

    def _refuse_strays(self, everyone: Sequence[Sealed]) -> None:
        """Whoever was given such a passphrase would be shut out, and might be handed the main one instead."""
        ids = {each.entry.assessment.id for each in everyone}
        shared_logs = {each.home for each in everyone}
        for key, resident in self.config.residents.items():
            left_out_today = resident.has_own_logs and slug(key) not in shared_logs
            if resident.passphrase_env and slug(key) not in ids and not left_out_today:
                raise SharingError(
                    f"residents.{key} has a passphrase_env, but no resident has that id, so nothing was "
                    f"published.{did_you_mean(slug(key), ids)}"
                )

"""The `publish` command: an encrypted copy of every report, fit for a public web server.

A resident whose log failed stays in the list, marked, with their previous report if the folder has one.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import get_args

from shvis_report.delivery.gh_pages import ENCRYPTED
from shvis_report.delivery.job import Job
from shvis_report.delivery.output import Draft, replacing, write_files
from shvis_report.delivery.passphrase import checked, main_passphrase, passphrase_in
from shvis_report.delivery.single_file import single_file
from shvis_report.delivery.vault import LOCK_FILE, Entry, SealedPage, Vault, seal_page, unseal_page
from shvis_report.errors import SharingError
from shvis_report.judging.summary import Tone, summarise
from shvis_report.model.ids import slug
from shvis_report.model.report import Report
from shvis_report.model.settings import Config
from shvis_report.model.unread import Unread, with_housemates
from shvis_report.model.wording import date_range
from shvis_report.rendering.pages.frame import Frame, hash_source
from shvis_report.rendering.resources import STATIC


@dataclass(frozen=True)
class Published:
    out: Path
    residents: int  # with an up-to-date report
    problems: tuple[str, ...]


@contextmanager
def publishing(config: Config, out: Path, passphrase: str | None = None) -> Iterator[Job[Entry, Published]]:
    """Write the encrypted copy. The passphrase opens everything; a resident's own opens their report."""
    main = main_passphrase() if passphrase is None else checked(passphrase, "The passphrase")
    own = _own_passphrases(config, main)

    def finish(fresh: Sequence[Entry], unread: Sequence[Unread]) -> Published:
        vault = Vault(draft.previous(LOCK_FILE))
        earlier = {entry.id: entry for entry in vault.previous_entries(main)}
        missing = {key: earlier[key].name for key in earlier.keys() - {entry.id for entry in fresh}}
        stale = [_stale_entry(each, earlier.get(each.id), draft) for each in with_housemates(unread, missing)]
        entries, problems = [*fresh, *stale], {each.cause for each in unread}
        if not any(entry.page for entry in entries):
            raise SharingError("\n".join([*sorted(problems), "There is no report to publish."]))

        entries.sort(key=lambda entry: (get_args(Tone).index(entry.tone), entry.name.casefold()))
        lists = {main: entries}
        for entry in entries:
            if entry.id in own:
                lists.setdefault(own[entry.id], []).append(entry)
        policies = {entry.page.policy for entry in entries if entry.page}
        write_files(
            draft.folder, {LOCK_FILE: vault.lock(lists), "index.html": _unlock_page(config, policies)}
        )
        return Published(out, len(fresh), tuple(sorted(problems)))

    with replacing(out, kind=ENCRYPTED, simulated=config.simulated) as draft:
        yield Job(partial(_fresh_entry, config, draft), finish)


def _own_passphrases(config: Config, main: str) -> dict[str, str]:
    own = {}
    for key, resident in config.residents.items():
        if resident.passphrase_env:
            own[slug(key)] = passphrase_in(resident.passphrase_env)
            if own[slug(key)] == main:
                raise SharingError(
                    f"{resident.passphrase_env} holds the main passphrase, which opens every report. "
                    f"Give {key} a different one."
                )
    return own


def _fresh_entry(config: Config, draft: Draft, report: Report) -> Entry:
    summary, export = summarise(report), single_file(report, config)
    return Entry(
        id=report.recording.id,
        name=report.name,
        tone=summary.tone,
        verdict=summary.verdict,
        detail=f"{date_range(summary.first, summary.last)}.",
        last_recorded=report.last_recorded.date().isoformat(),
        page=_stored(export.html, export.policy, draft),
    )


def _stale_entry(resident: Unread, earlier: Entry | None, draft: Draft) -> Entry:
    """The previous report, if any, is sealed anew: the resident's own passphrase may have changed."""
    old = earlier.page if earlier else None
    html = old and unseal_page(old, draft.previous(old.file) or b"")
    page = _stored(html, old.policy, draft) if old and html else None
    return Entry(
        id=resident.id,
        name=resident.name,
        tone="attention",
        verdict="Out of date" if page else "No report",
        detail="The latest record from this home could not be read, so recent days are unknown.",
        out_of_date=True,
        page=page,
    )


def _stored(html: str, policy: str, draft: Draft) -> SealedPage:
    page, sealed = seal_page(html, policy)
    write_files(draft.folder, {page.file: sealed})
    return page


def _unlock_page(config: Config, policies: set[str]) -> str:
    """The one page in the clear. A report takes over its document, and with it this policy."""
    script, style = _static("unlock.js"), _static("css/theme.css") + _static("unlock.css")
    own = (
        f"default-src 'none'; script-src {hash_source(script)}; style-src {hash_source(style)}; "
        "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'"
    )
    allowed: defaultdict[str, set[str]] = defaultdict(set)
    for directive in filter(str.strip, ";".join([own, *sorted(policies)]).split(";")):
        name, *sources = directive.split()
        allowed[name].update(sources)
    policy = "; ".join(
        " ".join([name, *sorted(sources - {"'none'"} or sources)]) for name, sources in allowed.items()
    )
    return Frame(config).render("publish/unlock.html", policy=policy, script=script, style=style)


def _static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")

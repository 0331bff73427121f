"""Replace the gh-pages branch with one commit that holds a built folder."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from shvis_report.delivery.output import locked, read_manifest, write_files
from shvis_report.errors import SharingError

ENCRYPTED = "encrypted copy"  # the kind of folder that may be pushed without --public
BRANCH = "gh-pages"
REMOTE = "origin"
MOST_BYTES = 1_000_000_000
MESSAGE = "Publish with shvis-report"  # by which a later run knows the branch for its own
_REF = f"refs/heads/{BRANCH}"
_TRACKING = f"refs/remotes/{REMOTE}/{BRANCH}"
_SCRATCH = "shvis-report-publishing"  # a local branch, so that the user's own gh-pages is left alone
# The commit is public, and a relative's name would point to the resident.
_COMMITTER = {"GIT_COMMITTER_NAME": "shvis-report", "GIT_COMMITTER_EMAIL": "shvis-report@localhost"}
Files = Callable[[str], bytes | None]


@dataclass(frozen=True)
class Pushed:
    remote: str
    branch: str
    files: int
    size: int  # bytes


def push(out: Path, *, public: bool = False) -> Pushed:
    """Push what a build wrote in `out`, and nothing else there, from the working folder's repository."""
    with locked(out), tempfile.TemporaryDirectory() as temporary:
        names = _publishable(out, public)
        size = sum((out / name).stat().st_size for name in names)
        if size > MOST_BYTES:
            raise SharingError(
                f"The copy is {size / 1e6:,.0f} MB, and GitHub Pages takes 1 GB. Narrow the period by "
                "setting a later `since` date in shvis.toml, or publish fewer residents."
            )
        tip = _replaceable_tip()
        staged = Path(temporary)
        for name in names:
            write_files(staged, {name: (out / name).read_bytes()})
        if (out / "CNAME").is_file():
            shutil.copyfile(out / "CNAME", staged / "CNAME")
        elif tip and _git("ls-tree", "--full-tree", tip, "CNAME"):
            write_files(staged, {"CNAME": _run("git", "cat-file", "blob", f"{tip}:CNAME")})
        _commit_and_push(staged, tip)
    return Pushed(REMOTE, BRANCH, len(names), size)


def pushed_files(*, fetch: bool) -> Files:
    """Reads the branch as this clone last saw it, or as it is now. Without one, there are no files."""
    if fetch:
        with suppress(SharingError):  # pushing will say what is wrong
            _git("fetch", "--quiet", "--no-tags", REMOTE, f"+{_REF}:{_TRACKING}")

    def read(name: str) -> bytes | None:
        with suppress(SharingError):
            return _run("git", "cat-file", "blob", f"{_TRACKING}:{name}")
        return None

    return read


def _publishable(out: Path, public: bool) -> frozenset[str]:
    manifest = read_manifest(out)
    if manifest is None:
        raise SharingError(f"{out} holds nothing to publish.")
    if manifest.kind != ENCRYPTED and not public:
        raise SharingError(f"{out} holds pages that are not encrypted. They are pushed only with --public.")
    return manifest.files


def _replaceable_tip() -> str:
    """The remote branch's commit, or "" if it has none. Someone else's work there is an error."""
    if REMOTE not in _git("remote").split():
        raise SharingError(f"This repository has no remote called {REMOTE} to push to.")
    listing = _git("ls-remote", REMOTE, _REF)
    if not listing:
        return ""
    tip = listing.split()[0]
    _git("fetch", "--quiet", "--no-tags", REMOTE, _REF)
    root, *others = _git("rev-list", "--max-parents=0", tip).split()
    ours = not others and _git("cat-file", "commit", root).endswith(f"\n\n{MESSAGE}")
    # GitHub itself commits CNAME when a domain is set.
    if not ours or _git("diff-tree", "-r", "--name-only", root, tip, "--", ":/") not in ("", "CNAME"):
        raise SharingError(
            f"{BRANCH} on {REMOTE} holds work that shvis-report did not write, and was left alone. "
            "Publish from another repository, or rename or delete that branch."
        )
    return tip


def _commit_and_push(staged: Path, tip: str) -> None:
    scratch = f"refs/heads/{_SCRATCH}"
    _git("update-ref", "-d", scratch)  # one left by a killed run would become the parent
    try:
        options = ("--no-jekyll", "--no-history", f"--branch={_SCRATCH}", f"--message={MESSAGE}")
        _run(sys.executable, "-P", "-m", "ghp_import", *options, str(staged))
        # The lease fails the push if the branch has moved since it was checked.
        _git("push", "--quiet", f"--force-with-lease={_REF}:{tip}", REMOTE, f"{scratch}:{_REF}")
    finally:
        _git("update-ref", "-d", scratch)


def _git(*arguments: str) -> str:
    return _run("git", *arguments).decode(errors="replace").strip()


def _run(*command: str) -> bytes:
    try:
        return subprocess.run(command, capture_output=True, check=True, env=os.environ | _COMMITTER).stdout
    except FileNotFoundError as error:
        raise SharingError("Pushing needs git, which is not installed.") from error
    except subprocess.CalledProcessError as error:
        raise SharingError(f"Nothing was pushed. {error.stderr.decode(errors='replace').strip()}") from error

"""Replace what an earlier build wrote in a folder, all at once, and leave everything else alone.

A build fills a draft beside the folder. Other people's files are hard-linked into the draft, and one
system call exchanges the two. Where that cannot be done (the working folder, a mount point, Windows),
the finished draft is moved in file by file: each file is then whole, old or new, at every moment.
"""

import ctypes
import json
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout

from shvis_report.errors import OutputError

MANIFEST = ".shvis-manifest.json"
LOCK = ".shvis-lock"
GITIGNORE = ".gitignore"
WORK = ".shvis-work"


@dataclass(frozen=True)
class Manifest:
    kind: str
    simulated: bool
    files: frozenset[str]

    def as_json(self) -> str:
        return json.dumps({"version": 1, **vars(self), "files": sorted(self.files)}, indent=0) + "\n"


@dataclass(frozen=True)
class Draft:
    folder: Path  # to be filled through write_files()
    out: Path
    own: frozenset[str]  # the previous build's files

    def keep(self, prefix: str) -> bool:
        """Carry over a file or folder of the previous build, and say whether there was one."""
        folder = prefix.rstrip("/") + "/"
        kept = [name for name in self.own if name == prefix or name.startswith(folder)]
        for name in kept:
            if not (self.folder / name).exists():
                write_files(self.folder, {name: (self.out / name).read_bytes()})
        return bool(kept)

    def previous(self, path: str) -> bytes | None:
        return (self.out / path).read_bytes() if path in self.own else None


def write_files(folder: Path, files: Mapping[str, str | bytes]) -> None:
    """Write each file under its relative, slash-separated name."""
    made = set()
    for name, content in files.items():
        if {"", ".", ".."} & set(name.split("/")) or {"\\", ":", "\0"} & set(name):
            raise OutputError(f"{name!r} is not the name of a file inside the output folder.")
        path = folder / name
        if path.parent not in made:
            path.parent.mkdir(parents=True, exist_ok=True)
            made.add(path.parent)
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def read_manifest(out: Path) -> Manifest | None:
    """What the last build wrote, or None if there has been none."""
    try:
        data = json.loads((out / MANIFEST).read_bytes())
        return Manifest(data["kind"], data["simulated"], frozenset(data["files"]))
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError) as error:
        raise OutputError(f"{out / MANIFEST} is damaged. Empty the folder, or choose another.") from error


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Create the folder if need be, keep other runs out of it, and explain any failure to write."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / LOCK, blocking=False):
            yield
    except Timeout as error:
        raise OutputError(f"Another run is writing to {folder}. Try again when it has finished.") from error
    except OSError as error:
        raise OutputError(f"{folder} could not be written: {error.strerror or error}.") from error


@contextmanager
def replacing(out: Path, *, kind: str = "site", simulated: bool = False) -> Iterator[Draft]:
    """Yield an empty draft, which takes the place of the previous build if the block succeeds."""
    out = Path(os.path.realpath(out))  # a symlink stays, and its target is rebuilt
    with locked(out):
        wanted = Manifest(kind, simulated, frozenset())
        previous = read_manifest(out) or wanted
        _check_replaceable(out, previous, wanted)
        with _workspace(out) as folder:
            own = previous.files & _files(out, _folders_of(previous.files))
            yield Draft(folder, out, own)
            written = replace(wanted, files=_files(folder))
            _check_free(out, own, written.files)
            write_files(folder, {MANIFEST: written.as_json(), GITIGNORE: "*\n"})
            if not _swap_in(folder, out, own, len(written.files)):
                _move_in(folder, out, replace(previous, files=own), written)


def _check_replaceable(out: Path, previous: Manifest, wanted: Manifest) -> None:
    if previous.kind != wanted.kind:
        raise OutputError(f"{out} holds the {previous.kind}. Choose another folder for the {wanted.kind}.")
    if wanted.simulated and not previous.simulated:
        raise OutputError(f"{out} was built from real logs. Choose another folder for simulated homes.")
    check_gitignore(out)


def check_gitignore(folder: Path) -> None:
    """Refuse a folder whose own .gitignore would have to be overwritten."""
    if (folder / GITIGNORE).exists() and (folder / GITIGNORE).read_bytes().strip() != b"*":
        raise OutputError(
            f"{folder / GITIGNORE} must hold only *, to keep private pages out of git. "
            "Remove it, or choose another folder."
        )


def _check_free(out: Path, own: frozenset[str], names: frozenset[str]) -> None:
    folders = _folders_of(names)
    for name, entry in _walk(out, folders):
        is_folder = entry.is_dir(follow_symlinks=False)
        if name not in own and (name in names or (name in folders and not is_folder)):
            raise OutputError(
                f"{out / name} is in the way, and shvis-report did not write it. "
                "Move it, or choose another folder."
            )


def _walk(
    root: Path, within: frozenset[str] | None = None, prefix: str = ""
) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """What root holds, looking inside the given subfolders or else inside all, but through no symlink."""
    for entry in list(os.scandir(root / prefix)):
        name = prefix + entry.name
        yield name, entry
        if entry.is_dir(follow_symlinks=False) and (within is None or name in within):
            yield from _walk(root, within, name + "/")


def _files(root: Path, within: frozenset[str] | None = None) -> frozenset[str]:
    return frozenset(name for name, entry in _walk(root, within) if entry.is_file(follow_symlinks=False))


def _folders_of(names: frozenset[str]) -> frozenset[str]:
    parents = frozenset(name.rpartition("/")[0] for name in names) - {""}
    return parents | _folders_of(parents) if parents else parents


@contextmanager
def _workspace(out: Path) -> Iterator[Path]:
    """An empty folder on the same file system as `out`, private and ignored by git."""
    beside, inside = out.parent / f".{out.name}{WORK}", out / WORK
    try:
        _clear(beside, inside)  # left by a build that was killed
        try:
            work = _make_private(beside)
            os.link(out / LOCK, work / LOCK)  # fails at a mount point, and without hard links
        except OSError:
            work = _make_private(inside)
        # A name of its own, because workers of a killed build may still be writing to theirs.
        yield Path(tempfile.mkdtemp(dir=work))
    finally:
        _clear(beside, inside)


def _make_private(work: Path) -> Path:
    work.mkdir(0o700, exist_ok=True)
    write_files(work, {GITIGNORE: "*\n"})
    return work


def _clear(*workspaces: Path) -> None:
    for work in workspaces:
        with suppress(OSError):
            # Drafts go before the .gitignore that hides them.
            for draft in filter(Path.is_dir, work.iterdir()):
                shutil.rmtree(draft)
            shutil.rmtree(work)


def _swap_in(folder: Path, out: Path, own: frozenset[str], count: int) -> bool:
    """Exchange the draft and `out` in one step, if that can be done without disturbing anyone."""
    ours = own | _folders_of(own) | {MANIFEST, GITIGNORE}
    theirs = frozenset(name for name, _ in _walk(out, ours) if name not in ours)
    left_out = ours - _folders_of(theirs)
    is_mostly_theirs = sum(not name.startswith(".") for name in theirs) > count  # as Downloads would be

    def ignored(place: str, names: list[str]) -> list[str]:
        return [name for name in names if Path(place, name).relative_to(out).as_posix() in left_out]

    try:
        if is_mostly_theirs or folder.is_relative_to(out) or Path.cwd().is_relative_to(out):
            return False
        if out.stat()[stat.ST_UID : stat.ST_GID + 1] != folder.stat()[stat.ST_UID : stat.ST_GID + 1]:
            return False  # the folder would change hands, and a web server might lose its access
        shutil.copytree(out, folder, symlinks=True, ignore=ignored, copy_function=os.link, dirs_exist_ok=True)
        _exchange(folder, out)
    except OSError:
        return False
    # `folder` is now the old site. Rescue what someone saved there in the last moments.
    for name in _files(folder) - ours:
        if not (out / name).exists() or not (out / name).samefile(folder / name):
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).replace(out / name)
    return True


def _exchange(first: Path, second: Path) -> None:
    """Swap two folders atomically, for which Python has no function."""
    libc = ctypes.CDLL(None) if sys.platform in ("linux", "darwin") else None
    working_folder, swap = -100, 2  # AT_FDCWD; RENAME_EXCHANGE on Linux, RENAME_SWAP on macOS
    if libc and hasattr(libc, "renameat2"):
        failed = libc.renameat2(working_folder, bytes(first), working_folder, bytes(second), swap)
    elif libc and hasattr(libc, "renamex_np"):
        failed = libc.renamex_np(bytes(first), bytes(second), swap)
    else:
        failed = True
    if failed:
        raise OSError("this system cannot exchange folders")


def _move_in(folder: Path, out: Path, previous: Manifest, written: Manifest) -> None:
    """Move the draft in file by file, in an order that is safe to stop at any point."""
    (folder / GITIGNORE).replace(out / GITIGNORE)
    # Both builds' files are claimed first, so that a later run knows whichever it finds.
    both = Manifest(written.kind, previous.simulated and written.simulated, previous.files | written.files)
    claim = folder / f"{MANIFEST}.both"
    claim.write_text(both.as_json(), encoding="utf-8")
    claim.replace(out / MANIFEST)
    for name in _folders_of(written.files):
        (out / name).mkdir(parents=True, exist_ok=True)
    # New names need disk space and are what changed pages link to, so they go first; the index is last.
    for name in sorted(written.files, key=lambda name: (name in previous.files, -name.count("/"))):
        (folder / name).replace(out / name)
    for name in previous.files - written.files:
        (out / name).unlink(missing_ok=True)
    for name in sorted(_folders_of(previous.files), reverse=True):
        with suppress(OSError):  # not empty
            (out / name).rmdir()
    (folder / MANIFEST).replace(out / MANIFEST)

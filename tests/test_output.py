import itertools
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from shvis_report.delivery import output
from shvis_report.delivery.output import GITIGNORE, LOCK, MANIFEST, replacing, write_files
from shvis_report.errors import OutputError

OLD = {"index.html": "old", "residents/a/index.html": "old a", "residents/ab/days/1.html": "old ab"}
NEW = {"index.html": "new", "residents/a/index.html": "new a", "assets/new.css": "new css"}
THEIRS = {"CNAME": "example.org", ".git/refs/HEAD": "main", "residents/ab/notes.txt": "mine"}

# Builds NEW, and dies by SIGKILL just before its nth change to the file system.
DOOMED_BUILD = f"""
import os, signal, sys
from pathlib import Path
from shvis_report.delivery.output import replacing, write_files
for line in sys.stdin:
    if not os.fork():
        left = int(line)
        def count(event, arguments):
            global left
            if event in ("open", "os.rename", "os.remove", "os.rmdir", "os.mkdir", "os.link"):
                left -= 1
                if left == 0:
                    os.kill(os.getpid(), signal.SIGKILL)
        sys.addaudithook(count)
        with replacing(Path(sys.argv[1])) as draft:
            write_files(draft.folder, {NEW!r})
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


def build(out, files, **options):
    with replacing(out, **options) as draft:
        write_files(draft.folder, files)


def held(out):
    files = {path.relative_to(out).as_posix(): path for path in out.rglob("*") if path.is_file()}
    return {name: path.read_text() for name, path in files.items() if name not in (MANIFEST, LOCK, GITIGNORE)}


@pytest.fixture(params=["exchanged", "working folder", "no exchange"])
def out(request, tmp_path, monkeypatch):
    """A built site, in each of the situations that are handled differently."""
    out = tmp_path / "site"
    build(out, OLD)
    if request.param == "working folder":
        monkeypatch.chdir(out)
    if request.param == "no exchange":
        monkeypatch.setattr(output.sys, "platform", "other")
    return out


def test_a_rebuild_removes_its_own_stale_files_and_folders(out):
    build(out, NEW)
    assert held(out) == NEW
    assert not (out / "residents/ab").exists()
    assert (out / ".gitignore").read_text() == "*\n"
    assert list(out.parent.iterdir()) == [out]
    assert Path.cwd().exists()


def test_other_files_folders_links_and_permissions_stay(out):
    write_files(out, THEIRS)
    (out / ".git/empty").mkdir()
    (out / "latest").symlink_to("nowhere")
    out.chmod(0o750)
    before = (out / "CNAME").stat()
    build(out, NEW)
    assert held(out) == NEW | THEIRS
    assert (out / "CNAME").stat().st_ino == before.st_ino
    assert (out / ".git/empty").is_dir()
    assert (out / "latest").readlink() == Path("nowhere")
    assert out.stat().st_mode & 0o777 == 0o750


def test_a_failed_build_leaves_the_previous_site(out):
    with pytest.raises(KeyboardInterrupt), replacing(out) as draft:
        write_files(draft.folder, NEW)
        raise KeyboardInterrupt
    assert held(out) == OLD
    assert list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize("theirs", ["assets/new.css", "assets", "assets/new.css/inner"])
def test_a_file_that_it_did_not_write_is_never_overwritten(out, theirs):
    write_files(out, {theirs: "mine"})
    with pytest.raises(OutputError, match="did not write"):
        build(out, NEW)
    assert held(out) == OLD | {theirs: "mine"}


def test_a_symlinked_subfolder_is_never_written_through(out, tmp_path):
    elsewhere = (out / "residents").rename(tmp_path / "elsewhere")
    (out / "residents").symlink_to(elsewhere)
    with pytest.raises(OutputError, match="in the way"):
        build(out, NEW)
    build(out, {"index.html": "new"})
    assert held(elsewhere) == {"a/index.html": "old a", "ab/days/1.html": "old ab"}


def test_keep_carries_over_one_folder_and_previous_reads_only_our_files(out):
    write_files(out, {"CNAME": "example.org"})
    with replacing(out) as draft:
        write_files(draft.folder, {"index.html": "new"})
        assert draft.keep("residents/a") and draft.keep("index.html")
        assert not draft.keep("residents/b")
        assert (draft.previous("index.html"), draft.previous("CNAME")) == (b"old", None)
    assert held(out) == {"index.html": "new", "residents/a/index.html": "old a", "CNAME": "example.org"}


def test_a_second_build_is_kept_out(out):
    with replacing(out) as draft:
        write_files(draft.folder, NEW)
        with pytest.raises(OutputError, match="Another run"):
            build(out, OLD)
    assert held(out) == NEW


def test_the_demo_and_other_kinds_do_not_replace_a_real_site(out):
    with pytest.raises(OutputError, match="real logs"):
        build(out, NEW, simulated=True)
    with pytest.raises(OutputError, match="holds the site"):
        build(out, NEW, kind="export")
    assert held(out) == OLD


def test_real_logs_may_replace_the_demo(tmp_path):
    build(tmp_path / "site", OLD, simulated=True)
    build(tmp_path / "site", NEW)
    assert held(tmp_path / "site") == NEW


def test_only_a_gitignore_that_hides_everything_is_accepted(tmp_path):
    write_files(tmp_path, {"a/.gitignore": "*\r\n", "b/.gitignore": ".venv\n"})
    build(tmp_path / "a", NEW)
    with pytest.raises(OutputError, match="must hold only"):
        build(tmp_path / "b", NEW)
    assert (tmp_path / "b/.gitignore").read_text() == ".venv\n"


def test_a_symlinked_folder_stays_a_symlink(tmp_path):
    build(tmp_path / "real", OLD)
    (tmp_path / "site").symlink_to("real")
    build(tmp_path / "site", NEW)
    assert (tmp_path / "site").is_symlink()
    assert held(tmp_path / "real") == NEW


def test_a_folder_that_is_mostly_someone_elses_is_not_exchanged(tmp_path):
    write_files(tmp_path, {f"downloads/{number}.pdf": "" for number in range(9)})
    before = (tmp_path / "downloads").stat().st_ino
    build(tmp_path / "downloads", NEW)
    assert (tmp_path / "downloads").stat().st_ino == before


def test_a_file_saved_during_the_exchange_is_not_lost(tmp_path, monkeypatch):
    exchange = output._exchange

    def save_then_exchange(draft, out):
        write_files(out, {"notes/late.txt": "mine"})
        exchange(draft, out)

    monkeypatch.setattr(output, "_exchange", save_then_exchange)
    build(tmp_path / "site", NEW)
    assert held(tmp_path / "site") == NEW | {"notes/late.txt": "mine"}


def test_the_manifest_does_not_depend_on_history(out, tmp_path):
    build(out, NEW)
    build(tmp_path / "fresh", dict(reversed(NEW.items())))
    assert (out / output.MANIFEST).read_bytes() == (tmp_path / "fresh" / output.MANIFEST).read_bytes()


def test_a_manifest_cannot_reach_outside_the_folder(out, tmp_path):
    (tmp_path / "precious").write_text("mine")
    (out / output.MANIFEST).write_text('{"kind": "site", "simulated": false, "files": ["../precious"]}')
    build(out, {"other.html": ""})
    assert (tmp_path / "precious").exists()


@pytest.mark.parametrize("name", ["../x", "/tmp/x", "a/../../x", "a\\..\\x", "C:x", ""])
def test_names_that_leave_the_folder_are_refused(tmp_path, name):
    with pytest.raises(OutputError):
        write_files(tmp_path / "site", {name: ""})


def test_a_file_in_place_of_the_folder_is_a_clear_error(tmp_path):
    (tmp_path / "site").touch()
    with pytest.raises(OutputError, match="could not be written"):
        build(tmp_path / "site", NEW)


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
@pytest.mark.parametrize("from_inside", [False, True])
def test_a_kill_at_every_step_leaves_a_whole_site_that_git_ignores(tmp_path, from_inside):
    out = tmp_path / "site"
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    write_files(out, {"CNAME": "example.org"})
    old, new = OLD | held(out), NEW | held(out)
    command = [sys.executable, "-c", DOOMED_BUILD, out]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=out if from_inside else tmp_path, **pipes) as builder:
        for step in itertools.count(1):
            with pytest.MonkeyPatch.context() as patch:
                patch.chdir(out if from_inside else tmp_path)
                build(out, OLD)
            assert held(out) == old
            assert sorted(tmp_path.iterdir()) == [tmp_path / ".git", out]
            print(step, file=builder.stdin, flush=True)
            status = int(builder.stdout.readline())
            if from_inside:
                assert held(out).items() <= old.items() | new.items()
                assert held(out).keys() >= (new if held(out)["index.html"] == "new" else old).keys()
            else:
                assert held(out) in (old, new)
            seen = subprocess.check_output(["git", "status", "--porcelain", "-uall"], cwd=tmp_path, text=True)
            assert ".html" not in seen
            if status != -signal.SIGKILL:
                break
    assert (status, held(out)) == (0, new)
    assert step > 20


@pytest.mark.parametrize("folder", ["site", "."], ids=["on a small disk", "a mount point"])
def test_a_full_disk_leaves_the_previous_site(tmp_path, folder):
    mounted = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=256k none "$0" && exec "$@"', tmp_path]
    if not shutil.which("unshare") or subprocess.run([*mounted, "true"]).returncode:
        pytest.skip("this system does not let a test mount a small disk of its own")
    script = f"""
from tests.test_output import *
out = Path({str(tmp_path / folder)!r})
build(out, OLD)
with pytest.raises(OutputError, match="No space left"):
    build(out, NEW | {{"big": bytes(300_000)}})
assert held(out) == OLD
build(out, NEW)
assert held(out) == NEW
"""
    subprocess.run([*mounted, sys.executable, "-c", script], cwd=Path(__file__).parents[1], check=True)

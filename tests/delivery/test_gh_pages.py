from pathlib import Path

import pytest

from shvis_report.delivery import gh_pages
from shvis_report.delivery.output import replacing, write_files
from shvis_report.errors import SharingError
from tests.delivery.repositories import git, repositories

OUT = Path("published")


@pytest.fixture
def origin(tmp_path, monkeypatch):
    work, origin = repositories(tmp_path)
    monkeypatch.chdir(work)
    return origin


def build_and_push(files, kind=gh_pages.ENCRYPTED, **options):
    with replacing(OUT, kind=kind) as draft:
        write_files(draft.folder, files)
    return gh_pages.push(OUT, **options)


def pushed(origin):
    return git(origin, "ls-tree", "-r", "--name-only", "gh-pages").split()


def commit_elsewhere(origin, files):
    """Someone adds to gh-pages from another clone, or on GitHub's own pages."""
    clone = origin.parent / "elsewhere"
    exists = git(origin, "branch", "--list", "gh-pages")
    git(origin.parent, "clone", "--quiet", *(["--branch=gh-pages"] if exists else []), origin, clone)
    write_files(clone, files)
    git(clone, "add", ".")
    git(clone, "commit", "--quiet", "--message=By hand")
    git(clone, "push", "--quiet", "origin", "HEAD:refs/heads/gh-pages")


def test_each_push_is_one_parentless_commit_of_the_built_files_alone(origin):
    write_files(Path(), {"home.csv": "a log", "published/stray.csv": "another"})
    build_and_push({"index.html": "", "old.bin": "old"})
    assert build_and_push({"index.html": "", "new.bin": "new"}).size == 3
    assert pushed(origin) == [".nojekyll", "index.html", "new.bin"]
    assert git(origin, "log", "--all", "--format=%P|%an|%cn") == "|shvis-report|shvis-report"
    assert git(".", "branch", "--list") == ""
    assert git(".", "status", "--porcelain") == "?? home.csv"


def test_a_domain_set_on_github_is_kept(origin):
    build_and_push({"index.html": "1"})
    commit_elsewhere(origin, {"CNAME": "care.example.org"})
    for page in "23":
        build_and_push({"index.html": page})
    assert git(origin, "show", "gh-pages:CNAME") == "care.example.org"
    assert git(origin, "rev-list", "--count", "gh-pages") == "1"


def test_a_cname_in_the_folder_is_pushed(origin):
    write_files(OUT, {"CNAME": "care.example.org"})
    build_and_push({"index.html": ""})
    assert git(origin, "show", "gh-pages:CNAME") == "care.example.org"


@pytest.mark.parametrize("ours_at_first", [False, True])
def test_a_branch_with_someone_elses_work_is_left_alone(origin, monkeypatch, ours_at_first):
    if ours_at_first:
        build_and_push({"index.html": ""})
    commit_elsewhere(origin, {"blog.html": "mine"})
    before = git(origin, "rev-parse", "gh-pages")
    Path("subfolder").mkdir()
    monkeypatch.chdir("subfolder")
    with pytest.raises(SharingError, match="did not write"):
        build_and_push({"index.html": ""})
    assert git(origin, "rev-parse", "gh-pages") == before


def test_work_pushed_after_the_check_is_not_overwritten(origin, monkeypatch):
    monkeypatch.setattr(
        gh_pages, "_replaceable_tip", lambda: commit_elsewhere(origin, {"blog.html": ""}) or ""
    )
    with pytest.raises(SharingError, match="Nothing was pushed"):
        build_and_push({"index.html": ""})
    assert pushed(origin) == ["blog.html"]


def test_plain_pages_are_pushed_only_when_public(origin):
    with pytest.raises(SharingError, match="--public"):
        build_and_push({"a/index.html": ""}, kind="site")
    assert git(origin, "branch", "--list") == ""
    gh_pages.push(OUT, public=True)
    assert pushed(origin) == [".nojekyll", "a/index.html"]


def test_over_a_gigabyte_is_refused_with_a_way_out(origin):
    with replacing(OUT, kind=gh_pages.ENCRYPTED) as draft, (draft.folder / "big.bin").open("wb") as file:
        file.truncate(1_000_000_001)
    with pytest.raises(SharingError, match="Narrow the period"):
        gh_pages.push(OUT)


def test_with_no_remote_or_no_repository_the_cause_is_named(origin, monkeypatch):
    git(".", "remote", "remove", "origin")
    with pytest.raises(SharingError, match="no remote called origin"):
        build_and_push({"index.html": ""})
    monkeypatch.chdir(origin.parent)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(origin.parent.parent))
    with pytest.raises(SharingError, match="not a git repository"):
        build_and_push({"index.html": ""})

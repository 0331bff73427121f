import json
import re
import subprocess
from datetime import date

import pytest

from shvis_report.delivery.archive import open_archive
from shvis_report.delivery.mailing import mail
from shvis_report.delivery.output import replacing, write_files
from shvis_report.errors import OutputError, SharingError
from shvis_report.model.settings import Config
from shvis_report.model.unread import Unread
from tests.delivery.homes import SOON_AFTER, report_for


def file_notice(archive, name="Flat 2"):
    (result,) = mail([Unread("flat", name, "Empty.")], Config(), archive, today=SOON_AFTER)
    return result


def kept(archive):
    return {path: path.read_bytes() for path in archive.rglob("summary.*")}


def test_changed_content_is_a_new_revision_and_nothing_is_rewritten(tmp_path):
    assert file_notice(tmp_path).eml == tmp_path / "flat/2025-04-14_2025-04-14/1/summary.eml"
    before = kept(tmp_path)
    assert not file_notice(tmp_path).new
    assert kept(tmp_path) == before
    assert [file_notice(tmp_path, name).eml.parent.name for name in ("Flat 3", "Flat 2")] == ["2", "3"]
    assert kept(tmp_path).items() > before.items()


def test_a_damaged_revision_stays_and_stops_nothing(tmp_path):
    damaged = file_notice(tmp_path).eml.with_suffix(".json")
    damaged.write_text("{")
    assert file_notice(tmp_path).eml.parent.name == "2"
    assert damaged.read_text() == "{"


def test_the_index_leads_to_every_summary(tmp_path):
    file_notice(tmp_path)
    mail([report_for("cottage")], Config(), tmp_path, last=date(2025, 4, 6))
    file_notice(tmp_path, "Flat 3")
    links = {
        (index.parent / href).resolve()
        for index in tmp_path.rglob("index.html")
        for href in re.findall(r'href="([^"]+)"', index.read_text())
    }
    assert links == {*tmp_path.rglob("*.html"), *tmp_path.rglob("*.eml")}
    copy = (tmp_path / "cottage/2025-03-31_2025-04-06/1/summary.html").read_text()
    assert copy.count('src="data:image/png') == 2


def test_git_ignores_the_archive(tmp_path):
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    file_notice(tmp_path / "archive")
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=tmp_path) == b""


def test_a_later_format_is_left_alone(tmp_path):
    file_notice(tmp_path)
    marker = json.loads((tmp_path / "archive.json").read_text())
    assert marker["version"] == 1
    (tmp_path / "archive.json").write_text(json.dumps(marker | {"version": 2}))
    with pytest.raises(OutputError, match="does not know"):
        file_notice(tmp_path, "Flat 3")


@pytest.mark.parametrize("inside", ["built", "built/archive", "site/archive"])
def test_the_archive_may_not_lie_in_a_site(tmp_path, monkeypatch, inside):
    monkeypatch.chdir(tmp_path)
    with replacing(tmp_path / "built"):
        pass
    with pytest.raises(OutputError, match="must lie outside"):
        file_notice(tmp_path / inside)


def test_someone_elses_folder_is_refused(tmp_path):
    write_files(tmp_path, {"index.html": "mine"})
    with pytest.raises(OutputError, match="holds other files"):
        file_notice(tmp_path)


def test_a_run_with_no_logs_is_an_error_and_not_a_quiet_success(tmp_path):
    with pytest.raises(SharingError, match="no log"):
        mail([], Config(), tmp_path)


def test_two_runs_cannot_overlap(tmp_path):
    with open_archive(tmp_path), pytest.raises(OutputError, match="Another run"):
        file_notice(tmp_path)

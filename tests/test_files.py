import os

import pytest

from shvis_report.model.files import write_whole


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
@pytest.mark.parametrize("mode", [0o600, 0o666])
def test_a_file_keeps_its_permissions(tmp_path, mode):
    path = tmp_path / "shvis.toml"
    write_whole(path, "one", 0o600)
    assert path.stat().st_mode & 0o777 == 0o600
    path.chmod(mode)
    write_whole(path, "two\r\n")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"two\r\n", mode)


def test_a_full_disk_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full(_):
        raise OSError("No space left on device")

    write_whole(tmp_path / "note", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        write_whole(tmp_path / "note", "new")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"note": "old"}

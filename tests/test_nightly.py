import pytest
import tomlkit
import trustme

from shvis_report.commands import run as runner
from tests.delivery.mail_server import mail_server
from tests.sites import rows, run, write_home

NOW = ("--now", "2024-03-20T00:30")


@pytest.fixture
def inbox(folder, monkeypatch):
    monkeypatch.setenv("SHVIS_PASSPHRASE", "seven quite unrelated words make a passphrase")
    residents = {
        name: {"logs": write_home(folder / f"{name}.csv", days=16).name, "recipients": f"{name}@example.org"}
        for name in ("east", "west")
    }
    with mail_server(trustme.CA().issue_cert("127.0.0.1"), "none") as inbox:
        config = {"email": inbox.settings, "publish": {}, "residents": residents}
        (folder / "shvis.toml").write_text(tomlkit.dumps(config))
        yield inbox


def test_every_configured_step_runs_on_one_analysis_of_each_resident(inbox, folder, monkeypatch):
    analysed, report_on = [], runner.report_on
    monkeypatch.setattr(runner, "report_on", lambda *given: analysed.append(given[0].id) or report_on(*given))
    run("nightly", *NOW)
    assert analysed == ["east", "west"]
    assert len(rows(folder / "site/data/residents.csv")) == len(inbox.received) == 2
    assert (folder / "published/lock.json").is_file()
    run("nightly", *NOW)
    assert len(inbox.received) == 2


def test_what_is_not_configured_is_left_out(folder):
    (folder / "shvis.toml").write_text(f"residents.east.logs = '{write_home(folder / 'east.csv', days=3)}'")
    run("nightly", *NOW)
    assert sorted(path.name for path in folder.iterdir()) == ["east.csv", "shvis.toml", "site"]


@pytest.mark.parametrize(
    ("blocked", "step"), [("site", "build"), ("archive", "email"), ("published", "publish")]
)
def test_a_step_that_fails_stops_no_other(inbox, folder, blocked, step):
    (folder / blocked).write_text("A file where the folder should be")
    assert f"The {step} step failed" in run("nightly", *NOW, status=1)
    done = {name for name in ("site", "archive", "published") if (folder / name / "index.html").is_file()}
    assert done == {"site", "archive", "published"} - {blocked}
    assert len(inbox.received) == (0 if step == "email" else 2)


def test_a_broken_page_template_does_not_stop_the_mail(inbox, folder):
    (folder / "look").mkdir()
    (folder / "look/day.html").write_text("{{ no_such_name }}")
    (folder / "shvis.toml").write_text("templates = 'look'\n" + (folder / "shvis.toml").read_text())
    assert "no_such_name" in run("nightly", *NOW, status=1)
    assert len(inbox.received) == 2
    assert not (folder / "site/index.html").exists()


def test_a_fault_of_ours_in_one_home_is_told_to_its_carers_and_stops_no_other(inbox, folder, monkeypatch):
    report_on = runner.report_on
    monkeypatch.setattr(
        runner, "report_on", lambda *given: report_on(*given) if given[0].id == "east" else 1 / 0
    )
    assert "A fault in shvis-report: ZeroDivisionError" in run("nightly", *NOW, status=1)
    attention = {row["id"]: row["attention"] for row in rows(folder / "site/data/residents.csv")}
    assert attention["west"] == "check" != attention["east"]
    assert "could not be read" in inbox.subjects_to("west@example.org")[0]
    assert "could not be read" not in inbox.subjects_to("east@example.org")[0]


def test_a_fault_in_writing_one_homes_mail_stops_no_others(inbox, folder):
    (folder / "look/email").mkdir(parents=True)
    (folder / "look/email/summary.txt").write_text(
        "{{ 1 // (letter.name == 'east' or 'not' in letter.subject) }}"
    )
    (folder / "shvis.toml").write_text("templates = 'look'\n" + (folder / "shvis.toml").read_text())
    assert "ZeroDivisionError" in run("nightly", *NOW, status=1)
    assert "could not be read" in inbox.subjects_to("west@example.org")[0]
    assert "could not be read" not in inbox.subjects_to("east@example.org")[0]

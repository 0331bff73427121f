from datetime import date

import pytest
import trustme

from shvis_report.delivery.mailing import mail
from shvis_report.delivery.single_file import single_file
from shvis_report.delivery.smtp import Postbox
from shvis_report.errors import SharingError
from shvis_report.model.settings import Config, Email
from shvis_report.model.unread import Unread
from shvis_report.rendering.mail import message
from tests.delivery.homes import SOON_AFTER, report_for
from tests.delivery.mail_server import PASSWORD, mail_server

ONE, TWO, THREE = "one@example.org", "two@example.org", "three@example.org"
FLAT_WEEK = "1 unusual day: Simulated flat, 7–13 April 2025"
COTTAGE_WEEK = "Nothing unusual: Simulated cottage, 7–13 April 2025"
AUTHORITY = trustme.CA()
CERTIFICATE = AUTHORITY.issue_cert("127.0.0.1")


@pytest.fixture(autouse=True)
def surroundings(tmp_path, monkeypatch):
    AUTHORITY.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    monkeypatch.setenv("SHVIS_SMTP_PASSWORD", PASSWORD)
    # Drawing is slow, and test_message.py covers it.
    monkeypatch.setattr(message, "draw", lambda letter: [b"picture" for _ in letter.pictures])


@pytest.fixture
def inbox():
    with mail_server(CERTIFICATE) as inbox:
        yield inbox


@pytest.fixture
def run(tmp_path):
    def run(inbox, flat=None, email=None, reports=None, **options):
        residents = {"flat": {"recipients": [ONE, TWO]} | (flat or {}), "cottage": {"recipients": [THREE]}}
        config = Config.model_validate({"email": inbox.settings | (email or {}), "residents": residents})
        reports = reports or [report_for(home, config) for home in residents]
        return mail(reports, config, tmp_path / "archive", **{"send": True, "today": SOON_AFTER} | options)

    return run


@pytest.mark.parametrize("security", ["starttls", "tls", "none"])
def test_each_recipient_gets_only_their_residents_summary(run, security):
    with mail_server(CERTIFICATE, security) as inbox:
        results = run(inbox)
    assert [(to, each["To"], each["Subject"]) for to, each in inbox.received] == [
        ([ONE], ONE, FLAT_WEEK),
        ([TWO], TWO, FLAT_WEEK),
        ([THREE], THREE, COTTAGE_WEEK),
    ]
    assert [(result.sent, result.problems) for result in results] == [([ONE, TWO], []), ([THREE], [])]
    words = inbox.received[2][1].get_body("html").get_content()
    assert "Simulated flat" not in words and ONE not in words


def test_nothing_is_sent_unless_asked_and_a_preview_is_not_owed_later(run, inbox):
    flat, _ = run(inbox, send=False, last=date(2025, 4, 6))
    assert flat.eml.exists() and not inbox.received
    run(inbox)
    assert inbox.subjects_to(ONE) == [FLAT_WEEK]


def test_a_second_run_sends_only_to_someone_new(run, inbox):
    run(inbox)
    flat, _ = run(inbox, flat={"recipients": ["Carer <ONE@example.org>", "four@example.org"]})
    assert (flat.new, flat.sent, flat.already_sent) == (False, ["four@example.org"], ["ONE@example.org"])
    assert len(inbox.received) == 4


def test_changed_content_is_sent_as_a_new_revision(run, inbox):
    run(inbox)
    flat, cottage = run(inbox, flat={"notes": {"2025-04-10": "Taken at the surgery."}})
    assert (flat.eml.parent.name, flat.sent, cottage.sent) == ("2", [ONE, TWO], [])
    assert "Note: Taken at the surgery." in inbox.received[-1][1].get_body("plain").get_content()


@pytest.mark.parametrize(("fault", "words"), [("refuse", "550 No such mailbox"), ("drop", "dropped")])
def test_a_failure_is_reported_stops_nobody_else_and_is_made_good(run, inbox, tmp_path, fault, words):
    getattr(inbox, fault).add(ONE)
    flat, cottage = run(inbox)
    assert (flat.sent, cottage.sent) == ([TWO], [THREE])
    assert len(flat.problems) == 1 and ONE in flat.problems[0] and words in flat.problems[0]
    assert f"Not delivered to {ONE}" in (tmp_path / "archive/index.html").read_text()

    getattr(inbox, fault).clear()
    assert [(result.sent, result.problems) for result in run(inbox)] == [([ONE], []), ([], [])]


def test_a_week_that_failed_is_sent_with_the_next(run, inbox):
    inbox.refuse.add(ONE)
    run(inbox, last=date(2025, 4, 6))
    inbox.refuse.clear()
    run(inbox)
    run(inbox)
    assert [subject.split(", ")[-1] for subject in inbox.subjects_to(ONE)] == [
        "7–13 April 2025",
        "31 March – 6 April 2025",
    ]
    assert len(inbox.subjects_to(TWO)) == 2


def test_a_message_accepted_before_a_rude_goodbye_is_not_sent_again(run, inbox):
    inbox.drop_at_quit = True
    assert not run(inbox)[0].problems
    run(inbox)
    assert len(inbox.received) == 3


@pytest.mark.parametrize(
    "certificate",
    [trustme.CA().issue_cert("127.0.0.1"), AUTHORITY.issue_cert("other.example.org")],
    ids=["unknown authority", "wrong name"],
)
@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_a_bad_certificate_gets_neither_password_nor_mail(run, certificate, security):
    with mail_server(certificate, security) as inbox:
        flat, _ = run(inbox)
    assert (inbox.logins, inbox.received) == (0, [])
    assert "cannot be trusted" in flat.problems[0] and flat.eml.exists()


def test_a_server_without_starttls_gets_nothing(run):
    with mail_server(CERTIFICATE, "none") as inbox:
        flat, _ = run(inbox, email={"security": "starttls"})
    assert "STARTTLS" in flat.problems[0] and not inbox.received


def test_a_wrong_password_is_tried_only_a_few_times(run, inbox, monkeypatch):
    monkeypatch.setenv("SHVIS_SMTP_PASSWORD", "wrong")
    flat, cottage = run(inbox, flat={"recipients": [f"{number}@example.org" for number in range(9)]})
    assert (len(flat.problems), inbox.logins) == (9, 3)
    assert "refused the login" in cottage.problems[0]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"host": None}, "set host and sender"),
        ({"sender": "nobody"}, "not one email address"),
        ({"security": "none", "host": "mail.invalid"}, "on this machine"),
        ({"username": "reports"}, "SHVIS_SMTP_PASSWORD"),
    ],
)
def test_unusable_settings_are_refused_before_any_connection(monkeypatch, settings, words):
    monkeypatch.delenv("SHVIS_SMTP_PASSWORD")
    with pytest.raises(SharingError, match=words):
        Postbox(Email(**{"host": "127.0.0.1", "sender": "reports@example.org"} | settings))


@pytest.mark.parametrize("bad", ["", "carer", "a@", f"{TWO}, {THREE}", f"{TWO}\nBcc: {THREE}", "<@>"])
def test_a_mistyped_address_stops_nobody_else(run, inbox, bad):
    flat, _ = run(inbox, flat={"recipients": [bad, ONE]})
    assert flat.sent == [ONE] and "not one email address" in flat.problems[0]


@pytest.mark.parametrize(
    "name",
    ["Flat 2\r\nBcc: spy@example.org", "Flat\u2028Bcc: x", "=?utf-8?q?Flat=0D=0ABcc:_spy@example.org?="],
)
def test_a_newline_in_a_name_adds_no_header(run, inbox, name):
    run(inbox, flat={"name": name})
    recipients, received = inbox.received[0]
    assert (recipients, received["Bcc"]) == ([ONE], None)
    shown = received["Subject"].replace("\N{WORD JOINER}", "")
    assert shown == f"1 unusual day: {' '.join(name.split())}, 7–13 April 2025"


def test_a_silent_home_is_announced_each_day_although_its_last_week_was_sent(run, inbox):
    for day in (14, 15, 16, 16, 17):
        run(inbox, today=date(2025, 4, day))
    notice = "Nothing recorded since 13 April 2025: Simulated cottage"
    assert inbox.subjects_to(THREE) == [COTTAGE_WEEK, notice, notice]


def test_a_log_that_failed_is_announced_without_its_cause(run, inbox):
    reports = [Unread("flat", "Flat 2", "/private/flat.csv is empty."), report_for("cottage")]
    flat, cottage = run(inbox, reports=reports)
    assert (flat.problems, cottage.sent) == (["/private/flat.csv is empty."], [THREE])
    assert inbox.subjects_to(ONE) == ["No summary, the record could not be read: Flat 2"]
    assert b"private" not in flat.eml.read_bytes()


def test_a_shared_log_that_failed_is_announced_to_each_persons_carers(inbox, tmp_path):
    residents = {"House-R1": {"recipients": [ONE]}, "house-2": {"recipients": [TWO], "logs": ["2.csv"]}}
    config = Config.model_validate({"email": inbox.settings, "residents": residents})
    mail([Unread("house", "House", "Empty.")], config, tmp_path / "archive", send=True)
    assert [(to, each["Subject"]) for to, each in inbox.received] == [
        ([ONE], "No summary, the record could not be read: House-R1")
    ]


def test_recipients_under_a_mistyped_id_are_reported(inbox, tmp_path):
    config = Config.model_validate({"email": inbox.settings, "residents": {"falt": {"recipients": [ONE]}}})
    (flat,) = mail([report_for("flat")], config, tmp_path / "archive", send=True)
    assert "Those of falt belong to no resident" in flat.problems[0]


def test_an_undelivered_notice_is_dropped_once_it_is_no_longer_true(run, inbox):
    inbox.refuse.add(ONE)
    run(inbox, reports=[Unread("flat", "Flat 2", "Empty.")])
    inbox.refuse.clear()
    run(inbox)
    assert inbox.subjects_to(ONE) == [FLAT_WEEK]


def test_the_export_arrives_byte_for_byte(run, inbox):
    run(inbox, email={"attach_export": True})
    (attachment,) = inbox.received[0][1].iter_attachments()
    assert attachment.get_filename() == "flat.html"
    assert attachment.get_content() == single_file(report_for("flat"), Config()).html


def test_a_period_that_ends_before_it_starts_is_refused(run, inbox):
    with pytest.raises(SharingError, match="is after"):
        run(inbox, first=date(2025, 4, 2), last=date(2025, 4, 1))

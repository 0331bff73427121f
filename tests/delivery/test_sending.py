"""Mail handed to a real server, which sometimes misbehaves."""

import shutil
from pathlib import Path

import pytest
import trustme

from shvis_report.delivery.smtp import Postbox
from shvis_report.errors import SharingError
from shvis_report.model.settings import Email
from shvis_report.rendering.mail.address import parse_address
from tests.delivery.homes import MORNING, archived, configure, html, mail
from tests.delivery.mail_server import AUTHORITY, CERTIFICATE, mail_server
from tests.sites import run

ONE, TWO, THREE = "one@example.org", "two@example.org", "three@example.org"


def flat(inbox, *recipients, email=None, **own):
    configure({"flat": {"recipients": recipients or [ONE, TWO]} | own}, email=inbox.settings | (email or {}))


@pytest.mark.parametrize("security", ["starttls", "tls", "none"])
def test_each_recipient_gets_only_their_residents_summary(trusting, security):
    with mail_server(CERTIFICATE, security) as inbox:
        configure({"flat": {"recipients": [ONE, TWO]}, "lodge": {"recipients": THREE}}, email=inbox.settings)
        mail("--send")
    assert [(to, each["To"], each["Subject"].split(" – ")[-1]) for to, each in inbox.received] == [
        ([ONE], ONE, "Flat, Mon 14 Apr at 06:30"),
        ([TWO], TWO, "Flat, Mon 14 Apr at 06:30"),
        ([THREE], THREE, "Lodge, Mon 14 Apr at 06:30"),
    ]
    assert "Flat" not in html(inbox.to(THREE)[0]) and ONE not in html(inbox.to(TWO)[0])


def test_a_second_run_sends_only_to_someone_new(inbox):
    flat(inbox)
    mail("--send")
    flat(inbox, "Carer <ONE@example.org>", THREE)
    assert "Already sent to ONE@example.org" in mail("--send")
    assert inbox.asked_for == [ONE, TWO, THREE]


@pytest.mark.parametrize(("fault", "words"), [("defer", "452 Mailbox full"), ("drop", "dropped")])
def test_a_passing_failure_stops_nobody_else_and_is_made_good(inbox, fault, words):
    flat(inbox)
    getattr(inbox, fault).add(ONE)
    assert words in mail("--send", status=1)
    assert f"Not delivered to {ONE}" in Path("archive/index.html").read_text()
    getattr(inbox, fault).clear()
    mail("--send")
    assert [to for to, _ in inbox.received] == [[TWO], [ONE]]


def test_a_refusal_is_final_for_that_message_until_it_is_withdrawn(inbox):
    flat(inbox, ONE)
    inbox.refuse.add(ONE)
    assert "550 No such mailbox" in mail("--send", status=1)
    assert f"Already refused for {ONE}" in mail("--send", now="2025-04-14T07:00")
    assert inbox.asked_for == [ONE]
    assert f"Refused for {ONE}" in Path("archive/index.html").read_text()

    inbox.refuse.clear()
    shutil.rmtree(*Path("archive").rglob("refused"))
    mail("--send")
    assert len(inbox.received) == 1


@pytest.mark.parametrize("fault", ["defer", "refuse"])
def test_a_recovered_mailbox_gets_todays_summary_and_no_backlog(inbox, fault):
    flat(inbox, ONE)
    getattr(inbox, fault).add(ONE)
    for day in (12, 13):
        mail("--send", now=f"2025-04-{day}T06:30", status=1)
    getattr(inbox, fault).clear()
    mail("--send")
    mail("--send")
    assert [subject.split(", ")[-1] for subject in inbox.subjects_to(ONE)] == ["Mon 14 Apr at 06:30"]


def test_a_message_accepted_before_a_rude_goodbye_is_not_sent_again(inbox):
    flat(inbox, ONE)
    inbox.drop_at_quit = True
    mail("--send")
    mail("--send")
    assert len(inbox.received) == 1


@pytest.mark.parametrize(
    ("certificate", "security"),
    [(trustme.CA().issue_cert("127.0.0.1"), "starttls"), (AUTHORITY.issue_cert("other.example.org"), "tls")],
    ids=["unknown authority", "wrong name"],
)
def test_a_bad_certificate_gets_neither_password_nor_mail(trusting, certificate, security):
    with mail_server(certificate, security) as inbox:
        flat(inbox)
        assert "cannot be trusted" in mail("--send", status=1)
    assert (inbox.logins, inbox.received, len(archived())) == (0, [], 1)


def test_a_server_without_starttls_gets_nothing(trusting):
    with mail_server(CERTIFICATE, "none") as inbox:
        flat(inbox, email={"security": "starttls"})
        assert "STARTTLS" in mail("--send", status=1)
    assert not inbox.received


def test_a_wrong_password_is_tried_a_few_times_and_is_no_refusal(inbox, monkeypatch):
    flat(inbox, *(f"{number}@example.org" for number in range(9)))
    with monkeypatch.context() as patch:
        patch.setenv("SHVIS_SMTP_PASSWORD", "wrong")
        assert mail("--send", status=1).count("refused the login") == 9
    assert inbox.logins == 3
    mail("--send")
    assert len(inbox.received) == 9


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
    monkeypatch.delenv("SHVIS_SMTP_PASSWORD", raising=False)
    with pytest.raises(SharingError, match=words):
        Postbox(Email(**{"host": "127.0.0.1", "sender": "reports@example.org"} | settings))


@pytest.mark.parametrize(
    ("typed", "name", "mailbox"),
    [
        ("Dr. on call <a@example.org>", "Dr. on call", "a@example.org"),
        ("Nurse, Ward 3 (nights) < a@example.org >", "Nurse, Ward 3 (nights)", "a@example.org"),
        ('"Ward, North" <a+north@example.org>', "Ward, North", "a+north@example.org"),
        ("a@example.org <a@example.org>", "a@example.org", "a@example.org"),
        ("Büro <a@bücher.example>", "Büro", "a@xn--bcher-kva.example"),
        (" a@Straße.example ", "", "a@xn--strae-oqa.example"),
        ("büro@example.org", "", "büro@example.org"),
    ],
)
def test_addresses_are_read_as_people_type_them(typed, name, mailbox):
    address = parse_address(typed)
    assert (address.display_name, address.addr_spec) == (name, mailbox)


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "carer",
        "a@",
        "<@>",
        f"{TWO}, {THREE}",
        f"{TWO}, Ward <{THREE}>",
        f"{TWO} Ward <{THREE}>",
        f"{TWO}\nBcc: {THREE}",
    ],
)
def test_anything_but_one_address_is_refused(typed):
    with pytest.raises(SharingError, match="not one email address"):
        parse_address(typed)


def test_awkward_addresses_are_delivered_and_a_mistyped_one_stops_none(inbox):
    typed = ["carer", "Dr. on call <a@example.org>", "Büro, Süd <b@bücher.example>", "büro@example.org"]
    flat(inbox, *typed, email={"sender": "St. Anne's <reports@bücher.example>"})
    assert "'carer' is not one email address" in mail("--send", status=1)
    assert inbox.asked_for == ["a@example.org", "b@xn--bcher-kva.example", "büro@example.org"]
    names = [message["To"].addresses[0].display_name for _, message in inbox.received]
    assert names == ["Dr. on call", "Büro, Süd", ""]


@pytest.mark.parametrize(
    "name", ["Flat 2\r\nBcc: x@example.org", "Flat\u2028Bcc: x", "=?utf-8?q?Flat=0D=0ABcc:_x@example.org?="]
)
def test_a_newline_in_a_name_adds_no_header(inbox, name):
    flat(inbox, ONE, name=name)
    mail("--send")
    ((recipients, received),) = inbox.received
    assert (recipients, received["Bcc"]) == ([ONE], None)
    assert " ".join(name.split()) in received["Subject"].replace("\N{WORD JOINER}", "")


def test_recipients_under_a_mistyped_id_are_reported(inbox):
    configure({"flat": {}, "falt": {"logs": [], "recipients": [ONE]}}, email=inbox.settings)
    assert "The recipients of falt belong to no resident" in mail("--send", status=1)


def test_the_export_arrives_byte_for_byte(inbox):
    flat(inbox, ONE, email={"attach_export": True})
    mail("--send")
    run("export", "--now", MORNING)
    (attachment,) = inbox.to(ONE)[0].iter_attachments()
    assert attachment.get_filename() == "flat.html"
    assert attachment.get_payload(decode=True) == Path("export/flat.html").read_bytes()

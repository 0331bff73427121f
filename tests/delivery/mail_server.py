"""A real SMTP server on loopback, with TLS and a login, that can be told to misbehave."""

import email
import email.policy
import socket
import ssl
from contextlib import contextmanager

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

USERNAME, PASSWORD = "reports", "a password for tests"
AUTHORITY = trustme.CA()
CERTIFICATE = AUTHORITY.issue_cert("127.0.0.1")


class Inbox:
    def __init__(self):
        self.received = []  # envelope recipients, message
        self.refuse, self.defer, self.drop = set(), set(), set()
        self.asked_for = []
        self.drop_at_quit = False
        self.logins = 0

    def to(self, address):
        return [message for recipients, message in self.received if address in recipients]

    def subjects_to(self, address):
        return [message["Subject"] for message in self.to(address)]

    def authenticate(self, server, session, envelope, mechanism, given):
        self.logins += mechanism == "PLAIN"
        right = (given.login.decode(), given.password.decode()) == (USERNAME, PASSWORD)
        return AuthResult(success=right, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        self.asked_for.append(address)
        if address in self.defer:
            return "452 Mailbox full"
        if address in self.refuse:
            return "550 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.drop & set(envelope.rcpt_tos):
            server.transport.abort()
            return "421 Never heard"
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.received.append((envelope.rcpt_tos, message))
        return "250 OK"

    async def handle_QUIT(self, server, session, envelope):
        return "421 Going down" if self.drop_at_quit else "221 Bye"


@contextmanager
def mail_server(certificate, security="starttls"):
    """Yield the inbox, whose `settings` are the [email] table that reaches it."""
    inbox = Inbox()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    certificate.configure_cert(context)
    options = {
        "starttls": {"tls_context": context, "require_starttls": True, "auth_required": True},
        "tls": {"ssl_context": context, "auth_require_tls": False},
        "none": {},
    }[security]
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    controller = Controller(inbox, "127.0.0.1", port, authenticator=inbox.authenticate, **options)
    inbox.settings = {
        "host": "127.0.0.1",
        "port": port,
        "security": security,
        "sender": "reports@example.org",
    }
    if security != "none":
        inbox.settings["username"] = USERNAME
    controller.start()
    try:
        yield inbox
    finally:
        controller.stop()

"""Hand messages to the configured mail server."""

import ipaddress
import os
import smtplib
import ssl
from contextlib import closing, suppress
from email.headerregistry import Address
from email.message import EmailMessage
from functools import cached_property

from shvis_report.errors import SharingError
from shvis_report.model.settings import Email
from shvis_report.rendering.mail.address import parse_address

PASSWORD_VARIABLE = "SHVIS_SMTP_PASSWORD"
TIMEOUT_SECONDS = 60
# More would hold up a run for hours on a dead server, or get an account with a wrong password locked.
MOST_FAILED_CONNECTIONS = 3
_LOG_IN_FIRST = 530


class RefusedError(SharingError):
    """The server will never take this message for this recipient."""


class Postbox:
    """Checks the settings at once. Each message has its own connection, so a dropped one costs one."""

    def __init__(self, settings: Email) -> None:
        if not (settings.host and settings.sender):
            raise SharingError("To send, set host and sender under [email] in shvis.toml.")
        if settings.security == "none" and not _is_loopback(settings.host):
            raise SharingError('email.security = "none" is only for a mail server on this machine.')
        self.password = os.environ.get(PASSWORD_VARIABLE, "")
        if settings.username and not self.password:
            raise SharingError(f"Set {PASSWORD_VARIABLE} to the password of {settings.username}.")
        self.settings, self.host, self.sender = settings, settings.host, parse_address(settings.sender)
        self.failed_connections: list[str] = []

    @cached_property
    def context(self) -> ssl.SSLContext:
        """Loading the authorities is slow, and most runs between summaries send nothing."""
        return ssl.create_default_context()

    def send(self, message: EmailMessage, recipient: Address) -> None:
        """Return once the server has accepted the message."""
        if len(self.failed_connections) >= MOST_FAILED_CONNECTIONS:
            raise SharingError(self.failed_connections[-1])
        try:
            server = self._connect()
        except (OSError, UnicodeError) as error:
            self.failed_connections.append(self._explain(error))
            raise SharingError(self.failed_connections[-1]) from error
        self.failed_connections.clear()

        for header, address in (("From", self.sender), ("To", recipient)):
            del message[header]
            message[header] = address
        with closing(server):
            try:
                server.send_message(message, self.sender.addr_spec, [recipient.addr_spec])
            except OSError as error:
                raise (RefusedError if _is_final(error) else SharingError)(self._explain(error)) from error
            with suppress(OSError):  # the message has been accepted, however the server parts
                server.quit()

    def _connect(self) -> smtplib.SMTP:
        settings, context = self.settings, self.context
        server: smtplib.SMTP
        if settings.security == "tls":
            port = settings.port if "port" in settings.model_fields_set else smtplib.SMTP_SSL_PORT
            server = smtplib.SMTP_SSL(self.host, port, timeout=TIMEOUT_SECONDS, context=context)
        else:
            server = smtplib.SMTP(self.host, settings.port, timeout=TIMEOUT_SECONDS)
        try:
            if settings.security == "starttls":
                server.starttls(context=context)
            if settings.username:
                server.login(settings.username, self.password)
        except BaseException:
            server.close()
            raise
        return server

    def _explain(self, error: Exception) -> str:
        match error:
            case ssl.SSLCertVerificationError():
                return f"The certificate of {self.host} cannot be trusted: {error.verify_message}."
            case smtplib.SMTPAuthenticationError():
                return f"{self.host} refused the login. Check email.username and {PASSWORD_VARIABLE}."
            case smtplib.SMTPRecipientsRefused():
                return f"{self.host} refused the address: {_reply(*next(iter(error.recipients.values())))}"
            case smtplib.SMTPResponseException():
                return f"{self.host} answered: {_reply(error.smtp_code, error.smtp_error)}"
            case smtplib.SMTPServerDisconnected():
                return f"{self.host} dropped the connection."
            case UnicodeError():
                return f"email.host, email.username or {PASSWORD_VARIABLE} has a character that SMTP lacks."
        return f"Could not send through {self.host}: {error}"


def _is_final(error: OSError) -> bool:
    """A 5xx reply about the recipient or the message. One about the login or the sender can be put right."""
    match error:
        case smtplib.SMTPRecipientsRefused():
            ((code, _),) = error.recipients.values()
        case smtplib.SMTPDataError():
            code = error.smtp_code
        case _:
            return isinstance(error, smtplib.SMTPNotSupportedError)  # a mailbox that it cannot spell
    return 500 <= code < 600 and code != _LOG_IN_FIRST


def _reply(code: int, words: bytes | str) -> str:
    return f"{code} {words.decode(errors='replace') if isinstance(words, bytes) else words}"


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"

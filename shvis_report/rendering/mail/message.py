"""A letter as plain text, as HTML, and as a standard email."""

import email.policy
import hashlib
import quopri
from base64 import b64encode
from dataclasses import dataclass
from datetime import datetime
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import format_datetime
from functools import cached_property

from shvis_report.rendering.mail.address import CONTROL, header_text, parse_address
from shvis_report.rendering.mail.letter import Letter
from shvis_report.rendering.pages.frame import Frame

POLICY = email.policy.SMTP.clone(cte_type="7bit")
MOST_HTML_BYTES = 75_000  # as encoded; Gmail clips at about 102 kB
_MOST_ITEMS = (200, 100, 60, 40, 25, 15, 8, 3, 1, 0)  # in each list, tried in turn
_NO_SENDER = Address("shvis-report", "shvis-report", "localhost")


@dataclass(frozen=True)
class Message:
    letter: Letter
    frame: Frame

    @cached_property
    def text(self) -> str:
        return self.frame.render("email/summary.txt", letter=self.letter)

    @cached_property
    def png(self) -> bytes | None:
        """The letter's one picture, sharp on a phone's screen."""
        picture = next((part.picture for part in self.letter.sections if part.picture), None)
        if not picture:
            return None
        import vl_convert  # here, since it hangs in a process that is forked after its first use

        # It aborts the whole process on text that XML cannot hold.
        return vl_convert.svg_to_png(CONTROL.sub(" ", picture.svg), scale=3)

    def page(self) -> str:
        """For the archive: nothing is left out, and the picture is inside it."""
        picture = f"data:image/png;base64,{b64encode(self.png or b'').decode()}"
        return self._html(picture, most=None, archived=True)

    def email(self, identity: str, export: tuple[str, str] | None = None) -> EmailMessage:
        """All but the recipient. `identity` is its place in the archive; `export` a file's name and text."""
        letter, sender = self.letter, self.frame.config.email.sender
        # Nothing is random, so that the same input at the same time gives the same bytes.
        unique = hashlib.sha256(f"{sender} {identity} {self.text}".encode()).hexdigest()[:32]
        message = EmailMessage(POLICY)
        message["Subject"] = header_text(letter.subject)
        message["From"] = parse_address(sender) if sender else _NO_SENDER
        message["Date"] = format_datetime(in_zone(letter.as_of))
        message["Message-ID"] = f"<{unique}@shvis-report.invalid>"
        message["Auto-Submitted"] = "auto-generated"
        message.set_content(self.text, cte="quoted-printable")

        picture = f"chart.{unique}@shvis-report.invalid"
        message.add_alternative(
            self._unclipped_html(f"cid:{picture}"), subtype="html", cte="quoted-printable"
        )
        if self.png:
            *_, html = message.iter_parts()
            html.add_related(
                self.png, "image", "png", cid=f"<{picture}>", filename="chart.png", disposition="inline"
            )
        if export:
            # As bytes, because mail rewrites the line ends of text, and the page's policy hashes its code.
            name, page = export
            message.add_attachment(page.encode(), "text", "html", filename=name, params={"charset": "utf-8"})
        for number, part in enumerate(message.walk()):
            if part.is_multipart():
                part.set_boundary(f"=_{number}_{unique}")
        return message

    def _unclipped_html(self, picture: str) -> str:
        """With as many entries in each list as a mail program will show."""
        for most in _MOST_ITEMS:
            html = self._html(picture, most, archived=False)
            if len(quopri.encodestring(html.encode())) <= MOST_HTML_BYTES:
                break
        return html

    def _html(self, picture: str, most: int | None, archived: bool) -> str:
        parts = {"letter": self.letter, "picture": picture, "most": most, "archived": archived}
        return self.frame.render("email/summary.html", **parts)


def in_zone(moment: datetime) -> datetime:
    """A home in no known zone is taken to be in this machine's."""
    return moment if moment.tzinfo else moment.astimezone()

"""A letter as plain text, as HTML, and as a standard email."""

import email.policy
import quopri
import re
from base64 import b64encode
from collections.abc import Sequence
from datetime import datetime
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid
from typing import Any
from uuid import uuid4

from shvis_report.errors import SharingError
from shvis_report.judging.summary import Day
from shvis_report.rendering.charts.period import WIDTH
from shvis_report.rendering.mail.letter import Letter
from shvis_report.rendering.pages.frame import Frame

POLICY = email.policy.SMTP.clone(cte_type="7bit")
MOST_HTML_BYTES = 75_000  # as encoded; Gmail clips at about 102 kB
MOST_DAYS_IN_STRIP = 35
PICTURE_PIXELS = 1120  # twice the width at which one is shown
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]")
NO_SENDER = Address("shvis-report", "shvis-report", "localhost")


def parse_address(text: str) -> Address:
    """One mailbox, with or without a name before it."""
    try:
        header = POLICY.header_store_parse("To", text.strip())[1]
        (address,) = header.addresses
        if address.domain and not header.defects:
            return address  # type: ignore[no-any-return]
    except (ValueError, IndexError, AttributeError):  # the parser raises all three on bad input
        pass
    raise SharingError(f"{text!r} is not one email address.")


def as_text(letter: Letter, frame: Frame) -> str:
    return _render("email/summary.txt", letter, frame)


def as_html(letter: Letter, frame: Frame, sources: Sequence[str]) -> str:
    """The HTML part, with as many entries in each list as a mail client will show."""
    for most in (40, 20, 10, 3, 0):
        bare = _render("email/summary.html", letter, frame, sources=[""] * len(sources), most=most)
        if len(quopri.encodestring(bare.encode())) <= MOST_HTML_BYTES:
            break
    return _render("email/summary.html", letter, frame, sources=sources, most=most)


def _render(template: str, letter: Letter, frame: Frame, **more: object) -> str:
    days = letter.summary.days if letter.summary else ()
    return frame.render(
        template,
        letter=letter,
        summary=letter.summary,
        gravest_first=sorted((day for day in days if day.needs_attention), key=_gravity, reverse=True),
        remarks=[day for day in days if _has_remark(day)],
        strip=days if len(days) <= MOST_DAYS_IN_STRIP else (),
        **more,
    )


def _has_remark(day: Day) -> bool:
    """A day with nothing recorded is already among the gaps."""
    return not day.needs_attention and bool(day.note or (day.context and day.status != "no_data"))


def _gravity(day: Day) -> float:
    return max((finding.evidence for finding in day.findings), default=0)


def draw(letter: Letter) -> list[bytes]:
    """The letter's charts as PNGs, sharp on a phone's screen."""
    import vl_convert  # here, since it hangs in a process that is forked after its first use

    specs = [_drawable(picture.spec) for picture in letter.pictures]
    return [
        vl_convert.vegalite_to_png(spec, scale=PICTURE_PIXELS / WIDTH, allowed_base_urls=[]) for spec in specs
    ]


def _drawable(value: Any) -> Any:
    """vl-convert aborts the whole process on text that XML cannot hold."""
    if isinstance(value, dict):
        return {key: _drawable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_drawable(item) for item in value]
    return _CONTROL.sub(" ", value) if isinstance(value, str) else value


def as_page(letter: Letter, frame: Frame, pngs: Sequence[bytes]) -> str:
    """The HTML with its pictures inside it, for a browser."""
    return as_html(letter, frame, [f"data:image/png;base64,{b64encode(png).decode()}" for png in pngs])


def as_email(
    letter: Letter, frame: Frame, pngs: Sequence[bytes], export: str | None, sender: Address
) -> EmailMessage:
    """The whole message, but for its recipient."""
    message = EmailMessage(POLICY)
    message["Subject"] = _header_text(letter.subject)
    message["From"] = sender
    message["Date"] = format_datetime(datetime.now().astimezone())
    message["Message-ID"] = make_msgid(domain="shvis-report.invalid")
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(as_text(letter, frame), cte="quoted-printable")

    ids = [f"{uuid4().hex}@shvis-report.invalid" for _ in pngs]
    html = as_html(letter, frame, [f"cid:{cid}" for cid in ids])
    message.add_alternative(html, subtype="html", cte="quoted-printable")
    *_, html_part = message.iter_parts()
    for number, (cid, png) in enumerate(zip(ids, pngs, strict=True), start=1):
        name = f"chart-{number}.png"
        html_part.add_related(png, "image", "png", cid=f"<{cid}>", filename=name, disposition="inline")
    if export:
        # As bytes, because mail rewrites the line ends of text, and the page's policy hashes its code.
        name = f"{letter.resident_id}.html"
        message.add_attachment(export.encode(), "text", "html", filename=name, params={"charset": "utf-8"})
    return message


def _header_text(text: str) -> str:
    """One line, in which an invisible joiner keeps "=?" from being decoded as an encoded word."""
    return " ".join(_CONTROL.sub(" ", text).split()).replace("=?", "=\N{WORD JOINER}?")

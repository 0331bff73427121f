import email
import email.policy
import io
import re
from dataclasses import replace
from datetime import date, timedelta

import pandas as pd
import pytest
import vl_convert
from PIL import Image

from shvis_report.model.report import Finding
from shvis_report.model.settings import Config
from shvis_report.rendering.mail import message
from shvis_report.rendering.mail.letter import letter_about
from shvis_report.rendering.pages.frame import Frame
from tests.delivery.homes import FIRST, LAST, SOON_AFTER, analysed, intervals, report_for

FRAME = Frame(Config())


def text_about(report, first=None, last=None, today=SOON_AFTER):
    return message.as_text(letter_about(report, first, last, today), FRAME)


def test_the_email_is_standard_small_and_self_contained():
    letter = letter_about(report_for("flat"), None, None, SOON_AFTER)
    raw = message.as_email(letter, FRAME, message.draw(letter), None, message.NO_SENDER).as_bytes()
    assert raw.isascii() and max(map(len, raw.splitlines())) < 998
    parsed = email.message_from_bytes(raw, policy=email.policy.strict)
    parts = list(parsed.walk())
    assert [part.get_content_type() for part in parts] == [
        "multipart/alternative", "text/plain", "multipart/related", "text/html", "image/png", "image/png",
    ]  # fmt: skip
    html = parts[3].get_content()
    assert re.findall(r'<img src="cid:([^"]+)" alt="[^"]+"', html) == [
        p["Content-ID"][1:-1] for p in parts[4:]
    ]
    assert not re.search(r"https?:|url\(|<svg|<script|data:|flex|var\(", html)
    assert "No morning medication recorded" in html
    assert Image.open(io.BytesIO(parts[4].get_content())).width == 1120


def test_every_word_in_the_pictures_is_set_in_the_font_that_vl_convert_carries():
    for picture in letter_about(report_for("flat"), None, None, SOON_AFTER).pictures:
        fonts = re.findall(r'font-family="([^"]+)"', vl_convert.vegalite_to_svg(picture.spec))
        assert set(fonts) == {"Liberation Sans"}


def test_an_unusual_week_leads_with_its_verdict_and_then_its_days():
    lines = text_about(report_for("flat")).splitlines()
    assert lines[:4] == ["1 unusual day.", "Simulated flat, 7–13 April 2025", "", "Thursday 10 April 2025"]
    assert lines[4].startswith("- No morning medication recorded")


def test_a_calm_week_says_so_in_a_line():
    text = text_about(report_for("cottage"))
    assert text.startswith("Nothing unusual.\n")
    assert "GAPS" not in text and "CHANGES" not in text


@pytest.mark.parametrize(
    ("days_later", "period", "first_line"),
    [
        (2, {}, "Nothing unusual."),
        (3, {}, "Nothing recorded since 13 April 2025."),
        (3, {"first": date(2025, 4, 7)}, "Nothing recorded since 13 April 2025."),
        (3, {"last": LAST}, "Nothing unusual."),
        (30, {"first": date(2025, 5, 1), "last": date(2025, 5, 7)}, "Nothing recorded."),
    ],
)
def test_a_record_that_has_stopped_is_said_first(days_later, period, first_line):
    text = text_about(report_for("cottage"), today=LAST + timedelta(days_later), **period)
    assert text.splitlines()[0] == first_line


def test_gaps_and_the_ends_of_the_record_are_listed():
    table = intervals("cottage")
    report = analysed("cottage", table[~table["start"].between("2025-04-08 12:00", "2025-04-10 12:00")])
    text = text_about(report, FIRST - timedelta(1), LAST + timedelta(1))
    assert re.search(r"Nothing recorded from Tue 8 Apr at \d\d:\d\d to Thu 10 Apr at \d\d:\d\d\.", text)
    assert "The record begins on 3 March 2025." in text and "The record ends on 13 April 2025." in text
    assert "Nothing recorded from" not in text_about(report, last=date(2025, 4, 6))


def test_a_long_eventful_period_stays_small_and_keeps_its_gravest_day():
    days = pd.date_range("2024-04-01", LAST).date
    findings = {day: (Finding("count", "x", "é" * 400, 5, alarming=True),) * 5 for day in days}
    findings[days[100]] = (Finding("emergency", "fall", "A fall was recorded.", 50, alarming=True),)
    letter = letter_about(replace(report_for("flat"), findings=findings), days[0], LAST, SOON_AFTER)
    mail = message.as_email(letter, FRAME, [b""] * len(letter.pictures), None, message.NO_SENDER)
    assert len(mail.get_body("html").as_bytes()) < 80_000
    assert "A fall was recorded." in mail.get_body("html").get_content()
    assert re.search(r"And 3\d\d more days", mail.get_body("html").get_content())
    assert mail.get_body("plain").get_content().count("é" * 400) == 5 * (len(days) - 1)


def test_text_stays_text():
    typed = "<b>{{7*7}} & 'x'</b>"
    config = Config.model_validate({"residents": {"flat": {"name": typed, "notes": {LAST: typed}}}})
    letter = letter_about(report_for("flat", config), None, None, SOON_AFTER)
    assert message.as_text(letter, FRAME).count(typed) == 2
    page = message.as_page(letter, FRAME, [b""] * len(letter.pictures))
    assert page.count("&lt;b&gt;{{7*7}} &amp; &#39;x&#39;&lt;/b&gt;") == 3


def test_awkward_labels_can_be_drawn():
    report = report_for("cottage")
    names = report.activities["name"].replace({"Radio": "</text>&\x01\x0b\uffff'\"", "Lunch": "{{7*7}}"})
    report = replace(report, activities=report.activities.assign(name=names))
    assert all(png.startswith(b"\x89PNG") for png in message.draw(letter_about(report, None, None, LAST)))


def test_a_missed_dose_that_is_no_alarm_is_still_in_the_email():
    miss = Finding("missed_dose", "midday medication", "No midday medication recorded.", 2.6)
    letter = letter_about(replace(report_for("flat"), findings={LAST: (miss,)}), LAST, LAST, SOON_AFTER)
    assert miss.sentence in message.as_text(letter, FRAME)
    assert miss.sentence in message.as_html(letter, FRAME, [""] * len(letter.pictures))

"""What a letter says, and how it is put together."""

import io
import re
from dataclasses import replace
from datetime import date, datetime, timedelta
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

from shvis_report.demo.simulate import simulate
from shvis_report.model.assessment import Assessment, Reason
from shvis_report.model.settings import Config
from shvis_report.rendering.charts.palette import family_colour
from shvis_report.rendering.mail.digest import Member, digest_letter
from shvis_report.rendering.mail.message import Message
from shvis_report.rendering.pages.frame import Frame
from tests.browser.test_pages import AXE, VIOLATIONS
from tests.delivery.homes import FALL, MORNING, archived, configure, html, mail, plain, write_log
from tests.sites import contents, rows, run

pytestmark = pytest.mark.usefixtures("folder")
NINE = "2025-04-14T09:00"


def letter(*words, now=MORNING, top=None, **own):
    configure({"flat": own}, **top or {})
    mail(*words, now=now)
    return archived()[-1]


def test_it_leads_with_the_sites_own_level_and_headline():
    write_log("flat", FALL)
    message = letter(now=NINE, phone="01632 960 123")
    run("build", "--now", NINE)
    (resident,) = rows(Path("site/data/residents.csv"))
    assert message["Subject"] == f"Urgent: {resident['headline']} – Flat, Mon 14 Apr at 09:00"
    assert plain(message).startswith(f"Urgent: {resident['headline']}.\n")
    for words in ("Today so far", "Last night", "Doses recorded", "01632 960 123", "before this report"):
        assert words in html(message) and words.lower() in plain(message).lower()


def test_it_is_standard_small_and_needs_nothing_that_mail_programs_lack():
    message = letter(top={"timezone": "Europe/Warsaw"})
    raw = message.as_bytes()
    assert raw.isascii() and max(map(len, raw.splitlines())) < 998 and len(raw) < 50_000
    assert [part.get_content_type() for part in message.iter_parts()] == ["text/plain", "text/html"]
    assert message["Date"] == "Mon, 14 Apr 2025 06:30:00 +0200"
    assert not re.search(r"https?:|url\(|<svg|<img|<script|<style|data:|flex|grid|var\(", html(message))


def test_the_same_input_and_time_give_the_same_bytes():
    letter()
    mail("--archive", "again")
    assert contents(Path("archive")) == contents(Path("again"))


def test_the_timeline_is_coloured_by_family_and_shows_a_brief_event_in_its_place():
    write_log("flat", FALL)
    page = html(letter(now=NINE))
    days = [re.findall(r'width="(\d+)%" bgcolor="(#\w+)"', row) for row in page.split('<tr height="18">')[1:]]
    today = [colour for width, colour in days[-1] for _ in range(int(width))][:100]
    opens = int(re.search(r">(\d\d):00</td>", page)[1])
    assert len(days) == 7 and len(today) == 100
    assert today.index(family_colour("emergency")) == int((8 + 40 / 60 - opens) / 24 * 100)
    assert set(today[int((9 - opens) / 24 * 100) + 1 :]) == {"#ffffff"}
    key = re.findall(r'color:(#\w+);font:18px/1 Arial">■', page)
    assert family_colour("sleep") in key and len(key) == len(set(key)) <= 10


def test_each_kind_of_letter_fits_a_small_phone_and_is_accessible(browser):
    write_log("flat", FALL)
    letter(now=NINE, top={"digests": {"All": {"recipients": []}}}, name="W" * 40, phone="01632 960 123")
    mail("--month", "2025-03", now=NINE)
    with browser.new_context(viewport={"width": 320, "height": 600}) as context:
        page = context.new_page()
        for message in archived():
            page.set_content(message.get_body("html").get_content())
            assert page.evaluate("document.documentElement.scrollWidth") == 320
            page.evaluate(AXE.read_text())
            # Mail programs discard landmarks.
            assert {rule for rule, _ in page.evaluate(VIOLATIONS)} <= {"landmark-one-main", "region"}


def test_a_past_period_gives_its_verdict_and_warns_of_the_present():
    write_log("flat", until="2025-04-10")
    message = letter("--from", "2025-03-31", "--to", "2025-04-06")
    assert message["Subject"] == "Nothing unusual – Flat, 31 March – 6 April 2025"
    opening, warning, *_ = plain(message).split("\n\n")
    assert "before this report" in opening and warning.startswith("Check today: ")


def test_a_review_compares_the_months_and_links_to_its_page():
    message = letter("--month", "2025-04", top={"publish": {"url": "https://example.org/care/"}})
    assert "AGAINST MARCH\n- Sleep" in plain(message) and "HOW COMPLETE THE RECORD WAS" in plain(message)
    assert re.findall(r"https:\S+", plain(message)) == [
        "https://example.org/care/#resident=flat&page=reviews/2025-04.html"
    ]


def test_a_label_never_seen_before_is_told_on_a_usual_day():
    write_log("flat", ("2025-04-02 15:00", "2025-04-02 15:05", "Zither"))
    assert "zither" in plain(letter("--to", "2025-04-06")).lower()


def test_a_new_lasting_change_has_its_picture_attached():
    table = simulate("cottage", 84, 5, date(2025, 1, 20))
    is_shortened = (table["start"] > "2025-03-10") & (table["end"] - table["start"] > timedelta(hours=3))
    table.loc[is_shortened & table["activity"].str.contains("sleep"), "end"] -= pd.Timedelta(minutes=150)
    table.to_csv("flat.csv", index=False)
    message = letter("--from", "2025-03-10")
    (picture,) = (part for part in message.walk() if part.get_content_type() == "image/png")
    assert re.findall(r'<img src="cid:([^"]+)" alt="[^"]+"', html(message)) == [picture["Content-ID"][1:-1]]
    assert len(Image.open(io.BytesIO(picture.get_content())).convert("RGB").getcolors(99_999)) > 50
    assert 'src="data:image/png' in next(Path("archive").rglob("summary.html")).read_text()


def test_text_stays_text():
    typed = "<b>{{7*7}} & 'x'</b>"
    message = letter(name=typed, notes={"2025-04-12": typed})
    assert plain(message).count(typed) == 2
    assert html(message).count("&lt;b&gt;{{7*7}} &amp; &#39;x&#39;&lt;/b&gt;") == 3


def test_a_long_list_is_cut_before_gmail_would_clip_it_and_says_by_how_many():
    def member(number, attention):
        words = {"attention": attention, "headline": "Words " * 8}
        reasons = [
            Reason(key=str(n), kind="", sentence="", **words | {"headline": f"M{n}"}) for n in range(5)
        ]
        now = datetime(2025, 4, 14, 6, 30)
        return Member(
            Assessment(
                id=f"{number}", name=f"No. {number}", as_of=now, expires=None, reasons=reasons, **words
            ),
            None,
        )

    members = [*(member(number, "watch") for number in range(999)), member(999, "urgent")]
    digest = digest_letter("morning", "All", members, [], Config())
    message = Message(replace(digest, lead=()), Frame(Config())).email("all")
    shown, left_out = html(message).count("<b>No. "), re.search(r"And (\d+) more", html(message))[1]
    assert len(message.get_body("html").as_bytes()) < 80_000 and "<b>No. 999" in html(message)
    assert shown + int(left_out) == plain(message).count("- No. ") == 1000
    assert "From before: M0; M1; M2; and 2 more matters." in plain(message)

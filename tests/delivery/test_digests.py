import re
from pathlib import Path

import pytest

from tests.delivery.homes import FALL, archived, break_log, configure, html, mail, plain, write_log
from tests.sites import run

NORTH, ALL = "north@example.org", "all@example.org"
NINE = "2025-04-14T09:00"
RESIDENTS = {
    "annexe": {"team": "North", "notes": {"2025-04-12": "Daughter is staying."}},
    "lodge": {"team": "South"},
    "terrace": {"team": "North", "phone": "01632 960 123"},
}
DIGESTS = {"North": {"recipients": NORTH, "teams": "north"}, "Everyone": {"recipients": ALL}}


def names(message):
    return re.findall(r"^- (Annexe|Lodge|Terrace)", plain(message), re.M)


@pytest.fixture
def homes(inbox):
    write_log("terrace", FALL)
    configure(RESIDENTS, email=inbox.settings, digests=DIGESTS, publish={"url": "https://example.org/care/"})


def test_each_digest_lists_its_own_residents_gravest_first_and_is_sent_once(inbox, homes):
    write_log("lodge", until="2025-04-11")
    for now in (NINE, "2025-04-14T09:20"):
        mail("--send", now=now)
    (north,), (everyone,) = inbox.to(NORTH), inbox.to(ALL)
    assert (names(north), names(everyone)) == (["Terrace", "Annexe"], ["Terrace", "Lodge", "Annexe"])
    assert "lodge" not in (html(north) + plain(north) + north["Subject"]).lower()
    assert re.match(r"Urgent: Fall recorded at 08:40.*\(Terrace\) – North", north["Subject"])
    assert "- Terrace (01632 960 123): New: Fall" in plain(north) and "Daughter is staying." in plain(north)
    assert re.findall(r'href="([^"]+)"', html(north)) == [
        "https://example.org/care/#resident=terrace",
        "tel:01632960123",
        "https://example.org/care/#resident=annexe",
        "https://example.org/care/",
    ]
    assert "_digest-north/" in Path("archive/index.html").read_text()


def test_silence_everywhere_is_one_notice_about_the_system(inbox, homes):
    for home in RESIDENTS:
        write_log(home, until="2025-04-11")
    mail("--send")
    assert "Nothing is arriving from all 3 homes" in plain(inbox.to(ALL)[0])
    assert "3 homes" not in plain(inbox.to(NORTH)[0])


def test_a_resident_who_is_unreadable_or_left_out_is_never_passed_over(inbox, homes):
    break_log("lodge")
    mail("annexe.csv", "lodge.csv", "--send", status=1)
    assert names(inbox.to(ALL)[0]) == ["Lodge", "Annexe"]
    assert inbox.subjects_to(NORTH)[0].startswith("Incomplete: No report on Terrace")
    assert "This list says nothing of Terrace." in plain(inbox.to(ALL)[0])


@pytest.mark.parametrize(
    ("digest", "words"),
    [
        ({"teams": "Nroth"}, "names the team Nroth, which is not known. Did you mean North?"),
        ({"residents": ["annexe", "lodeg"]}, "names lodeg, which is not known. Did you mean lodge?"),
    ],
)
def test_an_unknown_team_or_resident_is_an_error_that_stops_no_other_digest(inbox, digest, words):
    configure(RESIDENTS, email=inbox.settings, digests=DIGESTS | {"North": {"recipients": NORTH} | digest})
    assert words in mail("--send", status=1)
    assert len(inbox.to(ALL)) == 1
    assert [names(each) for each in inbox.to(NORTH)] == ([["Annexe"]] if "residents" in digest else [])


def test_only_new_sends_a_digest_for_a_new_matter_among_its_own_residents(inbox):
    write_log("lodge", FALL)
    configure(RESIDENTS, email=inbox.settings, digests=DIGESTS)
    for now in (NINE, "2025-04-14T09:30"):
        run("nightly", "--only-new", "--now", now)
    assert (len(inbox.to(ALL)), len(inbox.to(NORTH)), len(archived())) == (1, 0, 1)
    assert "- Lodge: Fall recorded at 08:40" in plain(inbox.to(ALL)[0])

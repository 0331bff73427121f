"""A made-up morning for any number of residents, without their logs."""

from datetime import datetime, timedelta

from shvis_report.delivery.output import write_files
from shvis_report.model.assessment import Assessment, Reason, WeekDay
from shvis_report.model.notes import Note
from shvis_report.model.settings import Config
from shvis_report.rendering.pages.cards import Card
from shvis_report.rendering.pages.frame import Frame
from shvis_report.rendering.pages.site import site_files

NOW = datetime(2027, 1, 4, 9)


def reason(attention, headline, is_new=False):
    return Reason(
        key=headline, kind="", attention=attention, headline=headline, sentence=f"{headline}.", is_new=is_new
    )


_KNOWN = [
    reason("watch", "Evening medication is often not recorded"),
    reason("watch", "Up six times in the night on Thursday"),
    reason("watch", "The kitchen sensor has gone quiet"),
]
_STORIES = {
    1: [reason("urgent", "Fall recorded at 08:40 today", True), *_KNOWN],
    2: [reason("check", "No morning or evening medication recorded yesterday", True)],
    3: _KNOWN[:1],
    4: _KNOWN[1:],
}


def card(number, **changes):
    """One in ten has each story, and one in five a note."""
    reasons = _STORIES.get(number % 10, [])
    fields = {
        "id": f"flat-{number}",
        "name": f"Flat {number}",
        "as_of": NOW,
        "expires": NOW + timedelta(days=1),
        "attention": reasons[0].attention if reasons else "calm",
        "headline": reasons[0].headline if reasons else "Nothing unusual",
        "reasons": reasons,
        "last_recorded": NOW - timedelta(minutes=20),
        "week_verdict": "Nothing unusual",
        "week": [
            WeekDay(date=NOW.date() - timedelta(back), status="usual", needs_attention=False)
            for back in range(6, -1, -1)
        ],
        "notes": [Note(date=NOW.date(), text="Daughter Zoë is staying.", by="Day staff")] * (number % 5 == 0),
    }
    assessment = Assessment(**fields | changes)
    return Card(
        id=assessment.id,
        source=assessment.id,
        name=assessment.name,
        assessment=assessment,
        team=("North", "South")[number % 2],
        phone="+44 (0)20 7946 0000",
    )


def write_list(folder, residents):
    write_files(folder, site_files([card(number) for number in range(1, residents + 1)], Frame(Config())))
    return folder / "index.html"

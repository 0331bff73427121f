"""The pages and files that belong to the whole site."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

import pandas as pd

from shvis_report.judging.present.notices import notices_of
from shvis_report.rendering.pages.cards import Card, write_cards
from shvis_report.rendering.pages.frame import Frame
from shvis_report.rendering.pages.homes import homes_files
from shvis_report.rendering.pages.tables import csv_text

CARDS_FILE = "residents.json"
MOST_CARDS = 6  # with more residents than this, the index is a list


def site_files(cards: Sequence[Card], frame: Frame) -> dict[str, str]:
    """These take the place of any file that is kept from an earlier build."""
    ordered = sorted(cards, key=lambda card: card.assessment.order)
    read = [card for card in ordered if card.problem is None]
    homes = homes_files([(card.id, card.name, card.profile) for card in read if card.profile], frame)
    return {
        "index.html": _index(ordered, frame, compares=bool(homes)),
        **homes,
        **{
            f"residents/{card.id}/index.html": frame.render("unread.html", card=card, home="", root="../../")
            for card in ordered
            if card.problem is not None and card.has_pages
        },
        **help_pages(frame),
        "data/residents.csv": _residents_csv(ordered),
        CARDS_FILE: write_cards(ordered),
        **frame.assets.files,
    }


def help_pages(frame: Frame) -> dict[str, str]:
    return {name: frame.render(name, root="") for name in ("guide.html", "licences.html")}


def _index(cards: Sequence[Card], frame: Frame, compares: bool) -> str:
    assessments = [card.assessment for card in cards]
    expiries = [one.expires for one in assessments if one.expires]
    return frame.render(
        "index.html",
        root="",
        cards=cards,
        as_list=len(cards) > MOST_CARDS,
        made=max((one.as_of for one in assessments), key=_on_the_wall, default=None),
        first_expiry=min(expiries, key=_on_the_wall, default=None),
        expires=max(expiries, key=_on_the_wall, default=None),
        levels=Counter(one.attention for one in assessments),
        teams=sorted({card.team for card in cards if card.team}),
        notices=notices_of(assessments),
        compares=compares,
    )


def _on_the_wall(time: datetime) -> datetime:
    """A time in a zone cannot be compared with one in none."""
    return time.replace(tzinfo=None)


def _residents_csv(cards: Sequence[Card]) -> str:
    assessments = (card.assessment for card in cards)
    rows = [
        (one.id, one.name, one.attention, one.headline, one.last_recorded and one.last_recorded.isoformat())
        for one in assessments
    ]
    return csv_text(pd.DataFrame(rows, columns=["id", "name", "attention", "headline", "last_recorded"]))

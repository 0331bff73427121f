"""The pages and files that belong to the whole site."""

from collections.abc import Sequence

from shvis_report.rendering.pages.cards import Card, write_cards
from shvis_report.rendering.pages.frame import Frame

CARDS_FILE = "residents.json"


def site_files(cards: Sequence[Card], frame: Frame) -> dict[str, str]:
    ordered = sorted(cards, key=lambda card: card.assessment.order)
    return {
        "index.html": frame.render("index.html", cards=ordered, root=""),
        **help_pages(frame),
        CARDS_FILE: write_cards(ordered),
        **frame.assets.files,
    }


def help_pages(frame: Frame) -> dict[str, str]:
    return {name: frame.render(name, root="") for name in ("guide.html", "licences.html")}

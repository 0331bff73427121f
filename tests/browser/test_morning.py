"""The index as a coordinator uses it."""

from datetime import timedelta

import pytest

from shvis_report.delivery.output import write_files
from shvis_report.model.settings import Config
from shvis_report.rendering.pages.frame import Frame
from shvis_report.rendering.pages.site import site_files
from tests.browser.test_pages import AXE, VIOLATIONS
from tests.pages.mornings import NOW, card, write_list


def this_morning(visit, index, **options):
    reader = visit(index, **options)
    reader.page.clock.set_fixed_time(NOW + timedelta(hours=1))
    reader.page.reload()
    return reader


def names(page):
    return page.locator(".morning li:not([hidden]) h2").all_text_contents()


def test_forty_residents_fit_three_screens(visit, tmp_path):
    page = this_morning(visit, write_list(tmp_path, 40)).page
    page.locator(".morning li").evaluate_all(
        "(all) => all.map((one) => one.style.contentVisibility = 'visible')"
    )
    assert page.evaluate("document.documentElement.scrollHeight") <= 3 * 800


def test_what_is_new_stands_apart_from_what_is_known(visit, tmp_path):
    first = this_morning(visit, write_list(tmp_path, 40)).page.locator(".morning li").first
    assert first.locator(".fresh p").all_inner_texts() == ["Fall recorded at 08:40 today"]
    assert first.locator(".known").inner_text().split()[-3:] == ["and", "1", "more"]
    assert first.locator(".phone").get_attribute("href") == "tel:+442079460000"


def test_search_and_filters_narrow_the_list_together(visit, tmp_path):
    page = this_morning(visit, write_list(tmp_path, 20)).page
    page.get_by_role("searchbox").fill(" ZOE ")
    assert names(page) == ["Flat 10", "Flat 15", "Flat 20", "Flat 5"]
    page.get_by_label("Team").select_option("South")
    assert names(page) == ["Flat 15", "Flat 5"]
    page.get_by_role("searchbox").fill("kitchen sensor")  # which their line leaves out
    assert names(page) == ["Flat 1", "Flat 11"]
    page.click(".levels .calm")
    assert page.inner_text("output") == "Showing 0 of 20"


def test_one_report_can_expire_before_the_others(visit, tmp_path):
    cards = [card(5, expires=NOW + timedelta(minutes=30)), *(card(number) for number in range(6, 12))]
    write_files(tmp_path, site_files(cards, Frame(Config())))
    page = this_morning(visit, tmp_path / "index.html").page
    assert page.locator("li:has(.once-expired:visible) h2").all_inner_texts() == ["Flat 5"]


@pytest.mark.parametrize("residents", [5, 12])
@pytest.mark.parametrize(("width", "scheme"), [(1440, "dark"), (320, "light")])
def test_cards_and_the_list_fit_and_are_accessible(visit, tmp_path, residents, width, scheme):
    reader = this_morning(visit, write_list(tmp_path, residents), width=width, color_scheme=scheme)
    assert reader.page.locator("article").count() == (5 if residents == 5 else 0)
    assert reader.overflow() == 0
    reader.page.evaluate(AXE.read_text())
    assert reader.page.evaluate(VIOLATIONS) == []

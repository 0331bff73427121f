"""The explorer with no mouse."""

from tests.browser.reader import day_number


def press(reader, *keys):
    for key in keys:
        reader.page.keyboard.press(key)
    reader.settle()


def test_dates_and_ranges_can_be_typed(flat):
    reader = flat("picks=")
    for selector, keys in (
        ("[name=date]", "05142025\n"),
        ("[data-range=from]", "06012025"),
        ("[data-range=to]", "06032025"),
    ):
        reader.page.focus(selector)
        reader.page.keyboard.type(keys)
    reader.settle()
    assert reader.picks() == ["2025-05-14"]
    assert reader.values("gantt", "rect", "day") == {day_number(f"2025-06-0{day}") for day in (1, 2, 3)}


def test_typing_20_into_the_end_of_10_to_25_gives_10_to_20(flat):
    reader = flat("range=2025-04-10,2025-04-25")
    reader.page.focus("[data-range=to]")
    press(reader, "ArrowRight", "2")
    assert reader.page.inner_text("[data-range-problem]") == "The range ends before it starts."
    press(reader, "0")
    assert "range=2025-04-10,2025-04-20" in reader.page.url
    assert reader.page.inner_text("[data-range-problem]") == ""


def test_removing_a_pick_keeps_the_focus(flat):
    reader = flat("picks=2025-04-01,2025-04-02,2025-04-03")
    reader.page.get_by_label("Remove Wed 2 Apr").focus()
    for focused in ("Remove Thu 3 Apr", "Remove Tue 1 Apr", "date"):
        press(reader, "Enter")
        assert (
            reader.page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.name") == focused
        )


def test_arrows_read_every_views_values_and_enter_picks(flat):
    reader = flat("picks=2025-04-03")
    for view in ("tree", "grading", "map", "gantt", "heat", "radar", "space"):
        reader.plot(view).focus()
        told = []
        for key in ("ArrowRight", "End"):
            press(reader, key)
            told.append(reader.page.text_content(f"[data-chart={view}] [role=status]"))
            assert reader.page.text_content(".tooltip:visible") == told[-1]
        assert told[0] != told[1], view

    reader.plot("grading").focus()
    press(reader, "Home", "ArrowRight", "Enter", "ArrowRight")
    assert reader.picks() == ["2025-04-03", "2025-03-04"]
    assert reader.page.text_content("[data-chart=grading] [role=status]").startswith("Wed 5 Mar 2025")


def test_arrows_in_a_days_chart_do_not_turn_the_page(visit, demo_site):
    reader = visit(demo_site / "residents/flat/days/2025-04-03.html")
    reader.plot("radar").focus()
    press(reader, "ArrowRight", "ArrowRight")
    assert reader.page.url.endswith("2025-04-03.html")
    assert "time" in reader.page.text_content(".tooltip:visible")

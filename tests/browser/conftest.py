import pytest

from tests.browser.reader import Reader


@pytest.fixture
def visit(browser):
    """Opens pages, and fails the test on any console message, dialog or request to elsewhere."""
    readers = []

    def open_page(address, fragment="", width=1440, height=900, **options):
        context = browser.new_context(viewport={"width": width, "height": height}, **options)
        readers.append(
            Reader(context.new_page(), address, fragment, options.get("java_script_enabled", True))
        )
        return readers[-1]

    yield open_page
    for reader in readers:
        reader.page.context.close()
    assert [complaint for reader in readers for complaint in reader.complaints] == []


@pytest.fixture
def explore(visit):
    """Opens a resident's explore.html on the screen that it is made for."""
    return lambda folder, fragment="", **options: visit(
        folder / "explore.html", fragment, 1920, 1080, **options
    )


@pytest.fixture
def flat(explore, demo_site):
    return lambda fragment="", **options: explore(demo_site / "residents/flat", fragment, **options)

import json
from http.client import HTTPConnection

import pytest

from tests.serving.running import eventually, serving
from tests.sites import write_home

CHANGE = {"resident": "home", "groups": {"Meals": ["eat_lunch", "eat_dinner"]}, "categories": {}}


@pytest.fixture
def server(folder):
    with serving(write_home(folder / "home.csv", days=5)) as running:
        yield running


def ask(server, path, body=None, **headers):
    connection = HTTPConnection(*server.server_address)
    connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
    answer = connection.getresponse()
    return answer.status, answer.read().decode()


def test_it_listens_on_loopback_and_serves_only_its_pages(server):
    assert server.server_address[0] == "127.0.0.1"
    assert ask(server, "/residents/home/")[0] == 200
    assert ask(server, "/../home.csv")[0] == ask(server, "/home.csv")[0] == 404
    assert ask(server, "/", Host="elsewhere.invalid")[0] == 403


@pytest.mark.parametrize("headers", [{}, {"Origin": "null"}, {"Origin": "http://elsewhere.invalid"}])
def test_changes_from_other_pages_are_refused(server, folder, headers):
    assert ask(server, "/_apply", CHANGE, **headers)[0] == 403
    assert not (folder / "shvis.toml").exists()


@pytest.mark.parametrize(
    "fault",
    [{"resident": "nobody"}, {"categories": {"sleep": ["x"]}}, {"groups": {"a": ["nap"], "b": ["nap"]}}],
)
def test_a_bad_change_is_not_saved(server, folder, fault):
    assert ask(server, "/_apply", CHANGE | fault, Origin=server.url[:-1])[0] in (400, 422)
    assert not (folder / "shvis.toml").exists()


def test_it_rebuilds_when_a_log_or_the_config_changes(server, folder):
    write_home(folder / "home.csv", days=6)
    eventually(lambda: ask(server, "/residents/home/days/2024-03-09.html")[0] == 200)
    (folder / "shvis.toml").write_text("titel = 'Orchard'")
    eventually(lambda: "titel" in ask(server, "/_state")[1])
    assert ask(server, "/")[0] == 200
    (folder / "shvis.toml").write_text("title = 'Orchard'")
    eventually(lambda: "Orchard" in ask(server, "/residents/home/")[1])


def test_it_goes_on_watching_a_folder_that_was_replaced(folder):
    for name, days in (("logs", 5), ("newer", 6)):
        (folder / name).mkdir()
        write_home(folder / name / "home.csv", days=days)
    with serving(folder / "logs") as server:
        (folder / "logs").rename(folder / "older")
        (folder / "newer").rename(folder / "logs")
        eventually(lambda: ask(server, "/residents/home/days/2024-03-09.html")[0] == 200)
        write_home(folder / "logs/home.csv", days=7)
        eventually(lambda: ask(server, "/residents/home/days/2024-03-10.html")[0] == 200)


def test_a_note_is_added_through_the_form(server, folder, browser):
    page = browser.new_page()
    page.goto(f"{server.url}residents/home/days/2024-03-06.html")
    page.get_by_text("Add a note").click()
    page.get_by_label("Your name").fill("Day staff")
    page.locator("textarea[name=text]").fill("Out with <i>family</i>.")
    page.get_by_role("button", name="Save note").click()
    page.get_by_text("Note saved.").wait_for()
    assert "Out with <i>family</i>." in page.inner_text("main")
    assert len(list((folder / "notes/home").glob("2024-03-06_*.json"))) == 1
    page.close()

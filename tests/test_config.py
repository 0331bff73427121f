from datetime import date, time
from pathlib import Path

import pytest

from shvis_report.config import load_config, parse_config
from shvis_report.errors import ConfigError


def parsed(text):
    return parse_config(text, Path("homes/shvis.toml"))


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("titel = 'x'", "titel: not a known key. Did you mean title?"),
        ("k = 0", "k:"),
        ("k = true", "k:"),
        ("timezone = 'Mars/Olympus'", "timezone:"),
        ("timezone = 'Europe'", "timezone:"),
        ("version = 2", "version:"),
        ("[residents.a]\nexclude = ['soon']", "residents.a.exclude"),
        ("[residents.a]\nbaseline = [2024-02-01, 2024-01-01]", "residents.a.baseline"),
        ("[residents.a.notes]\n'01/02/2024' = 'x'", "residents.a.notes"),
        ("[categories]\nsleep = ['length']", "categories.sleep"),
        ("[families]\npills = ['x']", "families.pills"),
        ("[groups]\na = ['cook']\nb = ['Cook']", "cook is in both"),
        ("[groups]\n' ' = ['cook']", "groups"),
        ("[email]\npassword = 'x'", "email.password"),
        ("[residents.a.rules]\nupby = '09:00'", "rules.upby: not a known key. Did you mean up_by?"),
        ("[digests.north]\nrecipients = 'a@example.org'\nteam = 'North'", "Did you mean teams?"),
        ("rules.up_by = 10", "rules.up_by: expected a time"),
        ("rules.up_by = '25:00'", "rules.up_by: hour"),
        ("rules.colder_than = nan", "rules.colder_than"),
        ("encoding = 'ansi-ish'", "not an encoding"),
        ("publish.url = 'http://example.org/'", "publish.url: expected a plain address"),
        ("title = ", "line 1"),
    ],
)
def test_an_error_names_the_key(text, named):
    with pytest.raises(ConfigError, match=named.replace("?", r"\?")):
        parsed(text + "\n")


def test_a_residents_settings_lie_over_the_shared_ones():
    config = parsed(
        "k = 5\nlabels = { a = 'A', b = 'B' }\n[residents.x]\nlabels = { B = 'Own' }\n[residents.y]\nk = 7"
    )
    assert (config.settings_for("x").k, config.settings_for("y").k, config.settings_for("z").k) == (5, 7, 5)
    assert config.settings_for("x").labels == {"a": "A", "b": "Own"}


def test_paths_are_beside_the_file_and_one_value_needs_no_list():
    settings = parsed("[residents.x]\nlogs = 'a.csv'\nexclude = 2024-01-05").settings_for("x")
    assert settings.logs == (Path("homes/a.csv"),)
    assert settings.exclude == (date(2024, 1, 5),)


def test_notepads_byte_order_mark_and_line_ends_are_read(tmp_path):
    (tmp_path / "shvis.toml").write_bytes('title = "Café"\r\nk = 3\r\n'.encode("utf-8-sig"))
    assert load_config(tmp_path / "shvis.toml").title == "Café"


def test_a_named_file_must_exist(tmp_path):
    with pytest.raises(ConfigError, match="absent"):
        load_config(tmp_path / "absent.toml")


def test_a_residents_rules_lie_over_the_shared_ones_key_by_key():
    config = parsed("rules = { up_by = '9:30', colder_than = 16 }\n[residents.x.rules]\nup_by = 11:00:00")
    own, other = (config.settings_for(name).rules for name in "xy")
    assert (own.up_by, own.colder_than, other.up_by) == (time(11), 16, time(9, 30))


def test_the_path_may_be_a_string(tmp_path):
    (tmp_path / "shvis.toml").write_text("outcomes.done = [1, 'JS']")
    assert load_config(str(tmp_path / "shvis.toml")).outcomes.done == ("1", "JS")

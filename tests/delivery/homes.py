"""A project of small simulated homes in the working folder, used through the command line."""

import email
import email.policy
import json
from datetime import date
from functools import cache
from pathlib import Path

import pandas as pd

from shvis_report.demo.simulate import simulate
from tests.sites import run

FIRST = date(2025, 3, 17)
MORNING = "2025-04-14T06:30"
FALL = ("2025-04-14 08:40", "2025-04-14 08:52", "Fall")


@cache
def _lived():
    """Five calm weeks, which run on past MORNING."""
    return simulate("cottage", 35, 5, FIRST)


def write_log(home, *rows, until=None):
    table = _lived() if until is None else _lived()[_lived()["end"] <= until]
    extra = [(pd.Timestamp(start), pd.Timestamp(end), label) for start, end, label in rows]
    table = pd.concat([table, pd.DataFrame(extra, columns=table.columns)]) if extra else table
    table.sort_values("start").to_csv(f"{home}.csv", index=False)


def break_log(home):
    Path(f"{home}.csv").write_text("")


def configure(residents, **top):
    """Each resident gets a calm log, unless they have one or their `logs` are stated."""
    for home in residents:
        if "logs" not in residents[home] and not Path(f"{home}.csv").exists():
            write_log(home)
    named = {home: {"name": home.title(), "logs": [f"{home}.csv"]} | own for home, own in residents.items()}
    lines = [f"{key} = {_toml(value)}\n" for key, value in (top | {"residents": named}).items()]
    Path("shvis.toml").write_text("".join(lines), encoding="utf-8")


def _toml(value):
    if not isinstance(value, dict):
        return json.dumps(value)
    return "{" + ", ".join(f"{json.dumps(key)} = {_toml(each)}" for key, each in value.items()) + "}"


def mail(*words, now=MORNING, status=0):
    return run("email", "--now", now, *words, status=status)


def archived(shelf="*"):
    """The archive's emails, in order of shelf, period and revision."""
    paths = sorted(Path("archive").glob(f"{shelf}/*/*/summary.eml"))
    return [email.message_from_bytes(path.read_bytes(), policy=email.policy.strict) for path in paths]


def plain(message):
    return message.get_body("plain").get_content().replace("\r\n", "\n")


def html(message):
    return message.get_body("html").get_content().replace("\N{NO-BREAK SPACE}", " ")

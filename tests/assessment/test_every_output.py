"""Each case has one level, place and headline, wherever it is read."""

import email
import email.policy
import json
import re
import shutil
from datetime import datetime
from pathlib import Path

import pytest

from shvis_report.delivery.vault import Vault, entries_in
from shvis_report.model.assessment import ATTENTION_NAMES
from tests.assessment.homes import NOW, at, diary, leaves, plus, row, sensed, until, without
from tests.sites import broken_links, rows, run, text_of

CASES = Path(__file__).parents[1] / "cases"
PASSPHRASE = "a long passphrase, only for this test"


def ends(moment):
    return plus(until(diary(), moment), row("toilet", moment, 0))


def lies_in():
    late = row("sleeping", at(2, "22:00"), 800), row("take_medicine", at(1, "11:21"), 1)
    return plus(without(diary(), at(2, "21:59"), at(1, "11:30")), *late)


# For each morning, its residents in the order in which they must be listed: log, level and headline.
MORNINGS = {
    NOW: [
        (plus(diary(), row("Fall", at(0, "08:40"))), "urgent", "Fall recorded at 08:40 today"),
        ("still_home.txt", "urgent", "No activity since Saturday 12:03"),
        (leaves(at(0, "02:10")), "urgent", "Went out at 02:10 today, and has not come back"),
        (leaves(at(1, "10:00")), "check", "Went out at 10:00 yesterday, and has not come back"),
        ("no_year.csv", "check", "The record could not be read"),
        ("future_row.csv", "check", "Nothing has arrived since 06:33 yesterday"),
        (ends(at(2, "10:00")), "check", "Nothing has arrived since Saturday 10:00"),  # 47 hours
        (ends(at(3, "23:00")), "check", "Nothing has arrived since Friday 23:00"),  # 58 hours
        (ends(at(5, "09:00")), "check", "Nothing has arrived since Wednesday 09:00"),
        (
            without(diary(), at(1, "04:00"), at(1, "23:00"), "take_medicine"),
            "check",
            "Morning and evening medication not recorded yesterday",
        ),
        (lies_in(), "check", "In bed until 11:20 yesterday"),
        (plus(diary(), row("Fall", at(5, "14:00"))), "watch", "Fall recorded at 14:00 on Wednesday"),
        (
            without(diary(), at(4, "04:00"), at(4, "12:00"), "take_medicine"),
            "watch",
            "Morning medication not recorded on Thursday",
        ),
        (diary(), "calm", "Nothing unusual"),
        (sensed(3), "learning", "3 of the 10 whole days needed to know what is usual"),
        ("found_on_floor.csv", "ended", "Last recorded week: 1 unusual day with an emergency"),
    ],
    datetime(2025, 6, 20, 7): [
        ("camelcase_fall.csv", "urgent", "“Fall detected” recorded at 11:45 yesterday"),
        ("found_on_floor.csv", "urgent", "“Found on bathroom floor” recorded at 11:45 yesterday"),
        ("label_not_taken.csv", "check", "No morning medication recorded for 3 days"),
        ("outcome_taken_0.csv", "check", "No morning medication recorded for 3 days"),
        ("outcome_words.csv", "check", "No morning medication recorded for 3 days"),
    ],
    datetime(2025, 6, 22, 7): [
        ("header_per_row.csv", "check", "The record could not be read"),
        ("sleep_only_notes.csv", "check", "The record could not be read"),
        ("empty_task_column.csv", "check", "Nothing has arrived since 15:35 on 2 June"),
        ("taken_time_blank_last.csv", "check", "Evening medication not taken yesterday"),
    ],
    datetime(2025, 8, 1, 7): [
        ("refused_every_dose.csv", "watch", "No morning or evening medication recorded for 42 days"),
    ],
}


def name_of(place):
    return f"Home {place:02}"


@pytest.fixture(scope="module", params=MORNINGS, ids=lambda now: f"{now:%F}")
def morning(request, tmp_path_factory):
    """The folder in which that morning's commands have run, and each resident's id, level and headline."""
    folder, cases = tmp_path_factory.mktemp("morning"), MORNINGS[request.param]
    config = []
    for place, (log, _, _) in reversed(list(enumerate(cases))):
        file = folder / f"{place}{Path(log).suffix if isinstance(log, str) else '.csv'}"
        shutil.copy(CASES / log, file) if isinstance(log, str) else log.to_csv(file, index=False)
        config.append(f'[residents.h{place}]\nname = "{name_of(place)}"\nlogs = "{file.name}"\n')
    (folder / "shvis.toml").write_text("".join(config))
    fails = any(headline == "The record could not be read" for _, _, headline in cases)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("SHVIS_PASSPHRASE", PASSPHRASE)
        for command in ("build", "email", "publish"):
            run(command, "--now", f"{request.param:%FT%R}", status=int(fails))
    return folder, [(f"h{place}", level, headline) for place, (_, level, headline) in enumerate(cases)]


def assert_listed(page, expected):
    """Each name is followed by its level and headline, before the next name."""
    text = text_of(page)
    starts = [text.index(name_of(place)) for place in range(len(expected))]
    assert starts == sorted(starts)
    for start, end, (_, level, headline) in zip(starts, [*starts[1:], None], expected, strict=True):
        assert headline in text[start:end]
        assert ATTENTION_NAMES[level] in text[start:end]


def test_the_list_for_other_programs(morning):
    folder, expected = morning
    listed = rows(folder / "site/data/residents.csv")
    assert [(one["id"], one["attention"], one["headline"]) for one in listed] == expected


def test_the_index(morning):
    assert_listed(morning[0] / "site/index.html", morning[1])
    assert broken_links(morning[0] / "site") == []


def test_the_residents_page(morning):
    folder, expected = morning
    for resident, level, headline in expected:
        if headline != "The record could not be read":  # which has no page
            page = text_of(folder / f"site/residents/{resident}/index.html")
            assert re.search(f"{ATTENTION_NAMES[level]} (Out of date )?{re.escape(headline)}", page)


def test_the_emails_subject_and_first_line(morning):
    folder, expected = morning
    for resident, level, headline in expected:
        (file,) = folder.glob(f"archive/{resident}/*/*/summary.eml")
        message = email.message_from_bytes(file.read_bytes(), policy=email.policy.default)
        for line in (message["Subject"], message.get_body(("plain",)).get_content().splitlines()[0]):
            assert headline in line
            assert level not in ("urgent", "check") or ATTENTION_NAMES[level] in line
        assert json.loads(file.with_suffix(".json").read_bytes())["attention"] == level


def test_the_archives_front_page(morning):
    assert_listed(morning[0] / "archive/index.html", morning[1])


def test_the_published_list(morning):
    folder, expected = morning
    lock = (folder / "published/lock.json").read_bytes()
    listed = [entry.assessment for entry in entries_in(lock, Vault.after(lock).key(PASSPHRASE))]
    assert [(one.id, one.attention, one.headline) for one in listed] == expected

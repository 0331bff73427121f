import gzip
import json
import re
from base64 import b64decode
from datetime import date, datetime
from xml.etree import ElementTree

import pandas as pd
import pytest

from shvis_report import api
from shvis_report.demo.sensors import simulate_sensors
from shvis_report.demo.simulate import simulate
from shvis_report.errors import ShvisError
from tests.sites import FIRST_DAY, HOSTILE, rows, run, text_of, write_home, write_hostile_home

NOW = "2024-03-26T09:00"


@pytest.fixture(scope="module")
def intervals():
    return simulate("flat", 21, 1, FIRST_DAY)


@pytest.fixture(scope="module")
def report(intervals):
    return api.analyse(intervals, now=NOW, name="Mrs Ng", notes={"2024-03-10": "Her son came."})


@pytest.fixture(scope="module")
def sensed():
    events = simulate_sensors(14, 1, FIRST_DAY)[["time", "sensor", "value"]]
    return api.analyse(events.set_index("time"), now=NOW, name="Sensed")


def words_in(chart):
    return " ".join(ElementTree.fromstring(chart._repr_svg_()).itertext())


def test_a_frame_gives_what_its_file_does(report, intervals, folder):
    intervals.to_csv("home.csv", index=False)
    assert api.analyse("home.csv", now=NOW).days.equals(report.days)
    shuffled = intervals.sample(frac=1, random_state=0)
    assert api.analyse(shuffled, now=datetime(2024, 3, 26, 9)).days.equals(report.days)
    assert (report.recording.id, report.name) == ("mrs-ng", "Mrs Ng")


def test_a_frame_of_events_has_its_activities_derived(sensed):
    table = api.tables(sensed)["intervals"]
    assert set(table["source"]) == {"derived"}
    assert {"Sleep", "Bathroom", "Kitchen"} <= set(table["activity"])


def test_times_in_a_zone_are_put_on_the_homes_clock(report, intervals):
    in_utc = {
        edge: intervals[edge].dt.tz_localize("Asia/Tokyo").dt.tz_convert("UTC") for edge in ("start", "end")
    }
    zoned = api.analyse(intervals.assign(**in_utc), now=NOW, timezone="Asia/Tokyo")
    assert zoned.intervals.equals(report.intervals)


def test_keywords_override_the_config_and_now_cuts_the_record(intervals, folder):
    (folder / "other.toml").write_text("k = 3\n[residents.home]\nk = 4\nexclude = 2024-03-06")
    config = api.load_config("other.toml")
    (recording,) = api.read(intervals, config=config, now="2024-03-20T12:00")
    report = api.analyse(recording, config, k=5)
    assert (report.k, report.days.loc["2024-03-06", "status"]) == (5, "excluded")
    assert report.days.index[-1].date() == date(2024, 3, 20)
    assert config.residents["home"].k == 4


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda report: api.analyse(report.recording, scors="paper"), "Did you mean scores"),
        (lambda report: api.analyse(report.recording, dbscan={"eps": 0}), "dbscan.eps"),
        (lambda report: api.analyse(report.recording, now=NOW), "Give `now` to `read`"),
        (lambda report: api.read(report.intervals, now="soon"), "not a date or time"),
        (lambda report: api.read(pd.DataFrame({"a": [1]})), "DataFrame 1"),
        (lambda report: api.chart(report, "pie"), "It has tree, grading"),
        (lambda report: api.chart(report, "space"), "has no view"),
        (lambda report: api.chart(report, "heat", picks="2001-01-01"), "outside the record"),
        (lambda report: api.chart(report, "heat", picks=report.days.index[:4]), "at most 3"),
        (lambda report: api.chart(report, "heat", only="juggling"), "no activity or family"),
        (lambda report: api.chart(report, "map", score="x"), "duration, times and start_time"),
        (lambda report: api.chart(report, "heat").save("heat.gif"), ".svg, .png or .pdf"),
        (lambda report: api.render([report, report]), "a different `name`"),
    ],
)
def test_a_mistake_is_named(report, folder, call, words):
    with pytest.raises(ShvisError, match=words):
        call(report)
    assert not (folder / "site/index.html").exists()


def test_reprs_are_short(report):
    assert max(len(repr(each)) for each in (report, report.recording, api.chart(report, "heat"))) < 200


def test_tables_are_tidy_and_are_the_sites_exports(report, folder):
    tables, data = api.tables(report), api.render([report]).parent / "residents/mrs-ng/data"
    assert {f"{name}.csv" for name in tables} - {file.name for file in data.iterdir()} == {"findings.csv"}
    for name in tables.keys() - {"findings"}:
        exported = pd.read_csv(data / f"{name}.csv")
        assert (list(exported), len(exported)) == (list(tables[name]), len(tables[name]))
        assert tables[name].index.name is None
    assert list(tables["intervals"]) == ["start", "end", "activity", "source"]
    assert list(tables["routine_scores"]) == ["date", "time", "duration", "order", "location"]
    assert set(tables["routine_clusters"]["cluster"]) == set(tables["routine_points"]["cluster"]) - {-1}
    assert [row["note"] for row in rows(data / "days.csv") if row["note"]] == ["Her son came."]
    about = json.loads((data / "settings.json").read_text())
    assert (about["now"], about["settings"]["scores"]) == ("2024-03-26T09:00:00", "adjusted")
    assert {"sensitivity", "dbscan", "rules", "outcomes"} <= about["settings"].keys()
    assert not (folder / "site/homes.html").exists()


VIEWS = [
    "tree", "grading", "map", "gantt", "gantt-layered", "gantt-cumulative", "heat", "radar", "space",
    "typical", "clusters", "similarity", "toilet",
]  # fmt: skip


@pytest.mark.parametrize("view", VIEWS)
def test_every_view_is_a_chart_with_its_name_and_dates(sensed, view):
    words = words_in(api.chart(sensed, view))
    assert "Sensed · " in words
    assert "2024" in words
    assert not any(fault in words for fault in ("undefined", "NaN", "null"))


def test_a_chart_takes_a_selection_and_saves_in_three_formats(report, folder):
    chart = api.chart(
        report, "radar", picks="2024-03-10", dates=("2024-03-11", "2024-03-13"), only="medication"
    )
    for expected in ("Sun 10 Mar 2024", "3 fully recorded days, 11–13 March 2024", "Morning meds", "2 of "):
        assert expected in words_in(chart)
    for kind, opening in (("svg", b"<svg"), ("png", b"\x89PNG"), ("pdf", b"%PDF")):
        assert chart.save(f"radar.{kind}").read_bytes().startswith(opening)


def test_labels_stay_text_in_a_chart(folder):
    report = api.analyse(write_hostile_home(folder / "home.csv"), now=NOW, name="'+1+'")
    words = words_in(api.chart(report, "gantt")).lower()
    assert "'+1+' · " in words
    assert all(label in words for label in HOSTILE[:4])


def test_homes_are_compared_on_a_page_and_in_a_table_but_in_no_residents_folder(report, sensed, folder):
    site = api.render([sensed, report]).parent
    table = api.compare([report, sensed]).set_index("id")
    pd.testing.assert_frame_equal(
        pd.read_csv(site / "data/homes.csv", index_col="id").select_dtypes("number"),
        table.select_dtypes("number"),
    )
    slept = report.series["sleep"].days["value"][report.days["whole"]]
    assert table.loc["mrs-ng", "sleep_minutes"] == pytest.approx(slept.median(), abs=0.01)
    assert table["movement"].isna().tolist() == [True, False]
    assert "not known" in text_of(site / "homes.html")
    assert not any(b"Sensed" in file.read_bytes() for file in (site / "residents/mrs-ng").rglob("*.*"))


def test_no_comparison_is_in_an_export_which_is_also_what_a_passphrase_opens(folder):
    logs = [write_home(folder / f"{name}.csv", days=5) for name in ("harbour", "orchard")]
    run("export", *logs, "--now", NOW, "--out", "out")
    shell = (folder / "out/harbour.html").read_text()
    packed = gzip.decompress(b64decode(re.search(r'id="packed"[^>]*>([^<]+)', shell)[1])).decode()
    assert "explore.html" in packed
    assert not re.search(r"orchard|homes\.(html|csv)", shell + packed)
    assert [file.name for file in sorted((folder / "out").glob("*.html"))] == ["harbour.html", "orchard.html"]

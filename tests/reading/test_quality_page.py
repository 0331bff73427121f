import csv
import io
from datetime import datetime

import pytest

from shvis_report.commands.pipeline import report_on
from shvis_report.model.settings import Config
from shvis_report.model.time import Now
from shvis_report.rendering.pages.frame import Frame
from shvis_report.rendering.pages.quality import quality_files
from tests.reading.logs import read, routine, table
from tests.reading.test_outcomes import chart


def files_of(log, **settings):
    return quality_files(report_on(read(log, **settings), Config()), Frame(Config()))


def exported(files):
    return [row[1:] for row in csv.reader(io.StringIO(files["data/set-aside.csv"]))][1:]


def test_every_line_that_was_set_aside_is_exported():
    files = files_of(table(rows=routine(30)).replace("12:30:00", "11:30:00"))
    assert exported(files) == [
        [str(n), str(n), "set aside", "Ends before it starts"] for n in range(4, 92, 3)
    ]
    assert 'href="data/set-aside.csv"' in files["quality.html"]


def test_a_long_stretch_of_later_lines_is_one_row():
    files = files_of(table(rows=routine(400)), now=Now(datetime(2012, 7, 10, 23)))
    assert exported(files) == [["32", "1201", "set aside", "Later than the time of the report"]]


@pytest.mark.parametrize("words", ["Encoding: Windows-125", "&lt;b&gt;égaré", "Not counted as done"])
def test_the_encoding_and_the_outcomes_are_shown(words):
    assert words in files_of(chart("Status", "Given", "<b>égaré").encode("cp1252"))["quality.html"]


@pytest.mark.parametrize(
    "words", ["Hall motion", "Kind from its name", "12 activations", "Time out", "Throughout"]
)
def test_what_is_assumed_of_sensors_and_what_they_cannot_show(words):
    rows = (f"2012-07-20 {hour:02}:00,{('Hall', 'Kitchen')[hour % 2]} motion\n" for hour in range(24))
    assert words in files_of("time,sensor\n" + "".join(rows))["quality.html"]


def test_a_log_that_has_stopped_is_not_said_to_run_to_the_present():
    log = "start,end,activity\n2012-07-20 08:00,2012-07-20 09:00,Breakfast\n"
    page = files_of(log, now=Now(datetime(2012, 7, 25, 12)))["quality.html"]
    assert "was recorded after 20 July 2012, 09:00.</p>" in page

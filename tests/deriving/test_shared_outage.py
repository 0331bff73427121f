from datetime import date, datetime

from shvis_report import api


def test_a_home_still_silent_after_a_shared_outage_has_not_just_gone_out(real_homes):
    homes = api.read(real_homes / "tihm/activity.csv.gz", now=datetime(2019, 6, 25, 9))
    report = api.analyse(next(home for home in homes if home.id.endswith("714d7")))
    assert report.recording.intervals["start"].max().date() == date(2019, 6, 7)
    assert (report.days["status"].iloc[-1], report.assessment.attention) == ("no_data", "check")

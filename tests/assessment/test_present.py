"""Still, out, silent or ended; the day so far; and when an assessment expires."""

from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shvis_report.commands.pipeline import recordings_of, report_on
from shvis_report.judging.assess import assess_unread, assessed
from shvis_report.judging.present.notices import notices_of
from shvis_report.judging.present.telling import with_day
from shvis_report.model.assessment import Assessment, Reason
from shvis_report.model.settings import Config
from shvis_report.model.time import Now
from shvis_report.reading.sources import find_sources
from shvis_report.rendering.pages.frame import Frame
from shvis_report.rendering.pages.resident import resident_folder
from tests.assessment.homes import (
    NOW,
    assess,
    at,
    diary,
    leaves,
    plus,
    report_at,
    row,
    sensed,
    since,
    stops,
    until,
    verdict,
    walks_out,
    without,
    write,
)  # fmt: skip

EVENING = plus(until(diary(), at(1, "21:00")), row("toilet", at(1, "21:00"), 0))


@given(
    home=st.sampled_from([diary(), diary(4), sensed(), sensed(4)]),
    stopped=st.integers(0, 3 * 1440),
    later=st.integers(24 * 60, 29 * 1440),
    goes_on=st.booleans(),
)
@settings(max_examples=25)
def test_a_record_gone_silent_is_never_calm(tmp_path_factory, home, stopped, later, goes_on):
    stop = NOW - timedelta(minutes=stopped)
    rows = until(home, stop)
    if goes_on and "end" in home:
        rows = plus(rows, row("g1.tidying", stop + timedelta(hours=20)))
    elif goes_on:
        rows = stops(home, stop - timedelta(minutes=10))
    assessment = assess(tmp_path_factory.mktemp("home"), rows, stop + timedelta(minutes=later))
    assert assessment.attention in ("urgent", "check")


def test_a_quiet_log_says_how_far_it_goes_and_expires_when_it_would_be_silent(folder):
    assessment = assess(folder, EVENING)
    assert verdict(assessment) == ("calm", "Nothing unusual up to 21:00 yesterday")
    assert assessment.expires == at(0, "21:00")
    assert assessment.last_recorded_sentence == "Last activity at 21:00 yesterday, 12 h before this report."
    assert assessment.today == "Nothing has been recorded today."
    assert report_at(folder, assessment.expires).assessment.attention == "check"


def test_the_limit_of_silence_is_a_setting(folder):
    assert assess(folder, EVENING, settings="silent_after_hours = 11").attention == "check"
    assert assess(folder, EVENING, at(-1, "09:00"), "silent_after_hours = 72").attention == "calm"


def test_times_carry_the_homes_zone(folder):
    assessment = assess(folder, EVENING, settings='timezone = "Asia/Tokyo"')
    assert assessment.expires.isoformat() == "2027-01-04T21:00:00+09:00"


def test_a_dose_that_a_late_diary_does_not_reach_is_told_and_then_wants_an_eye(folder):
    assert not assess(folder, EVENING).reasons
    noon = report_at(folder, at(0, "12:00")).assessment
    assert (noon.attention, noon.lead) == ("calm", None)
    assert "nothing is known yet of morning medication" in noon.reasons[0].sentence
    night = report_at(folder, at(0, "20:45")).assessment
    assert verdict(night) == ("watch", "Morning medication not confirmed today")
    assert night.lead.can_wait


def test_a_fall_with_nothing_after_it_stays_on_top(folder):
    assessment = assess(folder, plus(until(diary(), at(3, "10:00")), row("Fall", at(3, "10:00"))))
    assert verdict(assessment) == ("check", "Fall recorded at 10:00 on Friday, and no activity since")
    assert assessment.week_verdict == "1 unusual day with an emergency and 3 days with nothing recorded"


def test_stillness_is_not_told_as_a_gap_in_the_record_or_beside_a_calm_week(folder):
    evening = assess(folder, stops(sensed(), at(1, "19:27")), at(1, "23:30"))
    assert (evening.attention, evening.week_verdict) == ("urgent", "No unusual day before today")
    morning = report_at(folder).assessment
    assert (morning.today, morning.last_night) == ("No movement today.", "Not seen to go to bed.")


def test_stillness_that_has_ended_is_told_for_a_day(folder):
    events = sensed(35)
    events = plus(until(stops(events, at(1, "11:10")), at(1, "15:30")), *since(events, at(1, "15:30")))
    assessment = assess(folder, events, at(1, "16:00"))
    assert assessment.attention == "watch"
    assert assessment.headline.startswith("No movement for 4 h")
    assert assessment.lead.is_new


def test_a_night_is_last_night_and_not_today(folder):
    out = row("leave_home", at(0, "02:10"), 0.3), row("enter_home", at(0, "03:00"), 0.3)
    assessment = assess(folder, plus(without(diary(), at(0, "02:00"), at(0, "03:00")), *out))
    assert verdict(assessment) == ("check", "Out of the home last night")
    assert with_day("Up 3 times in a broken night", at(1, "00:00").date(), NOW.date()) == (
        "Up 3 times the night before last"
    )


def test_an_absence_and_the_silence_of_the_empty_home_are_one_matter(folder):
    (reason,) = assess(folder, leaves(at(2, "10:00"))).reasons
    assert reason.kind == "out"
    assert "The record stops at 10:00 on Saturday 2 January" in reason.sentence


def test_doses_that_stopped_on_one_day_are_one_matter(folder):
    assessment = assess(
        folder, without(diary(), at(4, "03:00"), at(-1, "03:00"), "take_medicine"), at(0, "15:00")
    )
    assert verdict(assessment) == ("check", "No morning or evening medication recorded from 31 December on")


@pytest.mark.parametrize("now", [NOW, at(0, "11:30"), at(0, "19:00")])
def test_sensors_that_stop_beside_a_diary_are_blamed_and_not_the_person(folder, now):
    doses = diary(35)[diary(35)["activity"] == "take_medicine"]
    write(folder, until(sensed(35), at(1, "14:00")))
    doses.to_csv(folder / "doses.csv", index=False)
    (folder / "shvis.toml").write_text('[residents.home]\nlogs = ["home.csv", "doses.csv"]', encoding="utf-8")
    (reason,) = report_at(folder, now).assessment.reasons
    assert (reason.attention, reason.kind) == ("check", "down")
    assert reason.headline.startswith("No sensor has been heard since 1")


def test_a_carers_pages_say_in_bed_and_open_with_the_alarm_that_goes_on(folder):
    write(folder, stops(sensed(), at(1, "19:27")))
    pages = resident_folder(report_at(folder), Frame(Config()))
    assert '<span class="name">In bed' in pages["days/2027-01-02.html"]
    assert '<span class="name">Sleep' not in pages["days/2027-01-02.html"] + pages["index.html"]
    assert ["<b>Urgent.</b>" in pages[f"days/2027-01-0{day}.html"] for day in (2, 3, 4)] == [
        False,
        True,
        True,
    ]


def test_a_day_lost_to_an_outage_stops_asking_sooner_than_one_that_is_unexplained(folder):
    lost = at(4, "12:00"), at(2, "06:00")
    write(folder, without(diary(), *lost))
    report = report_at(folder)
    outage = assessed(replace(report, recording=replace(report.recording, outages=(lost,))))
    levels = [
        [one.attention for one in each.assessment.reasons if one.kind == "gap"] for each in (report, outage)
    ]
    assert levels == [["watch"], ["calm"]]


def test_a_lone_firing_neither_ends_stillness_nor_makes_it_a_new_matter(folder):
    twitch = [(at(1, "14:40"), "Living room motion", "ON"), (at(1, "14:41"), "Living room motion", "OFF")]
    before = assess(folder, plus(stops(sensed(35), at(1, "11:10")), *twitch), at(1, "14:30"))
    after = report_at(folder, at(1, "15:00")).assessment
    assert verdict(after) == ("urgent", "Hardly any activity since 11:05 today")
    assert after.lead.key == before.lead.key


def test_a_late_riser_is_set_against_their_usual(folder):
    assessment = assess(folder, stops(sensed(35), at(0, "05:00")), at(0, "08:00"))
    assert assessment.last_night.startswith("Not seen to get up yet; usually up by 08:")


def test_a_record_ends_after_thirty_days(folder):
    assert assess(folder, EVENING, at(-29, "21:00")).attention == "check"
    ended = report_at(folder, at(-29, "21:01")).assessment
    assert verdict(ended) == ("ended", "Last recorded week: nothing unusual")
    assert (ended.expires, ended.week[-1].date) == (None, at(1, "21:00").date())


@pytest.mark.parametrize("log", ["hh101/hh101.csv", "other/hh110.txt", "other/ordonez_a_sensors.txt"])
def test_research_homes_have_ended(real_homes, log):
    (source,) = find_sources([real_homes / log], Config())
    assessment = report_on(recordings_of(source, Config(), Now(NOW))[0], Config()).assessment
    assert assessment.attention == "ended"
    assert assessment.week_verdict[1:] in assessment.headline
    assert sum(day.status != "no_data" for day in assessment.week) >= 3


@pytest.mark.parametrize("visitor", ["g1.tidying", "Carer visit"])
def test_visitors_do_not_hide_the_residents_silence(folder, visitor):
    rows = plus(
        until(diary(), at(2, "12:00")), row("toilet", at(2, "12:00"), 3), row(visitor, at(0, "08:00"))
    )
    assessment = assess(folder, rows)
    assert verdict(assessment) == ("check", "No activity since Saturday 12:03")
    assert assessment.last_recorded == at(2, "12:03")


@pytest.mark.parametrize("days", [21, 3])
def test_stillness_is_urgent_only_where_the_system_is_known_to_be_running(folder, days):
    still = stops(sensed(days), at(1, "09:00"))
    running = assess(folder, still, at(1, "17:00"))
    assert running.attention == "urgent"
    assert running.headline == f"No activity since {running.last_recorded:%H:%M} today"
    unknown = assess(folder, until(still, at(1, "09:10")), at(1, "17:00"))
    assert verdict(unknown) == ("check", running.headline)
    assert unknown.reasons[0].key == running.reasons[0].key


def test_an_absence_grows_graver_and_keeps_its_key(folder):
    write(folder, walks_out(sensed(), at(1, "10:00")))
    times = at(1, "11:00"), at(1, "19:00"), at(0, "03:00"), NOW
    early, long, at_night, next_day = (report_at(folder, now).assessment for now in times)
    assert early.attention == "calm"
    assert early.today.endswith("went out at 10:00.")
    assert verdict(long) == ("check", "Went out at 10:00 today, and has not come back")
    for later in (at_night, next_day):
        assert verdict(later) == ("urgent", "Went out at 10:00 yesterday, and has not come back")
        assert later.reasons[0].key == long.reasons[0].key
    assert next_day.last_night == "Not at home last night."


def test_leaving_counts_in_a_diary_that_never_logs_a_return(folder):
    rows = leaves(at(1, "10:00"))
    assessment = assess(folder, rows[rows["activity"] != "enter_home"])
    assert verdict(assessment) == ("check", "Went out at 10:00 yesterday, and has not come back")


def test_a_night_that_ends_the_record_is_told_but_not_compared(folder):
    assessment = assess(folder, plus(until(diary(), at(1, "21:30")), row("sleeping", at(1, "22:10"), 500)))
    assert assessment.last_night == "Slept 8 h 20 between 22:10 and 06:30, as far as the record goes."


def test_night_is_the_persons_own(folder):
    assert assess(folder, leaves(at(0, "04:50")), at(0, "05:40")).attention == "urgent"
    early_riser = diary().assign(**{edge: diary()[edge] - timedelta(hours=4) for edge in ("start", "end")})
    rows = plus(until(early_riser, at(0, "04:50")), row("leave_home", at(0, "04:50"), 0.3))
    assert "out" not in {reason.kind for reason in assess(folder, rows, at(0, "05:40")).reasons}


def test_a_logged_stay_in_hospital_is_no_alarm(folder):
    rows = plus(until(diary(), at(1, "15:00")), row("Hospital", at(1, "15:00"), 5 * 1440))
    assert verdict(assess(folder, rows)) == ("watch", "Away since 15:00 yesterday")
    assert verdict(assess(folder, rows, at(-2, "09:00"))) == ("watch", "Away since Sunday 15:00")


def test_a_trip_is_told_as_leaving_and_returning(folder):
    left, back = at(5, "15:05"), at(2, "17:40")
    rows = plus(without(diary(), left, back), row("leave_home", left, 0.3), row("enter_home", back, 0.3))
    (trip,) = (reason for reason in assess(folder, rows).reasons if reason.kind == "trip")
    assert (
        trip.sentence
        == "Left at 15:05 on Wednesday 30 December, and came back at 17:40 on Saturday 2 January."
    )


def test_a_dose_is_overdue_only_as_far_as_the_record_goes(folder):
    rows = without(diary(), at(0, "04:00"), at(0, "12:00"), "take_medicine")
    current = assess(folder, rows, at(0, "11:00"))
    assert verdict(current) == ("watch", "Morning medication overdue since 08:26 today")
    assert report_at(folder, at(0, "13:30")).assessment.attention == "check"
    assert current.doses == ("Morning medication: 6 of 7", "Evening medication: 6 of 6")
    assert assess(folder, until(rows, at(0, "06:50")), at(0, "11:00")).attention == "calm"


def test_an_apps_missed_doses_are_no_sign_of_the_person(folder):
    doses = [
        row("Medication" if ago > 1 else "Medication missed", at(ago, "08:00"), 1)
        for ago in range(20, -1, -1)
    ]
    assessment = assess(folder, plus(diary().head(1), *doses))
    assert verdict(assessment) == ("check", "No activity since Saturday 08:01")


def test_an_emergency_just_before_a_long_silence_is_still_told(folder):
    assessment = assess(folder, plus(until(diary(), at(12, "10:00")), row("Paramedics", at(12, "10:00"))))
    assert [reason.kind for reason in assessment.reasons] == ["emergency", "silent"]
    assert assessment.reasons[0].sentence.endswith("No activity has been recorded since.")


@pytest.mark.parametrize("now", [at(2, "11:00"), NOW])
def test_a_dead_hub_is_one_matter_and_not_the_person(folder, now):
    lost = [
        (at(2, "09:40"), sensor, "unavailable") for sensor in set(sensed()["sensor"]) if "temp" not in sensor
    ]
    assessment = assess(folder, plus(stops(sensed(), at(2, "09:25")), *sorted(lost)), now)
    assert assessment.attention == "check"
    assert [reason.kind for reason in assessment.reasons if reason.attention == "check"] == ["down"]
    assert "sensor" not in {reason.kind for reason in assessment.reasons}


def test_a_home_that_cannot_be_reached_says_so_at_once(folder):
    write(folder, until(sensed(), at(0, "06:30")))
    report = report_at(folder)
    unreachable = replace(report, recording=replace(report.recording, unreachable_since=at(0, "07:00")))
    expected = "check", "The home cannot be reached; last heard at 06:30 today"
    assert verdict(assessed(unreachable).assessment) == expected
    assert not assessed(unreachable).assessment.lead.can_wait
    restarting = replace(unreachable.recording, as_of=at(0, "07:00"))
    assert assessed(replace(report, recording=restarting)).assessment.lead.can_wait


@pytest.mark.parametrize(
    ("days", "label", "attention"),
    [(21, "Took a bad turn", "watch"), (21, "Snack", "calm"), (5, "Jigsaw", "learning")],
)
def test_a_new_label_is_always_listed(folder, days, label, attention):
    assessment = assess(folder, plus(diary(days), row(label, at(1, "15:00"))))
    assert assessment.attention == attention
    assert any(label in reason.headline for reason in assessment.reasons)


def test_a_failing_sensor_wants_an_eye(folder):
    events = sensed()
    assessment = assess(
        folder, events[(events["sensor"] != "Kitchen motion") | (events["time"] < at(4, "03:00"))]
    )
    assert assessment.attention == "watch"
    assert [one.headline for one in assessment.reasons if "itchen" in one.sentence] == [
        "Sensor “Kitchen motion” has gone quiet"
    ]


def test_today_and_last_night_in_a_diary(folder):
    rows = plus(
        until(diary(), at(1, "21:30")),
        row("sleeping", at(1, "22:10"), 240),
        row("bed_to_toilet", at(0, "02:10")),
        row("sleeping", at(0, "02:15"), 255),
        row("Breakfast", at(0, "07:00"), 15),
        row("take_medicine", at(0, "07:20")),
        row("leave_home", at(0, "08:00"), 0.3),
        row("enter_home", at(0, "08:30"), 0.3),
        row("relax", at(0, "08:35"), 15),
    )
    assessment = assess(folder, rows)
    assert assessment.today == (
        "Up at 06:30, breakfast at 07:00, medication at 07:20, out from 08:00 to 08:30, "
        "last recorded at 08:50 (relax)."
    )
    assert (
        assessment.last_night == "Slept 8 h 15 between 22:10 and 06:30, as usual. 1 toilet visit, as usual."
    )


def test_sensors_say_in_bed_and_call_it_an_estimate(folder):
    assessment = assess(folder, sensed(), at(0, "10:00"))
    assert assessment.today.startswith("Up at 0")
    assert ", kitchen at 0" in assessment.today
    assert ", last movement at " in assessment.today
    assert assessment.last_night.startswith("In bed for about ")
    assert "(estimated)" in assessment.last_night


def test_an_unreadable_log_does_not_bury_a_fall(folder):
    earlier = assess(folder, plus(diary(), row("Fall", at(0, "08:40"))))
    next_day = assess_unread("home", "Home", at(-1, "09:00"), earlier)
    assert verdict(next_day) == ("urgent", "Fall recorded at 08:40 yesterday")
    later = assess_unread("home", "Home", at(-3, "09:00"), next_day)
    assert verdict(later) == ("check", "The record could not be read")
    assert [reason.key for reason in later.reasons] == [reason.key for reason in next_day.reasons[::-1]]
    assert later.reasons[1].headline == "Fall recorded at 08:40 on Monday"
    assert later.last_recorded_sentence.endswith("on Monday, 3 days before this report.")


def silent(name, *silences, attention="check"):
    told = {"attention": attention, "headline": ""}
    reasons = [Reason(key="", kind="silent", sentence="", **told)] * bool(silences)
    return Assessment(id=name, name=name, as_of=NOW, expires=None, reasons=reasons, silences=silences, **told)


def test_silence_in_most_homes_is_one_notice():
    homes = [silent(str(hour), (datetime(2027, 1, 2, hour), None)) for hour in (3, 4, 5)]
    (notice,) = notices_of([*homes, silent("heard"), *[silent("old", attention="ended")] * 5])
    assert (notice.headline, notice.ongoing) == ("Nothing is arriving from 3 of 4 homes", True)
    assert "since Sat 2 Jan 05:00" in notice.sentence
    assert notices_of([*homes, *[silent("heard")] * 3]) == ()
    assert notices_of(homes[:2]) == ()


def test_a_shared_silence_that_is_over_is_told_as_that():
    homes = [
        silent(str(hour), (datetime(2027, 1, 1, hour), datetime(2027, 1, 3, hour))) for hour in (3, 4, 5)
    ]
    (notice,) = notices_of(homes)
    assert not notice.ongoing
    assert "from Fri 1 Jan 05:00 to Sun 3 Jan 03:00" in notice.sentence

"""The whole method, from one resident's record to their report."""

from shvis_report.judging.activities import daily_table, describe_activities, own_intervals, room_use
from shvis_report.judging.changes import tell_changes
from shvis_report.judging.context import doses_in_doubt, explained_days, find_context
from shvis_report.judging.days import find_coverage
from shvis_report.judging.doses import dose_subjects
from shvis_report.judging.exchange import absences_of, doses_of, occurrences_of, series_of
from shvis_report.judging.features import measure
from shvis_report.judging.findings import find_findings
from shvis_report.judging.habits import Habits
from shvis_report.judging.lof import find_outliers
from shvis_report.judging.routine import model_routine
from shvis_report.judging.subjects import Subject, family_subjects, group_subjects, label_subjects
from shvis_report.judging.timeline import lay_out
from shvis_report.judging.verdicts import judge_days
from shvis_report.model.recording import Recording
from shvis_report.model.report import DayHours, Report
from shvis_report.model.settings import Resident


def analyse(recording: Recording, settings: Resident) -> Report:
    timeline = lay_out(recording, settings)
    coverage = find_coverage(timeline, settings)

    def study(subjects: list[Subject]) -> list[Habits]:
        return [Habits(measure(subject, timeline, coverage)) for subject in subjects]

    # For the carer: doses, families and labels as logged, each against this person's own usual.
    labels = study(label_subjects(timeline))
    judged = study(dose_subjects(timeline, coverage) + family_subjects(timeline, coverage))
    judged += [habits for habits in labels if habits.subject.is_judged]
    findings = find_findings(judged, timeline, coverage, explained_days(timeline, settings))
    doubts = list(doses_in_doubt(judged, timeline, coverage))
    context = find_context(doubts, findings, timeline, coverage, settings)
    changes = tell_changes([move for habits in judged for move in habits.moves], timeline)

    # For the analyst: the two papers' models, on the activities as the config groups them.
    by_key = {habits.subject.key: habits for habits in labels + study(group_subjects(timeline))}
    shown = {key: by_key[key] for key in sorted(timeline.shown(timeline.own))}
    features = {key: habits.features for key, habits in shown.items()}
    intervals, rooms = own_intervals(recording, timeline), room_use(recording, timeline)
    activities = describe_activities(features, intervals, rooms, timeline, settings)
    outliers = find_outliers(features, activities, coverage.status == "usual", settings.k)
    routine = model_routine(features, rooms, timeline, coverage, settings)

    return Report(
        recording=recording,
        settings=settings,
        last_recorded=intervals["end"].max().to_pydatetime(),
        intervals=intervals,
        days=judge_days(outliers.scores.set_axis(timeline.dates), findings, routine, coverage),
        findings=timeline.by_date(findings),
        context=timeline.by_date(context),
        gaps=timeline.times(coverage.gaps),
        changes=changes,
        activities=activities,
        daily=daily_table(shown, timeline),
        weights=outliers.weights,
        k=outliers.k,
        routine=routine,
        hours=DayHours(-300, 210),
        occurrences=occurrences_of(shown, timeline),
        series=series_of(judged, timeline),
        doses=doses_of(judged, timeline),
        absences=absences_of(coverage, timeline),
        unconfirmed=frozenset(timeline.date(doubt.day) for doubt in doubts if doubt.is_pressing),
    )

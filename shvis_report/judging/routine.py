"""ULTech's model of the typical day, and how like it each date was."""

import numpy as np
import pandas as pd
from sklearn.cluster import DBSCAN

from shvis_report.judging.days import Coverage
from shvis_report.judging.features import BROKEN_NIGHT, Features
from shvis_report.judging.subjects import PAUSE
from shvis_report.judging.timeline import Timeline
from shvis_report.model.report import Routine
from shvis_report.model.settings import Resident
from shvis_report.model.spans import Bools, Floats, Spans, each_day
from shvis_report.model.time import DAY, HOUR

BASELINE_DAYS, MIN_BASELINE_DAYS, RECENT_DAYS = 28, 7, 14
ONE_SITTING = 10  # minutes within which an activity's fragments are clustered as one
# DBSCAN's neighbours start within about this many minutes, or a quarter of a long activity's length,
# and last within a factor of about two.
NEAR_START, NEAR_FACTOR = 40, 2
CORE_SHARE = 0.2  # of the baseline's days, for a core point
EXPECTED_SHARE = 0.7  # an activity that is rarer in the baseline is never called missing
TOILET_HOURS = 3


def model_routine(
    features: dict[str, Features],
    rooms: "pd.Series[float]",
    timeline: Timeline,
    coverage: Coverage,
    settings: Resident,
) -> Routine | None:
    whole = coverage.whole
    chosen = timeline.between(*settings.baseline) if settings.baseline else whole.cumsum() <= BASELINE_DAYS
    baseline = whole & chosen
    if baseline.sum() < MIN_BASELINE_DAYS or not (coverage.status == "usual").any():
        return None
    modelled = {key: own for key, own in features.items() if own.subject.family != "toilet"}
    if not modelled:
        return None
    points = pd.concat([_cluster(own, baseline) for own in modelled.values()], ignore_index=True)
    by_cluster = points[points["cluster"] >= 0].groupby(["activity", "cluster"])
    clusters = by_cluster.agg(start=("start", "mean"), minutes=("minutes", "mean"), share=("day", "nunique"))
    clusters = clusters.assign(share=clusters["share"] / baseline.sum()).reset_index().drop(columns="cluster")
    usual_rooms = rooms[rooms.index.get_level_values("date").isin(timeline.dates[baseline])]
    usual_rooms = usual_rooms.groupby(["activity", "room"]).sum()
    main_room = dict(usual_rooms.sort_values(kind="stable").index.tolist())
    scores, by_activity = _compare(modelled, clusters, baseline, timeline)
    scores["location"] = _same_rooms(rooms, usual_rooms)
    first, last = np.flatnonzero(baseline)[[0, -1]]
    return Routine(
        baseline=(timeline.date(first), timeline.date(last)),
        clusters=clusters.assign(
            start=clusters["start"] % DAY, room=[main_room.get(key, "") for key in clusters["activity"]]
        ).sort_values(["start", "activity"], ignore_index=True),
        points=points.assign(
            date=timeline.dates[points["day"]], start=points["start"] % DAY, noise=points["cluster"] < 0
        )[["date", "activity", "start", "minutes", "noise"]],
        scores=scores[whole],
        by_activity=by_activity,
        toilet=_toilet_frequency(timeline, baseline, whole),
    )


def _cluster(features: Features, baseline: Bools) -> pd.DataFrame:
    """The baseline's occurrences, each with its cluster or -1. Starts run on through midnight."""
    subject = features.subject
    sittings = subject.spans.joined(BROKEN_NIGHT if subject.family == "sleep" else ONE_SITTING)
    day = ((sittings.start - subject.opens) // DAY).astype(int)
    chosen = np.isin(day, np.flatnonzero(baseline & features.closed))
    day, start, minutes = day[chosen], sittings.start[chosen] - day[chosen] * DAY, sittings.minutes[chosen]
    core = max(3, round(CORE_SHARE * baseline.sum()))
    cluster = np.full(len(day), -1)
    if len(day) >= core:
        near = max(NEAR_START, np.median(minutes) / 4)
        # Five minutes are added so that 10 seconds and a minute are not far apart.
        points = np.column_stack([start / near, np.log(minutes + 5) / np.log(NEAR_FACTOR)])
        cluster = DBSCAN(eps=1, min_samples=core, algorithm="kd_tree").fit_predict(points)
    columns = {"activity": subject.key, "day": day, "start": start, "minutes": minutes, "cluster": cluster}
    return pd.DataFrame(columns)


def _compare(
    features: dict[str, Features], clusters: pd.DataFrame, baseline: Bools, timeline: Timeline
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each date's scores, and its similarity activity by activity."""
    keys = list(clusters["activity"].unique())
    time, length, start = (np.full((timeline.days, len(keys)), np.nan) for _ in range(3))
    missing = np.zeros(time.shape, dtype=bool)
    medication = timeline.spans_of(timeline.labels_in("medication"))
    patterns = clusters[["start", "minutes"]].to_numpy(float)
    for column, key in enumerate(keys):
        own, pattern = features[key], patterns[clusters["activity"].to_numpy() == key]
        done = own.typical & own.present
        time[done, column] = similarity(own.subject.spans, pattern, timeline.days)[done]
        minutes = own.values["minutes"] + 1e-6
        usual = np.median(minutes[done & baseline])
        length[done, column] = (np.minimum(minutes, usual) / np.maximum(minutes, usual))[done]
        start[done, column] = own.values["start"][done]
        if own.present[own.typical & baseline].mean() >= EXPECTED_SHARE:
            missing[:, column] = own.typical & ~own.present
        if own.subject.family == "medication":
            # The dose may have been logged under another label.
            around = each_day(timeline.days, pattern[:, 0].min() - 3 * HOUR, pattern[:, 0].max() + 3 * HOUR)
            missing[:, column] &= medication.touching(around) == 0
    scores = pd.DataFrame(
        {
            "time": pd.DataFrame(time).mean(axis=1),
            "duration": pd.DataFrame(length).mean(axis=1),
            "order": same_order(start, pd.DataFrame(start[baseline]).median().to_numpy()),
        }
    ).set_axis(timeline.dates)
    day, column_of = np.nonzero(missing | ~np.isnan(time))
    by_activity = {
        "date": timeline.dates[day],
        "activity": np.array(keys, dtype=str)[column_of],
        "similarity": np.nan_to_num(time[day, column_of]),
        "missing": missing[day, column_of],
    }
    return scores, pd.DataFrame(by_activity)


def similarity(spans: Spans, pattern: Floats, days: int) -> Floats:
    """Formula 1 for each date: the overlap with the pattern's (start, minutes) rows, over their length."""
    overlap = sum(spans.minutes_in(each_day(days, start, start + minutes)) for start, minutes in pattern)
    return np.asarray(np.clip(overlap / max(pattern[:, 1].sum(), 1e-6), 0, 1))


def same_order(starts: Floats, usual: Floats) -> Floats:
    """For each row of starts, the share of pairs of activities that began in their usual order."""
    starts = starts[:, np.argsort(usual, kind="stable")]
    in_order = np.zeros(len(starts))
    for column in range(starts.shape[1]):
        in_order += (starts[:, [column]] <= starts[:, column + 1 :]).sum(axis=1)
    done = (~np.isnan(starts)).sum(axis=1)
    return np.asarray(in_order / np.where(done > 1, done * (done - 1) / 2, np.nan))


def _same_rooms(rooms: "pd.Series[float]", usual: "pd.Series[float]") -> "pd.Series[float]":
    """By date, the mean share of each activity's sensor use that fell in rooms as it usually does."""
    shares = (rooms / rooms.groupby(["activity", "date"]).transform("sum")).rename("day").reset_index()
    usually = (usual / usual.groupby("activity").transform("sum")).rename("usual").reset_index()
    both = (
        shares[shares["activity"].isin(usually["activity"])].merge(usually, how="left").fillna({"usual": 0})
    )
    both["shared"] = both[["day", "usual"]].min(axis=1).astype(float)
    return both.groupby(["date", "activity"])["shared"].sum().groupby("date").mean().clip(upper=1)


def _toilet_frequency(timeline: Timeline, baseline: Bools, whole: Bools) -> pd.DataFrame:
    labels = timeline.labels_in("toilet")
    visits = timeline.spans_of(labels).joined(PAUSE)
    recent = whole & (whole[::-1].cumsum()[::-1] <= RECENT_DAYS)
    rows = []
    for hour in range(0, 24 if labels else 0, TOILET_HOURS):
        counts = visits.starts_in(each_day(timeline.days, hour * HOUR, (hour + TOILET_HOURS) * HOUR))
        rows.append((hour, hour + TOILET_HOURS, counts[baseline].mean(), counts[recent].mean()))
    return pd.DataFrame(rows, columns=["from_hour", "to_hour", "visits", "recent"])

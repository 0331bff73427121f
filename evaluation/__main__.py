"""Print the figures in docs/evaluation.md."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

import pandas as pd
import typer

from evaluation.detectors import baseline_scores
from evaluation.homes import (
    REAL_HOMES,
    erratic_home,
    labels_only,
    read_home,
    read_homes,
    short_records,
    simulated_homes,
)
from evaluation.lasting import lasting_trials
from evaluation.plants import PLANTS, SUBTLE, THIRTEEN
from evaluation.trials import draw_trials, outcome
from evaluation.untouched import agitation, allowance, flags, leave_one_out, pacing
from shvis_report.judging.analyse import analyse
from shvis_report.judging.policy import FALSE_FLAGS
from shvis_report.model.report import Report
from shvis_report.model.settings import Resident

ALLOWANCES, PACINGS = (0.03, 0.04, 0.05, 0.06, 0.08), (0.7, 0.8, 0.9, 1)
MOST_LABELLED, MOST_SENSED = 0.05, 0.07  # the shares of flagged days by which those are chosen
QUIET_RUNS, LASTING_RUNS = 10, 5
COMPARED_EVERY = 3  # the other methods are slow, so they are asked in one trial of this many
CASE_STUDY = ["2012-08-30", "2012-08-02", "2012-09-01", "2012-08-14"]


def main(
    folder: Annotated[Path, typer.Argument(help="Where the real homes are.")] = Path("../shared/data"),
    seed: Annotated[int, typer.Option(help="Another number draws other changes.")] = 4000,
    trials: Annotated[int, typer.Option(min=1, help="How often each kind of change is planted.")] = 50,
) -> None:
    """Count the days flagged in real and simulated homes, untouched and with changes planted."""
    if all((folder / name).exists() for name in REAL_HOMES):
        labelled_homes(folder, trials, seed)
        sensor_homes(folder / "tihm")
    else:
        print(f"Real homes skipped: they may not be redistributed, and {folder} does not hold them.")
    simulated(trials // 6 + 1, seed)


def labelled_homes(folder: Path, trials: int, seed: int) -> None:
    homes = [read_home(folder / name) for name in REAL_HOMES]
    chosen, reports = zip(*leave_one_out(homes, allowance, ALLOWANCES, MOST_LABELLED), strict=True)
    share = show_flags("Labelled homes, untouched", reports, chosen)
    for sensitivity in FALSE_FLAGS:
        settings = Resident.model_validate({"sensitivity": sensitivity})
        show_flags(
            f"The same as shipped, sensitivity {sensitivity}", [analyse(one, settings) for one in homes]
        )
    short = [analyse(piece, Resident()) for home in homes for piece in short_records(home)]
    show_flags(f"The longer ones as shipped, cut into {len(short)} records of three weeks", short)

    hh101 = reports[0]
    ranks = pd.DataFrame({"ours": hh101.days["score"]} | baseline_scores(hh101)).rank(ascending=False)
    table = ranks.loc[pd.to_datetime(CASE_STUDY)].astype(int).assign(status=hh101.days["status"])
    show("HH101: ranks of the dates in the paper's case study", table)

    untouched = []
    for home, value in zip(homes, chosen, strict=True):
        with allowance(value):
            untouched.append(analyse(labels_only(home), Resident()))
    by_home = {report.recording.id: value for report, value in zip(untouched, chosen, strict=True)}
    show_found("Labelled homes", untouched, by_home, share, trials, seed)


def sensor_homes(folder: Path) -> None:
    homes = read_homes(folder / "activity.csv.gz")
    chosen, reports = zip(*leave_one_out(homes, pacing, PACINGS, MOST_SENSED), strict=True)
    shipped = [analyse(home, Resident()) for home in homes]
    for title, these in ((f"pacing chosen as {sorted(set(chosen))}", reports), ("as shipped", shipped)):
        show_flags(f"TIHM, {title}", these)
        days = agitation(these, folder / "agitation.csv").groupby("agitated")
        show("Days flagged, by whether agitation was verified", days.mean().assign(days=days.size()))


def simulated(trials: int, seed: int) -> None:
    seeds = range(seed, seed + QUIET_RUNS)
    quiet = [
        analyse(home, Resident()) for run in seeds for home in (*simulated_homes(run), erratic_home(run))
    ]
    share = show_flags(f"Simulated homes, nothing planted, {QUIET_RUNS} runs each", quiet, by_home=True)
    print(f"Runs with a lasting change: {sum(bool(report.changes) for report in quiet)} of {len(quiet)}")
    show_found("Simulated homes", quiet[:4], {}, share, trials, seed)
    lasting = pd.DataFrame(row for run in range(LASTING_RUNS) for row in lasting_trials(seed + run))
    show("Simulated homes, sleep shortened for good", lasting.groupby("shape").mean())


def show_flags(
    title: str, reports: Sequence[Report], chosen: Sequence[float] = (), by_home: bool = False
) -> float:
    table = pd.DataFrame(map(flags, reports)).groupby("home", sort=False).sum()
    table.loc["all"] = table.sum()
    table["share"], table["share apart"] = (
        table[key] / table["judged"] for key in ("unusual", "apart from doses")
    )
    if chosen:
        table["allowance"] = [*chosen, None]
    show(title, table if chosen or by_home else table.tail(1))
    return float(table["share"].iloc[-1])


def show_found(
    title: str, untouched: Sequence[Report], chosen: Mapping[str, float], share: float, trials: int, seed: int
) -> None:
    rows = []
    for kind, number in (dict.fromkeys(PLANTS, trials) | {"random": 3 * trials}).items():
        for at, trial in enumerate(draw_trials(untouched, kind, number, seed)):
            is_compared = at % COMPARED_EVERY == 0 and trial.kind != "random, smaller"
            with allowance(chosen.get(trial.recording.id, FALSE_FLAGS["normal"])):
                rows.append(outcome(trial, analyse(trial.recording, Resident()), share * is_compared))
    found = pd.DataFrame(rows)
    is_dose, is_thirteen = found["kind"] == "one missed dose", found["kind"].isin(THIRTEEN)
    groups = {str(kind): found["kind"] == kind for kind in found["kind"].unique()} | {
        "the thirteen": is_thirteen,
        "the thirteen but a single dose": is_thirteen & ~is_dose,
        "  in the first four weeks": is_thirteen & ~is_dose & (found["history"] < 28),
        "the three": found["kind"].isin(SUBTLE),
    }
    methods = found[["ours", "paper", "scaled", "forest"]].astype(float)
    table = pd.DataFrame({name: methods[rows].mean() for name, rows in groups.items()}).T
    table.insert(0, "planted", [rows.sum() for rows in groups.values()])
    show(f"{title}: planted changes flagged on the morning after", table)
    print(f"Single missed doses that were told: {found['dose told'][is_dose].sum()} of {is_dose.sum()}")


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}\n{table.rename_axis(None).to_string(float_format='{:.1%}'.format)}", flush=True)


if __name__ == "__main__":
    typer.run(main)

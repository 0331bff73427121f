"""Print the figures in docs/evaluation.md."""

import math
from pathlib import Path
from typing import Annotated

import pandas as pd
import typer

from evaluation.homes import REAL_HOMES, erratic_home, read_home, simulated_homes
from evaluation.trials import case_study, false_flags, lasting_trials, planted_trials
from shvis_report.judging.analyse import analyse
from shvis_report.model.report import Report
from shvis_report.model.settings import Resident

QUIET_RUNS = 20  # of each simulated routine, with nothing planted
LASTING_RUNS = 5
METHODS = ["ours", "paper", "forest"]


def main(
    folder: Annotated[Path, typer.Argument(help="Where the real homes are.")] = Path("../shared/data"),
    seed: Annotated[int, typer.Option(help="Seeds under 2000 were used to choose the weights.")] = 2000,
    rounds: Annotated[int, typer.Option(min=1, help="How often each real home is planted afresh.")] = 20,
) -> None:
    """Plant changes in real and simulated homes, and count how many are found."""
    real = [analyse(read_home(folder / name), Resident()) for name in REAL_HOMES if (folder / name).exists()]
    if real:
        show("Real homes, untouched: days flagged", pd.DataFrame(map(false_flags, real)).set_index("home"))
        for report in real:
            if report.recording.id == "hh101":
                show("HH101: ranks of the dates in the paper's case study", case_study(report))
        show_recall("Real homes", real, rounds, seed)
    else:
        print(f"Real homes skipped: they may not be redistributed, and {folder} does not hold them.")

    seeds = range(seed, seed + QUIET_RUNS)
    homes = (home for run in seeds for home in (*simulated_homes(run), erratic_home(run)))
    quiet = [analyse(home, Resident()) for home in homes]
    flags = pd.DataFrame(false_flags(report) | {"lasting change": bool(report.changes)} for report in quiet)
    by_home = flags.groupby("home")
    table = by_home[[*METHODS, "lasting change"]].mean().assign(**{"ours, worst run": by_home["ours"].max()})
    show(f"Simulated homes, nothing planted, {QUIET_RUNS} runs each: days flagged", table)
    show_recall("Simulated homes", quiet[:4], max(1, rounds // 3), seed)
    lasting = pd.DataFrame(row for run in range(LASTING_RUNS) for row in lasting_trials(seed + run))
    show("Simulated homes, sleep shortened for good", lasting.groupby("shape").mean())


def show_recall(title: str, homes: list[Report], rounds: int, seed: int) -> None:
    # A nightly run takes one analysis for each change, so only the first rounds get them.
    trials = pd.DataFrame(
        row for home in homes for row in planted_trials(home, rounds, math.ceil(rounds / 4), seed)
    )
    for run, rows in trials.groupby("run"):
        groups = [rows["kind"], rows["kind"].map(lambda _: "all"), "in " + rows["home"]]
        found = pd.concat(rows.pivot_table(["top tenth", "flagged"], group, "method") for group in groups)
        found["planted", ""] = pd.concat(group.value_counts() for group in groups) // len(METHODS)
        columns = [(measure, method) for measure in ("top tenth", "flagged") for method in METHODS]
        show(f"{title}, {run}: planted days found", found[[("planted", ""), *columns]])


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}\n{table.rename_axis(None).to_string(float_format='{:.1%}'.format)}", flush=True)


if __name__ == "__main__":
    typer.run(main)

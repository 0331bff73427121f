"""python -m evaluation.sensors [--refit] [DATA]: prints the figures of docs/sensors.md."""

import argparse
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from evaluation.sensors import accuracy, peer, removal, stops
from evaluation.sensors.fit import examples_of, fit
from evaluation.sensors.homes import TIHM, Home, labelled_homes, read
from shvis_report.deriving.derive import derive
from shvis_report.deriving.network import Network
from shvis_report.deriving.pauses import FITTED, fitted
from shvis_report.model.recording import Recording
from shvis_report.model.settings import Resident
from shvis_report.model.wording import duration

DATA = Path(__file__).parents[3] / "shared" / "data"
INSTALLATIONS: dict[str, Callable[[Home], Recording]] = {
    "One sensor a room, on for 60 s": Home.reduced,
    "On for 3 min": lambda home: home.reduced(hold=3),
    "On for 60 s, no OFF reported": lambda home: home.reduced(offs=False),
    "Only each room's busiest sensor": lambda home: home.reduced(busiest=True),
    "Every sensor, no names or rooms": Home.nameless,
}
Groups = Mapping[str, Sequence[tuple[Recording, Network]]]


def evaluate(data: Path) -> None:
    homes = labelled_homes(data)
    examples = [examples_of(home) for home in homes]
    networks = [fit(examples[:number] + examples[number + 1 :]) for number in range(len(homes))]
    _episodes(homes, networks)
    groups = {
        "CASAS, reduced": [(home.reduced(), network) for home, network in zip(homes, networks, strict=True)],
        "TIHM": [(home, fitted()) for home in read(data / TIHM)],
    }
    _stops(groups)
    _removal(groups)


def _show(title: str, rows: Mapping[str, Mapping[str, str]]) -> None:
    print(f"\n{title}\n{pd.DataFrame(rows).T.fillna('').to_string()}", flush=True)


def _share(part: float, whole: float) -> str:
    return f"{part / whole:.0%} of {whole:.0f}" if whole else "not measured"


def _summary(scores: Sequence[Mapping[str, float]]) -> dict[str, str]:
    table = pd.DataFrame(scores)
    return {
        "Sleep F1": f"{table['sleep'].mean():.3f}",
        "Out F1": f"{table['out'].mean():.3f}",
        "Bedtime and rising within 30 min": _share(table["close"].sum(), table["nights"].sum()),
        "Night visits within one": _share(table["within one"].sum(), table["bathroom nights"].sum()),
    }


def _episodes(homes: Sequence[Home], networks: Sequence[Network]) -> None:
    scores = {
        name: [
            accuracy.score_derived(home, derive(installed(home), Resident(), network))
            for home, network in zip(homes, networks, strict=True)
        ]
        for name, installed in INSTALLATIONS.items()
    }
    name, plain = next(iter(scores.items()))
    by_home = {home.name: _summary([score]) for home, score in zip(homes, plain, strict=True)}
    _show(f"{name}; each home by a network fitted on the other nine", by_home)
    if peer.is_installed():
        scores[peer.NAME] = [accuracy.score(home, *peer.sleep_and_out(home.reduced())) for home in homes]
    else:
        print(f"\n{peer.NAME} is not installed, so it is left out.")
    _show("All ten homes", {name: _summary(each) for name, each in scores.items()})


def _stops(groups: Groups) -> None:
    delays = {name: [d for home in homes for d in stops.delays(*home)] for name, homes in groups.items()}
    alarms = {name: [stops.false_alarms(*home) for home in homes] for name, homes in groups.items()}
    rows = {}
    for name, chosen in {**{name: [name] for name in groups}, "Both": list(groups)}.items():
        waited = np.concatenate([delays[group] for group in chosen])
        standing, raised, days = np.concatenate([alarms[group] for group in chosen]).sum(axis=0)
        rows[name] = {
            "Median wait": duration(np.median(waited)),
            "Within 6 h": _share((waited <= 360).sum(), len(waited)),
            "Never": f"{np.isinf(waited).mean():.0%}",
            "False alarms, ever raised": f"1 in {days / max(raised, 1):.0f} of {days} days",
            "Standing in hindsight": f"1 in {days / max(standing, 1):.0f}",
        }
    _show("A stop planted between 09:00 and 18:00", rows)


def _removal(groups: Groups) -> None:
    found = {name: [t for home, _ in homes for t in removal.trials(home)] for name, homes in groups.items()}
    found["Both"] = [trial for trials in found.values() for trial in trials]
    rows = {}
    for name, trials in found.items():
        daily, blamed = [t for t in trials if t.in_daily_use], [t for t in trials if t.blamed]
        rows[name] = {
            "Blamed in two days": _share(len(blamed), len(trials)),
            "Of sensors in daily use": _share(sum(trial.blamed for trial in daily), len(daily)),
            "Then no new finding": _share(sum(not trial.findings for trial in blamed), len(blamed)),
        }
    _show("One sensor removed from day 20 on", rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", default=DATA, help="the folder of real homes")
    parser.add_argument("--refit", action="store_true", help=f"fit on all ten homes and write {FITTED.name}")
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        print(f"The sensors' evaluation needs the real homes, and {arguments.data} is absent.")
    elif arguments.refit:
        network = fit([examples_of(home) for home in labelled_homes(arguments.data)])
        FITTED.write_text(network.to_csv(), encoding="utf-8")
    else:
        evaluate(arguments.data)


if __name__ == "__main__":
    main()

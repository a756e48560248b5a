"""Race real races, and compare times, endings and gaps with what happened. Draws the manual's figure."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from real_races import print_table, race_all, read_races

from peloton.base.text import clock
from peloton.plots.common.style import FAINT_INK, quiet_axes, save_figure

FIGURE = Path(__file__).parents[1] / "docs/images/validation.png"
FAMILIES = {
    "Tour": "#d9a400",
    "Giro": "#e0559b",
    "one-week": "#2f6bff",
    "one-day": "#333333",
    "women": "#20a070",
}


def summarise(endings: pd.DataFrame) -> pd.DataFrame:
    """Give a row for each race: medians of times and gaps, shares of endings, and the range of the time."""
    by_race = endings.groupby("race")
    medians = by_race[["time_s", "gap_10th_s", "gap_median_s", "gap_last_s", "power_w"]].median()
    means = by_race[["bunch", "solo", "from_break", "finishers"]].mean()
    return medians.join(means).assign(
        fast_s=by_race["time_s"].quantile(0.05), slow_s=by_race["time_s"].quantile(0.95)
    )


def groups_of(races: pd.DataFrame) -> pd.Series:
    """Name the group in which each race is reported: a Grand Tour stage's kind, or else its family."""
    kinds = races["kind"].replace({"itt": "time trial", "summit_finish": "summit finish"})
    return kinds.where(races["family"].isin(["Tour", "Giro"]) | (races["kind"] == "itt"), races["family"])


def print_times(races: pd.DataFrame, ours: pd.DataFrame) -> None:
    """Print the error of the winner's time, beside that of a regression on length and climbing."""
    ours = ours.loc[races.index]
    regression_kmh = (
        43.849 + 0.0232 * races["official_km"] - 0.3471 * races["ascent_m"] / races["official_km"]
    )
    errors = pd.DataFrame(
        {
            "ours": ours["time_s"] / races["winner_time_s"] - 1,
            "inside": races["winner_time_s"].between(ours["fast_s"], ours["slow_s"]),
            "regression": 3600 * races["official_km"] / regression_kmh / races["winner_time_s"] - 1,
        }
    )
    road = races["kind"] != "itt"
    sets = {
        "Tour road stages": road & (races["set"] == "tour"),
        "All other road races": road & (races["set"] != "tour"),
    }
    parts = [*((name, errors[rows]) for name, rows in sets.items()), *errors.groupby(groups_of(races))]
    print_table(
        [
            {
                "Races": f"{name} ({len(part)})",
                "Mean error": f"{part['ours'].abs().mean():.1%}",
                "Bias": f"{part['ours'].mean():+.1%}",
                "Inside 5–95%": f"{part['inside'].mean():.0%}",
                "Regression": f"{part['regression'].abs().mean():.1%}" if name == "Tour road stages" else "",
            }
            for name, part in parts
        ]
    )
    worst = errors["ours"][errors["ours"].abs().nlargest(5).index]
    print(
        "Worst:",
        ", ".join(
            f"{Path(races['file'][row]).name.split('.')[0]} {miss:+.0%}" for row, miss in worst.items()
        ),
    )


def print_endings(races: pd.DataFrame, ours: pd.DataFrame) -> None:
    """Print how races end, ours beside the real ones. A figure is ours only over the races that have it."""
    real = races.assign(bunch=races["won_how"] == "bunch", solo=races["won_how"] == "solo")

    def both(rows: pd.Index, name: str, words: object) -> str:
        known = real.loc[rows, name].dropna()
        return f"{words(ours.loc[known.index, name].mean())} / {words(known.mean())}" if len(known) else ""

    columns = {
        "Bunch sprint": ("bunch", "{:.0%}".format),
        "Solo": ("solo", "{:.0%}".format),
        "Tenth": ("gap_10th_s", clock),
        "Middle rider": ("gap_median_s", clock),
        "Last rider": ("gap_last_s", clock),
        "Power, W": ("power_w", "{:.0f}".format),
    }
    print_table(
        [
            {"Races": name, "From the break, ours": f"{ours.loc[part.index, 'from_break'].mean():.0%}"}
            | {title: both(part.index, *column) for title, column in columns.items()}
            for name, part in real[real["kind"] != "itt"].groupby(groups_of(races))
        ]
    )
    print(
        "Finishers of one-day races:", both(races.index[races["one_day"] == 1], "finishers", "{:.0f}".format)
    )


def draw(races: pd.DataFrame, ours: pd.DataFrame) -> Figure:
    """Plot simulated against real speeds and gaps."""
    figure = Figure(figsize=(11, 4), layout="constrained")
    speed, median, last = figure.subplots(1, 3)
    for family, colour in FAMILIES.items():
        real = races[races["family"] == family]
        some, kmh = ours.loc[real.index], 3600 * real["official_km"]
        spread = np.array(
            [kmh / some["time_s"] - kmh / some["slow_s"], kmh / some["fast_s"] - kmh / some["time_s"]]
        )
        speed.errorbar(
            kmh / real["winner_time_s"],
            kmh / some["time_s"],
            spread,
            fmt="o",
            c=colour,
            ms=3.5,
            lw=0.5,
            label=family,
        )
        median.scatter(real["gap_median_s"] / 60, some["gap_median_s"] / 60, c=colour, s=14)
        last.scatter(real["gap_last_s"] / 60, some["gap_last_s"] / 60, c=colour, s=14)
    titles = {
        speed: "Winner's speed, km/h, with 5–95%",
        median: "Gap to the middle rider, min",
        last: "Gap to the last rider, min",
    }
    for axes, title in titles.items():
        middle = np.mean(axes.get_xlim())
        axes.axline((middle, middle), slope=1, c=FAINT_INK, lw=0.8)
        axes.set(title=title, xlabel="real", ylabel="simulated")
        quiet_axes(axes)
    speed.legend(frameon=False, loc="lower right")
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("races", type=Path, help="the folder of real races")
    parser.add_argument("--runs", type=int, default=30, help="of each race")
    arguments = parser.parse_args()
    races = read_races(arguments.races)
    ours = summarise(
        race_all(races, [(row, 9000 + run, {}) for row in races.index for run in range(arguments.runs)])
    )
    print_times(races, ours)
    print_endings(races, ours)
    save_figure(draw(races, ours), FIGURE)


if __name__ == "__main__":
    main()

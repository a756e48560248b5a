"""Race real stages, and compare winning times and endings with what happened. Draws the docs' figure."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from stages import parse_arguments, print_table, race_stages, read_stages

from peloton.base.text import clock
from peloton.engine.tactics.sprint import BUNCH_SIZE
from peloton.plots.common.style import FAINT_INK, quiet_axes, save_figure

FIGURE = Path(__file__).parents[1] / "docs/images/validation.png"
KINDS = {
    "flat": "#1b8a3c",
    "hilly": "#f57c00",
    "mountain": "#2a6fdb",
    "summit_finish": "#d3222a",
    "itt": "#39445a",
}
USUAL_WEIGHT = 10  # the long-run share of a kind counts as this many more stages


def summarise(stages: pd.DataFrame, races: pd.DataFrame) -> pd.DataFrame:
    by_stage = races.groupby("stage")
    regression_kmh = 43.849 + 0.0232 * stages.official_km - 0.3471 * stages.ascent_m / stages.official_km
    return stages.assign(
        error=by_stage["time_s"].median() / stages.winner_time_s - 1,
        fast=by_stage["time_s"].quantile(0.05) / stages.winner_time_s - 1,
        slow=by_stage["time_s"].quantile(0.95) / stages.winner_time_s - 1,
        regression=(3600 * stages.official_km / regression_kmh / stages.winner_time_s - 1).where(
            stages.kind != "itt"
        ),
        our_median_s=by_stage["gap_median_s"].median(),
        our_last_s=by_stage["gap_last_s"].median(),
    )


def time_row(name: str, stages: pd.DataFrame) -> dict[str, object]:
    return {
        "Stages": f"{name} ({len(stages)})",
        "Mean error": f"{stages.error.abs().mean():.1%}",
        "Bias": f"{stages.error.mean():+.1%}",
        "Inside 5–95%": f"{((stages.fast <= 0) & (stages.slow >= 0)).mean():.0%}",
        "Regression's error": f"{stages.regression.abs().mean():.1%}".replace("nan%", "–"),
    }


def ending_row(kind: str, stages: pd.DataFrame, races: pd.DataFrame, usual: pd.Series) -> dict[str, object]:
    races, front = races[races["stage"].isin(stages.index)], stages.front_group
    row: dict[str, object] = {"Ours / real": kind}
    for title, ours, seen, usual_pct in (
        ("Bunch sprint %", races.bunch, front >= BUNCH_SIZE, usual.bunch_pct),
        ("Solo %", races.solo, front == 1, usual.solo_pct),
        ("From the break %", races.from_break, front[:0], usual.breakaway_pct),
    ):
        real_pct = (100 * seen.sum() + USUAL_WEIGHT * usual_pct) / (len(seen) + USUAL_WEIGHT)
        row[title] = "–" if kind == "itt" else f"{100 * ours.mean():.0f} / {real_pct:.0f}"
    return row | {
        "Median rider": f"{clock(stages.our_median_s.median())} / {clock(stages.gap_median_s.median())}",
        "Last rider": f"{clock(stages.our_last_s.median())} / {clock(stages.gap_last_s.median())}",
        "Over the limit (ours)": f"{races.over_limit.mean():.1f}",
        "Abandons (ours)": f"{races.abandoned.mean():.1f}",
    }


def draw(stages: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(11, 8), layout="constrained")
    panels = figure.subplot_mosaic([["speed", "median", "last"], ["error"] * 3])
    stages = stages.assign(real_kmh=3600 * stages.official_km / stages.winner_time_s)
    stages = pd.concat([stages[stages.kind == kind] for kind in KINDS], ignore_index=True)
    for kind, colour in KINDS.items():
        some = stages[stages.kind == kind]
        panels["speed"].scatter(some.real_kmh, some.real_kmh / (1 + some.error), c=colour, s=18)
        panels["median"].scatter(some.gap_median_s / 60, some.our_median_s / 60, c=colour, s=18)
        panels["last"].scatter(some.gap_last_s / 60, some.our_last_s / 60, c=colour, s=18)
        spread = 100 * np.array([some.error - some.fast, some.slow - some.error])
        label = kind.replace("_", " ").replace("itt", "time trial")
        panels["error"].errorbar(some.index, 100 * some.error, spread, fmt="o", c=colour, ms=4, label=label)
    for name, title in (
        ("speed", "Winner's speed, km/h"),
        ("median", "Gap to the median rider, min"),
        ("last", "Gap to the last rider, min"),
    ):
        middle = np.mean(panels[name].get_xlim())
        panels[name].axline((middle, middle), slope=1, c=FAINT_INK, lw=0.8)
        panels[name].set(title=title, xlabel="real", ylabel="simulated")
    panels["error"].axhline(0, c=FAINT_INK, lw=0.8)
    panels["error"].set_title("Winner's time against the real one, %: median and 5–95% range")
    panels["error"].set_xticks(
        stages.index, [f"{s.year}/{s.stage}" for s in stages.itertuples()], rotation=90
    )
    panels["error"].legend(ncols=len(KINDS), frameon=False)
    for axes in panels.values():
        quiet_axes(axes)
    return figure


def main() -> None:
    arguments = parse_arguments(__doc__, runs=30)
    stages = read_stages(arguments.races)
    races = race_stages(stages, arguments.runs, arguments.keep)
    stages, usual = (
        summarise(stages, races),
        pd.read_csv(arguments.races / "statistics.csv", index_col="kind"),
    )
    kinds = {kind: stages[stages.kind == kind] for kind in KINDS}
    print_table([time_row("all road", stages[stages.kind != "itt"]), *map(time_row, kinds, kinds.values())])
    print_table([ending_row(kind, some, races, usual.loc[kind]) for kind, some in kinds.items()])
    worst = stages.loc[stages.error.abs().nlargest(5).index].itertuples()
    print("Worst:", ", ".join(f"{stage.year}/{stage.stage} {stage.error:+.0%}" for stage in worst))
    save_figure(draw(stages), FIGURE)


if __name__ == "__main__":
    main()

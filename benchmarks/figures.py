"""Measure, in simulated races, the figures that studies and race reports give for real ones."""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from real_races import print_table, read_races

import peloton
from peloton.engine.tactics.sprint import BUNCH_SIZE
from peloton.physics.power import BICYCLE_KG

KMH = 3.6
# Two passes, and then 13.8 km at 8.1%
HARD_DAY = "km,height_m\n0,500\n40,600\n62,1900\n84,700\n95,750\n112,1900\n132,720\n146,720\n159.8,1838\n"
LAST_CLIMB_M = 146_000


def mean_over(rows: pd.DataFrame, column: str) -> float:
    return float(np.average(rows[column], weights=rows["step_s"]))


def winner_rows(race: peloton.Race, result: peloton.Result) -> pd.DataFrame:
    rows = race.telemetry().query(f"bib == {result.results['bib'].iloc[0]}")
    return rows.assign(step_s=np.diff(rows["time_s"], prepend=0))


def sprint_figures(rows: pd.DataFrame) -> Iterator[tuple[str, float]]:
    sprint = rows[(rows["task"] == "sprint") & (rows["distance_m"] > rows["distance_m"].max() - 1000)]
    if sprint.empty:
        return
    before_s = sprint["time_s"].iloc[0] - rows["time_s"]
    for minutes in (60, 10, 1):
        part = rows[before_s.between(0.1, 60 * minutes)]
        yield f"Sprinter's last {minutes} min, km/h", KMH * mean_over(part, "speed_mps")
        yield f"Sprinter's last {minutes} min, W", mean_over(part, "power_w")
    yield "Sprint, s", sprint["step_s"].sum()
    yield "Sprint, km/h", KMH * mean_over(sprint, "speed_mps")
    yield "Sprint's peak, W/kg", (sprint["power_w"] / (sprint["mass_kg"] - BICYCLE_KG)).max()


def stage_figures(scenario: peloton.Scenario, kind: str, seed: int) -> Iterator[tuple[str, float]]:
    race = peloton.Race(scenario, seed=seed, record=True)
    result, kind = race.run(), kind.replace("summit_finish", "mountain")
    riders, events, rows = race.state.riders, result.events, winner_rows(race, result)
    yield f"Mean power, {kind}, W", np.nanmean(riders["work_j"] / riders["finish_s"])
    seen = np.concatenate(race._sightings)
    checks_s = seen["behind_s"][seen["in_the_bunch"]]
    for move in events.query("kind == 'break'").head(1).itertuples():
        yield f"Break forms, {kind}, min", move.time_s / 60
        yield f"Break's size, {kind}", len(move.bibs)
        yield f"Break's greatest lead, {kind}, min", checks_s.max(initial=0) / 60
    if kind == "mountain":
        slope = rows["height_m"].diff() / rows["distance_m"].diff()
        yield "Winner on descents over 6%, km/h", KMH * rows["speed_mps"][slope < -0.06].mean()
        yield "Winner's top speed in the mountains, km/h", KMH * rows["speed_mps"].max()
    if kind == "flat" and (result.results["gap_s"] == 0).sum() >= BUNCH_SIZE:
        for catch in events[events["text"].str.contains("nobody is left in front")].tail(1).itertuples():
            yield "Last catch, flat, km to go", (scenario.course.distance_m - catch.distance_m) / 1000
        yield from sprint_figures(rows)


def last_climb_min(scenario: peloton.Scenario, seed: int) -> float:
    """The fastest ascent of the day."""
    race = peloton.Race(scenario, seed=seed, record=True)
    race.run()
    climb = race.telemetry().query(f"distance_m >= {LAST_CLIMB_M}").groupby("bib")
    ended = climb["distance_m"].max() >= scenario.course.distance_m
    return (climb["time_s"].max() - climb["time_s"].min())[ended].min() / 60


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("races", type=Path, help="the folder of real races")
    parser.add_argument("--runs", type=int, default=1, help="of each Tour stage")
    arguments, figures = parser.parse_args(), defaultdict(list)
    stages = read_races(arguments.races).query("set == 'tour' and kind != 'itt'")
    for stage in stages.itertuples():
        for run in range(arguments.runs):
            for name, value in stage_figures(stage.scenario, stage.kind, int(stage.seed) + run):
                figures[name].append(value)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "hard.csv").write_text(HARD_DAY)
        hard_day = peloton.Scenario.load(Path(folder, "hard.csv"))
    figures["13.8 km at 8.1% after two passes, min"] = [last_climb_min(hard_day, seed) for seed in range(6)]
    for field, course, km in (
        ("women", "flat", 140),
        ("women", "mountain", 120),
        ("club", "flat", 80),
        ("club", "circuit", 60),
    ):
        times_s = peloton.batch(peloton.Scenario.load(course, field=field, last_km=km), runs=10)
        figures[f"{field}, last {km} km of {course}, km/h"] = 3600 * km / times_s.query("rank == 1")["time_s"]
    print_table(
        [
            {
                "Figure": name,
                "Median": f"{np.median(values):.3g}",
                "10–90%": "{:.3g} to {:.3g}".format(*np.quantile(values, [0.1, 0.9])),
                "Races": len(values),
            }
            for name, values in sorted(figures.items())
        ]
    )


if __name__ == "__main__":
    main()

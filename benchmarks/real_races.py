"""Real races with their results, and what comes of simulating them. The fit and the validation share this.

The folder of races is not part of the project. It holds `results.csv` (Tour stages) and `other.csv`, with a
row for each race and the path of its track; `statistics.csv`, of Grand Tours; and `pro_stage_power.csv`.
"""

import datetime
import zlib
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

import peloton
from peloton.engine.tactics.sprint import BUNCH_SIZE

POWER_RACES = {"Tour de France": "tdf", "Giro d'Italia": "giro"}


def read_races(folder: Path) -> pd.DataFrame:
    """Read a row for each race, with its `scenario`: what was known on its morning, but not its kind."""
    tables = {"tour": "results.csv", "other": "other.csv"}
    races = pd.concat([pd.read_csv(folder / name).assign(set=key) for key, name in tables.items()])
    power = pd.read_csv(folder / "pro_stage_power.csv").rename(
        columns={"race": "tour", "watts_median": "power_w"}
    )
    races = races.assign(tour=races["race"].map(POWER_RACES))
    races = races.merge(power[["tour", "year", "stage", "power_w"]], how="left")
    family = np.select(
        [races["gender"] == "women", races["one_day"] == 1, races["stages"] < 21, races["set"] == "tour"],
        ["women", "one-day", "one-week", "Tour"],
        "Giro",
    )
    return races.assign(
        family=family,
        scenario=[_scenario(folder, race) for race in races.itertuples()],
        seed=[zlib.crc32(name.encode()) * 10_000 for name in races["file"]],
        stretch=np.maximum(races["official_km"] / races["track_km"], 1),  # a thinned track is short
    )


def _scenario(folder: Path, race: tuple) -> peloton.Scenario:
    scenario = peloton.Scenario.load(
        folder / race.file,
        field="women" if race.gender == "women" else "worldtour",
        last_km=race.official_km if race.track_km > race.official_km else None,
        time_trial=race.kind == "itt",
        one_day=bool(race.one_day),
    )
    numbers = {} if race.one_day else {"stage": int(race.stage), "stages": int(race.stages)}
    return scenario.changed(date=datetime.date.fromisoformat(race.date), **numbers)


def ending(scenario: peloton.Scenario, seed: int) -> dict[str, float]:
    """Race once, and say how it ended."""
    race = peloton.Race(scenario, seed=seed, story=False)
    sheet, riders = race.classify(), race.state.riders
    gaps_s = np.sort(sheet["gap_s"][sheet["status"] == "finished"])
    long_solo = scenario.is_one_day and riders["contender"][sheet["rider"][0]]  # a favourite's is no break
    return {
        "time_s": sheet["time_s"][0],
        "bunch": (gaps_s == 0).sum() >= BUNCH_SIZE,
        "solo": (gaps_s == 0).sum() == 1,
        "from_break": sheet["from_break"][0] and not long_solo,
        "gap_10th_s": gaps_s[:10][-1],
        "gap_median_s": np.median(gaps_s),
        "gap_last_s": gaps_s[-1],
        "finishers": len(gaps_s),
        "over_limit": (sheet["status"] == "over_limit").sum(),
        "power_w": np.nanmedian(riders["work_j"] / (riders["finish_s"] - riders["start_s"])),
    }


def race_all(races: pd.DataFrame, trials: Iterable[tuple[int, int, Mapping[str, object]]]) -> pd.DataFrame:
    """Race each trial: a row of `races`, a run of it, and parameters. Gives its `race`, `run` and ending."""

    def one(trial: tuple[int, int, Mapping[str, object]]) -> dict[str, float]:
        row, run, parameters = trial
        race = races.loc[row]
        race["scenario"].terrain  # noqa: B018 (read once, for every changed copy)
        found = ending(race["scenario"].changed(parameters=parameters), int(race["seed"]) + run)
        return found | {"race": row, "run": run, "time_s": found["time_s"] * race["stretch"]}

    with ThreadPoolExecutor(2) as pool:
        return pd.DataFrame(pool.map(one, trials))


def print_table(rows: list[dict[str, object]]) -> None:
    """Print rows as Markdown, for the docs."""
    for cells in (rows[0].keys(), ["---"] * len(rows[0]), *(row.values() for row in rows)):
        print("| " + " | ".join(map(str, cells)) + " |")
    print()

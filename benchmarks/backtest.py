"""Forecast real races from earlier results alone, and score the odds against what happened.

    python benchmarks/backtest.py FOLDER [--runs 400] [--since DAY] [--until DAY] [--work FOLDER] [--plot PNG]

The folder is described in `real_results.py`. Its `backtest.csv` lists the races that have a track, under
`../races`, with the scores of a plain rating model. Each race is run 20 times in a round, and saved under
`--work`. So a second call goes on where the first stopped; empty that folder after a change to Peloton.
Choose settings with `--until 2025-01-01`, so that the later races stay a test.
"""

import argparse
import datetime
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from real_races import print_table
from real_results import read_all
from scipy.optimize import minimize
from scipy.special import softmax

import peloton
from peloton.formats.common.frames import write_frame
from peloton.formats.racing.start_list import StartListRow
from peloton.plots.common.style import save_figure
from peloton.ratings.history import history_of
from peloton.ratings.model import SKILLS, by_day, day_chances, day_mixes, fitted_settings
from peloton.ratings.rate import Ratings, rate_starters

HISTORY_DAYS = 1100
ROUND_RUNS = 20
SHARES = ["win", "podium", "top_ten", "break_win"]
HELD_OUT_FROM = "2025-01-01"
STEADINESS = 0.02  # the cost of a leaning, so that skills which go together share it
BINS = [0, 0.003, 0.01, 0.03, 0.07, 0.15, 0.3, 0.5, 1]


def rated(race: tuple, sheet: pd.DataFrame, known: pd.DataFrame, masses_kg: np.ndarray) -> Ratings:
    """Rate the starters, of whom the start list gives the name, the team and the mass."""
    rows = [
        StartListRow(bib, name, bib, team or None, mass_kg=None if np.isnan(mass_kg) else mass_kg)
        for bib, (name, team, mass_kg) in enumerate(
            zip(sheet["name"], sheet["team"], masses_kg[sheet["rider"]].tolist(), strict=True), 1
        )
    ]
    return rate_starters(known, rows, [], source="start list", on=datetime.date.fromisoformat(race.date))


def morning_of(race: tuple, folder: Path, field: peloton.Field, known: pd.DataFrame) -> peloton.Scenario:
    """Give what was known of a race on its morning. Standings are sums of gaps, without bonuses."""
    scenario = peloton.Scenario.load(
        folder.parent / "races" / race.file,
        last_km=race.official_km if race.track_km > race.official_km else None,
        time_trial=race.kind == "itt",
        one_day=bool(race.one_day),
    )
    changes = {"date": datetime.date.fromisoformat(race.date), "start_time": datetime.time(12, 30)}
    if not race.one_day:
        changes |= {"stage": int(race.stage), "stages": int(race.stages)}
        earlier = known[known["race_id"].str[:-3] == race.race_id[:-3]]
        if len(earlier):
            gaps_s = earlier.pivot(index="name", columns="race_id", values="gap_s").reindex(
                field.columns["name"]
            )
            total_s = gaps_s.fillna(gaps_s.max()).sum(axis=1)
            changes["standings"] = dict(enumerate(total_s - total_s.min(), 1))
    return scenario.changed(field=field, **changes)


def simulated(scenario: peloton.Scenario, seeds: range) -> dict[str, np.ndarray]:
    """Give each rider's share of wins, podiums and top tens, and of wins from the break."""
    scenario.terrain  # noqa: B018 (read once, for all threads)
    with ThreadPoolExecutor(2) as pool:
        sheets = list(pool.map(lambda seed: peloton.Race(scenario, seed=seed, story=False).classify(), seeds))
    order = np.array([sheet["rider"][:10] for sheet in sheets])
    counted = {"win": order[:, :1], "podium": order[:, :3], "top_ten": order}
    counted["break_win"] = order[[bool(sheet["from_break"][0]) for sheet in sheets], :1]
    return {
        key: np.bincount(bibs.ravel(), minlength=len(scenario.field.riders)) / len(seeds)
        for key, bibs in counted.items()
    }


def modelled(sheet: pd.DataFrame, riders: pd.DataFrame) -> dict[str, np.ndarray]:
    """Give the rating model's own chances of the win and the top ten. It is told the class of the profile."""
    settings, random = fitted_settings(), np.random.default_rng(0)
    days = day_chances(history_of(sheet).races, settings)[0]
    skills = day_mixes(settings) @ riders[[*SKILLS]].to_numpy().T
    shown = skills[random.choice(len(days), 4000, p=days)] + random.gumbel(size=(4000, len(riders)))
    top_ten = (shown >= np.sort(shown)[:, [-10]]).mean(axis=0)
    return {
        "model_win": days @ softmax(by_day(settings, "sharpness")[:, None] * skills, axis=1),
        "model_top_ten": top_ten,
    }


def forecast(
    race: tuple, results: pd.DataFrame, masses_kg: np.ndarray, folder: Path
) -> tuple[pd.DataFrame, peloton.Scenario]:
    """Give a row for each starter, with the model's chances and his real `place`; and the race."""
    sheet = results[(results["race_id"] == race.race_id) & (results["status"] != "DNS")]
    known = results[(pd.Timestamp(race.date) - results["date"]).dt.days.between(1, HISTORY_DAYS)]
    starters = sheet.assign(place=range(1, len(sheet) + 1)).sort_values(["team", "name"])
    ratings = rated(race, starters, known, masses_kg)
    riders = ratings.riders.assign(race_id=race.race_id, place=starters["place"].to_numpy())
    return riders.assign(**modelled(sheet, riders)), morning_of(race, folder, ratings.field, known)


def with_near_misses(riders: pd.DataFrame) -> pd.Series:
    """A few hundred races give an outsider no win by chance, so podiums and top tens count for a little."""
    near = 0.08 * riders["podium"] / 3 + 0.05 * riders["top_ten"] / 10
    return 0.85 * riders["win"] + near + 0.02 / riders.groupby("race_id")["win"].transform("size")


def scored(riders: pd.DataFrame, chance: str, top_ten: str) -> pd.DataFrame:
    """Give each race's log loss of the winner, and how many of the ten likeliest were in the top ten."""
    picked = riders.sort_values([top_ten, chance], ascending=False).groupby("race_id").head(10)
    loss = -np.log(riders[riders["place"] == 1].set_index("race_id")[chance])
    return pd.DataFrame({"log_loss": loss, "hits": (picked["place"] <= 10).groupby(picked["race_id"]).sum()})


def report(races: pd.DataFrame, riders: pd.DataFrame) -> None:
    """Print the scores by kind of stage and by years, the skills that lean, and the worst misses."""
    races = races.set_index("race_id")
    scores = {
        "Plain model": races[["baseline_log_loss", "baseline_hits"]].set_axis(["log_loss", "hits"], axis=1),
        "Rating model alone": scored(riders, "model_win", "model_top_ten"),
        "Simulated races": scored(riders, "chance", "top_ten"),
    }
    years = races["date"].ge(HELD_OUT_FROM).map({False: "chosen on", True: "held out"})
    groups = [*races.groupby("kind"), *races.groupby(years), ("all", races)]
    print_table(
        [
            {"Races": f"{name} ({len(group)})"}
            | {who: "{:.2f}, {:.1f}".format(*score.loc[group.index].mean()) for who, score in scores.items()}
            for name, group in groups
        ]
    )
    favourites = riders.loc[riders.groupby("race_id")["win"].idxmax()]
    won = (favourites["place"] == 1).mean()
    print(f"The favourite is given {favourites['win'].mean():.0%} and wins {won:.0%}.")
    kinds = riders.groupby(riders["race_id"].map(races["kind"]).rename("kind"))
    print("What each skill should add, by the model:", kinds.apply(leanings).round(2), sep="\n")
    winners = riders[riders["place"] == 1].assign(lost=np.log(riders["model_win"] / riders["chance"]))
    print(
        winners.nlargest(10, "lost")[["race_id", "name", "role", "model_win", "chance"]]
        .round(3)
        .to_string(index=False)
    )


def leanings(riders: pd.DataFrame) -> pd.Series:
    """Give what a unit of each skill would have to add to the simulated log odds, to match the model's.

    A few dozen winners cannot tell that, but the model has learnt it from hundreds of races.
    """
    skills, race = riders[[*SKILLS]].to_numpy(), pd.factorize(riders["race_id"])[0]
    simulated, modelled = riders["chance"].to_numpy(), riders["model_win"].to_numpy()

    def cost(leaning: np.ndarray) -> float:
        odds = simulated * np.exp(skills @ leaning)
        loss = -modelled @ np.log(odds / np.bincount(race, odds)[race]) / (race.max() + 1)
        return loss + STEADINESS / 2 * leaning @ leaning

    return pd.Series(minimize(cost, np.zeros(len(SKILLS))).x, SKILLS)


def plot_calibration(riders: pd.DataFrame, path: Path) -> None:
    """Draw how often riders won, against the chance that they were given."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import FuncFormatter
    from scipy.stats import beta

    figure = Figure(figsize=(9, 4.4), layout="constrained")
    panels = {"Simulated races": "chance", "Rating model alone": "model_win"}
    for axes, (title, key) in zip(figure.subplots(1, 2, sharey=True), panels.items(), strict=True):
        bins = riders.assign(won=riders["place"] == 1).groupby(pd.cut(riders[key], BINS), observed=True)
        said, wins, count = bins[key].mean(), bins["won"].sum(), bins.size()
        axes.plot([1e-4, 1], [1e-4, 1], color="0.7")
        axes.vlines(said, *beta.ppf([[0.05], [0.95]], wins + 0.5, count - wins + 0.5))
        axes.plot(said, wins / count, "o")
        axes.set(
            title=title, xscale="log", yscale="log", xlim=(2e-4, 1), ylim=(2e-4, 1), xlabel="Chance given"
        )
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:g}%"))
    figure.axes[0].set_ylabel("Share that won, with its 90% interval")
    save_figure(figure, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--runs", type=int, default=400)
    parser.add_argument("--since", default="2000-01-01")
    parser.add_argument("--until", default="2100-01-01")
    parser.add_argument("--work", type=Path, default=Path("backtest"))
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    races = pd.read_csv(options.folder / "backtest.csv")
    races = races[races["date"].between(options.since, options.until, inclusive="left")]
    options.work.mkdir(parents=True, exist_ok=True)
    everything, forecasts, rounds = cache(lambda: read_all(options.folder)), {}, []
    for first in range(0, options.runs, ROUND_RUNS):
        parts = []
        for race in races.itertuples():
            path = options.work / f"{race.race_id}-{first}.parquet"
            if not path.exists():
                if race.race_id not in forecasts:
                    forecasts[race.race_id] = forecast(race, *everything(), options.folder)
                riders, scenario = forecasts[race.race_id]
                seed = zlib.crc32(race.race_id.encode()) + first
                write_frame(path, riders.assign(**simulated(scenario, range(seed, seed + ROUND_RUNS))))
            parts.append(pd.read_parquet(path))
        rounds.append(pd.concat(parts, ignore_index=True))
        print(f"{first + ROUND_RUNS} runs of each race", file=sys.stderr)
    riders = rounds[0].assign(**sum(each[SHARES] for each in rounds) / len(rounds))
    riders["chance"] = with_near_misses(riders)
    report(races, riders)
    if options.plot:
        plot_calibration(riders, options.plot)


if __name__ == "__main__":
    main()

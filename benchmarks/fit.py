"""Fit the engine's parameters together to real races, and write them where the engine reads them.

Each round races pairs of trials with the same luck, at equal and opposite random changes of all the
parameters. A regression on the pairs gives the slope of every outcome. scipy then finds the values that bring
times, endings, gaps and powers nearest to the real ones, without straying far from the declared values.
Rounds are kept in the `--keep` folder, so a fit can be stopped and taken up again.

With `--folds`, it writes nothing: each fold's races are left out of the fit, and raced again with its values.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd
import tomli_w
from real_races import race_all, read_races
from scipy.optimize import least_squares
from validate import print_times, summarise

from peloton.engine.params.catalogue import FITTED, as_declared, declared
from peloton.race.setup.prospects import prospects_of

STEPS = {  # a change that makes a modest difference
    "breakaway.flat_frac": 0.04,
    "breakaway.eager_gain_frac": 0.1,
    "breakaway.climb_frac": 0.035,
    "breakaway.doomed_frac": 0.04,
    "breakaway.hesitation_frac": 0.07,
    "body.hard_wear_factor": 0.7,
    "chase.flat_out_effort": 0.06,
    "chase.margin_s": 200,
    "chase.loose_leash_s": 100,
    "chase.approach_effort": 0.15,
    "climbs.easy_effort": 0.035,
    "climbs.decisive_frac": 0.025,
    "climbs.let_go_frac": 0.04,
    "climbs.gentle_frac": 0.15,
    "dropped.climb_effort": 0.04,
    "dropped.flat_effort": 0.08,
    "dropped.hard_day_frac": 0.07,
    "dropped.climb_off_s": 1500,
    "dropped.classic_factor": 0.08,
    "attacks.climb_s": 25,
    "attacks.late_s": 35,
    "attacks.mark_frac": 0.12,
    "attacks.classic_factor": 0.5,
    "attacks.sprint_day_frac": 0.1,
    "opening.patience_s": 350,
    "worth.stage_factor": 6,
    "worth.open_cost_factor": 1,
    "worth.overall_frac": 0.18,
    "worth.short_race_factor": 0.8,
    "pacing.short_rise_s": 7,
    "worth.jersey_factor": 1.5,
    "mood.short_day_frac": 0.12,
    "mood.classic_factor": 0.08,
    "mood.short_race_factor": 0.06,
    "mood.last_day_factor": 0.1,
    "mood.late_stage_frac": 0.007,
    "mood.july_factor": 0.07,
    "mood.year_frac": 0.025,
    "sight.flank_saving_frac": 0.04,
    "position.trial_factor": 0.015,
}
OUTCOMES = (
    "time_s",
    "bunch",
    "solo",
    "from_break",
    "gap_10th_s",
    "gap_median_s",
    "gap_last_s",
    "finishers",
    "power_w",
)
GAP_FLOOR_S = 60.0  # gaps are compared as the logarithm of this much more
STRAYING = 1.8  # steps from a declared value, that cost as much as one standard error
TRUSTED = 2.0  # steps, that one round may move
RIDGE = 25.0  # pairs' worth of belief that a slope is nothing
BREAK_SHARES = {
    "one-day": 0.02,
    "one-week": 4 / 35,
}  # of races in spring 2026; Grand Tours' are in statistics.csv
USUAL_WEIGHT = 10  # a few stages say little, so the long-run share counts as this many more


def scaled(rows: pd.DataFrame) -> pd.DataFrame:
    """Put outcomes on the scales on which they are compared."""
    floors = {"time_s": 0, "power_w": 0} | {name: GAP_FLOOR_S for name in OUTCOMES if "gap" in name}
    return rows.assign(**{name: np.log(rows[name] + floor) for name, floor in floors.items()})[
        list(OUTCOMES)
    ].astype(float)


def features(races: pd.DataFrame) -> np.ndarray:
    """Describe each race by what its slopes may depend on."""
    road = (races["kind"] != "itt").to_numpy()
    sprint = np.array([prospects_of(each).sprint_fracs[0] for each in races["scenario"]])
    climbing = np.array([each.terrain.climbing_share for each in races["scenario"]])
    long_race = races["stages"] >= 15
    shifts = [
        sprint - 0.5,
        (climbing - 0.35) / 0.3,
        races["one_day"],
        races["stages"] < 15,
        np.log(races["winner_time_s"] / 15_000) / 0.4,
        (races["year"] - 2025) / 2,
        ((races["stage"] - 11) / 10).where(long_race, 0),
        long_race & (races["stage"] == races["stages"]),
        races["family"] == "Tour",
    ]
    return np.column_stack(
        [~road, *(road * np.asarray(each, float) for each in (np.ones(len(road)), *shifts))]
    )


def race_round(races: pd.DataFrame, centre: np.ndarray, number: int, pairs: int) -> pd.DataFrame:
    """Race so many pairs of each race round `centre`. Gives each trial's outcomes and its values."""
    random, steps = np.random.default_rng(number), np.array([*STEPS.values()])
    low, high = (np.array([getattr(declared()[name], end) for name in STEPS]) for end in ("low", "high"))
    trials = [
        (
            row,
            100 * number + run,
            dict(zip(STEPS, np.clip(centre + sign * change, low, high).tolist(), strict=True)),
        )
        for run in range(pairs)
        for row in races.index
        for change in [steps * random.choice([-0.6, 0.6], len(steps))]
        for sign in (1, -1)
    ]
    return race_all(races, trials).join(pd.DataFrame([values for _, _, values in trials]))


def surrogate(races: pd.DataFrame, trials: pd.DataFrame, centre: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give each race's outcomes at `centre`, and their slopes for a step of each parameter."""
    steps = (trials[list(STEPS)].to_numpy() - centre) / [*STEPS.values()]
    described, outcomes = features(races), scaled(trials).to_numpy()
    design = (described[races.index.get_indexer(trials["race"])][:, :, None] * steps[:, None, :]).reshape(
        len(trials), -1
    )
    apart, differences = design[::2] - design[1::2], outcomes[::2] - outcomes[1::2]
    weights = np.linalg.solve(apart.T @ apart + RIDGE * np.eye(apart.shape[1]), apart.T @ differences)
    nearness = np.exp(-0.5 * np.mean(steps**2, axis=1))  # rounds far from here say less about the level
    at_centre = (
        pd.DataFrame((outcomes - design @ weights) * nearness[:, None])
        .groupby(trials["race"].to_numpy())
        .sum()
    )
    at_centre = at_centre.div(pd.Series(nearness).groupby(trials["race"].to_numpy()).sum(), axis=0)
    slopes = np.einsum("rf,fpo->rop", described, weights.reshape(described.shape[1], len(STEPS), -1))
    return at_centre.loc[races.index].to_numpy(), slopes


def misses(races: pd.DataFrame, usual: pd.DataFrame, ours: pd.DataFrame) -> np.ndarray:
    """Give every miss of the simulated outcomes, in standard errors."""
    endings = {"bunch": races["won_how"] == "bunch", "solo": races["won_how"] == "solo", "from_break": np.nan}
    real = scaled(races.assign(time_s=races["winner_time_s"], **endings))
    off, road = ours - real, races["kind"] != "itt"
    found = [
        *(off["time_s"] / np.where(road, 0.03, 0.02)),
        *(off["time_s"][road].groupby(races["family"]).mean() / 0.01),
    ]
    grand_tour = races["family"].isin(["Tour", "Giro"])
    for group, rows in off.groupby(races["kind"].where(grand_tour | ~road, races["family"])):
        known = rows.notna().sum()
        for name, scatter in {"gap_10th_s": 0.8, "gap_median_s": 0.45, "gap_last_s": 0.4}.items():
            found.append(np.nan_to_num(rows[name].mean()) * np.sqrt(known[name]) / scatter)
        if group == "itt":
            continue
        found.append(np.nan_to_num(rows["power_w"].mean()) / 0.08)  # the recordings are a rough measure
        found.append(rows["finishers"].mean() / 6 if group == "one-day" else 0.0)
        for name, column in {"bunch": "bunch_pct", "solo": "solo_pct", "from_break": "breakaway_pct"}.items():
            seen = real.loc[rows.index, name].dropna()
            weight = USUAL_WEIGHT * (group in usual.index or name == "from_break")
            long_run = usual[column].get(group, 100 * BREAK_SHARES.get(group, np.nan)) / 100
            wanted = (seen.sum() + weight * np.nan_to_num(long_run)) / (len(seen) + weight)
            error = 0.05 if name == "from_break" else max(0.3 / np.sqrt(len(seen) + weight), 0.05)
            found.append(
                (ours.loc[rows.index, name].mean() - wanted) / error if len(seen) or long_run >= 0 else 0.0
            )
    return np.array(found)


def best_values(
    races: pd.DataFrame, usual: pd.DataFrame, trials: pd.DataFrame, centre: np.ndarray
) -> np.ndarray:
    """Find the values that suit these races best, within a trusted distance of `centre`."""
    steps, (level, slopes) = (
        np.array([*STEPS.values()]),
        surrogate(races, trials[trials["race"].isin(races.index)], centre),
    )
    plain, low, high = (
        np.array([getattr(as_declared()[name], end) for name in STEPS]) for end in ("value", "low", "high")
    )

    def residuals(move: np.ndarray) -> np.ndarray:
        ours = pd.DataFrame(level + slopes @ move, races.index, OUTCOMES)
        return np.append(misses(races, usual, ours), (move + (centre - plain) / steps) / STRAYING)

    bounds = (
        np.maximum((low - centre) / steps, -TRUSTED) - 1e-9,
        np.minimum((high - centre) / steps, TRUSTED) + 1e-9,
    )
    found = least_squares(
        residuals, np.zeros(len(steps)), bounds=bounds, loss="soft_l1", f_scale=2, max_nfev=12
    )
    print(f"Cost: {np.sum(residuals(0 * found.x) ** 2):.0f} here, and {np.sum(found.fun**2):.0f} expected")
    return np.clip(centre + found.x * steps, low, high)


def write_values(values: np.ndarray) -> None:
    groups: dict[str, dict[str, float]] = {}
    for name, value in zip(STEPS, values.tolist(), strict=True):
        groups.setdefault(name.split(".")[0], {})[name.split(".")[1]] = value
    FITTED.write_text(
        "# Written by benchmarks/fit.py. These take the place of the declared values.\n\n"
        + tomli_w.dumps(groups)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("races", type=Path, help="the folder of real races")
    parser.add_argument("--keep", type=Path, required=True, help="a folder for the rounds")
    parser.add_argument("--rounds", type=int, default=4, help="in all, with those that are kept")
    parser.add_argument("--pairs", type=int, default=12, help="for each race, in a round")
    parser.add_argument("--folds", type=int, default=0, help="leave out each of so many parts of the races")
    parser.add_argument("--runs", type=int, default=30, help="of each race that is left out")
    arguments = parser.parse_args()
    arguments.keep.mkdir(parents=True, exist_ok=True)
    races, usual = (
        read_races(arguments.races),
        pd.read_csv(arguments.races / "statistics.csv", index_col="kind"),
    )
    values, kept = (
        np.array([declared()[name].value for name in STEPS], float),
        sorted(arguments.keep.glob("*.parquet")),
    )
    rounds = [pd.read_parquet(path) for path in kept]
    if arguments.folds:
        trials, endings = pd.concat(rounds, ignore_index=True), []
        fold = races.sort_values(["family", "kind", "date"]).assign(
            fold=np.arange(len(races)) % arguments.folds
        )["fold"]
        for _, left_out in races.groupby(fold):
            theirs = dict(
                zip(
                    STEPS,
                    best_values(races.drop(left_out.index), usual, trials, values).tolist(),
                    strict=True,
                )
            )
            endings.append(
                race_all(
                    races,
                    [(row, 9000 + run, theirs) for row in left_out.index for run in range(arguments.runs)],
                )
            )
        print_times(races, summarise(pd.concat(endings)))
        return
    for number in range(len(rounds), arguments.rounds):
        rounds.append(race_round(races, values, number, arguments.pairs))
        rounds[-1].to_parquet(arguments.keep / f"round-{number:02}.parquet")
        best = best_values(races, usual, pd.concat(rounds, ignore_index=True), values)
        gain = 2 / (2 + number)  # later rounds move less, so that their luck averages out
        values = np.array([float(f"{value:.3g}") for value in values + gain * (best - values)])
        write_values(values)
        print(json.dumps(dict(zip(STEPS, values.tolist(), strict=True))), flush=True)


if __name__ == "__main__":
    main()

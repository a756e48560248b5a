"""Fit the engine's paces to real winning times, and give the error with each edition left out in turn.

One Gauss-Newton step from the present values, on the logarithm of the winner's time. Put the values that it
prints into `peloton/engine/params/tactics.py`, and repeat while the error falls.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
from stages import parse_arguments, print_table, race_stages, read_stages

import peloton

FITTED = ("pace.break_flat_frac", "pace.open_day_gain_frac", "pace.break_climb_frac", "position.trial_factor")
PRESENT = peloton.parameters()["value"]
NUDGES = np.array([-0.08, -0.2, -0.1, -0.07])
DAMPING = 0.03  # a change of one nudge costs as much as missing one stage by this; two paces act much alike
STILL = peloton.Weather(wind_mps=0, temperature_c=24, rain=False)


def log_time(scenario: peloton.Scenario, seed: int, **values: float) -> float:
    usual_day = replace(scenario, weather=STILL, parameters={"plans.mood_sd_frac": 0, **values})
    race = peloton.Race(usual_day, seed=seed, story=False)
    return np.log(race.classify()["time_s"][0])


def slopes(scenario: peloton.Scenario, seed: int) -> np.ndarray:
    """What each nudge does to the time, from pairs of races with the same luck on a still, usual day."""
    before = log_time(scenario, seed)
    return np.array(
        [
            log_time(scenario, seed, **{name: PRESENT[name] + nudge}) - before
            if ("trial" in name) == scenario.time_trial
            else 0.0
            for name, nudge in zip(FITTED, NUDGES, strict=True)
        ]
    )


def step(jacobian: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """The change, in nudges, with the least squared error."""
    normal = jacobian.T @ jacobian + DAMPING**2 * np.eye(len(FITTED))
    return -np.linalg.solve(normal, jacobian.T @ errors)


def main() -> None:
    arguments = parse_arguments(__doc__, runs=30)
    stages = read_stages(arguments.races)
    times_s = race_stages(stages, arguments.runs, arguments.keep).groupby("stage")["time_s"].median()
    errors = np.log(times_s / stages["winner_time_s"]).to_numpy()
    with ThreadPoolExecutor() as pool:
        jacobian = np.array(list(pool.map(slopes, stages["scenario"], stages["seed"].tolist())))

    present, road = np.array([PRESENT[name] for name in FITTED]), (stages["kind"] != "itt").to_numpy()
    rows, unseen = [], pd.Series(np.nan, stages.index)
    for year in (None, *stages["year"].unique()):
        left_out = (stages["year"] == year).to_numpy()
        change = step(jacobian[~left_out], errors[~left_out])
        misses = np.abs(np.expm1(errors + jacobian @ change))
        unseen[left_out] = misses[left_out]
        rows.append(
            {"Left out": year or "none"}
            | {name: f"{value:.3f}" for name, value in zip(FITTED, present + change * NUDGES, strict=True)}
            | {"Error on its road stages": f"{misses[road & left_out if year else road].mean():.1%}"}
        )
    print_table(rows)
    print(f"With the present values: {np.abs(np.expm1(errors[road])).mean():.1%}")
    print(f"Each stage by the fit that left it out: {unseen[road].mean():.1%}")


if __name__ == "__main__":
    main()

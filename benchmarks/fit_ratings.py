"""Fit the rating model's numbers to real results, and write them where the model reads them.

    python benchmarks/fit_ratings.py FOLDER [--until 2025-01-01] [--steps 8]

The folder is described in `real_results.py`. Each race is forecast from those before it, and the numbers are
chosen to make the first places of whole fields most likely. Later races are only reported.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
import tomli_w
from real_results import read_all

from peloton.ratings.history import History, history_of
from peloton.ratings.model import FITTED, fitted_settings, run_filter

WARM_UP_DAYS = 365
TIER_WEIGHTS = np.array([1.0, 0.5, 0.2])
STEADINESS = 2.0  # the cost of moving a number by one, so that those which hardly matter stay put


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--until", default="2025-01-01")
    parser.add_argument("--steps", type=int, default=8)
    options = parser.parse_args()
    results, masses_kg = read_all(options.folder)
    earlier, whole = history_of(results[results["date"] < options.until]), history_of(results)
    start = fitted_settings()
    # A 1 in a day's mix sets the scale of that skill.
    free = [
        (group, key)
        for group in start
        for key in start[group]
        if start[group][key] != 1 or "mix" not in group
    ]
    origin = np.array([start[group][key] for group, key in free])

    def settings(values: np.ndarray) -> dict:
        changed = {group: dict(numbers) for group, numbers in start.items()}
        for (group, key), value in zip(free, values.tolist(), strict=True):
            changed[group][key] = value
        return changed

    def losses(history: History, values: np.ndarray) -> tuple[pd.Series, pd.Series]:
        races = history.races
        scored = races["whole"] & ((races["date"] - races["date"].min()).dt.days > WARM_UP_DAYS)
        return -run_filter(history, masses_kg, settings(values))[1].fit, scored * TIER_WEIGHTS[races["tier"]]

    def slopes(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The cost's gradient, and its curvature from each race's own gradient (Berndt et al. 1974)."""
        loss, weight = losses(earlier, values)
        moved = np.array([losses(earlier, values + 1e-4 * step)[0] for step in np.eye(len(values))])
        by_race = (moved - loss) / 1e-4
        return by_race @ weight + STEADINESS * (values - origin), (by_race * weight.to_numpy()) @ by_race.T

    def cost(values: np.ndarray) -> float:
        return np.dot(*losses(earlier, values)) + STEADINESS / 2 * np.sum((values - origin) ** 2)

    values = origin
    for step in range(options.steps):
        gradient, curvature = slopes(values)
        moves = [
            -length * np.linalg.solve(curvature + damping * np.eye(len(values)), gradient)
            for damping in (3, 30)
            for length in (0.25, 0.5, 1, 2)
        ]
        values = min((values, *(values + move for move in moves)), key=cost)
        loss, weight = losses(whole, values)
        later = whole.races["date"] >= options.until
        chosen, unseen = (np.average(loss, weights=weight * part) for part in (~later, later))
        print(f"step {step + 1}: {chosen:.3f} on the races fitted to, {unseen:.3f} on later ones", flush=True)
        heading = f"# Written by benchmarks/fit_ratings.py, from races before {options.until}.\n\n"
        FITTED.write_text(heading + tomli_w.dumps(settings(values.round(3))), "utf-8")


if __name__ == "__main__":
    main()

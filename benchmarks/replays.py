"""How well a fitted rider predicts the time of riding that the fit has not seen.

python benchmarks/replays.py RIDE...               fit each half of a ride, and predict its other half
python benchmarks/replays.py --one-rider RIDE...   fit all rides but one, and predict that one

The prediction has the power that was ridden, and calm air. "In range" counts the times that fall within the
range that a plan gives for that rider and road.
"""

import argparse
from dataclasses import replace

import numpy as np

from peloton import Course, Ride, fit_rider, pace, replay

MASS_KG = 80


def halves(rides):
    for ride in rides:
        half_km = ride.distance_m / 2000
        for fitted, replayed in (("to_km", "from_km"), ("from_km", "to_km")):
            yield (
                fit_rider([ride], total_mass_kg=MASS_KG, **{fitted: half_km}).athlete,
                ride,
                {replayed: half_km},
            )


def all_but_one(rides):
    for ride in rides:
        yield (
            fit_rider([other for other in rides if other is not ride], total_mass_kg=MASS_KG).athlete,
            ride,
            {},
        )


def accuracy(trials):
    errors, in_range = [], 0
    for athlete, ride, part in trials:
        result = replay(ride, replace(athlete, rides=()), **part)
        plan = pace(Course.load(ride.source), athlete, segments=1)
        in_range += plan.time_low_s < plan.time_s * result.actual_s / result.predicted_s < plan.time_high_s
        errors.append(result.error_frac)
    print(" ".join(f"{error:+.1%}" for error in errors))
    misses = np.abs(errors)
    print(f"median {np.median(misses):.1%}, worst {misses.max():.1%}; {in_range} of {len(errors)} in range")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("rides", nargs="+", type=Ride.load)
    parser.add_argument("--one-rider", action="store_true")
    options = parser.parse_args()
    accuracy((all_but_one if options.one_rider else halves)(options.rides))

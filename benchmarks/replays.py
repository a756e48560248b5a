"""How well a rider who is fitted to one half of a ride predicts the time of its other half.

python benchmarks/replays.py RIDE...
"""

import sys

import numpy as np

from peloton import Ride, fit_rider, replay


def accuracy(paths):
    rides = [Ride.load(path) for path in paths]
    for what, fitted, replayed in (("second", (0, 0.5), (0.5, 1)), ("first", (0.5, 1), (0, 0.5))):
        misses = []
        for ride in rides:
            (start, end), (first, last) = np.array([fitted, replayed]) * ride.distance_m / 1000
            athlete = fit_rider([ride], total_mass_kg=80, from_km=start, to_km=end).athlete
            misses.append(abs(replay(ride, athlete, from_km=first, to_km=last).error_frac))
        print(f"{what} halves of {len(rides)} rides: median {np.median(misses):.1%}, worst {max(misses):.1%}")


if __name__ == "__main__":
    accuracy(sys.argv[1:])

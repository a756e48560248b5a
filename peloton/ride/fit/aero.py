"""CdA, Crr and the wind, by virtual elevation (Chung 2012).

Over a stretch of pedalling, the work done less what air, tyres and speed took must be the height gained.
Nobody brakes while pedalling, so the ride is cut into such stretches, and the unknowns are those that best
match the heights. Priors hold whatever the ride cannot tell.
"""

import math
from dataclasses import dataclass
from inspect import unwrap
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, Ints, running_median, runs, smooth
from peloton.physics import power
from peloton.physics.air import wind_on_road_mps
from peloton.ride.fit.part import Part, start_temperature_c
from peloton.ride.model.cells import Air

# The unknowns, in the order of every vector here: CdA, Crr, the mass as a share of the stated one, the wind
# at 10 m from the north and from the east, and the metres by which the altimeter trails the road.
CDA, CRR, MASS, NORTH, EAST, LAG = range(6)

_STRETCH_S, _LEAST_STRETCH_S = 60, 12
_LEAST_STRETCHES = 6
_PEDALLING_W, _ROLLING_MPS, _MARGIN_S = 15.0, 2.0, 2
_SPEED_SIGMA_S = 2.0
_LEAST_SCATTER_M = 0.15  # of a stretch's height
_OUTLIER_SIGMAS = 2.5
_FAST_MPS, _TELLING_M, _SHELTERED_FRAC = 8.0, 3.0, 0.7
_LEAST_FAST = 30  # fewer cannot be told from a poor altimeter
_NUDGES = np.array([1e-3, 1e-5, 1e-3, 1e-2, 1e-2, 1.0])
_ITERATIONS = 15


@dataclass(frozen=True, eq=False)
class Estimate:
    """The unknowns, and their precision: the inverse of their covariance."""

    values: Floats
    precision: Floats

    @property
    def sds(self) -> Floats:
        """One standard deviation for each unknown."""
        return np.asarray(np.sqrt(np.diag(np.linalg.inv(self.precision))))


class Stretches:
    """The seconds of a part in which the rider pedalled, each with the number of its stretch."""

    def __init__(self, part: Part, total_mass_kg: float) -> None:
        seconds, self._road = part.ride.seconds, part.road
        self._mass_kg = total_mass_kg
        speed_mps = smooth(seconds.speed_mps, _SPEED_SIGMA_S)
        pedalling = (
            part.seconds & seconds.moving & (seconds.power_w > _PEDALLING_W) & (speed_mps > _ROLLING_MPS)
        )
        starts, stops = self._cut(pedalling)
        self.count, self.used_s = len(starts), stops - starts
        self._stretch = np.repeat(np.arange(self.count), self.used_s)
        rows = np.arange(len(self._stretch)) + (starts - np.cumsum(self.used_s) + self.used_s)[self._stretch]
        at = np.rint(seconds.middle_m[rows] / self._road.distance_m[1]).astype(int)
        self._speed_mps, heading_rad = speed_mps[rows], part.road.heading_rad[at]
        # The headwind and crosswind in each second, for 1 m/s from the north and from the east
        self._north, self._east = (
            np.array(wind_on_road_mps(np.array(1.0), np.array(from_rad), heading_rad))
            for from_rad in (0, np.pi / 2)
        )
        self._density_kgpm3 = Air(temperature_c=start_temperature_c(part.ride)).densities_kgpm3(
            self._road.height_m
        )[at]
        self._from_m, self._to_m = seconds.distance_m[starts], seconds.distance_m[stops]
        self._work_j = power.CHAIN_EFFICIENCY * self._total(seconds.power_w[rows])
        before_mps, after_mps = ((speed_mps[edge - 1] + speed_mps[edge]) / 2 for edge in (starts, stops))
        self._kinetic_jpkg = 0.5 * (after_mps**2 - before_mps**2)
        self._work_j -= self._total(unwrap(power.bearings_n)(self._speed_mps) * self._speed_mps)
        self._work_j -= power.WHEEL_INERTIA_KG * self._kinetic_jpkg

    @property
    def enough(self) -> bool:
        """Whether there are enough stretches to fit."""
        return self.count >= _LEAST_STRETCHES

    @staticmethod
    def _cut(pedalling: NDArray[np.bool_]) -> tuple[Ints, Ints]:
        spans: list[tuple[float, float]] = []
        for start, stop in runs(pedalling):
            if (length := stop - start - 2 * _MARGIN_S) >= _LEAST_STRETCH_S:
                edges = np.linspace(start + _MARGIN_S, stop - _MARGIN_S, math.ceil(length / _STRETCH_S) + 1)
                spans += pairwise(edges)
        starts, stops = np.array(spans).reshape(-1, 2).round().astype(np.intp).T
        return starts, stops

    def _total(self, each_second: Floats) -> Floats:
        return np.bincount(self._stretch, each_second, self.count).astype(float)

    def air_m(self, values: Floats) -> Floats:
        """What the air took in each stretch, as a height."""
        headwind_mps, crosswind_mps = values[NORTH] * self._north + values[EAST] * self._east
        drag = unwrap(power.drag_kgpm)(self._density_kgpm3, values[CDA], 1.0)
        load = power.Load._make((self._mass_kg, drag, headwind_mps, 0.0, crosswind_mps))  # of arrays
        air_n = unwrap(power.air_n)(load, self._speed_mps)
        return self._total(air_n * self._speed_mps) / (self._mass_kg * power.GRAVITY_MPS2)

    def misses_m(self, values: Floats, air_m: Floats) -> Floats:
        """The virtual climb of each stretch, less the real one, where the air took `air_m`."""
        spare_m = self._work_j / (self._mass_kg * power.GRAVITY_MPS2)
        from_m, to_m = (
            np.interp(at_m + values[LAG], self._road.distance_m, self._road.height_m)
            for at_m in (self._from_m, self._to_m)
        )
        rolling_m = values[CRR] * np.sqrt(
            np.maximum((self._to_m - self._from_m) ** 2 - (to_m - from_m) ** 2, 0)
        )
        kinetic_m = self._kinetic_jpkg / power.GRAVITY_MPS2
        return np.asarray((spare_m - air_m) / values[MASS] - rolling_m - kinetic_m - (to_m - from_m))

    def linearised(self, values: Floats) -> tuple[Floats, Floats]:
        """Each stretch's miss, and a row of how that changes with each unknown."""
        air_m = self.air_m(values)
        miss_m = self.misses_m(values, air_m)
        nudged_m = [
            self.misses_m(nudged, self.air_m(nudged) if unknown in (CDA, NORTH, EAST) else air_m)
            for unknown, nudged in enumerate(values + np.diag(_NUDGES))
        ]
        return miss_m, (nudged_m - miss_m).T / _NUDGES

    def sheltered_frac(self, values: Floats) -> float:
        """The share of the fast stretches that met far less air than the upper ones, as on a wheel."""
        air_m = self.air_m(values)
        fast = (self._to_m - self._from_m > _FAST_MPS * self.used_s) & (air_m > _TELLING_M)
        if fast.sum() < _LEAST_FAST:
            return 0.0
        felt_frac = running_median(1 + self.misses_m(values, air_m)[fast] / air_m[fast], 2)
        return float(np.mean(felt_frac < _SHELTERED_FRAC * np.quantile(felt_frac, 0.85)))


def estimate(stretches: Stretches, prior: Estimate) -> Estimate:
    """The most probable unknowns, by reweighted Gauss-Newton steps. Stretches that miss widely count less."""
    values = prior.values
    for _ in range(_ITERATIONS):
        miss_m, slopes = stretches.linearised(values)
        scatter_m = max(1.48 * float(np.median(np.abs(miss_m))), _LEAST_SCATTER_M)
        weights = 1 / (1 + (miss_m / (_OUTLIER_SIGMAS * scatter_m)) ** 2)
        weights /= scatter_m**2 * _alikeness(miss_m * np.sqrt(weights))
        precision = prior.precision + slopes.T @ (weights[:, None] * slopes)
        pull = prior.precision @ (prior.values - values) - slopes.T @ (weights * miss_m)
        values = values + np.linalg.solve(precision, pull)
        values[MASS] = max(values[MASS], 0.5)
    return Estimate(values, precision)


def _alikeness(miss_m: Floats) -> float:
    """How many stretches in a row tell no more than one, as a gust or a posture lasts through them.

    It is under 1 where the altimeter is the trouble, whose error in one stretch is undone in the next.
    """
    size = max(round(math.sqrt(len(miss_m))), 1)
    sums_m = np.convolve(miss_m, np.ones(size), "valid")
    return max(float(np.mean(sums_m**2) / (size * np.mean(miss_m**2) + 1e-12)), 0.5)

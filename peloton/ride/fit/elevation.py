"""CdA, Crr and the wind, by virtual elevation (Chung 2012).

Over a stretch of pedalling, the work done less what air, tyres and speed took must be the height gained.
Nobody brakes while pedalling, so the ride is cut into such stretches, and the unknowns are those that best
match the heights. Priors hold whatever the ride cannot tell.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from inspect import unwrap
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, running_median, runs, smooth
from peloton.formats.racing.rider_file import USUAL_CRR, Position
from peloton.physics import power
from peloton.ride.fit.part import Part, start_temperature_c
from peloton.ride.model.bodies import usual_cda_m2
from peloton.ride.model.cells import Air
from peloton.ride.road import RideRoad
from peloton.ride.seconds import Seconds

# The unknowns, in the order of every vector here: CdA, Crr, the mass as a share of the stated one, the wind
# at 10 m from the north and from the east, on top of any that is known, and the metres by which the
# altimeter trails the road.
CDA, CRR, MASS, NORTH, EAST, LAG = range(6)

# The priors' standard deviations, in the order of the unknowns; estimates. CdA's is a share of it.
_CDA_SD_FRAC, CRR_SD, _MASS_SD_FRAC, WIND_SD_MPS = 0.2, 0.0014, 0.06, 2.0
_LAG_M, _LAG_SD_M = 20.0, 30.0
_STRETCH_S, _LEAST_STRETCH_S = 60, 12
_LEAST_STRETCHES = 6
_PEDALLING_W, _ROLLING_MPS, _MARGIN_S = 15.0, 2.0, 2
_SPEED_SIGMA_S = 2.0
_LEAST_SCATTER_M = 0.15  # of a stretch's height, on a ride that was no test
_LEAST_MASS_FRAC = 0.5
_OUTLIER_SIGMAS, _SD_A_MEDIAN = 2.5, 1.48
_LEAST_FREE_FRAC, _LEAST_ALIKENESS = 0.1, 0.5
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

    def given(self, known: dict[int, tuple[float, float]]) -> "Estimate":
        """This prior, with the value and the standard deviation of some unknowns replaced."""
        values, sds = self.values.copy(), self.sds
        for unknown, (value, sd) in known.items():
            values[unknown], sds[unknown] = value, sd
        return Estimate(values, np.diag(sds**-2))


def usual_prior(total_mass_kg: float, position: Position) -> Estimate:
    """What is supposed of the unknowns before any ride is seen."""
    cda_m2 = usual_cda_m2(total_mass_kg, position)
    sds = np.array([_CDA_SD_FRAC * cda_m2, CRR_SD, _MASS_SD_FRAC, WIND_SD_MPS, WIND_SD_MPS, _LAG_SD_M])
    return Estimate(np.array([cda_m2, USUAL_CRR, 1.0, 0.0, 0.0, _LAG_M]), np.diag(sds**-2))


def pedalling(part: Part) -> NDArray[np.bool_]:
    """Which of a ride's seconds are in the part and were pedalled, away from the edges of the pedalling."""
    seconds = part.ride.seconds
    flags = part.seconds & seconds.moving & (seconds.power_w > _PEDALLING_W)
    flags &= smooth(seconds.speed_mps, _SPEED_SIGMA_S) > _ROLLING_MPS
    return np.convolve(flags, np.ones(2 * _MARGIN_S + 1))[_MARGIN_S:-_MARGIN_S] > 2 * _MARGIN_S


def spans_by_time_s(part: Part, longest_s: float = _STRETCH_S) -> Floats:
    """Cut the pedalling into stretches: a row for each, with the seconds at which it starts and stops."""
    spans: list[tuple[float, float]] = []
    for start, stop in runs(pedalling(part)):
        if stop - start >= _LEAST_STRETCH_S:
            spans += pairwise(np.linspace(start, stop, math.ceil((stop - start) / longest_s) + 1).round())
    return np.array(spans).reshape(-1, 2)


class Stretches:
    """The work done in some stretches of a ride, and what it went into.

    `air` is the weather that is known on the road. A density that was measured replaces its own.
    """

    def __init__(
        self,
        seconds: Seconds,
        road: RideRoad,
        spans_s: Floats,
        mass_kg: float,
        air: Air,
        density_kgpm3: float | None = None,
    ) -> None:
        self._road, self._mass_kg, self.used_s = road, mass_kg, spans_s[:, 1] - spans_s[:, 0]
        rows = np.arange(math.floor(spans_s.min()), math.ceil(spans_s.max()))
        self._spans_s, self._edges_s = spans_s, np.append(rows, rows[-1] + 1)
        speed_mps, every_s = smooth(seconds.speed_mps, _SPEED_SIGMA_S), np.arange(len(seconds.distance_m))
        at = np.rint(seconds.middle_m[rows] / road.distance_m[1]).astype(int)
        self._speed_mps, heading_rad = speed_mps[rows], road.heading_rad
        # The headwind and crosswind in each second: what is known, and for 1 m/s from the north and the east
        self._known_mps, self._north, self._east = (
            np.array(each.winds_mps(heading_rad))[:, at] for each in (air, Air(1.0, 0.0), Air(1.0, 90.0))
        )
        self._density_kgpm3 = density_kgpm3 or air.densities_kgpm3(road.height_m)[at]
        self.from_m, self.to_m = np.interp(spans_s.T, every_s, seconds.distance_m)
        before_mps, after_mps = np.interp(spans_s.T, every_s[:-1] + 0.5, speed_mps)
        self._kinetic_jpkg = 0.5 * (after_mps**2 - before_mps**2)
        pedals_j = self._total(np.nan_to_num(seconds.power_w[rows]))
        self.power_w = float(pedals_j.sum() / self.used_s.sum())
        self._work_j = power.CHAIN_EFFICIENCY * pedals_j
        self._work_j -= self._total(unwrap(power.bearings_n)(self._speed_mps) * self._speed_mps)
        self._work_j -= power.WHEEL_INERTIA_KG * self._kinetic_jpkg

    @classmethod
    def of(
        cls, part: Part, mass_kg: float, air: Air | None = None, road: RideRoad | None = None
    ) -> "Stretches | None":
        """All the pedalling in a part of a ride; None if there is too little to fit.

        By default the road is the ride's own, and the air is calm and as warm as the device says.
        """
        if len(spans_s := spans_by_time_s(part)) < _LEAST_STRETCHES:
            return None
        air = air or Air(temperature_c=start_temperature_c(part.ride))
        return cls(part.ride.seconds, road or part.road, spans_s, mass_kg, air)

    def _total(self, each_second: Floats) -> Floats:
        before, after = np.interp(self._spans_s.T, self._edges_s, np.append(0.0, np.cumsum(each_second)))
        return np.asarray(after - before)

    def heights_m(self, lag_m: float) -> Floats:
        """The road's height at the starts of the stretches, and at their ends."""
        ends_m = np.array([self.from_m, self.to_m]) + lag_m
        return np.asarray(np.interp(ends_m, self._road.distance_m, self._road.height_m))

    def air_m(self, values: Floats) -> Floats:
        """What the air took in each stretch, as a height."""
        headwind_mps, crosswind_mps = (
            self._known_mps + values[NORTH] * self._north + values[EAST] * self._east
        )
        drag = unwrap(power.drag_kgpm)(self._density_kgpm3, values[CDA], 1.0)
        load = power.Load._make((self._mass_kg, drag, headwind_mps, 0.0, crosswind_mps))  # of arrays
        air_n = unwrap(power.air_n)(load, self._speed_mps)
        return self._total(air_n * self._speed_mps) / (self._mass_kg * power.GRAVITY_MPS2)

    def misses_m(self, values: Floats, air_m: Floats) -> Floats:
        """The virtual climb of each stretch, less the real one, where the air took `air_m`."""
        spare_m = self._work_j / (self._mass_kg * power.GRAVITY_MPS2)
        from_m, to_m = self.heights_m(values[LAG])
        rolling_m = values[CRR] * np.sqrt(
            np.maximum((self.to_m - self.from_m) ** 2 - (to_m - from_m) ** 2, 0)
        )
        kinetic_m = self._kinetic_jpkg / power.GRAVITY_MPS2
        mass_frac = max(values[MASS], _LEAST_MASS_FRAC)
        return np.asarray((spare_m - air_m) / mass_frac - rolling_m - kinetic_m - (to_m - from_m))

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
        fast = (self.to_m - self.from_m > _FAST_MPS * self.used_s) & (air_m > _TELLING_M)
        if fast.sum() < _LEAST_FAST:
            return 0.0
        felt_frac = running_median(1 + self.misses_m(values, air_m)[fast] / air_m[fast], 2)
        return float(np.mean(felt_frac < _SHELTERED_FRAC * np.quantile(felt_frac, 0.85)))


def estimate(
    linearised: Callable[[Floats], tuple[Floats, Floats]],
    prior: Estimate,
    least_scatter_m: float = _LEAST_SCATTER_M,
) -> Estimate:
    """The most probable unknowns, by reweighted Gauss-Newton steps. Stretches that miss widely count less.

    `linearised` gives the stretches' misses for some unknowns, and how they change with each.
    """
    # The first step trusts every stretch. Far from the answer all miss alike, and would be taken for noise.
    miss_m, slopes = (each / least_scatter_m for each in linearised(prior.values))
    values = prior.values - np.linalg.solve(prior.precision + slopes.T @ slopes, slopes.T @ miss_m)
    free_frac = free_in_a_row_frac = 1.0
    for _ in range(_ITERATIONS):
        miss_m, slopes = linearised(values)
        scatter_m = max(_SD_A_MEDIAN * float(np.median(np.abs(miss_m))) / free_frac**0.5, least_scatter_m)
        weights = 1 / (1 + (miss_m / (_OUTLIER_SIGMAS * scatter_m)) ** 2)
        alikeness = _alikeness(miss_m * np.sqrt(weights)) * free_frac / free_in_a_row_frac
        weights /= scatter_m**2 * max(alikeness, _LEAST_ALIKENESS)
        weighted = np.sqrt(weights)[:, None] * slopes
        precision = prior.precision + weighted.T @ weighted
        covariance = np.linalg.inv(precision)
        values = values + covariance @ (
            prior.precision @ (prior.values - values) - slopes.T @ (weights * miss_m)
        )
        # The unknowns take up some of the scatter, and more of what lasts through stretches in a row.
        free_frac, free_in_a_row_frac = (
            max(1 - float(np.sum((rows @ covariance) * rows)) / len(rows), _LEAST_FREE_FRAC)
            for rows in (weighted, _in_a_row(weighted))
        )
    return Estimate(values, precision)


def _alikeness(miss_m: Floats) -> float:
    """How many stretches in a row tell no more than one, as a gust or a posture lasts through them.

    It is under 1 where the altimeter is the trouble, whose error in one stretch is undone in the next.
    """
    return float(np.mean(_in_a_row(miss_m) ** 2) / (np.mean(miss_m**2) + 1e-12))


def _in_a_row(rows: Floats) -> Floats:
    """Running sums of a few rows, scaled so that independent ones keep their size."""
    size = max(round(math.sqrt(len(rows))), 1)
    sums = np.cumsum(np.insert(rows, 0, 0.0, axis=0), axis=0)
    return np.asarray((sums[size:] - sums[:-size]) / math.sqrt(size))

"""One rider against the clock: what a set of powers costs in time and in the legs, and the best such set.

Two things limit a plan. W′ must last, with CP fading as it does in the race engine. And the normalised power
must be one that can be held for that long.
"""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq, minimize

from peloton.base.arrays import Floats
from peloton.base.kernel import kernel
from peloton.formats.racing.rider_file import Athlete
from peloton.physics.physiology import (
    FUEL_JPKG,
    freshness_frac,
    fuel_burn_w,
    kick_ceiling_w,
    next_fuel_j,
    next_w_balance_j,
)
from peloton.physics.power import BICYCLE_KG
from peloton.ride.model.bodies import holdable_w
from peloton.ride.model.cells import Cells
from peloton.ride.model.solo import Body, Run, ride_solo

_RESERVE_FRAC = 0.03  # of W′, kept in hand
_STEPS_A_SEGMENT = 40
_NUDGE_FRAC = 1e-4  # of CP
_REACH = 3  # a segment's power has no effect this many segments on
_MOST_ITERATIONS = 18  # the time settles in ten; where W′ stops refilling there is a kink that never does


@dataclass(frozen=True, eq=False)
class Trial:
    """`air_frac` is the share of CP that height and heat leave in each cell. `firsts` start the segments."""

    athlete: Athlete
    body: Body
    cells: Cells
    air_frac: Floats
    firsts: NDArray[np.intp]

    @cached_property
    def _sizes(self) -> NDArray[np.intp]:
        return np.diff(self.firsts, append=len(self.air_frac))

    def run(self, powers_w: Floats) -> Run:
        return ride_solo(self.cells, self.body, np.repeat(powers_w, self._sizes))

    def with_cp(self, more_w: float) -> "Trial":
        peak_w = min(self.athlete.peak_w + 1.2 * more_w, 2700)
        return replace(self, athlete=replace(self.athlete, cp_w=self.athlete.cp_w + more_w, peak_w=peak_w))

    def reserves(
        self, time_s: Floats, power_w: Floats, air_frac: Floats, steps: int = 1
    ) -> tuple[Floats, Floats]:
        """After each stretch: the share of W′ that is left, and what of that its power does not need."""
        left_frac, spare_frac = np.empty((2, len(time_s)))
        rider = self.athlete
        legs = np.array([rider.cp_w, rider.w_prime_j, rider.peak_w, rider.total_mass_kg - BICYCLE_KG], float)
        _tire(legs, time_s, power_w, air_frac, steps, left_frac, spare_frac)
        return left_frac, spare_frac

    def hardest(self, powers_w: Floats) -> Floats:
        """These powers, scaled up or down until they only just keep within both limits."""

        @cache
        def margin(scale: float) -> float:
            run = self.run(scale * powers_w)
            spare_frac = self.reserves(run.time_s, run.power_w, self.air_frac)[1]
            return min(spare_frac.min(), self._stamina(run.time_s.sum(), self._loads(run).sum()))

        low, high = 0.8, 1.1
        while margin(low) < 0 and low > 0.1:
            low, high = low / 1.5, low
        while margin(high) > 0 and high * powers_w.max() < self.athlete.peak_w:
            low, high = high, high * 1.5
        if margin(low) < 0 or margin(high) > 0:
            return powers_w * (low if margin(low) < 0 else self.athlete.peak_w / powers_w.max())
        return np.asarray(powers_w * brentq(margin, low, high, xtol=1e-5))

    def is_possible(self, powers_w: Floats) -> bool:
        run = self.run(powers_w)
        return bool(self.reserves(run.time_s, run.power_w, self.air_frac)[0].min() >= 0)

    def fastest(self, start_w: Floats) -> Floats:
        """Sequential quadratic programming on the segments' totals, then an exact scaling on the cells."""
        cp_w = self.athlete.cp_w
        worth = len(start_w) * 4 / self.run(start_w).time_s.sum()  # makes the curvature about 1
        # The solver asks for the time and for the limits apart, so each answer is kept.
        outcome = cache(lambda *shares: self._outcome(self._totals(np.multiply(shares, cp_w)), worth))
        slopes = cache(lambda *shares: self._slopes(np.multiply(shares, cp_w), worth))
        best = minimize(
            lambda shares: outcome(*shares)[0],
            start_w / cp_w,
            jac=lambda shares: slopes(*shares)[0],
            method="SLSQP",
            bounds=[(0.0, self.athlete.peak_w / cp_w)] * len(start_w),
            constraints={
                "type": "ineq",
                "fun": lambda shares: outcome(*shares)[1:],
                "jac": lambda shares: slopes(*shares)[1:],
            },
            options={"maxiter": _MOST_ITERATIONS, "ftol": 2e-5 * len(start_w)},
        )
        return self.hardest(np.maximum(best.x, 0.0) * cp_w) if best.x.max() > 0 else start_w

    def _loads(self, run: Run) -> Floats:
        return np.asarray(np.square(np.square(run.power_w / self.air_frac)) * run.time_s)

    def _stamina(self, time_s: float, load: float) -> float:
        """By what share the normalised power is under that which can be held for so long."""
        most_w = holdable_w(self.athlete.cp_w, self.athlete.w_prime_j, time_s)
        return float(1 - (load / time_s) ** 0.25 / most_w)

    def _totals(self, powers_w: Floats) -> Floats:
        """Rows of each segment's time, work and load."""
        run = self.run(powers_w)
        return np.add.reduceat([run.time_s, run.power_w * run.time_s, self._loads(run)], self.firsts, axis=1)

    @cached_property
    def _mean_air_frac(self) -> Floats:
        return np.add.reduceat(self.air_frac, self.firsts) / self._sizes

    def _outcome(self, totals: Floats, worth: float) -> Floats:
        """The time, and then the margins that must not be negative."""
        time_s, work_j, load = totals
        spare_frac = self.reserves(time_s, work_j / time_s, self._mean_air_frac, _STEPS_A_SEGMENT)[1]
        return np.concatenate(
            [[worth * time_s.sum(), 10 * self._stamina(time_s.sum(), load.sum())], spare_frac]
        )

    def _slopes(self, powers_w: Floats, worth: float) -> Floats:
        """How the outcome changes with each power. Segments far apart are nudged in the same run."""
        count, totals = len(powers_w), self._totals(powers_w)
        outcome, segments = self._outcome(totals, worth), np.arange(count)
        slopes = np.empty((len(outcome), count))
        for first in range(min(_REACH, count)):
            change = (
                self._totals(powers_w + _NUDGE_FRAC * self.athlete.cp_w * (segments % _REACH == first))
                - totals
            )
            for nudged in range(first, count, _REACH):
                felt = (segments >= nudged) & (segments < nudged + _REACH)
                slopes[:, nudged] = (self._outcome(totals + change * felt, worth) - outcome) / _NUDGE_FRAC
        return slopes


@kernel
def _tire(
    legs: Floats,
    time_s: Floats,
    power_w: Floats,
    air_frac: Floats,
    steps: int,
    left_frac: Floats,
    spare_frac: Floats,
) -> None:
    fresh_cp_w, w_prime_j, fresh_peak_w, body_kg = legs[0], legs[1], legs[2], legs[3]
    balance_j, fuel_j, work_j, cp_w, freshness = w_prime_j, FUEL_JPKG * body_kg, 0.0, fresh_cp_w, 1.0
    for at in range(len(time_s)):
        dt_s, given_w = time_s[at] / steps, power_w[at]
        burn_w = fuel_burn_w(given_w, fresh_cp_w, body_kg)
        for _ in range(steps):
            freshness = freshness_frac(work_j + 0.5 * given_w * dt_s, fuel_j, body_kg, 1.0)
            cp_w = fresh_cp_w * freshness * air_frac[at]
            balance_j = next_w_balance_j(balance_j, w_prime_j, cp_w, given_w, dt_s)
            work_j, fuel_j = work_j + given_w * dt_s, next_fuel_j(fuel_j, body_kg, burn_w, dt_s)
        left_frac[at] = balance_j / w_prime_j
        peak_w = fresh_peak_w * freshness
        able_w = kick_ceiling_w(cp_w, peak_w, left_frac[at] - _RESERVE_FRAC)
        spare_frac[at] = (able_w - max(given_w, cp_w)) / (peak_w - cp_w)

"""One rider against the clock: what a set of powers costs in time and in the legs, and the best such set.

Two things limit a plan. W′ must last, with CP fading as it does in the race engine. And the whole effort is
bounded: by the normalised power that can be held for that long, by one that is aimed at, or by a goal time.
"""

import math
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np
from scipy.optimize import brentq, minimize

from peloton.base.arrays import Floats, Ints
from peloton.ride.model.legs import Legs
from peloton.ride.model.outing import Outing
from peloton.ride.model.solo import Run

_STEPS_A_SEGMENT = 40
_NUDGE_FRAC = 1e-4  # of CP
_REACH = 3  # a segment's power has no effect this many segments on
_MOST_ITERATIONS = 18  # the time settles in ten; where W′ stops refilling there is a kink that never does
_CURVATURE, _EFFORT_WEIGHT = 4.0, 10.0  # these bring what the solver sees near to 1
_TIME_A_POWER = 0.4  # 1% more power takes about this many percent off the time
_WIDENING, _LEAST_SCALE, _MOST_SCALE = 1.5, 0.1, 20.0


@dataclass(frozen=True, eq=False)
class Trial:
    """An outing cut into segments, which start at the cells `firsts`, and the limits on their powers.

    `aim_w` is a normalised power to ride at, and `goal_s` a time with its stops. With neither, the legs give
    all that they can. No segment asks for more than `most_w`.
    """

    outing: Outing
    legs: Legs
    firsts: Ints = field(default_factory=lambda: np.zeros(1, np.intp))
    aim_w: float | None = None
    goal_s: float | None = None
    most_w: float = math.inf

    @property
    def has_target(self) -> bool:
        """Whether the effort is set by an aim or a goal, and not by the legs."""
        return bool(self.aim_w or self.goal_s)

    def in_cells(self, powers_w: Floats) -> Floats:
        """Each segment's power, for each of its cells."""
        return np.repeat(powers_w, self._sizes)

    def run(self, powers_w: Floats) -> Run:
        """Ride a power for each segment."""
        return self.outing.ride(self.in_cells(powers_w))

    def reserves(self, run: Run) -> tuple[Floats, Floats]:
        """After each cell: the share of W′ that is left, and how far the power is under the ceiling."""
        return self.legs.reserves(run.time_s, run.power_w, self.outing.rest_s, self.outing.air_frac)

    def effort_to_spare_frac(self, run: Run) -> float:
        """By what share a run is easier than the bound on the effort, or slower than the goal."""
        return self._to_spare_frac(run.time_s.sum(), self._loads(run).sum())

    def hardest(self, powers_w: Floats) -> Floats:
        """These powers, scaled up or down until they only just keep within the limits."""

        def scaled_w(scale: float) -> Floats:
            return np.minimum(scale * powers_w, self._cap_w)

        @cache
        def margin(scale: float) -> float:
            run = self.run(scaled_w(scale))
            return float(min(self.reserves(run)[1].min(), self.effort_to_spare_frac(run)))

        low, high = 0.8, 1.1
        while margin(low) < 0 and low > _LEAST_SCALE:
            low, high = low / _WIDENING, low
        while margin(high) > 0 and high < _MOST_SCALE:
            low, high = high, high * _WIDENING
        if margin(low) < 0 or margin(high) > 0:
            return scaled_w(low if margin(low) < 0 else high)
        return scaled_w(brentq(margin, low, high, xtol=1e-5))

    def hardest_even(self) -> Floats:
        """The one power for all segments that only just keeps within the limits."""
        return self.hardest(np.full(len(self.firsts), self.legs.cp_w))

    def best(self, start_w: Floats) -> Floats:
        """The fastest powers; or for a goal time, the easiest.

        Sequential quadratic programming on the segments' totals, then an exact scaling on the cells.
        """
        cp_w, start = self.legs.cp_w, self._totals(start_w)
        worth = len(start_w) * _CURVATURE / self._cost(start)
        # The solver asks for the cost and for the limits apart, so each answer is kept.
        outcome = cache(lambda *shares: self._outcome(self._totals(np.multiply(shares, cp_w)), worth))
        slopes = cache(lambda *shares: self._slopes(np.multiply(shares, cp_w), worth))
        best = minimize(
            lambda shares: outcome(*shares)[0],
            start_w / cp_w,
            jac=lambda shares: slopes(*shares)[0],
            method="SLSQP",
            bounds=[(0.0, self._cap_w / cp_w)] * len(start_w),
            constraints={
                "type": "ineq",
                "fun": lambda shares: outcome(*shares)[1:],
                "jac": lambda shares: slopes(*shares)[1:],
            },
            options={"maxiter": _MOST_ITERATIONS, "ftol": 2e-5 * len(start_w)},
        )
        return self.hardest(np.maximum(best.x, 0.0) * cp_w) if best.x.max() > 0 else start_w

    @property
    def _cap_w(self) -> float:
        return min(self.most_w, self.legs.peak_w)

    @cached_property
    def _sizes(self) -> Ints:
        return np.diff(self.firsts, append=len(self.outing.rest_s))

    @cached_property
    def _mean_air_frac(self) -> Floats:
        return np.add.reduceat(self.outing.air_frac, self.firsts) / self._sizes

    @cached_property
    def _rest_s(self) -> float:
        return float(self.outing.rest_s.sum())

    def _loads(self, run: Run) -> Floats:
        """Each cell's part in the normalised power. The legs feel height and heat; a power meter does not."""
        felt_w = run.power_w if self.has_target else run.power_w / self.outing.air_frac
        return np.asarray(np.square(np.square(felt_w)) * run.time_s)

    def _to_spare_frac(self, time_s: float, load: float) -> float:
        if self.goal_s:
            return float((time_s + self._rest_s) / self.goal_s - 1)
        return float(1 - (load / time_s) ** 0.25 / (self.aim_w or self.legs.holdable_w(time_s)))

    def _totals(self, powers_w: Floats) -> Floats:
        """Rows of each segment's time, work and load."""
        run = self.run(powers_w)
        return np.add.reduceat([run.time_s, run.power_w * run.time_s, self._loads(run)], self.firsts, axis=1)

    def _cost(self, totals: Floats) -> float:
        """The time; or for a goal, the normalised power, bent to change as the time would."""
        time_s, _, load = totals.sum(axis=1)
        return float((load / time_s) ** (0.25 * _TIME_A_POWER) if self.goal_s else time_s)

    def _outcome(self, totals: Floats, worth: float) -> Floats:
        """The cost, and then the margins that must not be negative."""
        time_s, work_j, load = totals
        _, spare_frac = self.legs.reserves(
            time_s, work_j / time_s, np.zeros_like(time_s), self._mean_air_frac, _STEPS_A_SEGMENT
        )
        effort_frac = self._to_spare_frac(time_s.sum(), load.sum()) * (-1 if self.goal_s else 1)
        return np.concatenate([[worth * self._cost(totals), _EFFORT_WEIGHT * effort_frac], spare_frac])

    def _slopes(self, powers_w: Floats, worth: float) -> Floats:
        """How the outcome changes with each power. Segments far apart are nudged in the same run."""
        count, totals = len(powers_w), self._totals(powers_w)
        outcome, segments = self._outcome(totals, worth), np.arange(count)
        slopes = np.empty((len(outcome), count))
        for first in range(min(_REACH, count)):
            change = (
                self._totals(powers_w + _NUDGE_FRAC * self.legs.cp_w * (segments % _REACH == first)) - totals
            )
            for nudged in range(first, count, _REACH):
                felt = (segments >= nudged) & (segments < nudged + _REACH)
                slopes[:, nudged] = (self._outcome(totals + change * felt, worth) - outcome) / _NUDGE_FRAC
        return slopes

"""What a plan may ask of a rider, and what a set of powers leaves of that."""

from typing import NamedTuple

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.kernel import kernel
from peloton.formats.racing.rider_file import Athlete
from peloton.physics.physiology import (
    FUEL_JPKG,
    freshness_frac,
    kick_ceiling_w,
    next_fuel_j,
    next_w_balance_j,
    sugar_burn_w,
)
from peloton.physics.power import BICYCLE_KG
from peloton.ride.model.bodies import holdable_w, sd_frac

SUGAR_JPG = 17_000.0
MOST_SUGAR_GPH = 90.0  # of glucose and fructose together, that a gut takes up (Jeukendrup 2014)

_INTAKE_W = MOST_SUGAR_GPH * SUGAR_JPG / 3600
# Riders differ in how they last: by this share of the power for each factor of e past an hour; an estimate
_LASTING_SD_FRAC, _HOUR_S = 0.03, 3600.0
_MOST_CP_MARGIN_FRAC, _MOST_W_PRIME_MARGIN_FRAC = 0.15, 0.5
# What is kept for a run. These give the shares of FTP that coaches advise: about 0.7 for 180 km, a little
# under 0.8 for 90 km and 0.85 for 40 km.
_RUN_CP_FRAC, _RUN_W_PRIME_FRAC = 0.09, 0.3


class Legs(NamedTuple):
    """A rider's strength. `lasting_frac` is how much less than is usual they hold, past an hour."""

    cp_w: float
    w_prime_j: float
    peak_w: float
    body_kg: float
    lasting_frac: float

    @classmethod
    def of(cls, athlete: Athlete, caution: float = 0.0, *, run_follows: bool = False) -> "Legs":
        """A rider's legs, `caution` standard deviations weaker, and as many times less what a run needs."""
        cp_margin_frac = min(sd_frac(athlete, "cp_w"), _MOST_CP_MARGIN_FRAC)
        w_prime_margin_frac = min(sd_frac(athlete, "w_prime_j"), _MOST_W_PRIME_MARGIN_FRAC)
        for_run = caution * run_follows
        return cls(
            athlete.cp_w * (1 - caution * cp_margin_frac) * (1 - for_run * _RUN_CP_FRAC),
            athlete.w_prime_j * (1 - caution * w_prime_margin_frac) * (1 - for_run * _RUN_W_PRIME_FRAC),
            float(athlete.peak_w),
            athlete.total_mass_kg - BICYCLE_KG,
            caution * _LASTING_SD_FRAC,
        )

    def holdable_w(self, time_s: float) -> float:
        """The normalised power that can be held for so long, in cool air at sea level."""
        lasts_frac = 1 - self.lasting_frac * np.log(max(time_s / _HOUR_S, 1))
        return float(lasts_frac * holdable_w(self.cp_w, self.w_prime_j, time_s))

    def reserves(
        self, time_s: Floats, power_w: Floats, rest_s: Floats, air_frac: Floats, steps: int = 1
    ) -> tuple[Floats, Floats]:
        """After each stretch: the share of W′ that is left, and how far its power is under the ceiling.

        The rider stands for `rest_s` before a stretch, and rides it in so many `steps`.
        """
        left_frac, spare_frac = np.empty((2, len(time_s)))
        _tire(self, time_s, power_w, rest_s, air_frac, steps, left_frac, spare_frac)
        return left_frac, spare_frac


@kernel
def _tire(
    legs: Legs,
    time_s: Floats,
    power_w: Floats,
    rest_s: Floats,
    air_frac: Floats,
    steps: int,
    left_frac: Floats,
    spare_frac: Floats,
) -> None:
    balance_j, fuel_j, work_j, cp_w, freshness = legs.w_prime_j, FUEL_JPKG * legs.body_kg, 0.0, legs.cp_w, 1.0
    for at in range(len(time_s)):
        if rest_s[at] > 0:
            balance_j = next_w_balance_j(balance_j, legs.w_prime_j, cp_w, 0.0, rest_s[at])
        dt_s, given_w = time_s[at] / steps, power_w[at]
        burn_w = sugar_burn_w(given_w, legs.cp_w) - _INTAKE_W
        for _ in range(steps):
            freshness = freshness_frac(work_j + 0.5 * given_w * dt_s, fuel_j, legs.body_kg, 1.0)
            cp_w = legs.cp_w * freshness * air_frac[at]
            balance_j = next_w_balance_j(balance_j, legs.w_prime_j, cp_w, given_w, dt_s)
            work_j, fuel_j = work_j + given_w * dt_s, next_fuel_j(fuel_j, legs.body_kg, burn_w, dt_s)
        left_frac[at], peak_w = balance_j / legs.w_prime_j, legs.peak_w * freshness
        spare_frac[at] = (kick_ceiling_w(cp_w, peak_w, left_frac[at]) - max(given_w, cp_w)) / (peak_w - cp_w)

"""What a body can give: critical power (CP), the reserve above it (W′), and what wears both down."""

import numpy as np

from peloton.base.kernel import inner_kernel, kernel
from peloton.physics.power import Values

FUEL_JPKG = 150_000.0  # 8.8 g of glycogen a kilogram, as in a loaded athlete (Murray and Rosenbloom 2018)
# Elite riders refill W′ this much faster than Skiba's model says: Bartram et al. (2018), at 200 W under CP
ELITE_RECOVERY = 1.8

_GROSS_EFFICIENCY = 0.23  # between amateurs and the 24.5% of Lucía et al. (2002)
_INTAKE_WPKG = 7.5  # 110 g of sugar an hour at 69 kg: between the 90 of Jeukendrup (2014) and today's 120
_FADE_PER_JPKG = 0.06 / 45_000.0  # 6% after 45 kJ/kg: the low end of Mateo-March et al. (2022)
_MOST_FADE = 0.25
_LOW_FUEL_FRAC = 0.3  # below this the legs start to go; an estimate
_EMPTY_LOSS = 0.15  # of CP, with no glycogen left; an estimate


@kernel
def ceiling_w(cp_w: float, peak_w: float, w_balance_frac: float) -> float:
    """The most power for a moment, with this share of W′ to spend (Morton 1996)."""
    return cp_w + (peak_w - cp_w) * w_balance_frac


@kernel
def kick_ceiling_w(cp_w: float, peak_w: float, w_balance_frac: float) -> float:
    """That ceiling, bent to fall late: sprinters peak near their best after a hard minute (Menaspà 2015)."""
    return ceiling_w(cp_w, peak_w, w_balance_frac * (2.0 - w_balance_frac))


@kernel
def next_w_balance_j(
    w_balance_j: float, w_prime_j: float, cp_w: float, power_w: float, dt_s: float, recovery: float = 1.0
) -> float:
    """What is left of W′ after a step (Skiba et al. 2015).

    It is spent above CP. Below, what is missing decays with a time constant of W′ / (CP − P), over
    `recovery`. The decay is integrated by the trapezium rule.
    """
    spare_j = (cp_w - power_w) * dt_s
    offered_j = recovery * max(spare_j, 0.0)
    refilled_frac = min(offered_j / (w_prime_j + 0.5 * offered_j), 1.0)
    return w_balance_j + min(spare_j, 0.0) + refilled_frac * (w_prime_j - w_balance_j)


@inner_kernel
def sugar_burn_w(power_w: Values, cp_w: float) -> Values:
    """The use of sugar. It gives under half of the energy at ease, and nearly all of it at CP."""
    sugar_frac: Values = np.minimum(0.4 + 0.55 * (power_w / cp_w) ** 2, 1.0)
    return sugar_frac * power_w / _GROSS_EFFICIENCY


@kernel
def fuel_burn_w(power_w: float, cp_w: float, body_kg: float) -> float:
    """The net use of glycogen, by a rider who eats as a professional does."""
    return sugar_burn_w(power_w, cp_w) - _INTAKE_WPKG * body_kg


@kernel
def next_fuel_j(fuel_j: float, body_kg: float, burn_w: float, dt_s: float) -> float:
    """The glycogen that is left after a step, between none and a full store."""
    return min(max(fuel_j - burn_w * dt_s, 0.0), FUEL_JPKG * body_kg)


@inner_kernel
def altitude_frac(height_m: Values) -> Values:
    """The aerobic power left to an acclimatised rider (Bassett et al. 1999)."""
    km = np.maximum(height_m, 0.0) / 1000.0
    left_frac: Values = np.maximum(0.99921 - 0.018991 * km - 0.01122 * km * km, 0.4)
    return left_frac


@inner_kernel
def heat_frac(temperature_c: Values) -> Values:
    """The power left in the heat: a parabola fitted to Peiffer and Abbiss (2011), 6% less at 32 °C.

    It levels off at the 16% that Racinais et al. (2015) found in riders who were not used to heat.
    """
    left_frac: Values = np.maximum(1.0 - 0.000264 * np.maximum(temperature_c - 17.0, 0.0) ** 2, 0.84)
    return left_frac


@kernel
def freshness_frac(wear_j: float, fuel_j: float, body_kg: float, fragility: float) -> float:
    """The power left after this much work, on this much glycogen. A usual professional's `fragility` is 1."""
    worn = min(_FADE_PER_JPKG * fragility * (wear_j / body_kg), _MOST_FADE)
    fuel_frac = fuel_j / (FUEL_JPKG * body_kg)
    return (1.0 - worn) * (1.0 - _EMPTY_LOSS * max(1.0 - fuel_frac / _LOW_FUEL_FRAC, 0.0))

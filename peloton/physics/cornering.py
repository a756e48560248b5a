"""How fast a road may be taken: grip in the bends, and braking before them."""

import numpy as np
from numpy.typing import ArrayLike

from peloton.base.arrays import Floats
from peloton.physics.power import GRAVITY_MPS2
from peloton.physics.surface import GRIP_FACTORS, by_surface

DRY_GRIP_FRAC = 0.9  # Zignoli (2021)
WET_GRIP_FRAC = 0.45  # between his 0.36 and what wet stages show; an estimate
GRIP_USED_FRAC = 0.75  # riders keep the rest in hand; an estimate
TOP_SPEED_MPS = 27.0  # 97 km/h: nobody lets a bicycle run much faster on an open road

_PITCH_OVER_FRAC = 0.6  # braking at more g than this lifts the rear wheel (Wilson 2004)


def road_grip_frac(surface: ArrayLike, rain: ArrayLike) -> Floats:
    """The tyres' friction on each of these surfaces, wet or dry."""
    return np.asarray(np.where(rain, WET_GRIP_FRAC, DRY_GRIP_FRAC) * by_surface(surface, GRIP_FACTORS))


def speed_limits_mps(curvature_pm: Floats, grade_frac: Floats, grip_frac: Floats, step_m: float) -> Floats:
    """The most speed at each point of an even grid from which every bend ahead can still be made.

    A bend allows v² = mu g R. Each metre before it adds 2a to that, where a is what the brakes have left
    once they have held the slope.
    """
    bend_m2ps2 = GRIP_USED_FRAC * grip_frac * GRAVITY_MPS2 / np.maximum(np.abs(curvature_pm), 1e-9)
    bend_m2ps2 = np.minimum(bend_m2ps2, TOP_SPEED_MPS**2)
    braking_frac = GRIP_USED_FRAC * np.minimum(grip_frac, _PITCH_OVER_FRAC)
    shed_m2ps2 = np.cumsum(2.0 * step_m * GRAVITY_MPS2 * np.maximum(braking_frac + grade_frac, 0.05))
    return np.sqrt(np.minimum.accumulate((bend_m2ps2 + shed_m2ps2)[::-1])[::-1] - shed_m2ps2)

"""How fast people walk on a slope: Tobler's (1993) hiking function."""

import numpy as np

from peloton.base.arrays import Floats

FASTEST_MPS, BEST_GRADE_FRAC, STEEPNESS = 6 / 3.6, -0.05, 3.5


def walking_mps(grade_frac: Floats) -> Floats:
    """On a path: 5 km/h on the level, and fastest a little downhill."""
    return np.asarray(FASTEST_MPS * np.exp(-STEEPNESS * np.abs(grade_frac - BEST_GRADE_FRAC)))

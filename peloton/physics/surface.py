"""What a road is paved with, and what that and the rain do to tyres."""

from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from peloton.base.arrays import Floats


class Surface(IntEnum):
    ASPHALT = 0
    COBBLES = 1
    GRAVEL = 2

    @property
    def word(self) -> str:
        """The name that files and people use."""
        return self.name.lower()


# By surface, against asphalt. Estimates; a usual Crr is then 0.013 on cobbles and 0.010 on gravel.
CRR_FACTORS = {Surface.ASPHALT: 1.0, Surface.COBBLES: 3.7, Surface.GRAVEL: 2.9}
GRIP_FACTORS = {Surface.ASPHALT: 1.0, Surface.COBBLES: 0.7, Surface.GRAVEL: 0.55}
_WET_CRR_FACTOR = 1.2


def by_surface(surface: ArrayLike, factors: dict[Surface, float]) -> Floats:
    """The factor of each of these surfaces."""
    return np.take([factors[kind] for kind in Surface], np.asarray(surface, dtype=int))


def rain_crr_factor(rain: ArrayLike) -> Floats:
    """Rolling resistance against that of the same road when dry."""
    return np.where(rain, _WET_CRR_FACTOR, 1.0)

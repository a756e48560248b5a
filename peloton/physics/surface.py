"""What a road is paved with."""

from enum import IntEnum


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
WET_CRR_FACTOR = 1.2

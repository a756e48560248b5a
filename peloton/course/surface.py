"""What a road is paved with."""

from enum import IntEnum


class Surface(IntEnum):
    ASPHALT = 0
    COBBLES = 1
    GRAVEL = 2

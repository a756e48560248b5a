"""The cameras of a broadcast, what they are given to frame, and how they are aimed."""

import cmath
import math
from enum import Enum
from typing import NamedTuple

from peloton.base.arrays import Floats

_SHORTEST_LENS, _LONGEST_LENS = 0.65, 5.5  # the distance over the width of the picture


class Angle(Enum):
    """A camera, by the name that `--camera` takes."""

    HELICOPTER = "helicopter"
    AHEAD = "motorbike"
    BESIDE = "motorbike-beside"
    BEHIND = "motorbike-behind"
    ROADSIDE = "roadside"
    OVERHEAD = "overhead"

    @property
    def airborne(self) -> bool:
        """Whether it looks down from the air."""
        return self in (Angle.HELICOPTER, Angle.OVERHEAD)

    @property
    def title(self) -> str:
        """Its name on the screen."""
        return self.value.replace("-", " ").capitalize()


class Subject(NamedTuple):
    """What to frame: its head, its length, how far left of the middle it is, and how far it just moved."""

    head_m: float
    spread_m: float
    left_m: float
    moved_m: float


class Aim(NamedTuple):
    """Where a camera points, from which way and how far off, and the metres across its picture there."""

    target: Floats
    heading_rad: float
    pitch_rad: float
    distance_m: float
    width_m: float

    @classmethod
    def between(cls, eye: Floats, target: Floats, width_m: float) -> "Aim":
        """Aim from one place at another, with a lens that comes as near to a width as it can."""
        east_m, north_m, up_m = (target - eye).tolist()
        level_m, heading_rad = cmath.polar(complex(east_m, north_m))
        distance_m = math.hypot(level_m, up_m)
        width_m = min(max(width_m, distance_m / _LONGEST_LENS), distance_m / _SHORTEST_LENS)
        return cls(target, heading_rad, math.atan2(-up_m, level_m), distance_m, width_m)


def eased(elapsed_s: float, slowness_s: float) -> float:
    """Give the share of the way to a target that is covered in this time."""
    return 1 - math.exp(-elapsed_s / slowness_s)

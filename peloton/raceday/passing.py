"""When the race passes each point of its course."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from peloton.base.arrays import Floats


@dataclass(frozen=True, eq=False)
class Passing:
    """The race time of the first and of the last rider, at rising distances. Neither ever falls."""

    distance_m: Floats
    first_s: Floats
    last_s: Floats

    @classmethod
    def steady(cls, distance_m: float, first_mps: float, last_mps: float) -> "Passing":
        """The passing times of a race whose head and tail each hold one speed."""
        ends_m = np.array([0.0, distance_m])
        return cls(ends_m, ends_m / first_mps, ends_m / last_mps)

    def first_at(self, distance_m: ArrayLike) -> Floats:
        """When the first rider passes these distances."""
        return np.asarray(np.interp(np.asarray(distance_m, float), self.distance_m, self.first_s))

    def last_at(self, distance_m: ArrayLike) -> Floats:
        """When the last rider passes these distances."""
        return np.asarray(np.interp(np.asarray(distance_m, float), self.distance_m, self.last_s))

    def between(self, from_m: float, to_m: float) -> tuple[float, float]:
        """From when until when some rider is on a stretch."""
        return float(self.first_at(from_m)), float(self.last_at(to_m))


class Timetable(NamedTuple):
    """The passing on three kinds of day, at the same distances."""

    fast: Passing
    expected: Passing
    slow: Passing

    @property
    def any_day(self) -> Passing:
        """The times that a plan must allow for: a fast day's first rider, and a slow day's last."""
        return Passing(self.fast.distance_m, self.fast.first_s, self.slow.last_s)

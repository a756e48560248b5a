"""When the race passes each point of its course."""

from dataclasses import dataclass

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


@dataclass(frozen=True, eq=False)
class Timetable:
    """The passing on three kinds of day, at the same distances.

    `pace` says what field or speed the times are for, and `tail` how slow a last rider they allow for.
    """

    fast: Passing
    expected: Passing
    slow: Passing
    pace: str = ""
    tail: str = ""

    @property
    def basis(self) -> str:
        """What the times rest on, for the top of a page."""
        return f"{self.pace} {self.tail}".strip()

    @property
    def days(self) -> tuple[Passing, Passing, Passing]:
        """The fast, the expected and the slow day."""
        return self.fast, self.expected, self.slow

    @property
    def any_day(self) -> Passing:
        """The times that a plan must allow for: the earliest first rider, and the latest last one."""
        first_s, last_s = [day.first_s for day in self.days], [day.last_s for day in self.days]
        return Passing(self.fast.distance_m, np.min(first_s, axis=0), np.max(last_s, axis=0))

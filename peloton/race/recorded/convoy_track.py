"""Where the cars of a recorded race were."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.errors import InputError

_MOST_CARS = 200
UNIT_M = 0.25


@dataclass(frozen=True, eq=False)
class ConvoyTrack:
    """The cars of a recorded race.

    `distance_m` has a row for each of `time_s` and a column for each car.

    `rider` is, for each car, the index of one rider of its team, or -1 for neutral service.
    """

    rider: NDArray[np.int32] = field(default_factory=lambda: np.zeros(0, np.int32))
    time_s: Floats = field(default_factory=lambda: np.zeros(0))
    distance_m: Floats = field(default_factory=lambda: np.zeros((0, 0)))

    def at(self, time_s: float) -> tuple[Floats, Floats]:
        """Give each car's distance and speed at a time."""
        if len(self.time_s) < 2:
            return np.zeros(0), np.zeros(0)
        after = min(max(int(self.time_s.searchsorted(time_s)), 1), len(self.time_s) - 1)
        (from_s, to_s), (from_m, to_m) = (
            self.time_s[after - 1 : after + 1],
            self.distance_m[after - 1 : after + 1],
        )
        speed_mps = (to_m - from_m) / (to_s - from_s)
        return from_m + speed_mps * (min(time_s, to_s) - from_s), speed_mps

    def columns(self) -> dict[str, NDArray[Any]]:
        """Pack the track as the columns of a saved race."""
        steps = np.diff(np.rint(self.distance_m / UNIT_M).astype(np.int32), axis=0, prepend=np.int32(0))
        return {"car_rider": self.rider, "car_time_s": self.time_s, "car_steps": steps}

    @classmethod
    def of_columns(cls, columns: dict[str, Any], riders: int) -> "ConvoyTrack":
        """Unpack and check the columns of a saved race, which need not have any cars."""
        rider, time_s, steps = (columns.get(name, empty) for name, empty in cls().columns().items())
        kinds = rider.dtype.kind + time_s.dtype.kind + steps.dtype.kind
        sound = kinds == "ifi" and rider.ndim == time_s.ndim == 1 and steps.shape == (len(time_s), len(rider))
        if not (
            sound
            and len(rider) <= _MOST_CARS
            and (np.diff(time_s) > 0).all()
            and (np.abs(rider + 0.5) < riders).all()
        ):
            raise InputError("its cars do not fit the race")
        return cls(rider, time_s, np.cumsum(steps, axis=0) * UNIT_M)

"""One road, sampled evenly along its length."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.course.footprint import Footprint
from peloton.physics.surface import Surface

STEP_M = 10.0
SHORTEST_M, LONGEST_M = 100.0, 1_500_000.0  # Paris-Brest-Paris is 1,200 km
USUAL_WIDTH_M, NARROWEST_M, WIDEST_M = 7.0, 3.0, 14.0


@dataclass(frozen=True, eq=False)
class Road:
    """A road as columns of equal length, from end to end. A profile has NaN for its positions.

    `under` is known for a road that was laid on a map.
    """

    distance_m: Floats
    lat_deg: Floats
    lon_deg: Floats
    height_m: Floats
    curvature_pm: Floats
    width_m: Floats
    surface: NDArray[np.uint8]
    under: Footprint | None = field(default=None, kw_only=True)

    @property
    def length_m(self) -> float:
        """The distance from end to end."""
        return float(self.distance_m[-1])

    @property
    def located(self) -> bool:
        """Whether it has positions, which a mere profile has not."""
        return not np.isnan(self.lat_deg[0])

    def section(self, start_m: float, end_m: float) -> "Road":
        """A part of this road, evenly sampled from its own 0."""
        distance_m = even_samples_m(end_m - start_m)
        if start_m == 0 and np.array_equal(distance_m, self.distance_m):
            return self
        at_m = distance_m + start_m
        lat_deg, lon_deg, height_m, curvature_pm = (
            np.interp(at_m, self.distance_m, column)
            for column in (
                self.lat_deg,
                np.unwrap(self.lon_deg, period=360),
                self.height_m,
                self.curvature_pm,
            )
        )
        nearest = np.rint(np.interp(at_m, self.distance_m, np.arange(len(self.distance_m)))).astype(int)
        lon_deg = (lon_deg + 180) % 360 - 180
        paving = self.width_m[nearest], self.surface[nearest]
        under = self.under and self.under.between(start_m, end_m).moved(-start_m)
        return Road(distance_m, lat_deg, lon_deg, height_m, curvature_pm, *paving, under=under)

    def position(self, distance_m: float) -> tuple[float, float]:
        """The latitude and longitude so far along the road, to about 10 cm."""
        lat_deg, lon_deg = (
            np.interp(distance_m, self.distance_m, axis) for axis in (self.lat_deg, self.lon_deg)
        )
        return round(float(lat_deg), 6), round(float(lon_deg), 6)

    def stretches(self, column: str) -> list[tuple[float, float, float]]:
        """Start, end and value of each stretch over which `width_m` or `surface` stays the same."""
        values = getattr(self, column)
        starts = np.append(0, np.flatnonzero(np.diff(values)) + 1)
        starts_m = self.distance_m[starts].tolist()
        return list(zip(starts_m, [*starts_m[1:], self.length_m], values[starts].tolist(), strict=True))

    def rough_sectors(self) -> list[tuple[float, float, Surface]]:
        """Start, end and surface of each stretch that is not asphalt."""
        stretches = self.stretches("surface")
        return [
            (start_m, end_m, Surface(int(code)))
            for start_m, end_m, code in stretches
            if code != Surface.ASPHALT
        ]


def even_samples_m(length_m: float) -> Floats:
    """Distances about `STEP_M` apart, of which the last is exactly the length."""
    return np.linspace(0, length_m, max(round(length_m / STEP_M), 1) + 1)


def require_length(length_m: float) -> None:
    """Refuse a length that no course has."""
    if length_m < SHORTEST_M:
        raise InputError(
            f"is {length_m:.0f} m long, and a course needs {SHORTEST_M:g} m; check for missing points"
        )
    if not length_m <= LONGEST_M:
        raise InputError(
            f"is {length_m / 1000:,.0f} km long, over the limit of {LONGEST_M / 1000:,.0f} km; "
            "check its units and look for stray points, or split it into stages"
        )

"""The course as the engine and the viewer read it: tables along the distance."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.geometry import Plane
from peloton.course.road import Road


@dataclass(frozen=True, eq=False)
class RoadGrid:
    """The road as read-only arrays. Sample `i` lies at `i * step_m`, and the last is the finish.

    East and north count from the start. Heading is by the compass, from 0 (north) to 2 pi. Curvature is
    that of the racing line, positive in a right-hand bend. `surface` holds values of `Surface`.
    """

    step_m: float
    distance_m: Floats
    east_m: Floats
    north_m: Floats
    height_m: Floats
    grade_frac: Floats
    heading_rad: Floats
    curvature_pm: Floats
    width_m: Floats
    surface: NDArray[np.uint8]

    def __post_init__(self) -> None:
        for column in vars(self).values():
            if isinstance(column, np.ndarray):
                column.flags.writeable = False


def grid_of_road(road: Road) -> RoadGrid:
    """Work out a road's gradients, headings and flat positions. A profile runs straight north."""
    step_m = float(road.distance_m[1])
    if road.located:
        east_m, north_m = Plane(road.lat_deg[0], road.lon_deg[0]).project(road.lat_deg, road.lon_deg)
    else:
        east_m, north_m = np.zeros_like(road.distance_m), road.distance_m
    return RoadGrid(
        step_m=step_m,
        distance_m=road.distance_m,
        east_m=east_m,
        north_m=north_m,
        height_m=road.height_m,
        grade_frac=np.gradient(road.height_m, step_m),
        heading_rad=np.arctan2(np.gradient(east_m), np.gradient(north_m)) % (2 * np.pi),
        curvature_pm=road.curvature_pm,
        width_m=road.width_m,
        surface=road.surface,
    )

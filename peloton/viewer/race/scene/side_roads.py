"""The other roads and the towns of a course that has a map."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

from peloton.base.arrays import Floats, Points
from peloton.course.course import Course
from peloton.maps.heights.relief import Box as Bounds
from peloton.viewer.graphics.colours import palette
from peloton.viewer.graphics.drawing import QUAD
from peloton.viewer.race.render.meshes import still
from peloton.viewer.race.scene.centreline import Centreline, pairs
from peloton.viewer.race.scene.ground import Ground

# For each rank of road, its kinds; the rest are paths
_RANKS = (
    ("motorway", "trunk", "primary", "secondary"),
    ("tertiary", "unclassified", "road"),
    ("residential", "living_street", "service", "pedestrian"),
)
_RESIDENTIAL = 2
_LARGEST_TILES_M = np.array([2048, 1024, 512, 256])  # that show each rank
_COLOURS = palette("#7c7e83 #83858a #8b8c8e #b3a586")
_PIECE_M, _NEAR_M, _TOWN_M = 8.0, 30.0, 45.0


class SideRoads:
    """The streets and towns of a map, within `bounds` round a course.

    `towns` are points of the ground, the largest first, with their `town_names`.
    """

    def __init__(self, course: Course, line: Centreline, bounds: Bounds) -> None:
        around = course.surroundings
        streets = [street for street in around.streets(course.plane, bounds) if not street.tunnel]
        towns = around.towns(course.plane, bounds)
        self.town_names = [name for name, _, _ in towns]
        self.towns = np.array([complex(east_m, north_m) for _, east_m, north_m in towns], complex)
        ranks = {kind: rank for rank, kinds in enumerate(_RANKS) for kind in kinds}
        street = np.arange(len(streets)).repeat([len(street.points_m) for street in streets])
        points = np.concatenate([np.empty((0, 2)), *(street.points_m for street in streets)]) @ [1, 1j]
        first = np.flatnonzero(street[:-1] == street[1:])
        steps = np.ceil(np.abs(points[first + 1] - points[first]) / _PIECE_M).astype(int)
        bend = np.arange(len(steps)).repeat(steps)
        along = (points[first + 1] - points[first])[bend] / steps[bend]
        middles = points[first][bend] + along * (np.arange(len(bend)) - (steps.cumsum() - steps)[bend] + 0.5)
        own = line.nearest(middles)[0] > 2  # the rest is the course itself
        self._middles, self._along, of_street = middles[own], along[own], street[first][bend][own]
        self._rank = np.array([ranks.get(street.kind, len(_RANKS)) for street in streets], int)[of_street]
        self._width_m = np.array([street.width_m for street in streets])[of_street]
        self._all, self._paved, self._lived_in = (
            cKDTree(pairs(self._middles[chosen]), balanced_tree=False, compact_nodes=False)
            for chosen in (self._rank >= 0, self._rank < len(_RANKS), self._rank == _RESIDENTIAL)
        )

    def clearance_m(self, points: Points) -> Floats:
        """About how far each point is from the edge of a street; infinite if that is far."""
        return np.asarray(self._paved.query(pairs(points), distance_upper_bound=_NEAR_M)[0] - 2.5)

    def built_up(self, points: Points) -> NDArray[np.bool_]:
        """Tell which points are beside a residential street."""
        return np.asarray(self._lived_in.query(pairs(points), distance_upper_bound=_TOWN_M)[0] < np.inf)

    def laid_on(self, ground: Ground, side_m: float) -> NDArray[np.void]:
        """Give the vertices of the streets that lie on a square of the ground."""
        middle = ground.corner + side_m * (0.5 + 0.5j)
        at = np.array(self._all.query_ball_point((middle.real, middle.imag), side_m / 2, p=np.inf), int)
        at = np.sort(at[_LARGEST_TILES_M[self._rank[at]] >= side_m])
        along = self._along[at, None]
        half = along / np.abs(along) * self._width_m[at, None] / 2
        corners = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])[QUAD]
        points = self._middles[at, None] + (along / 2 + half / 3) * corners.real + 1j * half * corners.imag
        near_m, far_m = ground.heights_m(points)
        vertices = still(points - ground.corner, near_m, _COLOURS[self._rank[at], None])
        vertices["far"]["height_m"] = far_m
        return vertices

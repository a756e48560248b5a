"""The other roads and the towns of a course that has a map."""

import math
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

from peloton.base.arrays import Floats, Points
from peloton.course.course import Course
from peloton.maps.heights.relief import Box as Bounds
from peloton.viewer import theme
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.colours import WHITE, faded, palette, ramp
from peloton.viewer.graphics.drawing import RIGHT, Box, Drawing, draw_strokes
from peloton.viewer.race.scene.centreline import pairs

# For each rank of road, its kinds; the rest are paths
_RANKS = (
    ("motorway", "trunk", "primary", "secondary"),
    ("tertiary", "unclassified", "road"),
    ("residential", "living_street", "service", "pedestrian"),
)
_REACH_M = (np.inf, 30_000.0, 2500.0, 1300.0)  # the widest view that shows each rank
_NEAR, _FAR = palette("#85888d #8b8d90 #929395 #b9ad8c"), palette("#e6e2cf #d3d2bb #c9c9b8 #b9ad8c")
_PIECE = 9.0  # points: the bends of a street are kept about this far apart
_MOST_PIECES, _MOST_TOWNS = 2500, 10
_TOWNS_FROM_M, _PROBE_M = 700.0, 5.0


class _Pieces(NamedTuple):
    """Straight pieces of street, the most important first."""

    start: Points
    end: Points
    width_m: Floats
    rank: NDArray[np.intp]


class SideRoads:
    """The streets and towns of a map, within `bounds` round a course."""

    def __init__(self, course: Course, bounds: Bounds) -> None:
        around = course.surroundings
        streets = [street for street in around.streets(course.plane, bounds)[::-1] if not street.tunnel]
        towns = around.towns(course.plane, bounds)
        self._town_names = [name for name, _, _ in towns]
        self._towns = np.array([complex(east_m, -north_m) for _, east_m, north_m in towns], complex)
        ranks = {kind: rank for rank, kinds in enumerate(_RANKS) for kind in kinds}
        self._street = np.arange(len(streets)).repeat([len(street.points_m) for street in streets])
        self._points = np.concatenate([np.empty((0, 2)), *(street.points_m for street in streets)]) @ [1, -1j]
        self._rank = np.array([ranks.get(street.kind, len(_RANKS)) for street in streets], int)
        self._width_m = np.array([street.width_m for street in streets])
        self._thinned, self._around = cache(self._thin), lru_cache(8)(self._within)
        pieces = self._thinned(0.0)
        steps = np.ceil(np.abs(pieces.end - pieces.start) / _PROBE_M).astype(int)
        piece = np.arange(len(steps)).repeat(steps)
        share = (np.arange(len(piece)) - (steps.cumsum() - steps)[piece]) / steps[piece]
        probes = pieces.start[piece] + share * (pieces.end - pieces.start)[piece]
        self._paved, self._lived_in = (
            cKDTree(pairs(probes[chosen]), balanced_tree=False, compact_nodes=False)
            for chosen in (pieces.rank[piece] < 3, pieces.rank[piece] == 2)
        )

    def clearance_m(self, points: Points) -> Floats:
        """About how far each point is from the edge of a street; infinite if that is far."""
        return np.asarray(self._paved.query(pairs(points), distance_upper_bound=30)[0] - 1.5)

    def built_up(self, points: Points) -> NDArray[np.bool_]:
        """Tell which points are beside a residential street."""
        return np.asarray(self._lived_in.query(pairs(points), distance_upper_bound=30)[0] < np.inf)

    def draw(self, drawing: Drawing, camera: Camera) -> None:
        """Draw the streets in view."""
        spacing_m = 2.0 ** round(math.log2(_PIECE / camera.zoom))
        reach_m = 2.0 ** math.ceil(math.log2(camera.reach_m))
        square = camera.to_ground(camera.frame.centre) / reach_m
        middle = complex(round(square.real), round(square.imag)) * reach_m
        pieces = self._around(spacing_m if spacing_m > 8 else 0.0, middle, 1.75 * reach_m)
        start, end = camera.to_screen(pieces.start), camera.to_screen(pieces.end)
        seen = np.flatnonzero(camera.sees(start, np.abs(end - start) + 4 * camera.zoom))[:_MOST_PIECES][::-1]
        rank = pieces.rank[seen]
        grown = np.clip(4 * (1 - camera.width_m / np.take(_REACH_M, rank)), 0, 1)
        width = grown * np.maximum(pieces.width_m[seen] * camera.zoom, np.where(rank, 1.3, 2.0))
        colours = _NEAR + ramp(camera.zoom, 1.0, 0.3) * (_FAR - _NEAR.astype(float))
        draw_strokes(drawing, start[seen], end[seen], width, colours[rank])

    def draw_names(self, drawing: Drawing, camera: Camera, taken: list[Box]) -> None:
        """Name the largest towns in view, where they cover nothing in `taken`, and credit the map."""
        drawing.text(
            camera.frame.right - 14, camera.frame.bottom - 5, theme.MAP_CREDIT, 9, WHITE, align=RIGHT
        )
        points = camera.to_screen(self._towns)
        for at in np.flatnonzero(camera.sees(points, 0))[: _MOST_TOWNS * (camera.width_m > _TOWNS_FROM_M)]:
            name, point = self._town_names[at], points[at]
            width = min(drawing.width(name, 12, bold=True), 200)
            box = Box(point.real - width / 2 - 4, point.imag - 9, width + 8, 18)
            if not any(map(box.overlaps, taken)):
                taken.append(box)
                for shift, ink in ((1, faded(theme.INK, 0.8)), (0, WHITE)):
                    drawing.label(point + shift * (1 + 1j), name, 12, ink, room=200)

    def _within(self, spacing_m: float, middle: complex, reach_m: float) -> _Pieces:
        pieces = self._thinned(spacing_m)
        near = np.abs(pieces.start - middle) < reach_m + np.abs(pieces.end - pieces.start)
        return _Pieces(pieces.start[near], pieces.end[near], pieces.width_m[near], pieces.rank[near])

    def _thin(self, spacing_m: float) -> _Pieces:
        """Without the bends that are closer than this, nor the ranks that a view so wide leaves out."""
        points, street = self._points, self._street
        shown = np.take(_REACH_M, self._rank[street]) > 90 * spacing_m
        points, street = points[shown], street[shown]
        passed = np.abs(np.diff(points, prepend=0)).cumsum() // max(spacing_m, 1e-6)
        ends = np.diff(street, prepend=-1, append=-1) != 0
        kept = ends[:-1] | ends[1:] | (np.diff(passed, prepend=-1) != 0)
        points, street = points[kept], street[kept]
        first = np.flatnonzero(street[:-1] == street[1:])
        return _Pieces(
            points[first], points[first + 1], self._width_m[street[first]], self._rank[street[first]]
        )

"""The roads of a network as strokes, with no more detail than the zoom can show."""

import math
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from peloton.base.arrays import Floats, Points
from peloton.base.geometry import Plane
from peloton.maps.modes import Mode
from peloton.maps.network import Network
from peloton.maps.tags import KIND_CODES
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.colours import palette
from peloton.viewer.graphics.drawing import Box, Drawing, draw_strokes

_STROKE = 4.0  # points; bends closer together than about this are left out
_LAST_KINDS = [KIND_CODES[name] for name in ("primary", "tertiary", "living_street", "service")]
# By grade: main roads, by-roads, streets, service roads, and what no car may use
_COLOURS = palette("#aeb8c9 #8893a8 #636f86 #4b566b #3d4b52")
_UNDER_CARS = palette("#66728a #566178 #464f63 #394255 #303b42")
_TUNNEL_SHADE = 0.7
_THINNEST = np.array([2.0, 1.5, 1.0, 1.0, 1.0])  # points
_SHOWN_UP_TO_M = np.array([np.inf, np.inf, 90_000, 12_000, 7000])  # across the window
_FEW_ROADS = 2000  # a map with fewer shows them all at any zoom


class Strokes(NamedTuple):
    """Straight pieces of road, each in the direction in which its road is drawn."""

    start: Points
    end: Points
    road: NDArray[np.int32]


class Streets:
    """Draws the roads of a network. `points` are the network's, on the ground."""

    def __init__(self, network: Network, plane: Plane) -> None:
        self.network = network
        east_m, north_m = plane.project(network.lat_deg, network.lon_deg)
        self.points: Points = east_m - 1j * north_m
        roads = network.roads
        self._grade = np.searchsorted(_LAST_KINDS, roads["kind"])
        self._grade[roads["modes"].max(axis=1) & Mode.CAR == 0] = len(_LAST_KINDS)
        self._colours = np.array([_COLOURS, _UNDER_CARS])[:, self._grade]
        self._colours[:, roads["tunnel"], :3] = self._colours[:, roads["tunnel"], :3] * _TUNNEL_SHADE
        self._thinned = cache(self._thin)

    @property
    def extent(self) -> Points:
        """The points of the roads that cars use; paths may lead far off."""
        driven = self._grade[self.network.road_of_point] < len(_LAST_KINDS)
        return self.points[driven] if driven.any() else self.points

    def locate(self, edges: ArrayLike, along_m: ArrayLike) -> tuple[Points, Points]:
        """Find spots along edges, and the direction of travel at each as a number of length 1."""
        network, edges = self.network, np.asarray(edges)
        at_m = network.position_of(edges, along_m)
        first, after = network.first_point[edges // 2], network.first_point[edges // 2 + 1]
        point = np.clip(np.searchsorted(network.position_m, at_m) - 1, first, after - 2)
        step = self.points[point + 1] - self.points[point]
        ahead = step / (np.abs(step) + 1e-9)
        return self.points[point] + ahead * (at_m - network.position_m[point]), ahead * (1 - 2 * (edges % 2))

    def width(self, camera: Camera, roads: ArrayLike) -> Floats:
        """Find how wide roads are drawn, in points: true to scale from close by."""
        roads = np.asarray(roads)
        true = self.network.roads["width_m"][roads] * camera.zoom
        return np.asarray(np.maximum(true, _THINNEST[self._grade[roads]]))

    def strokes(self, camera: Camera, chosen: NDArray[np.bool_], part: Box | None = None) -> Strokes:
        """Find the strokes of the `chosen` roads on the screen or a part of it, the least important first."""
        start, end, road, length_m = self._thinned(max(round(math.log2(_STROKE / camera.zoom)), 0))
        window = replace(camera, frame=part, width_m=part.width / camera.zoom) if part else camera
        seen = np.flatnonzero(chosen[road])
        seen = seen[window.sees(camera.to_screen(start[seen]), (length_m[seen] + 20) * camera.zoom + 2)]
        return Strokes(camera.to_screen(start[seen]), camera.to_screen(end[seen]), road[seen])

    def shown(self, camera: Camera) -> NDArray[np.bool_]:
        """Tell, for each road, whether it is drawn at this zoom."""
        return np.asarray((camera.width_m < _SHOWN_UP_TO_M[self._grade]) | (len(self._grade) < _FEW_ROADS))

    def draw(self, drawing: Drawing, camera: Camera, *, dimmed: bool) -> None:
        """Draw the roads in view; `dimmed`, they let cars stand out."""
        start, end, road = self.strokes(camera, self.shown(camera), drawing.clip)
        draw_strokes(drawing, start, end, self.width(camera, road), self._colours[int(dimmed), road])

    def _thin(self, level: int) -> tuple[Points, Points, NDArray[np.int32], Floats]:
        """Strokes on the ground, with one bend in each `2 ** level` metres, and their lengths."""
        network = self.network
        kept = np.diff(network.position_m // 2**level, prepend=-1)[: len(self.points)] > 0
        kept[network.first_point[:-1]] = kept[network.first_point[1:] - 1] = True
        points, road = self.points[kept], network.road_of_point[kept]
        starts = np.flatnonzero(np.diff(road) == 0)
        starts = starts[np.argsort(-self._grade[road[starts]], kind="stable")]
        return points[starts], points[starts + 1], road[starts], np.abs(np.diff(points)[starts])

"""The roads of a map as flat arrays.

A *road* runs from one junction to the next. *Edge* `2r` is road `r` as it is drawn, and edge `2r + 1` is the
same road the other way. A *turn* leads from one edge to the next; searches run over edges and turns.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from peloton.base.arrays import Floats
from peloton.base.geometry import Plane
from peloton.maps.tags import KINDS, TRAITS
from peloton.routing.graph import Graph, Indices, grouped, indices

Records = NDArray[Any]

# `junctions` are a road's first and last; `way` is its id in OpenStreetMap; `name` indexes `Network.names`.
ROAD = np.dtype(
    [*TRAITS, ("junctions", np.int32, 2), ("length_m", float), ("way", np.int64), ("name", np.int32)]
)
TURN = np.dtype([("before", np.int32), ("after", np.int32), ("banned", np.uint8), ("deg", np.float32)])
SIGHT_M = 20.0  # a road's direction at a junction is taken over this much of it
STEP_M = 100.0  # the farthest that the points of a road lie apart
ROAD_GAP_M = 1.0  # between one road and the next along `Network.position_m`


@dataclass(frozen=True)
class Spot:
    """A point on a road, `along_m` from its first junction."""

    road: int
    along_m: float


@dataclass(frozen=True, eq=False)
class Network:
    """A map's roads, the turns between them and their points.

    Road `r` has the points from `first_point[r]` up to `first_point[r + 1]`, with both of its ends.
    `position_m` lays all roads end to end, so that one interpolation finds any number of spots.
    """

    roads: Records
    turns: Records
    names: tuple[str, ...]
    first_point: Indices
    lat_deg: Floats
    lon_deg: Floats
    position_m: Floats

    @cached_property
    def plane(self) -> Plane:
        """A flat map round the middle of the network."""
        middle = (np.median(axis[:: len(axis) // 999 + 1]) for axis in (self.lat_deg, self.lon_deg))
        return Plane(*map(float, middle)) if len(self.roads) else Plane(0.0, 0.0)

    @cached_property
    def east_north_m(self) -> tuple[Floats, Floats]:
        """Every point, on `plane`."""
        return self.plane.project(self.lat_deg, self.lon_deg)

    @cached_property
    def road_of_point(self) -> Indices:
        """By point, the road that it is on."""
        return indices(np.repeat(np.arange(len(self.roads)), np.diff(self.first_point)))

    @cached_property
    def length_m(self) -> Floats:
        """By edge, its length."""
        return np.repeat(self.roads["length_m"], 2)

    @cached_property
    def tail(self) -> Indices:
        """By edge, the junction that it leaves."""
        return indices(self.roads["junctions"].ravel())

    @cached_property
    def head(self) -> Indices:
        """By edge, the junction that it leads to."""
        return indices(self.roads["junctions"][:, ::-1].ravel())

    @cached_property
    def modes(self) -> NDArray[np.uint8]:
        """By edge, the modes that may use it."""
        return self.roads["modes"].ravel()

    @cached_property
    def local(self) -> NDArray[np.uint8]:
        """By edge, the modes that may use it to reach a place there, but not to pass through."""
        return self.roads["local"].ravel()

    @cached_property
    def pushed(self) -> NDArray[np.uint8]:
        """By edge, the bicycles that must be walked."""
        return self.roads["pushed"].ravel()

    @cached_property
    def graph(self) -> Graph:
        """Edges as nodes, each placed at its end, and turns as arcs."""
        ends = np.column_stack([self.first_point[1:] - 1, self.first_point[:-1]]).ravel()
        east_m, north_m = self.plane.project(self.lat_deg[ends], self.lon_deg[ends])
        return Graph(indices(self.turns["before"]), indices(self.turns["after"]), east_m, north_m)

    @cached_property
    def _leaving(self) -> tuple[Indices, Indices]:
        return grouped(self.tail, 0)

    def leaving(self, junction: int) -> Indices:
        """The edges out of a junction, open or not. Each, `^ 1`, is an edge into it."""
        first, edges = self._leaving
        return edges[first[junction] : first[junction + 1]]

    def usual(self, figure: str) -> Floats:
        """By road, a figure of its `Kind`."""
        return np.array([float(getattr(kind, figure)) for kind in KINDS])[indices(self.roads["kind"])]

    def name(self, road: int) -> str:
        """A road's name, which may be empty."""
        return self.names[int(self.roads["name"][road])]

    def position_of(self, edges: ArrayLike, along_m: ArrayLike) -> Floats:
        """Where spots lie in `position_m`, from how far they are along edges."""
        road, backward = np.divmod(edges, 2)
        ahead_m = np.where(backward, self.roads["length_m"][road] - along_m, along_m)
        return np.asarray(self.position_m[self.first_point[road]] + ahead_m)

    def locate(self, edges: ArrayLike, along_m: ArrayLike) -> tuple[Floats, Floats]:
        """The latitude and longitude of spots along edges."""
        at_m = self.position_of(edges, along_m)
        return np.interp(at_m, self.position_m, self.lat_deg), np.interp(at_m, self.position_m, self.lon_deg)

    def heading_rad(self, edges: ArrayLike, from_m: ArrayLike, to_m: ArrayLike) -> Floats:
        """The compass bearing from one spot along each edge to another; both are kept within the edge."""
        length_m = self.length_m[np.asarray(edges)]
        (lat, lon), (to_lat, to_lon) = (self.locate(edges, np.clip(at, 0, length_m)) for at in (from_m, to_m))
        return np.asarray(np.arctan2((to_lon - lon) * np.cos(np.radians(lat)), to_lat - lat) % (2 * np.pi))

    def turn_deg(self, before: Indices, after: Indices) -> Floats:
        """The angle from the end of each edge into another, positive to the right; 180 only for a U-turn."""
        turn_rad = self.heading_rad(after, 0, SIGHT_M) - self.heading_rad(before ^ 1, 0, SIGHT_M)
        return np.where(after == before ^ 1, 180.0, np.clip(np.degrees(turn_rad) % 360 - 180, -179, 179))

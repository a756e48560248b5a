"""The roads near a position."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.geometry import EARTH_RADIUS_M, nearest_on_segments
from peloton.maps.modes import Mode
from peloton.maps.network import STEP_M, Network, Spot
from peloton.maps.tags import KIND_CODES
from peloton.routing.graph import Indices, indices, ranges

_CELL_M = 50.0
_ROW = 1 << 24  # cells in a row: more than go round the Earth
_SAMPLE_M = 20.0
_NOWHERE_M = 1e9  # for the far side of the Earth, which has no place on the plane


class Nearby(NamedTuple):
    """The nearest point of each of some roads, nearest first."""

    road: Indices
    along_m: Floats
    off_m: Floats

    def spot(self, at: int) -> Spot:
        """The nearest point of one of the roads."""
        return Spot(int(self.road[at]), float(self.along_m[at]))


@dataclass(frozen=True, eq=False)
class RoadIndex:
    """A grid of squares for finding the roads near a position.

    Each segment of road is named by its first point, and listed under the square cell of that point.
    """

    network: Network
    cells: NDArray[np.int64]  # in rising order
    segments: Indices

    @classmethod
    def of(cls, network: Network) -> "RoadIndex":
        """Index a network."""
        segments = np.flatnonzero(np.diff(network.road_of_point) == 0)
        column, row = (np.floor(axis / _CELL_M).astype(np.int64) for axis in network.east_north_m)
        cells = (row * _ROW + column)[segments]
        order = np.argsort(cells, kind="stable")
        return cls(network, cells[order], indices(segments[order]))

    def near(self, lat_deg: float, lon_deg: float, within_m: float, *, every_pass: bool = False) -> Nearby:
        """Find the roads within a distance of a position.

        With `every_pass`, a road that winds back, as at a hairpin, is listed each time it comes near.
        """
        network = self.network
        east_m, north_m = map(float, network.plane.project(np.array(lat_deg), np.array(lon_deg)))
        segments = self._listed(east_m, north_m, within_m + STEP_M)
        start, end = (
            np.asarray(
                (network.lat_deg[at] - lat_deg)
                + 1j * (network.lon_deg[at] - lon_deg) * math.cos(math.radians(lat_deg)),
                complex,
            )
            for at in (segments, segments + 1)
        )
        share, off_deg = nearest_on_segments(0, start, end - start)
        off_m = np.radians(off_deg) * EARTH_RADIUS_M
        road = network.road_of_point[segments]
        dips = off_m <= within_m
        joined = np.diff(segments) == 1
        dips[1:] &= ~joined | (off_m[1:] < off_m[:-1])
        dips[:-1] &= ~joined | (off_m[:-1] <= off_m[1:])
        kept = np.flatnonzero(dips)[np.argsort(off_m[dips], kind="stable")]
        if not every_pass:
            kept = kept[np.sort(np.unique(road[kept], return_index=True)[1])]
        segments, road, share = segments[kept], road[kept], share[kept]
        at_m = (1 - share) * network.position_m[segments] + share * network.position_m[segments + 1]
        return Nearby(road, at_m - network.position_m[network.first_point[road]], off_m[kept])

    def _listed(self, east_m: float, north_m: float, reach_m: float) -> Indices:
        if not math.hypot(east_m, north_m) < _ROW * _CELL_M / 4:  # the far side of the Earth
            return self.segments[:0]
        west, east, south, north = (
            math.floor((at_m + way_m) / _CELL_M)
            for at_m in (east_m, north_m)
            for way_m in (-reach_m, reach_m)
        )
        rows = np.arange(south, north + 1) * _ROW
        places, _ = ranges(*np.searchsorted(self.cells, [rows + west, rows + east + 1]))
        return np.sort(self.segments[places])


class Kerb:
    """Where cars can stand, for finding the nearest spot to very many positions at once.

    Get one from `RoadMap.kerb`. `roads` are those of the main network, but for tunnels and motorways if
    there are others.
    """

    def __init__(self, network: Network, drivable: NDArray[np.bool_], joined: NDArray[np.uint8]) -> None:
        from scipy.spatial import KDTree

        self.network, roads = network, network.roads
        usable = drivable.reshape(-1, 2).any(axis=1)
        for wish in (
            joined & Mode.CAR > 0,
            ~roads["tunnel"] & (roads["kind"] != KIND_CODES["motorway"]),
        ):
            usable = usable & wish if (usable & wish).any() else usable
        self.roads = indices(np.flatnonzero(usable))
        counts = np.ceil(roads["length_m"][usable] / _SAMPLE_M).astype(int)
        step, owner = ranges(np.zeros_like(counts), counts)
        self._road = self.roads[owner]
        step_m = roads["length_m"][self._road] / counts[owner]
        self._from_m, self._step_m = step * step_m, step_m
        self._start, end = (self._points(self._from_m + share * step_m) for share in (0, 1))
        self._ahead = end - self._start
        middles = self._start + self._ahead / 2
        self._tree = KDTree(np.column_stack([middles.real, middles.imag]), balanced_tree=False)

    def nearest(self, positions: Floats) -> tuple[Indices, Floats, Floats]:
        """For rows of latitude and longitude: the road, how far along it, and how far off it."""
        points = np.column_stack(self.network.plane.project(*positions.T))
        points = np.nan_to_num(points, nan=_NOWHERE_M).clip(-_NOWHERE_M, _NOWHERE_M)
        near = self._tree.query(points, k=[*range(1, min(self._tree.n, 3) + 1)])[1]
        share, off_m = nearest_on_segments(points.view(complex), self._start[near], self._ahead[near])
        best = np.arange(len(points)), off_m.argmin(axis=1)
        road, piece = self._road[near[best]], near[best]
        along_m = self._from_m[piece] + share[best] * self._step_m[piece]
        return road, np.minimum(along_m, self.network.roads["length_m"][road]), off_m[best]

    def _points(self, along_m: Floats) -> NDArray[np.complex128]:
        east_m, north_m = self.network.east_north_m
        at_m = self.network.position_of(2 * self._road, along_m)
        return np.asarray(np.interp(at_m, self.network.position_m, east_m + 1j * north_m))

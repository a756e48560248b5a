"""The roads near a position."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.geometry import EARTH_RADIUS_M
from peloton.maps.network import STEP_M, Network, Spot
from peloton.routing.graph import Indices, indices, ranges

_CELL_M = 50.0
_ROW = 1 << 24  # cells in a row: more than go round the Earth


class Nearby(NamedTuple):
    """The nearest point of each of some roads, nearest first."""

    road: Indices
    along_m: Floats
    off_m: Floats

    def spot(self, at: int) -> Spot:
        return Spot(int(self.road[at]), float(self.along_m[at]))


@dataclass(frozen=True, eq=False)
class RoadIndex:
    """Each segment of road is named by its first point, and listed under the square cell of that point."""

    network: Network
    cells: NDArray[np.int64]  # in rising order
    segments: Indices

    @classmethod
    def of(cls, network: Network) -> "RoadIndex":
        segments = np.flatnonzero(np.diff(network.road_of_point) == 0)
        column, row = (np.floor(axis / _CELL_M).astype(np.int64) for axis in network.east_north_m)
        cells = (row * _ROW + column)[segments]
        order = np.argsort(cells, kind="stable")
        return cls(network, cells[order], indices(segments[order]))

    def near(self, lat_deg: float, lon_deg: float, within_m: float, *, every_pass: bool = False) -> Nearby:
        """With `every_pass`, a road that winds back, as at a hairpin, is listed each time it comes near."""
        network = self.network
        east_m, north_m = map(float, network.plane.project(np.array(lat_deg), np.array(lon_deg)))
        segments = self._listed(east_m, north_m, within_m + STEP_M)
        start, end = (
            (network.lat_deg[at] - lat_deg)
            + 1j * (network.lon_deg[at] - lon_deg) * math.cos(math.radians(lat_deg))
            for at in (segments, segments + 1)
        )
        ahead = end - start
        share = np.clip(-(start * ahead.conj()).real / np.maximum(np.abs(ahead) ** 2, 1e-30), 0, 1)
        off_m = np.radians(np.abs(start + share * ahead)) * EARTH_RADIUS_M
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

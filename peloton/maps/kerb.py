"""Where cars can stand: the nearest spot on a road to each of very many positions."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from peloton.base.arrays import Floats
from peloton.maps.modes import Mode
from peloton.maps.network import Network
from peloton.maps.roadmap import RoadMap
from peloton.maps.tags import KIND_CODES
from peloton.routing.graph import Indices, indices, ranges

_SAMPLE_M = 20.0
_NOWHERE_M = 1e9  # for the far side of the Earth, which has no place on the plane


def drivable(roadmap: RoadMap) -> NDArray[np.bool_]:
    """By edge, whether a car may use it. A road that is closed anywhere is closed all along."""
    planner = roadmap.planner(Mode.CAR)
    return np.asarray(np.isfinite(planner.edge_cost) & ~planner._shut)


class Kerb:
    """`roads` are those of the main network, but for tunnels and motorways if there are others."""

    def __init__(self, roadmap: RoadMap) -> None:
        self.network: Network = roadmap.network
        roads = self.network.roads
        usable = drivable(roadmap).reshape(-1, 2).any(axis=1)
        for wish in (
            roadmap.atlas.joined & Mode.CAR > 0,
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
        off, ahead = (points @ [1, 1j])[:, None] - self._start[near], self._ahead[near]
        share = np.clip((off * ahead.conj()).real / np.maximum(np.abs(ahead) ** 2, 1e-9), 0, 1)
        off_m = np.abs(off - share * ahead)
        best = np.arange(len(points)), off_m.argmin(axis=1)
        road, piece = self._road[near[best]], near[best]
        along_m = self._from_m[piece] + share[best] * self._step_m[piece]
        return road, np.minimum(along_m, self.network.roads["length_m"][road]), off_m[best]

    def _points(self, along_m: Floats) -> NDArray[np.complex128]:
        east_m, north_m = self.network.east_north_m
        at_m = self.network.position_of(2 * self._road, along_m)
        return np.asarray(np.interp(at_m, self.network.position_m, east_m + 1j * north_m))

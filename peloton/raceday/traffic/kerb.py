"""Where cars can stand: the nearest spot on a road to each of very many positions."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from peloton.base.geodesy import Floats
from peloton.course.maps.modes import Mode
from peloton.course.maps.network import Network
from peloton.course.maps.roadmap import RoadMap
from peloton.course.maps.tags import KIND_CODES
from peloton.routing.graph import Indices, indices, ranges

_SAMPLE_M = 20.0


def drivable(roadmap: RoadMap) -> NDArray[np.bool_]:
    """By edge, whether a car may use it. A road that is closed anywhere is closed all along."""
    planner = roadmap._planner(Mode.CAR)
    return np.asarray(np.isfinite(planner.edge_cost) & ~planner._shut)


class Kerb:
    """`roads` are those of the main network, but for tunnels and motorways if there are others."""

    def __init__(self, roadmap: RoadMap) -> None:
        self.network: Network = roadmap._network
        roads = self.network.roads
        usable = drivable(roadmap).reshape(-1, 2).any(axis=1)
        for wish in (
            roadmap._atlas.joined & Mode.CAR > 0,
            ~roads["tunnel"] & (roads["kind"] != KIND_CODES["motorway"]),
        ):
            usable = usable & wish if (usable & wish).any() else usable
        self.roads = indices(np.flatnonzero(usable))
        counts = np.ceil(roads["length_m"][usable] / _SAMPLE_M).astype(int)
        step, owner = ranges(np.zeros_like(counts), counts)
        self._road = self.roads[owner]
        self._along_m = (step + 0.5) / counts[owner] * roads["length_m"][self._road]
        self._tree = KDTree(self._points(self._road, self._along_m), balanced_tree=False)

    def nearest(self, positions: Floats) -> tuple[Indices, Floats, Floats]:
        """For rows of latitude and longitude: the road, how far along it, and how far off it."""
        points = np.column_stack(self.network.plane.project(*positions.T)).clip(-1e9, 1e9)
        near = self._tree.query(points, k=[*range(1, min(self._tree.n, 3) + 1)])[1]
        road, along_m = self._road[near], self._along_m[near]
        length_m = self.network.roads["length_m"][road]
        low_m, high_m = (np.clip(along_m + way * _SAMPLE_M / 2, 0, length_m) for way in (-1, 1))
        low, high = self._points(road, low_m), self._points(road, high_m)
        off, ahead = points[:, None] - low, high - low
        share = np.clip((off * ahead).sum(axis=2) / np.maximum((ahead**2).sum(axis=2), 1e-9), 0, 1)
        off_m = np.linalg.norm(off - share[..., None] * ahead, axis=2)
        best = np.arange(len(points)), off_m.argmin(axis=1)
        return road[best], (low_m + share * (high_m - low_m))[best], off_m[best]

    def _points(self, roads: Indices, along_m: Floats) -> Floats:
        network = self.network
        at_m = network.position_of(2 * roads, along_m)
        return np.stack([np.interp(at_m, network.position_m, axis) for axis in network.east_north_m], axis=-1)

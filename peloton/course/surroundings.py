"""What lies round a course or a route, for drawing: the ground, the other roads and the towns."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.files import FilePath
from peloton.base.geometry import Plane
from peloton.maps.heights.ground import Rasters, raster_paths
from peloton.maps.heights.relief import Box, Relief, read_relief

if TYPE_CHECKING:
    from peloton.maps.roadmap import RoadMap

_SETTLEMENTS = ("city", "town", "village")


@dataclass(frozen=True, eq=False)
class Street:
    """A road or a path, for drawing.

    `points_m` has a row of east and north for each bend. `kind` is OpenStreetMap's `highway`.
    """

    points_m: Floats
    kind: str
    width_m: float
    tunnel: bool


@dataclass(frozen=True, eq=False)
class Surroundings:
    """The rasters and the map that were given, if any. Answers are in metres on the caller's plane."""

    dem: tuple[Path, ...] = ()
    roadmap: "RoadMap | None" = None

    @classmethod
    def of(cls, dem: Rasters, roadmap: "FilePath | RoadMap | None") -> "Surroundings":
        """Open what the user gave as `dem` and `roadmap`. A map that has rasters of its own lends them."""
        rasters = raster_paths(dem)
        if isinstance(roadmap, str | os.PathLike):
            from peloton.maps.roadmap import RoadMap

            roadmap = RoadMap.load(roadmap, dem=rasters)
        return cls(rasters or (roadmap.dem if roadmap else ()), roadmap)

    def __reduce__(self) -> tuple[type["Surroundings"], tuple[()]]:
        """A course that is sent to another process to be raced has no use for a whole map."""
        return Surroundings, ()

    def relief(self, plane: Plane, box: Box, pixels: int = 700) -> Relief | None:
        """The ground in a box, with `pixels` along its longer side; None without heights there."""
        return read_relief(self.dem, plane, box, pixels) if self.dem else None

    def streets(self, plane: Plane, box: Box) -> list[Street]:
        """The roads and paths that have a point in the box, the least important first."""
        if self.roadmap is None or not len(self.roadmap.network.roads):
            return []
        from peloton.maps.tags import KINDS

        network = self.roadmap.network
        points_m = np.column_stack(plane.project(network.lat_deg, network.lon_deg))
        seen = np.unique(network.road_of_point[_within(points_m, box)])
        seen = seen[np.argsort(network.roads["kind"][seen], kind="stable")[::-1]]
        traits = network.roads[seen][["kind", "width_m", "tunnel"]].tolist()
        return [
            Street(
                points_m[network.first_point[road] : network.first_point[road + 1]], KINDS[kind].name, *rest
            )
            for road, (kind, *rest) in zip(seen.tolist(), traits, strict=True)
        ]

    def towns(self, plane: Plane, box: Box) -> list[tuple[str, float, float]]:
        """Name, east and north of the settlements in the box, the largest first."""
        known = self.roadmap.prepared.gazetteer.places if self.roadmap else ()
        towns = [place for kind in _SETTLEMENTS for place in known if place.kind == kind]
        lat_deg, lon_deg = np.array([(town.lat_deg, town.lon_deg) for town in towns]).reshape(-1, 2).T
        points_m = np.column_stack(plane.project(lat_deg, lon_deg))
        return [(towns[at].name, points_m[at, 0], points_m[at, 1]) for at in _within(points_m, box)]


NOTHING = Surroundings()


def _within(points_m: Floats, box: Box) -> NDArray[np.intp]:
    return np.flatnonzero(((points_m >= box[::2]) & (points_m <= box[1::2])).all(axis=1))

"""What lies round a course or a route, for drawing: the ground, the other roads and the towns."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.geometry import Plane
from peloton.maps.heights.ground import File, Rasters, raster_paths

if TYPE_CHECKING:
    from peloton.maps.roadmap import RoadMap

Box = tuple[float, float, float, float]  # west, east, south and north, in metres on a plane

_SUN = np.array([-0.5, 0.5, 0.5**0.5])  # east, north and up: in the north-west, 45° high, as on most maps
_SETTLEMENTS = ("city", "town", "village")


@dataclass(frozen=True, eq=False)
class Relief:
    """A picture that fills `box`, with its southern row first. Both arrays are NaN where nothing is known.

    `light` runs from 0, on a slope that faces away from the sun, to 1; level ground has 0.71.
    """

    box: Box
    height_m: Floats
    light: Floats


@dataclass(frozen=True, eq=False)
class Street:
    """`points_m` has a row of east and north for each bend. `kind` is OpenStreetMap's `highway`."""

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
    def of(cls, dem: Rasters, roadmap: "File | RoadMap | None") -> "Surroundings":
        """A map that has rasters of its own lends them."""
        rasters = raster_paths(dem)
        if isinstance(roadmap, str | os.PathLike):
            from peloton.maps.roadmap import RoadMap

            roadmap = RoadMap.load(roadmap, dem=rasters)
        return cls(rasters or (roadmap.dem if roadmap else ()), roadmap)

    def __reduce__(self) -> tuple[type["Surroundings"], tuple[()]]:
        """A course that is sent to another process to be raced has no use for a whole map."""
        return Surroundings, ()

    def relief(self, plane: Plane, box: Box, pixels: int = 700) -> Relief | None:
        """With `pixels` along the longer side."""
        if not self.dem:
            return None
        from scipy import ndimage

        from peloton.formats.geo.raster import read_ground

        west_m, east_m, south_m, north_m = box
        cell_m = max(east_m - west_m, north_m - south_m) / pixels
        across_m, up_m = (
            np.linspace(low_m, high_m, 2 * max(round((high_m - low_m) / cell_m), 2) + 1)[1::2]
            for low_m, high_m in ((west_m, east_m), (south_m, north_m))
        )
        height_m, covered = read_ground(self.dem, *plane.locate(*np.meshgrid(across_m, up_m)))
        void = np.isnan(height_m)
        if void.all():
            return None
        nearest = ndimage.distance_transform_edt(void, return_distances=False, return_indices=True)
        height_m = ndimage.gaussian_filter(height_m[tuple(nearest)], 1.0)
        north_frac, east_frac = np.gradient(height_m, cell_m)
        light = (_SUN[2] - _SUN[0] * east_frac - _SUN[1] * north_frac) / np.sqrt(
            1 + east_frac**2 + north_frac**2
        )
        return Relief(box, np.where(covered, height_m, np.nan), np.where(covered, light.clip(0, 1), np.nan))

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
        known = self.roadmap.atlas.gazetteer.places if self.roadmap else ()
        towns = [place for kind in _SETTLEMENTS for place in known if place.kind == kind]
        lat_deg, lon_deg = np.array([(town.lat_deg, town.lon_deg) for town in towns]).reshape(-1, 2).T
        points_m = np.column_stack(plane.project(lat_deg, lon_deg))
        return [(towns[at].name, points_m[at, 0], points_m[at, 1]) for at in _within(points_m, box)]


NOTHING = Surroundings()


def _within(points_m: Floats, box: Box) -> NDArray[np.intp]:
    return np.flatnonzero(((points_m >= box[::2]) & (points_m <= box[1::2])).all(axis=1))

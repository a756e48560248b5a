"""One road, sampled evenly along its length, and how a raw track becomes one."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.base.geometry import Plane, along_m, steps_m
from peloton.course.build.bends import smooth_road
from peloton.course.build.positions import sound_positions
from peloton.course.surroundings import NOTHING, Surroundings
from peloton.formats.tracks.track import Track
from peloton.maps.heights.clean import clean_heights
from peloton.maps.heights.ground import road_heights
from peloton.physics.surface import Surface

STEP_M = 10.0
SHORTEST_M, LONGEST_M = 100.0, 1_500_000.0  # Paris-Brest-Paris is 1,200 km
USUAL_WIDTH_M, NARROWEST_M, WIDEST_M = 7.0, 3.0, 14.0

_SAME_POINT_M = 0.01
_BRIEF_WIDTH_M, _BRIEF_SURFACE_M = 100.0, 50.0  # a map changes these at every traffic island


class Centreline(NamedTuple):
    """The points of a road, and what it is like after each. `aloft` is on a bridge or in a tunnel."""

    lat_deg: Floats
    lon_deg: Floats
    width_m: Floats
    surface: NDArray[np.uint8]
    aloft: NDArray[np.bool_]

    @classmethod
    def plain(cls, lat_deg: Floats, lon_deg: Floats) -> "Centreline":
        """One of which nothing else is known."""
        surface = np.full(len(lat_deg), Surface.ASPHALT, np.uint8)
        return cls(
            lat_deg, lon_deg, np.full(len(lat_deg), USUAL_WIDTH_M), surface, np.zeros(len(lat_deg), bool)
        )


@dataclass(frozen=True, eq=False)
class Road:
    """Columns of equal length, from one end to the other. A mere profile has NaN for its positions."""

    distance_m: Floats
    lat_deg: Floats
    lon_deg: Floats
    height_m: Floats
    curvature_pm: Floats
    width_m: Floats
    surface: NDArray[np.uint8]

    @property
    def length_m(self) -> float:
        return float(self.distance_m[-1])

    @property
    def located(self) -> bool:
        return not np.isnan(self.lat_deg[0])

    def section(self, start_m: float, end_m: float) -> "Road":
        """A part of this road, evenly sampled from its own 0."""
        distance_m = even_samples_m(end_m - start_m)
        if start_m == 0 and np.array_equal(distance_m, self.distance_m):
            return self
        at_m = distance_m + start_m
        lat_deg, lon_deg, height_m, curvature_pm = (
            np.interp(at_m, self.distance_m, column)
            for column in (
                self.lat_deg,
                np.unwrap(self.lon_deg, period=360),
                self.height_m,
                self.curvature_pm,
            )
        )
        nearest = np.rint(np.interp(at_m, self.distance_m, np.arange(len(self.distance_m)))).astype(int)
        lon_deg = (lon_deg + 180) % 360 - 180
        return Road(
            distance_m, lat_deg, lon_deg, height_m, curvature_pm, self.width_m[nearest], self.surface[nearest]
        )

    def stretches(self, column: str) -> list[tuple[float, float, float]]:
        """Start, end and value of each stretch over which `width_m` or `surface` stays the same."""
        values = getattr(self, column)
        starts = np.append(0, np.flatnonzero(np.diff(values)) + 1)
        starts_m = self.distance_m[starts].tolist()
        return list(zip(starts_m, [*starts_m[1:], self.length_m], values[starts].tolist(), strict=True))

    def rough_sectors(self) -> list[tuple[float, float, Surface]]:
        """Start, end and surface of each stretch that is not asphalt."""
        stretches = self.stretches("surface")
        return [
            (start_m, end_m, Surface(int(code)))
            for start_m, end_m, code in stretches
            if code != Surface.ASPHALT
        ]


def even_samples_m(length_m: float) -> Floats:
    """Distances about `STEP_M` apart, of which the last is exactly the length."""
    return np.linspace(0, length_m, max(round(length_m / STEP_M), 1) + 1)


def require_length(length_m: float) -> None:
    if length_m < SHORTEST_M:
        raise InputError(
            f"is {length_m:.0f} m long, and a course needs {SHORTEST_M:g} m; check for missing points"
        )
    if not length_m <= LONGEST_M:
        raise InputError(
            f"is {length_m / 1000:,.0f} km long, over the limit of {LONGEST_M / 1000:,.0f} km; "
            "check its units and look for stray points, or split it into stages"
        )


def road_of_track(track: Track, around: Surroundings = NOTHING) -> tuple[Road, list[str]]:
    """The cleaned road, and notes on what was mended or dropped."""
    if track.lat_deg is None or track.lon_deg is None:
        assert track.distance_m is not None
        distance_m = track.distance_m - track.distance_m[0]
        require_length(distance_m[-1])
        grid_m = even_samples_m(distance_m[-1])
        height_m, notes = clean_heights(distance_m, track.height_m, grid_m)
        if around.dem or around.roadmap:
            notes.append("a profile has no positions, so the map and the rasters are not used")
        line = Centreline.plain(*np.full((2, len(grid_m)), np.nan))
        road = Road(grid_m, *line[:2], height_m, np.zeros_like(grid_m), line.width_m, line.surface)
        return road, [*track.notes, *notes]
    kept, notes = sound_positions(track.lat_deg, track.lon_deg)
    line = Centreline.plain(track.lat_deg[kept], track.lon_deg[kept])
    distance_m = along_m(line.lat_deg, line.lon_deg)
    require_length(distance_m[-1])
    if around.roadmap:
        from peloton.course.on_map import onto_roads

        line, distance_m, map_notes = onto_roads(around.roadmap, line.lat_deg, line.lon_deg)
        notes += map_notes
    road, height_notes = road_of_line(line, around.dem, (distance_m, track.height_m[kept]))
    return road, [*track.notes, *notes, *height_notes]


def road_of_line(
    line: Centreline, dem: Sequence[Path], recorded: tuple[Floats, Floats] | None = None
) -> tuple[Road, list[str]]:
    """`recorded` are distances along the line and heights there. Where they are wanting, `dem` gives them."""
    line = Centreline(
        *(column[np.append(steps_m(line.lat_deg, line.lon_deg) > _SAME_POINT_M, True)] for column in line)
    )
    distance_m = along_m(line.lat_deg, line.lon_deg)
    require_length(distance_m[-1])
    grid_m = even_samples_m(distance_m[-1])
    plane = Plane(line.lat_deg[0], line.lon_deg[0])
    east_m, north_m, curvature_pm = smooth_road(
        distance_m, *plane.project(line.lat_deg, line.lon_deg), grid_m
    )
    lat_deg, lon_deg = plane.locate(east_m, north_m)
    behind = np.searchsorted(distance_m[:-1], grid_m, side="right") - 1
    height_m, notes = road_heights(grid_m, lat_deg, lon_deg, line.aloft[behind], dem, recorded)
    width_m = np.round(2 * _steady(line.width_m[behind], _BRIEF_WIDTH_M).clip(NARROWEST_M, WIDEST_M)) / 2
    surface = _steady(line.surface[behind], _BRIEF_SURFACE_M)
    return Road(grid_m, lat_deg, lon_deg, height_m, curvature_pm, width_m, surface), notes


def _steady(column: NDArray[Any], brief_m: float) -> NDArray[Any]:
    """A value that lasts less than `brief_m` gives way to the one before it."""
    starts = np.append(0, np.flatnonzero(column[1:] != column[:-1]) + 1)
    lasting = starts[np.diff(starts, append=len(column)) * STEP_M >= brief_m]
    if not len(lasting):
        return column
    latest = np.searchsorted(lasting, np.arange(len(column)), side="right") - 1
    return column.take(lasting[np.maximum(latest, 0)])

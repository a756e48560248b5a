"""From a line of points to a road with smooth bends, clean heights and steady widths."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.geometry import Plane, along_m, steps_m
from peloton.course.build.bends import smooth_road
from peloton.course.footprint import Footprint
from peloton.course.road import (
    NARROWEST_M,
    STEP_M,
    USUAL_WIDTH_M,
    WIDEST_M,
    Road,
    even_samples_m,
    require_length,
)
from peloton.maps.heights.ground import road_heights
from peloton.maps.network import Network
from peloton.maps.trace import Trace
from peloton.physics.surface import Surface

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
        """An asphalt line of the usual width, for points of which nothing else is known."""
        surface = np.full(len(lat_deg), Surface.ASPHALT, np.uint8)
        return cls(
            lat_deg, lon_deg, np.full(len(lat_deg), USUAL_WIDTH_M), surface, np.zeros(len(lat_deg), bool)
        )


def road_of_line(
    line: Centreline, dem: Sequence[Path], recorded: tuple[Floats, Floats] | None = None
) -> tuple[Road, list[str]]:
    """Build an evenly sampled road along a line, with notes on what was mended.

    `recorded` are distances along the line and heights there. Where they are wanting, `dem` gives them.
    """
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


def centreline_of_trace(network: Network, trace: Trace) -> Centreline:
    """The line of a way through a map, with the map's widths, surfaces, bridges and tunnels."""
    line = trace.line(network)
    roads = network.roads[trace.edges[line.piece] // 2]
    aloft = roads["tunnel"] | roads["bridge"]
    return Centreline(line.lat_deg, line.lon_deg, roads["width_m"].astype(float), roads["surface"], aloft)


def road_of_trace(network: Network, trace: Trace, dem: Sequence[Path]) -> tuple[Road, list[str]]:
    """Build the road along a way through a map, with notes. With no raster it is level."""
    level = None if dem else (trace.distance_m[[0, -1]], np.zeros(2))
    road, notes = road_of_line(centreline_of_trace(network, trace), dem, level)
    road = replace(road, under=Footprint.along(trace, 0, road.length_m))
    return road, notes if dem else ["the course is level; give it heights with --dem"]

"""A smooth road through a track's vertices, and the curvature of the line that a racer takes on it.

Points of the plane are complex numbers, north + i east, so that an angle is a compass heading.
"""

import numpy as np

from peloton.base.arrays import Floats, Points, smooth

_FINE = 4  # working samples to a grid step
_LEAST_ROUNDING_M = 10.0  # how far either side of a vertex its bend reaches
_CUT_M, _CUT_PER_LEG = 4.0, 0.02  # how far inside a vertex the road may pass: more on a sparse track
_JITTER_SIGMA_M = 3.0
_EVEN_SIGMA_M = 100.0
# Together these make a square corner a radius of about 20 m, and a dead turn one of 8 m.
_LINE_SIGMA_M, _LINE_REACH_M = 7.0, 12.5
_LEAST_RADIUS_M = 7.0  # a track that turns tighter has a knot in it


def smooth_road(
    distance_m: Floats, east_m: Floats, north_m: Floats, grid_m: Floats
) -> tuple[Floats, Floats, Floats]:
    """Smooth a line into a racing line: east, north and curvature [1/m, to the right] at `grid_m`."""
    fine_m, step_m = np.linspace(0, grid_m[-1], _FINE * (len(grid_m) - 1) + 1, retstep=True)
    road = _blur(_round_vertices(distance_m, north_m + 1j * east_m, fine_m), _JITTER_SIGMA_M / step_m)

    heading_rad = np.unwrap(np.angle(np.gradient(_blur(road, _LINE_SIGMA_M / step_m))))
    reach = round(_LINE_REACH_M / step_m)
    heading_rad = np.pad(heading_rad, reach, mode="edge")
    curvature_pm = (heading_rad[2 * reach :] - heading_rad[: -2 * reach]) / (2 * reach * step_m)
    curvature_pm = np.clip(curvature_pm, -1 / _LEAST_RADIUS_M, 1 / _LEAST_RADIUS_M)

    # Rounding shortens a bend. Share the loss with the road around, so that samples stay evenly spaced.
    arc_m = np.append(0.0, np.cumsum(np.abs(np.diff(road))))
    sample_m = smooth(arc_m[::_FINE], _EVEN_SIGMA_M / grid_m[1])
    east_m, north_m, curvature_pm = (
        np.interp(sample_m, arc_m, v) for v in (road.imag, road.real, curvature_pm)
    )
    return east_m, north_m, curvature_pm


def _blur(points: Points, sigma_samples: float) -> Points:
    return smooth(points.real, sigma_samples) + 1j * smooth(points.imag, sigma_samples)


def _round_vertices(distance_m: Floats, vertices: Points, fine_m: Floats) -> Points:
    """The line at `fine_m`, with each vertex replaced by a parabola; those of close vertices add up."""
    leg_m, at_m = np.diff(distance_m), distance_m[1:-1]
    turn = np.diff(np.diff(vertices) / leg_m)
    shorter_m = np.minimum(leg_m[:-1], leg_m[1:])
    cut_m = _CUT_M + _CUT_PER_LEG * shorter_m
    reach_m = np.minimum(
        shorter_m, 4 * cut_m / np.maximum(np.abs(turn), 1e-9)
    )  # a parabola cuts turn*reach/4
    reach_m = np.minimum(np.maximum(reach_m, _LEAST_ROUNDING_M), np.minimum(at_m, fine_m[-1] - at_m))

    first = np.searchsorted(fine_m, at_m - reach_m)
    counts = np.searchsorted(fine_m, at_m + reach_m) - first
    vertex = np.repeat(np.arange(len(at_m)), counts)
    sample = np.arange(len(vertex)) + (first - np.cumsum(counts) + counts)[vertex]
    inside_m = reach_m[vertex] - np.abs(fine_m[sample] - at_m[vertex])
    line = np.interp(fine_m, distance_m, vertices)
    np.add.at(line, sample, turn[vertex] * inside_m**2 / (4 * reach_m[vertex]))
    return line

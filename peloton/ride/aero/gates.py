"""Places that a test's runs have in common, so that the road's own heights drop out of their comparison.

Gates are set along the road. Whatever the height of each may be, it is the same every time that it is passed.
"""

import numpy as np
from scipy.spatial import KDTree

from peloton.base.arrays import Floats, Ints, runs
from peloton.base.geometry import Plane
from peloton.ride.fit.elevation import pedalling
from peloton.ride.fit.part import Part

_SPACING_M, _WIDTH_M = 150.0, 30.0
_MOST_GATES = 400
_LEAST_S = 4.0


def extent_m(parts: list[Part]) -> float:
    """How far the parts' roads reach across, from west to east or from south to north."""
    return float(np.ptp(np.concatenate(_points_m(parts)), axis=0).max())


def between_gates(parts: list[Part]) -> list[tuple[Floats, Ints]]:
    """Cut each part's pedalling into stretches from one gate to the next.

    Returns, for each part, a row for each stretch of the seconds at which it starts and stops, and another
    of the numbers of those two gates.
    """
    points_m, spacing_m = _points_m(parts), _SPACING_M
    everywhere = KDTree(np.concatenate(points_m))
    while len(gates_m := _spread_out(everywhere, spacing_m)) > _MOST_GATES:
        spacing_m *= 1.1 * len(gates_m) / _MOST_GATES
    return [_stretches(part, own_m, gates_m) for part, own_m in zip(parts, points_m, strict=True)]


def _inside(part: Part) -> Ints:
    return np.flatnonzero((part.road.distance_m >= part.start_m) & (part.road.distance_m <= part.end_m))


def _points_m(parts: list[Part]) -> list[Floats]:
    plane = Plane(parts[0].road.lat_deg[0], parts[0].road.lon_deg[0])
    return [
        np.transpose(plane.project(part.road.lat_deg, part.road.lon_deg))[_inside(part)] for part in parts
    ]


def _spread_out(points: KDTree, spacing_m: float) -> Floats:
    near_a_gate, gates = np.zeros(points.n, dtype=bool), []
    for at in range(points.n):
        if not near_a_gate[at]:
            gates.append(at)
            near_a_gate[points.query_ball_point(points.data[at], spacing_m)] = True
    return np.asarray(points.data[gates])


def _stretches(part: Part, points_m: Floats, gates_m: Floats) -> tuple[Floats, Ints]:
    off_m, nearest = KDTree(gates_m).query(points_m)
    at = np.array(
        [start + np.argmin(off_m[start:stop]) for start, stop in runs(off_m < _WIDTH_M)], dtype=np.intp
    )
    samples, gates, seconds = _inside(part)[at], nearest[at], part.ride.seconds
    heading_rad, (east_m, north_m) = part.road.heading_rad[samples], (gates_m[gates] - points_m[at]).T
    abreast_m = part.road.distance_m[samples] + east_m * np.sin(heading_rad) + north_m * np.cos(heading_rad)
    passes_s = np.interp(abreast_m, seconds.distance_m, np.arange(len(seconds.distance_m)))
    idle_s = np.append(0, np.cumsum(~pedalling(part)))
    idle = idle_s[np.ceil(passes_s[1:]).astype(int)] > idle_s[passes_s[:-1].astype(int)]
    kept = ~idle & (np.diff(passes_s) > _LEAST_S)
    return np.column_stack([passes_s[:-1], passes_s[1:]])[kept], np.column_stack([gates[:-1], gates[1:]])[
        kept
    ]

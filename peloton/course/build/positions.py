"""Recorded positions, cleaned: without wild points, stray spurs and the wandering of a receiver at rest."""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, running_median, runs
from peloton.base.geometry import EARTH_RADIUS_M, along_m, apart_m, steps_m
from peloton.base.text import Routine, at_km, counted

_LEAST_STEP_M = 6.0  # about the scatter of a GPS fix
_JUMP_M, _JUMP_STEPS = 60.0, 8.0  # a jump is this long, and this many times the steps round it
_WILD_POINTS = 10  # the most that a receiver gives before it finds itself again
_GAP_M, _GAP_STEPS = 1000.0, 100.0  # the same for a hole in the track
_LOST_M = 20_000.0  # no road goes out and back this far in one step
_SPUR_M, _RETRACE_M = 100.0, 4.0  # a spur is at most this long, and comes back this near to the way it went
_REVERSAL_RAD = math.radians(160)


def sound_positions(lat_deg: Floats, lon_deg: Floats) -> tuple[NDArray[np.intp], list[str]]:
    """The indices of the points that describe the road, and notes on the others."""
    kept = _moving(lat_deg, lon_deg)
    if len(kept) < 4:
        return kept, []
    wild = _wild(lat_deg[kept], lon_deg[kept])
    dropped, kept = kept[wild], kept[~wild]
    distance_m = along_m(lat_deg[kept], lon_deg[kept])
    notes: list[str] = []
    if dropped.size:
        where = at_km(np.interp(dropped, kept, distance_m))
        notes.append(Routine(f"dropped {counted(len(dropped), 'point')} far off the road at {where}"))
    spur = _spurs(lat_deg[kept], lon_deg[kept], distance_m)
    if spur.any():
        spurs = runs(spur)
        where = at_km(distance_m[start] for start, _ in spurs)
        notes.append(Routine(f"cut off {counted(len(spurs), 'short spur')} into a side road at {where}"))
        kept = kept[~spur]
        distance_m = along_m(lat_deg[kept], lon_deg[kept])
    step_m = np.diff(distance_m)
    gaps = (step_m > _GAP_M) & (step_m > _GAP_STEPS * np.median(step_m))
    if gaps.any():
        notes.append(
            f"the road is taken as straight across {counted(int(gaps.sum()), 'gap')} "
            f"of up to {step_m.max() / 1000:.1f} km at {at_km(distance_m[:-1][gaps])}"
        )
    return kept[np.append(True, step_m > 0)], notes


def _moving(lat_deg: Floats, lon_deg: Floats) -> NDArray[np.intp]:
    """The points that lie a clear step from the one kept before; the last point is always the end."""
    lat, lon = np.radians(lat_deg), np.radians(lon_deg)
    space_m = EARTH_RADIUS_M * np.array([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
    points = list(zip(*space_m.tolist(), strict=True))
    kept = [0]
    for index, point in enumerate(points):
        if math.dist(point, points[kept[-1]]) >= _LEAST_STEP_M:
            kept.append(index)
    if len(kept) > 1 and points[kept[-2]] != points[-1]:
        kept[-1] = len(points) - 1
    return np.array(kept)


def _wild(lat_deg: Floats, lon_deg: Floats) -> NDArray[np.bool_]:
    """Points between a jump off the road and the jump back."""

    def between_m(first: int, second: int) -> float:
        first, second = max(first, 0), min(second, len(lat_deg) - 1)
        return float(apart_m(lat_deg[first], lon_deg[first], lat_deg[second], lon_deg[second]))

    step_m = steps_m(lat_deg, lon_deg)
    usual_m = np.maximum(running_median(step_m, _WILD_POINTS), np.sort(step_m)[len(step_m) * 3 // 4])
    jumps = np.flatnonzero((step_m > _JUMP_M) & (step_m > _JUMP_STEPS * usual_m)).tolist()
    wild = np.zeros(len(lat_deg), dtype=bool)
    unpaired = set(jumps)
    for out, back in pairwise(jumps):
        if out not in unpaired or back - out > _WILD_POINTS:
            continue
        jump_m, across_m = min(step_m[out], step_m[back]), between_m(out, back + 1)
        # A road that goes out and back retraces its points; one that was only lost goes on.
        goes_on = between_m(out - 3, back + 4) > across_m + 2 * usual_m[out]
        if across_m < jump_m / 2 and (goes_on or jump_m > _LOST_M):
            wild[out + 1 : back + 1] = True
            unpaired -= {out, back}
    return wild


def _spurs(lat_deg: Floats, lon_deg: Floats, distance_m: Floats) -> NDArray[np.bool_]:
    """Points where the track runs a few metres up a side road and back: a slip of a route planner's mouse."""
    lat, lon = np.radians(lat_deg), np.unwrap(np.radians(lon_deg))
    legs = EARTH_RADIUS_M * (np.diff(lat) + 1j * np.diff(lon) * np.cos(lat[1:]))  # north + i east
    points = np.append(0, np.cumsum(legs))
    out_m = np.arange(0, _SPUR_M)
    spur = np.zeros(len(points), dtype=bool)
    for tip_m in distance_m[1:-1][np.abs(np.angle(legs[1:] * legs[:-1].conj())) > _REVERSAL_RAD]:
        first, last = np.searchsorted(distance_m, [tip_m - _SPUR_M, tip_m + _SPUR_M])
        near = slice(max(first - 1, 0), last + 1)
        there, back = (np.interp(tip_m + way_m, distance_m[near], points[near]) for way_m in (-out_m, out_m))
        parted = np.abs(there - back) > _RETRACE_M
        if parted.any():
            spur[near] |= np.abs(distance_m[near] - tip_m) < out_m[parted.argmax()] - _RETRACE_M
    spur[[0, -1]] = False
    return spur

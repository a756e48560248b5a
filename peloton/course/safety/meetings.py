"""Where a course comes to road that it has ridden before, and whether riders are still there."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, Ints, Points, joined_runs, runs
from peloton.base.text import at_km, length
from peloton.course.grid import RoadGrid
from peloton.course.passing import Passing
from peloton.course.road import STEP_M
from peloton.course.safety.hazard import Hazard

Flags = NDArray[np.bool_]

# All of these are estimates.
_ONE_ROAD_M = 6.0  # between two passes that are on one carriageway; the legs of a hairpin lie farther apart
_LEAST_LOOP_M = 60.0  # of course, from one pass of a spot to the next
_SIGHT_M, _ALONGSIDE_M = 60.0, 20.0  # two passes share a road if, so far on, they are still so near
_BREAK_M = 200.0  # a meeting goes on past a roundabout or an island of this length
_LEAST_SHARED_M, _ONE_WAY_SYSTEM_M = 50.0, 1000.0
_TURNING_M = 300.0  # a way that is back on its own road within this has made a U-turn
_DIVIDED_M, _DIVIDED_RISE_M = 30.0, 3.0  # between the two halves of a road, across and in height
_HAIRPIN_FRAC = 0.02  # a way that has climbed so steadily since it was here is on the next leg of a hairpin
_QUARTERS = 4  # of the compass
_CONVOY_S = 120.0  # that the cars ahead of the race and behind it take to pass


def earlier_passes(
    points_m: Points, height_m: Floats, within_m: float, least_loop_m: float, road: Ints | int = 0
) -> Ints:
    """For each sample, the last of the same `road` that lies `within_m` to its side and a loop back; or -1.

    Samples are sorted by square cell and heading, so that many laps cost no more than one long road.
    """
    count, side_m = len(points_m), within_m + STEP_M
    now, heading_rad = np.arange(count), np.angle(np.gradient(points_m))
    column, row = (((axis - axis.min()) // side_m).astype(int) + 1 for axis in (points_m.real, points_m.imag))
    rows, ahead = row.max() + 2, np.exp(1j * heading_rad)
    cell = _QUARTERS * ((road * (column.max() + 2) + column) * rows + row)
    keys = (cell + (heading_rad // (2 * np.pi / _QUARTERS)).astype(int) % _QUARTERS) * count + now
    keys, latest, found = np.sort(keys), now - round(least_loop_m / STEP_M), np.full(count, -1)
    for east, north, quarter in product((-1, 0, 1), (-1, 0, 1), range(_QUARTERS)):
        wanted = cell + _QUARTERS * (east * rows + north) + quarter
        its_cell, near = np.divmod(keys[np.searchsorted(keys, wanted * count + latest, "right") - 1], count)
        here, near = now[its_cell == wanted], near[its_cell == wanted]
        on_m = ((points_m[here] - points_m[near]) / ahead[near]).real
        near = np.clip(near + np.rint(on_m / STEP_M).astype(int), 0, count - 1)
        off_m = (points_m[here] - points_m[near]) / ahead[near]
        met = (near <= latest[here]) & (np.abs(off_m.imag) <= within_m) & (np.abs(off_m.real) <= STEP_M)
        met &= np.abs(height_m[here] - height_m[near]) < _HAIRPIN_FRAC * (here - near) * STEP_M + 1
        found[here[met]] = np.maximum(found[here], near)[met]
    return found


def meetings(grid: RoadGrid, days: Sequence[Passing], level: NDArray[np.int8]) -> Iterator[Hazard]:
    """U-turns, and each stretch where the head of the race meets its tail on one of these days.

    `level` is by sample: 1 on a bridge, -1 in a tunnel and else 0.
    """
    passes = _Passes(grid)
    earlier, at_m = passes.earlier, grid.distance_m
    late_s = [day.last_at(at_m[earlier]) - day.first_at(at_m) for day in days]
    busy = np.max(late_s, axis=0) > -_CONVOY_S
    for start, stop in _stretches(passes.turning()):
        tip_m = float(at_m[(start + stop) // 2])
        yield Hazard("u_turn", tip_m, tip_m, "U-turn: the course turns back along the road that it came by")
    for start, stop in _stretches(passes.opposed & busy, _LEAST_SHARED_M, _ONE_WAY_SYSTEM_M):
        text = f"For {length(at_m[stop - 1] - at_m[start])} the leaders can meet riders head-on"
        text += f", on the road out to {at_km([at_m[earlier[start]]])}"
        yield Hazard("oncoming", float(at_m[start]), float(at_m[stop - 1]), text)
    across = passes.across() & (level == level[earlier])
    for start, stop in _stretches((across | passes.joining()) & busy):
        text = f"The course {'crosses' if across[start] else 'joins'} itself"
        text += f", while riders may still be passing at {at_km([at_m[earlier[start]]])}"
        yield Hazard("crossing", float(at_m[start]), float(at_m[stop - 1]), text)
    for start, _ in _stretches(passes.following & busy, _BREAK_M)[:1]:
        text = "From here on the leaders may come up behind the last riders; pull those out before they do"
        yield Hazard("catching", float(at_m[start]), float(at_m[start]), text)


def _stretches(flags: Flags, least_m: float = 0.0, gap_m: float = _BREAK_M) -> list[tuple[int, int]]:
    found = joined_runs(runs(flags), gap_m / STEP_M)
    return [(start, stop) for start, stop in found if flags[start:stop].sum() * STEP_M >= least_m]


class _Passes:
    """How each sample of a course lies to the `earlier` pass over the same spot."""

    def __init__(self, grid: RoadGrid) -> None:
        self._points_m, self._height_m = grid.east_m + 1j * grid.north_m, grid.height_m
        self._now = np.arange(len(grid.height_m))
        self.earlier = earlier_passes(self._points_m, grid.height_m, _ONE_ROAD_M, _LEAST_LOOP_M)
        self._loop_m = (self._now - self.earlier) * STEP_M
        same_heading = np.cos(grid.heading_rad - grid.heading_rad[self.earlier]) > 0
        self._back, self._on = (
            (self.earlier >= 0)
            & (np.minimum(self._apart_m(_SIGHT_M, way), self._apart_m(-_SIGHT_M, way)) < _ALONGSIDE_M)
            for way in (-1, 1)
        )
        self.opposed, self.following = self._back & ~same_heading, self._on & same_heading

    def across(self) -> Flags:
        """Where the two passes share a spot, but no road near it."""
        across = (self.earlier >= 0) & (self._loop_m > _TURNING_M)
        for on in range(-(sight := round(_SIGHT_M / STEP_M)), sight + 1):
            same_pass = np.abs(self._loop_m.take(self._now + on, mode="clip") - self._loop_m) < _TURNING_M
            across &= ~(same_pass & (self._back | self._on).take(self._now + on, mode="clip"))
        return np.asarray(across)

    def joining(self) -> Flags:
        """Where the two passes go on together, having come by different roads."""
        came_apart = self._apart_m(-2 * _SIGHT_M, 1) > _SIGHT_M
        return np.asarray(self.following & came_apart & (self.earlier * STEP_M > 2 * _SIGHT_M))

    def turning(self) -> Flags:
        """Where the way turns back, on its road or into the other half. A hairpin's legs part in height."""
        turning = np.ones(len(self._now), bool)
        for reach_m in (_TURNING_M / 4, _TURNING_M / 2, _TURNING_M):
            before, after = (
                np.clip(self._now + side * round(reach_m / STEP_M), 0, self._now[-1]) for side in (-1, 1)
            )
            turning &= np.abs(self._points_m[after] - self._points_m[before]) < _DIVIDED_M
            turning &= np.abs(self._height_m[after] - self._height_m[before]) < _DIVIDED_RISE_M
        tight = self.opposed & (self._loop_m < _TURNING_M)
        for start, stop in _stretches(self.opposed, _LEAST_SHARED_M):
            for back in np.flatnonzero(tight[start:stop])[:1] + start:
                turning[(back + self.earlier[back]) // 2] = True
        return turning

    def _apart_m(self, on_m: float, way: int) -> Floats:
        """Between the two passes so much farther on, with the earlier followed forward or, at -1, back."""
        on, points_m = round(on_m / STEP_M), self._points_m
        here = points_m.take(self._now + on, mode="clip")
        there = points_m.take(self.earlier + way * on, mode="clip")
        return np.asarray(np.abs(here - there))

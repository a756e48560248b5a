"""Where a course comes to road that it has ridden before, and whether riders are still there."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, Ints, Points, joined_runs, runs
from peloton.base.text import length
from peloton.course.grid import RoadGrid
from peloton.course.passing import Passing
from peloton.course.road import STEP_M
from peloton.course.safety.hazard import Hazard, Kind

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
    points, step_m = grid.east_m + 1j * grid.north_m, grid.step_m
    earlier, now = earlier_passes(points, grid.height_m, _ONE_ROAD_M, _LEAST_LOOP_M), np.arange(len(points))
    sight, again = round(_SIGHT_M / step_m), earlier >= 0

    def alongside(way: int) -> NDArray[np.bool_]:
        """Whether the two passes stay together, ahead or behind. The earlier is followed `way` round."""
        apart_m = [
            np.abs(points.take(now + on, mode="clip") - points.take(earlier + way * on, mode="clip"))
            for on in (sight, -sight)
        ]
        return np.asarray(again & (np.min(apart_m, axis=0) < _ALONGSIDE_M))

    same_heading = np.cos(grid.heading_rad - grid.heading_rad[earlier]) > 0
    opposed, following = alongside(-1) & ~same_heading, alongside(1) & same_heading
    beside = np.convolve(alongside(-1) | alongside(1), np.ones(2 * sight + 1))[sight:-sight] > 0
    across = again & ~beside & (level == level[earlier]) & ((now - earlier) * step_m > _TURNING_M)
    early_s = [day.last_at(grid.distance_m[earlier]) - day.first_at(grid.distance_m) for day in days]
    busy = np.max(early_s, axis=0) > -_CONVOY_S

    def stretches(flags: NDArray[np.bool_], least_m: float, gap_m: float = _BREAK_M) -> list[tuple[int, int]]:
        found = joined_runs(runs(flags), gap_m / step_m)
        return [(start, stop) for start, stop in found if flags[start:stop].sum() * step_m >= least_m]

    def hazard(kind: Kind, start: int, stop: int, text: str) -> Hazard:
        return Hazard(kind, float(grid.distance_m[start]), float(grid.distance_m[stop - 1]), text)

    def km(sample: int) -> str:
        return f"km {sample * step_m / 1000:.1f}"

    back = [start for start, _ in stretches(opposed, _LEAST_SHARED_M)]
    tips = [(start + earlier[start]) // 2 for start in back if (start - earlier[start]) * step_m < _TURNING_M]
    turning = _divided_turns(grid, points)
    turning[tips] = True
    for start, stop in stretches(turning, 0):
        tip = (start + stop) // 2
        yield hazard("u_turn", tip, tip + 1, "U-turn: the course turns back along the road that it came by")
    for start, stop in stretches(opposed & busy, _LEAST_SHARED_M, _ONE_WAY_SYSTEM_M):
        text = f"For {length((stop - start) * step_m)} the leaders can meet riders head-on"
        yield hazard("oncoming", start, stop, f"{text}, on the road out to {km(earlier[start])}")
    for start, stop in stretches(across & busy, 0):
        text = f"The course crosses itself, while riders may still be passing at {km(earlier[start])}"
        yield hazard("crossing", start, stop, text)
    caught = stretches(following & busy, 0)
    for start, stop in [(start, stop) for start, stop in caught if (stop - start) * step_m < _BREAK_M]:
        if not following[max(start - 2 * sight, 0) : start].any():
            text = f"The course joins itself, while riders may still be passing at {km(earlier[start])}"
            yield hazard("crossing", start, stop, text)
    for start, _ in [(start, stop) for start, stop in caught if (stop - start) * step_m >= _BREAK_M][:1]:
        text = "From here on the leaders may come up behind the last riders; pull those out before they do"
        yield hazard("catching", start, start + 1, text)


def _divided_turns(grid: RoadGrid, points: Points) -> NDArray[np.bool_]:
    """Where the way turns into the other half of its road. The legs of a hairpin part in height."""
    now, turning = np.arange(len(points)), np.ones(len(points), bool)
    for reach_m in (_TURNING_M / 4, _TURNING_M / 2, _TURNING_M):
        before, after = (np.clip(now + side * round(reach_m / grid.step_m), 0, now[-1]) for side in (-1, 1))
        turning &= np.abs(points[after] - points[before]) < _DIVIDED_M
        turning &= np.abs(grid.height_m[after] - grid.height_m[before]) < _DIVIDED_RISE_M
    return turning

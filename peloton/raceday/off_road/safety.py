"""The path that keeps farthest from all that is blocked."""

import bisect

import numpy as np
from scipy import ndimage

from peloton.base.arrays import Floats
from peloton.routing.graph import Indices
from peloton.routing.grid import Cell, Mask, a_star

_SIDES = ((0, 1), (1, 0), (0, -1), (-1, 0))


def clearance(passable: Mask) -> Floats:
    """Measure, in cells, from the middle of each to the near side of a blocked one or the grid's edge."""
    return np.asarray(np.maximum(ndimage.distance_transform_edt(np.pad(passable, 1))[1:-1, 1:-1] - 0.5, 0))


def safest_path(room: Floats, start: Cell, goal: Cell) -> Indices:
    """Find the path whose narrowest place is widest. `room` is the clearance, cut off at what is enough.

    An end that lies by a cliff would make every path as bad as any other, so each end may first climb away,
    and the narrowest place is reckoned from there on. Of the paths that pass it, this is the one with the
    least sum of length over clearance (Wein, van den Berg and Halperin 2008), which keeps to the middle.
    """
    escapes = _escape(room, start) | _escape(room, goal)

    def parted(least: float) -> bool:
        parts, _ = ndimage.label((room >= least) | escapes)  # by sides only, as no corner is cut
        return bool(parts[start] != parts[goal])

    levels = np.unique(room[room > 0])
    widest = levels[max(bisect.bisect_left(levels, True, key=parted) - 1, 0)]
    return a_star((room >= widest) | escapes, start, goal, weight=levels[-1] / np.maximum(room, levels[0]))


def _escape(room: Floats, end: Cell) -> Mask:
    """The cells along the way from an end, always to more room, to where there is no more."""
    cells, bordered = np.zeros(np.add(room.shape, 2), dtype=bool), np.pad(room, 1)
    here, last = (end[0] + 1, end[1] + 1), None
    while here != last:
        round_here = np.s_[here[0] - 1 : here[0] + 2, here[1] - 1 : here[1] + 2]
        cells[round_here] |= bordered[round_here] >= bordered[here]
        sides = [(here[0] + down, here[1] + across) for down, across in _SIDES]
        here, last = max([here, *sides], key=lambda cell: float(bordered[cell])), here
    return cells[1:-1, 1:-1]

"""Where a way comes back along itself, so that a race on it would meet its own stragglers."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from peloton.course.maps.network import Network
from peloton.course.maps.trace import Trace
from peloton.course.notes import places
from peloton.routing.graph import Indices

WORTH_AVOIDING_M = 1000.0  # less is a dead turn, or a shared way in and out of a town

_STEP_M = 20.0
_BESIDE_M = 25.0  # takes in the other half of a dual carriageway
_HAIRPIN_M = 500.0  # along the road; the two legs of a hairpin have parted by then
_OPPOSED_COS = -0.9


class HeadOn:
    """`length_m` is ridden back, from `from_m` on. `sides` are the edges of the way back, and the way out."""

    def __init__(self, network: Network, trace: Trace) -> None:
        line = trace.line(network)
        at_m = np.arange(0, line.distance_m[-1], _STEP_M)
        points_m = np.column_stack(
            [
                np.interp(at_m, line.distance_m, np.interp(line.position_m, network.position_m, axis_m))
                for axis_m in network.east_north_m
            ]
        )
        out, back = _opposed(points_m).T
        self.length_m = _STEP_M * len(np.unique(back))
        self.from_m = _STEP_M * float(back.min(initial=len(at_m)))
        edges = trace.edges[np.searchsorted(trace.distance_m, at_m, "right") - 1]
        self.sides: tuple[Indices, Indices] = np.unique(edges[back]), np.unique(edges[out])

    def notes(self) -> list[str]:
        note = (
            f"from {places([self.from_m])} the course comes back along {self.length_m / 1000:.1f} km of "
            "its own road; name a place on another road to avoid that"
        )
        return [note] if self.length_m > WORTH_AVOIDING_M else []


def _opposed(points_m: NDArray[np.float64]) -> NDArray[np.intp]:
    """Pairs of an earlier and a later step that lie side by side and point opposite ways."""
    steps_m = np.diff(points_m, axis=0)
    pairs = KDTree(points_m[:-1]).query_pairs(_BESIDE_M, output_type="ndarray")
    out, back = pairs.T
    along_m2 = np.sum(steps_m[out] * steps_m[back], axis=1)
    return np.asarray(pairs[((back - out) * _STEP_M > _HAIRPIN_M) & (along_m2 < _OPPOSED_COS * _STEP_M**2)])

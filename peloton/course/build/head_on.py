"""Where a way comes back along itself, so that a race on it would meet its own stragglers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from peloton.base.arrays import Floats
from peloton.maps.network import Network
from peloton.maps.trace import Trace
from peloton.routing.graph import Indices, indices

_STEP_M = 20.0
_BESIDE_M = 25.0  # takes in the other half of a dual carriageway
_LEAST_BESIDE_M = 1000.0  # less is a traffic island, or the road across a river
_HAIRPIN_M = 500.0  # along the road; the two legs of a hairpin have parted by then
_OPPOSED_COS = -0.9
_BREAK_M = 300.0  # a meeting goes on across a roundabout or a one-way system of this length


class Meeting(NamedTuple):
    """One stretch on which a way runs against itself.

    For `length_m`, each of the pieces `back` of a trace runs against the earlier piece in `out`.
    """

    out: Indices
    back: Indices
    length_m: float


class HeadOn:
    """Finds where a way through a map runs against itself.

    `meetings` are in riding order. On one and the same road any length counts.
    """

    def __init__(self, network: Network, trace: Trace) -> None:
        from_m = trace.distance_m
        (same, same_m), (beside, beside_m) = _same_road(network, trace), _side_by_side(network, trace)
        against, met_m = np.where(same >= 0, same, beside), np.where(same >= 0, same_m, beside_m)
        met = indices(np.flatnonzero(against >= 0))
        breaks = np.flatnonzero(from_m[met[1:]] - from_m[met[:-1] + 1] > _BREAK_M) + 1
        self.meetings = [
            Meeting(indices(against[back]), back, float(met_m[back].sum()))
            for back in np.split(met, breaks)
            if (same[back] >= 0).any() or met_m[back].sum() > _LEAST_BESIDE_M
        ]
        self.length_m = sum(meeting.length_m for meeting in self.meetings)


def _same_road(network: Network, trace: Trace) -> tuple[Indices, Floats]:
    """By piece, the last earlier one that took its road the other way, or -1; and the length they share."""
    against, shared_m, last = np.full(len(trace.edges), -1), np.zeros(len(trace.edges)), dict[int, int]()
    for piece, edge in enumerate(trace.edges.tolist()):
        if (other := last.get(edge ^ 1)) is not None:
            low_m, high_m = network.length_m[edge] - [trace.end_m[other], trace.start_m[other]]
            shared_m[piece] = min(high_m, trace.end_m[piece]) - max(low_m, trace.start_m[piece])
            against[piece] = other if shared_m[piece] > 0.01 else -1
        last[edge] = piece
    return indices(against), shared_m


def _side_by_side(network: Network, trace: Trace) -> tuple[Indices, Floats]:
    """The same, for roads that lie beside one another. Only the first pass over an edge is compared."""
    line = trace.line(network)
    at_m = np.arange(0, line.distance_m[-1], _STEP_M)
    points_m = np.column_stack(
        [
            np.interp(at_m, line.distance_m, np.interp(line.position_m, network.position_m, axis_m))
            for axis_m in network.east_north_m
        ]
    )
    piece = np.searchsorted(trace.distance_m, at_m, "right") - 1
    first_passes = np.flatnonzero(np.isin(piece[:-1], np.unique(trace.edges, return_index=True)[1]))
    out, back = _opposed(points_m, first_passes).T
    against = np.full(len(trace.edges), -1)
    np.maximum.at(against, piece[back], piece[out])
    steps = np.bincount(piece[np.unique(back)], minlength=len(against))
    return indices(against), np.asarray(_STEP_M * steps, float)


def _opposed(points_m: NDArray[np.float64], steps: NDArray[np.intp]) -> NDArray[np.intp]:
    """Pairs of an earlier and a later of these steps that lie side by side and point opposite ways."""
    steps_m = np.diff(points_m, axis=0)
    pairs = steps[KDTree(points_m[steps]).query_pairs(_BESIDE_M, output_type="ndarray")]
    out, back = pairs.T
    along_m2 = np.sum(steps_m[out] * steps_m[back], axis=1)
    return np.asarray(pairs[((back - out) * _STEP_M > _HAIRPIN_M) & (along_m2 < _OPPOSED_COS * _STEP_M**2)])

"""A way through the network, as pieces of edges."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from peloton.base.arrays import Floats
from peloton.maps.network import Network
from peloton.routing.graph import Indices, indices, ranges


class Line(NamedTuple):
    """A way through the network as a line.

    Points in order. `piece` is the piece of the trace that leads on from each, or ends at the last.
    """

    lat_deg: Floats
    lon_deg: Floats
    distance_m: Floats
    piece: Indices
    position_m: Floats  # in the network


@dataclass(frozen=True, eq=False)
class Trace:
    """A way through the network.

    Piece `i` runs along `edges[i]`, from `start_m[i]` to `end_m[i]` in that edge's own direction.
    """

    edges: Indices
    start_m: Floats
    end_m: Floats

    @classmethod
    def along(cls, network: Network, edges: Indices, start_m: float, end_m: float) -> "Trace":
        """The way along some edges, from `start_m` along the first to `end_m` along the last."""
        starts_m, ends_m = np.zeros(len(edges)), network.length_m[edges]
        starts_m[0], ends_m[-1] = start_m, end_m
        return cls(indices(edges), starts_m, ends_m)

    @classmethod
    def joined(cls, traces: list["Trace"]) -> "Trace":
        """Join ways end to end, dropping empty pieces and merging those that go on along one edge."""
        edges, start_m, end_m = (
            np.concatenate(column) for column in zip(*map(_columns, traces), strict=True)
        )
        kept = end_m > start_m
        kept[0] |= not kept.any()
        edges, start_m, end_m = edges[kept], start_m[kept], end_m[kept]
        parted = (np.diff(edges) != 0) | (start_m[1:] != end_m[:-1])
        return cls(
            edges[np.append(True, parted)], start_m[np.append(True, parted)], end_m[np.append(parted, True)]
        )

    def __getitem__(self, pieces: slice) -> "Trace":
        return Trace(self.edges[pieces], self.start_m[pieces], self.end_m[pieces])

    @property
    def length_m(self) -> Floats:
        """The length of each piece."""
        return self.end_m - self.start_m

    @property
    def distance_m(self) -> Floats:
        """The distance to the start of each piece, and last to the end."""
        return np.append(0.0, np.cumsum(self.length_m))

    def total(self, network: Network, by_edge: Floats) -> float:
        """The sum of a cost, of which a piece bears its share."""
        ridden = self.length_m > 0
        edges = self.edges[ridden]
        return float(np.sum(by_edge[edges] * self.length_m[ridden] / network.length_m[edges]))

    def line(self, network: Network) -> Line:
        """The way as points: the start of each piece, the bends within it, and the end of the last."""
        from_m, to_m = (network.position_of(self.edges, at_m) for at_m in (self.start_m, self.end_m))
        low = np.searchsorted(network.position_m, np.minimum(from_m, to_m) + 1e-3)
        high = np.maximum(np.searchsorted(network.position_m, np.maximum(from_m, to_m) - 1e-3), low)
        step, piece = ranges(np.zeros_like(low), high - low + 1)
        point = np.where(self.edges[piece] % 2, high[piece] - step, low[piece] + step - 1)
        bend_m = network.position_m[np.minimum(point, len(network.position_m) - 1)]
        at_m = np.append(np.where(step == 0, from_m[piece], bend_m), to_m[-1])
        piece = np.append(piece, piece[-1])
        lat_deg, lon_deg = (
            np.interp(at_m, network.position_m, axis) for axis in (network.lat_deg, network.lon_deg)
        )
        return Line(lat_deg, lon_deg, self.distance_m[piece] + np.abs(at_m - from_m[piece]), piece, at_m)


def _columns(trace: Trace) -> tuple[Indices, Floats, Floats]:
    return trace.edges, trace.start_m, trace.end_m

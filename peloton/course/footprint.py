"""The roads of a map that lie under a course."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from peloton.base.arrays import Floats
from peloton.maps.trace import Trace

_SEAM_M = 2.0  # two pieces of one edge that miss each other by less are one


@dataclass(frozen=True, eq=False)
class Footprint:
    """The edges under a course, in riding order, once for every pass.

    Piece `i` of `trace` is ridden from `from_m[i]` to `to_m[i]` of the course. Where the course leaves the
    map, one piece does not lead on to the next.
    """

    trace: Trace
    from_m: Floats
    to_m: Floats

    @classmethod
    def along(cls, trace: Trace, from_m: float, to_m: float) -> "Footprint":
        """A trace that is ridden whole, from one distance of a course to another."""
        at_m = np.interp(trace.distance_m, trace.distance_m[[0, -1]], (from_m, to_m))
        return cls(trace, at_m[:-1], at_m[1:])

    @classmethod
    def joined(cls, parts: Sequence["Footprint"]) -> "Footprint":
        """Join footprints in riding order. Pieces that go on along one edge become one."""
        columns = ((p.trace.edges, p.trace.start_m, p.trace.end_m, p.from_m, p.to_m) for p in parts)
        edges, start_m, end_m, from_m, to_m = map(np.concatenate, zip(*columns, strict=True))
        seams_m = np.maximum(np.abs(start_m[1:] - end_m[:-1]), from_m[1:] - to_m[:-1])
        first, last = np.ones((2, len(edges)), bool)
        first[1:] = last[:-1] = (np.diff(edges) != 0) | (seams_m > _SEAM_M)
        return cls(Trace(edges[first], start_m[first], end_m[last]), from_m[first], to_m[last])

    def __getitem__(self, pieces: slice) -> "Footprint":
        return Footprint(self.trace[pieces], self.from_m[pieces], self.to_m[pieces])

    def moved(self, by_m: float) -> "Footprint":
        """The same roads, `by_m` farther along the course."""
        return Footprint(self.trace, self.from_m + by_m, self.to_m + by_m)

    def between(self, from_m: float, to_m: float) -> "Footprint":
        """The part that is ridden between two distances of the course."""
        part = self[
            int(np.searchsorted(self.to_m, from_m, "right")) : int(np.searchsorted(self.from_m, to_m))
        ]
        trace, ends_m = part.trace, np.clip([part.from_m, part.to_m], from_m, to_m)
        shares = (ends_m - part.from_m) / np.maximum(part.to_m - part.from_m, 1e-9)
        whole = ends_m[1] == part.to_m
        start_m, end_m = trace.start_m + shares * trace.length_m
        return Footprint(Trace(trace.edges, start_m, np.where(whole, trace.end_m, end_m)), *ends_m)

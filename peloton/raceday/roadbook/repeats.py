"""Which parts of a course are road that the race has ridden before, on a lap or on its way out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from peloton.base.arrays import Floats, Ints, joined_runs, runs
from peloton.course.course import Course
from peloton.course.footprint import Footprint
from peloton.course.road import STEP_M
from peloton.course.safety.meetings import earlier_passes
from peloton.maps.directions import road_number
from peloton.maps.network import Network

OFF_THE_MAP = -1

# All of these are estimates.
_SAME_ROAD_M = 25.0  # between the two halves of a dual carriageway, or the laps of a recorded track
_LEAST_LOOP_M = 300.0
_LEAST_SHARED_M = 200.0  # less is a junction that two roads have in common
_LONGEST_PARTING_M, _PARTED_M = 200.0, 60.0  # along and across, round a traffic island or a roundabout


@dataclass(frozen=True, eq=False)
class Samples:
    """A course's whole road, about every 10 m, with what its map says there if it is on one."""

    course: Course
    network: Network | None = None
    under: Footprint | None = None

    @property
    def distance_m(self) -> Floats:
        """Of each sample. Those of a neutral section are negative."""
        return self.course.whole_road.distance_m

    @cached_property
    def piece(self) -> Ints:
        """The piece of the footprint under each sample, or `OFF_THE_MAP`."""
        if self.under is None:
            return np.full(len(self.distance_m), OFF_THE_MAP)
        piece = np.maximum(np.searchsorted(self.under.from_m, self.distance_m, "right") - 1, 0)
        beyond_m = np.maximum(
            self.distance_m - self.under.to_m[piece], self.under.from_m[piece] - self.distance_m
        )
        return np.where(beyond_m < STEP_M, piece, OFF_THE_MAP)

    @cached_property
    def road(self) -> Ints:
        """The map's road under each sample, or `OFF_THE_MAP`."""
        return (
            self.piece
            if self.under is None
            else np.where(self.piece < 0, OFF_THE_MAP, self.under.trace.edges[self.piece] // 2)
        )

    @cached_property
    def along_m(self) -> Floats:
        """How far along its road each sample lies, from the road's first junction."""
        assert self.network and self.under
        trace, piece = self.under.trace, self.piece
        ahead_m = trace.start_m[piece] + self.distance_m - self.under.from_m[piece]
        return np.where(trace.edges[piece] % 2, self.network.length_m[trace.edges[piece]] - ahead_m, ahead_m)

    @cached_property
    def name(self) -> NDArray[np.object_]:
        """The name of the road under each sample, which may be blank; None off the map."""
        roads, which = np.unique(self.road, return_inverse=True)
        names = [self.network.name(road) if self.network and road >= 0 else None for road in roads.tolist()]
        return np.array(names, object)[which]

    @cached_property
    def number(self) -> NDArray[np.object_]:
        """As `name`, but the same for every spelling and every street of one numbered road."""
        numbers = {name: name and road_number(name) for name in set(self.name)}
        return np.array([numbers[name] for name in self.name], object)

    @cached_property
    def first(self) -> Ints:
        """For each sample, the sample at which the race was first on that bit of road."""
        road, own = self.course.whole_road, np.arange(len(self.distance_m))
        if not road.located:
            return own
        east_m, north_m = self.course.plane.project(road.lat_deg, road.lon_deg)
        which = np.unique(self.number.astype(str), return_inverse=True)[1]
        same, beside = (
            earlier_passes(east_m + 1j * north_m, road.height_m, within_m, _LEAST_LOOP_M, roads) >= 0
            for within_m, roads in ((_SAME_ROAD_M, which), (_PARTED_M, np.zeros_like(which)))
        )
        shared, again = np.zeros((2, len(own)), bool)
        for start, stop in joined_runs(runs(same), _LONGEST_PARTING_M / STEP_M):
            shared[start:stop] = (same | beside)[start:stop]
        for start, stop in runs(shared):
            again[start:stop] = same[start:stop].sum() * STEP_M >= _LEAST_SHARED_M
        points_m, first = np.column_stack([east_m, north_m]), own.copy()
        first[again] = own[~again][KDTree(points_m[~again]).query(points_m[again])[1]]
        return first

    @property
    def fresh(self) -> NDArray[np.bool_]:
        """Whether each sample is on road that the race has not yet ridden."""
        return np.asarray(self.first == np.arange(len(self.first)))

    def passes_m(self, distance_m: float) -> list[float]:
        """Each distance at which the race is at the same spot as it is at this one."""
        here = self.first[np.abs(self.distance_m - distance_m).argmin()]
        off = np.abs(self.first - here)
        near = joined_runs(runs(off * STEP_M <= _SAME_ROAD_M), _LEAST_SHARED_M / STEP_M)
        return [float(self.distance_m[start + off[start:stop].argmin()]) for start, stop in near]

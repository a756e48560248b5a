"""The rolling closure: the window round the race in which the course is shut to everyone else."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from peloton.base.arrays import Floats
from peloton.course.course import Course
from peloton.course.detour.closures import ClosedRoad, closures_of
from peloton.course.footprint import Footprint
from peloton.course.on_map import footprint
from peloton.course.passing import Passing
from peloton.maps.modes import Mode
from peloton.maps.network import Network, Records
from peloton.maps.roadmap import RoadMap
from peloton.race.programme import AFTER_S, BEFORE_S

_WINDOW = [("closes_s", float), ("opens_s", float)]
_STRETCH = [("start_m", float), ("end_m", float), ("from_m", float), ("to_m", float)]
_AT_JUNCTION_M = 0.5


@dataclass(frozen=True, eq=False)
class RollingClosure:
    """When each road and junction of a course is shut.

    A point shuts `before_s` ahead of the first rider, and opens `after_s` behind the last.

    Times are of the race clock, so the first kilometres shut before 0. A road is shut both ways, and once
    for every time that the course uses it. A bridge over the course, or a tunnel under it, stays open.
    `closed` are the roads that the course keeps closed for other reasons, and `fixed` those that the race
    shuts to cars for set hours. `start` is the time of day at which the race clock is 0, if that is known.
    """

    network: Network
    footprint: Footprint
    passing: Passing
    before_s: float = BEFORE_S
    after_s: float = AFTER_S
    closed: tuple[ClosedRoad, ...] = ()
    start: datetime.time | None = None
    fixed: tuple[ClosedRoad, ...] = ()

    @classmethod
    def of(
        cls,
        roadmap: RoadMap,
        course: Course,
        passing: Passing,
        before_s: float = BEFORE_S,
        after_s: float = AFTER_S,
        start: datetime.time | None = None,
        fixed: Iterable[ClosedRoad] = (),
    ) -> "RollingClosure":
        """Lay a course on a map, with the closures that it keeps and `fixed` ones, timed from `start`."""
        under, closed = footprint(roadmap, course, with_neutral=True), closures_of(course, roadmap, start)
        return cls(roadmap.network, under, passing, before_s, after_s, tuple(closed), start, tuple(fixed))

    @property
    def closed_to_cars(self) -> list[ClosedRoad]:
        """Those of `closed` and `fixed` that stop cars."""
        return [one for one in (*self.closed, *self.fixed) if one.modes & Mode.CAR]

    def closes_s(self, distance_m: ArrayLike) -> Floats:
        """When these points of the course shut."""
        return self.passing.first_at(distance_m) - self.before_s

    def opens_s(self, distance_m: ArrayLike) -> Floats:
        """When these points of the course reopen."""
        return self.passing.last_at(distance_m) + self.after_s

    @cached_property
    def roads(self) -> Records:
        """A record for each stretch of road that is raced on, in riding order.

        From `start_m` to `end_m` along `edge` is `from_m` to `to_m` of the course.

        Some of it is shut from `closes_s` until `opens_s`, and so is the same stretch of `edge ^ 1`.
        """
        trace, from_m, to_m = self.footprint.trace, self.footprint.from_m, self.footprint.to_m
        columns: list[Records] = [trace.edges, trace.start_m, trace.end_m, from_m, to_m]
        return np.rec.fromarrays(
            [*columns, self.closes_s(from_m), self.opens_s(to_m)],
            dtype=[("edge", np.int32), *_STRETCH, *_WINDOW],
        )

    @cached_property
    def junctions(self) -> Records:
        """A record for each `junction` that the race passes, at `distance_m`, in riding order.

        Nobody may enter or cross it from `closes_s` until `opens_s`.
        """
        network, roads = self.network, self.roads
        ends = roads["end_m"] > network.length_m[roads["edge"]] - _AT_JUNCTION_M
        follows = np.append(
            False, ends[:-1] & (network.head[roads["edge"][:-1]] == network.tail[roads["edge"][1:]])
        )
        passed = np.column_stack([(roads["start_m"] < _AT_JUNCTION_M) & ~follows, ends])
        junction = np.column_stack([network.tail[roads["edge"]], network.head[roads["edge"]]])[passed]
        at_m = np.column_stack([roads["from_m"], roads["to_m"]])[passed]
        return np.rec.fromarrays(
            [junction, at_m, self.closes_s(at_m), self.opens_s(at_m)],
            dtype=[("junction", np.int32), ("distance_m", float), *_WINDOW],
        )

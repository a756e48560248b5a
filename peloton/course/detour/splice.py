"""A course with bypasses let into it, and what becomes of its sprints, feeds and climbs."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.geometry import along_m, apart_m
from peloton.base.text import length
from peloton.course.build.line import Centreline, centreline_of_trace, road_of_line
from peloton.course.climbs import Climb, find_climbs, foot_of_climb_m, measure_climb
from peloton.course.course import Course, Mark
from peloton.course.detour.bypasses import Bypass
from peloton.course.detour.closures import roadmap_of
from peloton.course.diversion import Diversion
from peloton.course.footprint import Footprint
from peloton.course.road import Road
from peloton.course.route import Route
from peloton.maps.network import Network
from peloton.maps.trace import Trace

_OVERLAP_M, _CLEAR_M = 80.0, 15.0  # of the old road that is laid again, so that the corners are found
_MOVES_M = 500.0  # a mark on the road that is given up moves this far at most, or else is lost
_SKETCH_POINTS = 400
_NAMED_FRAC = 0.07  # of a detour, that a road must be to be named


class MarkChange(NamedTuple):
    """A sprint, feed or climb that is `shifted` to another km, `moved` to another road, `lost` or `new`."""

    kind: str
    name: str
    change: str
    was_m: float | None
    now_m: float | None
    moved_m: float | None = None

    @property
    def text(self) -> str:
        """The change in words."""
        what = f"{self.kind} {self.name}".strip().removeprefix("climb " * bool(self.name))
        if self.change == "moved":
            return f"{what} moves {length(self.moved_m or 0.0)} onto the new road"
        return f"{what} is {self.change}"


@dataclass(frozen=True, eq=False)
class Splice:
    """A course with bypasses let into it.

    The old road is left from `was_m[i, 0]` to `was_m[i, 1]` for `roads[i]`.
    """

    course: Course
    under: Footprint
    bypasses: list[Bypass]

    @cached_property
    def was_m(self) -> Floats:
        """Where each new road starts and ends on the old course, with a little overlap at both ends."""
        ends_m = self._junctions_m.ravel()
        room_m = np.diff([-ends_m[0], *ends_m, 2 * self.course.distance_m - ends_m[-1]])[::2] / 2
        overlap_m = np.minimum(_OVERLAP_M, np.column_stack([room_m[:-1], room_m[1:]]))
        return np.asarray(self._junctions_m + overlap_m * [-1, 1])

    @cached_property
    def now_m(self) -> Floats:
        """Where each new road starts and ends on the new course."""
        extra_m = np.cumsum([0, *(road.length_m for road in self.roads)] - np.append(0, np.diff(self.was_m)))
        return np.asarray(self.was_m + np.column_stack([extra_m[:-1], extra_m[1:]]))

    @cached_property
    def roads(self) -> list[Road]:
        """The new road of each bypass."""
        return [self._new_road(at) for at in range(len(self.bypasses))]

    @cached_property
    def route(self) -> Route:
        """The kept parts of the old road and the new roads, in riding order."""
        old = replace(self.course.route.road, under=self.under)
        kept_m = np.reshape([0, *self.was_m.ravel(), old.length_m], (-1, 2))
        kept = [[old.section(*ends_m)] if ends_m[1] - ends_m[0] > 0.01 else [] for ends_m in kept_m]
        return Route(
            (
                *kept[0],
                *(road for new, rest in zip(self.roads, kept[1:], strict=True) for road in (new, *rest)),
            )
        )

    def diverted(self) -> tuple[Course, list[MarkChange]]:
        """The new course, and what became of each sprint, feed zone and climb that changed."""
        course = self.course
        sprints = [self._follow("sprint", mark.name, mark.distance_m) for mark in course.sprints]
        feeds = [self._follow("feed", mark.name, mark.distance_m) for mark in course.feeds]
        climbs, summits = self._climbs()
        changes = [change for change in (*sprints, *feeds, *summits) if change.change]
        earlier = [
            one.moved(self._shift_m(one.start_m))
            for one in course.diversions
            if not ((self._junctions_m[:, 0] <= one.start_m) & (one.end_m <= self._junctions_m[:, 1])).any()
        ]
        added = [self._diversion(at, changes) for at in range(len(self.bypasses))]
        diverted = replace(
            course,
            route=self.route,
            climbs=climbs,
            sprints=_marks(sprints),
            feeds=_marks(feeds),
            notes=(),
            diversions=tuple(sorted([*earlier, *added], key=lambda one: one.start_m)),
        )
        return diverted, sorted(changes, key=lambda change: change.was_m or change.now_m or 0.0)

    @property
    def _network(self) -> Network:
        return roadmap_of(self.course).network

    @cached_property
    def _junctions_m(self) -> Floats:
        return np.array(
            [(self.under.to_m[one.leaves], self.under.from_m[one.rejoins]) for one in self.bypasses]
        )

    def _new_road(self, at: int) -> Road:
        """Its heights meet the course's at both ends. Without rasters it keeps one gradient."""
        old, edges, dem = self.course.route.road, self.bypasses[at].edges, self.course.surroundings.dem
        (from_m, to_m), (leave_m, rejoin_m) = self.was_m[at], self._junctions_m[at]
        parts = [
            _line_of(old, from_m, max(leave_m - _CLEAR_M, from_m)),
            _line_of(old, min(rejoin_m + _CLEAR_M, to_m), to_m),
        ]
        laid = [self.under.between(from_m, leave_m).moved(-from_m)]
        if len(edges):
            trace = Trace.along(self._network, edges, 0.0, self._network.length_m[edges[-1]])
            parts.insert(1, centreline_of_trace(self._network, trace))
        line = Centreline(*map(np.concatenate, zip(*parts, strict=True)))
        ends_m = np.interp([from_m, to_m], old.distance_m, old.height_m)
        line_m = along_m(line.lat_deg, line.lon_deg)
        road, _ = road_of_line(
            line, dem, None if dem else (line_m, np.interp(line_m, line_m[[0, -1]], ends_m))
        )
        lift_m = np.interp(road.distance_m, [0, road.length_m], ends_m - road.height_m[[0, -1]])
        back_m = max(road.length_m - (to_m - rejoin_m), leave_m - from_m)
        laid += [Footprint.along(trace, leave_m - from_m, back_m)] if len(edges) else []
        laid += [self.under.between(rejoin_m, to_m).moved(back_m - rejoin_m)]
        return replace(road, height_m=road.height_m + lift_m, under=Footprint.joined(laid))

    def _shift_m(self, was_m: float) -> float:
        """How much farther from the start a spot on the road that is kept now lies."""
        passed = int(np.searchsorted(self._junctions_m[:, 1], was_m, side="right"))
        return float(self.now_m[passed - 1, 1] - self.was_m[passed - 1, 1]) if passed else 0.0

    def _follow(self, kind: str, name: str, was_m: float) -> MarkChange:
        """`change` is empty for a mark that stays as it is."""
        inside = np.flatnonzero((self._junctions_m[:, 0] < was_m) & (was_m < self._junctions_m[:, 1]))
        if not len(inside):
            shift_m = self._shift_m(was_m)
            now_m = min(was_m + shift_m, self.route.road.length_m)
            return MarkChange(kind, name, "shifted" if abs(shift_m) > 5 else "", was_m, now_m)
        road = self.roads[inside[0]]
        off_m = apart_m(road.lat_deg, road.lon_deg, *self.course.route.road.position(was_m))
        if off_m.min() > _MOVES_M:
            return MarkChange(kind, name, "lost", was_m, None)
        now_m = float(self.now_m[inside[0], 0] + road.distance_m[off_m.argmin()])
        return MarkChange(kind, name, "moved", was_m, now_m, float(off_m.min()))

    def _climbs(self) -> tuple[tuple[Climb, ...], list[MarkChange]]:
        """A climb goes with its summit. One that has lost its foot is measured afresh."""
        road, climbs, changes = self.route.road, list[Climb](), []
        for climb in self.course.climbs:
            summit = self._follow("climb", climb.name or "", climb.end_m)
            foot_m, category = self._follow("", "", climb.start_m).now_m, climb.category
            if summit.now_m is not None and foot_m is None:
                foot_m, category = foot_of_climb_m(road, climbs[-1].end_m if climbs else 0, summit.now_m), ""
            if summit.now_m is None or foot_m is None or foot_m >= summit.now_m:
                summit = MarkChange("climb", summit.name, "lost", climb.end_m, None)
            else:
                climbs.append(measure_climb(road, foot_m, summit.now_m, climb.name, category))
            changes.append(summit)
        for found in find_climbs(road):
            on_new_road = (
                np.diff(self.now_m.clip(found.start_m, found.end_m)).sum() > (found.end_m - found.start_m) / 2
            )
            if on_new_road and all(found.end_m <= c.start_m or c.end_m <= found.start_m for c in climbs):
                climbs.append(found)
                changes.append(
                    MarkChange("climb", f"a category {found.category} climb", "new", None, found.end_m)
                )
        return tuple(sorted(climbs, key=lambda climb: climb.start_m)), changes

    def _diversion(self, at: int, changes: list[MarkChange]) -> Diversion:
        bypass, old, (leave_m, rejoin_m) = (
            self.bypasses[at],
            self.course.route.road,
            self._junctions_m[at].tolist(),
        )
        start_m, end_m = (self.now_m[at] + self._junctions_m[at] - self.was_m[at]).tolist()
        end_m = max(start_m, end_m)
        named_m: dict[str, float] = {}
        for edge in bypass.edges.tolist():
            name = self._network.name(edge // 2)
            named_m[name] = named_m.get(name, 0.0) + self._network.length_m[edge]
        here = [
            change.text
            for change in changes
            if change.change != "shifted"
            and (leave_m < change.was_m < rejoin_m if change.was_m else start_m < (change.now_m or 0) < end_m)
        ]
        sketch_m = np.linspace(leave_m, rejoin_m, min(round((rejoin_m - leave_m) / 10) + 2, _SKETCH_POINTS))
        return Diversion(
            closure=bypass.block.closure.name,
            start_m=start_m,
            end_m=end_m,
            was_m=rejoin_m - leave_m,
            via=tuple(
                name
                for name, length_m in named_m.items()
                if name and length_m > _NAMED_FRAC * (end_m - start_m)
            ),
            effects=tuple(here),
            closed_at=old.position(bypass.block.from_m),
            given_up=tuple(map(old.position, sketch_m)),
        )


def _marks(changes: list[MarkChange]) -> tuple[Mark, ...]:
    return tuple(Mark(change.name, change.now_m) for change in changes if change.now_m is not None)


def _line_of(road: Road, from_m: float, to_m: float) -> Centreline:
    part = road.section(from_m, to_m)
    return Centreline(
        part.lat_deg, part.lon_deg, part.width_m, part.surface, np.zeros(len(part.lat_deg), bool)
    )

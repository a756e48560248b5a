"""A course in the making: waypoints, and sprints and feed zones that stay put when the route changes."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from scipy.spatial import KDTree

from peloton.base.geometry import apart_m, nearest_on_segments
from peloton.course.build.through_places import through_places
from peloton.course.course import Course
from peloton.formats.racing.course_file import Layout, Line
from peloton.maps.editing.draft import place_text
from peloton.maps.roadmap import RoadMap
from peloton.maps.trace import Line as Way

_SAME_PASS_M, _MOVED_M = 20.0, 300.0  # the second for a pin, whose own pass an edit may have moved
_ASTRAY_M, _MOST_WAYPOINTS = 60.0, 60


class Pin(NamedTuple):
    """A sprint or a feed zone, fixed to a position.

    `line` has the kilometre at which it last lay, which tells two passes of one spot apart.
    """

    kind: Literal["sprint", "feed"]
    lat_deg: float
    lon_deg: float
    line: Line


@dataclass(frozen=True)
class Sketch:
    """A course under edit.

    `layout.places` are the waypoints. Its sprints and feed zones give way to the pins.
    """

    layout: Layout
    pins: tuple[Pin, ...] = ()

    def through(self, places: tuple[str, ...]) -> "Sketch":
        """The same sketch through other waypoints."""
        return replace(self, layout=replace(self.layout, places=places))

    def laid(self, way: Way | None) -> Layout:
        """The layout with each pin at the nearest point of a way; with no way, where it last lay."""
        lines = [(pin.kind, self._line(pin, way) if way else pin.line) for pin in self.pins]
        lines.sort(key=lambda each: each[1].km)
        sprints, feeds = (tuple(line for its, line in lines if its == kind) for kind in ("sprint", "feed"))
        return replace(self.layout, sprints=sprints, feeds=feeds)

    def along_m(self, pin: Pin, way: Way) -> float:
        """How far along a way a pin lies."""
        last_m = 1000 * (pin.line.km + (self.layout.km_zero or 0))
        return nearest_m(way, pin.lat_deg, pin.lon_deg, last_m, _MOVED_M)

    def _line(self, pin: Pin, way: Way) -> Line:
        km = self.along_m(pin, way) / 1000 - (self.layout.km_zero or 0)
        return replace(pin.line, km=max(int(1000 * km + 0.01), 0) / 1000)


def nearest_m(
    way: Way, lat_deg: float, lon_deg: float, about_m: float = 0.0, slack_m: float = _SAME_PASS_M
) -> float:
    """How far along a way it is nearest a position. Of several passes, the one nearest `about_m`."""
    points = way.lat_deg - lat_deg + 1j * (way.lon_deg - lon_deg) * np.cos(np.radians(lat_deg))
    share, off_deg = nearest_on_segments(0, points[:-1], np.diff(points))
    off_m = off_deg * apart_m(0, 0, 1, 0)
    at_m = way.distance_m[:-1] + share * np.diff(way.distance_m)
    passes = np.flatnonzero(off_m <= off_m.min() + slack_m)
    chosen_m = at_m[passes[np.abs(at_m[passes] - about_m).argmin()]]
    passes = passes[np.abs(at_m[passes] - chosen_m) <= 5 * slack_m]
    return float(at_m[passes[off_m[passes].argmin()]])


def position_at(way: Way, at_m: float) -> tuple[float, float]:
    """The latitude and longitude so far along a way."""
    return float(np.interp(at_m, way.distance_m, way.lat_deg)), float(
        np.interp(at_m, way.distance_m, way.lon_deg)
    )


def pinned(layout: Layout, way: Way) -> Sketch:
    """A course file's sprints and feed zones, pinned where they lie along its way."""
    zero_km = layout.km_zero or 0
    sprints = [Pin("sprint", *position_at(way, 1000 * (one.km + zero_km)), one) for one in layout.sprints]
    feeds = [Pin("feed", *position_at(way, 1000 * (one.km + zero_km)), one) for one in layout.feeds]
    return Sketch(layout, (*sprints, *feeds))


def sketch_of_course(roadmap: RoadMap, course: Course) -> Sketch:
    """Trace a course with few waypoints, each put where the route so far strays farthest."""
    road, network = course.route.road, roadmap.network
    wanted = np.column_stack(network.plane.project(road.lat_deg, road.lon_deg))
    chosen = np.linspace(0, len(wanted) - 1, 4).astype(int).tolist()
    while True:
        places = tuple(place_text(road.lat_deg[at], road.lon_deg[at]) for at in chosen)
        way = through_places(roadmap, places)[0].line(network)
        every_m = np.arange(0, way.distance_m[-1] + 1, 20.0)
        ridden = (
            np.interp(every_m, way.distance_m, axis)
            for axis in network.plane.project(way.lat_deg, way.lon_deg)
        )
        off_m = KDTree(np.column_stack([*ridden])).query(wanted)[0]
        if off_m.max() < _ASTRAY_M or off_m.argmax() in chosen or len(chosen) == _MOST_WAYPOINTS:
            break
        chosen = sorted([*chosen, int(off_m.argmax())])
    sprints, feeds = (
        tuple(Line(mark.distance_m / 1000, mark.name) for mark in marks)
        for marks in (course.sprints, course.feeds)
    )
    layout = Layout(
        places=places,
        name=course.name,
        time_trial=course.time_trial,
        one_day=course.one_day,
        sprints=sprints,
        feeds=feeds,
    )
    return pinned(
        layout, way._replace(lat_deg=road.lat_deg, lon_deg=road.lon_deg, distance_m=road.distance_m)
    )

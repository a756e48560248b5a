"""What lies along the way: the few places that a timetable names, and the long list of every junction."""

from collections.abc import Iterator, Sequence
from itertools import count, groupby
from typing import NamedTuple

import numpy as np

from peloton.analysis.checkpoints import checkpoints
from peloton.base.text import length
from peloton.course.course import Course, Mark
from peloton.course.laps import lap_lines_m
from peloton.course.safety.finish import stretches_of
from peloton.maps.directions import road_number
from peloton.raceday.roadbook.posts import Post
from peloton.raceday.roadbook.repeats import Samples
from peloton.raceday.roadbook.sections import UNNAMED, Section

_TOWN_M = 400.0  # from its middle
_LEAST_ROAD_M = 1000.0
_ALONE_M = 3000.0  # from any other line, for a round kilometre to be put in
_TO_GO_KM = (20, 10, 5, 1)
_MOST_LINES = 70
_LEAST_LISTED_M = 60.0  # of a tunnel, or of course that is off the map


class Stop(NamedTuple):
    """A line of the timetable. Its `kind` is `landmark`, `lap`, `town`, `road`, `to_go` or `distance`."""

    distance_m: float
    kind: str
    place: str


class Line(NamedTuple):
    """A line of the long list. `RoadBook` describes its fields, as the columns of `rows`."""

    distance_m: float
    kind: str
    text: str
    road: str = ""
    post: int | None = None
    marshals: int = 0
    main_road: bool = False
    duty: str = ""


def landmarks(course: Course) -> list[Mark]:
    """The start, summits, sprints, feed zones and finish, with nameless round kilometres between."""
    start = (
        [Mark("Neutral start", -course.neutral_m), Mark("Km 0", 0.0)]
        if course.neutral
        else [Mark("Start", 0.0)]
    )
    return start + [
        Mark(place.name[:1].upper() + place.name[1:], place.distance_m) for place in checkpoints(course, 0.0)
    ]


def itinerary(samples: Samples, sections: Sequence[Section]) -> list[Stop]:
    """List a timetable's lines. Towns and roads are named the first time that the race comes to them."""
    course, marks = samples.course, landmarks(samples.course)
    stops = [Stop(mark.distance_m, "landmark", mark.name) for mark in marks if mark.name]
    for town in _towns(samples):
        near = [at for at in (0, -1) if abs(stops[at].distance_m - town.distance_m) < _TOWN_M]
        for at in near:
            stops[at] = stops[at]._replace(place=f"{stops[at].place}, {town.place}")
        if not near and not any(
            town.place in one.place and abs(one.distance_m - town.distance_m) < _TOWN_M for one in stops
        ):
            stops.insert(-1, town)
    for left, at_m in enumerate(reversed(lap_lines_m(course)), 1):
        stops.append(
            Stop(at_m, "lap", f"Finish line, {left} laps to go" if left > 1 else "Finish line, the bell")
        )
    for km in (km for km in _TO_GO_KM if 2000 * km < course.distance_m):
        stops.append(Stop(course.distance_m - 1000 * km, "to_go", f"{km} km to go"))
    roads = [*_roads(sections)] if samples.network else []
    stops += roads if len(stops) + len(roads) <= _MOST_LINES else []
    for mark in (mark for mark in marks if not mark.name):
        if min(abs(mark.distance_m - stop.distance_m) for stop in stops) > _ALONE_M:
            stops.append(Stop(mark.distance_m, "distance", f"Km {mark.distance_m / 1000:g}"))
    return sorted(stops, key=lambda stop: stop.distance_m)


def lines_on_the_way(samples: Samples) -> Iterator[Line]:
    """The landmarks, rough roads, detours, tunnels and gaps in the map."""
    course, under = samples.course, samples.under
    for mark in landmarks(course):
        if mark.name or not under:
            yield Line(mark.distance_m, "landmark", mark.name)
    for from_m, to_m, kind in course.route.road.rough_sectors():
        yield Line(from_m, "hazard", f"{kind.word.capitalize()}, {length(to_m - from_m)}")
    for one in course.diversions:
        yield Line(max(one.start_m, 0), "detour", "Detour starts")
        yield Line(one.end_m, "detour", "Detour ends")
    if samples.network and under:
        for from_m, to_m, _ in stretches_of("tunnel", samples.network, under):
            if to_m - from_m > _LEAST_LISTED_M:
                yield Line(from_m, "hazard", f"Tunnel, {length(to_m - from_m)}")
        for left_m, back_m in zip(under.to_m[:-1], under.from_m[1:], strict=True):
            if back_m - left_m > _LEAST_LISTED_M:
                yield Line(
                    left_m, "hazard", f"Off the map for {length(back_m - left_m)}: check its junctions"
                )


def lines_at_posts(posts: Sequence[Post]) -> Iterator[Line]:
    """Every pass of every post. Its marshals count on the first, so that they add up to the people needed."""
    numbers = count(1)
    for post in posts:
        number = next(numbers) if post.marshals else None
        passes = [
            (one.distance_m, "turn" if one.turns else "junction", one.text, one.road)
            for one in post.junctions
        ]
        for lap, told in enumerate(
            passes or [(m, "hazard", post.hazards[0].text, "") for m in post.passes_m]
        ):
            yield Line(*told, number, post.marshals * (not lap), post.main_road, post.duty)


def _roads(sections: Sequence[Section]) -> Iterator[Stop]:
    for _, same in groupby(sections, lambda section: road_number(section.road)):
        run = list(same)
        if sum(np.ptp(one.passes_m[0]) for one in run) >= _LEAST_ROAD_M and run[0].road != UNNAMED:
            yield Stop(run[0].passes_m[0][0], "road", f"Onto {run[0].road}")


def _towns(samples: Samples) -> Iterator[Stop]:
    course, road = samples.course, samples.course.whole_road
    if samples.network is None:
        return
    east_m, north_m = course.plane.project(road.lat_deg[samples.fresh], road.lon_deg[samples.fresh])
    box = (east_m.min() - _TOWN_M, east_m.max() + _TOWN_M, north_m.min() - _TOWN_M, north_m.max() + _TOWN_M)
    for name, town_east_m, town_north_m in course.surroundings.towns(course.plane, box):
        off_m = np.hypot(east_m - town_east_m, north_m - town_north_m)
        if off_m.min() < _TOWN_M:
            yield Stop(float(road.distance_m[samples.fresh][off_m.argmin()]), "town", name)

"""Roads that are shut to traffic for set hours, such as the start area and the finish straight."""

from dataclasses import replace
from typing import NamedTuple

from peloton.base.errors import blaming
from peloton.base.text import length
from peloton.course.detour.closures import ClosedRoad, along_edge, closed_road
from peloton.course.on_map import footprint
from peloton.course.passing import Passing
from peloton.course.surroundings import Surroundings
from peloton.formats.racing.closure_text import ClosureText
from peloton.maps.modes import Mode
from peloton.maps.roadmap import RoadMap
from peloton.race.scenario import Scenario
from peloton.raceday.day import clock_of
from peloton.raceday.rolling_closure import RollingClosure


class FixedClosure(NamedTuple):
    """A closure with set hours. `road` has no spans without a map, and `stretch_m` is of the course."""

    road: ClosedRoad
    stretch_m: tuple[float, float] | None


def fixed_closures(scenario: Scenario, roadmap: RoadMap | None) -> list[FixedClosure]:
    """Find a day's fixed closures on its course, and on a map if there is one. They stop all cars."""
    start, found = clock_of(scenario).start, []
    course = scenario.course
    for number, text in enumerate(scenario.programme.fixed_closures, 1):
        name, stretch_m = _on_the_course(text, -course.neutral_m, course.distance_m)
        road = ClosedRoad(name, (), Mode.CAR, *text.hours_s(start))
        if roadmap and course.route.road.located:
            under = footprint(roadmap, course, with_neutral=True)
            if stretch_m:
                trace = under.between(*stretch_m).trace
                pieces = zip(trace.edges.tolist(), trace.start_m.tolist(), trace.end_m.tolist(), strict=True)
                spans = tuple(
                    (edge // 2, *along_edge(roadmap.network, edge, *ends_m)) for edge, *ends_m in pieces
                )
            else:
                with blaming(f"fixed closure no. {number}"):
                    on_the_map = replace(course, surroundings=Surroundings((), roadmap))
                    spans = closed_road(text, on_the_map, under, start).spans
            road = replace(road, spans=spans)
        found.append(FixedClosure(road, stretch_m))
    return found


def _on_the_course(
    text: ClosureText, start_m: float, finish_m: float
) -> tuple[str, tuple[float, float] | None]:
    """A closure's name, and the stretch of the course that it means, if it means one."""
    if text.end == "start":
        return f"the first {length(text.end_m)}", (start_m, min(start_m + text.end_m, finish_m))
    if text.end == "finish":
        return f"the last {length(text.end_m)}", (max(finish_m - text.end_m, start_m), finish_m)
    area = f"every road within {length(text.radius_m)} of " if text.radius_m else ""
    return area + text.place, text.stretch_m


def all_closures(scenario: Scenario, roadmap: RoadMap, passing: Passing) -> RollingClosure:
    """Lay all of a day's closures on a map: the rolling one, the fixed ones and those of its course."""
    programme, fixed = scenario.programme, [one.road for one in fixed_closures(scenario, roadmap)]
    window_s = programme.before_s, programme.after_s
    return RollingClosure.of(roadmap, scenario.course, passing, *window_s, scenario.start_time, fixed)

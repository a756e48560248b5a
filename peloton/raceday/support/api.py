"""`peloton.support`: routes and times for the cars that serve a race."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Unpack

from peloton.analysis.runs.runner import Workers
from peloton.base.errors import require_range
from peloton.course.course import Course, Mark
from peloton.course.detour.closures import roadmap_of
from peloton.course.on_map import footprint
from peloton.maps.locate import Where, find_place, find_spot
from peloton.maps.modes import Mode
from peloton.race.scenario import Scenario
from peloton.raceday.day import clock_of, day_of
from peloton.raceday.detour import parse_closures
from peloton.raceday.fixed_closures import all_closures
from peloton.raceday.support.plan import SupportPlan, plan_support, require_stops
from peloton.raceday.timetable import RUNS, timetable

_MOST_CARS = 200
_EARLIEST_S = 43_200.0


def support(
    scenario: Scenario | Course,
    base: Where,
    stops_m: Sequence[float] | Mapping[float, str] = (),
    *,
    cars: int = 1,
    close: str | Sequence[str] = (),
    leave_s: float = 0.0,
    speed_mps: float | None = None,
    before_s: float | None = None,
    after_s: float | None = None,
    start_time: datetime.time | None = None,
    runs: int = RUNS,
    seed: int = 1,
    **workers: Unpack[Workers],
) -> SupportPlan:
    """Plan support cars: serve as many stops as can be made, with as few cars as will do.

    A car must be at its stop before the road shuts on a fast day, and stays until a slow day's last rider has
    passed.

    Args:
        scenario: The race, or a course. The course must be on a map.
        base: Where the cars set off: a name on the map, or a latitude and longitude.
        stops_m: The distances along the course to stop at, or a mapping from those to names. By default, the
            feed zones.
        cars: The most cars to use.
        close: Other closed roads, written as for `peloton.detour`.
        leave_s: The earliest that a car may leave, in seconds after the start.
        speed_mps: The winner's average speed, in place of the scenario's.
        before_s, after_s: Roads shut this long before the first rider, and reopen this long after the last.
            By default they are the scenario's, or else 10 and 2 minutes.
        start_time: The time of day of the start. By default it is the scenario's, or else noon.
        runs, seed: Passing times come from so many races, of this seed and those after it.
        workers: `jobs`, `scheduler` and `progress`, as for `peloton.batch`.
    """
    require_range("the number of cars", cars, 1, _MOST_CARS)
    require_range("the time from the start until the cars may leave", leave_s, -_EARLIEST_S, _EARLIEST_S, "s")
    scenario = day_of(scenario, start_time, speed_mps, before_s, after_s)
    clock = clock_of(scenario)
    scenario = scenario.changed(start_time=clock.start)
    course, roadmap = scenario.course, roadmap_of(scenario.course)
    named = stops_m if isinstance(stops_m, Mapping) else dict.fromkeys(stops_m, "")
    stops = [Mark(name, float(at_m)) for at_m, name in named.items()] or list(course.feeds)
    require_stops(course, stops)
    spot = find_spot(roadmap.prepared, find_place(roadmap.prepared, base), Mode.CAR)
    closures = parse_closures(course, footprint(roadmap, course), close, clock)
    days = timetable(scenario, runs=runs, seed=seed, **workers)
    rolling = all_closures(scenario, roadmap, days.any_day)
    plan = plan_support(course, rolling, spot, stops, clock, cars=cars, leave_s=leave_s, closures=closures)
    return replace(plan, basis=days.basis)

"""`peloton.support`: routes and times for the cars that serve a race."""

import datetime
from collections.abc import Mapping, Sequence
from typing import Unpack

from peloton.analysis.runs.runner import Workers
from peloton.base.errors import require_range
from peloton.course.course import Course, Mark
from peloton.course.detour.closures import (
    closures_of,
    roadmap_of,
)
from peloton.course.on_map import footprint
from peloton.maps.locate import Where, find_place, find_spot
from peloton.maps.modes import Mode
from peloton.race.scenario import Scenario
from peloton.raceday.detour import parse_closures
from peloton.raceday.rolling_closure import AFTER_S, BEFORE_S, RollingClosure, require_window
from peloton.raceday.support.plan import SupportPlan, plan_support, require_stops
from peloton.raceday.timetable import RUNS, scenario_and_clock, timetable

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
    before_s: float = BEFORE_S,
    after_s: float = AFTER_S,
    start_time: datetime.time | None = None,
    runs: int = RUNS,
    seed: int = 1,
    **workers: Unpack[Workers],
) -> SupportPlan:
    """Serve as many stops as `cars` can, with as few as will do. By default the stops are the feed zones.

    Cars may leave `base` at `leave_s` of the race clock. The course, which must be on a map, closes
    `before_s` ahead of a fast day's first rider and reopens `after_s` behind a slow day's last.
    """
    require_range("the number of cars", cars, 1, _MOST_CARS)
    require_range("the time from the start until the cars may leave", leave_s, -_EARLIEST_S, _EARLIEST_S, "s")
    require_window(before_s, after_s)
    scenario, clock = scenario_and_clock(scenario, start_time)
    course, roadmap = scenario.course, roadmap_of(scenario.course)
    named = stops_m if isinstance(stops_m, Mapping) else dict.fromkeys(stops_m, "")
    stops = [Mark(name, float(at_m)) for at_m, name in named.items()] or list(course.feeds)
    require_stops(course, stops)
    spot = find_spot(roadmap.prepared, find_place(roadmap.prepared, base), Mode.CAR)
    under = footprint(roadmap, course)
    closures = parse_closures(course, under, close, clock)
    closures += closures_of(course, roadmap, clock.start)
    passing = timetable(scenario, runs=runs, seed=seed, **workers).any_day
    rolling = RollingClosure(roadmap.network, under, passing, before_s, after_s)
    return plan_support(course, rolling, spot, stops, clock, cars=cars, leave_s=leave_s, closures=closures)

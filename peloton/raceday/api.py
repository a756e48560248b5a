"""An organiser's questions on race morning: the way round, the support cars and the road book.

Each takes a scenario, or a course for the usual field. `start_time` is the time of day of the start, if the
scenario has none or another; with neither it is noon. Passing times come from `runs` races.
"""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Unpack

import pandas as pd

from peloton.analysis.checkpoints import checkpoints
from peloton.analysis.runs.runner import Workers
from peloton.base.errors import require_range
from peloton.course.course import Course, Mark
from peloton.course.detour.closures import (
    MOST_CLOSURES,
    ClosedRoad,
    blocks_of,
    closed_road,
    closures_of,
    keeping,
    roadmap_of,
)
from peloton.course.detour.splice import MarkChange
from peloton.course.detour.ways_round import LEAST_WIDTH_M, find_ways_round
from peloton.course.on_map import Footprint, footprint
from peloton.formats.racing.closure_text import parse_closure
from peloton.maps.locate import Where, find_place, find_spot
from peloton.maps.modes import Mode
from peloton.race.scenario import Scenario
from peloton.raceday.clocks import USUAL_START, DayClock
from peloton.raceday.roadbook import RoadBook, changes_of, make_roadbook
from peloton.raceday.rolling_closure import AFTER_S, BEFORE_S, RollingClosure, require_window
from peloton.raceday.support import SupportPlan, plan_support, require_stops
from peloton.raceday.timetable import RUNS, timetable

_MOST_ALTERNATIVES, _MOST_CARS = 5, 200
_EARLIEST_S = 43_200.0


@dataclass(frozen=True, eq=False)
class Detour:
    """A new `course`, and how it differs from the old one, of which it keeps `kept_frac`.

    `extra_s` is for the field's median rider at racing pace. `marks` has a row for each sprint, feed and
    climb that is `shifted` to another kilometre, `moved` to another road, `lost` or `new`.
    """

    course: Course
    extra_m: float
    extra_ascent_m: float
    extra_s: float
    kept_frac: float
    changes: tuple[str, ...]
    warnings: tuple[str, ...]
    marks: pd.DataFrame = field(repr=False)


@dataclass(frozen=True, eq=False)
class Detours:
    """The best way comes first. `notes` name closures that miss the race; if all do, there are no `ways`."""

    ways: tuple[Detour, ...]
    notes: tuple[str, ...]
    _unchanged: Course = field(repr=False)  # the old course, with the closures


def detour(
    scenario: Scenario | Course,
    close: str | Sequence[str],
    *,
    alternatives: int = 3,
    width_m: float = LEAST_WIDTH_M,
    start_time: datetime.time | None = None,
    runs: int = RUNS,
    seed: int = 1,
    **workers: Unpack[Workers],
) -> Detours:
    """Ways round closures such as `"42.545,1.515"` or `"km 33-35 from 13:00 until 15:00"`.

    The course must be on a map. Raises `NoAnswerError` if there is no way round.
    """
    require_range("the number of alternatives", alternatives, 1, _MOST_ALTERNATIVES)
    scenario, clock = _day(scenario, start_time)
    old, roadmap = scenario.course, roadmap_of(scenario.course)
    under = footprint(roadmap, old)
    closures, notes = _closures(old, under, close, clock), []
    met = [closure for closure in closures if blocks_of(roadmap.network, under, [closure])]
    timed = any(not closure.all_day for closure in met)
    occupied = timetable(scenario, runs=runs, seed=seed, **workers).any_day.between if timed else None
    for closure in closures:
        if closure not in met:
            notes.append(f"the closure of {closure.name} does not touch the course")
        elif not closure.modes & Mode.BIKE:
            cars = ", but the cars cannot follow them there" * bool(closure.modes & Mode.CAR)
            notes.append(f"the closure of {closure.name} does not stop the riders{cars}")
        elif not blocks_of(roadmap.network, under, [closure], occupied):
            notes.append(f"the closure of {closure.name} does not touch the course while the race is there")
    ways = find_ways_round(old, under, closures, occupied=occupied, most=alternatives, least_width_m=width_m)
    detours = (
        Detour(
            course=way.course,
            extra_m=way.course.distance_m - old.distance_m,
            extra_ascent_m=way.course.ascent_m - old.ascent_m,
            extra_s=float(
                scenario.changed(course=way.course, situation=None).terrain.to_go_s[0]
                - scenario.terrain.to_go_s[0]
            ),
            kept_frac=way.kept_frac,
            changes=tuple(changes_of(way.course)),
            warnings=tuple(way.warnings),
            marks=pd.DataFrame(way.marks, columns=list(MarkChange._fields)),
        )
        for way in ways
    )
    return Detours(tuple(detours), tuple(notes), keeping(old, closures))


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
    scenario, clock = _day(scenario, start_time)
    course, roadmap = scenario.course, roadmap_of(scenario.course)
    named = stops_m if isinstance(stops_m, Mapping) else dict.fromkeys(stops_m, "")
    stops = [Mark(name, float(at_m)) for at_m, name in named.items()] or list(course.feeds)
    require_stops(course, stops)
    spot = find_spot(roadmap.atlas, find_place(roadmap.atlas, base), Mode.CAR)
    under = footprint(roadmap, course)
    closures = _closures(course, under, close, clock)
    closures += closures_of(course, roadmap, clock.start)
    passing = timetable(scenario, runs=runs, seed=seed, **workers).any_day
    rolling = RollingClosure(roadmap.network, under, passing, before_s, after_s)
    return plan_support(course, rolling, spot, stops, clock, cars=cars, leave_s=leave_s, closures=closures)


def roadbook(
    scenario: Scenario | Course,
    *,
    before_s: float = BEFORE_S,
    after_s: float = AFTER_S,
    start_time: datetime.time | None = None,
    runs: int = RUNS,
    seed: int = 1,
    **workers: Unpack[Workers],
) -> RoadBook:
    """Junctions and marshals need a course that is on a map."""
    require_window(before_s, after_s)
    scenario, clock = _day(scenario, start_time)
    course = scenario.course
    places = [place for place in checkpoints(course, 0.0) if place.name or not course.surroundings.roadmap]
    landmarks = [Mark(place.name, place.distance_m) for place in places]
    days = timetable(scenario, runs=runs, seed=seed, **workers)
    return make_roadbook(course, days, landmarks, clock, before_s, after_s)


def _day(race: Scenario | Course, start: datetime.time | None) -> tuple[Scenario, DayClock]:
    scenario = Scenario(race) if isinstance(race, Course) else race
    return scenario, DayClock(start or scenario.start_time or USUAL_START)


def _closures(
    course: Course, under: Footprint, close: str | Sequence[str], clock: DayClock
) -> list[ClosedRoad]:
    texts = [close] if isinstance(close, str) else close
    require_range("the number of closures", len(texts), 0, MOST_CLOSURES)
    return [closed_road(parse_closure(text), course, under, clock.start) for text in texts]

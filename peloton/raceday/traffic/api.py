"""What a race does to the traffic of a map."""

from pathlib import Path

from peloton.course.course import Course
from peloton.maps.heights.ground import File
from peloton.maps.kerb import Kerb
from peloton.maps.roadmap import RoadMap
from peloton.race.scenario import Scenario
from peloton.raceday.rolling_closure import AFTER_S, BEFORE_S, RollingClosure
from peloton.raceday.timetable import timetable
from peloton.raceday.traffic.day import Traffic, closed_for_the_day, trips_on


def traffic(
    roadmap: RoadMap,
    *,
    cars: int | None = None,
    trips: File | None = None,
    scenario: Scenario | Course | None = None,
    seed: int = 1,
    before_s: float = BEFORE_S,
    after_s: float = AFTER_S,
    whole_race: bool = False,
) -> Traffic:
    """Drive the trips of a CSV file, or so many cars drawn from the map, with and without a scenario's race.

    The race is that of `seed`. Its roads shut `before_s` ahead of the first rider, and open `after_s`
    behind the last. Drawn cars set off in its first two hours, or with `whole_race` while any road is shut.
    """
    closure = closure_of_race(roadmap, scenario, seed, before_s, after_s) if scenario else None
    with closed_for_the_day(roadmap, closure):
        kerb = Kerb(roadmap)
        wanted = trips_on(
            kerb, roadmap, cars, None if trips is None else Path(trips), seed, closure, whole_race=whole_race
        )
        return Traffic._of(roadmap, kerb, wanted, closure)


def closure_of_race(
    roadmap: RoadMap, scenario: Scenario | Course, seed: int, before_s: float, after_s: float
) -> RollingClosure:
    scenario = Scenario(scenario) if isinstance(scenario, Course) else scenario
    passing = timetable(scenario, runs=1, seed=seed).expected
    return RollingClosure.of(roadmap, scenario.course, passing, before_s, after_s, scenario.start_time)

"""What a race does to the traffic of a map."""

import datetime
import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from peloton.base.files import FilePath
from peloton.course.course import Course
from peloton.maps.roadmap import Closure, RoadMap
from peloton.raceday.rolling_closure import RollingClosure
from peloton.raceday.traffic.day import Traffic
from peloton.raceday.traffic.demand import trips_on
from peloton.raceday.traffic.simulation import Simulation

if TYPE_CHECKING:
    from peloton.race.scenario import Scenario


def traffic(
    roadmap: RoadMap,
    *,
    cars: int | None = None,
    trips: FilePath | None = None,
    scenario: "Scenario | Course | None" = None,
    seed: int = 1,
    start_time: datetime.time | None = None,
    speed_mps: float | None = None,
    before_s: float | None = None,
    after_s: float | None = None,
    whole_race: bool = False,
) -> Traffic:
    """Drive cars over a map, with and without a race, and report how long they wait.

    Args:
        roadmap: The roads, from `RoadMap.load`. Its closures are obeyed.
        cars: How many trips to draw between the map's homes and jobs. They set off over two hours.
        trips: In place of `cars`, a CSV file of `depart_s`, `from_lat`, `from_lon`, `to_lat` and `to_lon`.
        scenario: The race, or a course. Without one it is an ordinary day.
        seed: The same seed gives the same trips and the same race.
        start_time: The time of day of the start. By default it is the scenario's, or else noon.
        speed_mps: The winner's average speed, in place of the scenario's.
        before_s, after_s: Roads shut this long before the first rider, and reopen this long after the last.
            By default they are the scenario's, or else 10 and 2 minutes.
        whole_race: Whether drawn cars set off for as long as any road is shut.
    """
    closure, basis = None, ""
    if scenario:
        from peloton.raceday.day import day_of  # slow to import

        closure, basis = race_closure(
            roadmap, day_of(scenario, start_time, speed_mps, before_s, after_s), seed
        )
    with traffic_simulation(roadmap, cars, trips, closure, seed, whole_race) as simulation:
        return Traffic.of(simulation, basis)


def race_closure(roadmap: RoadMap, scenario: "Scenario", seed: int) -> tuple[RollingClosure, str]:
    """Work out the closures of one race, or of any if its pace is not known. Also says what they rest on."""
    from peloton.raceday.day import clock_of
    from peloton.raceday.fixed_closures import all_closures
    from peloton.raceday.timetable import timetable

    days, start = timetable(scenario, runs=1, seed=seed), clock_of(scenario).start
    passing, basis = days.any_day, days.basis
    if scenario.has_known_pace:
        passing, basis = days.expected, f"{days.pace} Roads are shut as on the expected day."
    return all_closures(scenario.changed(start_time=start), roadmap, passing), basis


@contextmanager
def traffic_simulation(
    roadmap: RoadMap,
    cars: int | None,
    trips: FilePath | None,
    closure: RollingClosure | None,
    seed: int,
    whole_race: bool,
) -> Iterator[Simulation]:
    """Set up the day that `traffic` drives, to be run or shown inside the `with` block."""
    with closed_for_the_day(roadmap, closure):
        kerb, file = roadmap.kerb(), None if trips is None else Path(trips)
        wanted = trips_on(kerb, roadmap, cars, file, seed, closure, whole_race=whole_race)
        yield Simulation(roadmap, kerb, wanted, closure)


@contextmanager
def closed_for_the_day(roadmap: RoadMap, closure: RollingClosure | None) -> Iterator[None]:
    """Shut the roads that a course keeps closed and that never reopen, as nobody would wait for those."""
    with ExitStack() as stack:
        for one in closure.closed_to_cars if closure else ():
            if one.until_s == math.inf:
                stack.callback(roadmap.reopen, roadmap.enforce(Closure(one.name, one.spans, one.modes)))
        yield

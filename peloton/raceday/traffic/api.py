"""What a race does to the traffic of a map."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from peloton.base.files import FilePath
from peloton.course.course import Course
from peloton.maps.roadmap import Closure, RoadMap
from peloton.raceday.rolling_closure import AFTER_S, BEFORE_S, RollingClosure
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
    before_s: float = BEFORE_S,
    after_s: float = AFTER_S,
    whole_race: bool = False,
) -> Traffic:
    """Drive cars over a map, with and without a race, and report how long they wait.

    Args:
        roadmap: The roads, from `RoadMap.load`. Its closures are obeyed.
        cars: How many trips to draw between the map's homes and jobs. They set off over two hours.
        trips: In place of `cars`, a CSV file of `depart_s`, `from_lat`, `from_lon`, `to_lat` and `to_lon`.
        scenario: The race, or a course for the usual field. Without one it is an ordinary day.
        seed: The same seed gives the same trips and the same race.
        before_s, after_s: Roads shut this long before the first rider, and reopen this long after the last.
        whole_race: Whether drawn cars set off for as long as any road is shut.
    """
    with traffic_simulation(
        roadmap, cars, trips, scenario, seed, before_s, after_s, whole_race
    ) as simulation:
        return Traffic.of(simulation)


@contextmanager
def traffic_simulation(
    roadmap: RoadMap,
    cars: int | None,
    trips: FilePath | None,
    scenario: "Scenario | Course | None",
    seed: int,
    before_s: float,
    after_s: float,
    whole_race: bool,
) -> Iterator[Simulation]:
    """Set up the day that `traffic` drives, to be run or shown inside the `with` block."""
    closure = None
    if scenario:
        from peloton.raceday.timetable import scenario_of, timetable  # slow to import

        race = scenario_of(scenario)
        passing = timetable(race, runs=1, seed=seed).expected
        closure = RollingClosure.of(roadmap, race.course, passing, before_s, after_s, race.start_time)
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

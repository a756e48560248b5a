"""`peloton.roadbook`: the road book of a race."""

import datetime
from typing import Unpack

from peloton.analysis.checkpoints import checkpoints
from peloton.analysis.runs.runner import Workers
from peloton.course.course import Course, Mark
from peloton.race.scenario import Scenario
from peloton.raceday.roadbook.book import RoadBook, make_roadbook
from peloton.raceday.rolling_closure import AFTER_S, BEFORE_S, require_window
from peloton.raceday.timetable import RUNS, scenario_and_clock, timetable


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
    """Make the road book: each landmark and junction, when the race passes it, and who must guard it.

    Args:
        scenario: The race, or a course for the usual field. Junctions and marshals need a course that is on a
            map.
        before_s, after_s: Roads shut this long before the first rider, and reopen this long after the last.
        start_time: The time of day of the start. By default it is the scenario's, or else noon.
        runs, seed: Passing times come from so many races, of this seed and those after it.
        workers: `jobs`, `scheduler` and `progress`, as for `peloton.batch`.
    """
    require_window(before_s, after_s)
    scenario, clock = scenario_and_clock(scenario, start_time)
    course = scenario.course
    places = [place for place in checkpoints(course, 0.0) if place.name or not course.surroundings.roadmap]
    landmarks = [Mark(place.name, place.distance_m) for place in places]
    days = timetable(scenario, runs=runs, seed=seed, **workers)
    return make_roadbook(course, days, landmarks, clock, before_s, after_s)

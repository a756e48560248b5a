"""`peloton.roadbook`: the road book of a race."""

import datetime
from typing import Unpack

from peloton.analysis.runs.runner import Workers
from peloton.course.course import Course
from peloton.race.scenario import Scenario
from peloton.raceday.day import day_of
from peloton.raceday.roadbook.book import RoadBook, make_roadbook
from peloton.raceday.timetable import RUNS, timetable


def roadbook(
    scenario: Scenario | Course,
    *,
    speed_mps: float | None = None,
    before_s: float | None = None,
    after_s: float | None = None,
    start_time: datetime.time | datetime.datetime | None = None,
    runs: int = RUNS,
    seed: int = 1,
    **workers: Unpack[Workers],
) -> RoadBook:
    """Make the road book: when the race passes, which roads are shut for it, and who must guard them.

    `peloton.write_papers` writes it as pages to print.

    Args:
        scenario: The race, or a course. Junctions and the names of roads need a course that is on a map.
            The book is for the whole race, even if the scenario joins it part of the way through.
        speed_mps: The winner's average speed, in place of the scenario's.
        before_s, after_s: Roads shut this long before the first rider, and reopen this long after the last.
            By default they are the scenario's, or else 10 and 2 minutes.
        start_time: The time of day at kilometre zero. By default it is the scenario's, or else noon.
        runs, seed: Passing times come from so many races, of this seed and those after it.
        workers: `jobs`, `scheduler` and `progress`, as for `peloton.batch`.
    """
    scenario = day_of(scenario, start_time, speed_mps, before_s, after_s).changed(situation=None)
    return make_roadbook(scenario, timetable(scenario, runs=runs, seed=seed, **workers))

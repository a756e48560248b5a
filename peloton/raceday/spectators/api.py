"""Whether a crowd, its mail and its goods reach the roadside by public transport before the race does."""

import datetime
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from peloton.analysis.runs.runner import Workers
from peloton.base.errors import InputError
from peloton.base.files import FilePath
from peloton.course.course import Course
from peloton.formats.transport.shuttles import read_shuttles
from peloton.maps.locate import Where
from peloton.race.scenario import Scenario
from peloton.raceday.rolling_closure import AFTER_S, BEFORE_S, require_window
from peloton.raceday.spectators.day import Day, Demand, Supply, simulate_day, viewing_points
from peloton.raceday.spectators.journeys import Rules
from peloton.raceday.timetable import RUNS, scenario_of, timetable


def spectators(
    scenario: Scenario | Course,
    gtfs: FilePath | Sequence[FilePath],
    *,
    start_time: datetime.datetime,
    people: int,
    mail: int = 0,
    goods: int = 0,
    depot: Where | None = None,
    at_m: Sequence[float] = (),
    earliest_s: float = Demand.earliest_s,
    latest_s: float = Demand.latest_s,
    shuttles: FilePath | None = None,
    capacity: int | None = None,
    carry: Mapping[str, Mapping[str, int]] | None = None,
    simplest: bool = False,
    walk_m: float = Rules.walk_m,
    max_transfers: int = Rules.transfers,
    max_stops: int = Rules.stops,
    effort: int = Rules.effort,
    before_s: float = BEFORE_S,
    after_s: float = AFTER_S,
    runs: int = RUNS,
    seed: int = 1,
    **workers: Unpack[Workers],
) -> Day:
    """Send a crowd to the roadside by public transport, and report who is there before the race.

    Args:
        scenario: The race, or a course for the usual field.
        gtfs: One public transport timetable or several, each a GTFS zip or folder.
        start_time: The date and time of the start, in the timetables' local time.
        people, mail, goods: How many spectators travel, and how many consignments of each cargo.
        depot: Where mail and goods set off: a stop, or a latitude and longitude. By default, any stop.
        at_m: The viewing points, as distances along the course. By default, every kilometre.
        earliest_s, latest_s: The first and the last set off this long before the start.
        shuttles: A CSV file of shuttles to add.
        capacity: The people that a vehicle takes. By default it depends on the kind of vehicle.
        carry: Other room for a line or a kind of vehicle, as `{"rail": {"people": 900, "mail": 40}}`.
        simplest: Whether people choose the simplest journey, and not the earliest.
        walk_m: The longest walk to or from a stop.
        max_transfers, max_stops: The most changes, and the most stops, in a journey.
        effort: The most steps that the search for one journey may take.
        before_s, after_s: Roads shut this long before the first rider, and reopen this long after the last.
        runs, seed: Passing times come from so many races, of this seed and those after it.
        workers: `jobs`, `scheduler` and `progress`, as for `peloton.batch`.
    """
    require_window(before_s, after_s)
    if not isinstance(start_time, datetime.datetime):
        raise InputError(
            f"timetables need a date and a time; give start_time as a datetime, not {start_time!r:.40}"
        )
    if depot is not None and not isinstance(depot, str):
        depot = "{:.7f},{:.7f}".format(*depot)
    demand = Demand(people, mail, goods, depot, earliest_s, latest_s)
    rules = Rules(simplest, walk_m, max_transfers, max_stops, effort)
    feeds = [Path(feed) for feed in ([gtfs] if isinstance(gtfs, str | os.PathLike) else gtfs)]
    added, notes = read_shuttles(Path(shuttles)) if shuttles else ([], [])
    supply = Supply(feeds, added, capacity, carry)
    scenario = scenario_of(scenario)
    points = viewing_points(scenario.course, at_m)
    passing = timetable(scenario, runs=runs, seed=seed, **workers).any_day
    day = simulate_day(
        scenario.course, passing, start_time, points, supply, demand, rules, before_s, after_s, seed
    )
    return replace(day, notes=(*notes, *day.notes))

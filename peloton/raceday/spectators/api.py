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
from peloton.base.text import listed
from peloton.course.course import Course
from peloton.formats.transport.shuttles import read_shuttles
from peloton.maps.locate import Where
from peloton.race.scenario import Scenario
from peloton.raceday.day import day_of
from peloton.raceday.fixed_closures import fixed_closures
from peloton.raceday.spectators.day import Day, Demand, Supply, served_m, simulate_day, viewing_points
from peloton.raceday.spectators.journeys import Rules
from peloton.raceday.timetable import RUNS, timetable


def spectators(
    scenario: Scenario | Course,
    gtfs: FilePath | Sequence[FilePath] = (),
    *,
    start_time: datetime.datetime | datetime.time | None = None,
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
    speed_mps: float | None = None,
    before_s: float | None = None,
    after_s: float | None = None,
    runs: int = RUNS,
    seed: int = 1,
    **workers: Unpack[Workers],
) -> Day:
    """Send a crowd to the roadside by public transport, and report who is there before the race.

    Args:
        scenario: The race, or a course.
        gtfs: One public transport timetable or several, each a GTFS zip or folder. With none, only the
            shuttles run.
        start_time: The date and time of the start, in the timetables' local time. By default they are the
            scenario's.
        people, mail, goods: How many spectators travel, and how many consignments of each cargo.
        depot: Where mail and goods set off: a stop, or a latitude and longitude. By default, any stop.
        at_m: The viewing points, as distances along the course. By default, every kilometre; or with
            shuttles alone, those of their stops that are by the course.
        earliest_s, latest_s: The first and the last set off this long before the start.
        shuttles: A CSV file of shuttles to add.
        capacity: The people that a vehicle takes. By default it depends on the kind of vehicle.
        carry: Other room for a line or a kind of vehicle, as `{"rail": {"people": 900, "mail": 40}}`.
        simplest: Whether people choose the simplest journey, and not the earliest.
        walk_m: The longest walk to or from a stop.
        max_transfers, max_stops: The most changes, and the most stops, in a journey.
        effort: The most steps that the search for one journey may take.
        speed_mps: The winner's average speed, in place of the scenario's.
        before_s, after_s: Roads shut this long before the first rider, and reopen this long after the last.
            By default they are the scenario's, or else 10 and 2 minutes.
        runs, seed: Passing times come from so many races, of this seed and those after it.
        workers: `jobs`, `scheduler` and `progress`, as for `peloton.batch`.
    """
    scenario = day_of(scenario, start_time, speed_mps, before_s, after_s)
    feeds = [Path(feed) for feed in ([gtfs] if isinstance(gtfs, str | os.PathLike) else gtfs)]
    if scenario.start_time is None or (feeds and scenario.date is None):
        raise InputError(
            "timetables need a date and a time; give the scenario a `date` and a `start`, or give the start "
            "as 2025-07-13T13:05"
        )
    if depot is not None and not isinstance(depot, str):
        depot = "{:.7f},{:.7f}".format(*depot)
    demand = Demand(people, mail, goods, depot, earliest_s, latest_s)
    rules = Rules(simplest, walk_m, max_transfers, max_stops, effort)
    added, notes = read_shuttles(Path(shuttles)) if shuttles else ([], [])
    supply = Supply(feeds, added, capacity, carry)
    points = viewing_points(
        scenario.course, at_m if len(at_m) or feeds else served_m(scenario.course, added, rules)
    )
    days = timetable(scenario, runs=runs, seed=seed, **workers)
    start = datetime.datetime.combine(scenario.date or datetime.date.today(), scenario.start_time)
    programme = scenario.programme
    day = simulate_day(
        scenario.course,
        days.any_day,
        start,
        points,
        supply,
        demand,
        rules,
        programme.before_s,
        programme.after_s,
        seed,
    )
    if closed := [one.name for one in scenario.course.closures] + [
        one.road.name for one in fixed_closures(scenario, None)
    ]:
        notes.append(
            f"vehicles keep their times round {listed(closed)}, as no timetable says how they are diverted"
        )
    return replace(day, notes=(*notes, *day.notes), basis=days.basis)

"""Race day on public transport, from the feeds to the report."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd

from peloton.base.arrays import Floats, Ints
from peloton.base.errors import InputError, blaming, require_range
from peloton.base.geometry import apart_m
from peloton.base.text import at_km, counted, listed
from peloton.course.course import Course
from peloton.course.passing import Passing
from peloton.formats.racing.closure_text import parse_km_m
from peloton.formats.transport.gtfs import Service, read_gtfs
from peloton.formats.transport.gtfs_tables import feed_files
from peloton.formats.transport.shuttles import CARGOES, MAX_ROOM, Shuttle
from peloton.raceday.spectators.boarding import board
from peloton.raceday.spectators.delays import STEP_M, delayed
from peloton.raceday.spectators.departures import Departures
from peloton.raceday.spectators.journeys import Chooser, Rules, Travellers
from peloton.raceday.spectators.report import Report, make_report
from peloton.raceday.spectators.transit import (
    Finder,
    Transit,
    on_course_m,
    require_size,
    shuttle_service,
    stops_of,
)
from peloton.raceday.spectators.walking import walk_s, within

MOST_POINTS = 1000
PATIENCE_S = 7200.0  # nobody takes a vehicle that sets out later than this after the race is over
MOST_TRAVELLERS = 500_000

_SAME_SPOT_M = 5.0


@dataclass(frozen=True)
class Demand:
    """So many people, and consignments of mail and of goods, which leave from `depot` if there is one.

    They set off from `earliest_s` until `latest_s` before the start. All that is at a depot is ready first.
    """

    people: int
    mail: int = 0
    goods: int = 0
    depot: str | None = None
    earliest_s: float = 10_800.0
    latest_s: float = 3600.0

    def __post_init__(self) -> None:
        for cargo in CARGOES:
            require_range(cargo, getattr(self, cargo), 0, MOST_TRAVELLERS)
        if not self.people + self.mail + self.goods:
            raise InputError("there is nobody and nothing to carry; give a number of people")
        earliest_min, latest_min = self.earliest_s / 60, self.latest_s / 60
        require_range("the earliest setting off", earliest_min, -1440, 1440, "min before the start")
        require_range("the latest setting off", latest_min, -1440, earliest_min, "min before the start")


@dataclass(frozen=True)
class Supply:
    """The vehicles on offer.

    `capacity` is people a vehicle; `rooms` gives a line or mode other room, by cargo.
    """

    feeds: Sequence[Path]
    shuttles: Sequence[Shuttle] = ()
    capacity: int | None = None
    rooms: Mapping[str, Mapping[str, int]] | None = None

    def __post_init__(self) -> None:
        if self.capacity is not None:
            require_range("the capacity", self.capacity, 1, MAX_ROOM, "people")
        if len({feed.resolve() for feed in self.feeds}) < len(self.feeds):
            raise InputError("a feed is given twice, which would double its vehicles; give each once")
        if not (self.feeds or self.shuttles):
            raise InputError("give a GTFS feed (--gtfs), shuttles (--shuttles), or both")
        for feed in self.feeds:
            feed_files(feed)


@dataclass(frozen=True, eq=False)
class Day:
    """What `peloton.spectators` found: a `Report` for the people, and for mail and goods if any travel."""

    notes: tuple[str, ...]
    people: Report
    mail: Report | None = None
    goods: Report | None = None
    basis: str = ""  # what field or speed the race's times are for

    @property
    def reports(self) -> dict[str, Report]:
        """The reports that there are, by cargo."""
        return {cargo: report for cargo in CARGOES if (report := getattr(self, cargo))}


def viewing_points(course: Course, distances_m: Sequence[float] = ()) -> pd.DataFrame:
    """Tabulate the viewing points: at the distances given, or else at every kilometre."""
    at_m = np.unique(distances_m) if len(distances_m) else np.arange(0, course.distance_m + 1, 1000.0)
    require_range("the number of viewing points", len(at_m), 1, MOST_POINTS)
    lat_deg, lon_deg = course.plane.locate(*on_course_m(course, at_m).T)
    return pd.DataFrame({"distance_m": at_m, "lat": lat_deg, "lon": lon_deg})


def served_m(course: Course, shuttles: Sequence[Shuttle], rules: Rules) -> list[float]:
    """The distances along a course at which shuttles set down within a walk of it, each on the first lap."""
    road, found_m = course.route.road, []
    for stop in stops_of(shuttles, Finder(course), slice(1, None)).itertuples():
        off_m = apart_m(road.lat_deg, road.lon_deg, stop.lat, stop.lon)
        if off_m.min() < rules.walk_m:
            found_m.append(
                parse_km_m(stop.name) or road.distance_m[np.argmax(off_m < off_m.min() + _SAME_SPOT_M)]
            )
    return found_m


def simulate_day(
    course: Course,
    passing: Passing,
    start: datetime,
    points: pd.DataFrame,
    supply: Supply,
    demand: Demand,
    rules: Rules,
    before_s: float,
    after_s: float,
    seed: int,
) -> Day:
    """Send everyone to the viewing `points` of a race that begins at `start`, in the feeds' local time."""
    until_s = max(float(passing.last_s[-1]), -demand.latest_s) + PATIENCE_S
    feeds = [read_gtfs(feed, start, min(-demand.earliest_s, -before_s), until_s) for feed in supply.feeds]
    notes = [note for feed in feeds for note in feed.notes]
    if len(zones := sorted({feed.zone for feed in feeds} - {""})) > 1:
        notes.append(f"the feeds keep the times of {listed(zones)}, which are taken to be the same")
    stops = [feed.stops for feed in feeds]
    homes = (
        pd.concat(stops, ignore_index=True) if feeds else stops_of(supply.shuttles, Finder(course), slice(-1))
    )
    transit = _transit(feeds, homes, supply, demand, start, course)
    along_m = np.linspace(-course.neutral_m, course.distance_m, math.ceil(course.distance_m / STEP_M) + 1)
    shut_s = passing.first_at(along_m) - before_s, passing.last_at(along_m) + after_s
    transit = delayed(transit, on_course_m(course, along_m), *shut_s)

    points = points.assign(first_rider_s=passing.first_at(points["distance_m"]))
    points_m, hub = on_course_m(course, points["distance_m"].to_numpy()), transit.hubs(rules.walk_m)
    served_m = transit.stops_m[np.unique(transit.calls["stop"])]
    points["stops"] = np.bincount(within(points_m, served_m, rules.walk_m)[0], minlength=len(points))
    if len(remote_m := points["distance_m"][points["stops"] == 0]):
        notes.append(f"no vehicle stops within {rules.walk_m:g} m of {at_km(remote_m)}")
    reports, offered = {}, None if feeds else _on_offer(transit, len(homes), points_m, rules)
    for cargo in (cargo for cargo in CARGOES if cargo == "people" or getattr(demand, cargo)):
        drawn = _draw_travellers(demand, cargo, len(homes), len(points), seed, offered)
        if demand.depot and cargo != "people":
            drawn = drawn.assign(stop=len(transit.stops) - 1, depart_s=-demand.earliest_s)
        reports[cargo] = _carry(transit, hub, cargo, drawn, points, points_m, rules, notes)
    return Day(tuple(notes), basis="", **reports)


def _transit(
    feeds: list[Service], homes: pd.DataFrame, supply: Supply, demand: Demand, start: datetime, course: Course
) -> Transit:
    """The stops from which people set off come first, and the depot is the last."""
    require_size(feeds, supply.shuttles)
    find = Finder(course, homes)
    start_s = (start - start.replace(hour=0, minute=0, second=0)).total_seconds()
    shuttles = [shuttle_service(shuttle, find, start_s) for shuttle in supply.shuttles]
    feeds = feeds or [Service(homes, shuttles[0].trips[:0], shuttles[0].calls[:0])]
    transit = Transit.of([*feeds, *shuttles], course.plane, supply.capacity).carrying(supply.rooms or {})
    if not demand.depot:
        return transit
    with blaming("the depot"):
        depot = pd.DataFrame([("", demand.depot, *find(demand.depot))], columns=transit.stops.columns)
    return replace(transit, stops=pd.concat([transit.stops, depot], ignore_index=True))


def _on_offer(transit: Transit, homes: int, points_m: Floats, rules: Rules) -> list[list[int]]:
    """For each stop from which people set off, the viewing points to which a vehicle goes from there."""
    near, ahead = defaultdict[int, set[int]](set), defaultdict[tuple[float, ...], set[int]](set)
    for point, stop in zip(*within(points_m, transit.stops_m, rules.walk_m)[:2], strict=True):
        near[int(stop)].add(int(point))
    for stops in transit.calls.groupby("trip")["stop"].agg(tuple).unique():
        later = set[int]()
        for stop in reversed(stops):
            ahead[tuple(transit.stops_m[stop])] |= later
            later |= near[stop]
    return [sorted(ahead[tuple(place_m)]) for place_m in transit.stops_m[:homes]]


def _carry(
    transit: Transit,
    hub: Ints,
    cargo: str,
    drawn: pd.DataFrame,
    points: pd.DataFrame,
    points_m: Floats,
    rules: Rules,
    notes: list[str],
) -> Report:
    departures = Departures(transit, cargo, hub)
    travellers = Travellers(
        transit.stops_m[drawn["stop"]], drawn["depart_s"].to_numpy(), drawn["point"].to_numpy()
    )
    chooser = Chooser(departures, points_m, rules)
    journeys = chooser.journeys(travellers)
    outcome = board(chooser, travellers, journeys)
    if cargo != "people" and not transit.trips[cargo].any():
        notes.append(f"no vehicle carries {cargo}; give a shuttle or a line room for it")
    if cut_short := int(journeys.cut_short.sum()):
        notes.append(
            f"the effort ran out for {counted(cut_short, 'journey')} of {cargo}; more may find better"
        )

    goals_m = points_m[travellers.point]
    arrive_s = np.where(journeys.walks, travellers.depart_s + walk_s(travellers.from_m, goals_m), np.nan)
    last_calls = pd.Series(outcome.rides[:, 2]).groupby(outcome.rides[:, 0]).last()
    who, call = last_calls.index.to_numpy(), last_calls.to_numpy()
    arrive_s[who] = departures.arrive_s[call] + walk_s(transit.stops_m[departures.stop[call]], goals_m[who])
    arrive_s[outcome.stranded >= 0] = np.nan
    return make_report(transit, hub, cargo, points, drawn.assign(arrive_s=arrive_s), outcome)


def _draw_travellers(
    demand: Demand, cargo: str, stops: int, points: int, seed: int, offered: list[list[int]] | None
) -> pd.DataFrame:
    """A `stop`, a `point` and a `depart_s` for each, all drawn evenly. Each cargo has its own draw.

    One who sets off from a stop with points `offered` goes to one of those.
    """
    draw, count = np.random.default_rng([seed, CARGOES.index(cargo)]), getattr(demand, cargo)
    stop, point = draw.integers(stops, size=count), draw.integers(points, size=count)
    depart_s = draw.uniform(-demand.earliest_s, -demand.latest_s, count).round()
    for home, own in enumerate(offered or ()):
        if own:
            point[stop == home] = draw.choice(own, np.sum(stop == home))
    return pd.DataFrame({"stop": stop, "point": point, "depart_s": depart_s})

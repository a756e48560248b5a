"""A day's traffic, with and without the race, and what the race costs its drivers."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from peloton.base.errors import InputError
from peloton.base.text import clock
from peloton.formats.geo.osm_buildings import read_premises
from peloton.formats.transport.car_trips import Trips, read_trips
from peloton.maps.kerb import Kerb
from peloton.maps.locate import FAR_M, coverage
from peloton.maps.network import Records
from peloton.maps.roadmap import Closure, RoadMap
from peloton.raceday.rolling_closure import RollingClosure
from peloton.raceday.traffic.demand import NO_PREMISES, draw_trips, period_of
from peloton.raceday.traffic.engine.state import ARRIVED, NO_ROUTE
from peloton.raceday.traffic.simulation import Simulation
from peloton.raceday.traffic.streets import Streets

_TALLIES = {"cars": "sum", "delay_s": "sum", "longest_s": "max"}


def premises_of(roadmap: RoadMap) -> Records:
    return read_premises(roadmap._source) if roadmap._source else NO_PREMISES


@contextmanager
def closed_for_the_day(roadmap: RoadMap, closure: RollingClosure | None) -> Iterator[None]:
    """Shut the roads that a course keeps closed and that never reopen, as nobody would wait for those."""
    with ExitStack() as stack:
        for one in closure.closed_to_cars if closure else ():
            if one.until_s == math.inf:
                stack.callback(roadmap.reopen, roadmap._enforce(Closure(one.name, one.spans, one.modes)))
        yield


def trips_on(
    kerb: Kerb,
    roadmap: RoadMap,
    cars: int | None,
    file: Path | None,
    seed: int,
    closure: RollingClosure | None = None,
    *,
    whole_race: bool = False,
) -> Trips:
    """Those of a file, or else so many drawn from the map, over two hours or the whole of a `closure`."""
    if whole_race and not (closure and file is None):
        raise InputError("--whole-race spreads drawn cars over a race; it needs --cars and --course")
    if (cars is None) == (file is None):
        raise InputError("give either a number of cars (--cars) or a file of trips (--trips)")
    if not len(kerb.roads):
        raise InputError("the map has no road that a car may use")
    if file is None:
        period_s = period_of(closure if whole_race else None)
        drawn = draw_trips(kerb, cars or 0, seed, premises_of(roadmap), period_s)
        return replace(drawn, notes=(_period_note(period_s, closure),)) if closure else drawn
    trips = read_trips(file)
    far = np.maximum(kerb.nearest(trips.start)[2], kerb.nearest(trips.end)[2]) > FAR_M
    if far.all():
        raise InputError(
            f"{file}: no trip has both ends within {FAR_M:,.0f} m of a road, and {coverage(kerb.network)}; "
            "check whether latitude and longitude are swapped"
        )
    note = (
        f"{far.sum():,} of the trips, such as no. {far.argmax() + 1}, start or end over {FAR_M:,.0f} m "
        "from any road, and count as having no route"
    )
    return Trips(trips.depart_s, trips.start, trips.end, trips.notes + (note,) * bool(far.any()))


def _period_note(period_s: tuple[float, float], closure: RollingClosure) -> str:
    (from_s, until_s), open_s = period_s, period_of(closure)[1]
    note = f"the cars set off evenly over {clock(until_s - from_s)}, from {_race_time(from_s)}"
    if open_s > until_s:
        note += f", but roads are shut until {_race_time(open_s)}; --whole-race spreads them over all of it"
    return note


def _race_time(time_s: float) -> str:
    return f"{clock(abs(time_s))} {'before' if time_s < 0 else 'after'} the start" if time_s else "the start"


@dataclass(frozen=True, eq=False)
class Traffic:
    """What `peloton.traffic` found. With a race, the figures are those of race day."""

    _day: Simulation = field(repr=False)
    usual: Simulation | None = field(repr=False)  # without the race, if there is one
    _streets: Streets = field(repr=False)

    @classmethod
    def _of(cls, roadmap: RoadMap, kerb: Kerb, trips: Trips, closure: RollingClosure | None) -> "Traffic":
        streets = Streets.of(roadmap)

        def day(*, raced: bool) -> Simulation:
            simulation = Simulation(roadmap, kerb, trips, closure, streets.number, raced=raced)
            simulation.run()
            simulation.close_hour()
            return simulation

        return cls(day(raced=True), day(raced=False) if closure else None, streets)

    @property
    def cars(self) -> int:
        return len(self._day.town.cars)

    @property
    def arrived(self) -> int:
        return int(np.sum(self._day.town.cars["status"] == ARRIVED))

    @property
    def no_route(self) -> int:
        return int(np.sum(self._day.town.cars["status"] == NO_ROUTE))

    @property
    def mean_trip_s(self) -> float | None:
        return float(self.trips["trip_s"].mean()) if self.arrived else None

    @property
    def mean_delay_s(self) -> float | None:
        """What the race adds to a trip, in waits and longer ways; None without a race."""
        return float(self.trips["delay_s"].mean()) if self.usual and self.arrived else None

    @property
    def notes(self) -> tuple[str, ...]:
        return self._day.trips.notes

    @cached_property
    def trips(self) -> pd.DataFrame:
        """A row for each, in the order given. `queued_s` is the time lost against its own way when empty."""
        cars, trips = self._day.town.cars, self._day.trips
        trip_s = cars["arrived_s"] - cars["depart_s"]
        usual_s = self.usual.town.cars["arrived_s"] - cars["depart_s"] if self.usual else np.nan
        ends = dict(
            zip(("from_lat", "from_lon", "to_lat", "to_lon"), [*trips.start.T, *trips.end.T], strict=True)
        )
        outcome = {
            "trip_s": trip_s,
            "distance_m": np.where(cars["status"] == ARRIVED, cars["driven_m"], np.nan),
            "queued_s": np.maximum(trip_s - cars["driven_s"], 0),
            "trip_without_race_s": usual_s,
            "delay_s": trip_s - usual_s,
        }
        return pd.DataFrame({"depart_s": trips.depart_s, **ends, **outcome})

    @cached_property
    def roads(self) -> pd.DataFrame:
        """A row for each street and hour with traffic, the worst streets first. Hour 0 opens with the race.

        `delay_s` is lost by all its cars together, and `longest_s` by the unluckiest. `lat` and `lon` are
        where most of the street's time is lost.
        """
        return self._by_hour.drop(columns="street")

    @cached_property
    def _by_hour(self) -> pd.DataFrame:
        network, streets, keys = self._day.roadmap.network, self._streets, ["street", "hour"]
        days = [_tallies(day, streets) for day in (self._day, self.usual) if day]
        rows, *usual = (day.groupby(keys).agg(_TALLIES) for day in days)
        without = ["cars_without_race", "delay_without_race_s", "longest_without_race_s"]
        if usual:
            rows = rows.join(usual[0].set_axis(without, axis=1), how="outer").fillna(0)
            rows = rows.astype({"cars": int, "cars_without_race": int})
        else:
            rows[without] = np.nan
        rows = rows.reset_index()
        by_edge = pd.concat(days).groupby(["street", "edge"])["delay_s"].sum().sort_values().reset_index()
        edges = by_edge.groupby("street")["edge"].last()[rows["street"]].to_numpy()
        lat_deg, lon_deg = network.locate(edges, network.length_m[edges])
        rows.insert(0, "road", [streets.name[street] for street in rows["street"]])
        rows.insert(1, "near", [streets.near[street] for street in rows["street"]])
        total_s = rows.groupby("street")["delay_s"].transform("sum")
        rows = rows.round(2).assign(lat=lat_deg.round(6), lon=lon_deg.round(6))
        return rows.iloc[np.lexsort((rows["hour"], rows["street"], -total_s))].reset_index(drop=True)

    @cached_property
    def by_street(self) -> pd.DataFrame:
        """The same for the whole day, in the same order."""
        ways = dict.fromkeys(("road", "near", "lat", "lon"), "first") | _TALLIES
        ways |= dict.fromkeys(("cars_without_race", "delay_without_race_s"), "sum")
        return self._by_hour.groupby("street", sort=False).agg(ways)


def _tallies(day: Simulation, streets: Streets) -> pd.DataFrame:
    """A row for each edge and hour that saw a car."""
    parts = []
    for hour in day.hours:
        edges = np.flatnonzero(hour.joined + hour.delay_s)
        tallies = dict(zip(_TALLIES, (column[edges] for column in hour[1:]), strict=True))
        parts.append(
            pd.DataFrame(
                {"street": streets.number[edges // 2], "edge": edges, "hour": hour.number, **tallies}
            )
        )
    return pd.concat(parts)

"""A day's traffic, with and without the race, and what the race costs its drivers."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from peloton.base.text import later
from peloton.maps.roadmap import RoadMap
from peloton.raceday.traffic.engine.state import ARRIVED, NO_ROUTE
from peloton.raceday.traffic.simulation import Simulation
from peloton.routing.graph import Indices, indices

_TALLIES = {"cars": "sum", "delay_s": "sum", "longest_s": "max"}
_SETTLEMENTS = ("city", "town", "village", "suburb")


@dataclass(frozen=True, eq=False)
class Streets:
    """Roads gathered into the streets that a town would speak of: one name, near one place.

    `number` is by road; `name` and `near` are by street. A way with no name is a street of its own.
    """

    number: Indices
    name: list[str]
    near: list[str]

    @classmethod
    def of(cls, roadmap: RoadMap) -> "Streets":
        """Gather the roads of a map."""
        network = roadmap.network
        roads, edges = network.roads, 2 * np.arange(len(network.roads))
        towns = [place for place in roadmap.prepared.gazetteer.places if place.kind in _SETTLEMENTS]
        town = np.zeros(len(roads), int)
        if towns:
            known = network.plane.project(*np.array([(one.lat_deg, one.lon_deg) for one in towns]).T)
            middles = network.plane.project(*network.locate(edges, roads["length_m"] / 2))
            town = KDTree(np.column_stack(known)).query(np.column_stack(middles))[1]
        keys = np.column_stack([roads["name"], town, np.where(roads["name"], 0, roads["way"])])
        streets, number = np.unique(keys, axis=0, return_inverse=True)
        return cls(
            indices(number.ravel()),
            [network.names[name] or "Unnamed road" for name in streets[:, 0].tolist()],
            [towns[at].name if towns else "" for at in streets[:, 1].tolist()],
        )


@dataclass(frozen=True, eq=False)
class Traffic:
    """What `peloton.traffic` found. With a race, the figures are those of race day."""

    day: Simulation = field(repr=False)
    usual: Simulation | None = field(repr=False)  # without the race, if there is one
    _streets: Streets = field(repr=False)
    basis: str = ""  # what field or speed the closing times are for

    @classmethod
    def of(cls, day: Simulation, basis: str = "") -> "Traffic":
        """Drive a day to its end and, if it has a race, the same trips without."""
        streets = Streets.of(day.roadmap)
        usual = (
            Simulation(day.roadmap, day.kerb, day.trips, day.closure, raced=False) if day.closure else None
        )
        for simulation in filter(None, (day, usual)):
            simulation.run_and_count(streets.number)
        return cls(day, usual, streets, basis)

    @property
    def cars(self) -> int:
        """How many trips there were."""
        return len(self.day.town.cars)

    @property
    def arrived(self) -> int:
        """How many cars reached their goal."""
        return int(np.sum(self.day.town.cars["status"] == ARRIVED))

    @property
    def no_route(self) -> int:
        """How many had no way to it."""
        return int(np.sum(self.day.town.cars["status"] == NO_ROUTE))

    @property
    def mean_trip_s(self) -> float | None:
        """The mean time of those that arrived; None if none did."""
        return float(self.trips["trip_s"].mean()) if self.arrived else None

    @property
    def mean_delay_s(self) -> float | None:
        """What the race adds to a trip, in waits and longer ways; None without a race."""
        return float(self.trips["delay_s"].mean()) if self.usual and self.arrived else None

    def hour_starts(self, hour: int) -> str:
        """When an `hour` of the tables begins: as a time of day if there is a race, and else as `2 h`."""
        start = self.day.start
        return f"{later(start, 3600 * hour):%H:%M}" if start else f"{hour} h"

    @property
    def notes(self) -> tuple[str, ...]:
        """What was ignored or assumed."""
        return self.day.trips.notes

    @cached_property
    def trips(self) -> pd.DataFrame:
        """A row for each trip, in the order given. What a car with no route lacks is NaN.

        Columns:
            depart_s, from_lat, from_lon, to_lat, to_lon: The trip.
            trip_s, distance_m: How long it took, and how far the car drove.
            queued_s: The time lost against the same way with nothing on it.
            trip_without_race_s, delay_s: The time on an ordinary day, and what the race added.
        """
        cars, trips = self.day.town.cars, self.day.trips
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
        """A row for each street and hour with traffic, the worst streets first.

        Columns:
            road, near: The street's name, and its town.
            hour, hour_starts: 0 is the first hour of the race; and the time of day at which that hour begins.
            cars: Those that first came onto the street in that hour.
            delay_s, longest_s: The wait of all its cars together, and of the unluckiest.
            cars_without_race, delay_without_race_s, longest_without_race_s: The same on an ordinary day.
            lat, lon: Where most of the street's time is lost.
        """
        roads = self.by_hour.drop(columns="street")
        roads.insert(3, "hour_starts", roads["hour"].map(self.hour_starts) if self.day.start else None)
        return roads

    @cached_property
    def by_hour(self) -> pd.DataFrame:
        """`roads`, with each street's number as `street`."""
        network, streets, keys = self.day.roadmap.network, self._streets, ["street", "hour"]
        days = [_tallies(day, streets) for day in (self.day, self.usual) if day]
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
        """The figures of `roads`, added up over the day, in the same order."""
        ways = dict.fromkeys(("road", "near", "lat", "lon"), "first") | _TALLIES
        ways |= dict.fromkeys(("cars_without_race", "delay_without_race_s"), "sum")
        return self.by_hour.groupby("street", sort=False).agg(ways)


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

"""The traffic in the editor, which goes on through every edit."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from peloton.base.arrays import Floats
from peloton.course.editing.session import EditSession
from peloton.course.footprint import Footprint
from peloton.course.passing import Passing
from peloton.formats.transport.car_trips import Trips
from peloton.maps.editing.edited_map import Edited
from peloton.maps.index import Kerb
from peloton.maps.modes import Mode
from peloton.maps.network import Records
from peloton.raceday.rolling_closure import RollingClosure
from peloton.raceday.traffic.demand import draw_trips, premises_of
from peloton.raceday.traffic.simulation import Simulation
from peloton.routing.graph import Indices, indices

FIRST_KMH, LAST_KMH = 41.0, 37.0  # of the race that is sketched, for want of racing it at every edit

_CARS_PKM, _FEWEST_CARS, _MOST_CARS = 40, 600, 20_000


@dataclass(frozen=True, eq=False)
class Strays:
    """Cars whose road an edit has taken away. They drive on to its end, and join the other roads there.

    `sightings` are on the map as it was at `since_s`. Each car then takes the edge `exits` of that map.
    """

    sightings: Records
    exits: Indices
    since_s: float
    until_s: Floats
    speed_mps: Floats

    @classmethod
    def of(cls, old: Simulation, sightings: Records, kept: Indices) -> "Strays":
        """Find each car's exit among the `kept` edges. A car turns back if none lies ahead of it.

        One that has none behind it either is cut off, and its exit is -1.
        """
        network, sightings = old.roadmap.network, sightings.copy()
        exit_at = np.full(network.tail.max() + 1, -1)
        exit_at[network.tail[kept]] = kept
        edge, along_m = sightings["edge"], sightings["along_m"]
        back = exit_at[network.head[edge]] < 0
        along_m[back] = (network.length_m[edge] - along_m)[back]
        speed_mps = network.length_m[edge] / old.town.edges["time_s"][edge]
        edge ^= back
        until_s = old.now_s + (network.length_m[edge] - along_m) / speed_mps
        sightings["held"] = False
        return cls(sightings, indices(exit_at[network.head[edge]]), old.now_s, until_s, speed_mps)

    def at(self, time_s: float) -> Records:
        """Sight the cars that are still on the road that has gone."""
        sightings = self.sightings.copy()
        sightings["along_m"] += self.speed_mps * (time_s - self.since_s)
        return sightings[(self.since_s <= time_s) & (time_s < self.until_s) & (self.exits >= 0)]


class Commuters:
    """The editor's cars. With no number of `cars`, there are as many as suit the length of the roads.

    `strays` are the cars whose road the last change took away.
    """

    def __init__(self, session: EditSession, cars: int | None, seed: int) -> None:
        self._workshop, self._cars, self._seed = session, cars, seed
        self._edited = session.edited
        self.strays: Strays | None = None

    def go_on(self, old: Simulation | None) -> Simulation | None:
        """Make a simulation on the map as it now is, from where `old` stands. None if it has no roads.

        Cars that have yet to set off are drawn again, so that a new road gets its share.
        """
        session, roadmap = self._workshop, self._workshop.roadmap
        edited, self._edited, self.strays = self._edited, session.edited, None
        if not len(roadmap.network.roads) or not (usable := roadmap.drivable()).any():
            return None
        kerb = roadmap.kerb()
        suiting = np.clip(_CARS_PKM * roadmap.network.length_m[usable].sum() / 2000, _FEWEST_CARS, _MOST_CARS)
        cars = len(old.town.cars) if old else self._cars or int(round(suiting, -2))
        trips = draw_trips(kerb, cars, self._seed, self._premises)
        if old is None:
            return Simulation(roadmap, kerb, trips, self._closure())
        return self._carried_over(old, edited, kerb, trips)

    def _carried_over(self, old: Simulation, was: Edited, kerb: Kerb, drawn: Trips) -> Simulation:
        roadmap, network = self._workshop.roadmap, old.roadmap.network
        follow = partial(self._workshop.edited.follow, was)
        gone = drawn.depart_s <= old.now_s
        depart_s = np.where(gone, old.trips.depart_s, drawn.depart_s)
        start, end = np.where(gone[:, None], (old.trips.start, old.trips.end), (drawn.start, drawn.end))
        # The last entry answers for edge -1. A closed road can still be driven off.
        allowed = np.append(np.isfinite(roadmap.planner(Mode.CAR).edge_cost), False)
        sightings = old.sightings(old.now_s)
        edges, along_m = follow(sightings["edge"], sightings["along_m"])
        every = indices(np.flatnonzero(old.town.edges["drivable"]))
        kept = every[np.append(roadmap.drivable(), False)[follow(every, np.zeros(len(every)))[0]]]
        self.strays = strays = Strays.of(old, sightings[~allowed[edges]], kept)
        joining = strays.sightings.copy()
        joining["edge"], joining["along_m"] = follow(strays.exits.clip(0), np.zeros(len(joining)))
        joining["edge"][strays.exits < 0] = -1
        start[sightings["car"]] = np.column_stack(network.locate(sightings["edge"], sightings["along_m"]))
        start[joining["car"]] = np.column_stack(network.locate(strays.exits.clip(0), 0.0))
        depart_s[joining["car"]] = strays.until_s
        sightings["edge"], sightings["along_m"] = edges, along_m
        simulation = Simulation(roadmap, kerb, Trips(depart_s, start, end), self._closure())
        simulation.take_over(old, sightings[allowed[edges]], joining)
        return simulation

    @cached_property
    def _premises(self) -> Records:
        return premises_of(self._workshop.roadmap)

    def _closure(self) -> RollingClosure | None:
        if (trace := self._workshop.trace) is None or not trace.distance_m[-1]:
            return None
        length_m = trace.distance_m[-1]
        passing = Passing.steady(length_m, FIRST_KMH / 3.6, LAST_KMH / 3.6)
        return RollingClosure(self._workshop.roadmap.network, Footprint.along(trace, 0, length_m), passing)

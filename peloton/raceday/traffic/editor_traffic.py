"""The traffic in the editor, which goes on through every edit."""

from functools import cached_property, partial

import numpy as np

from peloton.course.editing.session import Workshop
from peloton.course.on_map import Footprint
from peloton.formats.transport.car_trips import Trips
from peloton.maps.editing.edited_map import Edited
from peloton.maps.kerb import Kerb, drivable
from peloton.maps.modes import Mode
from peloton.maps.network import Records
from peloton.raceday.passing import Passing
from peloton.raceday.rolling_closure import RollingClosure
from peloton.raceday.traffic.day import premises_of
from peloton.raceday.traffic.demand import draw_trips
from peloton.raceday.traffic.simulation import Simulation
from peloton.raceday.traffic.strays import Strays
from peloton.routing.graph import indices

FIRST_KMH, LAST_KMH = 41.0, 37.0  # of the race that is sketched, for want of racing it at every edit

_CARS_PKM, _FEWEST_CARS, _MOST_CARS = 40, 600, 20_000


class Commuters:
    """With no number of `cars`, it suits the length of the roads when the day starts.

    `strays` are the cars whose road the last change took away.
    """

    def __init__(self, workshop: Workshop, cars: int | None, seed: int) -> None:
        self._workshop, self._cars, self._seed = workshop, cars, seed
        self._edited = workshop.edited
        self.strays: Strays | None = None

    def go_on(self, old: Simulation | None) -> Simulation | None:
        """On the map as it now is, from where another stands or else from the start. None with no roads.

        Cars that have yet to set off are drawn again, so that a new road gets its share.
        """
        workshop, roadmap = self._workshop, self._workshop.roadmap
        edited, self._edited, self.strays = self._edited, workshop.edited, None
        if not len(roadmap.network.roads) or not (usable := drivable(roadmap)).any():
            return None
        kerb = Kerb(roadmap)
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
        kept = every[np.append(drivable(roadmap), False)[follow(every, np.zeros(len(every)))[0]]]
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
        at_m = trace.distance_m
        passing = Passing.steady(at_m[-1], FIRST_KMH / 3.6, LAST_KMH / 3.6)
        return RollingClosure(self._workshop.roadmap.network, Footprint(trace, at_m[:-1], at_m[1:]), passing)

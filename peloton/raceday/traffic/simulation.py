"""A day's cars on a map, stepped a second at a time."""

import math
from typing import NamedTuple

import numpy as np

from peloton.base.arrays import Floats
from peloton.formats.transport.car_trips import Trips
from peloton.maps.index import Kerb
from peloton.maps.locate import FAR_M
from peloton.maps.modes import Mode
from peloton.maps.network import Records
from peloton.maps.roadmap import RoadMap
from peloton.raceday.rolling_closure import RollingClosure
from peloton.raceday.traffic.barriers import Barriers
from peloton.raceday.traffic.engine import state
from peloton.raceday.traffic.engine.driving import drive, unlock
from peloton.raceday.traffic.engine.queues import count_delays, put_down, sight_cars
from peloton.raceday.traffic.engine.rerouting import choose_ways
from peloton.raceday.traffic.engine.state import DRIVING, HEADWAY_S, NO_ROUTE, NOBODY, PARKED, STEP_S, Town
from peloton.raceday.traffic.news import NEWS_S, News
from peloton.routing.graph import Indices, indices, ranges
from peloton.routing.hops import QUESTION

HOUR_S = 3600.0

_SPARE_HOPS = 1_000_000


class Hour(NamedTuple):
    """The tallies of one hour of the race clock, by edge."""

    number: int
    joined: Indices
    delay_s: Floats
    longest_s: Floats


class Simulation:
    """Drives some trips over a map, round the `closure` if there is one.

    Unless it is `raced`, only the roads that a course keeps closed for other reasons are shut.
    """

    def __init__(
        self,
        roadmap: RoadMap,
        kerb: Kerb,
        trips: Trips,
        closure: RollingClosure | None = None,
        *,
        raced: bool = True,
    ) -> None:
        self.roadmap, self.kerb, self.trips, self.closure = roadmap, kerb, trips, closure
        self.start = closure.start if closure else None  # the time of day at which the clock is 0, if known
        self.hours: list[Hour] = []
        self._hour, self._news_s = 0, 0.0
        edges, count = _edges(roadmap), len(trips.depart_s)
        cars, questions = _cars(kerb, trips, edges)
        self.news, self._barriers = News(roadmap), Barriers(closure, raced=raced) if closure else None
        barriers = self._barriers.in_order if self._barriers else np.empty(0, state.BARRIER)
        self.town = Town(
            clock=state.records(1, state.CLOCK),
            edges=edges,
            turns=_turns(roadmap),
            cars=cars,
            questions=questions,
            barriers=barriers.astype((np.record, state.BARRIER)),
            departures=indices([]),
            wake_s=np.full(len(edges), np.inf),
            since_s=np.empty(len(edges) + 1),
            listed=np.empty(len(edges), np.int32),
            waiting=np.empty(count, np.int32),
            asking=np.empty(count, np.int32),
            ways=indices([]),
        )
        self._clock = self.town.clock.view(state.CLOCK)[0]  # by name, which is quicker than by attribute
        self._start(math.ceil(trips.depart_s.min()) - STEP_S)

    @property
    def now_s(self) -> float:
        """The time, in seconds from the start of the race."""
        return float(self._clock["now_s"])

    @property
    def over(self) -> bool:
        """Whether every car has arrived or has no route."""
        return bool(self._clock["done"] == len(self.town.cars))

    def run(self, until_s: float = math.inf) -> None:
        """Step until a time, or until the last car is home. Time in which no car is about is skipped."""
        while not self.over and self.now_s + STEP_S <= until_s:
            departed = self._clock["departed"]
            if self._clock["done"] == len(self.town.cars) - len(self._depart_s) + departed:
                next_s = min(np.ceil(self._depart_s[departed]), np.floor(until_s))
                self._clock["now_s"] = max(next_s - STEP_S, self.now_s)
            self._take_steps(until_s)

    def run_and_count(self, street: Indices) -> None:
        """Run to the end and fill `hours`. `street` numbers the roads; a car counts once on a street."""
        self.town.edges["street"] = np.repeat(street, 2)
        self.run()
        self.close_hour()

    def step(self) -> None:
        """Let one second pass."""
        self._take_steps(self.now_s + STEP_S)

    def close_hour(self) -> None:
        """Move the tallies to `hours`."""
        edges = self.town.edges
        count_delays(self.town)
        self.hours.append(Hour(self._hour, *(edges[tally].copy() for tally in Hour._fields[1:])))
        edges["joined"] = edges["delay_s"] = edges["longest_s"] = 0
        self._hour = math.floor((self.now_s + STEP_S) / HOUR_S)

    def sightings(self, at_s: float) -> Records:
        """The cars on the road, at a moment of the step to come."""
        sightings = state.records(len(self.town.cars), state.SIGHTING)
        occupied = indices(np.flatnonzero(self.town.wake_s < np.inf))
        return sightings[: sight_cars(self.town, occupied, at_s, sightings)]

    def take_over(self, other: "Simulation", sightings: Records, joining: Records) -> None:
        """Go on from the same cars on another map. Those that are `joining` pull out at their `depart_s`.

        They do so where they are sighted; one that is on edge -1 has no route.
        """
        cars, old = self.town.cars, other.town.cars
        ended = old["status"] > DRIVING
        cars[ended] = old[ended]
        road, backward = np.divmod(joining["edge"], 2)
        along_m, length_m = joining["along_m"], self.town.edges["length_m"][joining["edge"]]
        cars["start_road"][joining["car"]] = np.maximum(road, 0)
        cars["start_m"][joining["car"]] = np.where(backward, length_m - along_m, along_m)
        cars["status"][joining["car"][road < 0]] = NO_ROUTE
        self._clock["now_s"] = other.now_s
        cars["ready_s"] = cars["counted_s"] = np.maximum(cars["depart_s"], other.now_s)
        put_down(self.town, sightings[cars["status"][sightings["car"]] == PARKED])
        self._start(other.now_s)

    def _take_steps(self, until_s: float) -> None:
        """Take one step, and more up to `until_s` while the kernels need nothing from outside."""
        clock = self._clock
        if self.now_s >= HOUR_S * (self._hour + 1):
            self.close_hour()
        clock["now_s"] += STEP_S
        if self.now_s >= self._news_s:
            self._give_news()
        until_s = float(min(until_s, self._news_s - STEP_S, HOUR_S * (self._hour + 1)))
        drive(self.town, until_s)
        while clock["asking"]:
            self._answer()
            drive(self.town, until_s)
        if clock["jammed"]:
            unlock(self.town, indices(np.flatnonzero(self.town.wake_s <= self.now_s)))

    def _give_news(self) -> None:
        """All who will set off before the next news find their ways now, in one call of the router."""
        town, clock, now_s = self.town, self._clock, self.now_s
        self.news.update(town, self._barriers.waits_s(town, now_s, NEWS_S) if self._barriers else 0.0)
        self._news_s = (now_s // NEWS_S + 1) * NEWS_S
        soon = town.departures[
            clock["departed"] : self._depart_s.searchsorted(self._news_s - STEP_S, "right")
        ]
        town.asking[: len(soon)], clock["asking"] = soon, len(soon)
        self._answer()
        clock["asking"], town.cars["edition"][soon] = 0, clock["edition"]
        town.cars["asked_s"][soon] = np.maximum(np.ceil(town.cars["depart_s"][soon]), now_s)

    def _answer(self) -> None:
        """Ways that are done with are cleared out of the town when it has no room for the new ones."""
        town, cars = self.town, self.town.cars
        asking = town.asking[: self._clock["asking"]]
        answers = self.news.guide.answer(town.questions, asking)
        wanted = len(answers) + cars["hop"][asking].sum()
        if self._clock["ways"] + wanted > len(town.ways):
            hops = np.where(cars["status"] > DRIVING, 0, cars["hops"])
            kept = town.ways[ranges(cars["way"], cars["way"] + hops)[0]]
            cars["way"], cars["hops"], self._clock["ways"] = np.cumsum(hops) - hops, hops, len(kept)
            spare = np.empty(len(kept) + wanted + _SPARE_HOPS, np.int32)
            town = self.town = town._replace(ways=np.concatenate([kept, spare]))
        choose_ways(town, answers)

    def _start(self, now_s: float) -> None:
        cars, clock = self.town.cars, self._clock
        clock["now_s"], clock["done"], clock["edition"] = now_s, np.sum(cars["status"] > DRIVING), 1
        parked = np.flatnonzero(cars["status"] == PARKED)
        departures = indices(parked[np.argsort(cars["depart_s"][parked], kind="stable")])
        self.town, self._depart_s = self.town._replace(departures=departures), cars["depart_s"][departures]
        edges, questions = self.town.edges, self.town.questions
        sources, lead_s = _to_either_end(edges, cars["start_road"][parked], cars["start_m"][parked])
        questions["source"][parked] = sources
        questions["lead"][parked] = np.where(edges["drivable"][sources], lead_s, np.inf)
        self._news_s, self._hour = now_s, math.floor((now_s + STEP_S) / HOUR_S)


def _edges(roadmap: RoadMap) -> Records:
    network, time_s = roadmap.network, roadmap.planner(Mode.CAR).edge_cost
    edges = state.records(len(time_s), state.EDGE)
    edges["length_m"], edges["drivable"] = network.length_m, roadmap.drivable()
    edges["time_s"] = np.where(time_s < np.inf, time_s, 0.0)
    edges["lanes"] = network.roads["lanes"].ravel().clip(1, state.MOST_LANES)
    # However short, a road holds the cars that pass while one drives it, or it would be a false bottleneck.
    in_lane = np.maximum(network.length_m / state.SPACING_M, (edges["time_s"] + 2 * STEP_S) / HEADWAY_S)
    edges["room"] = np.ceil(in_lane * edges["lanes"])
    edges["street"] = np.arange(len(edges)) // 2
    edges["first"] = edges["last"] = edges["wanted"] = edges["seen"] = edges["driven_by"] = NOBODY
    edges["gate_s"] = edges["shut_until_s"] = edges["claimed_s"] = edges["refused_s"] = -np.inf
    return edges


def _turns(roadmap: RoadMap) -> Records:
    graph = roadmap.network.graph
    turns = state.records(len(graph.tail), state.TURN)
    turns["before"], turns["after"] = graph.tail, graph.head
    turns["time_s"], turns["barred_until_s"] = roadmap.planner(Mode.CAR).turn_cost, -np.inf
    return turns


def _cars(kerb: Kerb, trips: Trips, edges: Records) -> tuple[Records, Records]:
    cars, questions = (state.records(len(trips.depart_s), dtype) for dtype in (state.CAR, QUESTION))
    cars["depart_s"] = cars["ready_s"] = cars["counted_s"] = trips.depart_s
    cars["start_road"], cars["start_m"], start_off_m = kerb.nearest(trips.start)
    cars["goal_road"], cars["goal_m"], goal_off_m = kerb.nearest(trips.end)
    cars["status"] = np.where(np.maximum(start_off_m, goal_off_m) > FAR_M, NO_ROUTE, PARKED)
    cars["arrived_s"], cars["asked_s"] = np.nan, -np.inf
    questions["target"], questions["rebate"] = _to_either_end(edges, cars["goal_road"], cars["goal_m"])
    return cars, questions


def _to_either_end(edges: Records, road: Indices, along_m: Floats) -> tuple[Indices, Floats]:
    """For spots on roads, the two edges that pass each, and the time from it to the end of each."""
    both, share = indices(2 * road[:, None] + [0, 1]), along_m / edges["length_m"][2 * road]
    return both, np.column_stack([1 - share, share]) * edges["time_s"][both]

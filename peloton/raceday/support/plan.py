"""Plans for support cars: which car serves which stop, by which roads, and with how much time in hand."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from peloton.base.arrays import Floats
from peloton.base.errors import InputError, require_range
from peloton.base.files import FilePath
from peloton.course.course import Course, Mark
from peloton.course.detour.closures import ClosedRoad, along_edge, roadmap_of
from peloton.maps.directions import Direction, directions
from peloton.maps.journey import Journey
from peloton.maps.locate import NEAR_M, snap
from peloton.maps.modes import Mode
from peloton.maps.network import Spot
from peloton.maps.places import Place
from peloton.maps.roadmap import RoadMap
from peloton.raceday.clocks import DayClock
from peloton.raceday.driving import Drive, Driving
from peloton.raceday.rolling_closure import RollingClosure

MOST_STOPS = 200
ANOTHER_CAR = "it needs another car"

_WAIT_S = 60.0  # a shorter pause is a turn
_AMPLE_S = 1800.0  # a margin beyond this is no safer


@dataclass(frozen=True, eq=False)
class SupportCar:
    """One car's day.

    Attributes:
        name: The course's name and the car's number.
        distance_m: How far it drives.
        track: Rows of latitude, longitude and race time.
        steps: A row for each turn, wait and stop: `time_s`, `distance_m` driven, `text`, `lat` and `lon`.
    """

    name: str
    distance_m: float
    track: Floats = field(repr=False)
    steps: pd.DataFrame = field(repr=False)
    _journey: Journey = field(repr=False)

    def save(self, path: FilePath) -> None:
        """Write the route as `.gpx` or `.geojson`, with a timed waypoint for each step."""
        self._journey.save(Path(path))


@dataclass(frozen=True, eq=False)
class SupportPlan:
    """What `peloton.support` found: the `cars`, and a row of `stops` for each stop, in race order.

    `basis` says what field or speed the times are for.

    Columns of `stops`, with times in seconds from the start:
        distance_m, name: The stop.
        reachable, reason: Whether a car makes it, and if not, why.
        car: The number of that car, from 1.
        sets_off_s, arrives_s: When it leaves its last place, and its earliest arrival.
        closes_s, first_rider_s: When the road shuts and the first rider comes, on a fast day.
        last_rider_s: When the last rider has passed, on a slow day.
        closure_margin_s, margin_s: The time in hand until the road shuts, and until the first rider.
    """

    stops: pd.DataFrame
    cars: tuple[SupportCar, ...]
    basis: str = ""


def require_stops(course: Course, stops: Sequence[Mark]) -> None:
    """Refuse stops that are too few, too many or off the course."""
    if not stops:
        raise InputError(f"{course.name} has no feed zones; name the kilometres to stop at with --stop")
    require_range("the number of stops", len(stops), 1, MOST_STOPS)
    for stop in stops:
        require_range("the km of a stop", stop.distance_m / 1000, 0, round(course.distance_m / 1000, 1))


def plan_support(
    course: Course,
    rolling: RollingClosure,
    base: Spot,
    stops: Sequence[Mark],
    clock: DayClock,
    *,
    cars: int,
    leave_s: float = 0.0,
    closures: Sequence[ClosedRoad] = (),
) -> SupportPlan:
    """Route at most `cars` from `base` to the stops. None sets off before `leave_s`."""
    roadmap, stops = roadmap_of(course), sorted(stops, key=lambda stop: stop.distance_m)
    driving, at_m = Driving(roadmap, rolling, closures), [stop.distance_m for stop in stops]
    first_s, last_s = rolling.passing.first_at(at_m), rolling.passing.last_at(at_m)
    closes_s = rolling.closes_s(at_m)
    spots = [_parking(roadmap, course, rolling, distance_m) for distance_m in at_m]

    arrives_s = np.full((len(stops) + 1, len(stops)), np.inf)  # the last row is from the base
    origins = [*zip(spots, last_s.tolist(), strict=True), (base, leave_s)]
    for row, (origin, ready_s) in enumerate(origins):
        onward = [(to, spot) for to, spot in enumerate(spots) if spot and (to > row or row == len(stops))]
        if origin and onward:
            reach = driving.search(origin, ready_s, first_s[-1] if row < len(stops) else math.inf)
            arrives_s[row, [to for to, _ in onward]] = [reach.arrival_s(spot) for _, spot in onward]
    margin_s = np.where(arrives_s <= first_s, first_s - arrives_s, -np.inf)

    rows = [
        {
            "distance_m": stop.distance_m,
            "name": stop.name,
            "reachable": False,
            **dict.fromkeys(("car", "sets_off_s", "arrives_s", "margin_s", "closure_margin_s")),
            "closes_s": closes_s[at],
            "first_rider_s": first_s[at],
            "last_rider_s": last_s[at],
            "reason": _why_not(spots[at], arrives_s[-1, at], first_s[at], clock),
        }
        for at, stop in enumerate(stops)
    ]
    planned = []
    for number, served in enumerate(share_stops(margin_s[-1], margin_s[:-1], cars), 1):
        legs = []
        for before, at in zip([-1, *served], served, strict=False):
            (origin, ready_s), goal = origins[before], spots[at]
            assert origin and goal
            drive = driving.search(origin, ready_s, first_s[at]).drive_to(goal)
            times_s = {"sets_off_s": drive.enters_s[0], "arrives_s": drive.leaves_s[-1]}
            rows[at] |= {
                "reachable": True,
                "car": number,
                **times_s,
                "margin_s": margin_s[before, at],
                "closure_margin_s": closes_s[at] - arrives_s[before, at],
                "reason": None,
            }
            passing = f"the race passes from {clock.early(first_s[at])} until {clock.late(last_s[at])}"
            legs.append(
                (drive, f"Stop at km {at_m[at] / 1000:.1f} {stops[at].name}".strip() + f": {passing}")
            )
        planned.append(_car(roadmap, f"{course.name}, car {number}", legs, clock))
    kinds = {
        "car": "Int64",
        "sets_off_s": float,
        "arrives_s": float,
        "margin_s": float,
        "closure_margin_s": float,
    }
    return SupportPlan(pd.DataFrame(rows).astype(kinds), tuple(planned))


def share_stops(from_base_s: Floats, onward_s: Floats, most_cars: int) -> list[list[int]]:
    """Give each car its list of stops.

    The arguments are the time in hand at each stop, coming from the base and from each other stop; -inf where
    it cannot be made.

    A car leaves a stop when the race has passed, however early it came, so what it can do next depends on
    that stop alone. Giving each stop and each car a successor is then an assignment problem, solved exactly.
    Among equal plans the one with the safest margins wins.
    """
    stops, cars = len(from_base_s), min(most_cars, len(from_base_s))
    margin_s = np.vstack([onward_s, np.tile(from_base_s, (cars, 1))])
    car_cost = 1 / (2 * stops + 2)  # all cars together are worth less than a stop, and all risks than a car
    risk = car_cost**2 * (1 - margin_s.clip(0, _AMPLE_S) / _AMPLE_S) ** 2
    cost = np.zeros((stops + cars, stops + cars))
    cost[:, :stops] = np.where(margin_s > -np.inf, risk - 1, np.inf)
    cost[stops:, :stops] += car_cost
    cost[range(stops), range(stops)] = 0  # a stop that follows itself is skipped
    following = linear_sum_assignment(cost)[1].tolist()
    rounds = []
    for stop in following[stops:]:
        rounds.append(list[int]())
        while stop < stops:
            rounds[-1].append(stop)
            stop = following[stop]
    return sorted(filter(None, rounds))


def _parking(roadmap: RoadMap, course: Course, rolling: RollingClosure, distance_m: float) -> Spot | None:
    """The spot on the course, or on a road beside it if no car may drive there."""
    network, roads = roadmap.network, rolling.roads
    here = roads[(roads["from_m"] <= distance_m) & (distance_m <= roads["to_m"])]
    for edge, start_m, end_m, from_m, to_m, _, _ in here.tolist():
        if roadmap.prepared.joined[edge // 2] & Mode.CAR:
            along_m = float(np.interp(distance_m, (from_m, to_m), (start_m, end_m)))
            return Spot(edge // 2, along_edge(network, edge, along_m, along_m)[0])
    road = course.route.road
    lat_deg, lon_deg = (
        float(np.interp(distance_m, road.distance_m, at)) for at in (road.lat_deg, road.lon_deg)
    )
    found = snap(roadmap.prepared, Place("", "", lat_deg, lon_deg), Mode.CAR)
    return found[0] if found and found[1] < NEAR_M else None


def _why_not(spot: Spot | None, from_base_s: float, first_s: float, clock: DayClock) -> str:
    if spot is None:
        return "the map has no road for cars there"
    if from_base_s == math.inf:
        return "no open road leads there from the base"
    if from_base_s > first_s:
        return f"no car gets there before the road closes; the earliest is {clock.late(from_base_s)}"
    return ANOTHER_CAR


def _car(roadmap: RoadMap, name: str, legs: list[tuple[Drive, str]], clock: DayClock) -> SupportCar:
    network, layers = roadmap.network, roadmap.costs().layers(Mode.CAR)
    steps, driven_m = list[tuple[float, Direction]](), 0.0
    for drive, stop in legs:
        trace, leg = drive.trace, list[tuple[float, Direction]]()
        for piece in np.flatnonzero(drive.enters_s[1:] - drive.leaves_s[:-1] > _WAIT_S).tolist():
            lat_deg, lon_deg = map(float, network.locate(trace.edges[piece], trace.end_m[piece]))
            text = f"Wait for the road to open at {clock.late(drive.enters_s[piece + 1])}"
            leg.append(
                (drive.leaves_s[piece], Direction(trace.distance_m[piece + 1], text, "", 0, lat_deg, lon_deg))
            )
        *turns, end = directions(network, trace, layers)
        leg += [(drive.enters_s[trace.distance_m[:-1].searchsorted(one.distance_m)], one) for one in turns]
        leg.append((drive.leaves_s[-1], Direction(end.distance_m, stop, "", 0, end.lat, end.lon)))
        for time_s, one in sorted(leg, key=lambda step: step[0]):
            steps.append((time_s, replace(one, distance_m=driven_m + one.distance_m)))
        driven_m += end.distance_m
    track = np.concatenate([drive.track(network) for drive, _ in legs])
    timed = tuple(replace(one, text=f"{clock.late(time_s)} {one.text}") for time_s, one in steps)
    journey = Journey(name, "car", driven_m, float(np.ptp(track[:, 2])), None, track[:, :2], None, timed, ())
    frame = pd.DataFrame([{"time_s": time_s, **vars(one)} for time_s, one in steps]).drop(
        columns=["road", "turn_deg"]
    )
    return SupportCar(name, driven_m, track, frame, journey)

"""The navigator: for each fix, where the car is, how far it has to go, and what to do next."""

import datetime
from collections import deque
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from peloton.base.geometry import apart_m
from peloton.formats.tracks.nmea import Fix
from peloton.maps.locate import Where, find_place, find_spot, snap
from peloton.maps.modes import Mode
from peloton.maps.network import SIGHT_M, Network, Spot
from peloton.maps.places import Place
from peloton.maps.planner import Stop
from peloton.maps.roadmap import RoadMap
from peloton.maps.trace import Line, Trace
from peloton.raceday.navigation.actions import TURN_BACK, Action, Actions, with_a_wait
from peloton.raceday.navigation.look_ahead import LookAhead, Way
from peloton.raceday.navigation.round_the_race import RaceDay, RoundTheRace
from peloton.raceday.navigation.tracking import Intent, State, Tracker, turned_round

_ARRIVED_M, _OVERSHOT_M, _SLIP_M = 25.0, 60.0, 50.0
_DEFIANT_TURNS, _DEFIANT_S = 2, 120.0  # so many wrong turns in so long, and the driver has his own ideas
_FIGURES = ("time_s", "lat", "lon", "heading_rad", "speed_mps", "remaining_m", "remaining_s", "race_time_s")
_COLUMNS = (*_FIGURES, "road", "state", "dead_reckoning", "rerouted", "arrived", "actions")


@dataclass(frozen=True)
class Guidance:
    """What the screen shows at one moment. `time_s` is the fix's; what is not known is None."""

    time_s: float
    state: State
    lat: float | None = None
    lon: float | None = None
    heading_rad: float | None = None
    speed_mps: float | None = None
    road: str | None = None
    without_fix_s: float = 0.0
    race_time_s: float | None = None
    race_start: datetime.time | None = None
    remaining_m: float | None = None
    remaining_s: float | None = None
    rerouted: bool = False
    arrived: bool = False
    actions: tuple[Action, ...] = ()


def guidance_table(moments: Iterable[Guidance]) -> pd.DataFrame:
    """Tabulate guidance, in the columns that `peloton.navigate` describes."""
    rows = [
        asdict(now) | {"state": now.state.name.lower(), "dead_reckoning": now.state == State.RECKONING}
        for now in moments
    ]
    return pd.DataFrame(rows, columns=_COLUMNS).astype(dict.fromkeys(_FIGURES, np.float64))


class Plan:
    """The route in force, from the start of the edge on which it was taken up. The car is at `at_m`."""

    def __init__(self, network: Network, way: Way) -> None:
        self._network, self.goal = network, way.goal
        self.trace = Trace.along(network, way.edges, 0.0, way.goal.along_m)
        self.actions = Actions(network, self.trace, network.modes & np.uint8(Mode.CAR))
        edges = way.edges.tolist()
        self.after = dict(zip(edges[::-1], [-1, *edges[:0:-1]], strict=True))
        self.at_m = 0.0

    @cached_property
    def line(self) -> Line:
        """The route's points, for drawing."""
        return self.trace.line(self._network)

    def covers(self, way: Way) -> bool:
        """Whether a way is this route's own end."""
        return way.goal == self.goal and np.array_equal(self.trace.edges[-len(way.edges) :], way.edges)

    def lies_just_ahead(self, way: Way, length_m: float) -> bool:
        """Whether a way is this route with a little before it, as when a fix slips back."""
        rejoins = way.goal == self.goal and np.array_equal(
            way.edges[-len(self.trace.edges) :], self.trace.edges
        )
        return rejoins and length_m - self.trace.distance_m[-1] < _SLIP_M


class Navigator:
    """Guides one car to a destination. Give it a fix a second, lost ones too."""

    def __init__(self, roadmap: RoadMap, destination: Where | None = None) -> None:
        self.roadmap, self._network = roadmap, roadmap.network
        self.guidance, self._tracker = Guidance(0.0, State.WAITING), Tracker(roadmap.prepared)
        self.destination: Place | None = None
        self.race: RaceDay | None = None
        self.plan: Plan | None = None
        self.look_ahead: LookAhead | None = None
        self._spot: Spot | None = None
        self._wrong_turns_s: deque[float] = deque(maxlen=_DEFIANT_TURNS)
        if destination is not None:
            self.go_to(destination)

    def go_to(self, destination: Where) -> None:
        """Set the destination, and find a route there."""
        place = find_place(self.roadmap.prepared, destination)
        self._spot, self.destination = find_spot(self.roadmap.prepared, place, Mode.CAR), place
        self.refresh()

    def avoid(self, race: RaceDay) -> None:
        """Keep off the roads that a race shuts, from now on."""
        self.race = race
        self.refresh()

    def refresh(self) -> None:
        """Find the route again. Call this when a road of the map is closed or reopened."""
        if self._spot:
            self.plan = None
            self.look_ahead = (
                RoundTheRace(self.roadmap, self._spot, self.race)
                if self.race
                else LookAhead(self.roadmap.planner(Mode.CAR), self._spot)
            )
            self._wrong_turns_s.clear()
            self.guidance = self._guide(self._located(self.guidance.time_s), was_there=False)

    def take(self, fix: Fix) -> Guidance:
        """Move the car to a fix, and return what the screen should show."""
        self._tracker.take(fix, max(fix.time_s - self.guidance.time_s, 0.0), self._intent(fix.time_s))
        self.guidance = self._guide(self._located(fix.time_s), was_there=self.guidance.arrived)
        if self.guidance.rerouted:
            self._wrong_turns_s.append(fix.time_s)
        return self.guidance

    def _intent(self, time_s: float) -> Intent:
        wrong_s = self._wrong_turns_s
        if self.plan is None or (len(wrong_s) == _DEFIANT_TURNS and time_s - wrong_s[0] < _DEFIANT_S):
            return Intent({}, None)
        return Intent(self.plan.after, self.plan.goal)

    def _located(self, time_s: float) -> Guidance:
        tracker = self._tracker
        bare = Guidance(time_s, tracker.state, without_fix_s=tracker.without_fix_s)
        if self.race and (fix := tracker.fix):
            bare = replace(
                bare, race_time_s=self.race.race_time_s(fix.since_s + time_s), race_start=self.race.start
            )
        if tracker.stop:
            edge, along_m = tracker.stop
            lat, lon = map(float, self._network.locate(edge, along_m))
            heading_rad = float(self._network.heading_rad(edge, along_m - SIGHT_M / 2, along_m + SIGHT_M / 2))
            road = self._network.name(edge // 2) or None
            return replace(
                bare, lat=lat, lon=lon, heading_rad=heading_rad, speed_mps=tracker.speed_mps, road=road
            )
        if (fix := tracker.fix) and tracker.state == State.OFF_ROAD:
            heading = fix.heading_rad if np.isfinite(fix.heading_rad) else None
            return replace(
                bare, lat=fix.lat_deg, lon=fix.lon_deg, heading_rad=heading, speed_mps=tracker.speed_mps
            )
        return bare

    def _guide(self, here: Guidance, *, was_there: bool) -> Guidance:
        if self.look_ahead is None or self._spot is None or here.lat is None or here.lon is None:
            return here
        goal = self._network.locate(2 * self._spot.road, self._spot.along_m)
        there = replace(here, remaining_m=0.0, remaining_s=0.0, arrived=True)
        off_goal_m = float(apart_m(here.lat, here.lon, *goal))
        if was_there and off_goal_m < _OVERSHOT_M:
            return there
        self.look_ahead.now_s = here.race_time_s or 0.0
        stop = self._tracker.stop or self._way_back(here.lat, here.lon, self.look_ahead)
        if stop is None or (way := self.look_ahead.way(stop)) is None:
            self.plan = None
            return here
        before = self.plan
        plan = self.plan = before if before and before.covers(way) else Plan(self._network, way)
        start = turned_round(self._network, stop) if way.turns_back else stop
        plan.at_m = float(plan.trace.distance_m[-len(way.edges) - 1]) + start.along_m
        self.look_ahead.prepare(stop.edge)
        remaining_m = float(plan.trace.distance_m[-1]) - plan.at_m
        passed = before and before.trace.distance_m[-1] - before.at_m < _OVERSHOT_M and plan is not before
        if (
            here.state != State.RECKONING
            and (remaining_m < _ARRIVED_M or passed)
            and off_goal_m < _OVERSHOT_M
        ):
            return there
        actions = plan.actions.ahead(plan.at_m, 0.0 if way.turns_back else self._tracker.speed_mps)
        if way.turns_back:
            actions = (TURN_BACK, *(action for action in actions if action.speed_mps is None))
        if way.wait:
            actions = with_a_wait(
                actions, Action("wait", max(remaining_m - way.wait.to_go_m, 0.0), way.wait.text)
            )
        rerouted = before is not None and plan is not before and not before.lies_just_ahead(way, remaining_m)
        return replace(
            here, remaining_m=remaining_m, remaining_s=way.time_s, rerouted=rerouted, actions=actions
        )

    def _way_back(self, lat: float, lon: float, look_ahead: LookAhead) -> Stop | None:
        """For a car off the roads, the nearest spot on them, facing the better way."""
        snapped = snap(self.roadmap.prepared, Place("", "", lat, lon), Mode.CAR)
        if snapped is None:
            return None
        drawn = Stop(2 * snapped[0].road, snapped[0].along_m)
        ways = {stop: look_ahead.way(stop) for stop in (drawn, turned_round(self._network, drawn))}
        times_s = {stop: way.time_s for stop, way in ways.items() if way and not way.turns_back}
        return min(times_s, key=times_s.__getitem__, default=None)

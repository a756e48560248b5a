"""Where on the roads a car is, fix by fix, and by dead reckoning when there is none.

A few guesses are kept alive, each with a cost: the negative log-likelihood of the best way to have got there.
That is the hidden Markov model of Newson and Krumm (2009), with no waiting for later fixes.
"""

import math
from collections import deque
from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

import numpy as np

from peloton.base.geometry import apart_m
from peloton.formats.tracks.nmea import Fix
from peloton.maps.cache import PreparedMap
from peloton.maps.modes import Mode
from peloton.maps.network import Network
from peloton.maps.planner import Stop

# All of these are estimates, tried on simulated drives with 4 to 10 m of noise.
_REACH_M, _SCATTER_M, _MOST_GUESSES = 50.0, 7.0, 8
_SLACK_M, _SLACK_SHARE = 5.0, 0.2  # a step that is this much too long or short costs 1
_ACROSS, _WRONG_WAY, _UNDERGROUND = 5.0, 3.0, 1.0  # for each fix
_U_TURN, _JUMP, _STRAY_FIX = 7.0, 14.0, 8.0
_DOUBT = 2.0  # by which a guess off the route must beat one on it, to be believed
_MOST_STRAY_FIXES = 3  # in a row; after that they are believed
_STANDING_MPS, _STEERING_MPS, _FASTEST_MPS = 0.5, 2.0, 70.0  # a heading means nothing below the second
_SPEED_FIXES = 6  # over which to measure the speed, for a receiver that gives none
_STEADY_FIXES = 3  # whose mean speed dead reckoning keeps
_BLIND_S, _PORTAL_S = 120.0, 8.0  # of dead reckoning in the open; after a loss, in which a tunnel explains it
_LESSER_ROAD_DEG = 10.0  # a driver would as soon turn this much as take a road of the next lesser kind


class State(Enum):
    """How well the car's position is known."""

    WAITING = "waiting for a fix"
    ON_ROAD = "on the road"
    OFF_ROAD = "off the mapped roads"
    RECKONING = "no fix: dead reckoning"
    LOST = "no fix for too long: position unknown"


class Intent(NamedTuple):
    """What the driver is thought to be doing: the edge after each, and where he will stop."""

    after: Mapping[int, int]
    goal: Stop | None


def turned_round(network: Network, stop: Stop) -> Stop:
    """The same spot, facing the other way."""
    return Stop(stop.edge ^ 1, float(network.length_m[stop.edge]) - stop.along_m)


def edges_ahead(network: Network, stop: Stop, within_m: float) -> dict[int, float]:
    """The metres from a stop to the start of its own edge and of each that a car could soon get into."""
    starts_m, waiting = {stop.edge: -stop.along_m}, [stop.edge]
    for edge in waiting:
        if (end_m := starts_m[edge] + float(network.length_m[edge])) <= within_m:
            for after in network.leaving(network.head[edge]).tolist():
                driven = (network.modes[after] | network.modes[after ^ 1]) & int(Mode.CAR)
                if driven and after != edge ^ 1 and end_m < starts_m.get(after, math.inf):
                    starts_m[after] = end_m
                    waiting.append(after)
    return starts_m


class Tracker:
    """Follows a car along the roads. `fix` is the last that had a position."""

    def __init__(self, prepared: PreparedMap) -> None:
        self._network, self._index = prepared.network, prepared.index
        self.state, self.speed_mps = State.WAITING, 0.0
        self.fix: Fix | None = None
        self.without_fix_s = 0.0
        self._guesses: dict[Stop, float] = {}  # the best first
        self._recent: deque[Fix] = deque(maxlen=_SPEED_FIXES)
        self._reckoned_m, self._blind_s, self._strays = 0.0, 0.0, 0

    @property
    def stop(self) -> Stop | None:
        """The best guess at where the car is, or None off the roads."""
        return next(iter(self._guesses), None)

    def take(self, fix: Fix, elapsed_s: float, intent: Intent) -> None:
        """Update the guesses from a fix, or by dead reckoning if it is lost."""
        if not fix.lost:
            self._match(fix, elapsed_s, intent)
        elif self.state != State.WAITING:
            self._reckon(elapsed_s, intent)

    def _reckon(self, elapsed_s: float, intent: Intent) -> None:
        """At the last speed, for as long as a tunnel lasts, and for a while outside one."""
        if told_mps := [fix.speed_mps for fix in self._recent if 0 <= fix.speed_mps <= _FASTEST_MPS]:
            self.speed_mps = float(np.mean(told_mps[-_STEADY_FIXES:]))
        self._recent.clear()
        self.without_fix_s += elapsed_s
        stop = self.stop
        underground = (
            stop and self.speed_mps > _STEERING_MPS and self._network.roads["tunnel"][stop.edge // 2]
        )
        self._blind_s = elapsed_s + (0.0 if underground else self._blind_s)
        if stop is None or self._blind_s > _BLIND_S:
            self.state, self._guesses = State.LOST, {}
        else:
            self.state, travel_m = State.RECKONING, self.speed_mps * elapsed_s
            self._guesses = {self._driven_on(stop, travel_m, intent): 0.0}
            self._reckoned_m += travel_m

    def _match(self, fix: Fix, elapsed_s: float, intent: Intent) -> None:
        before_mps, self.speed_mps = self.speed_mps, self._speed_mps(fix)
        travel_m = min(elapsed_s, _BLIND_S) * (before_mps + self.speed_mps) / 2
        seen, stop, followed = self._candidates(fix), self.stop, self.state == State.ON_ROAD
        self.fix, self.without_fix_s, self._blind_s = fix, 0.0, 0.0
        standing = followed and self.speed_mps < _STANDING_MPS
        if (
            standing
            and stop
            and apart_m(*self._network.locate(*stop), fix.lat_deg, fix.lon_deg) < _REACH_M / 2
        ):
            return  # the fixes of a car that stands wander, and it does not
        moves = self._moves(list(seen), travel_m)
        costs = {candidate: cost + moves[candidate] for candidate, cost in seen.items()}
        self._strays = 0 if min(costs.values(), default=math.inf) < _STRAY_FIX else self._strays + 1
        if followed and stop and 0 < self._strays <= _MOST_STRAY_FIXES:
            costs[self._driven_on(stop, travel_m, intent)] = _STRAY_FIX
        best = sorted(costs, key=lambda one: costs[one] + _DOUBT * (one.edge not in intent.after))
        best = best[:_MOST_GUESSES]
        self._guesses, self._reckoned_m = {guess: costs[guess] - costs[best[0]] for guess in best}, 0.0
        self.state = State.ON_ROAD if best else State.OFF_ROAD

    def _speed_mps(self, fix: Fix) -> float:
        self._recent.append(fix)
        if 0 <= fix.speed_mps <= _FASTEST_MPS:
            return fix.speed_mps
        first = self._recent[0]
        if fix.time_s <= first.time_s:
            return self.speed_mps
        moved_m = float(apart_m(first.lat_deg, first.lon_deg, fix.lat_deg, fix.lon_deg))
        return min(moved_m / (fix.time_s - first.time_s), _FASTEST_MPS)

    def _candidates(self, fix: Fix) -> dict[Stop, float]:
        """The spots near a fix, either way round, and how ill each fits it."""
        network, near = self._network, self._index.near(fix.lat_deg, fix.lon_deg, _REACH_M, every_pass=True)
        driven = np.flatnonzero((network.roads["modes"][near.road] & Mode.CAR).any(axis=1))[:_MOST_GUESSES]
        road, ahead_m = near.road[driven], near.along_m[driven]
        edges = np.append(2 * road, 2 * road + 1)
        along_m = np.append(ahead_m, network.length_m[2 * road] - ahead_m).clip(0, network.length_m[edges])
        cost = np.tile(0.5 * (near.off_m[driven] / _SCATTER_M) ** 2, 2)
        cost += _WRONG_WAY * (network.modes[edges] & Mode.CAR == 0)
        cost += _UNDERGROUND * network.roads["tunnel"][edges // 2]
        if self.speed_mps > _STEERING_MPS and math.isfinite(fix.heading_rad):
            heading_rad = network.heading_rad(edges, along_m - _SCATTER_M, along_m + _SCATTER_M)
            cost += _ACROSS * (1 - np.cos(heading_rad - fix.heading_rad))
        return dict(zip(map(Stop, edges.tolist(), along_m.tolist()), cost.tolist(), strict=True))

    def _moves(self, candidates: list[Stop], travel_m: float) -> dict[Stop, float]:
        """The least cost of getting to each from a guess."""
        least = dict.fromkeys(candidates, _JUMP if self._guesses else 0.0)
        slack_m = _SLACK_M + _SLACK_SHARE * (travel_m + self._reckoned_m)
        for guess, so_far in self._guesses.items():
            starts_m = edges_ahead(self._network, guess, travel_m + min(4 * slack_m, 20 * _REACH_M))
            for candidate in candidates:
                if candidate.edge in starts_m:
                    cost = abs(starts_m[candidate.edge] + candidate.along_m - travel_m) / slack_m
                elif candidate.edge == guess.edge ^ 1:
                    back_m = abs(candidate.along_m - turned_round(self._network, guess).along_m)
                    cost = _U_TURN + max(back_m - travel_m, 0) / slack_m
                else:
                    continue
                least[candidate] = min(least[candidate], so_far + cost)
        return least

    def _driven_on(self, stop: Stop, travel_m: float, intent: Intent) -> Stop:
        """Never past the goal, nor a dead end."""
        edge, from_m, to_m = stop.edge, stop.along_m, stop.along_m + travel_m
        while True:
            if intent.goal and intent.goal.edge == edge and from_m <= intent.goal.along_m <= to_m:
                return intent.goal
            length_m = float(self._network.length_m[edge])
            if to_m <= length_m or (after := self._way_on(edge, intent)) is None:
                return Stop(edge, min(to_m, length_m))
            edge, from_m, to_m = after, 0.0, to_m - max(length_m, 1.0)

    def _way_on(self, edge: int, intent: Intent) -> int | None:
        """A tunnel if the fix has just gone; else the route; else the straightest and greatest road."""
        network = self._network
        ways = network.leaving(network.head[edge])
        ways = ways[(network.modes[ways] & Mode.CAR > 0) & (ways != edge ^ 1)]
        tunnels = network.roads["tunnel"][ways // 2]
        if 0 < self.without_fix_s <= _PORTAL_S and tunnels.any():
            ways = ways[tunnels]
        if intent.after.get(edge) in ways.tolist():
            return intent.after[edge]
        lesser_deg = _LESSER_ROAD_DEG * network.roads["kind"][ways // 2]
        turn_deg = np.abs(network.turn_deg(np.full_like(ways, edge), ways))
        return int(ways[np.argmin(turn_deg + lesser_deg)]) if len(ways) else None

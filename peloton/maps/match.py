"""Which roads a recorded track followed.

The likeliest chain of spots, where a spot is likely if it is near its fix, and a step is likely if the roads
between are no longer than the track (Newson and Krumm 2009). Being off the map is one more kind of spot.
"""

from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.geometry import along_m
from peloton.maps.cache import PreparedMap
from peloton.maps.modes import Mode
from peloton.maps.planner import Planner, Stop
from peloton.maps.trace import Trace
from peloton.routing.graph import Indices, indices

_SPACING_M = 40.0  # fixes closer than this say no more than one does
_REACH_M, _MOST_ROADS = 60.0, 6  # looked at round each fix
_SCATTER_M = 10.0  # of a fix about its road
_SLACK_M, _SLACK_SHARE = 10.0, 0.3  # a step that is this much too long is as unlikely as one unit below
_OFF_MAP, _LEAVING_MAP = 6.0, 10.0  # for each fix, and for each change; these are negative log-likelihoods
_LESSER_ROAD = 0.2  # for each fix and unit of race factor, which tells a road from its pavement
_DEARER_SHARE = 0.04  # of a road's length, for each unit of race factor
_UNLAWFUL_SHARE = 0.15  # a race may go against a one-way street, but most tracks do not
_U_TURN_M = 60.0


@dataclass(frozen=True, eq=False)
class Match:
    """A stretch of track that is on the map. Its point `fixes[i]` is `distance_m[i]` along the trace."""

    trace: Trace
    fixes: Indices
    distance_m: Floats


@dataclass(frozen=True, eq=False)
class _Candidates:
    edges: Indices
    along_m: Floats
    cost: Floats


def match_track(prepared: PreparedMap, lat_deg: Floats, lon_deg: Floats) -> list[Match]:
    """Find the stretches of a track that are on the map, in order. Between them it follows no road."""
    network, track_m = prepared.network, along_m(lat_deg, lon_deg)
    fixes = _spaced(track_m)
    unsuited = network.usual("race_factor") - 1
    candidates = [_candidates(prepared, unsuited, lat_deg[fix], lon_deg[fix]) for fix in fixes]
    unlawful = network.modes & (Mode.CAR | Mode.BIKE) == 0
    dearness = 1 + _DEARER_SHARE * np.repeat(unsuited, 2) + _UNLAWFUL_SHARE * unlawful
    planner = Planner(prepared, network.length_m * dearness, _U_TURN_M * (network.turns["deg"] == 180))
    chosen = _likeliest(planner, candidates, np.diff(track_m[fixes]))
    matches = []
    for on_map, steps in groupby(range(len(fixes)), key=lambda at: chosen[at] is not None):
        if on_map and len(run := list(steps)) > 1:
            legs = [_leg(planner, *pair) for pair in pairwise(filter(None, chosen[run[0] : run[-1] + 1]))]
            distance_m = np.cumsum([0.0, *(leg.length_m.sum() for leg in legs)])
            matches.append(Match(Trace.joined(legs), fixes[run], distance_m))
    return matches


def _spaced(track_m: Floats) -> Indices:
    fixes = [0]
    while (ahead_m := track_m[fixes[-1]] + _SPACING_M) < track_m[-1] - _SPACING_M / 2:
        fixes.append(int(np.searchsorted(track_m, ahead_m)))
    return np.unique(indices([*fixes, len(track_m) - 1]))


def _candidates(prepared: PreparedMap, unsuited: Floats, lat_deg: float, lon_deg: float) -> _Candidates:
    near = prepared.index.near(lat_deg, lon_deg, _REACH_M, every_pass=True)
    cost = 0.5 * (near.off_m / _SCATTER_M) ** 2 + _LESSER_ROAD * unsuited[near.road]
    best = np.argsort(cost, kind="stable")[:_MOST_ROADS]
    edges, ahead_m = 2 * near.road[best], near.along_m[best]
    back_m = prepared.network.length_m[edges] - ahead_m
    return _Candidates(np.append(edges, edges + 1), np.append(ahead_m, back_m), np.tile(cost[best], 2))


def _likeliest(planner: Planner, candidates: list[_Candidates], steps_m: Floats) -> list[Stop | None]:
    """Viterbi's algorithm. The last state of each fix is off the map."""
    cost, came_from = np.append(candidates[0].cost, _OFF_MAP), []
    for (before, after), step_m in zip(pairwise(candidates), steps_m, strict=True):
        moves = np.full((len(cost), len(after.cost) + 1), _LEAVING_MAP)
        longer_m = _costs_between(planner, before, after) - step_m
        moves[:-1, :-1], moves[-1, -1] = np.maximum(longer_m, 0) / (_SLACK_M + _SLACK_SHARE * step_m), 0
        moves += cost[:, None]
        came_from.append(moves.argmin(axis=0))
        cost = moves.min(axis=0) + np.append(after.cost, _OFF_MAP)
    states = [cost.argmin()]
    for choices in reversed(came_from):
        states.append(choices[states[-1]])
    return [
        Stop(int(near.edges[state]), float(near.along_m[state])) if state < len(near.edges) else None
        for near, state in zip(candidates, reversed(states), strict=True)
    ]


def _costs_between(planner: Planner, before: _Candidates, after: _Candidates) -> Floats:
    edge, goal = np.broadcast_arrays(before.edges[:, None], after.edges)
    left, goal_left = (
        planner.edge_cost[near.edges] * (1 - near.along_m / planner.network.length_m[near.edges])
        for near in (before, after)
    )
    cost = (
        left[:, None]
        + planner.router.next_hops(edge.ravel(), goal.ravel())[0].reshape(edge.shape)
        - goal_left
    )
    behind = (edge == goal) & (cost < 0)
    ring = planner.network.tail[edge] == planner.network.head[edge]
    cost[behind] += np.where(ring, planner.edge_cost[edge], np.inf)[behind]
    turned_m = np.abs(planner.edge_cost[goal] - goal_left - left[:, None]) + _U_TURN_M
    return np.asarray(np.where(goal == edge ^ 1, turned_m, cost))


def _leg(planner: Planner, start: Stop, end: Stop) -> Trace:
    network = planner.network
    if end.edge == start.edge ^ 1:  # a dead turn, at the farther of the two spots
        length_m = network.length_m[end.edge]
        tip_m = max(start.along_m, length_m - end.along_m)
        starts_m, ends_m = np.array([[start.along_m, length_m - tip_m], [tip_m, end.along_m]])
        return Trace(indices([start.edge, end.edge]), starts_m, np.maximum(ends_m, starts_m))
    edges = [start.edge, *network.graph.head[planner.router.path(start.edge, end.edge)[1]]]
    round_a_ring = [end.edge] * (start.edge == end.edge and end.along_m < start.along_m)
    return Trace.along(network, indices(edges + round_a_ring), start.along_m, end.along_m)

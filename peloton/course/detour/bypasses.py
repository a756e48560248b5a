"""The search for ways round what blocks a course.

A way costs its length, weighted by how ill its roads suit a race, and the length of course that it
gives up. One search from every junction before the block to every junction after it finds the cheapest.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import NoAnswerError
from peloton.course.detour.closures import Block, ClosedRoad
from peloton.course.footprint import Footprint
from peloton.maps.costs import cost_of_turning, danger_factor
from peloton.maps.modes import Mode
from peloton.maps.planner import Planner
from peloton.maps.roadmap import RoadMap
from peloton.physics.surface import Surface
from peloton.routing.graph import Indices, indices

# All estimates of what an organiser would trade
_GIVEN_UP_FACTOR = 0.9  # under 1, or a way would double back to save a stretch of the course
_MOST_GIVEN_UP_FRAC = 0.5
_ROUGH_FACTOR, _WRONG_WAY_FACTOR = 3.0, 3.0
_TWO_WAY_FACTOR = 3.0
_TAKEN_FACTOR, _ROUNDS = 2.5, 10  # each way that is found makes its roads dearer for the next search
_MOST_SHARED_FRAC = 0.6


class Bypass(NamedTuple):
    """One way round a block: along `edges`, from one piece of the course's footprint to a later one."""

    block: Block
    leaves: int
    rejoins: int
    edges: Indices


def ways_round(
    roadmap: RoadMap,
    under: Footprint,
    closures: Sequence[ClosedRoad],
    blocks: list[Block],
    least_width_m: float,
) -> Iterator[list[Bypass]]:
    """Ways round all of the blocks: the best, and then others that differ from it and from one another."""
    network = roadmap.network
    turn_deg = network.turns["deg"]
    turn_cost = np.where(turn_deg == 180, np.inf, cost_of_turning(Mode.BIKE, "race", turn_deg))
    planner = Planner(roadmap.prepared, _edge_costs(roadmap, under, closures, least_width_m), turn_cost)
    offered: list[Indices] = []
    for _ in range(_ROUNDS):
        try:
            bypasses = _round_all(planner, under, blocks, least_width_m)
        except NoAnswerError:
            if not offered:
                raise
            return  # the next best gives up too much
        edges = np.unique(np.concatenate([bypass.edges for bypass in bypasses]))
        length_m = network.length_m[edges]
        if all(
            length_m[np.isin(edges, other)].sum() < _MOST_SHARED_FRAC * length_m.sum() for other in offered
        ):
            offered.append(edges)
            yield bypasses
        if not len(edges):
            return
        planner.set_costs(edges, planner.edge_cost[edges] * _TAKEN_FACTOR)


def _edge_costs(
    roadmap: RoadMap, under: Footprint, closures: Sequence[ClosedRoad], least_width_m: float
) -> Floats:
    """A new road must take road bicycles and the convoy. It may be one-way, since it will be closed."""
    network, raced = roadmap.network, under.trace.edges
    roads, both = network.roads, Mode.BIKE | Mode.CAR
    fit = ((roads["modes"][:, 0] | roads["modes"][:, 1]) & both == both) & (roads["width_m"] >= least_width_m)
    fit &= ~(roads["pushed"] & Mode.BIKE).all(axis=1)
    factor = np.where(fit & (roads["surface"] != Surface.GRAVEL), network.usual("race_factor"), np.inf)
    factor *= np.where(roads["surface"] == Surface.ASPHALT, 1.0, _ROUGH_FACTOR)
    factor *= danger_factor(network)
    by_edge = np.repeat(factor, 2) * np.where(network.modes & Mode.CAR, 1.0, _WRONG_WAY_FACTOR)
    by_edge[raced ^ 1] = np.inf
    by_edge[raced] = np.where(np.isin(raced, raced ^ 1), _TWO_WAY_FACTOR, 1.0)
    by_edge.reshape(-1, 2)[[road for closure in closures for road, _, _ in closure.spans]] = np.inf
    return np.asarray(by_edge * np.maximum(network.length_m, 0.01))


def _round_all(planner: Planner, under: Footprint, blocks: list[Block], least_width_m: float) -> list[Bypass]:
    """A block that cannot be passed from where the last bypass ends is taken together with that one."""
    bypasses: list[Bypass] = []
    for block in blocks:
        if bypasses and block.first < bypasses[-1].rejoins:
            if block.last < bypasses[-1].rejoins:
                continue
            block = _joined(bypasses.pop().block, block)
        joined = block
        while not (found := _round(planner, under, blocks, joined, bypasses[-1].rejoins if bypasses else 0)):
            if not bypasses or under.trace.edges[bypasses[-1].block.first] == under.trace.edges[block.first]:
                raise NoAnswerError(
                    f"no way round {block.closure.name}: {_why_not(under, block, least_width_m)}"
                )
            joined = _joined(bypasses.pop().block, joined)
        bypasses.append(found)
    return bypasses


def _joined(block: Block, later: Block) -> Block:
    return block._replace(last=max(block.last, later.last), to_m=max(block.to_m, later.to_m))


def _why_not(under: Footprint, block: Block, least_width_m: float) -> str:
    if block.first == 0 or block.last == len(under.from_m) - 1:
        return f"no junction lies between it and the {'start' if block.first == 0 else 'finish'}"
    return (
        f"no paved road for bicycles and cars, {least_width_m:g} m wide, leads round "
        f"km {block.from_m / 1000:.1f} without meeting the race head-on or giving up over half of the "
        "course; try a smaller --width, or build a new course through other places"
    )


def _round(
    planner: Planner, under: Footprint, blocks: list[Block], block: Block, since: int
) -> Bypass | None:
    """The best bypass that leaves from piece `since` or later. It never spans a whole lap."""
    network, trace = planner.network, under.trace
    pieces = np.arange(len(trace.edges))
    again = np.flatnonzero(trace.edges == trace.edges[block.first])
    within = (pieces > again[again < block.first].max(initial=since - 1)) & (pieces >= since)
    within &= pieces < again[again > block.last].min(initial=len(pieces))
    for other in blocks:
        within[other.first : other.last + 1] = False
    before = pieces < block.first
    given_up_m = np.where(before, block.from_m - under.to_m, under.from_m - block.to_m).clip(0)
    within &= np.where(before, trace.end_m > network.length_m[trace.edges] - 0.5, trace.start_m < 0.5)
    within &= (before | (pieces > block.last)) & (given_up_m < _MOST_GIVEN_UP_FRAC * under.to_m[-1])
    nearest_first = pieces[within][np.argsort(given_up_m[within], kind="stable")]
    ends = nearest_first[np.unique(trace.edges[nearest_first], return_index=True)[1]]

    exits, entries = (
        {int(trace.edges[piece]): int(piece) for piece in ends[before[ends]]},
        ends[~before[ends]],
    )
    turns, entered = network.graph.arcs_into(trace.edges[entries])
    costs = planner.turn_cost[turns] + _GIVEN_UP_FACTOR * given_up_m[entries[entered]]
    ways_in = zip(costs.tolist(), network.graph.tail[turns].tolist(), entries[entered].tolist(), strict=True)
    last_edges = {edge: (cost, piece) for cost, edge, piece in sorted(ways_in, reverse=True) if cost < np.inf}
    if not (exits and last_edges):
        return None
    cost, path, last = planner.router.path_among(
        {edge: _GIVEN_UP_FACTOR * given_up_m[piece] for edge, piece in exits.items()},
        {edge: cost for edge, (cost, _) in last_edges.items()},
    )
    if cost == np.inf:
        return None
    edges = indices(np.append(network.graph.tail[path], last))
    leaves, rejoins = exits[edges[0]], last_edges[last][1]
    too_much = under.from_m[rejoins] - under.to_m[leaves] > _MOST_GIVEN_UP_FRAC * under.to_m[-1]
    return None if too_much else Bypass(block, leaves, rejoins, edges[1:])

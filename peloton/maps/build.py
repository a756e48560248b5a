"""A network from the ways of a map: cut at junctions, and joined by the turns that the rules allow."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, Ints
from peloton.base.errors import InputError
from peloton.base.geometry import steps_m
from peloton.formats.geo.osm import Extract
from peloton.maps.barriers import with_barriers
from peloton.maps.network import ROAD, ROAD_GAP_M, STEP_M, TURN, Network, Records
from peloton.maps.restrictions import ban_turns
from peloton.maps.tags import road_name, road_traits
from peloton.routing.graph import Indices, grouped, indices, ranges

_LEAST_STEP_M = 0.01  # so that no road is free, and no next hop can circle
_MOST_PARTS = 200  # of one straight; only a stray node makes a longer one
_MOST_AT_A_JUNCTION = 64  # roads; the turns between them grow as their square


def build_network(extract: Extract) -> Network:
    """Cut an extract's ways into roads at their junctions, and join them by turns."""
    names = {"": 0}
    ways = [(way, traits) for way in extract.ways if (traits := road_traits(way.tags))]
    ways = with_barriers(ways, extract.barriers, extract.level_crossings)
    rows = [
        (*traits, 0, 0, way.id, names.setdefault(road_name(way.tags), len(names))) for way, traits in ways
    ]
    nodes = np.concatenate([np.empty(0, np.int64), *(way.nodes for way, _ in ways)])
    lat_deg = np.concatenate([[], *(way.lat_deg for way, _ in ways)])
    lon_deg = np.concatenate([[], *(way.lon_deg for way, _ in ways)])
    way_of_point = np.repeat(np.arange(len(ways)), [len(way.nodes) for way, _ in ways])

    _, node, uses = np.unique(nodes, return_inverse=True, return_counts=True)
    at_end = (np.diff(way_of_point, prepend=-1) != 0) | (np.diff(way_of_point, append=-1) != 0)
    cuts = np.flatnonzero(at_end | (uses[node] > 1))
    within = way_of_point[cuts[:-1]] == way_of_point[cuts[1:]]
    starts, stops = cuts[:-1][within], cuts[1:][within]
    roads = np.array(rows, dtype=ROAD)[way_of_point[starts]]
    ends = np.column_stack([nodes[starts], nodes[stops]])
    network, junction_ids = join_roads(roads, ends, tuple(names), lat_deg, lon_deg, starts, stops)
    if ways:
        ban_turns(network, junction_ids, extract.restrictions)
    return network


def join_roads(
    roads: Records,
    ends: NDArray[np.int64],
    names: tuple[str, ...],
    lat_deg: Floats,
    lon_deg: Floats,
    starts: Ints,
    stops: Ints,
) -> tuple[Network, NDArray[np.int64]]:
    """Make a network, with no turn banned, of roads that meet where their two `ends` have the same id.

    Road `r` has the points from `starts[r]` to `stops[r]`. Also returns the id of each junction.
    """
    road_of_point, lat_deg, lon_deg = _points(lat_deg, lon_deg, starts, stops)
    first_point = indices(np.searchsorted(road_of_point, np.arange(len(roads) + 1)))
    step_m = np.where(
        np.diff(road_of_point), ROAD_GAP_M, np.maximum(steps_m(lat_deg, lon_deg), _LEAST_STEP_M)
    )
    position_m = np.append(0.0, np.cumsum(step_m))[: len(lat_deg)]
    junction_ids, roads["junctions"] = np.unique(ends, return_inverse=True)
    roads["length_m"] = position_m[first_point[1:] - 1] - position_m[first_point[:-1]]
    network = Network(roads, np.empty(0, TURN), names, first_point, lat_deg, lon_deg, position_m)
    return replace(network, turns=_turns(network, junction_ids)), junction_ids


def _points(lat_deg: Floats, lon_deg: Floats, starts: Ints, stops: Ints) -> tuple[Indices, Floats, Floats]:
    """Each point's road and position. A long straight gets points of its own, to carry its heights."""
    drawn, road = ranges(starts, stops + 1)
    east_deg = (np.diff(lon_deg[drawn], append=0) + 180) % 360 - 180
    north_deg = np.diff(lat_deg[drawn], append=0)
    parts, straight = np.ones(len(drawn), int), np.flatnonzero(np.diff(road) == 0)
    parts[straight] = np.ceil(steps_m(lat_deg[drawn], lon_deg[drawn])[straight] / STEP_M).clip(1, _MOST_PARTS)
    part, at = ranges(np.zeros_like(parts), parts)
    share = part / parts[at]
    return road[at], lat_deg[drawn[at]] + share * north_deg[at], lon_deg[drawn[at]] + share * east_deg[at]


def _turns(network: Network, junction_ids: NDArray[np.int64]) -> Records:
    """Every turn, by rising `before`: also the U-turns, and those against a one-way street."""
    first, leaving = grouped(network.tail, len(junction_ids))
    if (crowd := np.diff(first)).max(initial=0) > _MOST_AT_A_JUNCTION:
        node = junction_ids[crowd.argmax()]
        raise InputError(f"node {node} joins over {_MOST_AT_A_JUNCTION} roads; remove the ways that repeat")
    places, before = ranges(first[network.head], first[network.head + 1])
    turns = np.zeros(len(places), TURN)
    turns["before"], turns["after"] = before, leaving[places]
    turns["deg"] = network.turn_deg(before, leaving[places]) if len(turns) else 0
    return turns

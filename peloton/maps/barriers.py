"""Bollards, gates, fences and level crossings. Each becomes a step of road, shut to those whom it stops."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count, pairwise

import numpy as np

from peloton.base.geometry import along_m
from peloton.formats.geo.osm import Way
from peloton.maps.access import stopped_by_barrier
from peloton.maps.modes import NOBODY, Mode
from peloton.maps.tags import Traits

_REACH_M = 1.0  # of a barrier along the road, on either side
_FIRST_NEW_NODE = -(2**62)  # far below the ids that editors give


def with_barriers(
    ways: list[tuple[Way, Traits]], barriers: dict[int, dict[str, str]], level_crossings: set[int]
) -> list[tuple[Way, Traits]]:
    """The ways, cut into parts round level crossings and the nodes that stop somebody.

    `barriers` has the tags of nodes.
    """
    stopping = {node: modes for node, tags in barriers.items() if (modes := stopped_by_barrier(tags))}
    arms: dict[int, list[tuple[int, int]]] = defaultdict(list)  # by node: a way, and the place in it
    stopped: dict[int, dict[int, Mode]] = defaultdict(dict)  # by way and place
    for number, (way, _) in enumerate(ways if stopping or level_crossings else ()):
        for at, node in enumerate(way.nodes.tolist()):
            if node in level_crossings:
                stopped[number][at] = NOBODY
            if node in stopping:
                arms[node] += [(number, at)] * (1 + (0 < at < len(way.nodes) - 1))
    for node, meeting in arms.items():
        for mode in stopping[node]:
            kinds = [(arm, ways[arm[0]][1].kind) for arm in meeting if ways[arm[0]][1].admits(mode)]
            for number, at in _barred(kinds):
                stopped[number][at] = stopped[number].get(at, NOBODY) | mode
    new_nodes = count(_FIRST_NEW_NODE)
    return [
        part
        for number, whole in enumerate(ways)
        for part in (
            _parts(*whole, stopped[number], level_crossings, new_nodes) if number in stopped else [whole]
        )
    ]


def _barred(kinds: list[tuple[tuple[int, int], int]]) -> list[tuple[int, int]]:
    """A barrier that is drawn on a junction is meant for the side road, if a greater road runs through."""
    main = min((kind for _, kind in kinds), default=0)
    lesser = [arm for arm, kind in kinds if kind > main]
    return lesser if lesser and len(kinds) - len(lesser) > 1 else [arm for arm, _ in kinds]


def _parts(
    way: Way, traits: Traits, stopped: dict[int, Mode], level_crossings: set[int], new_nodes: Iterator[int]
) -> Iterator[tuple[Way, Traits]]:
    """Places count the way's nodes, and a cut lies at a fraction between two."""
    own = np.arange(len(way.nodes))
    share = _REACH_M / np.maximum(np.diff(along_m(way.lat_deg, way.lon_deg)), 3 * _REACH_M)
    cuts = [at - share[at - 1] for at in stopped if at > 0] + [
        at + share[at] for at in stopped if at < own[-1]
    ]
    places = np.append(own, cuts)
    order = np.argsort(places)
    places, nodes = places[order], np.append(way.nodes, [next(new_nodes) for _ in cuts])[order]
    lat_deg, lon_deg = (np.interp(places, own, axis) for axis in (way.lat_deg, way.lon_deg))
    for first, last in pairwise([0, *np.flatnonzero(order > own[-1]).tolist(), len(places) - 1]):
        part = slice(first, last + 1)
        shut = next((stopped[at] for at in order[part].tolist() if at in stopped), NOBODY)
        left = traits._replace(
            modes=[modes & ~shut for modes in traits.modes],
            level_crossing=not level_crossings.isdisjoint(nodes[part].tolist()),
        )
        yield Way(way.id, way.tags, nodes[part], lat_deg[part], lon_deg[part]), left

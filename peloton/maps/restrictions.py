"""Turn restrictions, as bans on the turns of a network."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from peloton.formats.geo.osm import Restriction
from peloton.maps.modes import Mode
from peloton.maps.network import Network
from peloton.maps.tags import restricted_modes
from peloton.routing.graph import Indices, indices

_MOST_VIA_ROADS = 20


def ban_turns(network: Network, junction_ids: NDArray[np.int64], restrictions: list[Restriction]) -> None:
    """Mark the turns that a map's restrictions forbid.

    Writes `network.turns`, which are by rising `before`. `junction_ids` are the nodes of the junctions.
    """
    bans = _Bans(network)
    junction_of_id = dict(zip(junction_ids.tolist(), range(len(junction_ids)), strict=True))
    for restriction in sorted(restrictions, key=lambda one: bool(one.via_ways)):
        for rule, modes in restricted_modes(restriction.tags).items():
            for edge in bans.edges_of(restriction.from_ways):
                if restriction.via_ways:
                    for path in bans.paths([edge], restriction):
                        for mode in modes:
                            bans.across(path, rule, mode)
                elif network.head[edge] == junction_of_id.get(restriction.node):
                    bans.at_node(edge, restriction, rule, modes)


class _Bans:
    def __init__(self, network: Network) -> None:
        self._network, self._turns = network, network.turns
        self._way = np.repeat(network.roads["way"], 2)
        self._by_way = np.argsort(self._way, kind="stable")
        self._sorted_ways = self._way[self._by_way]

    def edges_of(self, ways: tuple[int, ...]) -> Iterator[int]:
        for way in ways:
            yield from self._by_way[slice(*self._sorted_ways.searchsorted([way, way + 1]))].tolist()

    def at_node(self, edge: int, restriction: Restriction, rule: str, modes: Mode) -> None:
        turns = self._out_of(edge)
        after = self._turns["after"][turns]
        named = np.isin(self._way[after], restriction.to_ways)
        if restriction.from_ways == restriction.to_ways:  # the way runs through the node, or doubles back
            named &= (after == edge ^ 1) == rule.endswith("u_turn")
        if named.any():
            self._turns["banned"][turns[named == rule.startswith("no_")]] |= int(modes)

    def paths(self, path: list[int], restriction: Restriction) -> Iterator[list[int]]:
        """The edges from the start of `path`, along all of a restriction's via-ways, onto its last way."""
        while len(path) <= _MOST_VIA_ROADS:
            onward = self._turns["after"][self._out_of(path[-1])].tolist()
            onward = [edge for edge in onward if edge ^ 1 not in path and edge not in path]
            last = [edge for edge in onward if self._way[edge] in restriction.to_ways]
            if last and {*self._way[path].tolist()} >= {*restriction.via_ways}:
                yield from ([*path, edge] for edge in last)
                return
            via = [edge for edge in onward if self._way[edge] in restriction.via_ways]
            if not via:
                return
            if len(path) == 1:  # a via-way may run both ways from its first junction
                for edge in via[1:]:
                    yield from self.paths([*path, edge], restriction)
            path = [*path, via[0]]

    def across(self, path: list[int], rule: str, mode: Mode) -> None:
        """Ban the turns that only a driver on this path would take, since others may be lawful."""
        steps = [self._turn(before, after) for before, after in pairwise(path)]
        ways_in = [self._open(self._network.graph.arcs_into(indices(edge))[0], mode) for edge in path[1:-1]]
        ways_out = [self._open(self._out_of(edge), mode) for edge in path[1:-1]]
        unjoined = [turns <= {step} for turns, step in zip(ways_in, steps, strict=False)]
        if rule.startswith("only_"):
            for at, (edge, step) in enumerate(zip(path, steps, strict=False)):
                if all(unjoined[:at]):
                    turns = self._out_of(edge)
                    self._turns["banned"][turns[turns != step]] |= int(mode)
        elif all(unjoined):
            self._turns["banned"][steps[-1]] |= int(mode)
        elif all(turns <= {step} for turns, step in zip(ways_out, steps[1:], strict=True)):
            self._turns["banned"][steps[0]] |= int(mode)

    def _out_of(self, edge: int) -> Indices:
        return indices(np.arange(*self._network.graph.tail.searchsorted(indices([edge, edge + 1]))))

    def _turn(self, before: int, after: int) -> int:
        turns = self._out_of(before)
        return int(turns[self._turns["after"][turns] == after][0])

    def _open(self, turns: Indices, mode: Mode) -> set[int]:
        """Those that a mode may take, but for U-turns."""
        before, after, banned = (self._turns[column][turns] for column in ("before", "after", "banned"))
        allowed = self._network.modes[before] & self._network.modes[after] & ~banned & int(mode)
        return set(turns[(allowed > 0) & (after != before ^ 1)].tolist())

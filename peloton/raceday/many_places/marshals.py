"""The least road that links a set of posts: a minimum spanning tree of the road distances between them.

One search from all the posts at once gives each its district. The tree needs only the roads that cross from
one district to another (Mehlhorn 1988), so a thousand posts take no longer than two.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra, minimum_spanning_tree

from peloton.base.arrays import Floats
from peloton.maps.modes import Mode
from peloton.maps.roadmap import RoadMap
from peloton.maps.trace import Trace
from peloton.raceday.many_places.sites import Places, Site, find_sites
from peloton.routing.graph import Indices, indices

_NO_LENGTH_M = 1e-9  # scipy reads a weight of 0 as no road


@dataclass(frozen=True, eq=False)
class PostTree:
    """What `peloton.marshals` found.

    Attributes:
        road_m: The length of the tree. Road that several links share counts once.
        links: A row for each two posts that are linked: `from`, `to` and `distance_m`.
        posts: A row for each: `name`, `lat`, `lon` and `group`. All are in group 1, unless some are cut off.
        lines: The pieces of the tree, each with a row of latitude and longitude for each bend.
        notes: What was ignored or assumed.
    """

    road_m: float
    links: pd.DataFrame = field(repr=False)
    posts: pd.DataFrame = field(repr=False)
    lines: list[Floats] = field(repr=False)
    notes: tuple[str, ...]


class _Pieces(NamedTuple):
    """The open roads, cut at the posts. The nodes are the junctions and then the posts."""

    road: Indices
    from_m: Floats
    to_m: Floats
    ends: Indices  # two nodes each

    @property
    def length_m(self) -> Floats:
        return self.to_m - self.from_m


def marshals(roadmap: RoadMap, posts: Places, *, mode: str = "car") -> PostTree:
    """Link marshal posts by the least road. A one-way street links both ways.

    Args:
        roadmap: The roads, from `RoadMap.load`. Its closures are obeyed.
        posts: The posts: a list of names or positions, a mapping from labels to those, or a CSV or GPX file.
        mode: Whose roads to use: `car`, `bike` or `foot`.
    """
    network, asked = roadmap.network, Mode.parse(mode)
    sites, notes = find_sites(roadmap, posts, asked)
    junctions = int(network.tail.max()) + 1
    pieces = _cut(roadmap, asked, sites, junctions)
    roads, piece_between = _shortest(pieces.ends, pieces.length_m, junctions + len(sites))
    near_m, toward, nearest = dijkstra(
        roads, False, junctions + np.arange(len(sites)), return_predecessors=True, min_only=True
    )
    districts = nearest[pieces.ends] - junctions
    crossing = np.flatnonzero((districts >= 0).all(axis=1) & (districts[:, 0] != districts[:, 1]))
    across_m = near_m[pieces.ends[crossing]].sum(axis=1) + pieces.length_m[crossing]
    neighbours, crossing_between = _shortest(districts[crossing], across_m, len(sites))
    tree = minimum_spanning_tree(neighbours).tocoo()

    used = {
        int(crossing[crossing_between[low, high]])
        for low, high in np.sort(np.transpose(tree.coords)).tolist()
    }
    for node in pieces.ends[list(used)].ravel().tolist():
        while (nearer := int(toward[node])) >= 0:
            used.add(piece_between[min(node, nearer), max(node, nearer)])
            node = nearer
    names = np.array([site.name for site in sites], dtype=object)
    lat_deg, lon_deg = network.locate(*zip(*((2 * s.spot.road, s.spot.along_m) for s in sites), strict=True))
    groups = connected_components(tree, directed=False)[1] + 1
    traces = (Trace(2 * pieces.road[[at]], pieces.from_m[[at]], pieces.to_m[[at]]) for at in sorted(used))
    return PostTree(
        road_m=float(pieces.length_m[sorted(used)].sum()),
        links=pd.DataFrame(
            {"from": names[tree.row], "to": names[tree.col], "distance_m": tree.data.round(3)}
        ),
        posts=pd.DataFrame({"name": names, "lat": lat_deg, "lon": lon_deg, "group": groups}),
        lines=[np.column_stack(trace.line(network)[:2]) for trace in traces],
        notes=tuple(notes),
    )


def _cut(roadmap: RoadMap, mode: Mode, sites: list[Site], junctions: int) -> _Pieces:
    roads = roadmap.network.roads
    usable = np.flatnonzero((roads["modes"] & mode).any(axis=1))
    road = np.concatenate([usable, [site.spot.road for site in sites], usable])
    along_m = np.concatenate([0 * usable, [site.spot.along_m for site in sites], roads["length_m"][usable]])
    along_m = np.clip(along_m, 0, roads["length_m"][road])
    first, last = roads["junctions"][usable].T
    node = np.concatenate([first, junctions + np.arange(len(sites)), last])
    order = np.lexsort((along_m, road))
    before, after = (side[np.diff(road[order]) == 0] for side in (order[:-1], order[1:]))
    kept, cut_roads = np.ones(len(before), dtype=bool), road[before]
    for shut, spans_m in roadmap.shut_spans(mode, roadmap.closures).items():
        on = slice(*np.searchsorted(cut_roads, [shut, shut + 1]))
        for from_m, to_m in spans_m:
            kept[on] &= (along_m[after[on]] < from_m) | (to_m < along_m[before[on]])
    before, after = before[kept], after[kept]
    return _Pieces(indices(road[before]), along_m[before], along_m[after], indices(node[[before, after]].T))


def _shortest(ends: Indices, length_m: Floats, nodes: int) -> tuple[csr_array, dict[tuple[int, int], int]]:
    """A graph of the shortest line between each two nodes, and by the lower and the higher, which it is."""
    longest_first = np.argsort(-length_m, kind="stable")
    pairs = np.sort(ends[longest_first], axis=1).tolist()
    between = {(low, high): at for (low, high), at in zip(pairs, longest_first.tolist(), strict=True)}
    rows, columns = indices(list(between)).reshape(-1, 2).T
    weights_m = length_m[list(between.values())] + _NO_LENGTH_M
    return csr_array((weights_m, (rows, columns)), shape=(nodes, nodes)), between

"""A map with edits applied. It keeps the map's own order of importance, which is the slow part to find."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.errors import InputError, blaming
from peloton.formats.common.files import beside, extension
from peloton.formats.geo.map_edits import Edit, read_map_edits
from peloton.formats.geo.osm import Extract
from peloton.maps.build import join_roads
from peloton.maps.cache import PreparedMap, edge_order, joined_modes, load_prepared
from peloton.maps.editing.draft import Draft
from peloton.maps.index import RoadIndex
from peloton.maps.network import Network, Records
from peloton.maps.places import Gazetteer
from peloton.maps.roadmap import Closure, RoadMap
from peloton.routing.graph import Indices, indices

_MOST_ON_TOP = 60  # drawn roads that are simply ranked above all others; more need a new order
_KEPT_DRAFTS = 30
_APART_M = 1e7  # more than any road is long


@dataclass(frozen=True, eq=False)
class Edited:
    """A map with its edits applied.

    Road `r` starts `offset_m[r]` along the road `origin[r]`, which keeps its number through all edits.
    `drafts` are those after each of the last few edits, from which another edit or an undo goes on.
    """

    prepared: PreparedMap
    origin: Indices
    offset_m: Floats
    closed: NDArray[np.bool_]
    drafts: tuple[Draft, ...] = ()

    @classmethod
    def of(cls, base: PreparedMap, edits: Sequence[Edit], last: "Edited | None" = None) -> "Edited":
        """Apply edits to a map.

        `last` has one edit more or one fewer, and spares the work that still holds.
        """
        if not edits:
            roads = len(base.network.roads)
            return cls(base, indices(np.arange(roads)), np.zeros(roads), np.zeros(roads, bool))
        drafts = [one for one in (last.drafts if last else ()) if one.edits == tuple(edits[: len(one.edits)])]
        draft = drafts[-1].copied() if drafts else Draft(base)
        for number in range(len(draft.edits) + 1, len(edits) + 1):
            with blaming(f"edit no. {number}"):
                draft.apply(edits[number - 1])
            if number > len(edits) - _KEPT_DRAFTS:
                drafts.append(draft.copied())
        return replace(_assembled(draft, last), drafts=tuple(drafts[-_KEPT_DRAFTS:]))

    def roadmap(self, dem: tuple[Path, ...], source: Path | None) -> RoadMap:
        """The map to route on, with the roads that were closed in the editor shut."""
        roadmap, length_m = RoadMap(self.prepared, dem, source), self.prepared.network.roads["length_m"]
        if spans := [(road, 0.0, float(length_m[road])) for road in np.flatnonzero(self.closed).tolist()]:
            roadmap.enforce(Closure("the roads that were closed in the editor", tuple(spans)))
        return roadmap

    def follow(self, other: "Edited", edges: Indices, along_m: Floats) -> tuple[Indices, Floats]:
        """Where spots on another edit of the same map are on this one. The edge is -1 if its road is gone."""
        roads, back = np.divmod(edges, 2)
        ahead_m = np.where(back, other.prepared.network.length_m[edges] - along_m, along_m)
        origin, at_m = other.origin[roads], other.offset_m[roads] + ahead_m
        starts_m = self.origin * _APART_M + self.offset_m
        roads = np.maximum(np.searchsorted(starts_m, origin * _APART_M + at_m + 0.01 - 0.02 * back) - 1, 0)
        at_m, length_m = at_m - self.offset_m[roads], self.prepared.network.roads["length_m"][roads]
        kept = (self.origin[roads] == origin) & (at_m > -1) & (at_m < length_m + 1)
        along_m = np.clip(np.where(back, length_m - at_m, at_m), 0, length_m)
        return indices(np.where(kept, 2 * roads + back, -1)), along_m


def base_map(source: Path | None) -> PreparedMap:
    """Open the extract that edits apply to; with no `source`, an empty map."""
    if source and extension(source) == ".toml":
        raise InputError(f"`map` must name an OpenStreetMap extract, not {source.name}")
    return load_prepared(source) if source else PreparedMap.of(Extract())


def load_edited(path: Path, dem: tuple[Path, ...]) -> RoadMap:
    """The map that a file of edits names, with them applied."""
    written = read_map_edits(path)
    with blaming(path):
        source = beside(path, written.map) if written.map else None
        edited = Edited.of(base_map(source), written.edits)
        if not len(edited.origin):
            raise InputError("has no roads; draw some with `peloton edit`")
    return edited.roadmap(dem, source)


def _assembled(draft: Draft, last: Edited | None) -> Edited:
    base, pieces, kept = draft.base.network, [*draft.pieces.values()], np.flatnonzero(~draft.lifted)
    origin = indices(np.append(kept, [piece.origin for piece in pieces]))
    offset_m = np.append(np.zeros(len(kept)), [piece.offset_m for piece in pieces])
    closed = np.append(np.zeros(len(kept), bool), np.array([piece.closed for piece in pieces], bool))
    order = np.lexsort((offset_m, origin))
    origin, roads = origin[order], np.concatenate([base.roads[kept], *(one.record for one in pieces)])[order]
    if last and np.array_equal(last.origin, origin):
        prepared = _refitted(last.prepared, roads, tuple(draft.names))
    else:
        network = _network(draft, roads, order, origin)
        gazetteer, ranked = (
            Gazetteer(network, draft.base.gazetteer.places),
            _ranked(draft.base, network, origin),
        )
        prepared = PreparedMap(network, RoadIndex.of(network), gazetteer, joined_modes(network), ranked)
    return Edited(prepared, origin, offset_m[order], closed[order])


def _refitted(prepared: PreparedMap, roads: Records, names: tuple[str, ...]) -> PreparedMap:
    """The same roads with other lanes, modes or names. What rests on their shape alone is kept."""
    old = prepared.network
    roads["junctions"], roads["length_m"] = old.roads["junctions"], old.roads["length_m"]
    if np.array_equal(roads, old.roads) and names == old.names:
        return prepared
    network = replace(old, roads=roads, names=names)
    gazetteer = Gazetteer(network, prepared.gazetteer.places)
    refitted = PreparedMap(
        network, replace(prepared.index, network=network), gazetteer, joined_modes(network), prepared.order
    )
    vars(refitted)["hierarchy"] = prepared.hierarchy
    return refitted


def _network(draft: Draft, roads: Records, order: NDArray[np.intp], origin: Indices) -> Network:
    """`order` picks each road from those that the map has kept and the pieces after them."""
    base, pieces, kept = draft.base.network, draft.pieces.values(), np.flatnonzero(~draft.lifted)
    bounds = np.cumsum([len(base.lat_deg), *(len(piece.points) for piece in pieces)])
    starts = np.append(base.first_point[kept], bounds[:-1])[order]
    stops = np.append(base.first_point[kept + 1], bounds[1:])[order]
    drawn = np.concatenate([np.empty(0, complex), *(piece.points for piece in pieces)])
    lat_deg, lon_deg = map(
        np.append, (base.lat_deg, base.lon_deg), draft.plane.locate(drawn.real, drawn.imag)
    )
    network, junction_ids = join_roads(
        roads, roads["junctions"], tuple(draft.names), lat_deg, lon_deg, starts, stops - 1
    )
    _keep_bans(base, network.turns, origin, junction_ids[network.head[network.turns["before"]]])
    return network


def _keep_bans(base: Network, turns: Records, origin: Indices, junction: Indices) -> None:
    """`junction` is by turn, as the map numbered it before the edits."""
    banned = base.turns[base.turns["banned"] > 0]
    bans = {(before, after, int(base.head[before])): modes for before, after, modes, _ in banned.tolist()}
    before, after = (2 * origin[turns[side] // 2] + turns[side] % 2 for side in ("before", "after"))
    for turn in np.flatnonzero(np.isin(before, banned["before"])):
        turns["banned"][turn] = bans.get((before[turn], after[turn], junction[turn]), 0)


def _ranked(base: PreparedMap, network: Network, origin: Indices) -> Indices:
    roads = len(base.network.roads)
    if np.sum(origin >= roads) > _MOST_ON_TOP:
        return edge_order(network)
    rank = np.append(np.argsort(base.order)[::2], 2 * roads)[np.minimum(origin, roads)]
    return indices(np.argsort(rank.repeat(2), kind="stable"))

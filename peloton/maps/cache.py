"""All that is worked out once from a map, and the cache in which it is kept."""

import hashlib
import json
import zipfile
from contextlib import suppress
from dataclasses import astuple, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import platformdirs
from numpy.typing import NDArray

from peloton.base.errors import InputError
from peloton.base.files import whole_file
from peloton.maps.index import RoadIndex
from peloton.maps.modes import Mode
from peloton.maps.network import Network
from peloton.maps.places import Gazetteer, Place, places_of
from peloton.routing.graph import Graph, Indices, indices

if TYPE_CHECKING:
    from peloton.formats.geo.osm import Extract
    from peloton.routing.hierarchy import Hierarchy

CACHE = platformdirs.user_cache_path("peloton") / "maps"

_ISLAND_M, _ISLAND_SHARE = 5000.0, 0.1  # an island has less road than this, and than this of the largest part
_NETWORK_COLUMNS = ("roads", "turns", "first_point", "lat_deg", "lon_deg", "position_m")


@dataclass(frozen=True, eq=False)
class PreparedMap:
    """All that is worked out once from a map: its roads, their indexes and the router's order.

    `joined` holds, by road, the modes that can go from it to much of the map and come back.
    """

    network: Network
    index: RoadIndex
    gazetteer: Gazetteer
    joined: NDArray[np.uint8]
    order: Indices

    @classmethod
    def of(cls, extract: "Extract") -> "PreparedMap":
        """Prepare an extract, which is the slow part of opening a map."""
        from peloton.maps.build import build_network

        network = build_network(extract)
        gazetteer = Gazetteer(network, places_of(extract.landmarks))
        return cls(network, RoadIndex.of(network), gazetteer, joined_modes(network), edge_order(network))

    @cached_property
    def hierarchy(self) -> "Hierarchy":
        """The router's shortcuts without their weights, which every mode and cost shares."""
        from peloton.routing.hierarchy import build_hierarchy

        return build_hierarchy(self.network.graph, self.order)


def load_prepared(path: Path) -> PreparedMap:
    """Open a map: from the cache if this content has been read by this code before."""
    cached = CACHE / f"{_digest(path)}.npz"
    with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile), cached.open("rb") as file:
        return _unpacked(np.load(file, allow_pickle=False))
    from peloton.formats.geo.osm import read_osm

    extract = read_osm(path)
    try:
        prepared = PreparedMap.of(extract)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    with suppress(OSError, InputError):  # a map that cannot be cached still opens
        cached.parent.mkdir(parents=True, exist_ok=True)
        with whole_file(cached) as draft:
            np.savez(draft, **_packed(prepared))
    return prepared


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256")
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from error
    here = Path(__file__).parent
    for source in (*sorted(here.glob("*.py")), here / "../formats/geo/osm.py"):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:24]


def _packed(prepared: PreparedMap) -> dict[str, Any]:
    words = {
        "names": prepared.network.names,
        "places": [astuple(place) for place in prepared.gazetteer.places],
    }
    return {name: getattr(prepared.network, name) for name in _NETWORK_COLUMNS} | {
        "words": np.frombuffer(json.dumps(words).encode(), np.uint8),
        "cells": prepared.index.cells,
        "segments": prepared.index.segments,
        "joined": prepared.joined,
        "order": prepared.order,
    }


def _unpacked(columns: Any) -> PreparedMap:
    words = json.loads(columns["words"].tobytes())
    network = Network(names=tuple(words["names"]), **{name: columns[name] for name in _NETWORK_COLUMNS})
    places = tuple(
        Place(name, kind, lat, lon, tuple(aliases)) for name, kind, lat, lon, aliases in words["places"]
    )
    index = RoadIndex(network, columns["cells"], columns["segments"])
    return PreparedMap(network, index, Gazetteer(network, places), columns["joined"], columns["order"])


def edge_order(network: Network) -> Indices:
    """Rank the edges for the router, from least to most important.

    Cells are cut between roads, which is half the work, and a road's two edges take neighbouring ranks.
    """
    from peloton.routing.dissection import dissection_order

    edges = network.graph
    east_m, north_m = ((axis[::2] + axis[1::2]) / 2 for axis in (edges.east_m, edges.north_m))
    roads = dissection_order(Graph(edges.tail // 2, edges.head // 2, east_m, north_m))
    return indices(np.column_stack([2 * roads, 2 * roads + 1]).ravel())


def joined_modes(network: Network) -> NDArray[np.uint8]:
    """By road, the modes that can go from it to much of the map and come back."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    before, after, edges = network.turns["before"], network.turns["after"], len(network.modes)
    allowed = network.modes[before] & network.modes[after] & ~network.turns["banned"]
    joined = np.zeros(edges, np.uint8)
    for mode in Mode if edges else ():
        turns = allowed & mode > 0
        matrix = csr_array((np.ones(turns.sum()), (before[turns], after[turns])), shape=(edges, edges))
        _, part = connected_components(matrix, connection="strong")
        usable = network.modes & mode > 0
        size_m = np.bincount(part, network.length_m * usable)
        joined[usable & (size_m[part] >= min(2 * _ISLAND_M, _ISLAND_SHARE * size_m.max()))] |= int(mode)
    return joined[::2] | joined[1::2]

"""OpenStreetMap extracts, as PBF or XML: their highways and what stands on them, turn rules and places."""

import mmap
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import osmium
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.formats.common.files import read_bytes, read_start

MAX_POINTS = 20_000_000  # on roads and paths; Andorra has 160,000
MAX_GZIPPED_PBF_BYTES = 1_000_000_000

_UNITS_PER_DEGREE = 1e7
_File = osmium.io.File | osmium.io.FileBuffer
_LEVEL_CROSSINGS = ("level_crossing", "tram_level_crossing", "crossing", "tram_crossing")
_LANDMARKS = ("place", "mountain_pass")


@dataclass(frozen=True, eq=False)
class Way:
    """An OpenStreetMap way, with the position of each node. Ways meet where they share a node."""

    id: int
    tags: dict[str, str]
    nodes: NDArray[np.int64]
    lat_deg: Floats
    lon_deg: Floats


@dataclass(frozen=True)
class Restriction:
    """A rule on turning at one node, or else across `via_ways`. `tags` say which rule, and for whom."""

    tags: dict[str, str]
    from_ways: tuple[int, ...]
    node: int
    to_ways: tuple[int, ...]
    via_ways: tuple[int, ...] = ()


@dataclass(frozen=True)
class Landmark:
    """A town, a hamlet or a pass."""

    tags: dict[str, str]
    lat_deg: float
    lon_deg: float


@dataclass(frozen=True)
class Extract:
    """All that is read from an OpenStreetMap file."""

    ways: list[Way] = field(default_factory=list)
    restrictions: list[Restriction] = field(default_factory=list)
    landmarks: list[Landmark] = field(default_factory=list)
    barriers: dict[int, dict[str, str]] = field(default_factory=dict)  # tags, by node
    level_crossings: set[int] = field(default_factory=set)  # nodes


def read_osm(path: Path) -> Extract:
    """Read the roads, turn rules, places, barriers and level crossings of an OpenStreetMap extract.

    The format is told by the content. A way that leaves the extract is kept where its nodes are known.
    """
    try:
        extract = _read(path, osm_file(path))
    except InputError:
        raise
    except (RuntimeError, ValueError, IndexError, osmium.InvalidLocationError) as error:
        raise InputError(
            f"{path}: is cut off, damaged or not an OpenStreetMap file ({error!s:.100}); download it again"
        ) from error
    if not extract.ways:
        raise InputError(f"{path}: holds no roads; download an extract with its ways and their nodes")
    return extract


def osm_file(path: Path) -> _File:
    """The extract as osmium takes it.

    It unpacks no gzipped PBF, and on Windows opens no path outside ASCII, so those are handed over as bytes.
    """
    form, name = _format(path), str(path.absolute())
    if form == "pbf.gz":
        return osmium.io.FileBuffer(read_bytes(path, MAX_GZIPPED_PBF_BYTES), "pbf")
    if name.isascii():
        return osmium.io.File(name, form)
    with path.open("rb") as file:
        return osmium.io.FileBuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), form)


def _format(path: Path) -> str:
    start, packed = read_start(path, 4096)
    if start.startswith(b"BZh"):
        return "osm.bz2"
    if b"OSMHeader" in start[:32]:
        return "pbf" + ".gz" * packed
    if b"<osm" in start.replace(b"\0", b""):
        return "osm" + ".gz" * packed
    raise InputError(f"{path}: is not an OpenStreetMap file; download the map as .osm.pbf or .osm")


def _read(path: Path, file: _File) -> Extract:
    """Nodes are read first and apart, since some servers write them after the ways."""
    extract = Extract()
    locator = osmium.NodeLocationsForWays(osmium.index.create_map("flex_mem"))
    locator.ignore_errors()
    found: Any
    nodes = osmium.FileProcessor(file, osmium.osm.NODE).with_filter(locator)
    for found in nodes.with_filter(osmium.filter.KeyFilter("barrier", "railway", *_LANDMARKS)):
        if "barrier" in found.tags:
            extract.barriers[found.id] = dict(found.tags)
        if found.tags.get("railway") in _LEVEL_CROSSINGS:
            extract.level_crossings.add(found.id)
        if found.location.valid() and any(key in found.tags for key in _LANDMARKS):
            extract.landmarks.append(Landmark(dict(found.tags), found.lat, found.lon))
    ways, points = [], 0
    others = osmium.FileProcessor(file, osmium.osm.WAY | osmium.osm.RELATION)
    for found in others.with_filter(osmium.filter.KeyFilter("highway", "type")).with_filter(locator):
        if found.is_way() and "highway" in found.tags:
            rows = [(node.ref, (place := node.location).y, place.x) for node in found.nodes]
            ways.append((found.id, dict(found.tags), np.array(rows, np.int64).reshape(-1, 3)))
            if (points := points + len(rows)) > MAX_POINTS:
                raise InputError(f"{path}: has over {MAX_POINTS:,} points on roads; cut out a smaller area")
        elif found.is_relation() and found.tags.get("type", "").startswith("restriction"):
            extract.restrictions.extend(_restriction(found))
    if drawn := [rows for _, _, rows in ways if rows[:, 0].min(initial=0) < 0]:
        _locate_drawn(file, drawn)
    extract.ways.extend(part for way in ways for part in _located_parts(*way))
    return extract


def _locate_drawn(file: _File, ways: list[NDArray[np.int64]]) -> None:
    """An editor gives new nodes negative ids, which osmium does not index."""
    nodes: Any = osmium.FileProcessor(file, osmium.osm.NODE)
    places = {node.id: (node.location.y, node.location.x) for node in nodes if node.id < 0}
    for rows in ways:
        for row in rows:
            row[1:] = places.get(row[0], row[1:])


def _located_parts(way_id: int, tags: dict[str, str], rows: NDArray[np.int64]) -> Iterator[Way]:
    lat_deg, lon_deg = rows[:, 1] / _UNITS_PER_DEGREE, rows[:, 2] / _UNITS_PER_DEGREE
    lost = np.flatnonzero((np.abs(lat_deg) > 90) | (np.abs(lon_deg) > 180)).tolist()
    for before, after in pairwise([-1, *lost, len(rows)]):
        if after - before > 2:
            part = slice(before + 1, after)
            yield Way(way_id, tags, rows[part, 0], lat_deg[part], lon_deg[part])


def _restriction(relation: Any) -> Iterator[Restriction]:
    def members(role: str, kind: str) -> tuple[int, ...]:
        return tuple(member.ref for member in relation.members if (member.role, member.type) == (role, kind))

    nodes, ways = members("via", "n"), members("via", "w")
    if nodes or ways:
        node, via_ways = (nodes[0], ()) if nodes else (0, ways)
        yield Restriction(dict(relation.tags), members("from", "w"), node, members("to", "w"), via_ways)

"""GeoJSON (RFC 7946): lines are the course, and named points its waypoints."""

import json
import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.base.text import one_line
from peloton.formats.common.files import read_bytes, write_bytes
from peloton.formats.common.times import read_times
from peloton.formats.tracks.device_log import Samples, track_of_segments
from peloton.formats.tracks.track import Track, Waypoint, position_fault, rounded_points

MAX_NESTING = 20  # collections within collections; real files have 3 levels
MAX_VALUES = 4_000_000  # a point takes 4
_LINES = ("LineString", "MultiLineString")
_CHILDREN = {"FeatureCollection": "features", "GeometryCollection": "geometries", "Feature": "geometry"}
_TYPES = {kind.lower(): kind for kind in (*_LINES, "Point", "Polygon", *_CHILDREN)}


def read_geojson(path: Path) -> Track:
    """Read the lines of a GeoJSON file as one track, and its points as waypoints."""
    content = read_bytes(path)
    if sum(map(content.count, (b",", b"[", b"{"))) > MAX_VALUES:
        raise InputError(f"{path}: has over {MAX_VALUES:,} values; thin out its points")
    try:
        document = json.loads(content, parse_int=float)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {error.lineno}: is cut off or is not GeoJSON ({error.msg}); export it again"
        ) from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: is not GeoJSON in UTF-8; export it again") from error
    except RecursionError as error:
        raise _too_deep(path) from error
    geometries = list(_geometries(path, document, {}, 0))
    line_kinds = _LINES if any(kind in _LINES for kind, _, _ in geometries) else ("Polygon",)
    segments: list[Samples] = []
    names: list[str] = []
    waypoints = []
    for kind, coordinates, properties in geometries:
        name = _text(properties, "name") or _text(properties, "title")
        if kind == "Point":
            lat_deg, lon_deg, _ = _points(path, [coordinates])[0].tolist()
            label, description = _text(properties, "type"), _text(properties, "description")
            waypoints.append(Waypoint(name, label, lat_deg, lon_deg, description))
        elif kind in line_kinds and coordinates is not None:
            segments += _segments(path, kind, coordinates, properties, len(names))
            names.append(name)
    if not segments and len(waypoints) < 2:
        raise InputError(
            f"{path}: holds no LineString or MultiLineString; export the course as a GeoJSON line"
        )
    return track_of_segments(path, segments, names[0] if len(names) == 1 else "", waypoints)


def write_geojson(path: Path, track: Track) -> None:
    """Write a track that has positions as one line, and its waypoints as points."""
    line = [
        [lon, lat] if math.isnan(height_m) else [lon, lat, height_m]
        for lat, lon, height_m in rounded_points(track)
    ]
    features = [_feature("LineString", line, name=track.name)]
    for place in track.waypoints:
        position = [round(place.lon_deg, 7), round(place.lat_deg, 7)]
        features.append(
            _feature("Point", position, name=place.name, type=place.kind, description=place.description)
        )
    write_bytes(path, json.dumps({"type": "FeatureCollection", "features": features}).encode())


def _feature(kind: str, coordinates: object, **properties: str) -> dict[str, object]:
    return {
        "type": "Feature",
        "properties": properties,
        "geometry": {"type": kind, "coordinates": coordinates},
    }


def _too_deep(path: Path) -> InputError:
    return InputError(f"{path}: is nested more than {MAX_NESTING} deep; export the course as a plain line")


def _text(properties: dict[str, Any], key: str) -> str:
    texts = (text for name, text in properties.items() if name.lower() == key and isinstance(text, str))
    return one_line(next(texts, ""))


def _geometries(
    path: Path, node: Any, properties: dict[str, Any], depth: int
) -> Iterator[tuple[str, Any, dict[str, Any]]]:
    """Each geometry's type and coordinates, with the properties of its feature."""
    if depth > MAX_NESTING:
        raise _too_deep(path)
    if isinstance(node, list):
        for child in node:
            yield from _geometries(path, child, properties, depth + 1)
    elif isinstance(node, dict) and isinstance(kind := node.get("type"), str):
        if isinstance(node.get("properties"), dict):
            properties = node["properties"]
        kind = _TYPES.get(kind.strip().lower(), kind)
        if kind in _CHILDREN:
            yield from _geometries(path, node.get(_CHILDREN[kind]), properties, depth + 1)
        else:
            yield kind, node.get("coordinates"), properties


def _segments(
    path: Path, kind: str, coordinates: Any, properties: dict[str, Any], track: int
) -> Iterator[Samples]:
    """A geometry's lines; of a polygon, the outline. Converters keep the times among the properties."""
    parts = coordinates if kind != "LineString" and isinstance(coordinates, list) else [coordinates]
    by_point = properties.get("coordinateProperties")
    times = by_point.get("times") if isinstance(by_point, dict) else properties.get("coordTimes")
    times = times if kind != "LineString" and isinstance(times, list) else [times]
    for at, part in enumerate(parts[:1] if kind == "Polygon" else parts):
        lat_deg, lon_deg, height_m = _points(path, part).T
        segment = {"lat_deg": lat_deg, "lon_deg": lon_deg, "height_m": height_m}
        if at < len(times) and isinstance(times[at], list) and len(times[at]) == len(part):
            with suppress(InputError):  # times only tell the order, and a course can do without them
                segment["time_s"] = read_times(list(map(str, times[at])), [], lambda _, why: InputError(why))
        yield segment | {"track": np.full(len(part), float(track))}


def _points(path: Path, line: Any) -> Floats:
    """A row of latitude, longitude and height for each position of a line."""
    rows: list[tuple[float, float, float]] = []
    try:
        for position in line:
            if not isinstance(position, list):
                raise TypeError
            height_m = position[2] if len(position) > 2 and position[2] is not None else math.nan
            rows.append((float(position[1]), float(position[0]), float(height_m)))
    except (TypeError, ValueError, IndexError) as error:
        raise InputError(f"{path}, point {len(rows) + 1}: must be [longitude, latitude, height]") from error
    points = np.array(rows).reshape(-1, 3)
    if fault := position_fault(points[:, 0], points[:, 1]):
        raise InputError(f"{path}, point {fault[0] + 1}: {fault[1]}")
    return points

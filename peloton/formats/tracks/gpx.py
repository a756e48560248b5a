"""GPX 1.0 and 1.1: tracks, routes and waypoints, and the sensors that devices add to them."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np
from lxml import etree

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.formats.common.files import File, write_bytes
from peloton.formats.common.xml import Document, text_of
from peloton.formats.tracks.device_log import Log, log_of_segments, track_of_segments
from peloton.formats.tracks.sports import only_cycling
from peloton.formats.tracks.track import Track, Waypoint, position_fault, rounded_points

_NAMESPACE = "http://www.topografix.com/GPX/1/1"

_CHANNELS = {
    "time": "time_s",
    "ele": "height_m",
    "speed": "speed_mps",
    "distance": "distance_m",
    **dict.fromkeys(("power", "powerinwatts", "watts", "pwr"), "power_w"),
    **dict.fromkeys(("hr", "heartrate"), "heart_rate_bpm"),
    **dict.fromkeys(("cad", "cadence"), "cadence_rpm"),
    **dict.fromkeys(("atemp", "temp", "temperature"), "temperature_c"),
}


def read_gpx(path: Path) -> Track:
    """Read a course: the file's tracks, or its routes if it has no track, with its waypoints."""
    document = Document(path, "GPX", "gpx")
    ways, segments = _ways(document.root), []
    for track, points in _segments(document, ways):
        lat_deg, lon_deg, height_m = _points(document, points).T
        segments.append({"lat_deg": lat_deg, "lon_deg": lon_deg, "height_m": height_m, "track": track})
        with suppress(InputError):  # times only tell the order, and a course can do without them
            segments[-1] |= document.channels(points, {"time": "time_s"})
    notes: list[str] = []
    ridden, _ = only_cycling(segments, _sports(ways), notes)
    return track_of_segments(path, ridden, _name(document.root, ways), _waypoints(document), notes)


def read_gpx_log(path: File) -> Log:
    """Read a ride: every point with its time and sensors."""
    document = Document(path, "GPX", "gpx", salvage=True)
    ways, segments = _ways(document.root), []
    for track, points in _segments(document, ways):
        place = {f"{axis}_deg": _attribute(document, points, axis) for axis in ("lat", "lon")}
        segments.append(document.channels(points, _CHANNELS) | place | {"track": track})
    name = _name(document.root, ways)
    return log_of_segments(path, segments, name=name, sport=_sports(ways), notes=document.notes)


def read_gpx_waypoints(path: Path) -> list[Waypoint]:
    """Read the waypoints alone, whatever tracks the file holds."""
    return _waypoints(Document(path, "GPX", "gpx"))


def write_gpx(path: Path, track: Track) -> None:
    """Write a track that has positions, with its waypoints, as GPX 1.1."""
    root = etree.Element(f"{{{_NAMESPACE}}}gpx", version="1.1", creator="Peloton", nsmap={None: _NAMESPACE})
    for place in track.waypoints:
        element = _add(root, "wpt", lat=f"{place.lat_deg:.7f}", lon=f"{place.lon_deg:.7f}")
        for tag, text in (("name", place.name), ("desc", place.description), ("type", place.kind)):
            _add(element, tag).text = text
    way = _add(root, "trk")
    _add(way, "name").text = track.name
    segment = _add(way, "trkseg")
    for lat_deg, lon_deg, height_m in rounded_points(track):
        point = _add(segment, "trkpt", lat=f"{lat_deg:.7f}", lon=f"{lon_deg:.7f}")
        if not np.isnan(height_m):
            _add(point, "ele").text = f"{height_m:.2f}"
    write_bytes(path, etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))


def _add(parent: etree._Element, tag: str, **attributes: str) -> etree._Element:
    return etree.SubElement(parent, f"{{{_NAMESPACE}}}{tag}", attributes)


def _ways(root: etree._Element) -> list[etree._Element]:
    """The tracks, unless there are routes and the tracks hold no more than a point each."""
    tracks = root.findall("{*}trk")
    has_line = any(len(list(islice(track.iter("{*}trkpt"), 2))) > 1 for track in tracks)
    return tracks if has_line or root.find("{*}rte/{*}rtept") is None else list(root.findall("{*}rte"))


def _parts(way: etree._Element) -> list[etree._Element]:
    return way.findall("{*}trkseg") or [way]


def _sports(ways: list[etree._Element]) -> list[str]:
    """The file's word for the sport of each segment."""
    return [text_of(way, "{*}type") for way in ways for _ in _parts(way)]


def _segments(
    document: Document, ways: list[etree._Element]
) -> Iterator[tuple[Floats, list[etree._Element]]]:
    """Each segment's points, after the number of their way. Garmin puts a route's road in `rpt` points."""
    for number, way in enumerate(ways):
        for part in _parts(way):
            points = document.whole(part.iter("{*}trkpt", "{*}rtept", "{*}rpt"))
            yield np.full(len(points), float(number)), points


def _name(root: etree._Element, ways: list[etree._Element]) -> str:
    names = [text_of(ways[0], "{*}name")] if len(ways) == 1 else []
    names += [text_of(root, "{*}metadata/{*}name"), text_of(root, "{*}name")]
    return next(filter(None, names), "")


def _waypoints(document: Document) -> list[Waypoint]:
    places, waypoints = document.root.findall("{*}wpt"), []
    for place, (lat, lon, _) in zip(places, _points(document, places).tolist(), strict=True):
        name, kind, symbol, remark = (text_of(place, "{*}" + tag) for tag in ("name", "type", "sym", "desc"))
        waypoints.append(Waypoint(name, kind or symbol, lat, lon, remark))
    return waypoints


def _attribute(document: Document, elements: list[etree._Element], name: str) -> Floats:
    return document.numbers(elements, name, [element.get(name, "") for element in elements])


def _height_text(point: etree._Element, height_tag: str) -> str:
    if len(point) and (first := point[0]).tag == height_tag:  # where the schema puts it, and quick to reach
        return (first.text or "").strip() or "nan"
    return point.findtext(height_tag, "").strip() or "nan"


def _points(document: Document, elements: list[etree._Element]) -> Floats:
    """A row of latitude, longitude and height for each element."""
    if not elements:
        return np.empty((0, 3))
    height_tag = elements[0].tag[: elements[0].tag.find("}") + 1] + "ele"
    lat_deg, lon_deg = (_attribute(document, elements, axis) for axis in ("lat", "lon"))
    height_m = document.numbers(elements, "ele", [_height_text(element, height_tag) for element in elements])
    if fault := position_fault(lat_deg, lon_deg):
        raise document.error(elements[fault[0]].sourceline, fault[1])
    return np.transpose([lat_deg, lon_deg, height_m])

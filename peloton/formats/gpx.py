"""GPX 1.0 and 1.1: tracks, routes and waypoints."""

import codecs
from pathlib import Path

import numpy as np
from lxml import etree

from peloton.base.errors import InputError
from peloton.base.geodesy import Floats
from peloton.base.wording import one_line
from peloton.formats.files import read_bytes, write_bytes
from peloton.formats.track import Track, Waypoint, position_fault, rounded_points, track_of_lines

MAX_TAGS = 4_000_000  # bounds the memory of the tree; a day's ride with every sensor has 2 million
_NAMESPACE = "http://www.topografix.com/GPX/1/1"


def read_gpx(path: Path) -> Track:
    """The file's tracks, or its routes if it has no track, with its waypoints."""
    document = _Document(path)
    root = document.root
    ways, point_tag = root.findall("{*}trk"), "{*}trkpt"
    if root.find(".//{*}trkpt") is None:
        ways, point_tag = root.findall("{*}rte"), "{*}rtept"
    lines = [document.points(list(way.iter(point_tag))) for way in ways]
    places = root.findall("{*}wpt")
    waypoints = [
        Waypoint(
            _text(place, "{*}name"),
            _text(place, "{*}type") or _text(place, "{*}sym"),
            lat,
            lon,
            _text(place, "{*}desc"),
        )
        for place, (lat, lon, _) in zip(places, document.points(places).tolist(), strict=True)
    ]
    names = [_text(ways[0], "{*}name")] if len(ways) == 1 else []
    names += [_text(root, "{*}metadata/{*}name"), _text(root, "{*}name")]
    return track_of_lines(path, lines, next(filter(None, names), ""), waypoints)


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
        _add(
            _add(segment, "trkpt", lat=f"{lat_deg:.7f}", lon=f"{lon_deg:.7f}"), "ele"
        ).text = f"{height_m:.2f}"
    write_bytes(path, etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))


def _add(parent: etree._Element, tag: str, **attributes: str) -> etree._Element:
    return etree.SubElement(parent, f"{{{_NAMESPACE}}}{tag}", attributes)


def _text(element: etree._Element, child: str) -> str:
    return one_line(element.findtext(child, ""))


def _height_text(point: etree._Element, height_tag: str) -> str:
    if len(point) and (first := point[0]).tag == height_tag:  # where the schema puts it, and quick to reach
        return (first.text or "").strip() or "nan"
    return point.findtext(height_tag, "").strip() or "nan"


class _Document:
    """A parsed file that can name the line of a fault. Entities are never expanded or fetched."""

    def __init__(self, path: Path) -> None:
        content = read_bytes(path).removeprefix(codecs.BOM_UTF8)
        if content.count(b"<") > MAX_TAGS:
            raise InputError(f"{path}: has over {MAX_TAGS:,} XML tags; thin out its points")
        body = content.lstrip()  # some devices write spaces before the declaration
        self._path = path
        self._lines_skipped = content.count(b"\n", 0, len(content) - len(body))
        parser = etree.XMLParser(resolve_entities=False, remove_blank_text=True, remove_comments=True)
        try:
            self.root = etree.fromstring(body, parser)
        except etree.XMLSyntaxError as error:
            cause = error.msg.split(", line")[0].strip()
            message = f"is cut off or is not GPX ({cause}); export or download it again"
            raise self._error(error.lineno, message) from error
        tag = self.root.tag.rpartition("}")[2]
        if tag != "gpx":
            raise InputError(f"{path}: is not GPX but <{tag[:40]}>; export or download the course as GPX")
        if next(self.root.iter(etree.Entity), None) is not None:
            raise InputError(f"{path}: uses XML entities of its own, which GPX has none of; write them out")

    def points(self, elements: list[etree._Element]) -> Floats:
        """A row of latitude, longitude and height for each element."""
        if not elements:
            return np.empty((0, 3))
        height_tag = elements[0].tag[: elements[0].tag.find("}") + 1] + "ele"
        texts = {
            "lat": [element.get("lat", "") for element in elements],
            "lon": [element.get("lon", "") for element in elements],
            "ele": [_height_text(element, height_tag) for element in elements],
        }
        points = np.transpose([self._numbers(elements, name, column) for name, column in texts.items()])
        if fault := position_fault(points[:, 0], points[:, 1]):
            raise self._error(elements[fault[0]].sourceline, fault[1])
        return points

    def _numbers(self, elements: list[etree._Element], name: str, texts: list[str]) -> list[float]:
        numbers: list[float] = []
        try:
            for text in texts:
                numbers.append(float(text.replace(",", ".")))
        except ValueError:
            message = f"{name} must be a number, not {text[:40]!r}; correct or remove the point"
            raise self._error(elements[len(numbers)].sourceline, message) from None
        return numbers

    def _error(self, line: int, message: str) -> InputError:
        return InputError(f"{self._path}, line {line + self._lines_skipped}: {message}")

"""KML and KMZ: timed tracks with their sensors, or else drawn lines, or else timed points."""

import re
from itertools import islice

import numpy as np
from lxml import etree

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.formats.common.files import File, extension, read_bytes
from peloton.formats.common.headings import plain_words
from peloton.formats.common.xml import Document, text_of
from peloton.formats.common.zips import files_in_zip
from peloton.formats.tracks.device_log import Log, Samples, log_of_segments, on_earth, require_few_samples
from peloton.formats.tracks.track import Waypoint

_SENSORS = {
    **dict.fromkeys(("power", "watts"), "power_w"),
    **dict.fromkeys(("heartrate", "hr"), "heart_rate_bpm"),
    "cadence": "cadence_rpm",
    "temperature": "temperature_c",
}
_SPACED_COMMA = re.compile(r" ?, ?")


def read_kmz(path: File) -> Log:
    """Read a zipped KML file: the first at the top, or the first below that has a line or a point."""
    documents = [file for file in files_in_zip(path) if extension(file) == ".kml"]
    if not documents:
        raise InputError(f"{path}: holds no KML file; export it again")
    documents.sort(key=lambda file: file.at.count("/"))
    drawn = [file for file in documents if b"coord" in read_bytes(file)] if len(documents) > 1 else []
    return read_kml((drawn or documents)[0])


def read_kml(path: File) -> Log:
    """Read the timed tracks of a KML file, or else its lines, or else its timed points."""
    document = Document(path, "KML", "kml", salvage=True)
    root = document.root
    ways = [track for track in root.iter("{*}Track") if track.find("{*}coord") is not None]
    segments = [_above_the_sea(document, track, _track(document, track)) for track in ways]
    points = [mark for mark in document.whole(root.iter("{*}Placemark")) if mark.find("{*}Point") is not None]
    if not ways:
        ways = _lines(root)
        segments = [_above_the_sea(document, way.getparent(), _line(document, way)) for way in ways]
        timed = [mark for mark in points if mark.find("{*}TimeStamp/{*}when") is not None]
        if timed and len(timed) >= sum(len(segment["lat_deg"]) for segment in segments):
            whens = [mark.find("{*}TimeStamp/{*}when") for mark in timed]
            places = _above_the_sea(document, timed[0].find("{*}Point"), _places(document, timed))
            segments, points = [places | {"time_s": document.column(whens, times=True)}], []
    marks = {mark for way in ways for mark in way.iterancestors("{*}Placemark")}
    name = text_of(marks.pop(), "{*}name") if len(marks) == 1 else ""
    places = _places(document, points)
    waypoints = [
        Waypoint(text_of(points[at], "{*}name"), "", places["lat_deg"][at], places["lon_deg"][at])
        for at in np.flatnonzero(on_earth(places["lat_deg"], places["lon_deg"]))
    ]
    name = name or text_of(root, "{*}Document/{*}name")
    return log_of_segments(path, segments, name=name, waypoints=waypoints, notes=document.notes)


def _lines(root: etree._Element) -> list[etree._Element]:
    """The coordinates of lines and rings. A polygon's outline is the way only where there is no other."""
    lines = [
        coordinates
        for line in root.iter("{*}LineString", "{*}LinearRing")
        if next(line.iterancestors("{*}Polygon"), None) is None
        for coordinates in line.iterfind("{*}coordinates")
    ]
    return lines or root.findall(".//{*}outerBoundaryIs/{*}LinearRing/{*}coordinates")


def _above_the_sea(document: Document, geometry: etree._Element, samples: Samples) -> Samples:
    """Without the heights that the geometry's `altitudeMode` says are not the road's.

    A line that is clamped to the ground often holds the true heights all the same, and then they vary.
    """
    modes = (
        text_of(holder, "{*}altitudeMode").lower()
        for holder in (geometry, *islice(geometry.iterancestors(), 2))
    )
    mode, height_m = next(filter(None, modes), ""), samples["height_m"]
    if mode.startswith("relative") or (
        mode.startswith("clamp") and len(height_m) > 2 and not np.ptp(height_m)
    ):
        if np.nan_to_num(height_m).any():
            document.notes.append("left out the heights, which the file does not count from the sea")
    elif mode == "absolute" or height_m.any():
        return samples
    return samples | {"height_m": np.full_like(height_m, np.nan)}


def _track(document: Document, track: etree._Element) -> Samples:
    coords = document.whole(track.iterfind("{*}coord"))
    samples = _positions(document, coords, [(coord.text or "").split() for coord in coords])
    columns = {"time_s": document.column(document.whole(track.iterfind("{*}when")), times=True)}
    for array in track.iter("{*}SimpleArrayData"):
        if channel := _SENSORS.get("".join(plain_words(array.get("name", "")))):
            columns[channel] = document.column(document.whole(array.iterfind("{*}value")))
    return samples | {channel: _fitted(column, len(coords)) for channel, column in columns.items()}


def _fitted(column: Floats, size: int) -> Floats:
    return np.append(column, np.full(size, np.nan))[:size]


def _line(document: Document, coordinates: etree._Element) -> Samples:
    text = coordinates.text or ""
    require_few_samples(document.path, text.count(",") // 2)
    points = _SPACED_COMMA.sub(",", " ".join(text.split())).split()
    if not document.whole([coordinates]):
        del points[-1:]
    return _positions(document, [coordinates] * len(points), [point.split(",") for point in points])


def _places(document: Document, marks: list[etree._Element]) -> Samples:
    return _positions(
        document, marks, [text_of(mark, "{*}Point/{*}coordinates").split(",") for mark in marks]
    )


def _positions(document: Document, elements: list[etree._Element], points: list[list[str]]) -> Samples:
    """Longitude comes first."""
    for element, point in zip(elements, points, strict=True):
        if len(point) > 3:
            hint = "write longitude, latitude and height, with decimal points"
            raise document.error(element.sourceline, f"{','.join(point)[:60]!r} is not a position; {hint}")
    lon_deg, lat_deg, height_m = (
        document.numbers(elements, name, ["".join(point[at : at + 1]) or "nan" for point in points])
        for at, name in enumerate(("longitude", "latitude", "height"))
    )
    return {"lat_deg": lat_deg, "lon_deg": lon_deg, "height_m": height_m}

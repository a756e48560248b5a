"""A track from the pictures that a race publishes: its profile, and the road as clicked on its map."""

from pathlib import Path

import numpy as np

from peloton.base.arrays import Floats, smooth
from peloton.base.errors import InputError, require_range
from peloton.base.geometry import Plane
from peloton.course.road import LONGEST_M, SHORTEST_M
from peloton.formats.common.picture import read_picture
from peloton.formats.racing.course_file import Layout, Picture
from peloton.formats.tracks.profile_picture import trace_skyline
from peloton.formats.tracks.track import Track
from peloton.maps.heights.clean import HIGHEST_M, LOWEST_M

_PIXEL_SIGMA = 1.2  # columns; a line steps from one row of pixels to the next, and a road does not
_POINT_M = 50.0
_BEND_M = 150.0  # clicks cut the corners of a road, which is rounded over this much


def track_of_picture(path: Path, layout: Layout) -> Track:
    """Trace a picture of a profile, and scale it to the length and heights in `layout.picture`."""
    if (given := layout.picture) is None:
        raise InputError(
            f"{path}: a picture does not say its scale; make a course of it with `peloton course build "
            "--length-km N --lowest M --highest M`, or give a course file a [picture] table"
        )
    require_range("the length", given.length_km, SHORTEST_M / 1000, LONGEST_M / 1000, "km")
    require_range("the lowest height", given.lowest_m, LOWEST_M, HIGHEST_M - 1, "m")
    require_range("the highest height", given.highest_m, given.lowest_m + 1, HIGHEST_M, "m")
    rows = trace_skyline(read_picture(path))
    if rows is None:
        raise InputError(f"{path}: shows no profile that can be traced; crop it to the profile and try again")
    rows = smooth(rows, _PIXEL_SIGMA)
    length_m = 1000 * given.length_km
    height_m = np.interp(rows, [rows.min(), rows.max()], [given.highest_m, given.lowest_m])
    traced_m = np.linspace(0, length_m, len(rows))
    pixel = f"{traced_m[1]:,.0f} m by {(given.highest_m - given.lowest_m) / np.ptp(rows):.1f} m"
    note = f"traced from a picture whose pixels are {pixel}; check it with `peloton course plot`"
    if not given.outline:
        return Track(height_m, distance_m=traced_m, notes=(note,))
    distance_m = np.linspace(0, length_m, max(round(length_m / _POINT_M), len(rows)))
    notes = [note] + ["the start is put at 0,0, as its position is not given"] * (given.start is None)
    lat_deg, lon_deg = _positions(given, distance_m)
    return Track(np.interp(distance_m, traced_m, height_m), lat_deg, lon_deg, notes=tuple(notes))


def _positions(given: Picture, distance_m: Floats) -> tuple[Floats, Floats]:
    """The outline with north at the top, made as long as the course."""
    lat_deg, lon_deg = given.start or (0.0, 0.0)
    require_range("the latitude of the start", lat_deg, -85, 85)
    require_range("the longitude of the start", lon_deg, -180, 180)
    clicks = np.array(given.outline) @ [1, -1j]  # east + i north; a picture's rows run southward
    clicked = np.append(0, np.cumsum(np.abs(np.diff(clicks))))
    if not 0 < clicked[-1] < np.inf:
        raise InputError("the outline of the road needs at least two different points")
    line = np.interp(distance_m / distance_m[-1], clicked / clicked[-1], clicks - clicks[0])
    sigma = min(_BEND_M, distance_m[-1] / len(clicks) / 4) / distance_m[1]
    line = smooth(line.real, sigma) + 1j * smooth(line.imag, sigma)
    arc = np.append(0, np.cumsum(np.abs(np.diff(line))))
    line = np.interp(distance_m / distance_m[-1], arc / arc[-1], line)
    line *= distance_m[-1] / np.abs(np.diff(line)).sum()
    return Plane(lat_deg, lon_deg).locate(line.real, line.imag)

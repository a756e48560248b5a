"""A route that was found, or the news that there is none."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError, NoAnswerError
from peloton.base.files import FilePath
from peloton.formats.common.files import extension
from peloton.formats.tracks.track import Track, Waypoint
from peloton.maps.directions import Direction


@dataclass(frozen=True, eq=False)
class Journey:
    """A route that `RoadMap.route` found.

    Attributes
    ----------
    name
        From where to where.
    mode
        How it is travelled, such as "bike" or "car+foot".
    distance_m, time_s, ascent_m
        Its length, its time and the sum of its rises. The ascent is None without a height raster.
    points
        An array with a row of latitude and longitude for each bend.
    height_m
        The height of each of the points, or None without a raster.
    directions
        What to do at each turn.
    notes
        What to know before setting off, such as a stretch that must be walked.
    """

    name: str
    mode: str
    distance_m: float
    time_s: float
    ascent_m: float | None
    points: Floats = field(repr=False)
    height_m: Floats | None = field(repr=False)
    directions: tuple[Direction, ...] = field(repr=False)
    notes: tuple[str, ...]

    def save(self, path: FilePath) -> None:
        """Write the route for a head unit or a map, with a waypoint for each direction.

        Parameters
        ----------
        path
            A name that ends in `.gpx` or `.geojson`.
        """
        height_m = np.full(len(self.points), np.nan) if self.height_m is None else self.height_m
        waypoints = tuple(Waypoint(step.text, "Direction", step.lat, step.lon) for step in self.directions)
        save_line(
            Path(path),
            Track(height_m, self.points[:, 0], self.points[:, 1], name=self.name, waypoints=waypoints),
        )


def save_line(path: Path, track: Track) -> None:
    """Write a track as GPX or GeoJSON, by the ending of its name."""
    from peloton.formats.tracks.geojson import write_geojson
    from peloton.formats.tracks.gpx import write_gpx

    write = {".gpx": write_gpx, ".geojson": write_geojson}.get(extension(path))
    if write is None:
        raise InputError(f"{path}: a route's name must end in .gpx or .geojson")
    write(path, track)


class NoRouteError(NoAnswerError):
    """Raised when a mode has no route.

    `offer` is a journey that goes on by another mode, if there is one.
    """

    def __init__(self, message: str, offer: Journey | None = None) -> None:
        super().__init__(message)
        self.offer = offer

"""A route that was found, or the news that there is none."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError, NoAnswerError
from peloton.formats.common.files import extension
from peloton.formats.tracks.track import Track, Waypoint
from peloton.maps.directions import Direction


@dataclass(frozen=True, eq=False)
class Journey:
    """`points` has a row of latitude and longitude for each bend. Heights are None without a raster."""

    name: str
    mode: str
    distance_m: float
    time_s: float
    ascent_m: float | None
    points: Floats = field(repr=False)
    height_m: Floats | None = field(repr=False)
    directions: tuple[Direction, ...] = field(repr=False)
    notes: tuple[str, ...]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write `.gpx` or `.geojson`, with a waypoint for each direction."""
        height_m = np.full(len(self.points), np.nan) if self.height_m is None else self.height_m
        waypoints = tuple(Waypoint(step.text, "Direction", step.lat, step.lon) for step in self.directions)
        save_line(
            Path(path),
            Track(height_m, self.points[:, 0], self.points[:, 1], name=self.name, waypoints=waypoints),
        )


def save_line(path: Path, track: Track) -> None:
    from peloton.formats.tracks.geojson import write_geojson
    from peloton.formats.tracks.gpx import write_gpx

    write = {".gpx": write_gpx, ".geojson": write_geojson}.get(extension(path))
    if write is None:
        raise InputError(f"{path}: a route's name must end in .gpx or .geojson")
    write(path, track)


class NoRouteError(NoAnswerError):
    """`offer` is a journey that goes on by another mode, if there is one."""

    def __init__(self, message: str, offer: Journey | None = None) -> None:
        super().__init__(message)
        self.offer = offer

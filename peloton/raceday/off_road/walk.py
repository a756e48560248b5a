"""A way on foot across a grid."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.base.text import clock, distance
from peloton.formats.tracks.track import Track
from peloton.maps.journey import save_line
from peloton.routing.graph import Indices


@dataclass(frozen=True, eq=False)
class Walk:
    """`points` has a row for each cell: latitude and longitude on a raster, else X and Y.

    Clearance is the distance to the nearest blocked cell or edge: its least, and its mean along the way.
    """

    name: str
    distance_m: float
    time_s: float
    ascent_m: float | None
    clearance_m: float
    mean_clearance_m: float
    points: Floats = field(repr=False)
    height_m: Floats | None = field(repr=False)
    notes: tuple[str, ...]
    cells: Indices = field(repr=False)

    @property
    def facts(self) -> list[str]:
        ascent = [] if self.ascent_m is None else [f"{self.ascent_m:,.0f} m of ascent"]
        clearance = (
            f"clearance {self.clearance_m:,.1f} m at least and {self.mean_clearance_m:,.1f} m on average"
        )
        return [f"{distance(self.distance_m)} in {clock(self.time_s)}", *ascent, clearance]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write `.gpx` or `.geojson`, which opens as a course."""
        if self.height_m is None:
            raise InputError(
                f"{path}: only a route on a raster has a place on Earth; write a picture instead"
            )
        save_line(Path(path), Track(self.height_m, self.points[:, 0], self.points[:, 1], name=self.name))

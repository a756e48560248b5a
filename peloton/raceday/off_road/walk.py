"""A way on foot across a grid."""

from dataclasses import dataclass, field
from pathlib import Path

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.base.files import FilePath
from peloton.base.text import clock, distance
from peloton.formats.tracks.track import Track
from peloton.maps.journey import save_line
from peloton.routing.graph import Indices


@dataclass(frozen=True, eq=False)
class Walk:
    """A way on foot across a grid.

    Attributes:
        name: Where it goes from and to.
        distance_m, time_s, ascent_m: Its length, walking time and climbing. Only a raster gives an ascent.
        clearance_m, mean_clearance_m: The least and the mean distance to blocked ground or the grid's edge.
        points: A row for each cell: latitude and longitude on a raster, and otherwise X and Y.
        height_m: The height of each point, on a raster.
        notes: Which places were moved to open ground.
        cells: The row and column of each point.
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
        """Its figures, as phrases."""
        ascent = [] if self.ascent_m is None else [f"{self.ascent_m:,.0f} m of ascent"]
        clearance = (
            f"clearance {self.clearance_m:,.1f} m at least and {self.mean_clearance_m:,.1f} m on average"
        )
        return [f"{distance(self.distance_m)} in {clock(self.time_s)}", *ascent, clearance]

    def save(self, path: FilePath) -> None:
        """Write `.gpx` or `.geojson`, which opens as a course."""
        if self.height_m is None:
            raise InputError(
                f"{path}: only a route on a raster has a place on Earth; write a picture instead"
            )
        save_line(Path(path), Track(self.height_m, self.points[:, 0], self.points[:, 1], name=self.name))

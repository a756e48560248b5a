"""What a grid answers: a way across it, or the time from all of it to help."""

import math
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError, NoAnswerError
from peloton.base.text import clock, distance
from peloton.formats.tracks.track import Track
from peloton.maps.journey import save_line
from peloton.maps.locate import Where
from peloton.raceday.off_road.places import spelled
from peloton.routing.graph import Indices
from peloton.routing.grid import Cell, Flood

if TYPE_CHECKING:
    from peloton.raceday.off_road.grid import Grid

_BANDS = 10
_ROUND_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800)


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
    _cells: Indices = field(repr=False)

    @property
    def _facts(self) -> list[str]:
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


@dataclass(frozen=True, eq=False)
class Reach:
    """`time_s` is, by cell, the time on foot to the nearest post; infinite where there is no way to one."""

    time_s: Floats = field(repr=False)
    notes: tuple[str, ...]
    grid: "Grid" = field(repr=False)
    _flood: Flood = field(repr=False)
    posts: dict[Cell, str] = field(repr=False)

    @property
    def bands_s(self) -> list[int]:
        """Up to ten round times at even steps, of which the last takes in the farthest cell."""
        longest_s = max(self.time_s[np.isfinite(self.time_s)].max(), 1)
        hours_s = 3600 * math.ceil(longest_s / _BANDS / 3600)
        step_s = next(step_s for step_s in (*_ROUND_S, hours_s) if _BANDS * step_s >= longest_s)
        return list(range(step_s, math.ceil(longest_s) + step_s, step_s))

    @property
    def cut_off_frac(self) -> float:
        """Of the open ground, what has no way to any post."""
        return float(np.mean(np.isinf(self.time_s[self.grid.passable])))

    def frac_within(self, time_s: float) -> float:
        """Of the open ground."""
        return float(np.mean(self.time_s[self.grid.passable] <= time_s))

    def route(self, start: Where) -> Walk:
        """The quickest way to any post. Raises `NoAnswerError` if there is none."""
        notes: list[str] = []
        cells = self._flood.path(self.grid._cell(start, notes))
        if not len(cells):
            raise NoAnswerError(f"no way from {spelled(start)} to an aid post {self.grid._limits}")
        post = self.posts[cells[-1, 0], cells[-1, 1]]
        return self.grid._walk(cells, f"{spelled(start)} to the aid post at {post}", notes)

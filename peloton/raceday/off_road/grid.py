"""Open and blocked ground in square cells, and the ways across it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError, NoAnswerError, require_range
from peloton.base.files import FilePath
from peloton.formats.common.files import extension
from peloton.formats.geo.obstacles import read_map, read_obstacle_picture
from peloton.maps.locate import Where
from peloton.physics.walking import BEST_GRADE_FRAC, FASTEST_MPS, STEEPNESS, walking_mps
from peloton.raceday.off_road.places import cell_at, on_earth, points_of, spelled
from peloton.raceday.off_road.safety import clearance, safest_path
from peloton.raceday.off_road.walk import Walk
from peloton.routing.graph import Indices
from peloton.routing.grid import Cell, Flood, Hills, Mask, a_star, wavefront

if TYPE_CHECKING:
    from peloton.raceday.off_road.slopes import Cut

PICTURES = (".png", ".jpg", ".jpeg", ".webp")
MAX_SLOPE_DEG = 35.0  # about where loose ground stops holding, and a walker needs his hands
ENOUGH_M = 200.0  # a guess at the clearance past which more is no safer

_OFF_PATH_SHARE = 0.6  # of the speed on a path (Tobler 1993)
_NUDGE_CELLS = 5  # how far a place on a raster may be moved to open ground
_BANDS = 10
_ROUND_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800)


@dataclass(frozen=True, eq=False)
class Grid:
    """Open and blocked ground in square cells, for finding ways on foot.

    Get one from `Grid.load`, or from an array. A place on it is `"LAT,LON"` if it was cut from a raster, and
    otherwise `"X,Y"` in cells from the top left. A pair of numbers will do for either.

    Args:
        passable: True for each open cell, with a row for each Y from the top.
        cell_m: The side of a cell.
    """

    passable: Mask = field(repr=False)
    cell_m: float = 1.0
    cut: "Cut | None" = field(default=None, repr=False)
    max_slope_deg: float = field(default=MAX_SLOPE_DEG, repr=False)

    def __post_init__(self) -> None:
        require_range("the size of a cell", self.cell_m, 0.001, 10_000, "m")
        object.__setattr__(self, "passable", np.array(self.passable, dtype=bool))
        if self.passable.ndim != 2 or not self.passable.size:
            raise InputError("a grid is an array of booleans in rows and columns")

    @classmethod
    def load(
        cls,
        path: FilePath,
        *,
        around: Sequence[Where] = (),
        cell_m: float | None = None,
        max_slope_deg: float | None = None,
    ) -> "Grid":
        """Make a grid from a file.

        Args:
            path: A raster of heights, a picture in which obstacles are dark, or a Moving AI `.map` file.
            around: For a raster, the places round which to cut it.
            cell_m: The side of a cell. By default it is the raster's own, up to 30 m, or else 1 m.
            max_slope_deg: A raster is blocked where it is steeper than this (35°), or has no height.
        """
        source = Path(path)
        if cell_m is not None:
            require_range("the size of a cell", cell_m, 0.001, 10_000, "m")
        if extension(source) in (".map", *PICTURES):
            if max_slope_deg is not None:
                raise InputError(f"{source}: has no heights, so a limit on the slope needs a raster")
            return cls(
                (read_map if extension(source) == ".map" else read_obstacle_picture)(source), cell_m or 1.0
            )
        from peloton.raceday.off_road.slopes import cut_ground, slope_deg

        most_deg = MAX_SLOPE_DEG if max_slope_deg is None else max_slope_deg
        require_range("the steepest slope", most_deg, 1, 80, "degrees")
        if not len(around):
            raise InputError(f"{source}: say around which places to cut the grid from the raster")
        cut = cut_ground(source, [on_earth(where) for where in around], cell_m)
        return cls(slope_deg(cut) <= most_deg, cut.cell_m, cut, most_deg)

    def route(
        self,
        start: Where,
        end: Where,
        *,
        via: Sequence[Where] = (),
        cost: Literal["time", "length", "danger"] = "time",
        clearance_m: float = ENOUGH_M,
    ) -> Walk:
        """Find the best way on foot between two places.

        Args:
            start, end: The places.
            via: Others to pass, in order.
            cost: What to have least of: `time`, `length`, or `danger`, which keeps far from blocked ground.
            clearance_m: For `danger`, the distance from blocked ground past which more is no safer.

        Raises:
            NoAnswerError: There is no way.
        """
        if cost not in ("time", "length", "danger"):
            raise InputError(f"the cost must be time, length or danger, not {cost!r}")
        require_range("the clearance", clearance_m, 0.001, 100_000, "m")
        places, notes = [start, *([via] if isinstance(via, str) else via), end], list[str]()
        stops, legs = [self.open_cell(where, notes) for where in places], list[Indices]()
        for ends, (here, there) in zip(pairwise(stops), pairwise(places), strict=True):
            if cost == "danger":
                leg = safest_path(np.minimum(self.clearance_cells, clearance_m / self.cell_m), *ends)
            else:
                leg = a_star(self.passable, *ends, self._hills if cost == "time" and self.cut else None)
            if not len(leg):
                raise NoAnswerError(f"no way from {spelled(here)} to {spelled(there)} {self.limits_in_words}")
            legs.append(leg[bool(legs) :])
        return self.walk_along(np.concatenate(legs), f"{spelled(start)} to {spelled(end)}", notes)

    def reach(self, posts: Sequence[Where]) -> "Reach":
        """Find the time on foot from every cell to the nearest of some aid `posts`, a list of places."""
        if isinstance(posts, str) or not len(posts):
            raise InputError("give a list of one or more aid posts")
        notes: list[str] = []
        cells = {self.open_cell(where, notes): spelled(where) for where in posts}
        flood = wavefront(self.passable, list(cells), self._hills)
        time_s = flood.cost * self.cell_m / (_OFF_PATH_SHARE * FASTEST_MPS)
        return Reach(time_s, tuple(notes), self, flood, cells)

    @cached_property
    def clearance_cells(self) -> Floats:
        """By cell, the distance in cells to blocked ground or the grid's edge."""
        return clearance(self.passable)

    @cached_property
    def _hills(self) -> Hills:
        height = self.cut.height_m / self.cell_m if self.cut else np.zeros(self.passable.shape)
        return Hills(height, STEEPNESS, BEST_GRADE_FRAC)

    @property
    def limits_in_words(self) -> str:
        """What a way must keep to, for the message that there is none."""
        if self.cut is None:
            return "that keeps off the obstacles"
        high_km, wide_km = np.array(self.passable.shape) * self.cell_m / 1000
        return (
            f"on slopes up to {self.max_slope_deg:g}° in the {wide_km:.1f} by {high_km:.1f} km searched; "
            "try a greater --max-slope"
        )

    def open_cell(self, where: Where, notes: list[str]) -> Cell:
        """Find the row and column of a place, which must be on open ground.

        Args:
            where: The place. On a raster, whose slopes are rough, one just off open ground is moved there.
            notes: A list to which such a move adds a sentence.
        """
        cell, (rows, columns) = cell_at(where, self.cut), self.passable.shape
        slack = 1 if self.cut else 0
        if not (-slack <= cell[0] < rows + slack and -slack <= cell[1] < columns + slack):
            extent = "" if self.cut else f", which runs from 0,0 at the top left to {columns - 1},{rows - 1}"
            raise InputError(f"{spelled(where)} is outside the grid{extent}")
        cell = min(max(cell[0], 0), rows - 1), min(max(cell[1], 0), columns - 1)
        if self.passable[cell]:
            return cell
        others = np.argwhere(self.passable)
        apart = np.hypot(*(others - cell).T)
        if self.cut is None:
            hint = "the nearest open cell is {1},{0}".format(*others[apart.argmin()]) if len(apart) else ""
            raise InputError(f"{spelled(where)} is on an obstacle; {hint or 'the grid has no open cell'}")
        ground = f"on ground that is steeper than {self.max_slope_deg:g}° or has no height"
        if apart.min(initial=math.inf) > _NUDGE_CELLS:
            raise InputError(f"{spelled(where)} is {ground}; move it, or give a greater --max-slope")
        notes.append(f"{spelled(where)} is {ground}; moved it {apart.min() * self.cell_m:.0f} m")
        row, column = others[apart.argmin()].tolist()
        return row, column

    def walk_along(self, cells: Indices, name: str, notes: list[str]) -> Walk:
        """Measure the length, time, ascent and clearance of a walk.

        Args:
            cells: The row and column of each cell on the way, in order.
            name, notes: What the walk is called, and what was mended on the way to it.
        """
        steps_m, at = self.cell_m * np.hypot(*np.diff(cells, axis=0).T), tuple(cells.T)
        height_m = self.cut.height_m[at] if self.cut else None
        rises_m = 0 * steps_m if height_m is None else np.diff(height_m)
        rows, columns = at
        brushed = np.r_[rows, rows[:-1], rows[1:]], np.r_[columns, columns[1:], columns[:-1]]  # by diagonals
        return Walk(
            name=name,
            distance_m=float(steps_m.sum()),
            time_s=float(np.sum(steps_m / (_OFF_PATH_SHARE * walking_mps(rises_m / steps_m)))),
            ascent_m=None if height_m is None else float(rises_m.clip(0).sum()),
            clearance_m=self.cell_m * float(self.clearance_cells[brushed].min()),
            mean_clearance_m=self.cell_m * float(self.clearance_cells[at].mean()),
            points=points_of(cells, self.cut),
            height_m=height_m,
            notes=tuple(dict.fromkeys(notes)),
            cells=cells,
        )


@dataclass(frozen=True, eq=False)
class Reach:
    """The time on foot to the nearest aid post.

    `time_s` has it for each cell of `grid`, and is infinite where there is no way to one.
    """

    time_s: Floats = field(repr=False)
    notes: tuple[str, ...]
    grid: Grid = field(repr=False)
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
        """The share of the open ground that has no way to any post."""
        return float(np.mean(np.isinf(self.time_s[self.grid.passable])))

    def frac_within(self, time_s: float) -> float:
        """The share of the open ground that is within so long of a post."""
        return float(np.mean(self.time_s[self.grid.passable] <= time_s))

    def route(self, start: Where) -> Walk:
        """The quickest way to any post. Raises `NoAnswerError` if there is none."""
        notes: list[str] = []
        cells = self._flood.path(self.grid.open_cell(start, notes))
        if not len(cells):
            raise NoAnswerError(f"no way from {spelled(start)} to an aid post {self.grid.limits_in_words}")
        post = self.posts[cells[-1, 0], cells[-1, 1]]
        return self.grid.walk_along(cells, f"{spelled(start)} to the aid post at {post}", notes)

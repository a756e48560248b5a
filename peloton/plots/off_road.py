"""A grid with a way across it, over its clearance or the time to the nearest aid post."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator

from peloton.base.arrays import Floats
from peloton.base.text import clock
from peloton.maps.heights.relief import hillshade
from peloton.plots.common.basemap import draw_markers
from peloton.plots.common.style import FAINT_INK, GREEN, RED, RULE, new_page
from peloton.raceday.off_road.grid import Grid, Reach
from peloton.raceday.off_road.walk import Walk

_ROUTE, _START, _AID, _GROUND, _BLOCKED = "#1457d6", GREEN, RED, "#f6f7f4", "#3d4352"
_LEAST_MARGIN_CELLS = 25


def grid_figure(
    grid: Grid, walk: Walk | None = None, reach: Reach | None = None, *, show_clearance: bool = False
) -> Figure:
    """Draw a grid of open ground on an A4 page, with a `walk` across it if one is given.

    The ground is coloured by `reach`, the time to the nearest aid post, or with `show_clearance` by the
    distance to the nearest obstacle. The axes count cells, or kilometres if the grid is from a raster.
    """
    title = "Time on foot to the nearest aid post" if reach or not walk else walk.name
    facts = [*(walk.facts if walk else ()), f"cells of {grid.cell_m:.3g} m"]
    figure = new_page(title, facts, 0.06)
    axes = figure.add_axes((0.06, 0.1, 0.9, 0.79), facecolor=_GROUND)
    if reach:
        _draw_times(axes, reach)
    elif show_clearance:
        room_m = np.where(grid.passable, grid.cell_m * grid.clearance_cells, np.nan)
        most_m = 1.5 * np.max(room_m[tuple(walk.cells.T)]) if walk else None
        shown = axes.imshow(room_m, cmap="YlGn", vmin=0, vmax=most_m, interpolation="nearest")
        figure.colorbar(shown, ax=axes, label="clearance, m", shrink=0.6, pad=0.02, extend="max")
    if grid.cut:
        _draw_relief(axes, grid.cut.height_m, grid.cell_m)
    blocked = np.where(grid.passable, np.nan, 1.0)
    axes.imshow(
        blocked, cmap=ListedColormap([_BLOCKED]), alpha=0.8 if grid.cut else 1, interpolation="nearest"
    )
    words = f"over {grid.max_slope_deg:g}°, or no height" if grid.cut else "obstacle"
    draw_markers(axes, np.empty((0, 2)), "s", _BLOCKED, 12, words)
    if walk:
        _draw_walk(axes, walk, ends=not reach)
        if grid.cut and not reach:
            _frame(axes, walk, grid.passable.shape)
    if grid.cut:
        origin = walk.cells[0] if walk else next(iter(reach.posts)) if reach else (0, 0)
        _mark_kilometres(axes, origin[0], origin[1], grid.cell_m, "the start" if walk else "the first post")
    axes.set_anchor("C")
    axes.spines[:].set_color(RULE)
    axes.tick_params(colors=FAINT_INK, labelsize=9)
    figure.legend(loc="lower left", bbox_to_anchor=(0.05, 0.005), ncols=4, fontsize=9, frameon=False)
    return figure


def _mark_kilometres(axes: Axes, row: int, column: int, cell_m: float, origin: str) -> None:
    for axis, way, zero, cell_km in (
        (axes.xaxis, "east", column, cell_m / 1000),
        (axes.yaxis, "north", row, -cell_m / 1000),
    ):
        low_km, high_km = sorted((end - zero) * cell_km for end in axis.get_view_interval())
        ticks_km = [
            km for km in MaxNLocator(steps=[1, 2, 5]).tick_values(low_km, high_km) if low_km <= km <= high_km
        ]
        axis.set_ticks([zero + km / cell_km for km in ticks_km], [f"{round(km, 6):g}" for km in ticks_km])
        axis.set_label_text(f"km {way} of {origin}", color=FAINT_INK, size=9)


def _draw_times(axes: Axes, reach: Reach) -> None:
    edges_s = [0, *reach.bands_s]
    times_s = np.where(np.isfinite(reach.time_s), reach.time_s, np.nan)
    shown = axes.imshow(times_s, cmap="RdYlGn_r", norm=BoundaryNorm(edges_s, 256), interpolation="nearest")
    bar = axes.figure.colorbar(shown, ax=axes, shrink=0.6, pad=0.02, label="time on foot")
    bar.set_ticks(edges_s, labels=[clock(time_s) for time_s in edges_s])
    draw_markers(axes, [(column, row) for row, column in reach.posts], "P", _AID, 12, "aid post")


def _draw_relief(axes: Axes, height_m: Floats, cell_m: float) -> None:
    """Shadows and contours, through which colours show."""
    filled_m = np.nan_to_num(height_m, nan=float(np.nanmean(height_m)))
    shadow = np.zeros((*height_m.shape, 4))
    shadow[..., 3] = 0.35 * (1 - hillshade(filled_m[::-1], cell_m)[::-1])
    axes.imshow(shadow)
    if np.ptp(filled_m) > 0:
        contours = axes.contour(height_m, 14, colors="#7a5c3a", linewidths=0.35, alpha=0.8)
        axes.clabel(contours, fontsize=6, fmt="%g m")


def _draw_walk(axes: Axes, walk: Walk, *, ends: bool) -> None:
    rows, columns = walk.cells.T
    halo = [withStroke(linewidth=4.4, foreground="white")]
    axes.plot(columns, rows, color=_ROUTE, linewidth=2.4, path_effects=halo, zorder=4)
    draw_markers(axes, (columns[0], rows[0]), "o", _START, 12, "start")
    if ends:
        draw_markers(axes, (columns[-1], rows[-1]), "D", _AID, 12, "end")


def _frame(axes: Axes, walk: Walk, shape: tuple[int, ...]) -> None:
    low, high = walk.cells.min(axis=0), walk.cells.max(axis=0)
    half = np.array([1, 1.4]) * (np.max((high - low) / [1, 1.4]) * 0.6 + _LEAST_MARGIN_CELLS)
    (top, left), (bottom, right) = (np.clip((low + high) / 2 + way * half, 0, shape) - 0.5 for way in (-1, 1))
    axes.set(xlim=(left, right), ylim=(bottom, top))

"""What every map has under it: shaded ground, roads, towns, a scale and a north arrow. Axes are in km."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from numpy.typing import ArrayLike

from peloton.base.arrays import Floats
from peloton.base.geometry import Plane
from peloton.course.course import Course
from peloton.course.surroundings import Street, Surroundings
from peloton.maps.heights.relief import Box, Relief
from peloton.plots.common.labels import draw_name
from peloton.plots.common.style import FAINT_INK, INK, RULE, plain_text

_TINTS = LinearSegmentedColormap.from_list("ground", ["#dbe8cf", "#eeedd5", "#e8dcc6", "#f7f5f2"])
_LEAST_RELIEF_M = 600.0  # the tints span at least this, so that a plain stays green
_SHADED_FROM_M = 15_000.0  # across the map; from closer by the shading fades, as its cells would show
_MAIN = dict.fromkeys(("motorway", "trunk", "primary"), 1.1) | dict.fromkeys(("secondary", "tertiary"), 0.7)
_PATHS = ("track", "path", "bridleway", "footway", "steps", "service", "cycleway", "pedestrian")
_PATHS_UP_TO_M, _LANES_UP_TO_M = 6000.0, 80_000.0  # across the map
_MOST_TOWNS, _MOST_TRIED = 14, 300
_ROUTE, _ARROWS = "#39445a", 6
_ARROWHEAD = Path([(1, 0), (-0.8, 0.7), (-0.35, 0), (-0.8, -0.7), (1, 0)], closed=True)


def project_km(plane: Plane, lat_deg: Floats, lon_deg: Floats) -> Floats:
    """Put positions on a plane, as rows of kilometres east and north."""
    return np.column_stack(plane.project(lat_deg, lon_deg)) / 1000


def course_km(course: Course) -> Floats:
    """Give the line of a course on its own plane, as rows of kilometres east and north."""
    return np.column_stack([course.grid.east_m, course.grid.north_m]) / 1000


def draw_markers(
    axes: Axes, points: ArrayLike, shape: str, colour: str, size: float, label: str = ""
) -> None:
    """Mark a point, or rows of points, with a white-edged matplotlib marker. A `label` enters the legend."""
    style: dict[str, Any] = {"markeredgecolor": "white", "markersize": size, "zorder": 5}
    axes.plot(*np.transpose(points), shape, color=colour, label=label, **style)


def draw_route(axes: Axes, points_km: Floats, **style: Any) -> None:
    """Draw the line of a course, with a white edge."""
    axes.plot(*points_km.T, color="white", linewidth=3.8, solid_capstyle="round")
    axes.plot(*points_km.T, color=_ROUTE, linewidth=2.2, **style)


def draw_arrows(axes: Axes, points_km: Floats) -> None:
    """Show which way a line is ridden, on the straightest bit of each of a few parts of it."""
    points = points_km @ [1, 1j]
    reach = max(round(np.ptp(points_km, axis=0).max() / 70 / max(np.abs(np.diff(points)).mean(), 1e-9)), 1)
    drawn: list[complex] = []
    for part in np.array_split(np.arange(reach, len(points) - reach), 3 * _ARROWS)[1::3]:
        if len(part):
            chords = points[part + reach] - points[part - reach]
            at, chord = points[part[np.abs(chords).argmax()]], chords[np.abs(chords).argmax()]
            if all(abs(at - other) > 4 * abs(chord) for other in drawn):
                drawn.append(at)
                shape = MarkerStyle(_ARROWHEAD).rotated(rad=float(np.angle(chord)))
                axes.plot(
                    at.real, at.imag, marker=shape, color="white", mec=INK, mew=0.9, markersize=11, zorder=4
                )


def draw_basemap(axes: Axes, plane: Plane, points_km: Floats, around: Surroundings) -> None:
    """Frame the points, which lie on `plane`, and draw beneath them whatever is known."""
    frame = axes.get_position().transformed(axes.figure.transSubfigure)
    shape = np.array([frame.width, frame.height])
    half_km = 0.62 * shape * max(float((np.ptp(points_km, axis=0) / shape).max()), 0.1 / shape.min())
    middle_km = (points_km.min(axis=0) + points_km.max(axis=0)) / 2
    (west_km, south_km), (east_km, north_km) = middle_km - half_km, middle_km + half_km
    box = (1000 * west_km, 1000 * east_km, 1000 * south_km, 1000 * north_km)
    if relief := around.relief(plane, box):
        _draw_relief(axes, relief)
    if around.roadmap:
        _draw_streets(axes, around.streets(plane, box), box)
        _draw_towns(axes, around.towns(plane, box), points_km)
        credit = "© OpenStreetMap contributors"
        axes.text(0.99, 0.012, credit, size=6, color=FAINT_INK, ha="right", transform=axes.transAxes)
    axes.set(xticks=[], yticks=[], facecolor="#f6f7f4", xlim=(west_km, east_km), ylim=(south_km, north_km))
    axes.spines[:].set_color(RULE)
    _draw_scale(axes, east_km - west_km)


def _draw_relief(axes: Axes, relief: Relief) -> None:
    above_m = relief.height_m - np.nanmin(relief.height_m)
    colours = _TINTS(above_m / max(np.nanmax(above_m), _LEAST_RELIEF_M))
    depth = min((relief.box[1] - relief.box[0]) / _SHADED_FROM_M, 1)
    colours[..., :3] *= 1 - depth * np.maximum(0.36 - 0.44 * np.nan_to_num(relief.light), 0)[..., None]
    west_km, east_km, south_km, north_km = np.array(relief.box) / 1000
    axes.imshow(colours, origin="lower", extent=(west_km, east_km, south_km, north_km), aspect="auto")


def _draw_streets(axes: Axes, streets: list[Street], box: Box) -> None:
    across_m = box[1] - box[0]
    shown = [
        street
        for street in streets
        if street.kind in _MAIN or across_m < (_PATHS_UP_TO_M if street.kind in _PATHS else _LANES_UP_TO_M)
    ]
    lines = LineCollection(
        [street.points_m / 1000 for street in shown],
        linewidths=[_MAIN.get(street.kind, 0.25 if street.kind in _PATHS else 0.45) for street in shown],
        colors=[(0.47, 0.49, 0.53, 0.25 if street.tunnel else 0.7) for street in shown],
        zorder=1,
    )
    axes.add_collection(lines)


def _draw_towns(axes: Axes, towns: list[tuple[str, float, float]], points_km: Floats) -> None:
    """The largest few, and those on the way, as far as there is room for their names."""
    near_km = np.ptp(points_km, axis=0).max() / 50
    for number, (name, *place_m) in enumerate(towns[:_MOST_TRIED]):
        place_km = np.divide(place_m, 1000)
        if number < _MOST_TOWNS or np.linalg.norm(points_km - place_km, axis=1).min() < near_km:
            draw_name(axes, plain_text(name[:24]), place_km, spare=True, size=7.5, weight="normal")


def _draw_scale(axes: Axes, across_km: float) -> None:
    decade_km = 10.0 ** math.floor(math.log10(across_km / 5))
    bar_km = max(step * decade_km for step in (1, 2, 5) if step * decade_km <= across_km / 5)
    axes.plot([0.03, 0.03 + bar_km / across_km], [0.04, 0.04], color=INK, transform=axes.transAxes)
    axes.text(0.03, 0.06, f"{bar_km:g} km", size=8, color=INK, transform=axes.transAxes)
    axes.text(0.97, 0.96, "▲\nN", size=9, color=INK, ha="center", va="top", transform=axes.transAxes)

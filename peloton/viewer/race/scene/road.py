"""The road itself: verges, surface and markings, wherever the course passes through the view."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from peloton.base import arrays
from peloton.physics.surface import Surface
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.colours import Colours, faded, graded, palette, ramp, rgb
from peloton.viewer.graphics.drawing import QUAD, Drawing
from peloton.viewer.race.scene.centreline import Centreline

PAVING = palette("#6f737a #7d776f #c2ae88")  # by `Surface`
PAINT, VERGE = rgb("#f1f0e8"), rgb("#8db35f")

_SHOULDER, _CASING = rgb("#b3ad94"), rgb("#f6f3e6")
_VERGE_HEIGHTS_M, _VERGES = (1200, 2300), np.array([VERGE, rgb("#a9ad8a")], np.uint8)
_VERGE_M, _SHOULDER_M = 1.7, 0.4
_CLOSE = (3.0, 6.0)  # the zooms between which a road on a map becomes one with verges and markings
_TRUE_FROM = 4.0  # the zoom below which the road is drawn wider than it is
_SHORTEST, _SAG = 3.0, 0.35  # in points: of a straight piece of a bend, and how far it may stray
_DASH_M, _DASH_EVERY_M = 3.0, 10.0
_SETT_M, _SETTS_FROM = 0.5, 12.0

Run = NDArray[np.intp]


def widening(camera: Camera) -> float:
    """How many times its true width the road is drawn, so that it stays in sight from afar."""
    return float(max(_TRUE_FROM / camera.zoom, 1.0) ** 0.64)


def runs_in_view(line: Centreline, camera: Camera, near_m: float) -> list[Run]:
    """Each stretch of road in the view, as few samples of the line. That which passes `near_m` is last."""
    zoom = 2.0 ** round(math.log2(camera.zoom))  # so that the samples do not shimmer in a zoom
    stride = 1 << max(round(math.log2(_SHORTEST / zoom / line.step_m)), 0)
    sparse = max(stride, 32)
    margin = (sparse * line.step_m + 10 * widening(camera)) * camera.zoom
    seen = camera.sees(camera.to_screen(line.every(sparse)), margin)
    own = min(camera.width_m, 1500)
    fresh = ~line.repeats[::sparse]
    fresh[line.index(near_m - own) // sparse : line.index(near_m + own) // sparse + 1] = True
    seen &= fresh
    runs = []
    for first, end in arrays.runs(seen):
        run = np.arange(max((first - 1) * sparse, 0), min(end * sparse + 1, len(line.points)), stride)
        kept = np.diff(line.winding[run] // math.sqrt(8 * _SAG / zoom), prepend=-1, append=-1) != 0
        runs.append(run[kept[:-1] | (np.arange(len(run)) == len(run) - 1)])
    here = line.index(near_m)
    return sorted((run for run in runs if len(run) > 1), key=lambda run: bool(run[0] <= here <= run[-1]))


def draw_verges(ground: Drawing, camera: Camera, line: Centreline, runs: list[Run]) -> None:
    """Draw the grass beside the road, in a close view."""
    across_m = _SHOULDER_M + np.array([0, ramp(camera.zoom, *_CLOSE) * _VERGE_M])
    for run in runs if camera.zoom > _CLOSE[0] else []:
        grass = graded(line.height_m[run], _VERGE_HEIGHTS_M, _VERGES)[:, None]
        for side in (-1, 1):
            _band(ground, camera, line, run, side * widening(camera), side * across_m, grass)


def draw_road(
    ground: Drawing, drawing: Drawing, camera: Camera, line: Centreline, runs: list[Run], wet: bool
) -> None:
    """Draw the stretches of road in view.

    The paving goes on `ground`, which need not be blended; markings go on `drawing`.
    """
    wide, close = widening(camera), ramp(camera.zoom, *_CLOSE)
    edge = np.array(_CASING) + close * (np.array(_SHOULDER) - _CASING)
    paving = (PAVING * ([0.74, 0.77, 0.82, 1] if wet else 1)).astype(np.uint8)
    rim_m = max(_SHOULDER_M, 1.6 / camera.zoom)
    for run in runs:
        if not close:  # one band under the road takes half the triangles of two beside it
            _band(ground, camera, line, run, [-wide, wide], [-rim_m, rim_m], edge)
        for side in (-1, 1) if close else ():
            _band(ground, camera, line, run, side * wide, [0, side * rim_m], edge)
        _band(ground, camera, line, run, [-wide, wide], 0, paving[line.surface[run], None])
        if close:
            _draw_markings(drawing, camera, line, run, close, paving)


def _band(
    drawing: Drawing,
    camera: Camera,
    line: Centreline,
    run: Run,
    widths: ArrayLike,
    plus_m: ArrayLike,
    colours: ArrayLike,
) -> None:
    """A ribbon whose rails lie so many half-widths, plus so many metres, to the right of the middle."""
    across_m = line.half_width_m[run, None] * np.asarray(widths) + np.asarray(plus_m)
    drawing.ribbon(camera.to_screen(line.points[run, None] + 1j * line.ahead[run, None] * across_m), colours)


def _draw_markings(
    drawing: Drawing, camera: Camera, line: Centreline, run: Run, opacity: float, paving: Colours
) -> None:
    pixel_m, wide = 1 / (camera.zoom * drawing.scale), widening(camera)
    half_m = 0.05 - pixel_m / 2
    paint, clear = faded(PAINT, opacity * min(0.1 / pixel_m, 0.85)), faded(PAINT, 0)
    if half_m > pixel_m / 2:
        across_m = [-half_m - pixel_m, -half_m, half_m, half_m + pixel_m]
        colours = [clear, paint, paint, clear]
    else:
        across_m, colours = [-0.04 - pixel_m, 0, 0.04 + pixel_m], [clear, paint, clear]
    paints, rails = np.array(colours, np.uint8), len(colours)
    lined = np.repeat(paints[None], len(run), axis=0)
    lined[line.surface[run] > 0, :, 3] = 0
    for side in (-1, 1):
        _band(drawing, camera, line, run, side * wide, np.subtract(across_m, side * 0.16), lined)

    from_m, to_m = line.distance_m[run[[0, -1]]]
    starts_m = _DASH_EVERY_M * np.arange(math.ceil(from_m / _DASH_EVERY_M), to_m // _DASH_EVERY_M)
    samples = ((starts_m - line.distance_m[0]) / line.step_m).astype(int)
    starts_m = starts_m[(line.surface[samples] == 0) & (line.half_width_m[samples] > 2.6)]
    dashes, _ = line.at(starts_m[:, None, None] + np.array([[0], [_DASH_M]]), across_m)
    corners = (np.arange(rails - 1)[:, None] + np.array([0, 1, rails + 1, rails])[QUAD]).ravel()
    drawing.triangles(camera.to_screen(dashes).reshape(-1, 2 * rails)[:, corners], paints[corners % rails])
    if camera.zoom > _SETTS_FROM and line.surface[run].any():
        _draw_stones(drawing, camera, line, from_m, to_m, paving)


def _draw_stones(
    drawing: Drawing, camera: Camera, line: Centreline, from_m: float, to_m: float, paving: Colours
) -> None:
    """Setts in staggered courses, or loose stones on gravel. The paving shows between them."""
    course = np.arange(math.ceil(from_m / _SETT_M), to_m // _SETT_M).astype(int)
    samples = ((course * _SETT_M - line.distance_m[0]) / line.step_m).astype(int)
    kept = (line.surface[samples] > 0) & camera.sees(camera.to_screen(line.points[samples]), 8 * camera.zoom)
    course, samples, place = course[kept, None], samples[kept, None], np.arange(-12, 12)
    chance = np.sin(course * 12.9898 + place * 78.233) * 43758.5453 % 1
    left_m = (place + 0.5 * (course % 2) + 0.25) * _SETT_M
    cobbled = line.surface[samples] == Surface.COBBLES
    kept = (np.abs(left_m) < line.half_width_m[samples] - _SETT_M / 2) & (
        chance < np.where(cobbled, 0.7, 0.3)
    )
    centres, ahead = line.at(np.broadcast_to(course * _SETT_M, kept.shape)[kept], left_m[kept])
    size_m = np.where(cobbled, 0.38 * _SETT_M, 0.04 + 0.2 * chance)[kept] * ramp(camera.zoom, _SETTS_FROM, 13)
    square = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])[QUAD]
    colours = paving[line.surface[samples]] * (0.92 + 0.3 * (chance * 37 % 1))[..., None]
    colours[..., 3] = 255
    drawing.triangles(
        camera.to_screen(centres[:, None] + (ahead * size_m)[:, None] * square), colours[kept, None]
    )

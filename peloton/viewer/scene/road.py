"""The road itself: verges, surface and markings, wherever the course passes through the view."""

import math

import numpy as np
from numpy.typing import NDArray

from peloton.course.surface import Surface
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.colours import Colours, faded, palette, ramp, rgb
from peloton.viewer.graphics.drawing import QUAD, Drawing
from peloton.viewer.scene.centreline import Centreline

PAVING = palette("#70747b #857f78 #c2ae88")  # by `Surface`
PAINT, VERGE = rgb("#f1f0e8"), rgb("#7ba353")

_SHOULDER, _CASING = rgb("#b5ad92"), rgb("#f6f3e6")
_TRUE_FROM = 4.0  # the zoom below which the road is drawn wider than it is
_SEGMENT = 16.0  # the longest straight piece, in points, that a bend is made of
_MOST_SAMPLES = 700
_DASH_M, _DASH_EVERY_M = 3.0, 10.0
_SETT_M, _SETTS_FROM = 0.55, 9.0

_Run = NDArray[np.intp]


def widening(camera: Camera) -> float:
    """How many times its true width the road is drawn, so that it stays in sight from afar."""
    return float(max(_TRUE_FROM / camera.zoom, 1.0) ** 0.68)


def runs_in_view(line: Centreline, camera: Camera, near_m: float) -> list[_Run]:
    """Each stretch of road in the view, as samples of the line. The one that passes `near_m` comes last."""
    stride = 1 << max(round(math.log2(min(_SEGMENT, 4 + 3 * camera.zoom) / camera.zoom / line.step_m)), 0)
    sparse = max(stride, 16)
    margin = (1.5 * sparse * line.step_m + 12 * widening(camera)) * camera.zoom
    seen = camera.sees(camera.to_screen(line.points[::sparse]), margin)
    own = np.abs(line.distance_m[::sparse] - near_m) < min(camera.width_m, 1500)
    seen &= own | ~line.repeats[::sparse]
    while seen.sum() * sparse > _MOST_SAMPLES * stride and stride < sparse:
        stride *= 2
    ends = np.flatnonzero(np.diff(seen, prepend=False, append=False)).reshape(-1, 2) * sparse
    runs = [
        np.minimum(
            np.arange(max(first - sparse * line.repeats[max(first - sparse, 0)], 0), last + 1, stride),
            len(line.points) - 1,
        )
        for first, last in ends
    ]
    here = line.index(near_m)
    return sorted((run for run in runs if len(run) > 1), key=lambda run: bool(run[0] <= here <= run[-1]))


def draw_road(drawing: Drawing, camera: Camera, line: Centreline, runs: list[_Run], wet: bool) -> None:
    pixel_m, wide = 1 / (camera.zoom * drawing.scale), widening(camera)
    close = ramp(camera.zoom, 2.5, 5.0)
    edge = np.array(_CASING) + close * (np.array(_SHOULDER) - _CASING)
    paving = (PAVING * ([0.76, 0.78, 0.82, 1] if wet else 1)).astype(np.uint8)
    rim_m = max(0.45, 1.4 / camera.zoom)
    for run in runs if close else []:
        grass = np.array([faded(VERGE, 0), faded(VERGE, close), faded(VERGE, close), faded(VERGE, 0)])
        _band(drawing, camera, line, run, [-wide, -wide, wide, wide], [-3.2, -2.4, 2.4, 3.2], grass)
    for run in runs:
        across_m = np.array([-rim_m - pixel_m, -rim_m, -pixel_m, 0, 0, pixel_m, rim_m, rim_m + pixel_m])
        colours = np.empty((len(run), 8, 4), np.uint8)
        colours[:], colours[:, 3:5] = edge, paving[line.surface[run], None]
        colours[:, [0, 7], 3] = 0
        rails = [0, 1, 2, 3, 4, 5, 6, 7] if close else [0, 1, 3, 4, 6, 7]
        _band(
            drawing, camera, line, run, np.repeat([-wide, wide], 4)[rails], across_m[rails], colours[:, rails]
        )
        if close:
            _draw_markings(drawing, camera, line, run, close, paving)


def _band(
    drawing: Drawing,
    camera: Camera,
    line: Centreline,
    run: _Run,
    widths: object,
    plus_m: object,
    colours: Colours,
) -> None:
    """A ribbon whose rails lie so many half-widths, plus so many metres, to the right of the middle."""
    across_m = line.half_width_m[run, None] * np.asarray(widths) + np.asarray(plus_m)
    drawing.ribbon(camera.to_screen(line.points[run, None] + 1j * line.ahead[run, None] * across_m), colours)


def _draw_markings(
    drawing: Drawing, camera: Camera, line: Centreline, run: _Run, opacity: float, paving: Colours
) -> None:
    pixel_m, wide = 1 / (camera.zoom * drawing.scale), widening(camera)
    half_m = max(0.06 - pixel_m / 2, 0)
    across_m = np.array([-half_m - pixel_m, -half_m, half_m, half_m + pixel_m])
    paint = np.array(
        [faded(PAINT, share * opacity * min(0.12 / pixel_m, 0.85)) for share in (0, 1, 1, 0)], np.uint8
    )
    lined = paint * np.ones((len(run), 1, 1), np.uint8)
    lined[line.surface[run] != Surface.ASPHALT, :, 3] = 0
    for side in (-1, 1):
        _band(drawing, camera, line, run, side * wide, across_m - side * 0.22, lined)

    from_m, to_m = line.distance_m[run[[0, -1]]]
    starts_m = _DASH_EVERY_M * np.arange(math.ceil(from_m / _DASH_EVERY_M), to_m // _DASH_EVERY_M)
    samples = ((starts_m - line.distance_m[0]) / line.step_m).astype(int)
    starts_m = starts_m[(line.surface[samples] == Surface.ASPHALT) & (line.half_width_m[samples] > 2.6)]
    rails, _ = line.at(starts_m[:, None, None] + np.array([[0], [_DASH_M]]), across_m)
    corners = (np.arange(3)[:, None] + np.array([0, 1, 5, 4])[QUAD]).ravel()
    drawing.triangles(camera.to_screen(rails).reshape(-1, 8)[:, corners], paint[corners % 4])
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
        chance < np.where(cobbled, 0.6, 0.3)
    )
    centres, ahead = line.at(np.broadcast_to(course * _SETT_M, kept.shape)[kept], left_m[kept])
    size_m = np.where(cobbled, 0.42 * _SETT_M, 0.04 + 0.2 * chance)[kept] * ramp(camera.zoom, _SETTS_FROM, 13)
    square = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])[QUAD]
    colours = paving[line.surface[samples]] * (0.84 + 0.34 * (chance * 37 % 1))[..., None]
    colours[..., 3] = 255
    drawing.triangles(
        camera.to_screen(centres[:, None] + (ahead * size_m)[:, None] * square), colours[kept, None]
    )

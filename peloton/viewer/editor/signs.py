"""What the editor writes on the map: the course's kilometres and direction, and the names of streets."""

import numpy as np

from peloton.base.arrays import Floats, Points
from peloton.viewer import theme
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.colours import WHITE
from peloton.viewer.graphics.drawing import Drawing, draw_strokes
from peloton.viewer.maps.labels import Labels
from peloton.viewer.maps.streets import Streets

_STEPS_M = (100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000)
_BETWEEN_POSTS, _BETWEEN_ARROWS = 150.0, 55.0  # points along the course, at the least
_BARBS = (-6 + 4.5j, -6 - 4.5j)
_POST_SIZE, _STREET_SIZE = 10, 11
_LEAST_STREET = 70.0  # points of a street that must be in view for it to be named
_MOST_STREETS = 60
_NAMES_UP_TO_M = 15_000.0  # across the window


def draw_direction(drawing: Drawing, camera: Camera, ground: Points, distance_m: Floats) -> None:
    """Draw arrows along the course, which has these points of the ground at these distances."""
    step_m = _step_m(camera, _BETWEEN_ARROWS)
    at_m, sight_m = np.arange(step_m / 2, distance_m[-1], step_m), 4 / camera.zoom
    tails, tips = (
        camera.to_screen(np.interp(at_m + on_m, distance_m, ground)) for on_m in (-sight_m, sight_m)
    )
    seen = camera.sees(tips, 10)
    ahead = np.exp(1j * np.angle(tips - tails))[seen]
    for barb in _BARBS:
        draw_strokes(drawing, tips[seen], tips[seen] + ahead * barb, 2, WHITE)


def draw_kilometres(labels: Labels, camera: Camera, ground: Points, distance_m: Floats) -> None:
    """Put a post at round distances, which count from kilometre zero."""
    step_m, drawing = _step_m(camera, _BETWEEN_POSTS), labels.drawing
    at_m = np.arange(0 if distance_m[0] < 0 else step_m, distance_m[-1], step_m)
    points = camera.to_screen(np.interp(at_m, distance_m, ground))
    seen = camera.sees(points, 0)
    for point, km in zip(points[seen].tolist(), (at_m[seen] / 1000).tolist(), strict=True):
        width = drawing.width(text := f"km {km:g}", _POST_SIZE, bold=True) + 8
        if labels.reserve(point, width, _POST_SIZE + 6):
            drawing.box(labels.taken[-1], theme.YELLOW)
            drawing.label(point, text, _POST_SIZE, theme.ink_on(theme.YELLOW))


def draw_street_names(labels: Labels, camera: Camera, streets: Streets) -> None:
    """Name the streets of which enough is in view, each once: main roads first, and then the longest."""
    if camera.width_m > _NAMES_UP_TO_M:
        return
    network = streets.network
    start, end, road = streets.strokes(camera, streets.shown(camera) & (network.roads["name"] > 0))
    seen = camera.sees((start + end) / 2, 0)
    middles, lengths, name = (
        ((start + end) / 2)[seen],
        np.abs(end - start)[seen],
        network.roads["name"][road[seen]],
    )
    in_view, kind = np.bincount(name, lengths, len(network.names)), np.zeros(len(network.names), int)
    kind[name] = network.roads["kind"][road[seen]]
    wanted = np.flatnonzero(in_view > _LEAST_STREET)
    for number in wanted[np.lexsort((-in_view[wanted], kind[wanted]))][:_MOST_STREETS].tolist():
        own = middles[name == number]
        inner_first = own[np.argsort(np.abs(own - own.mean()))]
        tried = inner_first[:: len(own) // 4 + 1].tolist()
        any(labels.write(point, network.names[number], _STREET_SIZE, theme.SOFT, aside=9) for point in tried)


def _step_m(camera: Camera, least: float) -> int:
    return next((step_m for step_m in _STEPS_M if step_m * camera.zoom >= least), _STEPS_M[-1])

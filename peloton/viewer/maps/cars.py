"""Many thousands of cars as triangles: darts from afar, and to scale from close by."""

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, Points
from peloton.base.kernel import kernel
from peloton.maps.network import Records
from peloton.routing.graph import Indices
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.colours import rgb
from peloton.viewer.graphics.drawing import QUAD, Drawing
from peloton.viewer.maps.streets import Streets

MOVING, HELD = rgb("#4ff0b4"), rgb("#ff5a3c")

_DART = np.array([1.0, -0.8 + 0.75j, -0.8 - 0.75j])
_BODY_M = np.array([-0.4 + 0.9j, -4.8 + 0.9j, -4.8 - 0.9j, -0.4 - 0.9j])[QUAD]
_LANE_M = 3.0
_HIDDEN = 2.5  # points; a car so near the one before it on its road is covered by it


def draw_cars(drawing: Drawing, camera: Camera, streets: Streets, sightings: Records) -> None:
    """Draw the cars in view, with those that are held up on top."""
    zoom, network = camera.zoom, streets.network
    shape = _BODY_M * zoom if zoom > 1.2 else _DART * np.clip(5 * zoom**0.2, 2.3, 4.0)
    roads = network.first_point, network.position_m, streets.points
    screen = camera.to_screen(0j), camera.turn * zoom, camera.frame.centre
    corners = np.empty((len(sightings), len(shape)), np.complex64)
    for held, colour in ((False, MOVING), (True, HELD)):
        drawing.triangles(corners[: _outline(sightings, held, *roads, *screen, shape, corners)], colour)


@kernel
def _outline(
    sightings: Records,
    held: bool,
    first_point: Indices,
    position_m: Floats,
    points: Points,
    origin: complex,
    metre: complex,
    middle: complex,
    shape: Points,
    corners: NDArray[np.complex64],
) -> int:
    """Fill in the corners of the cars in sight, and count them. `metre` is one eastward, on the screen."""
    count, last_edge, last_m, zoom = 0, -1, 0.0, abs(metre)
    reach, lane = middle + (10 + 8 * zoom) * (1 + 1j), max(_LANE_M * zoom, 2.5)
    for car in sightings:
        if car["held"] != held or (
            car["edge"] == last_edge and abs(car["along_m"] - last_m) * zoom < _HIDDEN
        ):
            continue
        last_edge, last_m, backward = car["edge"], car["along_m"], car["edge"] % 2
        low, high = first_point[last_edge // 2], first_point[last_edge // 2 + 1] - 1
        at_m = position_m[high] - last_m if backward else position_m[low] + last_m
        while high - low > 1:
            half = (low + high) // 2
            low, high = (half, high) if position_m[half] < at_m else (low, half)
        ahead = (points[high] - points[low]) * metre * (1 / (position_m[high] - position_m[low] + 1e-9))
        point = origin + points[low] * metre + ahead * (at_m - position_m[low])
        if abs(point.real - middle.real) < reach.real and abs(point.imag - middle.imag) < reach.imag:
            ahead *= (1 - 2 * backward) / zoom
            for corner in range(len(shape)):
                corners[count, corner] = point + ahead * (shape[corner] + 1j * lane * car["aside"])
            count += 1
    return count

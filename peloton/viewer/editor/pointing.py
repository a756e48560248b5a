"""What the pointer means on the map: the road under it, and the road that a drag describes."""

import numpy as np

from peloton.base.arrays import Points
from peloton.base.geometry import nearest_on_segments
from peloton.maps.editing.draft import place_text
from peloton.maps.modes import EVERYONE, Mode
from peloton.maps.network import Spot
from peloton.viewer.maps.view import MapView

REACH = 10.0  # points

_FARTHEST_M = 3000.0
_STRAIGHT = 3.0  # points by which a hand may stray from a straight line


def spot_under(view: MapView, point: complex, modes: Mode = EVERYONE, reach: float = REACH) -> Spot | None:
    """Find the nearest spot on a road that is drawn at this zoom, and is open to `modes`."""
    network = view.roadmap.network
    if not len(network.roads):
        return None
    near = view.roadmap.prepared.index.near(*view.position(point), min(reach / view.camera.zoom, _FARTHEST_M))
    fit = view.streets.shown(view.camera)[near.road]
    if modes != EVERYONE:
        fit &= view.roadmap.prepared.joined[near.road] & modes > 0
    return near.spot(int(fit.argmax())) if fit.any() else None


def place_of_spot(view: MapView, spot: Spot) -> str:
    """Write a spot on a road as the latitude and longitude that a file holds."""
    return place_text(*map(float, view.roadmap.network.locate(2 * spot.road, spot.along_m)))


def snapped(view: MapView, point: complex) -> complex | None:
    """Find the junction within reach of a point of the screen, or else the nearest point of a road."""
    if (spot := spot_under(view, point)) is None:
        return None
    along_m = [0.0, view.roadmap.network.length_m[2 * spot.road], spot.along_m]
    *ends, nearest = view.camera.to_screen(view.streets.locate([2 * spot.road] * 3, along_m)[0]).tolist()
    end = min(ends, key=lambda end: abs(end - point))
    return complex(end if abs(end - point) < REACH else nearest)


def road_of_drag(view: MapView, path: Points) -> tuple[str, ...]:
    """Turn a drag into the bends of a road, or into none if it is short.

    An end that is near a road joins it, and a drag that ends where it began is a loop.
    """
    inner = path[(np.abs(path - path[0]) > REACH) & (np.abs(path - path[-1]) > REACH)]
    if not len(inner) and abs(path[-1] - path[0]) < 1.5 * REACH:
        return ()
    start, end = (snapped(view, point) or point for point in path[[0, -1]].tolist())
    line = np.concatenate([[start], inner, [start if abs(path[-1] - path[0]) < REACH else end]])
    return tuple(place_text(*view.position(point)) for point in _bends(line).tolist())


def _bends(line: Points) -> Points:
    """After Douglas and Peucker (1973)."""
    kept, parts = np.zeros(len(line), bool), [(0, len(line) - 1)]
    while parts:
        first, last = parts.pop()
        kept[[first, last]] = True
        _, stray = nearest_on_segments(line[first:last], line[first], line[last] - line[first])
        if stray.max() > _STRAIGHT:
            parts += [(first, first + int(stray.argmax())), (first + int(stray.argmax()), last)]
    return line[kept]

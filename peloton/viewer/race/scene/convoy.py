"""What follows the race and what stands in its way: cars, barriers, and the roads that a detour gives up."""

import numpy as np

from peloton.base.arrays import Floats, Points
from peloton.race.recorded.recording import Moment, Recording
from peloton.viewer import theme
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.colours import WHITE, Colour, Colours, faded, rgb
from peloton.viewer.graphics.drawing import MIDDLE, QUAD, Box, Drawing, fan
from peloton.viewer.race.scene.centreline import Centreline
from peloton.viewer.race.scene.props import SUN
from peloton.viewer.race.scene.road import widening

_CARS_UP_TO_M = 2500.0  # across the view
_TURN_OFF_M = 250.0  # before the line, where cars leave the course
_NEUTRAL, _GLASS, _SHADOW = rgb("#1d6fd1"), rgb("#18222e"), rgb("#101820", 0.3)
_GIVEN_UP, _DETOUR = faded(theme.RED, 0.75), rgb("#ff9d2e")
_BARRIER_AHEAD_M, _BARRIER_IN_M, _WARNING_S = 12.0, 15.0, 60.0


def _oblong(back: float, front: float, left: float, right: float) -> Points:
    return np.take(
        [complex(back, left), complex(front, left), complex(front, right), complex(back, right)], QUAD
    )


# In metres, nose to the right
_SIDE = np.array([2.3 + 0.5j, 1.95 + 0.88j, -2.1 + 0.88j, -2.3 + 0.62j])
_BODY = np.append(_SIDE, _SIDE[::-1].conj())[fan(8)]
_WINDOWS, _ROOF = _oblong(-2.1, 1.2, -0.75, 0.75), _oblong(-1.75, 0.5, -0.66, 0.66)
_BICYCLES = np.concatenate([_oblong(-1.55, 0.25, at - 0.04, at + 0.04) for at in (-0.48, -0.16, 0.16, 0.48)])


class Convoy:
    """Draws a race's cars, barriers and detours."""

    def __init__(self, recording: Recording, line: Centreline, kits: Colours) -> None:
        self.recording, self._line, course = recording, line, recording.course
        rider = recording.convoy.rider
        self._paint = np.where(rider[:, None, None] < 0, [_NEUTRAL, WHITE], kits[rider, :2]).astype(np.uint8)
        self._given_up = []
        for one in course.diversions:
            east_m, north_m = course.plane.project(*np.transpose([*one.given_up, one.closed_at]))
            self._given_up.append(east_m - 1j * north_m)
        halts, restarts = (
            [e.time_s for e in recording.events if e.kind == kind] for kind in ("halt", "restart")
        )
        self._halts = [
            (from_s, to_s, recording.head_m[recording.frame_at(to_s - 1)] + _BARRIER_AHEAD_M)
            for from_s, to_s in zip(halts, restarts, strict=False)
        ]

    def draw(self, road: Drawing, labels: Drawing, camera: Camera, moment: Moment, taken: list[Box]) -> None:
        """Draw those that are in view at a moment."""
        head_m = self.recording.head_m[moment.frame]
        for one, old in zip(self.recording.course.diversions, self._given_up, strict=True):
            if not self._line.repeats[self._line.index(one.start_m)] or head_m > one.start_m - 3000:
                self._draw_detour(road, labels, camera, one.start_m, one.end_m, old, taken)
        for from_s, to_s, at_m in self._halts:
            if from_s - _WARNING_S < moment.time_s < to_s - 1:
                point, ahead = map(complex, self._line.at(at_m))
                _draw_barrier(road, camera, point, ahead, self._line.half_width_m[self._line.index(at_m)])
                _draw_label(labels, camera, _in_sight(camera, point), "ROAD CLOSED", theme.RED, taken)
        if camera.width_m < _CARS_UP_TO_M:
            self._draw_cars(road, camera, moment)

    def _draw_detour(
        self,
        road: Drawing,
        labels: Drawing,
        camera: Camera,
        start_m: float,
        end_m: float,
        old: Points,
        taken: list[Box],
    ) -> None:
        """`old` is the road that is given up, and then the spot that is closed."""
        screen = camera.to_screen(old[:-1])
        if camera.sees(screen, 200 * camera.zoom).any():
            off = np.abs(old[:-1] - old[0]) > _BARRIER_IN_M
            off &= np.abs(old[:-1] - old[-2]) > _BARRIER_IN_M
            if off.sum() > 1:
                road.line(screen[off], max(1.2 * camera.zoom, 2.5), _GIVEN_UP)
                first, second = old[:-1][off][:2]
                _draw_barrier(road, camera, first, (second - first) / (abs(second - first) + 1e-9), 3.5)
        if widening(camera) > 1:
            new = camera.to_screen(self._line.at(np.linspace(start_m, end_m, 200))[0])
            if camera.sees(new, 0).any():
                road.line(new, 2, _DETOUR)
        _draw_label(labels, camera, complex(old[-1]), "ROAD CLOSED", theme.RED, taken)
        _draw_label(labels, camera, self._line.point(start_m), "DETOUR", _DETOUR, taken)

    def _draw_cars(self, road: Drawing, camera: Camera, moment: Moment) -> None:
        along_m, speed_mps = self.recording.convoy.at(moment.time_s)
        wide = widening(camera)
        seen = camera.sees(camera.to_screen(self._line.at(along_m)[0]), 12 * wide * camera.zoom)
        seen &= along_m < self.recording.course.distance_m - _TURN_OFF_M
        if not seen.any():
            return
        left_m = self._left_m(along_m[seen], speed_mps[seen], moment.distance_m[moment.on_road])
        points, ahead = self._line.at(along_m[seen], wide * left_m)
        centres = camera.to_screen(points)[:, None]
        axes = (ahead * camera.turn * camera.zoom * min(wide, 2.5))[:, None]
        body, trim = self._paint[seen, 0, None], self._paint[seen, 1, None]
        road.triangles(centres + axes * _BODY + 0.35 * SUN * camera.zoom, _SHADOW)
        for shape, colour in ((_BODY, body), (_WINDOWS, _GLASS), (_ROOF, body), (_BICYCLES, trim)):
            road.triangles(centres + axes * shape, colour)

    def _left_m(self, along_m: Floats, speed_mps: Floats, riders_m: Floats) -> Floats:
        """Cars keep right, pull out to overtake, give riders the road, and stand on the verge."""
        verge_m = np.interp(along_m, self._line.distance_m, self._line.half_width_m) + 1.0
        slower = speed_mps < speed_mps[:, None]
        to_slower_m = np.where(slower, np.abs(along_m - along_m[:, None]), np.inf).min(axis=1)
        left_m = np.interp(to_slower_m, (5.5, 9), (1.1, -1.1))
        to_rider_m = np.abs(riders_m - along_m[:, None]).min(axis=1, initial=np.inf)
        left_m += np.interp(to_rider_m, (3.5, 9), (1, 0)) * (verge_m - left_m)
        return np.asarray(left_m + np.interp(speed_mps, (0.5, 3), (1, 0)) * (-verge_m - left_m))


def _in_sight(camera: Camera, point: complex) -> complex:
    """The point, or the nearest that is in the frame."""
    spot, frame = camera.to_screen(point), camera.frame.inset(70, 70)
    x, y = min(max(spot.real, frame.x), frame.right), min(max(spot.imag, frame.y), frame.bottom)
    return camera.to_ground(complex(x, y))


def _draw_barrier(road: Drawing, camera: Camera, point: complex, ahead: complex, half_m: float) -> None:
    ends = camera.to_screen(point + 1j * ahead * widening(camera) * np.linspace(-half_m, half_m, 8))
    for at in range(7):
        road.line(ends[at : at + 2], max(0.6 * camera.zoom, 3), WHITE if at % 2 else theme.RED)


def _draw_label(
    labels: Drawing, camera: Camera, point: complex, text: str, colour: Colour, taken: list[Box]
) -> None:
    foot = camera.to_screen(point)
    if not camera.frame.holds(foot):
        return
    width, rise = labels.width(text, 12, bold=True) + 14, max(6 * camera.zoom, 30)
    boxes = (
        Box(foot.real - width / 2, foot.imag + side * rise - 10, width, 21) for side in (-1, 1, -2, 2, -3, 3)
    )
    if box := next((box for box in boxes if not any(box.overlaps(other) for other in taken)), None):
        taken.append(box)
        labels.line([foot, box.centre], 2, faded(theme.INK, 0.8))
        labels.box(box, colour)
        labels.text(box.centre.real, box.centre.imag, text, 12, theme.ink_on(colour), bold=True, align=MIDDLE)

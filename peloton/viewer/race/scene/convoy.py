"""What follows the race and what stands in its way: cars, barriers, and the roads that a detour gives up."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.race.recorded.recording import Moment, Recording
from peloton.viewer import theme
from peloton.viewer.graphics.colours import WHITE, Colour, Colours, rgb
from peloton.viewer.graphics.perspective import Perspective, places
from peloton.viewer.race.render.meshes import Finish, Mesh, mesh_of
from peloton.viewer.race.render.shapes import copies, things
from peloton.viewer.race.scene.props import CAR, CAR_SHADOW, FAR_CAR, ROAD_BLOCK
from peloton.viewer.race.scene.stage import Stage

DETOUR = rgb("#ff9d2e")

_CARS_FROM, _NEAR_CARS_FROM = 0.6, 14.0  # points on the screen for each metre of a car
_LENS_ROOM_M = 6.0  # a car that is nearer to the camera would fill the picture
_TURN_OFF_M = 250.0  # before the line, where cars leave the course
_NEUTRAL = rgb("#1d6fd1")
_BARRIER_AHEAD_M, _BARRIER_IN_M, _WARNING_S, _COMING_M = 12.0, 15.0, 60.0, 3000.0


class Notice(NamedTuple):
    """A label for a place in the world."""

    place: Floats
    text: str
    colour: Colour


class Detour(NamedTuple):
    """A detour from `start_m`: the places of the old road, of the new one and of the closure."""

    start_m: float
    given_up: Floats
    new: Floats
    closed: Floats


class Convoy:
    """A race's cars, barriers and detours."""

    def __init__(self, recording: Recording, stage: Stage, kits: Colours) -> None:
        self.recording, self._line, course = recording, stage.line, recording.course
        rider = recording.convoy.rider
        self._paint = np.where(rider[:, None, None] < 0, [_NEUTRAL, WHITE], kits[rider, 3:5]).astype(np.uint8)
        self._detours = []
        for one in course.diversions:
            east_m, north_m = course.plane.project(*np.transpose([*one.given_up, one.closed_at]))
            old = places(east_m + 1j * north_m, stage.land.height_m(east_m + 1j * north_m))
            new = self._line.place(np.linspace(one.start_m, one.end_m, 200))
            self._detours.append(Detour(one.start_m, old[:-1], new, old[-1]))
        halts, restarts = (
            [e.time_s for e in recording.events if e.kind == kind] for kind in ("halt", "restart")
        )
        self._halts = [
            (from_s, to_s, recording.head_m[recording.frame_at(to_s - 1)] + _BARRIER_AHEAD_M)
            for from_s, to_s in zip(halts, restarts, strict=False)
        ]

    def detours(self, moment: Moment) -> list[Detour]:
        """List the detours. On a circuit, that of a later lap is left out until the race nears it."""
        head_m, line = self.recording.head_m[moment.frame], self._line
        lapped = [line.repeats[line.index(one.start_m)] for one in self._detours]
        return [
            one
            for one, early in zip(self._detours, lapped, strict=True)
            if not early or abs(head_m - one.start_m) < _COMING_M
        ]

    def notices(self, moment: Moment) -> list[Notice]:
        """List what is to be labelled at a moment."""
        notices = [
            Notice(self._line.place(at_m), "ROAD CLOSED", theme.RED) for at_m in self._blocks_m(moment)
        ]
        for one in self.detours(moment):
            notices += [Notice(one.closed, "ROAD CLOSED", theme.RED), Notice(one.new[0], "DETOUR", DETOUR)]
        return notices

    def meshes(self, view: Perspective, moment: Moment) -> list[Mesh]:
        """Give the cars and barriers that are in view at a moment."""
        origin = complex(*view.eye[:2])
        parts = self._cars(view, moment, origin)
        parts += [copies(ROAD_BLOCK, block, origin) for block in self._blocks(moment)]
        return [mesh_of(Finish.SOLID, parts, origin)] if parts else []

    def _blocks_m(self, moment: Moment) -> list[float]:
        return [at_m for from_s, to_s, at_m in self._halts if from_s - _WARNING_S < moment.time_s < to_s - 1]

    def _blocks(self, moment: Moment) -> list[NDArray[np.void]]:
        """One across the course at a halt, and one across each road that is given up."""
        line = self._line
        spots: list[tuple[NDArray[Any], ...]] = [line.at([at_m]) for at_m in self._blocks_m(moment)]
        for one in self.detours(moment):
            ground = one.given_up[:, :2] @ [1, 1j]
            for at in np.flatnonzero(np.abs(ground[:-1] - ground[0]) > _BARRIER_IN_M)[:1]:
                spots.append(
                    (ground[at, None], one.given_up[at, 2:], np.exp(1j * np.angle(np.diff(ground)[at, None])))
                )
        return [things(point, 3.5 * ahead, theme.RED, WHITE, height_m=up_m) for point, up_m, ahead in spots]

    def _cars(self, view: Perspective, moment: Moment, origin: complex) -> list[NDArray[np.void]]:
        line, (along_m, speed_mps) = self._line, self.recording.convoy.at(moment.time_s)
        middles = line.place(along_m)
        away_m = np.linalg.norm(middles - view.eye, axis=1)
        seen = view.sees(middles, 8) & (view.focal > _CARS_FROM * away_m) & (away_m > _LENS_ROOM_M)
        seen &= along_m < self.recording.course.distance_m - _TURN_OFF_M
        if not seen.any():
            return []
        left_m = self._left_m(along_m, speed_mps, moment.distance_m[moment.on_road])
        points, height_m, ahead = line.at(along_m[seen], left_m[seen])
        tilt = line.grade_frac[line.indices(along_m[seen])]
        cars = things(points, ahead, self._paint[seen, 0], self._paint[seen, 1], height_m=height_m, tilt=tilt)
        near = view.focal > _NEAR_CARS_FROM * away_m[seen]
        lots = ((CAR, cars[near]), (FAR_CAR, cars[~near]), (CAR_SHADOW, cars[near]))
        return [copies(model, these, origin) for model, these in lots if len(these)]

    def _left_m(self, along_m: Floats, speed_mps: Floats, riders_m: Floats) -> Floats:
        """Cars keep right, pull out to overtake, give riders the road, and stand on the verge."""
        verge_m = self._line.half_width_m[self._line.indices(along_m)] + 1.0
        slower = speed_mps < speed_mps[:, None]
        to_slower_m = np.where(slower, np.abs(along_m - along_m[:, None]), np.inf).min(axis=1)
        left_m = np.interp(to_slower_m, (5.5, 9), (1.1, -1.1))
        to_rider_m = np.abs(riders_m - along_m[:, None]).min(axis=1, initial=np.inf)
        left_m += np.interp(to_rider_m, (3.5, 9), (1, 0)) * (verge_m - left_m)
        return np.asarray(left_m + np.interp(speed_mps, (0.5, 3), (1, 0)) * (-verge_m - left_m))

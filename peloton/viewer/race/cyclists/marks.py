"""What is drawn on the road to explain it: a ring round a rider, and what the simulation lets him see."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from peloton.base.arrays import Floats
from peloton.engine.params.catalogue import usual_params
from peloton.engine.state import LANE_M
from peloton.race.recorded.recording import Moment
from peloton.viewer.graphics.colours import WHITE, Colour, Colours, faded
from peloton.viewer.graphics.drawing import QUAD, fan
from peloton.viewer.race.cyclists.riders import CENTRE_M
from peloton.viewer.race.render.meshes import still
from peloton.viewer.race.scene.centreline import Centreline

_TURN = np.exp(2j * np.pi * np.arange(25) / 24)
_LINE_M = 0.04
_ONWARD, _LEFTWARD = np.array([0, 1, 1, 0])[QUAD], np.array([-1, -1, 1, 1])[QUAD]  # the corners of a strip


class Marks:
    """Makes the vertices of marks on the road at a moment, measured from `origin`."""

    def __init__(self, line: Centreline, moment: Moment, origin: complex) -> None:
        self._line, self._moment, self._origin = line, moment, origin
        self._spots = moment.distance_m - CENTRE_M + 1j * moment.offset_m  # along the road, and left

    def ring(self, rider: int, colour: Colour, zoom: float) -> NDArray[np.void]:
        """Make a ring round a rider, which stays in sight at any zoom."""
        turn, thick_m = _TURN[np.arange(len(_TURN) - 1)[:, None] + _ONWARD], max(0.025, 1.2 / zoom)
        oval = max(1.1, 9 / zoom) * turn.real + 1j * max(0.5, 7 / zoom) * turn.imag
        return self._laid(self._spots[rider] + oval - thick_m * _LEFTWARD * turn, faded(colour, 0.85))

    def ellipses(self, riders: NDArray[np.intp], tints: Colours) -> NDArray[np.void]:
        """Make each rider as the engine has him: a bicycle long and a lane wide."""
        oval = (CENTRE_M * _TURN.real + 0.5j * LANE_M * _TURN.imag)[fan(len(_TURN) - 1)]
        return self._laid(self._spots[riders, None] + oval, tints[riders, :1])

    def sight(self, rider: int) -> list[NDArray[np.void]]:
        """Make the road that a rider looks along, and a line to each wheel that he sees."""
        line, eye, share = self._line, self._spots[rider], (np.arange(24)[:, None] + _ONWARD) / 24
        half_m, ahead_m = line.half_width_m[line.index(eye.real)], share**2 * usual_params().sight.ahead_m
        left_m = np.clip(eye.imag + 2 * ahead_m * _LEFTWARD, -half_m, half_m)
        colours = np.full((*share.shape, 4), 255, np.uint8)
        colours[..., 3] = 105 - 93 * share
        reach = (self._spots[wheels_in_sight(self._moment, rider)] - eye)[:, None, None]
        rays = eye + reach * share + 1j * reach / np.abs(reach) * _LINE_M / 2 * _LEFTWARD
        return [self._laid(eye.real + ahead_m + 1j * left_m, colours), self._laid(rays, faded(WHITE, 0.9))]

    def _laid(self, spots: NDArray[np.complex128], colours: ArrayLike) -> NDArray[np.void]:
        points, height_m, _ = self._line.at(spots.real, spots.imag)
        return still(points - self._origin, height_m, colours)


def wheels_in_sight(moment: Moment, rider: int) -> NDArray[np.intp]:
    """Find whom a rider sees: the nearest rider ahead in each lane."""
    ahead_m: Floats = moment.distance_m - moment.distance_m[rider]
    near = np.flatnonzero(moment.on_road & (ahead_m > 0) & (ahead_m < usual_params().sight.ahead_m))
    near = near[np.argsort(ahead_m[near])]
    return np.asarray(near[np.unique(np.rint(moment.offset_m[near] / LANE_M), return_index=True)[1]])

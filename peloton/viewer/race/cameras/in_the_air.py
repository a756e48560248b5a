"""The helicopter, and the view from straight above. Both draw back from one wheel to the whole course."""

import cmath
import math

import numpy as np

from peloton.base.arrays import Floats
from peloton.viewer.graphics.colours import ramp
from peloton.viewer.race.cameras.angles import Aim, Angle, Subject, eased
from peloton.viewer.race.cyclists.riders import CENTRE_M, CHEST_M
from peloton.viewer.race.scene.stage import Stage

# The helicopter, by the width of its view: how far it looks down, and to the left of the way that the race
# goes; and its distance over that width. Close by it meets the riders, and from afar it shows the horizon.
_WIDTH_M, *_FLIGHT = np.array(
    [
        (2.5, 8, 110, 1.2),
        (16, 22, 118, 1.4),
        (30, 19, 148, 1.0),
        (60, 18, 148, 0.9),
        (220, 15, 50, 0.7),
        (1500, 15, 40, 0.68),
        (12_000, 40, 40, 1),
    ]
).T
_OVERHEAD = (90.0, 90.0, 1.5)
_UPHILL, _UPHILL_FROM_M = 7.0, (8.0, 25.0)  # how much the slope of the land counts against the road
_ASLANT_RAD, _ASLANT_FROM_M = 1.3, (0.0, 55.0)  # it looks along a mountainside, valley and all
_LEAST_SLOPE_M, _LONGEST_STRETCH_M = 60.0, 4000.0  # over which the land and the road are judged
# Between these widths it minds what is round the riders, with a pitch and a bearing for each
_CLOSE_M = (5.0, 85.0)
_OVER_THE_ROOFS_DEG, _DOWN_THE_AVENUE_DEG, _AT_ECHELONS_DEG = (40.0, 122.0), (18.0, 180.0), (12.0, 180.0)
_ECHELONS_MPS = (4.0, 7.0)  # of wind across the road
_HAIRPIN_M, _HAIRPIN_PULL = 55.0, 10.0  # the legs of a hairpin, and how much it counts against the road
_HAIRPIN_INSET = 0.12  # of the view: it aims so far inside the apex, to have both legs in the picture
_HAIRPIN_DEG, _HAIRPIN_SHARE = 12.0, 0.4  # what it adds to the pitch, and to the room behind the head
_TO_GO_M, _HEAD_SHARE = (200.0, 2500.0), (0.16, 0.24)  # near the line, more road is left ahead of a group
_PAN_S, _TURN_S, _WIDE_TURN_S, _WIDE_M = 0.55, 1.6, 4.5, (100.0, 600.0)
_ON_HIS_LINE_M = (30.0, 14.0)  # widths of view over which it leaves the middle of the road for the rider
_SPREAD = np.linspace(-0.45, 0.45, 7)  # of the view's width, the stretch of road that it frames
_COMPASS = np.array([1, 1j, -1, -1j])


class Aircraft:
    """Flies after a subject. `along_m` is the spot of the course that it points at."""

    def __init__(self, stage: Stage) -> None:
        self._line, self._land, self._roadside = stage.line, stage.land, stage.roadside
        self._wind_mps = stage.wind_mps
        self.along_m = self._heading_rad = self._lift_deg = 0.0

    def aim(
        self, angle: Angle, subject: Subject, width_m: float, whole: float, elapsed_s: float, *, parked: bool
    ) -> Aim:
        """Aim at the middle of a subject that fits the view, or else so that its head stays in it.

        As `whole` rises from 0 to 1, the view turns into a map of the course. One that is `parked` keeps
        its heading.
        """
        line, close = self._line, angle is Angle.HELICOPTER and _CLOSE_M[0] < width_m < _CLOSE_M[1]
        inward = self._inward(subject.head_m - min(subject.spread_m, width_m) / 2) * close
        head_share = np.interp(line.length_m - subject.head_m, _TO_GO_M, _HEAD_SHARE) + _HAIRPIN_SHARE * abs(
            inward
        )
        wanted_m = subject.head_m - CENTRE_M - min(subject.spread_m / 2, float(head_share) * width_m)
        self.along_m += subject.moved_m
        self.along_m += (wanted_m - self.along_m) * eased(elapsed_s, _PAN_S)
        stretch_m = _SPREAD * min(width_m, _LONGEST_STRETCH_M)
        road = line.place(self.along_m + stretch_m, subject.left_m * ramp(width_m, *_ON_HIS_LINE_M), CHEST_M)
        target = (road[1:-1].mean(axis=0) + road[len(road) // 2]) / 2
        target[:2] += _HAIRPIN_INSET * width_m * np.array([inward.real, inward.imag])
        target[:2] += whole * (np.array([line.middle.real, line.middle.imag]) - target[:2])

        flight = np.array([np.interp(math.log(width_m), np.log(_WIDTH_M), values) for values in _FLIGHT])
        flight += (1 if angle is Angle.OVERHEAD else whole) * (_OVERHEAD - flight)
        usual_deg, _, lens = flight.tolist()
        houses, trees = self._roadside.lining_near(self.along_m) if close else (False, False)
        pitch_deg, bearing_deg = self._minding(houses, trees, flight[:2]) if close else flight[:2]
        lift_deg = pitch_deg + _HAIRPIN_DEG * abs(inward) - usual_deg
        self._lift_deg += (lift_deg - self._lift_deg) * eased(elapsed_s, _PAN_S)

        way = complex(*(road[-1] - road[0])[:2]) / np.ptp(stretch_m)
        facing, slowness_s = (
            1j if whole else way * cmath.rect(1, math.radians(bearing_deg)),
            _PAN_S * (1 + trees),
        )
        if angle is Angle.HELICOPTER and not (whole or trees):
            onward = facing if elapsed_s == math.inf else cmath.rect(1, self._heading_rad)
            facing += self._toward_the_hill(complex(*target[:2]), width_m, onward) + _HAIRPIN_PULL * inward
            slowness_s = float(np.interp(width_m, _WIDE_M, (_TURN_S, _WIDE_TURN_S)))
        if whole or not parked:
            turn_rad = math.remainder(cmath.phase(facing) - self._heading_rad, math.tau)
            self._heading_rad += turn_rad * eased(elapsed_s, slowness_s)
        return Aim(
            target, self._heading_rad, math.radians(usual_deg + self._lift_deg), lens * width_m, width_m
        )

    def _inward(self, along_m: float) -> complex:
        """The way into a hairpin, which is about 1 long at its apex and next to nothing in a mere bend."""
        before, here, after = self._line.at(along_m + _HAIRPIN_M * np.array([-1, 0, 1]))[0].tolist()
        inward = complex((before + after) / 2 - here) / _HAIRPIN_M
        return inward * ramp(abs(inward), 0.3, 0.8)

    def _minding(self, houses: bool, trees: bool, usual_deg: Floats) -> Floats:
        """The pitch and the bearing that show the riders among houses or trees, or in a crosswind."""
        if houses or trees:
            return np.array(_DOWN_THE_AVENUE_DEG if trees else _OVER_THE_ROOFS_DEG)
        at = self._line.index(self.along_m)
        windy = ramp(abs((self._wind_mps[at] / self._line.ahead[at]).imag), *_ECHELONS_MPS)
        return np.asarray(usual_deg + windy * (_AT_ECHELONS_DEG - usual_deg))

    def _toward_the_hill(self, point: complex, width_m: float, onward: complex) -> complex:
        """The way to face that keeps the helicopter out over the valley, and is nearest to `onward`."""
        reach_m = max(width_m, _LEAST_SLOPE_M)
        slope = complex(self._land.height_m(point + reach_m * _COMPASS) @ _COMPASS) / (2 * reach_m)
        aslant_rad = math.copysign(_ASLANT_RAD, (onward * slope.conjugate()).imag) * ramp(
            width_m, *_ASLANT_FROM_M
        )
        return slope * cmath.rect(_UPHILL * ramp(width_m, *_UPHILL_FROM_M), aslant_rad)

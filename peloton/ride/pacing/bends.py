"""The bends that a plan has to brake for."""

from dataclasses import dataclass

import numpy as np

from peloton.base.arrays import runs
from peloton.ride.model.outing import Outing
from peloton.ride.model.solo import Run

_LEAST_SHED_MPS = 2.8  # 10 km/h; less is done by sitting up
_ONE_BEND_CELLS = 4  # braking that starts again so soon is for the same bend
_TURN_CELLS = 4  # either side of the slowest point, over which the road's turn is measured
_HAIRPIN_RAD = np.radians(120)
_ONE_ROAD_M = 20.0  # after a dead turn, the way back is this near to the approach
_DESCENT_FRAC, _APPROACH_CELLS = -0.025, 20
_APART_M = 1500.0  # bends that are nearer together than this are told of as one stretch


@dataclass(frozen=True)
class Bend:
    """A bend that the rider must brake for.

    Attributes:
        distance_m: Its slowest point.
        brake_m: Where the braking starts, at the latest.
        approach_mps, speed_mps: The speed before braking, and the most at which to take the bend.
        kind: "bend", "hairpin" or "dead turn".
        side: "left" or "right".
        downhill: Whether it comes on a descent.
    """

    distance_m: float
    brake_m: float
    approach_mps: float
    speed_mps: float
    kind: str
    side: str
    downhill: bool

    @property
    def name(self) -> str:
        """Such as "left hairpin". Which way a dead turn goes is not in a track."""
        return self.kind if self.kind == "dead turn" else f"{self.side} {self.kind}"

    @property
    def letter(self) -> str:
        """L, R, or U for a dead turn."""
        return "U" if self.kind == "dead turn" else self.side[0].upper()


def braked_bends(outing: Outing, run: Run) -> tuple[Bend, ...]:
    """Find where a run sheds much speed for a bend. One that is climbed too slowly to matter is not there."""
    grid, speed_mps = outing.course.grid, np.append(0.0, run.speed_mps)
    braking = (run.speed_mps >= outing.cells.limit_mps) & (np.diff(speed_mps) < 0)
    for start, stop in runs(~braking)[1:-1]:
        braking[start:stop] = stop - start < _ONE_BEND_CELLS
    heading_rad, places_m, bends = np.unwrap(grid.heading_rad), grid.east_m + 1j * grid.north_m, []
    for start, stop in runs(braking):
        apex = start + int(np.argmin(speed_mps[start : stop + 1]))
        if speed_mps[start] - speed_mps[apex] < _LEAST_SHED_MPS or outing.rest_s[start : stop + 1].any():
            continue
        around = slice(max(apex - _TURN_CELLS, 0), apex + _TURN_CELLS + 1)
        turn_rad, before = np.ptp(heading_rad[around]), max(apex - _APPROACH_CELLS, 0)
        downhill = grid.height_m[apex] - grid.height_m[before] < _DESCENT_FRAC * (apex - before) * grid.step_m
        back_m = places_m[apex + _APPROACH_CELLS // 2 : apex + 2 * _APPROACH_CELLS]
        dead = turn_rad > _HAIRPIN_RAD and np.abs(back_m - places_m[before]).min(initial=np.inf) < _ONE_ROAD_M
        bends.append(
            Bend(
                distance_m=float(grid.distance_m[apex]),
                brake_m=float(grid.distance_m[start]),
                approach_mps=float(speed_mps[start]),
                speed_mps=float(speed_mps[apex]),
                kind="dead turn" if dead else "hairpin" if turn_rad > _HAIRPIN_RAD else "bend",
                side="right" if grid.curvature_pm[apex] > 0 else "left",
                downhill=bool(downhill),
            )
        )
    return tuple(bends)


def in_stretches(bends: tuple[Bend, ...]) -> list[list[Bend]]:
    """Gather bends that follow closely on each other, as on a descent."""
    stretches: list[list[Bend]] = []
    for bend in bends:
        if stretches and bend.distance_m - stretches[-1][-1].distance_m < _APART_M:
            stretches[-1].append(bend)
        else:
            stretches.append([bend])
    return stretches


def slowest(bends: list[Bend]) -> Bend:
    """The bend of a stretch that must be taken most slowly."""
    return min(bends, key=lambda bend: bend.speed_mps)

"""What a director reads from the road alone: where it rises, how much that matters, how long it takes.

The *steep gain* of a stretch is the height that it gains beyond an easy gradient, up to which shelter still
carries a heavy rider along. Cobbles and gravel count as a rise does. The *sprinter's cost* is what the whole
course asks of a heavy man: the height gained on steep roads, each rise counting for less the further it is
from the line. Arrays have one value for each cell.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.course.course import Course
from peloton.engine.params import tactics
from peloton.physics import power
from peloton.physics.surface import Surface
from peloton.race.riders.field import Field

_SUMMIT_FINISH_M, _SUMMIT_FINISH_GAIN_M = 3000.0, 100.0


@dataclass(frozen=True, eq=False)
class Terrain:
    grade_frac: Floats
    trend_frac: Floats
    climbing_frac: Floats
    to_go_s: Floats
    top_s: Floats
    rise_s: Floats
    stakes: Floats
    steep_to_go_m: Floats
    sprinter_cost_m: float
    climbing_share: float  # the mean of `climbing_frac` over the time of the race
    longest_rise_s: float  # among those that can decide the race
    summit_finish: bool


def in_cells(samples: NDArray[np.generic]) -> Floats:
    """A grid's samples as the engine's cells, which start with one for the road before the line."""
    return np.concatenate([samples[:1], samples]).astype(float)


def moving_mean(values: Floats, behind: int, ahead: int) -> Floats:
    sums = np.cumsum(np.pad(values, (behind + 1, ahead), mode="edge"))
    return (sums[behind + ahead + 1 :] - sums[: len(values)]) / (behind + ahead + 1)


def read_terrain(course: Course, field: Field, rules: tactics.Terrain) -> Terrain:
    """Read a course as the directors of this field would."""
    grid, step_m = course.grid, course.grid.step_m
    grade_frac = np.pad(np.diff(grid.height_m) / step_m, 1)
    reach = round(rules.trend_m / step_m)
    trend_frac = moving_mean(grade_frac, reach // 4, reach - reach // 4)
    rough = in_cells(grid.surface) != Surface.ASPHALT
    steep_gain_m = step_m * (
        np.maximum(trend_frac - rules.easy_grade_frac, 0) + rules.rough_grade_frac * rough
    )
    steep_to_go_m = _sum_to_go(steep_gain_m)
    to_go_m = course.distance_m - in_cells(grid.distance_m)
    speed_mps, climbing_frac = _median_rider_on(trend_frac, field)
    to_go_s = _sum_to_go(step_m / speed_mps)

    rising = steep_gain_m > 0
    for climb in course.climbs:
        rising[round(climb.start_m / step_m) + 1 : round(climb.end_m / step_m) + 1] = True
    top_s, rise_s, stakes = np.zeros((3, len(rising)))
    costly_m = step_m * (np.maximum(trend_frac - rules.steep_grade_frac, 0) + rules.rough_grade_frac * rough)
    sprinter_cost_m = 0.0
    for foot, top in _stretches(rising, round(rules.breather_m / step_m)):
        top_s[foot:top] = to_go_s[foot:top] - to_go_s[top - 1] + 1.0
        rise_s[foot:top] = top_s[foot]
        size = 1 - np.exp(-steep_gain_m[foot:top].sum() / rules.telling_gain_m)
        forgiven = to_go_m[top - 1] / rules.forgiving_m + steep_to_go_m[top - 1] / rules.forgiving_gain_m
        stakes[foot:top] = size * np.exp(-forgiven)
        sprinter_cost_m += max(costly_m[foot:top].sum() - rules.free_gain_m, 0) * np.exp(
            -to_go_m[top - 1] / rules.forgiving_m
        )
    last_gain_m = grid.height_m[-1] - np.interp(
        course.distance_m - _SUMMIT_FINISH_M, grid.distance_m, grid.height_m
    )
    return Terrain(
        grade_frac=grade_frac,
        trend_frac=trend_frac,
        climbing_frac=climbing_frac,
        to_go_s=to_go_s,
        top_s=top_s,
        rise_s=rise_s,
        stakes=stakes,
        steep_to_go_m=steep_to_go_m,
        sprinter_cost_m=float(sprinter_cost_m),
        climbing_share=float(np.average(climbing_frac, weights=1 / speed_mps)),
        longest_rise_s=float(rise_s[stakes > 0.3].max(initial=0.0)),
        summit_finish=bool(last_gain_m > _SUMMIT_FINISH_GAIN_M),
    )


def _sum_to_go(values: Floats) -> Floats:
    return np.cumsum(values[::-1])[::-1]


def _median_rider_on(grade_frac: Floats, field: Field) -> tuple[Floats, Floats]:
    """His speed at a racing pace, and how far weight rather than air holds him back."""
    mass_kg, cp_w, cda_m2 = (float(np.median(field.columns[key])) for key in ("mass_kg", "cp_w", "cda_m2"))
    mass_kg += power.BICYCLE_KG
    grades = np.linspace(-0.1, 0.3, 81)
    loads = [
        power.Load(mass_kg, power.drag_kgpm(1.15, cda_m2, 1.0), 0.0, mass_kg * power.road_npkg(grade, 0.004))
        for grade in grades
    ]
    speeds_mps = np.array([min(power.steady_speed_mps(load, 0.92 * cp_w), 17.0) for load in loads])
    gravity_frac = mass_kg * power.GRAVITY_MPS2 * grades * speeds_mps / (0.92 * cp_w)
    climbing_frac = np.clip(gravity_frac / 0.85, 0, 1)
    return np.interp(grade_frac, grades, speeds_mps), np.interp(grade_frac, grades, climbing_frac)


def _stretches(inside: NDArray[np.bool_], breather: int) -> list[tuple[int, int]]:
    """The runs of True, as ranges of indices, joined over gaps shorter than `breather`."""
    starts, ends = np.flatnonzero(np.diff(inside, prepend=False, append=False)).reshape(-1, 2).T
    apart = starts[1:] - ends[:-1] >= breather
    starts, ends = np.append(starts[:1], starts[1:][apart]), np.append(ends[:-1][apart], ends[-1:])
    return list(zip(starts.tolist(), ends.tolist(), strict=True))

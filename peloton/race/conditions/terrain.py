"""What a director reads from the road alone: where it rises, how much that matters, how long it takes.

The *steep gain* of a stretch is the height that it gains beyond an easy gradient, up to which shelter still
carries a heavy rider along. Cobbles and gravel count as a rise does. The *sprinter's cost* is what the whole
course asks of a heavy man: the height gained on steep roads, each rise counting for less the further it is
from the line. Arrays have one value for each cell.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, joined_runs, runs
from peloton.course.course import Course
from peloton.engine.params.catalogue import Params
from peloton.physics import power
from peloton.physics.surface import CRR_FACTORS, Surface
from peloton.race.riders.field import Field

_SUMMIT_FINISH_M, _SUMMIT_FINISH_GAIN_M = 3000.0, 100.0
_MOST_LEGS = 24
# The median rider's racing pace, by which times along the road are told
_PACE_FRAC, _FASTEST_MPS, _DENSITY_KGPM3, _CRR = 0.92, 17.0, 1.15, 0.004
_ALL_WEIGHT_FRAC = 0.85  # with this share of the power going into height, weight is all that counts


class Rise(NamedTuple):
    """A climb, a hill or a cobbled sector. `foot` and `top` are cells."""

    foot: int
    top: int
    duration_s: float
    stakes: float  # 0 to 1: how far it can decide the race
    lasting_frac: float  # of the time lost on it, that is still lost at the finish
    climbing_frac: float
    rough_frac: float


@dataclass(frozen=True, eq=False)
class Terrain:
    """A course as read for one field. The engine's `Outlook` says what most of the arrays mean."""

    grade_frac: Floats
    trend_frac: Floats
    climbing_frac: Floats
    rough_frac: Floats
    to_go_s: Floats
    steep_to_go_m: Floats
    rises: tuple[Rise, ...]
    legs: tuple[int, ...]  # the cells from which teams think again about their chances
    sprinter_cost_m: float
    climbing_share: float  # the mean of `climbing_frac` over the time of the race
    longest_rise_s: float  # among those that can decide the race
    summit_finish: bool
    raced_frac: float  # of the stage's length: under 1 if only its last part is raced
    field_wpkg: Floats  # each rider's CP for his weight with the bicycle, from which the time limit is set


def in_cells(samples: NDArray[np.generic]) -> Floats:
    """Give a grid's samples as the engine's cells, which start with one for the road before the line."""
    return np.concatenate([samples[:1], samples]).astype(float)


def moving_mean(values: Floats, behind: int, ahead: int) -> Floats:
    """Give the mean of each value and of so many on either side of it."""
    sums = np.cumsum(np.pad(values, (behind + 1, ahead), mode="edge"))
    return (sums[behind + ahead + 1 :] - sums[: len(values)]) / (behind + ahead + 1)


def sum_to_go(values: Floats) -> Floats:
    """Give the sum of each value and all that follow it."""
    return np.cumsum(values[::-1])[::-1]


def read_terrain(course: Course, field: Field, params: Params, *, one_day: bool = False) -> Terrain:
    """Read a course as the directors of this field would."""
    rules, grid, step_m = params.terrain, course.grid, course.grid.step_m
    grade_frac = np.pad(np.diff(grid.height_m) / step_m, 1)
    reach = round(rules.trend_m / step_m)
    trend_frac = moving_mean(grade_frac, reach // 4, reach - reach // 4)
    roughness = np.array([CRR_FACTORS[kind] - 1 for kind in Surface])[in_cells(grid.surface).astype(int)]
    rough_gain_m = step_m * rules.rough_grade_frac * (roughness > 0)
    steep_gain_m = step_m * np.maximum(trend_frac - rules.easy_grade_frac, 0) + rough_gain_m
    costly_m = step_m * np.maximum(trend_frac - rules.steep_grade_frac, 0) + rough_gain_m
    steep_to_go_m, to_go_m = sum_to_go(steep_gain_m), course.distance_m - in_cells(grid.distance_m)
    speed_mps, climbing_frac, rough_frac = _median_rider_on(
        trend_frac, params.road.asphalt_crr * roughness, field
    )
    to_go_s = sum_to_go(step_m / speed_mps)

    rising = steep_gain_m > 0
    for climb in course.climbs:
        rising[round(climb.start_m / step_m) + 1 : round(climb.end_m / step_m) + 1] = True
    memory = rules.classic_forgiving_factor if one_day else 1.0
    telling_m = rules.telling_gain_m * (rules.classic_telling_frac if one_day else 1.0)
    rises, sprinter_cost_m = [], 0.0
    for foot, top in joined_runs(runs(rising), round(rules.breather_m / step_m) - 1):
        far = to_go_m[top - 1] / rules.forgiving_m
        size = 1 - np.exp(-steep_gain_m[foot:top].sum() / telling_m)
        stakes = size * np.exp(-(far + steep_to_go_m[top - 1] / rules.forgiving_gain_m) / memory)
        duration_s = to_go_s[foot] - to_go_s[top - 1] + 1.0
        means = (
            np.average(each[foot:top], weights=1 / speed_mps[foot:top])
            for each in (climbing_frac, rough_frac)
        )
        rises.append(Rise(foot, top, duration_s, stakes, np.exp(-far / memory), *means))
        sprinter_cost_m += max(costly_m[foot:top].sum() - rules.free_gain_m, 0) * np.exp(-far)
    turning = [
        rise.top
        for rise in rises
        if rise.stakes > rules.leg_stakes and to_go_m[rise.top - 1] > rules.breather_m
    ]
    last_gain_m = grid.height_m[-1] - np.interp(
        course.distance_m - _SUMMIT_FINISH_M, grid.distance_m, grid.height_m
    )
    decisive = (rise.duration_s for rise in rises if rise.stakes > params.situation.decisive_stakes)
    return Terrain(
        grade_frac=grade_frac,
        trend_frac=trend_frac,
        climbing_frac=climbing_frac,
        rough_frac=rough_frac,
        to_go_s=to_go_s,
        steep_to_go_m=steep_to_go_m,
        rises=tuple(rises),
        legs=(0, *turning[-_MOST_LEGS:]),
        sprinter_cost_m=float(sprinter_cost_m),
        climbing_share=float(np.average(climbing_frac, weights=1 / speed_mps)),
        longest_rise_s=float(max(decisive, default=0.0)),
        summit_finish=bool(last_gain_m > _SUMMIT_FINISH_GAIN_M),
        raced_frac=course.distance_m / (course.route.start_m + course.distance_m),
        field_wpkg=field.columns["cp_w"] / (field.columns["mass_kg"] + power.BICYCLE_KG),
    )


def _median_rider_on(grade_frac: Floats, extra_crr: Floats, field: Field) -> tuple[Floats, Floats, Floats]:
    """His speed at a racing pace, how far weight rather than air holds him back, and what cobbles take."""
    mass_kg, cp_w, cda_m2 = (float(np.median(field.columns[key])) for key in ("mass_kg", "cp_w", "cda_m2"))
    mass_kg, pace_w, grades = mass_kg + power.BICYCLE_KG, _PACE_FRAC * cp_w, np.linspace(-0.1, 0.3, 81)
    drag_kgpm = power.drag_kgpm(_DENSITY_KGPM3, cda_m2, 1.0)
    loads = [power.Load(mass_kg, drag_kgpm, 0.0, mass_kg * power.road_npkg(grade, _CRR)) for grade in grades]
    speeds_mps = [min(power.steady_speed_mps(load, pace_w), _FASTEST_MPS) for load in loads]
    speed_mps = np.interp(grade_frac + extra_crr, grades, speeds_mps)
    weight_frac = mass_kg * power.GRAVITY_MPS2 * speed_mps / pace_w
    return speed_mps, np.clip(weight_frac * grade_frac / _ALL_WEIGHT_FRAC, 0, 1), weight_frac * extra_crr

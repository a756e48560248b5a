"""Bends and narrowings, and the speed that a bunch brings to them."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, joined_runs, runs
from peloton.base.text import KMH_PER_MPS, length
from peloton.course.grid import RoadGrid
from peloton.course.road import Road
from peloton.course.safety.hazard import Hazard
from peloton.maps.costs import NARROW_M
from peloton.physics import power
from peloton.physics.cornering import DRY_GRIP_FRAC, GRIP_USED_FRAC, TOP_SPEED_MPS

FINALE_M = 5000.0

# All of these are rules of thumb.
_NARROWER_M = 1.5
_BUNCH_W, _FINALE_W, _MASS_KG, _DRAG_KGPM, _CRR = 330.0, 550.0, 77.0, 0.17, 0.004  # whoever leads the bunch
_SHED_MPS, _FINALE_SHED_MPS = 7.0, 2.5  # a bend is dangerous if this much speed must go before it
_SERIES_M = 600.0  # bends this close together are told as one
_HAIRPIN_DEG = 135.0


@lru_cache(maxsize=2)
def approach_mps(grid: RoadGrid) -> Floats:
    """The speed that the head of a bunch would bring to each point, if it braked only at the bends."""
    pulls_n = _MASS_KG * power.road_npkg(grid.grade_frac, np.full_like(grid.grade_frac, _CRR))
    powers_w = np.where(_in_finale(grid), _FINALE_W, _BUNCH_W)
    speeds_mps, speed_mps = [], 10.0
    for pull_n, most_mps, power_w in np.column_stack([pulls_n, _limit_mps(grid), powers_w]).tolist():
        force_n = power_w / speed_mps - pull_n - _DRAG_KGPM * speed_mps**2
        speeds_mps.append(max(speed_mps**2 + 2 * force_n / _MASS_KG * grid.step_m, 9.0) ** 0.5)
        speed_mps = min(speeds_mps[-1], most_mps)
    return np.array(speeds_mps)


def narrowings(road: Road) -> Iterator[Hazard]:
    """Each place where the road loses much of its width and becomes narrow, at any speed."""
    stretches = road.stretches("width_m")
    for at, ((_, _, before_m), (start_m, _, width_m)) in enumerate(pairwise(stretches), 1):
        if width_m <= NARROW_M and before_m - width_m >= _NARROWER_M:
            end_m = next(
                (from_m for from_m, _, later_m in stretches[at:] if later_m > NARROW_M), road.length_m
            )
            text = f"Narrows from {before_m:g} to {width_m:g} m, for {length(end_m - start_m)}"
            yield Hazard("narrowing", start_m, end_m, text)


def sharp_bends(grid: RoadGrid) -> Iterator[Hazard]:
    """The bends that need hard braking, and near the finish any that need braking at all."""
    limit_mps, finale = _limit_mps(grid), _in_finale(grid)
    shed_mps: dict[tuple[int, int], float] = {}
    for side in (1, -1):
        for start, stop in runs((side * grid.curvature_pm > 0) & (limit_mps < TOP_SPEED_MPS)):
            apex = start + int(limit_mps[start:stop].argmin())
            shed = approach_mps(grid)[start : apex + 1].max() - limit_mps[apex]
            if shed > (_FINALE_SHED_MPS if finale[apex] else _SHED_MPS):
                shed_mps[start, stop] = shed
    bends = sorted(shed_mps)
    series = joined_runs([bend for bend in bends if not finale[bend[0]]], _SERIES_M / grid.step_m)
    for first, last in series + [bend for bend in bends if finale[bend[0]]]:
        members = bends[bisect_left(bends, (first, 0)) : bisect_left(bends, (last, 0))]
        start, stop = max(members, key=shed_mps.__getitem__)
        slowest_kmh = limit_mps[start:stop].min() * KMH_PER_MPS
        text = bend_name(np.degrees(grid.curvature_pm[start:stop].sum() * grid.step_m))
        text += f", {slowest_kmh + shed_mps[start, stop] * KMH_PER_MPS:.0f} down to {slowest_kmh:.0f} km/h"
        if len(members) > 1:
            worst = f"the worst, at km {start * grid.step_m / 1000:.1f}, is a {text}"
            text = f"{len(members)} bends in {length((last - first) * grid.step_m)}; {worst}"
        start_m, end_m = grid.distance_m[[first, last - 1]].tolist()
        yield Hazard("bend", start_m, end_m, text[0].upper() + text[1:])


def bend_name(turn_deg: float) -> str:
    """`left bend` or `right hairpin`, for a turn that is positive to the right."""
    return f"{'right' if turn_deg > 0 else 'left'} {'hairpin' if abs(turn_deg) > _HAIRPIN_DEG else 'bend'}"


def _limit_mps(grid: RoadGrid) -> Floats:
    grip_mps2 = GRIP_USED_FRAC * DRY_GRIP_FRAC * power.GRAVITY_MPS2
    return np.minimum(np.sqrt(grip_mps2 / np.maximum(np.abs(grid.curvature_pm), 1e-9)), TOP_SPEED_MPS)


def _in_finale(grid: RoadGrid) -> NDArray[np.bool_]:
    return np.asarray(grid.distance_m > grid.distance_m[-1] - FINALE_M)

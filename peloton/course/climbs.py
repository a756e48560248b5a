"""Finding a course's climbs, and their categories.

A climb scores its kilometres times the square of its gradient in percent, the fans' rule of thumb for the
Tour's categories. Its foot is where the road becomes over 60% as steep as the rest, which leaves out the
false flat below a pass.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from peloton.base.arrays import Floats
from peloton.course.road import Road

_CATEGORY_SCORES = {"HC": 600.0, "1": 320.0, "2": 150.0, "3": 70.0, "4": 0.0}
_LEAST_SCORE, _LEAST_GAIN_M, _LEAST_GRADE_FRAC = 30.0, 45.0, 0.03
_LEAST_NAMED_GAIN_M = 5.0
# A descent parts two climbs if it loses a share of the height gained, within these bounds.
_DIP_M, _DESCENT_SHARE, _DESCENT_M = 18.0, 0.3, 70.0
_CANDIDATES = 200  # feet and tops tried on one hillside
_STEEPNESS_POWER = (
    2.5  # a stretch adds to length * gradient**p if it is over (p - 1) / p as steep as the rest
)
_BREATHER_M, _BREATHER_SHARE = 300.0, 0.2  # a climb goes on after a flat this long, plus this share of itself
_STILL_UPHILL_FRAC = 0.025


@dataclass(frozen=True)
class Climb:
    """A climb from its foot to its summit.

    Attributes
    ----------
    start_m, end_m
        The distance from the start of the course to the foot and to the summit [m].
    gain_m
        The height of the summit above the foot [m].
    grade_frac
        The mean gradient: 0.07 is 7%.
    category
        "HC" for the hardest, then "1" to "4".
    name
        None if it is not known.
    """

    name: str | None
    start_m: float
    end_m: float
    gain_m: float
    grade_frac: float
    category: str


def measure_climb(
    road: Road, start_m: float, end_m: float, name: str | None = None, category: str | None = None
) -> Climb:
    """The climb between two distances, with the category that it earns unless one is given."""
    foot_m, top_m = np.interp([start_m, end_m], road.distance_m, road.height_m).tolist()
    gain_m, length_m = top_m - foot_m, end_m - start_m
    earned = next(label for label, least in _CATEGORY_SCORES.items() if _score(gain_m, length_m) >= least)
    return Climb(name, start_m, end_m, gain_m, gain_m / length_m, category or earned)


def find_climbs(road: Road) -> list[Climb]:
    """Every climb that deserves a category, in order."""
    spans = [span for low, high in _hillsides(road.height_m) for span in _climbs_within(road, low, high)]
    return [measure_climb(road, *road.distance_m[list(span)].tolist()) for span in spans]


def foot_of_climb_m(road: Road, after_m: float, summit_m: float) -> float | None:
    """Where the climb to a given summit starts, or None if the road does not climb to it."""
    first, top = np.searchsorted(road.distance_m, [after_m, summit_m], side="right") - 1
    valleys = [first + low for low, high in _hillsides(road.height_m[first : top + 1]) if high > low]
    just_before_m = road.height_m[max(first, top - round(_BREATHER_M / road.distance_m[1])) : top + 1]
    if not valleys or just_before_m.max() - road.height_m[top] > _DIP_M / 2:
        return None
    feet = slice(valleys[-1], top)
    gain_m, length_m = road.height_m[top] - road.height_m[feet], road.distance_m[top] - road.distance_m[feet]
    merit = np.where(gain_m >= _LEAST_NAMED_GAIN_M, _merit(gain_m, length_m), 0)
    return float(road.distance_m[feet][merit.argmax()]) if merit.any() else None


def _merit(gain_m: Floats, length_m: Floats) -> Floats:
    return length_m * (np.maximum(gain_m, 0) / length_m) ** _STEEPNESS_POWER


def _score(gain_m: Floats | float, length_m: Floats | float) -> Floats:
    return np.asarray(10 * np.maximum(gain_m, 0) ** 2 / length_m)


def _hillsides(height_m: Floats) -> Iterator[tuple[int, int]]:
    """Index ranges from a valley to the next summit that a real descent follows."""
    heights_m = height_m.tolist()
    low = high = 0
    parting_m = heights_m[0]
    for index, here_m in enumerate(heights_m):
        if here_m > heights_m[high]:
            high = index
            parting_m = here_m - min(max(_DESCENT_SHARE * (here_m - heights_m[low]), _DIP_M), _DESCENT_M)
        elif here_m <= heights_m[low] or here_m < parting_m:
            if high > low:
                yield low, high
            low = high = index
    yield low, high


def _climbs_within(road: Road, low: int, high: int) -> list[tuple[int, int]]:
    """The best climb between two indices, and those before and after it."""
    if high <= low or np.ptp(road.height_m[low : high + 1]) < _LEAST_GAIN_M:
        return []
    tried = np.linspace(low, high, min(_CANDIDATES, high - low + 1)).round().astype(int)
    gain_m = road.height_m[tried] - road.height_m[tried, None]
    length_m = np.maximum(road.distance_m[tried] - road.distance_m[tried, None], 1.0)
    worthy = np.triu((gain_m >= _LEAST_GAIN_M) & (gain_m >= _LEAST_GRADE_FRAC * length_m))
    worthy &= _score(gain_m, length_m) >= _LEAST_SCORE
    if not worthy.any():
        return []
    best = np.where(worthy, _merit(gain_m, length_m), 0).argmax()
    foot, top = tried[list(np.unravel_index(best, worthy.shape))].tolist()
    breather = round(_BREATHER_M / road.distance_m[1] + _BREATHER_SHARE * (top - foot))
    top = _summit(road, top, high, breather)
    before = _climbs_within(road, low, foot)
    if before and _runs_into(road, before[-1][1], foot, breather):
        approach = before.pop()  # part of this climb if it is a good part of the height, and else no climb
        if np.diff(road.height_m[list(approach)])[0] > (road.height_m[top] - road.height_m[foot]) / 2:
            foot = approach[0]
    return [*before, (foot, top), *_climbs_within(road, top, high)]


def _summit(road: Road, top: int, high: int, breather: int) -> int:
    """Go on from the end of the steep part for as long as the road still climbs."""
    while True:
        ahead = slice(top, min(high, top + breather) + 1)
        onward = int(np.argmax(road.height_m[ahead] - _STILL_UPHILL_FRAC * road.distance_m[ahead]))
        if not onward:
            return top + int(np.argmax(road.height_m[ahead] >= road.height_m[ahead].max() - 0.5))
        top += onward


def _runs_into(road: Road, top: int, foot: int, breather: int) -> bool:
    """Whether one climb's top is no summit, as the next starts with hardly a descent or a pause."""
    return bool(foot - top <= breather and road.height_m[top] - road.height_m[top : foot + 1].min() < _DIP_M)

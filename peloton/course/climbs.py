"""Finding a course's climbs, and their categories.

A climb is the stretch with the best score, kilometres times the square of the gradient in percent. That is
the fans' rule of thumb for the Tour's categories, and it leaves out a false flat below a pass by itself: a
stretch adds to the score only if it is over half as steep as the rest.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from peloton.base.geodesy import Floats
from peloton.course.road import Road

_CATEGORY_SCORES = {"HC": 600.0, "1": 300.0, "2": 150.0, "3": 70.0, "4": 0.0}
_LEAST_SCORE, _LEAST_GAIN_M, _LEAST_GRADE_FRAC = 30.0, 45.0, 0.03
_DESCENT_M = 70.0  # a descent this deep parts two climbs
_CANDIDATES = 200  # feet and tops tried on one hillside
_CREST_M, _CREST_SHARE = 300.0, 0.2  # how far past the steep part the true summit is looked for


@dataclass(frozen=True)
class Climb:
    """A climb from its foot to its summit. `category` is "HC" or "1" to "4"; `name` is None if unknown."""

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


def _score(gain_m: Floats | float, length_m: Floats | float) -> Floats:
    return np.asarray(10 * np.maximum(gain_m, 0) ** 2 / length_m)


def _hillsides(height_m: Floats) -> Iterator[tuple[int, int]]:
    """Index ranges from a valley to the next summit that a real descent follows."""
    heights_m = height_m.tolist()
    low = high = 0
    for index, here_m in enumerate(heights_m):
        if here_m > heights_m[high]:
            high = index
        elif here_m <= heights_m[low] or here_m < heights_m[high] - _DESCENT_M:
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
    scores = np.where(worthy, _score(gain_m, length_m), 0)
    if scores.max() < _LEAST_SCORE:
        return []
    foot, top = tried[list(np.unravel_index(scores.argmax(), scores.shape))].tolist()
    crest = min(high, top + round(_CREST_M / road.distance_m[1] + _CREST_SHARE * (top - foot)))
    ahead_m = road.height_m[top : crest + 1]
    top += int(np.argmax(ahead_m >= ahead_m.max() - 0.1))
    return [*_climbs_within(road, low, foot), (foot, top), *_climbs_within(road, top, high)]

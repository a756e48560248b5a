"""The laps of a course, wherever they lie. Those of a triathlon often do not pass its finish."""

import numpy as np

from peloton.course.course import Course
from peloton.ride.matching import passes_m

_PLACES = 300  # at which the track is tried for coming by again
_SHORTEST_LAP_M, _SAME_LAP_FRAC, _REPEATED_FRAC = 500.0, 0.02, 0.7
_NEARLY_WHOLE_M = 50.0  # a first lap that lacks no more than this counts


def lap_ends_m(course: Course) -> list[float]:
    """Where the first lap starts and each one ends, whether the file counts laps or its track repeats."""
    roads, road = course.route.roads, course.route.road
    if (laps := sum(each is roads[-1] for each in roads)) > 1:
        lines_m = course.distance_m - roads[-1].length_m * np.arange(laps, -1, -1)
        return [max(line_m, 0.0) for line_m in lines_m.tolist() if line_m > -_NEARLY_WHOLE_M]
    if not road.located:
        return []
    places = np.unique(np.linspace(0, len(road.distance_m) - 1, _PLACES).astype(np.intp))
    places_m = road.distance_m[places]
    again_m = np.array(
        [
            min(passes[passes > at_m + _SHORTEST_LAP_M] - at_m, default=np.nan)
            for at_m, passes in zip(places_m, passes_m(road, road, places), strict=True)
        ]
    )
    if np.isnan(again_m).all():
        return []
    lap_m = float(np.nanmedian(again_m))
    repeated_m = places_m[np.abs(again_m - lap_m) < _SAME_LAP_FRAC * lap_m]
    if len(repeated_m) * places_m[1] < _REPEATED_FRAC * lap_m:
        return []
    lines_m = repeated_m[0] + lap_m * np.arange(round(np.ptp(repeated_m) / lap_m) + 2)
    return list(lines_m.clip(max=course.distance_m).tolist())

"""The laps of a course, wherever they lie. Those of a triathlon often do not pass its finish."""

import numpy as np

from peloton.course.course import Course
from peloton.course.laps import counted_lines_m
from peloton.ride.matching import passes_m

_PLACES = 300  # at which the track is tried for coming by again
_SHORTEST_LAP_M, _SAME_LAP_FRAC, _REPEATED_FRAC = 500.0, 0.02, 0.7
_NEARLY_WHOLE_M = 50.0  # a first lap that lacks no more than this counts


def lap_ends_m(course: Course) -> list[float]:
    """Where the first lap starts and each one ends, whether the file counts laps or its track repeats."""
    if counted_m := counted_lines_m(course):
        return [max(line_m, 0.0) for line_m in (*counted_m, course.distance_m) if line_m > -_NEARLY_WHOLE_M]
    road = course.route.road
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

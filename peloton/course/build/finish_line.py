"""Where in a town to put the finish line."""

import numpy as np

from peloton.base.geometry import apart_m
from peloton.course.build.line import road_of_trace
from peloton.course.footprint import Footprint
from peloton.course.safety.at_speed import narrowings
from peloton.course.safety.finish import STRAIGHT_M, bends, stretches_of
from peloton.maps.costs import NARROW_M
from peloton.maps.network import Network
from peloton.maps.places import Place
from peloton.maps.trace import Trace

# All of these are estimates.
_TOWN_M = 1000.0  # from its middle
_SEARCHED_M = 2000.0  # along the road, either side of where the way ends
_RUN_IN_M, _RUN_OUT_M = STRAIGHT_M + 30, 50.0  # the first has some in hand
_NARROW_COST_M = 500.0  # that the line is moved to be on a wide road


def with_straight_finish(network: Network, trace: Trace, town: Place, *, loop: bool) -> Trace:
    """Move the end of a way to the nearest straight in its town, if there is one.

    A loop stays whole, and starts there too. Any other way is cut short.
    """
    length_m = float(trace.distance_m[-1])
    if length_m < 4 * _RUN_IN_M:
        return trace
    reach_m = min(_SEARCHED_M, length_m / 2)
    once = Footprint.along(trace, 0, length_m)
    twice = Footprint.joined([once, once.moved(length_m)])
    near = (twice if loop else once).between(length_m - reach_m, length_m + reach_m)
    road = road_of_trace(network, near.trace, ())[0]
    assert road.under
    at_m = road.distance_m
    unfit = (at_m < _RUN_IN_M) | (apart_m(road.lat_deg, road.lon_deg, town.lat_deg, town.lon_deg) > _TOWN_M)
    spans_m = [one[:2] for one in bends(road)] + [(one.distance_m,) * 2 for one in narrowings(road)]
    for trait in ("roundabout", "tunnel", "level_crossing"):
        spans_m += [one[:2] for one in stretches_of(trait, network, road.under)]
    for from_m, to_m in spans_m:
        unfit |= (at_m > from_m - _RUN_OUT_M) & (at_m < to_m + _RUN_IN_M)
    cost_m = np.where(unfit, np.inf, np.abs(at_m - reach_m) + _NARROW_COST_M * (road.width_m <= NARROW_M))
    moved_m = float(at_m[cost_m.argmin()]) - reach_m
    if unfit.all() or abs(moved_m) < at_m[1]:
        return trace
    start_m = moved_m % length_m if loop else 0.0
    return twice.between(start_m, start_m + length_m if loop else length_m + moved_m).trace

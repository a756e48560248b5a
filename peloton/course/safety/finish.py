"""The last metres before the line, which should be straight."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from peloton.base.arrays import runs
from peloton.course.footprint import Footprint
from peloton.course.road import Road
from peloton.course.safety.at_speed import bend_name
from peloton.maps.network import Network

STRAIGHT_M = 200.0

_BEND_PM, _BEND_DEG = 1 / 120, 25.0  # a sprint takes a wider or a slighter bend in its stride; estimates


class Obstacle(NamedTuple):
    """Something that no sprint should have to go through, such as a `left bend`."""

    from_m: float
    to_m: float
    name: str


def bends(road: Road) -> Iterator[Obstacle]:
    """Every bend that would upset a sprint."""
    for side in (1, -1):
        for start, stop in runs(side * road.curvature_pm > _BEND_PM):
            turn_deg = np.degrees(road.curvature_pm[start:stop].sum() * road.distance_m[1])
            if abs(turn_deg) >= _BEND_DEG:
                yield Obstacle(
                    float(road.distance_m[start]), float(road.distance_m[stop - 1]), bend_name(turn_deg)
                )


def stretches_of(trait: str, network: Network, under: Footprint) -> Iterator[Obstacle]:
    """Each stretch on which the map's roads have a trait: `roundabout`, `tunnel` or `level_crossing`."""
    for first, end in runs(network.roads[trait][under.trace.edges // 2]):
        yield Obstacle(float(under.from_m[first]), float(under.to_m[end - 1]), trait.replace("_", " "))

"""The junctions along a course, as a marshal needs them: where the race goes, and what traffic can join."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from peloton.base.arrays import runs
from peloton.course.footprint import Footprint
from peloton.course.road import STEP_M
from peloton.maps.directions import Direction, directions
from peloton.maps.modes import Mode
from peloton.maps.network import Network
from peloton.maps.tags import KIND_CODES
from peloton.maps.trace import Trace
from peloton.raceday.roadbook.repeats import OFF_THE_MAP, Samples
from peloton.routing.graph import indices

ROUNDABOUT = "the roundabout"

_ONE_JUNCTION_M = 40.0  # arms this close together are watched from one post
_BEND_DEG, _AHEAD_DEG = 45.0, 30.0
_CORNER_PM, _CORNER_DEG, _LEVEL_FRAC = 1 / 60, 60.0, 0.04
_LEAST_STREET, _LEAST_MAIN_ROAD = KIND_CODES["living_street"], KIND_CODES["tertiary"]


@dataclass(frozen=True)
class SideRoad:
    """A road that meets the course.

    Cars can come out of it if it `feeds` the course. A `public` one is more than a drive or a car park.
    """

    road: int
    name: str
    side: str
    feeds: bool
    public: bool
    main: bool


@dataclass(frozen=True)
class Junction:
    """A place where roads meet the course.

    `turns` is whether riders must be shown the way. The race comes and leaves by two edges, the second of
    which is called `road`. `nodes` are the map's own junctions within it.
    """

    distance_m: float
    text: str
    turns: bool
    road: str
    side_roads: tuple[SideRoad, ...]
    comes_by: int
    leaves_by: int
    nodes: tuple[int, ...]


def find_junctions(network: Network, under: Footprint) -> list[Junction]:
    """Every place where a road for cars meets the course, or where the course turns. A roundabout is one."""
    edges = under.trace.edges
    streets = np.repeat(network.roads["kind"] <= _LEAST_STREET, 2) & (network.modes & Mode.CAR > 0)
    streets[edges] = True
    parted = (network.head[edges[:-1]] != network.tail[edges[1:]]) & (edges[:-1] != edges[1:] ^ 1)
    gaps = np.flatnonzero(parted | (under.from_m[1:] > under.to_m[:-1] + 1)) + 1
    found = []
    for first, end in pairwise([0, *gaps.tolist(), len(edges)]):
        trace = under.trace[first:end]
        steps = directions(network, trace, streets.astype(np.uint8))[1:-1]
        told = {int(trace.distance_m.searchsorted(step.distance_m)): step for step in steps}
        found += _along(network, trace, under.from_m[first:end].tolist(), told)
    return found


def _along(
    network: Network, trace: Trace, course_m: list[float], told: dict[int, Direction]
) -> list[Junction]:
    edges, found = trace.edges, list[Junction]()
    turns_deg = np.append(0.0, network.turn_deg(edges[:-1], edges[1:]))
    for at in range(1, len(edges)):
        side_roads = tuple(_side_roads(network, edges[at - 1], edges[at], turns_deg[at]))
        step, road = told.get(at), network.name(edges[at] // 2)
        bend = f"Follow the road {'right' if turns_deg[at] > 0 else 'left'}"
        text = step.text if step else bend if abs(turns_deg[at]) > _BEND_DEG else "Straight on"
        turns = step is not None and not text.startswith("Continue")
        circling = network.roads["roundabout"][edges[at - 1] // 2]
        near = (
            found
            and course_m[at] - found[-1].distance_m < _ONE_JUNCTION_M
            and not (turns and found[-1].turns)
        )
        here = Junction(
            course_m[at],
            text,
            turns,
            road,
            side_roads,
            int(edges[at - 1]),
            int(edges[at]),
            (int(network.tail[edges[at]]),),
        )
        if found and (circling or near):
            last = found[-1]
            found[-1] = replace(
                here,
                distance_m=last.distance_m,
                comes_by=last.comes_by,
                text=text if step and not last.turns else last.text,
                turns=turns or last.turns,
                side_roads=last.side_roads + side_roads,
                nodes=last.nodes + here.nodes,
            )
        elif side_roads or turns:
            found.append(here)
    return found


def _side_roads(network: Network, before: int, after: int, turn_deg: float) -> Iterator[SideRoad]:
    """Sides are as the riders see them. The far side of a roundabout is the roundabout itself."""
    arms = indices([arm for arm in network.leaving(network.head[before]) if arm not in (before ^ 1, after)])
    if network.head[before] != network.tail[after] or after == before ^ 1:
        return
    for arm, arm_deg in zip(arms.tolist(), network.turn_deg(np.full_like(arms, before), arms), strict=True):
        road = network.roads[arm // 2]
        if road["modes"].max() & Mode.CAR or road["modes"].min() & Mode.CAR:
            ahead = abs(arm_deg) < _AHEAD_DEG < abs(turn_deg)
            yield SideRoad(
                road=arm // 2,
                name=ROUNDABOUT if road["roundabout"] else network.name(arm // 2),
                side="ahead" if ahead else "right" if arm_deg > turn_deg else "left",
                feeds=bool(network.modes[arm ^ 1] & Mode.CAR),
                public=bool(road["kind"] <= _LEAST_STREET),
                main=bool(road["kind"] <= _LEAST_MAIN_ROAD),
            )


def likely_junctions(samples: Samples) -> Iterator[Junction]:
    """Off the map, a square corner on fairly level road is probably a junction."""
    road = samples.course.whole_road
    likely = (np.abs(np.gradient(road.height_m, STEP_M)) < _LEVEL_FRAC) & (samples.road == OFF_THE_MAP)
    sides = np.sign(road.curvature_pm).astype(int)
    for side in (1, -1):
        for start, stop in runs(samples.fresh & (side * road.curvature_pm > _CORNER_PM / 2)):
            bend_pm = side * road.curvature_pm[start:stop]
            apex = start + int(bend_pm.argmax())
            if (
                likely[apex]
                and bend_pm.max() > _CORNER_PM
                and np.degrees(bend_pm.sum() * STEP_M) > _CORNER_DEG
            ):
                for at_m in samples.passes_m(road.distance_m[apex]):
                    way = int(sides[np.searchsorted(road.distance_m, at_m)])
                    text, node = f"Turn {'right' if way > 0 else 'left'}", -1 - apex  # no map has such a node
                    yield Junction(at_m, text, True, "", (), way, way, (node,))

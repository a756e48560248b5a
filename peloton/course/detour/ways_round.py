"""Ways round closed roads, each as a new course with what it changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from peloton.base.errors import require_range
from peloton.base.text import length
from peloton.course.course import Course
from peloton.course.detour.bypasses import Bypass, ways_round
from peloton.course.detour.closures import ClosedRoad, Occupied, blocks_of, closures_of, keeping, roadmap_of
from peloton.course.detour.splice import MarkChange, Splice
from peloton.course.footprint import Footprint
from peloton.course.safety.check import new_hazards
from peloton.course.safety.hazard import Hazard
from peloton.maps.costs import NARROW_M
from peloton.maps.modes import Mode
from peloton.maps.network import Network
from peloton.physics.surface import Surface

LEAST_WIDTH_M = 4.0  # a team car can still pass a rider; an estimate

_WORTH_SAYING_M = 30.0
_STEEP_FRAC = 0.12
_TRIED = 5  # ways, in search of one with no serious hazard


@dataclass(frozen=True, eq=False)
class WayRound:
    """A course that avoids the closures.

    `kept_frac` is of the old course. `warnings` are what to look at before sending a race this way, and
    `hazards` are those that the old course did not have.
    """

    course: Course
    kept_frac: float
    marks: list[MarkChange]
    warnings: list[str]
    hazards: list[Hazard]

    @property
    def dangers(self) -> int:
        """How many of the hazards are serious."""
        return sum(hazard.serious for hazard in self.hazards)


def find_ways_round(
    course: Course,
    under: Footprint,
    closures: Sequence[ClosedRoad],
    *,
    occupied: Occupied | None = None,
    most: int = 1,
    least_width_m: float = LEAST_WIDTH_M,
) -> list[WayRound]:
    """Find up to `most` courses that avoid the closures, the safest first, and of those the cheapest.

    There are none if no closure stops the riders. Raises `NoAnswerError` if there is no way round.
    """
    require_range("the least width", least_width_m, 2, 14, "m")
    roadmap, ways = roadmap_of(course), []
    for_riders = [closure for closure in closures if closure.modes & Mode.BIKE]
    if not (blocks := blocks_of(roadmap.network, under, for_riders, occupied)):
        return []
    every = [*closures, *closures_of(course, roadmap, None)]
    for_the_race = [closure for closure in every if closure.modes & (Mode.BIKE | Mode.CAR)]
    for bypasses in islice(
        ways_round(roadmap, under, for_the_race, blocks, least_width_m), max(most, _TRIED)
    ):
        splice = Splice(course, under, bypasses)
        diverted, marks = splice.diverted()
        given_up_m = sum(under.from_m[one.rejoins] - under.to_m[one.leaves] for one in bypasses)
        kept_frac, hazards = float(1 - given_up_m / course.distance_m), new_hazards(diverted, course)
        warnings = _warnings(roadmap.network, under, bypasses) + _steepness(splice)
        ways.append(WayRound(keeping(diverted, closures), kept_frac, marks, warnings, hazards))
        if sum(not way.dangers for way in ways) == most:
            break
    return sorted(ways, key=lambda way: way.dangers)[:most]


def _warnings(network: Network, under: Footprint, bypasses: list[Bypass]) -> list[str]:
    edges = np.setdiff1d(np.concatenate([bypass.edges for bypass in bypasses]), under.trace.edges)
    roads = network.roads[edges // 2]
    kinds = {
        f"narrower than {NARROW_M:g} m": roads["width_m"] < NARROW_M,
        "against a one-way street": network.modes[edges] & Mode.CAR == 0,
        "on cobbles": roads["surface"] == Surface.COBBLES,
        "in a tunnel": roads["tunnel"],
    }
    lengths_m = {words: roads["length_m"][chosen].sum() for words, chosen in kinds.items()}
    return [
        f"{length(length_m)} {words}" for words, length_m in lengths_m.items() if length_m > _WORTH_SAYING_M
    ]


def _steepness(splice: Splice) -> list[str]:
    if not splice.course.surroundings.dem:
        return ["its heights are a guess without --dem"]
    steepest_frac = max(np.abs(np.diff(road.height_m)).max() / road.distance_m[1] for road in splice.roads)
    return [f"gradients up to {steepest_frac:.0%}"] if steepest_frac > _STEEP_FRAC else []

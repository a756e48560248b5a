"""A race joined part of the way through, as television finds it."""

from collections import Counter
from collections.abc import Set
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.errors import InputError, require_range
from peloton.base.text import KMH_PER_MPS, clock
from peloton.course.course import Course
from peloton.engine.random import Stream, uniforms
from peloton.engine.state import LANE_M, Model, State
from peloton.physics.physiology import fuel_burn_w
from peloton.race.conditions.terrain import Terrain, in_cells

_ROW_M = 2.6
_BETWEEN_GROUPS_M = 5.0
_IN_ONE_LINE = 12  # a group up to this size rides in single file
_LEAST_TO_GO_M = 500.0
_SPEEDS_KMH = (12.0, 70.0)  # that the race may have averaged so far
# Mean power so far, of CP: in the bunch the Tour's 218 to 234 W (Vogt et al. 2007); in a break an estimate
_BUNCH_FRAC, _BREAK_FRAC = 0.58, 0.72
_W_PRIME_LEFT_FRAC = 0.9  # an estimate


@dataclass(frozen=True)
class RoadGroup:
    """Riders who lead the bunch by `lead_s`, which is negative for those behind it.

    Those who are `beaten` are all whom the favourites have shed: they contend no longer, whoever they are.
    """

    bibs: tuple[int, ...]
    lead_s: float
    beaten: bool = False


@dataclass(frozen=True)
class Situation:
    """The head of the race has `to_go_m` left after `elapsed_s`. All who are in no group are in the bunch."""

    to_go_m: float
    groups: tuple[RoadGroup, ...] = ()
    elapsed_s: float | None = None

    def without(self, bibs: Set[int]) -> "Situation":
        """Give the same road with these riders gone from it."""
        groups = (
            replace(group, bibs=tuple(bib for bib in group.bibs if bib not in bibs)) for group in self.groups
        )
        return replace(self, groups=tuple(group for group in groups if group.bibs))

    def require_fits(self, course: Course, terrain: Terrain, bibs: set[int]) -> None:
        """Refuse a situation that this course, or the field with these bibs, cannot have."""
        most_km = round((course.distance_m - _LEAST_TO_GO_M) / 1000, 1)
        require_range("the km to go", self.to_go_m / 1000, _LEAST_TO_GO_M / 1000, most_km)
        named = Counter(bib for group in self.groups for bib in group.bibs)
        for bib, times in named.items():
            if times > 1 or bib not in bibs:
                raise InputError(f"bib {bib} is {'in two groups' if times > 1 else 'not in the field'}")
        if len(named) == len(bibs):
            raise InputError("every rider is in a group; leave out those of the bunch")
        now_s = _head_times_s(self, course, terrain)[1]
        speed_kmh = (course.distance_m - self.to_go_m) / max(now_s, 1.0) * KMH_PER_MPS
        if self.elapsed_s is not None and not _SPEEDS_KMH[0] <= speed_kmh <= _SPEEDS_KMH[1]:
            raise InputError(f"{clock(now_s)} so far would mean {speed_kmh:.0f} km/h; write it as h:mm:ss")
        leads_s = [0.0, *(group.lead_s for group in self.groups)]
        if (spread_s := max(leads_s) - min(leads_s)) > now_s / 2:
            raise InputError(f"gaps of {clock(spread_s)} cannot open in the {clock(now_s)} raced so far")


def abreast_places(places: NDArray[np.intp], edge_lane: int) -> tuple[Floats, NDArray[np.intp]]:
    """How far back and in which lane each place of a group is, when it fills the road."""
    abreast = max(2 * edge_lane - 1, 1)
    row, column = np.divmod(places, abreast)
    return _ROW_M * (row + column / abreast), column - abreast // 2


def _head_times_s(situation: Situation, course: Course, terrain: Terrain) -> tuple[Floats, float]:
    """When the head of the race is supposed to reach each cell, and the race clock now."""
    usual_s = np.maximum(terrain.to_go_s[1] - terrain.to_go_s, 0)
    so_far_s = np.interp(course.distance_m - situation.to_go_m, in_cells(course.grid.distance_m), usual_s)
    now_s = float(round(so_far_s if situation.elapsed_s is None else situation.elapsed_s))
    return usual_s * now_s / so_far_s, now_s


def join_race(situation: Situation, course: Course, terrain: Terrain, model: Model, state: State) -> None:
    """Move a state from the start line to the situation, with the work that it took to get there."""
    race, riders, cells_m = state.race, state.riders, in_cells(course.grid.distance_m)
    head_s, now_s = _head_times_s(situation, course, terrain)
    lead_s = np.zeros(len(riders))
    for group in situation.groups:
        lead_s[np.isin(riders["bib"], group.bibs)] = group.lead_s
    lot = uniforms(int(race.seed), riders["bib"], Stream.GRID) - 0.5 * riders["captain"]
    state.order[:] = np.lexsort((lot, -lead_s))
    room_m = np.inf
    for group_s in np.unique(lead_s)[::-1]:
        members = state.order[lead_s[state.order] == group_s]
        front_m = min(np.interp(now_s - (lead_s.max() - group_s), head_s[1:], cells_m[1:]), room_m)
        cell = max(int(np.searchsorted(cells_m, front_m)), 2)
        under = slice(max(cell - 1 - len(members) // 8, 0), cell + 1)
        edge_lane = 0 if len(members) <= _IN_ONE_LINE else int(model.road["edge_lane"][under].min())
        back_m, lane = abreast_places(np.arange(len(members)), edge_lane)
        speed_mps = course.grid.step_m / (terrain.to_go_s[cell - 1] - terrain.to_go_s[cell])
        riders["distance_m"][members], room_m = front_m - back_m, front_m - back_m[-1] - _BETWEEN_GROUPS_M
        riders["speed_mps"][members] = min(speed_mps, model.road["limit_mps"][under].min())
        riders["lane"][members], riders["offset_m"][members] = lane, lane * LANE_M
    riders["next_mark"] = np.searchsorted(model.marks_m, riders["distance_m"], side="right")
    riders["next_mark_m"] = model.marks_m[riders["next_mark"]]

    beaten = np.isin(riders["bib"], [bib for group in situation.groups if group.beaten for bib in group.bibs])
    riders["done"] = beaten & ~riders["for_overall"]
    if beaten.any():
        riders["contender"] &= lead_s >= 0
        left = (lead_s == 0) & riders["captain"]
        riders["contender"] |= left if left.any() else lead_s == 0
    ahead = lead_s > 0
    riders["escapee"] = riders["from_break"] = ahead
    _tire(state, np.where(ahead, _BREAK_FRAC, _BUNCH_FRAC), now_s)
    race.time_s = race.last_look_s = now_s
    race.settled = True
    race.lead_cell = int(np.searchsorted(head_s, now_s, side="right"))
    state.lead_time_s[: race.lead_cell] = head_s[: race.lead_cell]


def _tire(state: State, cp_frac: Floats, ridden_s: float) -> None:
    riders = state.riders
    power_w = cp_frac * riders["fresh_cp_w"]
    burn_w = np.array([*map(fuel_burn_w, power_w, riders["fresh_cp_w"], riders["body_kg"])])
    riders["fuel_j"] = np.clip(riders["fuel_j"] - burn_w * ridden_s, 0, riders["fuel_j"])
    riders["work_j"] = riders["wear_j"] = riders["counted_work_j"] = power_w * ridden_s
    riders["counted_s"] = ridden_s
    riders["w_balance_j"] = _W_PRIME_LEFT_FRAC * riders["w_prime_j"]

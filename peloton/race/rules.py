"""The commissaires: same time, the last 3 km, the time limit and lapped riders (UCI; Tour de France 2023)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.text import KMH_PER_MPS
from peloton.engine.records import Table
from peloton.engine.rider import RiderState
from peloton.engine.state import Day
from peloton.engine.tactics.sprint import BUNCH_SIZE
from peloton.engine.tactics.trials import COUNTING_RIDER
from peloton.race.conditions.terrain import Terrain

CLEMENCY_FRAC = 0.2  # of the starters: the jury does not send more than so many home together

_NEW_TIME_S = 1.0 + 0.12  # from rear wheel to front wheel, so a bicycle's length more (UCI 1.2.107)
_NEW_TIME_IN_A_SPRINT_S = 3.0 + 0.12  # on a stage that is expected to end in a bunch sprint
_TRIAL_LIMIT_FRAC = 0.33
_UPHILL_TRIAL_LIMIT_FRAC = 0.40  # an estimate: the last rider of the 2025 one, 37% down, stayed in the race
# The limit rises with the winner's speed: (km/h, km/h), (share, share)
_FLAT_LIMIT = ((36, 50), (0.04, 0.12))
_HILLY_LIMIT = ((35, 46), (0.09, 0.20))
_MOUNTAIN_LIMIT = ((30, 40), (0.10, 0.20))
# Those scales are for the Tour's field: its median CP for weight with the bicycle, and its best over its
# tenth percentile. Speed goes as power to these, on the flat and on a day of nothing but climbing.
_TOUR_WPKG, _TOUR_SPREAD, _SPEED_POWERS = 5.2, 1.35, (0.45, 1.0)
# The organiser's classes, from the road alone
_SPRINT_COST_M, _FLAT_STEEP_M, _MOUNTAIN_STEEP_M, _MOUNTAIN_RISE_S = 45.0, 150.0, 1200.0, 1500.0


def is_sprint_stage(terrain: Terrain) -> bool:
    return bool(terrain.sprinter_cost_m < _SPRINT_COST_M and not terrain.summit_finish)


def time_limit_frac(terrain: Terrain, winner_mps: float, *, time_trial: bool) -> float:
    """Say how much longer than the winner a rider may take.

    A weaker field's speed counts as what the Tour's would have ridden with the same effort. A field whose
    riders differ more than the Tour's is given more time in proportion. Where only the end of a stage is
    raced, the allowance is still that of all of it.
    """
    weak_wpkg, median_wpkg, best_wpkg = np.quantile(terrain.field_wpkg, (0.1, 0.5, 1))
    leniency = max(float(np.log(best_wpkg / weak_wpkg) / np.log(_TOUR_SPREAD)), 1.0) / terrain.raced_frac
    if time_trial:
        return leniency * (_UPHILL_TRIAL_LIMIT_FRAC if terrain.summit_finish else _TRIAL_LIMIT_FRAC)
    winner_mps *= max(_TOUR_WPKG / median_wpkg, 1) ** np.interp(terrain.climbing_share, (0, 1), _SPEED_POWERS)
    steep_m = terrain.steep_to_go_m[0]
    scale = _FLAT_LIMIT if steep_m < _FLAT_STEEP_M else _HILLY_LIMIT
    if steep_m > _MOUNTAIN_STEEP_M or terrain.longest_rise_s > _MOUNTAIN_RISE_S:
        scale = _MOUNTAIN_LIMIT
    return leniency * float(np.interp(winner_mps * KMH_PER_MPS, *scale))


def same_times_s(ridden_s: Floats, new_time_s: float) -> Floats:
    """Official times for sorted real ones: each rider gets that of the first of his group, rounded down."""
    first = np.diff(ridden_s, prepend=-np.inf) >= new_time_s
    return np.asarray(np.floor(ridden_s[first][np.cumsum(first) - 1]))


def classify(
    riders: Table[RiderState], day: Day, terrain: Terrain, lapped: NDArray[np.bool_]
) -> dict[str, NDArray[Any]]:
    """The result sheet's own columns, in the order of the sheet.

    `rider` is the index into the field, and `reprieved` marks those who are ranked only by the jury's
    clemency. `lapped` is in the order of the field.
    """
    ridden_s = riders["finish_s"] - riders["start_s"]
    time_s = _official_times_s(riders, ridden_s, day, terrain)
    best_s = np.fmin.reduce(time_s)
    limit_s = best_s * (1 + time_limit_frac(terrain, day.distance_m / best_s, time_trial=day.time_trial))
    times_s, sizes = np.unique(time_s[np.isfinite(time_s)], return_counts=True)
    lenient_s = times_s[sizes > max(CLEMENCY_FRAC * len(riders), 1)].max(initial=limit_s)
    bunch_s = times_s[sizes.argmax()] if sizes.max(initial=0) >= BUNCH_SIZE else best_s
    out = (time_s > lenient_s) | (lapped & (time_s > bunch_s))
    status = np.where(np.isnan(time_s), "abandoned", np.where(out, "over_limit", "finished"))
    # One who was given a time but never crossed the line has no `ridden_s`, which sorts him last
    order = np.lexsort((ridden_s, time_s if day.team_trial else ridden_s, out, np.isnan(time_s)))
    ranked = status[order] == "finished"
    return {
        "rider": order,
        "rank": np.where(ranked, np.cumsum(ranked), np.nan),
        "status": status[order],
        "time_s": time_s[order],
        "gap_s": (time_s[order] - best_s).round(2),
        "from_break": riders["from_break"][order] & (not day.time_trial),
        "reprieved": ranked & (time_s[order] > limit_s),
    }


def _official_times_s(riders: Table[RiderState], ridden_s: Floats, day: Day, terrain: Terrain) -> Floats:
    if day.time_trial:
        time_s = ridden_s.round(2)
        if day.team_trial:
            _give_team_times(time_s, riders["team"])
        return time_s
    home = np.argsort(ridden_s, kind="stable")[: np.isfinite(ridden_s).sum()]
    time_s = np.full(len(riders), np.nan)
    time_s[home] = same_times_s(ridden_s[home], _NEW_TIME_S)
    if is_sprint_stage(terrain) and len(home) >= BUNCH_SIZE:
        lenient_s = same_times_s(ridden_s[home], _NEW_TIME_IN_A_SPRINT_S)
        _, group, sizes = np.unique(lenient_s, return_inverse=True, return_counts=True)
        time_s[home] = np.where(sizes[group] >= BUNCH_SIZE, lenient_s, time_s[home])
    if not day.one_day:
        _apply_last_3_km(time_s, riders["rule_company"], riders["rule_mishap"])
    return time_s


def _give_team_times(time_s: Floats, team: NDArray[np.int32]) -> None:
    """Nobody is faster than the rider who counts for his team. Those behind that one keep their own times."""
    for number in np.unique(team[~np.isnan(time_s)]):
        home = (team == number) & ~np.isnan(time_s)
        time_s[home] = np.maximum(time_s[home], np.sort(time_s[home])[:COUNTING_RIDER][-1])


def _apply_last_3_km(time_s: Floats, company: NDArray[np.uint64], mishap: NDArray[np.int32]) -> None:
    """Riders held up near the line get the time of the group that they were in (UCI 2.6.027).

    That is the time of its riders who went on unhindered or, if there were none, of its first ones home.
    """
    home = ~np.isnan(time_s)
    for number in np.unique(mishap[mishap > 0]).tolist():
        together = home & ((company >> number) & 1 == 1)
        witnesses = together & (mishap == 0)
        if together.any():
            given_s = np.quantile(time_s[witnesses if witnesses.any() else together], 0.25, method="lower")
            time_s[mishap == number] = np.fmin(time_s[mishap == number], given_s)

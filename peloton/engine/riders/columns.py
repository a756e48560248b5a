"""Riders' motion as columns in race order, which is what a step works on.

A rider's record is laid into the columns when he has steered, and read back when somebody wants to see him.
Loops over plain columns are compiled to vector instructions, and loops over records are not.
"""

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import NOBODY, Aim, Stance
from peloton.engine.groups import rider_at
from peloton.engine.state import OPEN_ROAD, Model, Pack, State
from peloton.physics.power import drag_kgpm

_FAR_AHEAD_M = 1e9


@inner_kernel
def _slot_of(state: State, index: int) -> int:
    return OPEN_ROAD if index == NOBODY else rider_at(state, index).slot


@inner_kernel
def lay_out(model: Model, state: State, slot: int) -> None:
    """Copy all that a step needs from the record of the rider at this position of the race order."""
    rules, columns, rider = model.params.following, state.columns, rider_at(state, state.order[slot])
    columns.distance_m[slot], columns.speed_mps[slot] = rider.distance_m, rider.speed_mps
    columns.offset_m[slot], columns.line_m[slot] = rider.offset_m, rider.line_m
    columns.w_balance_j[slot], columns.work_j[slot] = rider.w_balance_j, rider.work_j
    columns.mass_kg[slot], columns.extra_crr_frac[slot] = rider.mass_kg, rider.extra_crr_frac
    columns.rough_crr_frac[slot] = rider.rough_crr_frac
    columns.drag_m2[slot] = drag_kgpm(1.0, rider.cda_m2, rider.exposure)
    columns.handling[slot], columns.next_mark_m[slot] = rider.handling, rider.next_mark_m
    columns.cp_w[slot], columns.peak_w[slot], columns.w_prime_j[slot] = (
        rider.cp_w,
        rider.peak_w,
        rider.w_prime_j,
    )
    columns.reserve_frac[slot] = rider.reserve_frac
    columns.most_gain_mps2[slot] = -rules.stopping_mps2 if rider.stance == Stance.STOP else _FAR_AHEAD_M
    columns.guide[slot], columns.wheel[slot] = _slot_of(state, rider.guide), _slot_of(state, rider.wheel)
    columns.head[slot], columns.spacing_m[slot] = _slot_of(state, rider.head), rider.spacing_m
    holding, leading = rider.urge_mps == 0.0, rider.guide == NOBODY
    columns.least_closing_mps[slot] = -rules.most_opening_mps if holding else rider.urge_mps
    columns.most_closing_mps[slot] = rules.most_closing_mps if holding else rider.urge_mps
    pull_w = rider.pull_w * (rules.swung_off_frac if rider.aim == Aim.DRIFT else 1.0)
    columns.wished_w[slot] = pull_w if leading else rider.surge_w
    columns.by_the_slope_frac[slot] = 1.0 if leading and not rider.exact else 0.0
    columns.distance_m[OPEN_ROAD] = _FAR_AHEAD_M


@inner_kernel
def read_back(state: State, pack: Pack, slot: int) -> None:
    """Bring a rider's record up to the race clock, which may be part of the way through his pack's step."""
    race, columns, rider = state.race, state.columns, rider_at(state, state.order[slot])
    left_s = pack.moved_to_s - race.time_s
    left_frac, gain_mps = left_s / pack.step_s, columns.gain_mps[slot]
    rider.speed_mps = columns.speed_mps[slot] - left_frac * gain_mps
    rider.distance_m = columns.distance_m[slot] - left_s * 0.5 * (rider.speed_mps + columns.speed_mps[slot])
    rider.gain_mps = gain_mps * (race.dt_s / pack.step_s)
    rider.offset_m = columns.offset_m[slot] - left_frac * columns.sideways_m[slot]
    rider.power_w, rider.brake_w = columns.power_w[slot], columns.brake_w[slot]
    rider.w_balance_j = columns.w_balance_j[slot] - left_frac * columns.refilled_j[slot]
    rider.work_j, rider.strained = columns.work_j[slot] - left_s * rider.power_w, columns.strained[slot] > 0


@inner_kernel
def read_pack_back(state: State, pack: Pack) -> None:
    """Bring the records of a pack up to the race clock."""
    for slot in range(pack.first, pack.first + pack.count):
        read_back(state, pack, slot)


@inner_kernel
def read_all_back(state: State) -> None:
    """Bring every record up to the race clock. That changes nothing in the race."""
    for number in range(state.race.packs):
        read_pack_back(state, state.packs[number])


@inner_kernel
def read_rider_back(state: State, index: int) -> None:
    """Bring one record up to the race clock, if he is on the road."""
    slot = state.riders[index].slot
    for number in range(state.race.packs):
        pack = state.packs[number]
        if pack.first <= slot < pack.first + pack.count and state.order[slot] == index:
            read_back(state, pack, slot)

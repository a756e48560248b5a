"""Bodies move. Each rider picks a power, or brakes, and the power balance gives his speed.

Riders move from the front of the race to the back. One who knows the new speed of the wheel ahead is
stable at steps of a second, and cannot ride through it.
"""

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import NOBODY, Aim, Stance
from peloton.engine.groups import pass_marks, rider_at
from peloton.engine.params.catalogue import Params
from peloton.engine.params.riding import Following
from peloton.engine.rider import RiderState
from peloton.engine.road import cell_at, felt_cell
from peloton.engine.state import Cell, Model, State
from peloton.physics.drafting import BICYCLE_LENGTH_M
from peloton.physics.physiology import ceiling_w, next_w_balance_j
from peloton.physics.power import (
    CHAIN_EFFICIENCY,
    GRAVITY_MPS2,
    Load,
    drag_kgpm,
    drive_needed_w,
    solve_speed_mps,
)
from peloton.physics.riding import geared_w


@inner_kernel
def _following_mps(
    rules: Following, rider: RiderState, guide: RiderState, head: RiderState, dt_s: float
) -> float:
    """The speed that keeps station on the guide, who has already moved."""
    guide_mps = guide.speed_mps - guide.gain_mps
    gap_m = guide.distance_m - (guide_mps + 0.5 * guide.gain_mps) * dt_s - rider.distance_m
    closing_mps = rules.gap_gain_ps * (gap_m - rider.spacing_m)
    closing_mps = min(max(closing_mps, -rules.most_opening_mps), rules.most_closing_mps)
    if rider.urge_mps != 0.0:
        closing_mps = rider.urge_mps
    settled_mps = min(guide_mps + closing_mps, head.speed_mps + rules.over_the_head_mps)
    short_mps = settled_mps - rider.speed_mps
    return rider.speed_mps + (rules.copied_frac * guide.gain_mps + rules.speed_gain_ps * dt_s * short_mps)


@inner_kernel
def _clear_of_wheel_mps(rules: Following, rider: RiderState, wheel: RiderState, dt_s: float) -> float:
    """The most speed that leaves time to react to the wheel ahead, who has already moved."""
    room_m = wheel.distance_m - rider.distance_m - 0.5 * rider.speed_mps * dt_s - BICYCLE_LENGTH_M
    margin_s = rules.reaction_s + max(rider.speed_mps - wheel.speed_mps, 0.0) * (0.5 / rules.stopping_mps2)
    return (room_m + margin_s * wheel.speed_mps) / (margin_s + 0.5 * dt_s)


@inner_kernel
def _willing_w(params: Params, rider: RiderState, cell: Cell) -> float:
    """The most that he will give in this step."""
    spare_frac = rider.w_balance_j / rider.w_prime_j - rider.reserve_frac
    # Morton's ceiling falls in proportion to W′, but sprinters peak near their best after a hard minute
    # (Menaspà et al. 2015), so it is bent to fall late.
    able_w = ceiling_w(rider.cp_w, rider.peak_w, spare_frac * (2.0 - spare_frac))
    able_w = max(able_w, params.body.spent_frac * rider.cp_w)
    wished_w = rider.surge_w
    if rider.guide == NOBODY:
        wished_w = rider.pull_w if rider.exact else rider.pull_w * cell.push_frac
        if rider.aim == Aim.DRIFT:
            wished_w *= params.following.swung_off_frac
    return geared_w(min(able_w, wished_w), rider.speed_mps, rider.mass_kg)


@inner_kernel
def _ride(
    params: Params, rider: RiderState, cell: Cell, wanted_mps: float, safe_mps: float, dt_s: float
) -> None:
    """Pedal or coast toward the wanted speed, and brake only to stay under the safe one."""
    drag = drag_kgpm(cell.air_density_kgpm3, rider.cda_m2, rider.exposure)
    road_npkg = cell.road_npkg + GRAVITY_MPS2 * cell.crr * rider.extra_crr_frac
    load = Load(rider.mass_kg, drag, cell.headwind_mps, rider.mass_kg * road_npkg, cell.crosswind_mps)
    from_mps, guess_mps = rider.speed_mps, wanted_mps
    drive_w = drive_needed_w(load, from_mps, wanted_mps, dt_s)
    most_w = CHAIN_EFFICIENCY * _willing_w(params, rider, cell)
    rider.strained = drive_w > most_w
    if rider.strained:
        drive_w, guess_mps = most_w, min(from_mps + rider.gain_mps, wanted_mps)
    elif drive_w < 0.0:
        drive_w = min(drive_needed_w(load, from_mps, safe_mps, dt_s), 0.0)
        guess_mps = safe_mps if drive_w < 0.0 else wanted_mps
    if not rider.strained and drive_w != 0.0 and guess_mps > 0.0:  # the power was chosen for this very speed
        rider.speed_mps = guess_mps
    elif from_mps > 0.0 or safe_mps > 0.0:  # otherwise he has a foot on the ground
        rider.speed_mps = solve_speed_mps(load, drive_w, from_mps, dt_s, max(guess_mps, 0.0))
    rider.gain_mps = rider.speed_mps - from_mps
    rider.distance_m += 0.5 * (from_mps + rider.speed_mps) * dt_s
    rider.power_w, rider.brake_w = max(drive_w, 0.0) * (1.0 / CHAIN_EFFICIENCY), max(-drive_w, 0.0)


@inner_kernel
def move_riders(model: Model, state: State) -> None:
    """Move everybody on the road by one step, and charge it to his W′."""
    road, rules, dt_s = model.road, model.params.following, state.race.dt_s
    for index in state.order[: state.race.on_road]:
        rider = rider_at(state, index)
        cell = road[felt_cell(model.day, rider.distance_m, rider.speed_mps, dt_s)]
        reached = road[cell_at(model.day, rider.distance_m + rider.speed_mps * dt_s)]
        safe_mps = rider.handling * reached.limit_mps
        if rider.wheel != NOBODY:
            safe_mps = min(safe_mps, _clear_of_wheel_mps(rules, rider, rider_at(state, rider.wheel), dt_s))
        if rider.stance == Stance.STOP:
            safe_mps = min(safe_mps, rider.speed_mps - rules.stopping_mps2 * dt_s)
        wanted_mps = safe_mps = max(safe_mps, 0.0)
        if rider.guide != NOBODY:
            guide, head = rider_at(state, rider.guide), rider_at(state, rider.head)
            wanted_mps = min(max(_following_mps(rules, rider, guide, head, dt_s), 0.0), safe_mps)
        _ride(model.params, rider, cell, wanted_mps, safe_mps, dt_s)
        sideways_m = rules.sideways_mps * dt_s
        rider.offset_m += min(max(rider.line_m - rider.offset_m, -sideways_m), sideways_m)
        rider.w_balance_j = next_w_balance_j(
            rider.w_balance_j,
            rider.w_prime_j,
            rider.cp_w,
            rider.power_w,
            dt_s,
            model.params.body.recovery_factor,
        )
        rider.work_j += rider.power_w * dt_s
        if rider.distance_m >= rider.next_mark_m:
            pass_marks(model, state, index)

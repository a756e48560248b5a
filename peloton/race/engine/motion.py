"""Bodies move. Each rider picks a power, or brakes, and the power balance gives his speed.

Riders move from the front of the race to the back. One who knows the new speed of the wheel ahead is
stable at steps of a second, and cannot ride through it.
"""

from peloton.base.kernel import inner_kernel
from peloton.physics.drafting import BICYCLE_LENGTH_M
from peloton.physics.physiology import ELITE_RECOVERY, ceiling_w, next_w_balance_j
from peloton.physics.power import (
    CHAIN_EFFICIENCY,
    GRAVITY_MPS2,
    Load,
    drag_kgpm,
    drive_needed_w,
    solve_speed_mps,
)
from peloton.physics.riding import geared_w
from peloton.race.engine.codes import NOBODY, Aim, Stance, Status
from peloton.race.engine.groups import rider_at
from peloton.race.engine.layout import Cell, Model, RiderState, State
from peloton.race.engine.road import cell_at

# Following. The gains keep a line of riders from turning into an accordion.
_COPIED_FRAC = 0.8  # of the guide's acceleration
_SPEED_GAIN_PS = 0.45
_GAP_GAIN_PS = 0.14  # closing speed for each metre too far back
_MOST_CLOSING_MPS = 1.8
_MOST_OPENING_MPS = 0.35
_OVER_THE_HEAD_MPS = 3.0  # nobody pedals to go this much faster than the front of his group
_REACTION_S = 1.0

# Estimates of what a rider and his bicycle can do
_SIDEWAYS_MPS = 1.4
_STOPPING_MPS2 = 5.0
_SPENT_FRAC = 0.85  # of CP, given by one who has dipped into his reserve
_SWUNG_OFF_FRAC = 0.55  # of his pull, given by one who is letting the others by


@inner_kernel
def _following_mps(rider: RiderState, guide: RiderState, head: RiderState, dt_s: float) -> float:
    """The speed that keeps station on the guide, who has already moved."""
    guide_mps = guide.speed_mps - guide.gain_mps
    gap_m = guide.distance_m - (guide_mps + 0.5 * guide.gain_mps) * dt_s - rider.distance_m
    closing_mps = min(max(_GAP_GAIN_PS * (gap_m - rider.spacing_m), -_MOST_OPENING_MPS), _MOST_CLOSING_MPS)
    if rider.urge_mps != 0.0:
        closing_mps = rider.urge_mps
    settled_mps = min(guide_mps + closing_mps, head.speed_mps + _OVER_THE_HEAD_MPS)
    change_mps = _COPIED_FRAC * guide.gain_mps + _SPEED_GAIN_PS * dt_s * (settled_mps - rider.speed_mps)
    return rider.speed_mps + change_mps


@inner_kernel
def _clear_of_wheel_mps(rider: RiderState, wheel: RiderState, dt_s: float) -> float:
    """The most speed that leaves time to react to the wheel ahead, who has already moved."""
    room_m = wheel.distance_m - rider.distance_m - 0.5 * rider.speed_mps * dt_s - BICYCLE_LENGTH_M
    margin_s = _REACTION_S + max(rider.speed_mps - wheel.speed_mps, 0.0) * (0.5 / _STOPPING_MPS2)
    return (room_m + margin_s * wheel.speed_mps) / (margin_s + 0.5 * dt_s)


@inner_kernel
def _willing_w(rider: RiderState, cell: Cell) -> float:
    """The most that he will give in this step."""
    spare_frac = rider.w_balance_j / rider.w_prime_j - rider.reserve_frac
    # Morton's ceiling falls in proportion to W′, but sprinters peak near their best after a hard minute
    # (Menaspà et al. 2015), so it is bent to fall late.
    able_w = max(
        ceiling_w(rider.cp_w, rider.peak_w, spare_frac * (2.0 - spare_frac)), _SPENT_FRAC * rider.cp_w
    )
    wished_w = rider.surge_w
    if rider.guide == NOBODY:
        wished_w = rider.pull_w if rider.exact else rider.pull_w * cell.push_frac
        if rider.aim == Aim.DRIFT:
            wished_w *= _SWUNG_OFF_FRAC
    return geared_w(min(able_w, wished_w), rider.speed_mps, rider.mass_kg)


@inner_kernel
def _ride(rider: RiderState, cell: Cell, wanted_mps: float, safe_mps: float, dt_s: float) -> None:
    """Pedal or coast toward the wanted speed, and brake only to stay under the safe one."""
    drag = drag_kgpm(cell.air_density_kgpm3, rider.cda_m2, rider.exposure)
    road_npkg = cell.road_npkg + GRAVITY_MPS2 * cell.crr * rider.extra_crr_frac
    load = Load(rider.mass_kg, drag, cell.headwind_mps, rider.mass_kg * road_npkg, cell.crosswind_mps)
    from_mps, guess_mps = rider.speed_mps, wanted_mps
    drive_w = drive_needed_w(load, from_mps, wanted_mps, dt_s)
    most_w = CHAIN_EFFICIENCY * _willing_w(rider, cell)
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
def _pass_marks(model: Model, state: State, index: int) -> None:
    """Time a rider over the lines that he crossed in this step."""
    race, rider = state.race, rider_at(state, index)
    while rider.distance_m >= rider.next_mark_m:
        past_s = (rider.distance_m - rider.next_mark_m) / (rider.speed_mps - 0.5 * rider.gain_mps)
        state.passed_s[rider.next_mark, index] = race.time_s + race.dt_s - past_s
        rider.next_mark += 1
        rider.next_mark_m = model.marks_m[rider.next_mark]
        if rider.next_mark == len(model.marks_m) - 2:
            rider.status, rider.finish_s = Status.FINISHED, race.time_s + race.dt_s - past_s
            race.winner_s = min(race.winner_s, rider.finish_s)
        race.leavers |= rider.next_mark == len(model.marks_m) - 1


@inner_kernel
def felt_cell(model: Model, distance_m: float, speed_mps: float, dt_s: float) -> int:
    """The cell in the middle of a step that starts here."""
    return cell_at(model.day, distance_m + 0.5 * speed_mps * dt_s)


@inner_kernel
def move_riders(model: Model, state: State) -> None:
    road, dt_s = model.road, state.race.dt_s
    for index in state.order[: state.race.on_road]:
        rider = rider_at(state, index)
        cell = road[felt_cell(model, rider.distance_m, rider.speed_mps, dt_s)]
        safe_mps = (
            rider.handling * road[cell_at(model.day, rider.distance_m + rider.speed_mps * dt_s)].limit_mps
        )
        if rider.wheel != NOBODY:
            safe_mps = min(safe_mps, _clear_of_wheel_mps(rider, rider_at(state, rider.wheel), dt_s))
        if rider.stance == Stance.STOP:
            safe_mps = min(safe_mps, rider.speed_mps - _STOPPING_MPS2 * dt_s)
        wanted_mps = safe_mps = max(safe_mps, 0.0)
        if rider.guide != NOBODY:
            following_mps = _following_mps(
                rider, rider_at(state, rider.guide), rider_at(state, rider.head), dt_s
            )
            wanted_mps = min(max(following_mps, 0.0), safe_mps)
        _ride(rider, cell, wanted_mps, safe_mps, dt_s)
        rider.offset_m += min(max(rider.line_m - rider.offset_m, -_SIDEWAYS_MPS * dt_s), _SIDEWAYS_MPS * dt_s)
        rider.w_balance_j = next_w_balance_j(
            rider.w_balance_j, rider.w_prime_j, rider.cp_w, rider.power_w, dt_s, ELITE_RECOVERY
        )
        rider.work_j += rider.power_w * dt_s
        if rider.distance_m >= rider.next_mark_m:
            _pass_marks(model, state, index)

"""Bodies move. Each rider picks a power, or brakes, and the power balance gives his speed.

A step is four passes over the columns. Only the third goes from the front of the race to the back: one who
knows the new speed of the wheel ahead is stable at steps of a second, and cannot ride through it. The second
and the fourth hold nearly all of the physics, and are compiled to vector instructions: keep them free of
branches, and of reads from any other rider.
"""

import numpy as np

from peloton.base.kernel import inner_kernel
from peloton.engine.groups import pass_marks
from peloton.engine.packs import STEP_S, step_length_s
from peloton.engine.params.declaring import blend
from peloton.engine.params.riding import Following
from peloton.engine.road import cell_at, felt_cell, sky_now, winds_mps
from peloton.engine.state import OPEN_ROAD, Columns, Model, Pack, Sky, State
from peloton.physics.drafting import BICYCLE_LENGTH_M
from peloton.physics.physiology import kick_ceiling_w, next_w_balance_j
from peloton.physics.power import (
    CHAIN_EFFICIENCY,
    GRAVITY_MPS2,
    Load,
    drive_needed_w,
    force_needed_n,
    solve_speed_mps,
    stiffness_kgps,
)
from peloton.physics.riding import geared_w

_COASTING_W = 1.0  # less than this is what is left of one Newton step, and no push on a pedal or a brake


@inner_kernel
def _slots(pack: Pack) -> range:
    """Unsigned positions spare every read of a column the test for counting from the end."""
    return range(np.uint32(pack.first), np.uint32(pack.first + pack.count))


@inner_kernel
def _load(columns: Columns, slot: int) -> Load:
    return Load(
        columns.mass_kg[slot],
        columns.drag_kgpm[slot],
        columns.headwind_mps[slot],
        columns.road_n[slot],
        columns.crosswind_mps[slot],
    )


@inner_kernel
def own_crr(columns: Columns, slot: int, asphalt_crr: float, wet_factor: float) -> float:
    """Give a rider's rolling resistance, with his tyres and his way over cobbles."""
    crr = columns.crr[slot] + (columns.crr[slot] - asphalt_crr) * columns.rough_crr_frac[slot]
    return float(wet_factor * crr * (1.0 + columns.extra_crr_frac[slot]))


@inner_kernel
def feel_the_road(model: Model, sky: Sky, columns: Columns, pack: Pack) -> None:
    """Look up the slope, the air and the bends where each rider is."""
    road, day, dt_s, wet = model.road, model.day, pack.step_s, np.uint32(sky.rain)
    for slot in _slots(pack):
        distance_m, speed_mps = columns.distance_m[slot], columns.speed_mps[slot]
        cell = road[felt_cell(day, distance_m, speed_mps, dt_s)]
        reached = road[cell_at(day, distance_m + speed_mps * dt_s)]
        columns.limit_mps[slot] = (
            reached.long_step_limit_mps[wet] if dt_s > STEP_S else reached.limit_mps[wet]
        )
        columns.road_npkg[slot], columns.crr[slot] = cell.road_npkg, cell.crr
        columns.north[slot], columns.east[slot] = cell.north, cell.east
        columns.air_density_kgpm3[slot], columns.push_frac[slot] = cell.air_density_kgpm3, cell.push_frac


@inner_kernel
def weigh_forces(model: Model, sky: Sky, columns: Columns, pack: Pack) -> None:
    """Find what holds each rider back, how fast he would coast, and the most that he will give."""
    spent_frac, asphalt_crr, dt_s = model.params.body.spent_frac, model.params.road.asphalt_crr, pack.step_s
    for slot in _slots(pack):
        speed_mps, mass_kg, cp_w = columns.speed_mps[slot], columns.mass_kg[slot], columns.cp_w[slot]
        tyres_npkg = GRAVITY_MPS2 * (own_crr(columns, slot, asphalt_crr, sky.crr_factor) - columns.crr[slot])
        columns.road_n[slot] = mass_kg * (columns.road_npkg[slot] + tyres_npkg)
        columns.drag_kgpm[slot] = sky.density_factor * columns.air_density_kgpm3[slot] * columns.drag_m2[slot]
        columns.headwind_mps[slot], columns.crosswind_mps[slot] = winds_mps(
            sky, columns.north[slot], columns.east[slot]
        )
        load = _load(columns, slot)
        force_n, stiffness = (
            force_needed_n(load, speed_mps, speed_mps, dt_s),
            stiffness_kgps(load, speed_mps, dt_s),
        )
        columns.force_n[slot], columns.stiffness_kgps[slot] = force_n, stiffness
        columns.coasting_mps[slot] = max(speed_mps - force_n / stiffness, 0.0)
        bend_mps = columns.handling[slot] * columns.limit_mps[slot]
        columns.limit_mps[slot] = min(bend_mps, speed_mps + columns.most_gain_mps2[slot] * dt_s)
        spare_frac = columns.w_balance_j[slot] / columns.w_prime_j[slot] - columns.reserve_frac[slot]
        able_w = max(kick_ceiling_w(cp_w, columns.peak_w[slot], spare_frac), spent_frac * cp_w)
        wished_w = columns.wished_w[slot] * blend(
            1.0, columns.push_frac[slot], columns.by_the_slope_frac[slot]
        )
        columns.most_w[slot] = CHAIN_EFFICIENCY * geared_w(min(able_w, wished_w), speed_mps, mass_kg)


@inner_kernel
def _clear_of_wheel_mps(rules: Following, columns: Columns, slot: int, dt_s: float) -> float:
    """The most speed that leaves time to react to the wheel ahead, whose new speed is known."""
    wheel, speed_mps = columns.wheel[slot], columns.speed_mps[slot]
    closing_mps = speed_mps - columns.speed_mps[wheel]
    room_m = (
        columns.distance_m[wheel] - columns.distance_m[slot] - 0.5 * closing_mps * dt_s - BICYCLE_LENGTH_M
    )
    margin_s = rules.reaction_s + 0.5 * dt_s + max(closing_mps, 0.0) * (0.5 / rules.stopping_mps2)
    return float(room_m / margin_s + columns.next_mps[wheel])


@inner_kernel
def _following_mps(rules: Following, columns: Columns, slot: int, dt_s: float) -> float:
    """The speed that keeps station on the guide, whose new speed is known."""
    guide, speed_mps = columns.guide[slot], columns.speed_mps[slot]
    off_m = columns.distance_m[guide] - columns.distance_m[slot] - columns.spacing_m[slot]
    closing_mps = min(
        max(rules.gap_gain_ps * off_m, columns.least_closing_mps[slot]), columns.most_closing_mps[slot]
    )
    fastest_mps = columns.next_mps[columns.head[slot]] + rules.over_the_head_mps
    short_mps = min(columns.speed_mps[guide] + closing_mps, fastest_mps) - speed_mps
    unprompted_mps = speed_mps + min(rules.speed_gain_ps * dt_s, rules.most_speed_gain_frac) * short_mps
    return float(unprompted_mps + rules.copied_frac * (columns.next_mps[guide] - columns.speed_mps[guide]))


@inner_kernel
def choose_speeds(model: Model, columns: Columns, pack: Pack) -> int:
    """Have each rider pedal or coast for the speed that he wants, and brake only to stay under the safe one.

    One who will not give the power for it gets the speed that his power buys. Returns how many that
    is costing their wheel.
    """
    rules, losing_it_m, slipping = model.params.following, model.params.steering.losing_it_m, 0
    dt_s = pack.step_s
    for slot in _slots(pack):
        from_mps, guide = columns.speed_mps[slot], columns.guide[slot]
        to_mps = max(min(columns.limit_mps[slot], _clear_of_wheel_mps(rules, columns, slot, dt_s)), 0.0)
        if guide != OPEN_ROAD:
            to_mps = min(max(_following_mps(rules, columns, slot, dt_s), columns.coasting_mps[slot]), to_mps)
        force_n, stiffness, most_w = columns.force_n[slot], columns.stiffness_kgps[slot], columns.most_w[slot]
        strained = (force_n + stiffness * (to_mps - from_mps)) * 0.5 * (from_mps + to_mps) > most_w
        if strained:
            guess_mps = min(from_mps + (most_w / max(from_mps, 1.0) - force_n) / stiffness, to_mps)
            to_mps = min(
                solve_speed_mps(_load(columns, slot), most_w, from_mps, dt_s, max(guess_mps, 0.0)), to_mps
            )
            off_m = columns.distance_m[guide] - columns.distance_m[slot] - columns.spacing_m[slot]
            slipping += guide != OPEN_ROAD and off_m > losing_it_m
        columns.next_mps[slot], columns.strained[slot] = to_mps, strained
    return slipping


@inner_kernel
def pay_and_move(model: Model, columns: Columns, pack: Pack) -> bool:
    """Charge each rider the power for his new speed, and move him. Returns whether any has crossed a line."""
    dt_s, recovery, crossings = pack.step_s, model.params.body.recovery_factor, 0
    most_m = model.params.following.sideways_mps * dt_s
    for slot in _slots(pack):
        from_mps, to_mps = columns.speed_mps[slot], columns.next_mps[slot]
        drive_w = drive_needed_w(_load(columns, slot), from_mps, to_mps, dt_s)
        power_w = drive_w * (1.0 / CHAIN_EFFICIENCY) if drive_w > _COASTING_W else 0.0
        columns.power_w[slot], columns.brake_w[slot] = power_w, -drive_w if drive_w < -_COASTING_W else 0.0
        was_j = columns.w_balance_j[slot]
        now_j = next_w_balance_j(was_j, columns.w_prime_j[slot], columns.cp_w[slot], power_w, dt_s, recovery)
        columns.w_balance_j[slot], columns.refilled_j[slot] = now_j, now_j - was_j
        columns.work_j[slot] += power_w * dt_s
        columns.speed_mps[slot], columns.gain_mps[slot] = to_mps, to_mps - from_mps
        columns.distance_m[slot] += 0.5 * (from_mps + to_mps) * dt_s
        columns.sideways_m[slot] = min(max(columns.line_m[slot] - columns.offset_m[slot], -most_m), most_m)
        columns.offset_m[slot] += columns.sideways_m[slot]
        crossings += columns.distance_m[slot] >= columns.next_mark_m[slot]
    return crossings > 0


@inner_kernel
def move_pack(model: Model, state: State, pack: Pack) -> None:
    """Move the riders of a pack by one step."""
    columns, sky, pack.step_s = state.columns, sky_now(model, state), step_length_s(model, state, pack)
    pack.moved_to_s = state.race.time_s + pack.step_s
    feel_the_road(model, sky, columns, pack)
    weigh_forces(model, sky, columns, pack)
    slipping = choose_speeds(model, columns, pack)
    crossing = pay_and_move(model, columns, pack)
    if slipping > model.params.clock.stirring_frac * pack.count:
        pack.steers_s = min(pack.steers_s, pack.steered_s + model.params.clock.stirring_steer_s)
    for slot in range(pack.first, pack.first + pack.count if crossing else 0):
        pass_marks(model, state, pack, slot)

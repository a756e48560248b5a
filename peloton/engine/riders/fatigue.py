"""What the day's work, the height and the heat leave of each rider."""

from peloton.base.kernel import inner_kernel
from peloton.engine.orders import call_up
from peloton.engine.rider import RiderState
from peloton.engine.road import outlook_of, sky_now
from peloton.engine.state import Day, Model, Outlook, State
from peloton.physics.physiology import freshness_frac, fuel_burn_w, heat_frac, next_fuel_j
from peloton.physics.power import Values


@inner_kernel
def burden(
    drag: Values, mass: Values, rough_crr_frac: Values, climbing_frac: float, rough_frac: float
) -> Values:
    """Give the power that a rider needs for a speed, against the median rider, as are his drag and mass."""
    smooth = drag + (mass - drag) * climbing_frac
    return smooth + (mass * (1.0 + rough_crr_frac) - smooth) * rough_frac


@inner_kernel
def _unit_power_w(day: Day, outlook: Outlook, rider: RiderState) -> float:
    """What this rider needs, in the wind, to keep level with the fresh median rider at his CP."""
    drag, mass = rider.road_cda_m2 / day.cda_m2, rider.mass_kg / day.mass_kg
    return day.cp_w * burden(drag, mass, rider.rough_crr_frac, outlook.climbing_frac, outlook.rough_frac)


@inner_kernel
def _tire(model: Model, state: State, rider: RiderState) -> None:
    race, outlook = state.race, outlook_of(model, rider)
    rules, ridden_s = model.params.body, max(race.time_s - max(rider.counted_s, rider.start_s), 0.0)
    power_w = (rider.work_j - rider.counted_work_j) / max(ridden_s, race.dt_s)
    burn_w = fuel_burn_w(power_w, rider.fresh_cp_w, rider.body_kg)
    rider.fuel_j = next_fuel_j(rider.fuel_j, rider.body_kg, burn_w, ridden_s)
    hard_frac = 0.0 if model.day.time_trial else power_w / rider.fresh_cp_w - rules.usual_frac
    rider.wear_j += power_w * ridden_s * (1.0 + rules.hard_wear_factor * max(hard_frac, 0.0))
    rider.counted_s, rider.counted_work_j = race.time_s, rider.work_j
    rider.freshness = freshness_frac(rider.wear_j, rider.fuel_j, rider.body_kg, rider.fragility)
    air_frac = outlook.altitude_frac * heat_frac(sky_now(model, state).temperature_c - outlook.cooler_c)
    rider.cp_w = rider.fresh_cp_w * rider.freshness * air_frac
    rider.peak_w = rider.fresh_peak_w * rider.freshness
    rider.unit_w = _unit_power_w(model.day, outlook, rider) * air_frac * race.legs
    rider.strength = rider.cp_w / rider.unit_w


@inner_kernel
def tire_riders(model: Model, state: State) -> None:
    """Charge the work that they have done to the fuel and CP of those who are due."""
    race, fresh_w, left_w = state.race, 0.0, 0.0
    for index in state.order[: race.on_road]:
        rider = state.riders[index]
        call_up(rider, race.thorough, model.params.clock.busy_places)
        if rider.due:
            _tire(model, state, rider)
        fresh_w, left_w = fresh_w + rider.fresh_cp_w, left_w + rider.fresh_cp_w * rider.freshness
    race.legs = left_w / fresh_w

"""What the day's work, the height and the heat leave of each rider."""

from peloton.base.kernel import inner_kernel
from peloton.engine.params.declaring import blend
from peloton.engine.rider import RiderState
from peloton.engine.road import outlook_of
from peloton.engine.state import Day, Model, Outlook, State
from peloton.physics.physiology import FUEL_JPKG, freshness_frac, fuel_burn_w


@inner_kernel
def _unit_power_w(day: Day, outlook: Outlook, rider: RiderState) -> float:
    """What this rider needs, in the wind, to keep level with the fresh median rider at his CP."""
    size = blend(rider.road_cda_m2 / day.cda_m2, rider.mass_kg / day.mass_kg, outlook.climbing_frac)
    return day.cp_w * size * outlook.air_frac


@inner_kernel
def tire_riders(model: Model, state: State) -> None:
    """Charge the work done since the last look to each rider's fuel and CP."""
    race, fresh_w, left_w = state.race, 0.0, 0.0
    for index in state.order[: race.on_road]:
        rider = state.riders[index]
        outlook, tank_j = outlook_of(model, rider), FUEL_JPKG * rider.body_kg
        power_w = (rider.work_j - rider.counted_work_j) / max(race.look_s, race.dt_s)
        burnt_j = fuel_burn_w(power_w, rider.fresh_cp_w, rider.body_kg) * race.look_s
        rider.fuel_j, rider.counted_work_j = min(max(rider.fuel_j - burnt_j, 0.0), tank_j), rider.work_j
        freshness = freshness_frac(rider.work_j / rider.body_kg, rider.fragility, rider.fuel_j / tank_j)
        rider.cp_w = rider.fresh_cp_w * freshness * outlook.air_frac
        rider.peak_w = rider.fresh_peak_w * freshness
        rider.unit_w = _unit_power_w(model.day, outlook, rider) * race.legs
        fresh_w, left_w = fresh_w + rider.fresh_cp_w, left_w + rider.fresh_cp_w * freshness
    race.legs = left_w / fresh_w

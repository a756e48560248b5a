"""What the engine writes down for its caller: events, sightings for the commentary, and samples."""

from peloton.base.kernel import inner_kernel
from peloton.engine.enums import EventKind, Stance, Status
from peloton.engine.riders.motion import own_crr
from peloton.engine.road import sky_now
from peloton.engine.state import Model, State
from peloton.physics.physiology import FUEL_JPKG

EVENT_ROWS_A_RIDER = 16  # a step starts with an eighth used at most, and cannot fill the rest


@inner_kernel
def is_full(state: State) -> bool:
    """Say whether the caller must empty the buffers before another step."""
    race, riders = state.race, len(state.riders)
    samples_full = 0 < len(state.samples) < race.sample_rows + riders
    sightings_full = 0 < len(state.sightings) < race.sighting_rows + riders
    return samples_full or sightings_full or race.event_rows >= len(state.events) // 8


@inner_kernel
def emit(state: State, kind: EventKind, index: int, opens: bool, gap_s: float, count: int) -> None:
    """Name a rider in an event: in a new one if `opens`, or else in the last.

    What `gap_s` and `count` measure depends on the kind; the story words each of them.
    """
    race, rider = state.race, state.riders[index]
    row = state.events[race.event_rows]
    row.time_s, row.distance_m, row.gap_s = race.time_s, rider.distance_m, gap_s
    row.kind, row.reason, row.rider, row.count, row.opens = kind, rider.reason, index, count, opens
    race.event_rows += 1


@inner_kernel
def log_sightings(state: State) -> None:
    """Note what the directors have just seen and ordered, if a story is wanted."""
    race = state.race
    for index in state.order[: race.on_road if len(state.sightings) > 0 else 0]:
        rider, row = state.riders[index], state.sightings[race.sighting_rows]
        row.time_s, row.rider, row.distance_m, row.group = race.time_s, index, rider.distance_m, rider.group
        row.behind_s, row.mishap_s = state.groups[rider.group].behind_s, rider.mishap_s
        row.task, row.reason, row.contender = rider.task, rider.reason, rider.contender
        row.racing, row.pulling = rider.status == Status.RACING, rider.stance == Stance.WORK
        row.in_the_bunch, row.new_bunch, row.settled = rider.in_the_bunch, race.new_bunch, race.settled
        race.sighting_rows += 1


@inner_kernel
def log_samples(model: Model, state: State) -> None:
    """Note every rider at the end of a step."""
    race, columns, sky = state.race, state.columns, sky_now(model, state)
    for slot, index in enumerate(state.order[: race.on_road]):
        rider, sample = state.riders[index], state.samples[race.sample_rows]
        sample.time_s, sample.distance_m, sample.offset_m = race.time_s, rider.distance_m, rider.offset_m
        sample.speed_mps, sample.power_w, sample.brake_w = rider.speed_mps, rider.power_w, rider.brake_w
        sample.cda_m2, sample.exposure, sample.w_balance_j = rider.cda_m2, rider.exposure, rider.w_balance_j
        sample.fuel_frac = rider.fuel_j / (FUEL_JPKG * rider.body_kg)
        sample.headwind_mps, sample.crosswind_mps = columns.headwind_mps[slot], columns.crosswind_mps[slot]
        sample.air_density_kgpm3 = sky.density_factor * columns.air_density_kgpm3[slot]
        sample.crr = own_crr(columns, slot, model.params.road.asphalt_crr, sky.crr_factor)
        sample.rider, sample.group, sample.task, sample.reason = index, rider.group, rider.task, rider.reason
        race.sample_rows += 1

"""From a scenario and a seed to the engine's model, and its state on the start line."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from peloton.course.course import Course
from peloton.course.laps import circuit_of
from peloton.engine.log import EVENT_ROWS_A_RIDER
from peloton.engine.random import Stream, normals, uniforms
from peloton.engine.records import record, table
from peloton.engine.rider import RiderState
from peloton.engine.state import (
    LANE_M,
    MIDDLE_LANE,
    Columns,
    Day,
    EventRow,
    Group,
    Model,
    Pack,
    RaceState,
    Sample,
    Sighting,
    State,
    TeamState,
)
from peloton.physics.physiology import FUEL_JPKG
from peloton.physics.power import BICYCLE_KG
from peloton.race.conditions.mid_race import abreast_places, join_race
from peloton.race.conditions.stoppages import halt_table
from peloton.race.conditions.weather import Conditions
from peloton.race.rules import time_limit_frac
from peloton.race.scenario import Scenario
from peloton.race.setup.convoy import line_up_cars
from peloton.race.setup.form import Form, draw_form
from peloton.race.setup.prospects import rough_crr_fracs, trial_cdas_m2
from peloton.race.setup.road_tables import road_tables, sky_table
from peloton.race.setup.roles import choose_roles
from peloton.race.setup.team_plans import Plans, make_plans

_RUN_OUT_M = 150.0  # riders roll this far past the line
_ROLLING_START_MPS = 8.0  # the flag drops at the end of the neutral zone
_TRIAL_INTERVAL_S, _TEAM_INTERVAL_S = 60.0, 300.0


def marks_m(course: Course) -> list[float]:
    """List where riders are timed, in the order of the road: summits, sprints, thirds and the bell."""
    lines_m = {*(climb.end_m for climb in course.climbs), *(sprint.distance_m for sprint in course.sprints)}
    lines_m |= {round(course.distance_m * third / 3, -2) for third in (1, 2)}
    if circuit := circuit_of(course):
        lines_m.add(circuit.bell_m)
    return sorted(line_m for line_m in lines_m if 0 < line_m < course.distance_m)


def line_up(scenario: Scenario, conditions: Conditions, seed: int) -> tuple[Model, State]:
    """Build the engine's model of a race, and its state before the first step, with nothing being logged."""
    course, field, terrain, params = scenario.course, scenario.field, scenario.terrain, scenario.params
    roles = choose_roles(scenario)
    form = draw_form(scenario, roles.captain | roles.sprinter, seed)
    plans = make_plans(scenario, roles, form, seed)
    road, outlook = road_tables(course, terrain, params)
    day = record(
        Day,
        distance_m=course.distance_m,
        cells_pm=1 / course.grid.step_m,
        time_trial=scenario.time_trial,
        team_trial=scenario.team_trial,
        one_day=scenario.is_one_day,
        mishaps=scenario.mishaps,
        summit_finish=terrain.summit_finish,
        limit_frac=time_limit_frac(
            terrain, course.distance_m / terrain.to_go_s[0], time_trial=scenario.time_trial
        ),
        cp_w=np.median(field.columns["cp_w"]),
        mass_kg=np.median(field.columns["mass_kg"]) + BICYCLE_KG,
        cda_m2=np.median(field.columns["cda_m2"]),
        **plans.day,
    )
    lines_m = np.array([*marks_m(course), course.distance_m, course.distance_m + _RUN_OUT_M, np.inf])
    sky = sky_table(conditions, float(course.grid.height_m[0]))
    model = Model(
        day,
        params,
        road,
        outlook,
        sky,
        lines_m,
        plans.teams,
        halts=halt_table(scenario.stoppages),
        **plans.model,
    )

    count = len(field.riders)
    order, places = _start_places(scenario, plans, seed, int(road["edge_lane"][0]))
    riders = {**_bodies(scenario, form, seed), **plans.riders, **places, "next_mark_m": lines_m[0]}
    state = State(
        race=record(RaceState, seed=seed),
        riders=table(RiderState, count, riders),
        columns=record(Columns),
        packs=table(Pack, count),
        order=order,
        groups=table(Group, count + 1),
        teams=table(TeamState, len(plans.teams)),
        cars=line_up_cars(plans, time_trial=scenario.time_trial),
        lanes=np.zeros(2 * MIDDLE_LANE + 1, np.int32),
        claims=np.zeros(2 * MIDDLE_LANE + 1, np.int32),
        lead_time_s=np.zeros(len(road)),
        passed_s=np.full((len(lines_m), count), np.nan),
        given=np.zeros(len(scenario.orders), np.bool_),
        events=table(EventRow, EVENT_ROWS_A_RIDER * count + 64),
        samples=table(Sample, 0),
        sightings=table(Sighting, 0),
    )
    if scenario.situation:
        join_race(scenario.situation, course, terrain, model, state)
    return model, state


def _bodies(scenario: Scenario, form: Form, seed: int) -> dict[str, NDArray[Any]]:
    """The riders with their form on the day."""
    body, bib = scenario.field.columns, scenario.field.columns["bib"]
    measured, params, varies = scenario.field.measured, scenario.params, scenario.form
    cp_w, w_prime_j = body["cp_w"], body["w_prime_j"] * form.kick * form.reserve
    return {
        "bib": bib,
        "body_kg": body["mass_kg"],
        "mass_kg": body["mass_kg"] + BICYCLE_KG,
        "road_cda_m2": body["cda_m2"] * form.drag,
        "fresh_cp_w": cp_w * form.power * form.saved,
        "fresh_peak_w": (cp_w + (body["peak_w"] - cp_w) * form.kick) * form.power,
        "w_prime_j": w_prime_j,
        "w_balance_j": w_prime_j,
        "fuel_j": FUEL_JPKG * body["mass_kg"],
        "fragility": 1 + varies * params.body.fragility_sd_frac * normals(seed, bib, Stream.FRAGILITY),
        "handling": measured(
            "handling", 1 + varies * params.body.handling_sd_frac * normals(seed, bib, Stream.HANDLING)
        ),
        "trial_cda_m2": trial_cdas_m2(scenario.field, params) / form.tuck,
        "rough_crr_frac": rough_crr_fracs(scenario.field, params),
        "positioning": (measured("positioning", 50) - 50) / 50,
        "extra_crr_frac": measured("crr", params.road.asphalt_crr) / params.road.asphalt_crr - 1,
        "timing": uniforms(seed, bib, Stream.TIMING),
    }


def _start_places(
    scenario: Scenario, plans: Plans, seed: int, edge_lane: int
) -> tuple[NDArray[np.int32], dict[str, Any]]:
    """Riders in the order in which they start, and where and when each does. The keen ones push forward."""
    lot = uniforms(seed, scenario.field.columns["bib"], Stream.GRID)
    if scenario.time_trial:
        order = np.lexsort((lot, -plans.riders["deficit_s"]))
        if scenario.team_trial:
            return _team_start_places(order, plans.riders["team"])
        return order.astype(np.int32), {"start_s": _TRIAL_INTERVAL_S * np.argsort(order), "distance_m": -0.5}
    order = np.argsort(lot - 0.5 * plans.riders["break_appetite"], kind="stable")
    back_m, lane = abreast_places(np.argsort(order), edge_lane)
    return order.astype(np.int32), {
        "distance_m": -1.0 - back_m,
        "speed_mps": _ROLLING_START_MPS,
        "lane": lane,
        "offset_m": lane * LANE_M,
    }


def _team_start_places(
    worst_first: NDArray[np.intp], team: NDArray[np.intp]
) -> tuple[NDArray[np.int32], dict[str, Any]]:
    """Teams go in single file, and that of the best placed rider last."""
    best = np.zeros(team.max() + 1, int)
    np.maximum.at(best, team, np.argsort(worst_first))
    slot = np.argsort(np.argsort(best))[team]
    order = np.argsort(slot, kind="stable")
    back_m, _ = abreast_places(np.argsort(order) - np.searchsorted(slot[order], slot), 0)
    return order.astype(np.int32), {"start_s": _TEAM_INTERVAL_S * slot, "distance_m": -0.5 - back_m}

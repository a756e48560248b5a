"""The road under the day's weather, as the engine's tables along the distance."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from peloton.base.arrays import Floats
from peloton.course.course import Course
from peloton.engine.params.catalogue import Params
from peloton.engine.records import Table, table
from peloton.engine.state import LANE_M, Cell, Outlook
from peloton.physics import cornering
from peloton.physics.air import (
    DRY_HUMIDITY_FRAC,
    LAPSE_CPM,
    WET_HUMIDITY_FRAC,
    air_density_kgpm3,
    wind_on_road_mps,
)
from peloton.physics.physiology import altitude_frac, heat_frac
from peloton.physics.power import road_npkg
from peloton.physics.surface import CRR_FACTORS, GRIP_FACTORS, WET_CRR_FACTOR, Surface
from peloton.race.conditions.terrain import Terrain, in_cells, moving_mean
from peloton.race.conditions.weather import Conditions

_AIR_EVERY_CELLS = 50  # air changes slowly along the road


def _next_line_m(lines_m: list[float], from_m: ArrayLike) -> Floats:
    ahead_m = np.sort([*lines_m, np.inf])
    return ahead_m[np.searchsorted(ahead_m, from_m)]


def road_tables(
    course: Course, terrain: Terrain, conditions: Conditions, params: Params
) -> tuple[Table[Cell], Table[Outlook]]:
    """Work out what a body feels in each cell of the road, and what a director reads there."""
    grid, rules, mishaps = course.grid, params.road, params.mishaps
    crash_factors = dict.fromkeys(Surface, mishaps.rough_crash_factor) | {Surface.ASPHALT: 1.0}
    puncture_factors = {
        Surface.ASPHALT: 1.0,
        Surface.COBBLES: mishaps.cobbles_puncture_factor,
        Surface.GRAVEL: mishaps.gravel_puncture_factor,
    }
    wind_mps, wind_from_deg, start_c, rain = conditions.along(terrain.to_go_s[0] - terrain.to_go_s)
    height_m, surface = in_cells(grid.height_m), in_cells(grid.surface).astype(int)
    crr, grip_frac, crashes, punctures = (
        np.array([factors[kind] for kind in Surface])[surface]
        for factors in (CRR_FACTORS, GRIP_FACTORS, crash_factors, puncture_factors)
    )
    crr *= rules.asphalt_crr * np.where(rain, WET_CRR_FACTOR, 1.0)
    grip_frac *= np.where(rain, cornering.WET_GRIP_FRAC, cornering.DRY_GRIP_FRAC)
    headwind_mps, crosswind_mps = wind_on_road_mps(
        wind_mps, np.radians(wind_from_deg), in_cells(grid.heading_rad)
    )
    spots = np.append(np.arange(0, len(height_m), _AIR_EVERY_CELLS), len(height_m) - 1)
    spots_c = start_c[spots] - LAPSE_CPM * (height_m[spots] - height_m[0])
    humidity_frac = np.where(rain[spots], WET_HUMIDITY_FRAC, DRY_HUMIDITY_FRAC)
    density = air_density_kgpm3(height_m[spots], spots_c, humidity_frac)
    air_frac = np.multiply([*map(altitude_frac, height_m[spots])], [*map(heat_frac, spots_c)])
    cells = np.arange(len(height_m))
    edge_lane = ((in_cells(grid.width_m) / 2 - rules.verge_m) / LANE_M + 1e-6).astype(np.int32)
    seen = round(rules.narrowing_seen_m / grid.step_m)
    descending = np.clip(-terrain.trend_frac / rules.descent_grade_frac, 0, 1)
    ramp_frac = rules.pushing_factor * (terrain.grade_frac - terrain.trend_frac)
    road = {
        "road_npkg": road_npkg(terrain.grade_frac, crr),
        "headwind_mps": headwind_mps,
        "crosswind_mps": crosswind_mps,
        "air_density_kgpm3": np.interp(cells, spots, density),
        "limit_mps": cornering.speed_limits_mps(
            in_cells(grid.curvature_pm), terrain.grade_frac, grip_frac, grid.step_m
        ),
        "push_frac": 1
        + np.clip(rules.easing_factor * terrain.trend_frac, -rules.most_easing_frac, 0)
        + np.clip(ramp_frac, -rules.most_pushing_frac, rules.most_pushing_frac),
        "headway_s": np.interp(descending, (0, 1), (rules.headway_s.start, rules.headway_s.end)),
        "edge_lane": edge_lane,
        "edge_lane_ahead": np.minimum.reduce(
            sliding_window_view(np.pad(edge_lane, (0, seen), "edge"), len(edge_lane))
        ),
        "height_m": height_m,
        "grade_frac": terrain.grade_frac,
        "crr": crr,
    }
    cells_m = (cells - 1) * grid.step_m
    outlook = {
        "to_go_s": terrain.to_go_s,
        "climbing_frac": terrain.climbing_frac,
        "top_s": terrain.top_s,
        "rise_s": terrain.rise_s,
        "stakes": terrain.stakes,
        "steep_to_go_m": terrain.steep_to_go_m,
        "next_sprint_m": _next_line_m([sprint.distance_m for sprint in course.sprints], cells_m),
        "next_summit_m": _next_line_m([climb.end_m for climb in course.climbs], cells_m),
        "gale_mps": np.abs(moving_mean(crosswind_mps, 0, round(rules.gale_over_m / grid.step_m)))
        * (1 - terrain.climbing_frac),
        "air_frac": np.interp(cells, spots, air_frac),
        "crash_risk": crashes
        * np.where(rain, mishaps.wet_crash_factor, 1.0)
        * (1 + descending - mishaps.uphill_safer_frac * terrain.climbing_frac),
        "puncture_risk": punctures * np.where(rain, mishaps.wet_puncture_factor, 1.0),
    }
    return table(Cell, len(height_m), road), table(Outlook, len(height_m), outlook)

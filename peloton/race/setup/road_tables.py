"""The road and the weather, as the engine's tables.

The road's do not depend on the day, so all races of a scenario share them. The weather follows the race
clock: the gruppetto, and a late starter in a time trial, meet the wind of their own hour.
"""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from peloton.base.arrays import Floats, runs
from peloton.course.course import Course
from peloton.engine.params.catalogue import Params
from peloton.engine.records import Table, table
from peloton.engine.state import LANE_M, SKY_EVERY_S, SLOWEST_WITHIN_M, Cell, Outlook, Sky
from peloton.physics import cornering
from peloton.physics.air import cooler_c, felt_wind_mps, usual_density_kgpm3
from peloton.physics.physiology import altitude_frac
from peloton.physics.power import road_npkg
from peloton.physics.surface import CRR_FACTORS, Surface, by_surface, rain_crr_factor
from peloton.race.conditions.terrain import Terrain, in_cells, moving_mean, sum_to_go
from peloton.race.conditions.weather import Conditions

_TABLED_C = 20.0  # at the start, for the density of the air along the road
_LONGEST_RACE_S = 48 * 3600.0

_tables: WeakKeyDictionary[Terrain, tuple[Table[Cell], Table[Outlook]]] = WeakKeyDictionary()


def road_tables(course: Course, terrain: Terrain, params: Params) -> tuple[Table[Cell], Table[Outlook]]:
    """Give what a body feels in each cell of the road, and what a director reads there."""
    if terrain not in _tables:
        _tables[terrain] = _cells(course, terrain, params), _outlook(course, terrain, params)
    return _tables[terrain]


def sky_table(conditions: Conditions, start_height_m: float) -> Table[Sky]:
    """Give the weather for each minute of the race clock. The last row holds from then on."""
    last_s = min(conditions.hourly.elapsed_s[-1], _LONGEST_RACE_S) if conditions.hourly else 0.0
    middles_s = np.arange(0.5 * SKY_EVERY_S, max(last_s, 0.0) + SKY_EVERY_S, SKY_EVERY_S)
    wind_mps, from_deg, temperature_c, rain = conditions.along(middles_s)
    height_m = np.array(start_height_m)
    density = usual_density_kgpm3(height_m, temperature_c, rain)
    north_mps, east_mps = felt_wind_mps(wind_mps, np.radians(from_deg))
    sky = {
        "north_mps": north_mps,
        "east_mps": east_mps,
        "temperature_c": temperature_c,
        "density_factor": density / usual_density_kgpm3(height_m, np.array(_TABLED_C)),
        "crr_factor": rain_crr_factor(rain),
        "rain": rain,
    }
    return table(Sky, len(middles_s), sky)


def _cells(course: Course, terrain: Terrain, params: Params) -> Table[Cell]:
    grid, rules = course.grid, params.road
    height_m, heading_rad = in_cells(grid.height_m), in_cells(grid.heading_rad)
    surface, curvature_pm = in_cells(grid.surface), in_cells(grid.curvature_pm)
    crr = rules.asphalt_crr * by_surface(surface, CRR_FACTORS)
    dry_mps, wet_mps = (
        cornering.speed_limits_mps(
            curvature_pm, terrain.grade_frac, cornering.road_grip_frac(surface, rain), grid.step_m
        )
        for rain in (False, True)
    )
    limit_mps = np.column_stack([dry_mps, wet_mps])
    edge_lane = ((in_cells(grid.width_m) / 2 - rules.verge_m) / LANE_M + 1e-6).astype(np.int32)
    easing_frac = np.clip(rules.easing_factor * terrain.trend_frac, -rules.most_easing_frac, 0)
    ramp_frac = rules.pushing_factor * (terrain.grade_frac - terrain.trend_frac)
    road = {
        "road_npkg": road_npkg(terrain.grade_frac, crr),
        "crr": crr,
        "north": np.cos(heading_rad),
        "east": np.sin(heading_rad),
        "air_density_kgpm3": usual_density_kgpm3(height_m, _TABLED_C - in_cells(cooler_c(grid.height_m))),
        "push_frac": 1 + easing_frac + np.clip(ramp_frac, -rules.most_pushing_frac, rules.most_pushing_frac),
        "limit_mps": limit_mps,
        "long_step_limit_mps": _least(limit_mps, 1, 1),
        "slowest_mps": _least(limit_mps, 0, round(SLOWEST_WITHIN_M / grid.step_m)),
        "headway_s": np.interp(
            _descending(terrain, params), (0, 1), (rules.headway_s.start, rules.headway_s.end)
        ),
        "shelter_frac": np.where(surface == Surface.ASPHALT, 1.0, rules.rough_shelter_frac),
        "grade_frac": terrain.grade_frac,
        "edge_lane": edge_lane,
        "edge_lane_ahead": _least(edge_lane, 0, round(rules.narrowing_seen_m / grid.step_m)),
    }
    return table(Cell, len(height_m), road)


def _outlook(course: Course, terrain: Terrain, params: Params) -> Table[Outlook]:
    grid, mishaps = course.grid, params.mishaps
    height_m, heading_rad = in_cells(grid.height_m), in_cells(grid.heading_rad)
    cells_m, ahead = (
        (np.arange(len(height_m)) - 1) * grid.step_m,
        round(params.road.gale_over_m / grid.step_m),
    )
    levels_m = np.linspace(height_m.min(), height_m.max(), 50)
    crashes = dict.fromkeys(Surface, mishaps.rough_crash_factor) | {Surface.ASPHALT: 1.0}
    punctures = {
        Surface.ASPHALT: 1.0,
        Surface.COBBLES: mishaps.cobbles_puncture_factor,
        Surface.GRAVEL: mishaps.gravel_puncture_factor,
    }
    slope_risk = 1 + _descending(terrain, params) - mishaps.uphill_safer_frac * terrain.climbing_frac
    cell_s = -np.diff(terrain.to_go_s, append=0.0)
    outlook = {
        "to_go_s": terrain.to_go_s,
        "climbing_frac": terrain.climbing_frac,
        "rough_frac": terrain.rough_frac,
        **_rises(course, terrain, params),
        "leg": np.searchsorted(terrain.legs, np.arange(len(height_m)), side="right") - 1,
        "climbing_to_go_frac": sum_to_go(terrain.climbing_frac * cell_s) / terrain.to_go_s,
        "steep_to_go_m": terrain.steep_to_go_m,
        "next_sprint_m": _next_line_m([sprint.distance_m for sprint in course.sprints], cells_m),
        "next_summit_m": _next_line_m([climb.end_m for climb in course.climbs], cells_m),
        "open_north": moving_mean(np.cos(heading_rad), 0, ahead) * (1 - terrain.climbing_frac),
        "open_east": moving_mean(np.sin(heading_rad), 0, ahead) * (1 - terrain.climbing_frac),
        "altitude_frac": np.interp(height_m, levels_m, altitude_frac(levels_m)),
        "cooler_c": in_cells(cooler_c(grid.height_m)),
        "crash_risk": by_surface(in_cells(grid.surface), crashes) * slope_risk,
        "puncture_risk": by_surface(in_cells(grid.surface), punctures),
    }
    return table(Outlook, len(height_m), outlook)


def _rises(course: Course, terrain: Terrain, params: Params) -> dict[str, Floats]:
    """The columns that tell of the rise that a rider is on, and of those to come."""
    rules, grid, to_go_s = params.terrain, course.grid, terrain.to_go_s
    top_s, rise_s, stakes, coming = np.zeros((4, len(to_go_s)))
    approach = round(rules.approach_m / grid.step_m)
    for rise in terrain.rises:
        on, before = slice(rise.foot, rise.top), slice(max(rise.foot - approach, 0), rise.foot)
        top_s[on], rise_s[on], stakes[on] = (
            to_go_s[on] - to_go_s[rise.top - 1] + 1.0,
            rise.duration_s,
            rise.stakes,
        )
        coming[before] = np.maximum(coming[before], rise.stakes)
    for narrows, _ in runs(in_cells(grid.width_m) < rules.narrow_m):
        to_go_m, before = (
            course.distance_m - narrows * grid.step_m,
            slice(max(narrows - approach, 0), narrows),
        )
        coming[before] = np.maximum(
            coming[before], rules.narrow_stakes * np.exp(-to_go_m / rules.forgiving_m)
        )
    decisive_s = sum_to_go(stakes**2 * terrain.climbing_frac * -np.diff(to_go_s, append=0.0))
    return {
        "top_s": top_s,
        "rise_s": rise_s,
        "stakes": stakes,
        "coming_stakes": coming,
        "decisive_s": decisive_s,
    }


def _descending(terrain: Terrain, params: Params) -> Floats:
    return np.clip(-terrain.trend_frac / params.road.descent_grade_frac, 0, 1)


def _next_line_m(lines_m: list[float], from_m: ArrayLike) -> Floats:
    ahead_m = np.sort([*lines_m, np.inf])
    return ahead_m[np.searchsorted(ahead_m, from_m)]


def _least(values: NDArray[Any], behind: int, ahead: int) -> NDArray[Any]:
    """The least of each row and of so many on either side of it."""
    padded = values[np.arange(-behind, len(values) + ahead).clip(0, len(values) - 1)]
    return np.asarray(sliding_window_view(padded, behind + ahead + 1, axis=0).min(axis=-1))

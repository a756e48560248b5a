"""The work and the food of a long ride, hour by hour."""

from dataclasses import dataclass

import numpy as np

from peloton.physics.physiology import sugar_burn_w
from peloton.ride.model.legs import MOST_SUGAR_GPH, SUGAR_JPG
from peloton.ride.model.outing import Outing
from peloton.ride.model.solo import Run

_HOUR_S = 3600.0
_SCRAP_S = 600.0  # a last hour that is shorter than this joins the one before
# Grams of carbohydrate an hour, for a race that lasts longer than so many hours (Jeukendrup 2014)
_ADVISED_GPH = {2.5: MOST_SUGAR_GPH, 2.0: 60.0, 1.25: 30.0}
_TRIATHLON_RIDES = 1.9  # a whole triathlon takes about this many times its ride


@dataclass(frozen=True)
class Hour:
    """An hour of a plan, or what is left after the last whole one.

    Attributes:
        end_s, end_m: The clock and the distance at its end.
        work_j: The work at the pedals. Its kilojoules are about the kilocalories burnt.
        burnt_g, eat_g: The carbohydrate that it burns, and that to eat or drink in it.
        temperature_c, headwind_mps: The means that the rider meets. A tailwind is negative.
    """

    end_s: float
    end_m: float
    work_j: float
    burnt_g: float
    eat_g: float
    temperature_c: float
    headwind_mps: float


def food_gph(run: Run, cp_w: float, *, triathlon: bool) -> float:
    """The carbohydrate to take each hour: what is advised for a race this long, but no more than it burns."""
    race_h = run.time_s.sum() / _HOUR_S * (_TRIATHLON_RIDES if triathlon else 1)
    advised_gph = next((grams for least_h, grams in _ADVISED_GPH.items() if race_h > least_h), 0.0)
    burnt_gph = np.average(sugar_burn_w(run.power_w, cp_w), weights=run.time_s) * _HOUR_S / SUGAR_JPG
    return min(advised_gph, float(round(burnt_gph, -1)))


def by_the_hour(outing: Outing, run: Run, cp_w: float, eat_gph: float) -> tuple[Hour, ...]:
    """Sum up each hour of a run."""
    clock_s, grid = outing.clock_s(run), outing.course.grid
    edges_s = np.append(np.arange(0, max(clock_s[-1] - _SCRAP_S, 1), _HOUR_S), clock_s[-1])
    every_s = np.diff(clock_s)
    work_j, burnt_j, degree_seconds, wind_m = (
        np.diff(np.interp(edges_s, clock_s, np.append(0.0, np.cumsum(in_cells))))
        for in_cells in (
            run.power_w * run.time_s,
            sugar_burn_w(run.power_w, cp_w) * run.time_s,
            outing.air.temperatures_c(grid.height_m)[:-1] * every_s,
            outing.cells.headwind_mps * every_s,
        )
    )
    lasts_s = np.diff(edges_s)
    columns = (
        edges_s[1:],
        np.interp(edges_s[1:], clock_s, grid.distance_m),
        work_j,
        burnt_j / SUGAR_JPG,
        eat_gph * lasts_s / _HOUR_S,
        degree_seconds / lasts_s,
        wind_m / lasts_s,
    )
    return tuple(Hour(*row) for row in np.transpose(columns).tolist())

"""A course cut into a few stretches that each ask for one power."""

import numpy as np

from peloton.base.arrays import Floats, Ints
from peloton.physics.power import GRAVITY_MPS2
from peloton.ride.model.cells import Cells
from peloton.ride.model.solo import Body

SHORTEST_S = 45.0

_BLOCK_M, _MOST_BLOCKS = 100.0, 3000
_STEEP_FRAC = 0.07  # beyond this gradient the best power hardly changes
# Two stretches are one if their squared difference in hardness, times their time, is under this share of the
# whole time. Telling them apart would save next to nothing.
_ALIKE_FRAC = 6e-4


def cut_segments(cells: Cells, body: Body, time_s: Floats, most: int) -> Ints:
    """Cut a course into segments, and give the first cell of each.

    Neighbours are merged, the most alike first (Ward's method). `time_s` is each cell's at an even power.
    """
    length_m = cells.step_m * len(time_s)
    usual_mps = length_m / time_s.sum()
    airspeed_mps = usual_mps + cells.headwind_mps
    wind_npkg = (
        0.5
        * cells.air_density_kgpm3
        * body.cda_m2
        * (airspeed_mps * abs(airspeed_mps) - usual_mps**2)
        / body.mass_kg
    )
    hardness = np.tanh((cells.road_npkg + wind_npkg) / (GRAVITY_MPS2 * _STEEP_FRAC))
    block_m = _BLOCK_M * np.ceil(length_m / _BLOCK_M / _MOST_BLOCKS)
    firsts = np.rint(np.arange(0, length_m - block_m / 2, block_m) / cells.step_m).astype(np.intp)
    lasts_s, totals = np.add.reduceat(time_s, firsts), np.add.reduceat(time_s * hardness, firsts)
    while len(firsts) > 1:
        costs_s = np.diff(totals / lasts_s) ** 2 * lasts_s[:-1] * lasts_s[1:] / (lasts_s[:-1] + lasts_s[1:])
        if len(firsts) <= most and costs_s.min() > _ALIKE_FRAC * time_s.sum():
            brief = np.minimum(lasts_s[:-1], lasts_s[1:]) < SHORTEST_S
            if not brief.any():
                break
            costs_s[~brief] = np.inf
        at = int(np.argmin(costs_s))
        lasts_s[at], totals[at] = lasts_s[at : at + 2].sum(), totals[at : at + 2].sum()
        firsts, lasts_s, totals = (np.delete(column, at + 1) for column in (firsts, lasts_s, totals))
    return firsts

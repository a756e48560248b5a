"""Every rider at every step of a race."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from peloton.engine.enums import Task
from peloton.physics.power import BICYCLE_KG
from peloton.race.scenario import Scenario


def telemetry_frame(
    samples: NDArray[np.void], scenario: Scenario, finish_s: NDArray[Any], after_s: float = 0.0
) -> pd.DataFrame:
    """Make a table of the engine's samples of each rider, up to his finish.

    `after_s` is the end of the step before the first.
    """
    step_s = np.diff(times_s := np.unique(samples["time_s"]), prepend=after_s).clip(max=1.0)
    began_s = samples["time_s"] - step_s[np.searchsorted(times_s, samples["time_s"])]
    samples = samples[~(began_s >= finish_s[samples["rider"]])]
    field, grid, rider = scenario.field.columns, scenario.course.grid, samples["rider"]
    own = ("time_s", "distance_m", "offset_m", "speed_mps", "power_w", "brake_w", "w_balance_j", "fuel_frac")
    felt = ("headwind_mps", "crosswind_mps", "air_density_kgpm3", "crr", "cda_m2", "exposure")
    return pd.DataFrame(
        {
            "bib": field["bib"].astype(np.int32)[rider],
            **{name: samples[name] for name in own},
            "height_m": np.interp(samples["distance_m"], grid.distance_m, grid.height_m),
            **{name: samples[name] for name in felt},
            "mass_kg": (field["mass_kg"] + BICYCLE_KG).astype(np.float32)[rider],
            "task": pd.Categorical.from_codes(samples["task"], [task.name.lower() for task in Task]),
            "group": samples["group"],
        }
    )

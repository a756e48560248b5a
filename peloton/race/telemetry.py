"""Every rider at every step of a race."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from peloton.physics.power import BICYCLE_KG
from peloton.race.engine.codes import Task
from peloton.race.engine.layout import Model
from peloton.race.scenario import Scenario


def telemetry_frame(
    samples: NDArray[np.void], scenario: Scenario, model: Model, finish_s: NDArray[Any]
) -> pd.DataFrame:
    """The engine's samples with the road and air that each rider felt, up to his finish."""
    step_s = np.diff(times_s := np.unique(samples["time_s"]), prepend=0.0).clip(max=1.0)
    began_s = samples["time_s"] - step_s[np.searchsorted(times_s, samples["time_s"])]
    samples = samples[~(began_s >= finish_s[samples["rider"]])]
    field, grid, rider = scenario.field._columns, scenario.course._grid, samples["rider"]
    felt = {
        name: model.road[name].astype(np.float32)[samples["cell"]]
        for name in ("headwind_mps", "air_density_kgpm3", "crr")
    }
    usual_crr = model.tuning.asphalt_crr
    felt["crr"] *= (scenario.field._measured("crr", usual_crr) / usual_crr).astype(np.float32)[rider]
    own = ("time_s", "distance_m", "offset_m", "speed_mps", "power_w", "brake_w", "w_balance_j", "fuel_frac")
    return pd.DataFrame(
        {
            "bib": field["bib"].astype(np.int32)[rider],
            **{name: samples[name] for name in own},
            "height_m": np.interp(samples["distance_m"], grid.distance_m, grid.height_m),
            **felt,
            "cda_m2": samples["cda_m2"],
            "exposure": samples["exposure"],
            "mass_kg": (field["mass_kg"] + BICYCLE_KG).astype(np.float32)[rider],
            "task": pd.Categorical.from_codes(samples["task"], [task.name.lower() for task in Task]),
            "group": samples["group"],
        }
    )

"""Every rider at every step of a race."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from peloton.base.errors import InputError
from peloton.engine.enums import Task
from peloton.physics.power import BICYCLE_KG
from peloton.race.scenario import Scenario

if TYPE_CHECKING:
    from peloton.race.race import Race

_ROWS_A_PART = 200_000


def telemetry_parts(race: "Race", *, keep: bool = False) -> Iterator[pd.DataFrame]:
    """Run a recorded race from its start, and give its telemetry some minutes at a time.

    The race forgets the steps that have been given, unless it is to `keep` them.
    """
    part_s = max(_ROWS_A_PART // len(race.scenario.field.riders), 1)
    while not race.over:
        after_s, given = race.time_s, len(race._samples)
        race.advance(after_s + part_s)
        samples = np.concatenate(race._samples[given:])
        if not keep:
            race._samples.clear()
        yield telemetry_frame(samples, race.scenario, race.state.riders["finish_s"], after_s)


def recorded_parts(race: "Race") -> Iterator[pd.DataFrame]:
    """The telemetry that a race has kept, a part at a time, for a caller that wants only some columns."""
    if not len(race.state.samples):
        raise InputError("this race was not recorded; start it with record=True")
    after_s = 0.0
    for samples in filter(len, race._samples):
        yield telemetry_frame(samples, race.scenario, race.state.riders["finish_s"], after_s)
        after_s = samples["time_s"][-1]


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

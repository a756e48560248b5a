"""How a race ended."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from numpy.typing import NDArray

from peloton.race.conditions.weather import Conditions
from peloton.race.riders.field import Field
from peloton.race.scenario import Scenario


@dataclass(frozen=True, eq=False)
class Result:
    """`results` has a row for each rider, in the order of the sheet; `events` one for each thing told."""

    scenario: Scenario
    seed: int
    weather: Conditions
    results: pd.DataFrame
    events: pd.DataFrame

    @property
    def winner_time_s(self) -> float | None:
        """None if nobody finished."""
        time_s = self.results["time_s"].iloc[0]
        return None if pd.isna(time_s) else float(time_s)


def result_frame(field: Field, sheet: dict[str, NDArray[Any]]) -> pd.DataFrame:
    """Result rows, from the columns that the commissaires give for one race or several."""
    who = {name: field.columns[name][sheet["rider"]] for name in ("bib", "name", "team", "type")}
    shown = {name: column for name, column in sheet.items() if name not in ("rider", "reprieved")}
    return pd.DataFrame(who | shown).astype({"rank": "Int64"})

"""How a race ended."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from numpy.typing import NDArray

from peloton.base.errors import InputError
from peloton.race.conditions.weather import Conditions
from peloton.race.overall import ranks_before, time_won_s
from peloton.race.scenario import Scenario
from peloton.race.setup.roles import choose_roles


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

    def overall(self, rival: str | int | None = None) -> pd.DataFrame:
        """Give the overall standings after the stage, for a scenario that has those of the morning.

        Args:
            rival: The name or bib of the rider on whom time is counted; by default the morning's leader.

        Returns:
            A row for each rider who was classified, best first: `bib`, `name`, `team`, `rank`, `gap_s`,
            the morning's `rank_before` and `gap_before_s`, `bonus_s`, and the `time_won_s` on the rival,
            with bonuses.
        """
        field, sheet = self.scenario.field, self.results.set_index("bib")
        if not self.scenario.standings:
            raise InputError("this race has no standings; give them with --standings, or in [standings]")
        roles, sheet = choose_roles(self.scenario), sheet.loc[field.columns["bib"]].reset_index()
        index = roles.race_leader if rival is None else field.riders.index(field.find_rider(rival))
        rank, time_s, bonus_s = (sheet[name].to_numpy(float) for name in ("rank", "time_s", "bonus_s"))
        table = sheet[["bib", "name", "team"]].assign(
            rank=sheet["overall_rank"],
            gap_s=sheet["overall_gap_s"],
            rank_before=ranks_before(roles.deficit_s),
            gap_before_s=roles.deficit_s,
            bonus_s=sheet["bonus_s"],
            time_won_s=time_won_s(rank, time_s, bonus_s, index),
        )
        return table.dropna(subset="rank").sort_values("rank", ignore_index=True)


def result_frame(scenario: Scenario, sheet: dict[str, NDArray[Any]]) -> pd.DataFrame:
    """Make result rows, from the columns that the commissaires give for one race or several."""
    who = {name: column[sheet["rider"]] for name, column in starters(scenario).items()}
    shown = {name: column for name, column in sheet.items() if name not in ("rider", "reprieved")}
    return pd.DataFrame(who | shown).astype(dict.fromkeys(shown.keys() & {"rank", "overall_rank"}, "Int64"))


def starters(scenario: Scenario) -> dict[str, NDArray[Any]]:
    """Give the columns that say who each rider of the field is, and the role that his team gave him."""
    who = {name: scenario.field.columns[name] for name in ("bib", "name", "team", "type")}
    return who | {"role": choose_roles(scenario).names}

"""What a stage does to the overall standings: its bonuses, and the order that it leaves."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.race.scenario import Scenario
from peloton.race.setup.roles import choose_roles
from peloton.race.setup.start import marks_m


def orders_over_lines(scenario: Scenario, passed_s: Floats) -> dict[float, NDArray[np.intp]]:
    """Give, for each summit and sprint on the way, those who passed it in their order, as indices."""
    return {
        line_m: np.argsort(times_s, kind="stable")[: np.isfinite(times_s).sum()]
        for line_m, times_s in zip(marks_m(scenario.course), passed_s, strict=False)
    }


def award(totals: NDArray[np.int64], order: NDArray[np.intp], scale: tuple[int, ...]) -> None:
    """Add to the totals what a scale gives to the first riders of an order."""
    totals[order[: len(scale)]] += np.array(scale[: len(order)], int)


def bonuses_won_s(scenario: Scenario, passed_s: Floats, sheet: dict[str, NDArray[Any]]) -> NDArray[np.int64]:
    """Give the seconds that each rider of the field won at the finish and at intermediate sprints."""
    bonus_s = np.zeros(len(sheet["rider"]), int)
    if not scenario.time_trial:
        award(bonus_s, sheet["rider"][sheet["status"] == "finished"], scenario.bonuses_s)
        over = orders_over_lines(scenario, passed_s) if scenario.sprint_bonuses_s else {}
        for sprint in (sprint for sprint in scenario.course.sprints if sprint.distance_m in over):
            award(bonus_s, over[sprint.distance_m], scenario.sprint_bonuses_s)
    return bonus_s


def overall_columns(
    sheet: dict[str, NDArray[Any]], deficit_s: Floats, bonus_s: NDArray[np.int64]
) -> dict[str, NDArray[Any]]:
    """Give the sheet's columns for the standings, from deficits and bonuses in the order of the field.

    Riders who are level go by their places on the stage, since their earlier placings are not known.
    """
    bonus_s, home = bonus_s[sheet["rider"]], sheet["status"] == "finished"
    total_s = np.where(home, deficit_s[sheet["rider"]] + np.floor(sheet["time_s"]) - bonus_s, np.nan)
    rank = np.where(home, np.argsort(np.argsort(total_s, kind="stable")) + 1, np.nan)
    return {"bonus_s": bonus_s, "overall_rank": rank, "overall_gap_s": total_s - np.fmin.reduce(total_s)}


def ranks_before(deficit_s: Floats) -> NDArray[np.intp]:
    """Give the places in the morning's standings. Riders who are level share one."""
    return np.searchsorted(np.sort(deficit_s), deficit_s) + 1


def chief_rival(scenario: Scenario, rider: int) -> int:
    """Give the best placed rider of any other team, or with no standings the best favourite, as an index."""
    roles = choose_roles(scenario)
    return int(
        np.lexsort((roles.deficit_s, np.arange(len(roles.team)) == rider, roles.team == roles.team[rider]))[0]
    )


def time_won_s(rank: Floats, time_s: Floats, bonus_s: Floats | float, rival: int) -> Floats:
    """Give the seconds that each rider took on one of them, with bonuses; NaN unless both were classified.

    Riders run along the last axis, and `rival` is an index into it.
    """
    counted_s = np.where(np.isnan(rank), np.nan, np.floor(time_s) - bonus_s)
    return np.asarray(counted_s[..., [rival]] - counted_s)

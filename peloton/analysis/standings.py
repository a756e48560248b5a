"""The classifications of a stage race, after the Tour's rule book, and the fatigue that it leaves."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from peloton.analysis.tour_file import Tour
from peloton.base.arrays import Floats
from peloton.race.overall import award, bonuses_won_s, orders_over_lines
from peloton.race.race import Race
from peloton.race.rules import CLEMENCY_FRAC, is_sprint_stage
from peloton.race.scenario import Scenario
from peloton.race.setup.roles import choose_roles

# The scales of 2015 for points, and of 2019 for mountains
FLAT_POINTS = (50, 30, 20, 18, 16, 14, 12, 10, 8, 7, 6, 5, 4, 3, 2)
HILLY_POINTS = (30, 25, 22, 19, 17, 15, 13, 11, 9, 7, 6, 5, 4, 3, 2)
OTHER_POINTS = (20, 17, 15, 13, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1)  # mountains, time trials, on the way
SUMMIT_POINTS = {
    "HC": (20, 15, 12, 10, 8, 6, 4, 2),
    "1": (10, 8, 6, 4, 2, 1),
    "2": (5, 3, 2, 1),
    "3": (2, 1),
    "4": (1,),
}
_TEAM_COUNTS = 3  # riders a stage

# Estimates. Days of 50 kJ/kg lead to 5% less power, of which a night mends 15%.
_KEPT_OVERNIGHT_FRAC = 0.85
_USUAL_FATIGUE_FRAC = 0.05
_FATIGUE_PER_JPKG = _USUAL_FATIGUE_FRAC * (1 - _KEPT_OVERNIGHT_FRAC) / 50_000


def stage_kind(scenario: Scenario) -> str:
    """Class a stage as flat, hilly, mountain, a time trial or a team time trial."""
    if scenario.time_trial:
        return "team time trial" if scenario.team_trial else "time trial"
    if any(climb.category in ("HC", "1") for climb in scenario.course.climbs):
        return "mountain"
    return "flat" if is_sprint_stage(scenario.terrain) else "hilly"


class Standings:
    """The classifications of a tour so far, as columns in the order of the field that started it."""

    def __init__(self, tour: Tour) -> None:
        self.field = field = tour.stages[0].field
        count, bibs = len(field.riders), field.columns["bib"]
        self.ridden_s, self._fractions_s, self.fatigue_frac = np.zeros((3, count))
        self._placings, self._last_place, self._sprint_wins = np.zeros((3, count), int)
        self._summit_wins = {category: np.zeros(count, int) for category in SUMMIT_POINTS}
        self.bonus_s, self.points, self.mountain_points = np.zeros((3, count), int)
        self.stage_wins, self._left_on = np.zeros((2, count), int)
        self._status = np.where(np.isin(bibs, [*tour.out]), "out", "finished").astype(object)
        self.reprieved = 0  # on the last stage: kept in the race though outside the time limit
        self.young = np.isin(bibs, [*tour.young])
        if tour.standings:
            self.ridden_s += choose_roles(tour.stages[0].changed(standings=tour.standings)).deficit_s
        self.points += [round(tour.points.get(bib, 0)) for bib in bibs.tolist()]
        self.mountain_points += [round(tour.mountain_points.get(bib, 0)) for bib in bibs.tolist()]
        self.fatigue_frac += _USUAL_FATIGUE_FRAC * (1 - _KEPT_OVERNIGHT_FRAC ** max(tour.first_stage - 1, 0))
        self._team_s = dict.fromkeys(filter(None, field.columns["team"].tolist()), 0.0)
        self._team_places: dict[str, list[int]] = {team: [] for team in self._team_s}

    @property
    def racing(self) -> NDArray[np.intp]:
        """The indices of those who are still in."""
        return np.flatnonzero(self._status == "finished")

    @property
    def time_s(self) -> Floats:
        """Each rider's overall time, less his bonuses."""
        return np.asarray(self.ridden_s - self.bonus_s)

    def overall(self) -> NDArray[np.intp]:
        """Rank those who are still in, best first, as indices into the field.

        Ties go by the fractions of the individual time trials, the sum of placings without team time trials,
        and the place on the last stage (UCI 2.6.015).
        """
        order = np.lexsort((self._last_place, self._placings, self._fractions_s.round(2), self.time_s))
        return np.asarray(order[self._status[order] == "finished"])

    def young_riders(self) -> NDArray[np.intp]:
        """Rank the young riders who are still in, as they stand overall."""
        return self.overall()[self.young[self.overall()]]

    def by_points(self) -> NDArray[np.intp]:
        """Rank those still in who have points. Ties go by stages won, then sprints (UCI 2.6.017)."""
        return self._scorers(self.points, self.stage_wins, self._sprint_wins)

    def by_mountain_points(self) -> NDArray[np.intp]:
        """Rank those still in who have mountain points. Ties go by summits won, the highest first."""
        return self._scorers(self.mountain_points, *self._summit_wins.values())

    def withdraw(self, riders: NDArray[np.intp], stage: int, status: Any) -> None:
        """Take riders out of the race on a stage, for the reason in `status`."""
        self._left_on[riders], self._status[riders] = stage, status

    def rest(self) -> None:
        """Mend a night's share of everybody's fatigue."""
        self.fatigue_frac *= _KEPT_OVERNIGHT_FRAC

    def add_stage(self, stage: int, race: Race, sheet: dict[str, NDArray[Any]]) -> None:
        """Count a stage, which was raced by just the riders who are still in."""
        starters, scenario, status = self.racing, race.scenario, sheet["status"]
        riders, late, timed = starters[sheet["rider"]], status == "over_limit", np.isfinite(sheet["time_s"])
        home = riders[status == "finished"]
        self.ridden_s[riders[timed]] += np.floor(sheet["time_s"][timed])
        self._last_place[riders] = np.arange(len(riders))
        if not scenario.team_trial:
            self._fractions_s[riders[timed]] += sheet["time_s"][timed] % 1
            self._placings += self._last_place
            self.stage_wins[home[:1]] += 1
            scale = {"flat": FLAT_POINTS, "hilly": HILLY_POINTS}.get(stage_kind(scenario), OTHER_POINTS)
            award(self.points, home, scale)
        if not scenario.time_trial:
            self.bonus_s[starters] += bonuses_won_s(scenario, race.state.passed_s, sheet)
            self._award_on_the_way(race, starters, home)
        reprieved = sheet["reprieved"] | (late & (late.sum() > CLEMENCY_FRAC * len(riders)))  # UCI 2.6.032
        self.reprieved = int(reprieved.sum())
        self.points[riders[reprieved]] = self.mountain_points[riders[reprieved]] = 0
        out = (status != "finished") & ~reprieved
        self.withdraw(riders[out], stage, status[out])
        self._add_team_times(self.field.columns["team"][riders[~out]], np.floor(sheet["time_s"][~out]))
        bodies = race.state.riders
        self.rest()
        self.fatigue_frac[starters] += _FATIGUE_PER_JPKG * bodies["work_j"] / bodies["body_kg"]

    def riders(self) -> pd.DataFrame:
        """Give the table that `TourResult.standings` describes."""
        overall, left = self.overall(), np.argsort(-self._left_on, kind="stable")
        order = np.append(overall, left[self._status[left] != "finished"])
        rank = np.where(np.arange(len(order)) < len(overall), np.arange(1, len(order) + 1), np.nan)
        time_s = np.where(np.isnan(rank), np.nan, self.time_s[order])
        columns = {name: self.field.columns[name][order] for name in ("bib", "name", "team", "type")}
        columns |= {"rank": rank, "status": self._status[order]}
        columns |= {"time_s": time_s, "gap_s": time_s - time_s[0]}
        for name in ("bonus_s", "points", "mountain_points", "stage_wins", "fatigue_frac", "young"):
            columns[name] = getattr(self, name)[order]
        columns["left_on_stage"] = np.where(
            np.isin(columns["status"], ("finished", "out")), np.nan, self._left_on[order]
        )
        return pd.DataFrame(columns).astype({"rank": "Int64", "left_on_stage": "Int64", "status": str})

    def teams(self) -> pd.DataFrame:
        """Rank the teams by the times of their first three on every stage. A team with fewer drops out.

        Ties go by first places in the day's team results, then second places, and so on; and then by the
        best rider overall (UCI 2.6.016).
        """
        overall = self.field.columns["team"][self.overall()].tolist()
        order = sorted(
            (team for team in dict.fromkeys(overall) if team in self._team_s),
            key=lambda team: (self._team_s[team], sorted(self._team_places[team])),
        )
        teams = pd.DataFrame([(team, self._team_s[team]) for team in order], columns=["team", "time_s"])
        return teams.assign(gap_s=teams["time_s"] - teams["time_s"].min(), rank=teams.index + 1)

    def _award_on_the_way(self, race: Race, starters: NDArray[np.intp], home: NDArray[np.intp]) -> None:
        course, orders = race.scenario.course, orders_over_lines(race.scenario, race.state.passed_s)

        def over(line_m: float) -> NDArray[np.intp]:
            return starters[orders[line_m]] if line_m in orders else home

        for climb in course.climbs:
            award(self.mountain_points, over(climb.end_m), SUMMIT_POINTS[climb.category])
            self._summit_wins[climb.category][over(climb.end_m)[:1]] += 1
        for sprint in (sprint for sprint in course.sprints if sprint.distance_m in orders):
            award(self.points, over(sprint.distance_m), OTHER_POINTS)
            self._sprint_wins[over(sprint.distance_m)[:1]] += 1

    def _add_team_times(self, teams: NDArray[np.str_], times_s: Floats) -> None:
        """The arguments are in the order of the sheet. Teams level on the day go by their riders' places."""
        day = {}
        for team in self._team_s:
            places = np.flatnonzero(teams == team)
            counted = places[np.argsort(times_s[places], kind="stable")[:_TEAM_COUNTS]]
            if len(counted) == _TEAM_COUNTS:
                day[team] = (times_s[counted].sum(), counted.sum(), counted.min())
        self._team_s = {team: self._team_s[team] + day[team][0] for team in day}
        for place, team in enumerate(sorted(day, key=day.__getitem__)):
            self._team_places[team].append(place)

    def _scorers(self, points: NDArray[np.int64], *tie_breaks: NDArray[np.int64]) -> NDArray[np.intp]:
        """The last tie-break is the overall standings."""
        scorers = self.overall()[points[self.overall()] > 0]
        return scorers[np.lexsort([-count[scorers] for count in (*reversed(tie_breaks), points)])]

"""What a batch comes to. Rows are counted as they pass, and none is kept."""

import json
from collections.abc import Mapping
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from peloton.analysis.intervals import Mean, Means, Spread
from peloton.analysis.questions import Answers, Questions
from peloton.analysis.scenario_facts import ScenarioFacts
from peloton.base.text import clock, later
from peloton.engine.tactics.sprint import BUNCH_SIZE
from peloton.race.scenario import Scenario

PLACINGS = {"win": 1, "podium": 3, "top_ten": 10}
ENDINGS = {
    "bunch_sprint": f"Sprint of {BUNCH_SIZE} or more",
    "small_group": f"Sprint of 2 to {BUNCH_SIZE - 1}",
    "solo": "Solo",
    "break_stays_away": "The break stays away",
}
PACES = {"fast_s": 0.05, "median_s": 0.5, "slow_s": 0.95}  # nine days in ten lie between fast and slow

_ASKED_OF = ("rank", "time_s", "in_break", "bonus_s", "overall_rank", "overall_gap_s")
_NO_SEED = np.iinfo(np.int64).max


@dataclass(frozen=True, eq=False)
class Odds:
    """What a batch of races comes to.

    Each probability has a 95% interval beside it, in `..._low` and `..._high`. A `seed` column gives a race
    in which the thing happened, so that it can be watched.

    Attributes:
        scenario: What was raced; None for a stored batch.
        seed, runs: The first seed, and the number of races.
        riders: Likeliest winner first: `bib`, `name`, `team`, `type`, `role`, `win_probability`,
            `podium_probability`, `top_ten_probability`, `break_probability` (of making the break) and the
            `seed` of a win. With standings it has `lead_probability`, with a game's points
            `expected_points`, and with a `rival` the mean `time_won_s` on him, bonuses included.
        overall: The standings after the stage, by `mean_rank`; empty if there were none before it. It has
            `bib`, `name`, `team`, `rank_before`, `gap_before_s`, `mean_gap_s`, `time_won_s`, and the
            chances of the `lead`, the `overall_podium` and the `overall_top_ten`.
        rival: The name of the rider on whom time is counted.
        head_to_heads: For each pair, `bib` and `name`, `rival_bib` and `rival_name`, the chances that the
            first finishes `ahead` of the other and `behind` him, and his mean `time_won_s`.
        teams: For each `team`, the same three chances that any of its riders does so.
        endings: The `probability` of each `ending`: `bunch_sprint`, `small_group` or `solo`; and, apart from
            those, `break_stays_away`. It is empty for a time trial.
        decisive_moves: The `probability` that the race is decided at a `place`, from `start_m` to `end_m`.
        winning_times: The number of `runs` that were won in each `time_s`.
        timetable: When the first rider passes each `place`, at `distance_m`, on a fast, a median and a slow
            day (`fast_s`, `median_s`, `slow_s`). Nine days in ten lie between fast and slow. The last row
            is for the last rider in.
        winner_time_s: The winning time on a `fast`, a `median` and a `slow` day.
        notes: What the file of a stored batch cannot tell, and what was mended in a table of points.
        setting: The facts about the scenario that a report shows.
    """

    scenario: Scenario | None
    seed: int
    runs: int
    riders: pd.DataFrame
    overall: pd.DataFrame
    rival: str | None
    head_to_heads: pd.DataFrame
    teams: pd.DataFrame
    endings: pd.DataFrame
    decisive_moves: pd.DataFrame
    winning_times: pd.DataFrame
    timetable: pd.DataFrame
    winner_time_s: dict[str, float]
    notes: tuple[str, ...]
    setting: ScenarioFacts


def timetable_lines(odds: Odds) -> list[tuple[str, ...]]:
    """Word the timetable: km, km to go, place and three times, which are of the day if the start is known."""
    length_m, start = odds.setting.distance_m, odds.setting.start_time

    def when(time_s: float) -> str:
        if np.isnan(time_s):
            return ""
        return clock(time_s) if start is None else f"{later(start, time_s + 30):%H:%M}"

    return [
        (
            f"{row.distance_m / 1000:.1f}" if length_m else "",
            f"{(length_m - row.distance_m) / 1000:.1f}" if length_m else "",
            row.place,
            *(when(getattr(row, pace)) for pace in PACES),
        )
        for row in odds.timetable.itertuples()
    ]


def ending_flags(gap_s: NDArray[Any], from_break: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Tell how each race ended, with a column for each of `ENDINGS`, from sheets with a row for each run."""
    together = (gap_s == 0).sum(axis=1)
    small = (together > 1) & (together < BUNCH_SIZE)
    return np.column_stack([together >= BUNCH_SIZE, small, together == 1, from_break[:, 0] & (together > 0)])


def placing_flags(ranks: NDArray[Any]) -> dict[str, NDArray[np.bool_]]:
    """Tell, for each of `PLACINGS`, which of these ranks reach it."""
    return {placing: ranks <= last for placing, last in PLACINGS.items()}


def best_of_teams(team: NDArray[np.str_], ranks: NDArray[Any]) -> tuple[NDArray[np.str_], NDArray[Any]]:
    """Give the teams, and each one's best rank in each run. `ranks` has a column for each rider's `team`."""
    names = np.unique(team[team != ""])
    best = [np.fmin.reduce(ranks[:, team == name], axis=1) for name in names]
    return names, np.reshape(best, (len(names), len(ranks))).T


def likeliest_first(columns: Mapping[str, Any]) -> pd.DataFrame:
    """Make a frame in the order of the chances of the win, and then of those other `PLACINGS` that it has."""
    by = [name for placing in PLACINGS if (name := f"{placing}_probability") in columns]
    return pd.DataFrame(columns).sort_values(by, ascending=False, kind="stable", ignore_index=True)


class Placings:
    """How often each rider and team won, made the podium and made the top ten."""

    def __init__(self, riders: Mapping[str, NDArray[Any]]) -> None:
        self._who, self.runs = dict(riders), 0
        self._riders, self._teams, self._wins = Means(), Means(), _Count()

    def add(self, ranks: NDArray[Any], seeds: NDArray[np.int64]) -> None:
        """Count some runs. `ranks` has a row for each, and a column for each rider: NaN if he has no rank."""
        self.runs += len(ranks)
        self._team_names, best = best_of_teams(self._who["team"], ranks)
        self._riders.add(placing_flags(ranks))
        self._teams.add(placing_flags(best))
        self._wins.add(ranks == 1, seeds)

    def riders(self, **more: NDArray[Any]) -> pd.DataFrame:
        """Give the riders' chances, likeliest first, with `more` columns in the order of the field."""
        return likeliest_first(self._who | self._riders.columns() | more | {"seed": self._wins.seeds()})

    def teams(self) -> pd.DataFrame:
        """Give the teams' chances, likeliest first."""
        return likeliest_first({"team": self._team_names} | self._teams.columns())


class Tally:
    """Counts result rows into `Odds`. It needs no scenario and no engine, and so serves any stored batch."""

    def __init__(
        self, setting: ScenarioFacts, starters: Mapping[str, NDArray[Any]], asked: Questions
    ) -> None:
        who = {name: column[np.argsort(starters["bib"])] for name, column in starters.items()}
        self._setting, self._placings, self._answers = setting, Placings(who), Answers(setting, who, asked)
        self._riders = len(who["bib"])
        self._endings, self._moves = _Count(), _Count()
        self._winner_s = Spread()
        places = [astuple(place) for place in setting.checkpoints] or [(np.nan, "Finish")]
        self._places = [*places, (places[-1][0], "Last rider in")]
        self._passing_s = [Spread() for _ in self._places]

    def add(self, rows: pd.DataFrame) -> None:
        """Count the rows of some whole runs."""
        if not self._placings.runs:
            self._seed = int(rows["seed"].iloc[0])

        def by_run(column: str, kind: type) -> NDArray[Any]:
            return np.asarray(rows[column].astype(kind)).reshape(-1, self._riders)

        seeds, by_bib = by_run("seed", np.int64)[:, 0], np.argsort(by_run("bib", np.int64))
        sheets = {
            name: np.take_along_axis(by_run(name, float), by_bib, 1) for name in _ASKED_OF if name in rows
        }
        self._placings.add(sheets["rank"], seeds)
        self._answers.add(sheets)
        self._endings.add(ending_flags(by_run("gap_s", float), by_run("from_break", bool)), seeds)
        starts_m, ends_m = np.reshape([astuple(one)[:2] for one in self._setting.stretches], (-1, 2)).T
        move_m = np.clip(by_run("decisive_m", float)[:, :1], 0, ends_m.max(initial=1) - 1)
        self._moves.add((starts_m <= move_m) & (move_m < ends_m), seeds)
        self._winner_s.add(by_run("time_s", float)[:, 0])
        passing_s = np.array([json.loads(text) for text in rows["passing_s"].dropna()], float)
        for spread, times_s in zip(self._passing_s, passing_s.T[-len(self._places) :], strict=True):
            spread.add(times_s)

    def odds(self, scenario: Scenario | None, notes: tuple[str, ...] = ()) -> Odds:
        """Give the odds of all that has been counted."""
        endings = pd.DataFrame({"ending": list(ENDINGS), **self._endings.columns()})
        moves = pd.DataFrame(map(astuple, self._setting.stretches), columns=["start_m", "end_m", "place"])
        moves = moves.assign(**self._moves.columns())
        times = {
            pace: [spread.quantile_s(share) for spread in self._passing_s] for pace, share in PACES.items()
        }
        return Odds(
            scenario=scenario,
            seed=self._seed,
            runs=self._placings.runs,
            riders=self._placings.riders(**self._answers.rider_columns()),
            overall=self._answers.overall(),
            rival=self._answers.rival,
            head_to_heads=self._answers.head_to_heads(),
            teams=self._placings.teams(),
            endings=endings[:0] if self._setting.time_trial else endings,
            decisive_moves=moves[moves["probability"] > 0].reset_index(drop=True),
            winning_times=pd.DataFrame(sorted(self._winner_s.counts.items()), columns=["time_s", "runs"]),
            timetable=pd.DataFrame(self._places, columns=["distance_m", "place"]).assign(**times),
            winner_time_s={pace[:-2]: self._winner_s.quantile_s(share) for pace, share in PACES.items()},
            notes=(*notes, *self._answers.notes),
            setting=self._setting,
        )


class _Count:
    """How often each of some things happened, and the first seed with which it did."""

    def __init__(self) -> None:
        self._chance = Mean()
        self._seeds: Any = _NO_SEED

    def add(self, happened: NDArray[np.bool_], seeds: NDArray[np.int64]) -> None:
        self._chance.add(happened)
        self._seeds = np.minimum(self._seeds, np.where(happened, seeds[:, np.newaxis], _NO_SEED).min(axis=0))

    def seeds(self) -> Any:
        return pd.arrays.IntegerArray(self._seeds, self._seeds == _NO_SEED)

    def columns(self) -> dict[str, Any]:
        chances = {name.lstrip("_"): column for name, column in self._chance.columns("").items()}
        return chances | {"seed": self.seeds()}

"""Where a rider should attack: every place on the same seeds, and then the best again on fresh ones."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Unpack

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from peloton.analysis.checkpoints import Place, launch_places, name_of_place
from peloton.analysis.compare import Paired
from peloton.analysis.intervals import ALPHA, Mean, Means
from peloton.analysis.odds import PLACINGS, placing_flags
from peloton.analysis.runs.identity import Identity
from peloton.analysis.runs.job import Records
from peloton.analysis.runs.runner import MOST_RUNS, Runner, Workers, open_runner, require_runs
from peloton.base.errors import InputError, require_range
from peloton.base.text import percent, signed_clock
from peloton.engine.enums import Status
from peloton.engine.random import Stream, normals
from peloton.race.orders.order import Order
from peloton.race.overall import chief_rival, time_won_s
from peloton.race.race import Race
from peloton.race.riders.field import Field
from peloton.race.riders.rider import Rider, require_choice
from peloton.race.scenario import Scenario

CONFIRMING_RUNS = 4  # times those of the search
NO_ORDER = "no order"

_MOST_PLACES = 100
_FORK_BEFORE_M = 3500.0  # an order to attack changes nothing this far before its place
_FASTEST_MPS = 35.0
_NEAR_M = 210.0  # to the place of a fork
_STRIDE_S = 60.0
_DOUBT_SEEDS = 1 << 41
_GOALS = {
    "win": "wins",
    "podium": "makes the podium",
    "top_ten": "makes the top ten",
    "lead": "leads overall",
    "time": "has a mean gain of",
}


@dataclass(frozen=True, eq=False)
class AttackPlan:
    """Where a rider should attack, as `attack` found it.

    Attributes:
        scenario, rider, goal, runs: What was asked.
        rival: The rider on whom time is counted, if the goal is `time` or the `lead`.
        places: The search, best first: a row for each place, and one for giving no order. The columns are
            `place` (its name), `distance_m`, `to_go_m`, `mean_rank`, and the chances of the `win`, `podium`
            and `top_ten` as in `Odds.riders`. With a rival it has the mean `time_won_s`, and with standings
            too the chance of the `lead`. The best of many noisy rows looks better than it is.
        confirmation: The best place, the second best and no order, raced again on fresh seeds. It also has
            `gain`, what the best place adds to that row's chance of the goal or to its seconds, with its 95%
            interval from `gain_low` to `gain_high`; and `noise`, true if luck could explain the gain.
        confirmed: Whether the best place beats giving no order by more than noise.
        verdict: All of this in a sentence or two.
    """

    scenario: Scenario
    rider: Rider
    goal: str
    runs: int
    places: pd.DataFrame
    confirmation: pd.DataFrame
    confirmed: bool
    verdict: str
    rival: Rider | None


@dataclass(frozen=True)
class AttackRuns:
    """The job of `attack`. A run gives the rider's result for each place along the road, and with no order.

    With a `rival`, each race goes on until everybody is home, for the time won and the standings.
    """

    scenario: Scenario
    seed: int
    rider: int
    places: tuple[Place, ...]
    uncertainty_frac: float
    rival: int | None = None

    @cached_property
    def dtype(self) -> np.dtype[np.void]:
        """The record of one run."""
        names = ["rank"] if self.rival is None else ["rank", "time_won_s", "overall_rank"]
        return np.dtype([(name, "<f4", (len(self.places) + 1,)) for name in names])

    def __call__(self, run: int) -> Records:
        """Race one seed: the road up to each place is raced once, and the race is forked there."""
        race, results = Race(self.scenario_of(run), seed=self.seed + run, story=False), []
        for place in self.places:
            while self._is_racing(race) and (short_m := self._short_m(race, place)) > _NEAR_M:
                race.advance(race.time_s + short_m / _FASTEST_MPS)
            twin = race.fork()
            twin.give(Order(self.scenario.field.riders[self.rider].bib, "attack", at_m=place.distance_m))
            results.append(self._result(twin))
        return np.array([tuple(zip(*results, self._result(race), strict=True))], self.dtype)

    def scenario_of(self, run: int) -> Scenario:
        """Give the scenario of one run, with the strength that the rivals turn out to have."""
        field, legs = self.scenario.field, self.scenario.legs
        own, bibs = field.riders[self.rider], field.columns["bib"]
        ours = (field.columns["team"] == own.team) if own.team else bibs == own.bib
        doubt = self.uncertainty_frac * normals(_DOUBT_SEEDS + self.seed + run, bibs, Stream.FORM) * ~ours
        given = np.array([legs.get(bib, 1.0) for bib in bibs.tolist()])
        factors = np.clip(given * (1 + doubt), 0.5, 1.5)
        return self.scenario.changed(legs=dict(zip(bibs.tolist(), factors.tolist(), strict=True)))

    def _short_m(self, race: Race, place: Place) -> float:
        return float(place.distance_m - _FORK_BEFORE_M - race.state.riders["distance_m"][self.rider])

    def _is_racing(self, race: Race) -> bool:
        return race.state.riders["status"][self.rider] in (Status.WAITING, Status.RACING)

    def _result(self, race: Race) -> tuple[float, ...]:
        if self.rival is None:
            return (self._rank(race),)
        sheet = race.classify()
        own = {name: column[np.argsort(sheet["rider"])] for name, column in sheet.items()}
        won_s = time_won_s(own["rank"], own["time_s"], own.get("bonus_s", 0.0), self.rival)[self.rider]
        overall_rank = own["overall_rank"][self.rider] if self.scenario.standings else np.nan
        return own["rank"][self.rider], won_s, overall_rank

    def _rank(self, race: Race) -> float:
        while self._is_racing(race):
            race.advance(race.time_s + _STRIDE_S)
        finish_s = race.state.riders["finish_s"]
        return float((finish_s <= finish_s[self.rider]).sum()) or np.nan


def attack(
    scenario: Scenario,
    *,
    rider: str | int,
    runs: int,
    seed: int = 1,
    at_m: Iterable[float] | None = None,
    goal: str = "win",
    rival: str | int | None = None,
    uncertainty_frac: float = 0.03,
    **workers: Unpack[Workers],
) -> AttackPlan:
    """Find the best place for a rider to attack, and check it on fresh seeds.

    Args:
        scenario: A road race.
        rider: His name, a part of it, or his bib. Unless his role spares him from work, he is made a leader.
        runs: Races for each place. The best two then get four times as many.
        seed: That of the first race.
        at_m: The places to try. By default they are on the last climbs and cobbles, and near the finish.
        goal: What he rides for: `win`, `podium`, `top_ten`, `time` on a rival, or the overall `lead`.
        rival: On whom time is counted; by default the best placed rider of another team.
        uncertainty_frac: How far each rival's power may be from the start list, as a standard deviation.
            It is drawn anew for each race, on top of the day's form.
        **workers: `jobs`, `scheduler` and `progress`, as for `batch`.
    """
    require_runs(runs, seed)
    require_range("the number of runs", runs, 1, MOST_RUNS // CONFIRMING_RUNS)
    require_range("the uncertainty", 100 * uncertainty_frac, 0, 15, "%")
    require_choice("goal", goal, tuple(_GOALS))
    if goal == "lead" and not scenario.standings:
        raise InputError("to ride for the lead takes the overall standings; give them with --standings")
    if scenario.time_trial:
        raise InputError("nobody attacks in a time trial; `peloton pace` plans one")
    found = scenario.field.find_rider(rider)
    index = scenario.field.riders.index(found)
    if found.role in (None, "helper"):
        riders = [replace(one, role="leader") if one is found else one for one in scenario.field.riders]
        scenario = scenario.changed(field=Field(tuple(riders)))
    against = None if rival is None else scenario.field.riders.index(scenario.field.find_rider(rival))
    if against is None and goal not in PLACINGS:
        against = chief_rival(scenario, index)
    if against == index:
        raise InputError(f"{found.name} needs a rival other than himself")
    search = AttackRuns(scenario, seed, index, _places(scenario, at_m), uncertainty_frac, against)
    identity = Identity.of(("attack", search, runs, goal), seed)
    with open_runner(identity, (1 + CONFIRMING_RUNS) * runs, **workers) as runner:
        places = _chances(search, runner.race(search, range(runs)))
        by = [goal_columns(one)[0] for one in dict.fromkeys([goal, *["time"] * (goal == "lead"), *PLACINGS])]
        places = places.sort_values([*by, "mean_rank"], ascending=[False] * len(by) + [True], kind="stable")
        finalists = [at for at in places.index if at < len(search.places)][:2]
        confirmation = _confirm(runner, replace(search, seed=seed + runs), finalists, goal, runs)
    confirmed = bool(confirmation["gain"].iloc[-1] > 0 and not confirmation["noise"].iloc[-1])
    other = None if against is None else scenario.field.riders[against]
    verdict = _verdict(found, other, goal, confirmation, CONFIRMING_RUNS * runs)
    places = places.reset_index(drop=True)
    return AttackPlan(scenario, found, goal, runs, places, confirmation, confirmed, verdict, other)


def _confirm(runner: Runner, search: AttackRuns, finalists: list[int], goal: str, runs: int) -> pd.DataFrame:
    """Race the finalists again, which are indices into the search's places, best first."""
    job = replace(search, places=tuple(search.places[at] for at in sorted(finalists)))
    best_first = [*np.argsort(np.argsort(finalists)).tolist(), len(finalists)]
    parts, gains = list(runner.race(job, range(CONFIRMING_RUNS * runs))), Paired()
    for records in parts:
        reached = _outcomes(job, records)[_measure(goal)]
        gains.add(reached, np.broadcast_to(reached[:, best_first[:1]], reached.shape))
    gain = gains.columns()
    rows = _chances(job, parts).assign(gain=gain["difference"], gain_low=gain["low"], gain_high=gain["high"])
    rows = rows.assign(noise=gain["p"] >= ALPHA).iloc[best_first].reset_index(drop=True)
    rows.loc[0, ["gain", "gain_low", "gain_high"]] = np.nan
    return rows


def _measure(goal: str) -> str:
    return "time_won_s" if goal == "time" else goal


def goal_columns(goal: str) -> tuple[str, str, str]:
    """Name the column of a plan's tables that measures a goal, and the two ends of its interval."""
    stem = _measure(goal)
    return stem if goal == "time" else f"{stem}_probability", f"{stem}_low", f"{stem}_high"


def _outcomes(job: AttackRuns, records: Records) -> dict[str, NDArray[Any]]:
    """In each run and from each place: whether he reached each goal, and the seconds that he won."""
    outcomes: dict[str, NDArray[Any]] = {**placing_flags(records["rank"])}
    if job.rival is not None:
        outcomes["time_won_s"] = records["time_won_s"]
        outcomes |= {"lead": records["overall_rank"] == 1} if job.scenario.standings else {}
    return outcomes


def _places(scenario: Scenario, at_m: Iterable[float] | None) -> tuple[Place, ...]:
    course, from_m = scenario.course, scenario.from_m
    if at_m is None:
        return tuple(launch_places(course, from_m))
    distances_m = sorted(set(at_m))
    require_range("the number of places", len(distances_m), 1, _MOST_PLACES)
    first_km, last_km = round(from_m / 1000, 1), round(course.distance_m / 1000 - 0.2, 1)
    for distance_m in distances_m:
        require_range("a place to attack", distance_m / 1000, first_km, last_km, "km")
    return tuple(Place(float(distance_m), name_of_place(course, distance_m)) for distance_m in distances_m)


def _chances(job: AttackRuns, parts: Iterable[Records]) -> pd.DataFrame:
    means, rank = Means(), Mean()
    for records in parts:
        means.add(_outcomes(job, records))
        rank.add(np.nan_to_num(records["rank"], nan=len(job.scenario.field.riders)))
    distance_m = np.array([*(place.distance_m for place in job.places), np.nan])
    columns = {
        "place": [*(place.name for place in job.places), NO_ORDER],
        "distance_m": distance_m,
        "to_go_m": job.scenario.course.distance_m - distance_m,
    }
    return pd.DataFrame(columns | means.columns() | {"mean_rank": rank.estimate().mean})


def _verdict(rider: Rider, rival: Rider | None, goal: str, confirmation: pd.DataFrame, runs: int) -> str:
    best, *seconds, unordered = confirmation.itertuples()
    written = signed_clock if goal == "time" else percent
    with_it, without = (written(getattr(row, goal_columns(goal)[0])) for row in (best, unordered))
    with_it = f"{with_it} on {rival.name}" if rival and goal == "time" else f"in {with_it}"
    where = f"km {best.distance_m / 1000:.1f} ({best.place})"
    figures = f"in {runs} fresh races {rider.name} {_GOALS[goal]} {with_it}, against {without} with no order"
    if unordered.noise:
        return f"No attack is shown to help. The search favoured {where}, but {figures}, which is noise."
    if unordered.gain < 0:
        return f"Give no order to attack. The search favoured {where}, but {figures}."
    verdict = f"Attack at {where}: {figures}."
    for second in seconds:
        other = f"km {second.distance_m / 1000:.1f} ({second.place})"
        if second.noise:
            verdict += f" It cannot be told apart from {other}."
        else:
            verdict += f" It also beats {other}." if second.gain > 0 else f" But {other} did better still."
    return verdict

"""Two scenarios on the same seeds. Each pair shares its weather, form and luck, so less of it is noise."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, Unpack

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from peloton.analysis.effects import effect_on
from peloton.analysis.intervals import ALPHA, Mean, holm_significant
from peloton.analysis.odds import best_of_teams, placing_flags
from peloton.analysis.runs.identity import Identity
from peloton.analysis.runs.job import Records
from peloton.analysis.runs.runner import Workers, open_runner, require_runs
from peloton.analysis.stage_runs import StageRuns, in_field_order, race_measures, rider_measures
from peloton.base.errors import InputError
from peloton.race.overall import chief_rival
from peloton.race.scenario import Scenario
from peloton.race.setup.roles import choose_roles

_MOST_CHANGED = 16  # riders; a change to more is a change to the field


@dataclass(frozen=True, eq=False)
class Comparison:
    """What differs between two scenarios, as `compare` found it.

    Attributes:
        runs: The number of pairs of races.
        race: A row for the `winner_time_s`, and one for each ending of `Odds.endings`.
        riders: For each `bib`, `name` and `team`, rows for the `win`, `podium`, `top_ten`, `rank`, `gap_s`
            and making the `break`; with standings, the `lead` and the `overall_rank`; and the `time_won_s`
            on a `rival`.
        teams: For each `team`, rows for the `win`, `podium` and `top_ten`.
        verdict: Whether anything differs, in a sentence or two.
        effects: For each rider whom the change is about, his `bib` and `name`, its `effect` on him (`helps`,
            `hurts`, `mixed` or `unclear`), and a `text` that says why.
        rival: The name of the rider on whom time is counted.

    Each row names its `measure`, and has its means `a` and `b` and their `difference`, with a 95% interval
    from `low` to `high`. `noise` is true if luck could explain the difference, allowing for the number of
    figures looked at. Rows in `focus` are those of the race, and of riders who were asked about or changed;
    they are judged apart from the rest, and so need less to count.
    """

    runs: int
    race: pd.DataFrame
    riders: pd.DataFrame
    teams: pd.DataFrame
    verdict: str
    effects: pd.DataFrame
    rival: str | None

    @property
    def noise(self) -> bool:
        """Whether no difference at all stands out."""
        return all(table["noise"].all() for table in (self.race, self.riders, self.teams))


class Paired:
    """Running means of one measure in A, in B, and of its change. Yes-or-no measures become chances."""

    def __init__(self) -> None:
        self._a, self._b, self._change, self._chance = Mean(), Mean(), Mean(), False

    def add(self, a: NDArray[Any], b: NDArray[Any]) -> None:
        """Add some pairs of races, with a row for each."""
        self._chance, change = a.dtype == bool, b.astype(float) - a
        for mean, values in ((self._a, a), (self._b, b), (self._change, change)):
            mean.add(np.where(np.isnan(change), np.nan, values))

    def columns(self) -> dict[str, Any]:
        """Give both means, and their difference with its interval and p-value."""
        change = self._change.change_in_chance() if self._chance else self._change.estimate()
        means = {"a": self._a.estimate().mean, "b": self._b.estimate().mean, "difference": change.mean}
        return means | {"low": change.low, "high": change.high, "p": change.p_value}


def compare(
    a: Scenario,
    b: Scenario,
    *,
    runs: int,
    seed: int = 1,
    riders: Iterable[str | int] = (),
    rival: str | int | None = None,
    **workers: Unpack[Workers],
) -> Comparison:
    """Race two scenarios on the same seeds, and say what differs by more than luck.

    Args:
        a, b: The scenarios. Their riders are matched by name.
        runs: How many races of each.
        seed: That of the first pair.
        riders: The names or bibs of those who are of most interest. By default they are those who were
            changed, or for a helper's orders the leader whom he rides for.
        rival: The rider on whom time is counted. With standings it is by default the best placed of another
            team than theirs.
        **workers: `jobs`, `scheduler` and `progress`, as for `batch`.
    """
    require_runs(runs, seed)
    asked = {b.field.find_rider(who).bib for who in ([riders] if isinstance(riders, str | int) else riders)}
    in_a, in_b = _same_riders(a, b)
    changed = np.array(
        [_part(a, at_a) != _part(b, at_b) for at_a, at_b in zip(in_a, in_b, strict=True)], bool
    )
    changed &= changed.sum() <= _MOST_CHANGED
    subjects = [at for at in in_b if b.field.riders[at].bib in asked]
    subjects = subjects or _subjects(a, b, dict(compress(zip(in_b, in_a, strict=True), changed)))
    subjects = [at for at in subjects if at in in_b]
    against = _rival(a, b, in_b, subjects, rival)
    teams = sorted({rider.team for rider in a.field.riders} & {rider.team for rider in b.field.riders} - {""})
    pairs: dict[str, dict[str, Paired]] = defaultdict(lambda: defaultdict(Paired))
    same = True
    with open_runner(Identity.of(("compare", a, b), seed), 2 * runs, **workers) as runner:
        raced = [runner.race(StageRuns(scenario, seed), range(runs)) for scenario in (a, b)]
        for of_a, of_b in zip(*raced, strict=True):
            ours, theirs = _measures(a, of_a, in_a, teams, against), _measures(b, of_b, in_b, teams, against)
            for key in (key for key in ours if key in theirs):
                pairs[key[0]][key[1]].add(ours[key], theirs[key])
                same &= np.array_equal(ours[key], theirs[key], equal_nan=True)

    who = pd.DataFrame({name: b.field.columns[name][in_b] for name in ("bib", "name", "team")})
    who["focus"] = np.isin(in_b, subjects) | changed
    redirected = [team for team in teams if a.directors.get(team) != b.directors.get(team)]
    focused = np.isin(teams, [*who["team"][who["focus"]], *redirected])
    tables = {
        "race": _table(pd.DataFrame({"focus": [True]}), pairs["race"]),
        "riders": _table(who, pairs["riders"]),
        "teams": _table(pd.DataFrame({"team": teams, "focus": focused}), pairs["teams"]),
    }
    _mark_noise(tables, [b.field.riders[at].bib for at in subjects])
    name, by_bib = None if against is None else str(who["name"][against]), tables["riders"].groupby("bib")
    effects = pd.DataFrame(
        [
            (one.bib, one.name, *effect_on(by_bib.get_group(one.bib), name))
            for one in map(b.field.riders.__getitem__, subjects)
        ],
        columns=["bib", "name", "effect", "text"],
    )
    return Comparison(runs, **tables, verdict=_verdict(tables, runs, same), effects=effects, rival=name)


def _subjects(a: Scenario, b: Scenario, changed: dict[int, int]) -> list[int]:
    """Whom the change is about, as indices into B. `changed` has the index in A for each who differs in B.

    A team's orders are about its leader, and also about a rider who alone has any and is no helper.
    """
    roles, subjects = choose_roles(b), []
    in_team = Counter(roles.team[at_b] for at_b in changed)
    for at_b, at_a in changed.items():
        rider, was, team = b.field.riders[at_b], a.field.riders[at_a], roles.team[at_b]
        if replace(was, role=rider.role) != rider or a.legs.get(was.bib) != b.legs.get(rider.bib):
            subjects.append(at_b)
        else:
            subjects.append(int(roles.leaders[team]))
            if in_team[team] == 1 and roles.names[at_b] != "helper":
                subjects.append(at_b)
    for leader in roles.leaders.tolist():
        name = b.field.riders[leader].team
        subjects += [leader] * (a.directors.get(name) != b.directors.get(name))
    return sorted(set(subjects), key=lambda at: (at not in roles.leaders, at))


def _rival(
    a: Scenario, b: Scenario, in_b: list[int], subjects: list[int], named: str | int | None
) -> int | None:
    """His place among the riders whom both scenarios have."""
    if named is not None:
        rival = b.field.find_rider(named)
        if (index := b.field.riders.index(rival)) not in in_b:
            raise InputError(f"the rival must start in both, and {rival.name} is not in A")
    elif a.standings and b.standings:
        index = chief_rival(b, subjects[0]) if subjects else choose_roles(b).race_leader
    else:
        return None
    return in_b.index(index) if index in in_b else None


def _same_riders(a: Scenario, b: Scenario) -> tuple[list[int], list[int]]:
    """Indices into each field. Namesakes are paired in their order."""

    def keyed(scenario: Scenario) -> dict[tuple[str, int], int]:
        seen, keys = Counter[str](), {}
        for index, rider in enumerate(scenario.field.riders):
            seen[rider.name] += 1
            keys[rider.name, seen[rider.name]] = index
        return keys

    ours, theirs = keyed(a), keyed(b)
    both = [key for key in theirs if key in ours]
    return [ours[key] for key in both], [theirs[key] for key in both]


def _part(scenario: Scenario, index: int) -> object:
    """All that a scenario says of one rider."""
    rider = scenario.field.riders[index]
    orders = [order for order in scenario.orders if order.bib == rider.bib]
    groups = scenario.situation.groups if scenario.situation else ()
    leads_s = [group.lead_s for group in groups if rider.bib in group.bibs]
    return rider, orders, leads_s, scenario.legs.get(rider.bib), scenario.standings.get(rider.bib)


def _measures(
    scenario: Scenario, records: Records, riders: list[int], teams: list[str], rival: int | None
) -> dict[tuple[str, str], NDArray[Any]]:
    """By table and name, with a row for each run. `rival` is a place in `riders`."""
    names, best = best_of_teams(scenario.field.columns["team"], in_field_order(records, "rank"))
    tables = {
        "race": (race_measures(scenario, records), np.newaxis),
        "riders": (rider_measures(scenario, records, None if rival is None else riders[rival]), riders),
        "teams": (placing_flags(best), np.isin(names, teams)),
    }
    return {
        (table, name): values[:, columns]
        for table, (measures, columns) in tables.items()
        for name, values in measures.items()
    }


def _table(who: pd.DataFrame, pairs: dict[str, Paired]) -> pd.DataFrame:
    """A row for each measure of each row of `who`."""
    parts = [who.assign(measure=measure, **pair.columns()) for measure, pair in pairs.items()]
    return pd.concat(parts).sort_index(kind="stable", ignore_index=True)


def _mark_noise(tables: dict[str, pd.DataFrame], subjects: list[int]) -> None:
    """The race, the subjects, others in focus and the rest share the risk of one false alarm equally."""
    p_values = np.concatenate([table.pop("p") for table in tables.values()])
    of_riders = tables["riders"]["focus"] * (1 + tables["riders"]["bib"].isin(subjects))
    family = np.concatenate([np.full(len(tables["race"]), 3), of_riders, tables["teams"]["focus"]])
    real, families = np.zeros(len(family), bool), np.unique(family)
    for one in families:
        real[family == one] = holm_significant(p_values[family == one], ALPHA / len(families))
    for table in tables.values():
        table["noise"], real = ~real[: len(table)], real[len(table) :]


def _verdict(tables: dict[str, pd.DataFrame], runs: int, same: bool) -> str:
    if same:
        return f"There is no difference: all {runs} races end the same in A and in B."
    real = sum(int((~table["noise"]).sum()) for table in tables.values())
    if real:
        figures = "1 figure differs" if real == 1 else f"{real} figures differ"
        return f"B is not the same race as A: {figures} by more than noise in {runs} pairs of races."
    verdict = f"The difference is noise: nothing stands out in {runs} pairs of races."
    wins = tables["riders"].query("measure == 'win'")
    if len(wins := wins[wins["focus"]] if wins["focus"].any() else wins):
        most = 100 * wins[["low", "high"]].abs().to_numpy().max()
        verdict += f" A change of up to {most:.0f} points in a chance of winning would take more runs to see."
    return verdict

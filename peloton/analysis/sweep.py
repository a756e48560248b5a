"""One or two settings varied over a grid, with the same seeds at every point."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Any, Unpack

import pandas as pd

from peloton.analysis.intervals import Means
from peloton.analysis.runs.identity import Identity
from peloton.analysis.runs.job import Records
from peloton.analysis.runs.runner import Workers, open_runner, require_runs
from peloton.analysis.stage_runs import StageRuns, race_measures, rider_measures
from peloton.base.errors import InputError, require_range
from peloton.race.riders.field import Field
from peloton.race.riders.rerated import RATINGS, rerated
from peloton.race.riders.rider import Rider
from peloton.race.scenario import Scenario

MOST_POINTS = 1000

_OF_THE_WEATHER = {
    "wind_mps": "wind (m/s)",
    "wind_from_deg": "wind from (°)",
    "temperature_c": "temperature (°C)",
    "rain": "chance of rain",
}
_OF_THE_RACE = _OF_THE_WEATHER | {"lead_s": "lead of the first group (s)"}
_OF_A_RIDER = {
    "mass_kg": "mass (kg)",
    "cp_w": "CP (W)",
    "w_prime_j": "W′ (J)",
    "peak_w": "peak power (W)",
    "cda_m2": "CdA (m²)",
    **{key: f"{key.replace('_', ' ')} rating" for key in RATINGS},
}


@dataclass(frozen=True)
class Variable:
    """A setting that a sweep varies: one of the race's, or one of a rider's."""

    key: str
    rider: Rider | None

    @classmethod
    def named(cls, name: str, field: Field) -> "Variable":
        """Read a name such as `wind_mps` or `Morgassi.mass_kg`. The unit may be left off."""
        who, _, written = name.strip().rpartition(".")
        written, keys = written.lower().replace("-", "_"), _OF_A_RIDER if who else _OF_THE_RACE
        for key in keys:
            if written == key or (key not in RATINGS and written == key.rpartition("_")[0] != ""):
                return cls(key, field.find_rider(who) if who else None)
        known = ", ".join([*_OF_THE_RACE, *(f"RIDER.{key}" for key in _OF_A_RIDER)])
        raise InputError(f"{name!r:.60} is not a setting that can be varied; they are {known}")

    @property
    def column(self) -> str:
        """Its name in the sweep's table."""
        return f"{self.rider.name}.{self.key}" if self.rider else self.key

    @property
    def label(self) -> str:
        """Its name for people, with the unit."""
        return f"{self.rider.name}: {_OF_A_RIDER[self.key]}" if self.rider else _OF_THE_RACE[self.key]

    def put(self, scenario: Scenario, value: float) -> Scenario:
        """Give the scenario with this setting at `value`."""
        change: dict[str, Any] = {self.key: value}
        if self.rider:
            field, was = scenario.field, scenario.field.find_rider(self.rider.bib)
            rider = rerated(was, field, self.key, value) if self.key in RATINGS else replace(was, **change)
            return scenario.changed(field=Field(tuple(rider if one is was else one for one in field.riders)))
        if self.key in _OF_THE_WEATHER:
            return scenario.changed(weather=replace(scenario.weather, **change))
        if not (scenario.situation and scenario.situation.groups):
            raise InputError("lead_s can be varied only in a scenario whose [situation] has a group")
        require_range("lead_s", value, 0, 7200, "s")
        first, *others = sorted(scenario.situation.groups, key=lambda group: -group.lead_s)
        return scenario.changed(
            situation=replace(scenario.situation, groups=(replace(first, **change), *others))
        )


def followed_rider(field: Field, settings: list[Variable], rider: str | int | None) -> Rider | None:
    """Find the rider who was asked for, or else the first who is varied."""
    varied = (setting.rider for setting in settings if setting.rider)
    return next(varied, None) if rider is None else field.find_rider(rider)


def sweep(
    scenario: Scenario,
    vary: Mapping[str, Iterable[float]],
    *,
    runs: int,
    seed: int = 1,
    rider: str | int | None = None,
    **workers: Unpack[Workers],
) -> pd.DataFrame:
    """Race a scenario over a grid of one or two settings, with the same seeds at every point.

    Args:
        scenario: What to race.
        vary: The values of each setting, as in `{"wind_mps": [0, 4, 8], "Morgassi.mass_kg": [64, 68]}`. The
            race has `wind_mps`, `wind_from_deg`, `temperature_c`, `rain` and `lead_s`; a rider has
            `mass_kg`, `cp_w`, `w_prime_j`, `peak_w` and `cda_m2`, and the ratings `climbing`, `sprinting`,
            `time_trial`, `punch`, `cobbles` and `positioning`.
        runs: Races at each point.
        seed: That of the first race at each point.
        rider: The name or bib of a rider to follow; by default the one who is varied.
        **workers: `jobs`, `scheduler` and `progress`, as for `batch`.

    Returns:
        A row for each point: its settings, `runs`, the mean `winner_time_s`, and a `..._probability` for
        each ending of `Odds.endings`. A followed rider adds his mean `rank` and `gap_s`, and his chances of
        the `win`, `podium`, `top_ten` and `break`; with standings, also that of the `lead`, and his
        `overall_rank`. Each figure has a 95% interval in `..._low` and `..._high`.
    """
    require_runs(runs, seed)
    settings = [Variable.named(name, scenario.field) for name in vary]
    if not 1 <= len(set(settings)) == len(settings) <= 2:
        raise InputError("a sweep varies one setting, or two different ones")
    values = [dict.fromkeys(map(float, islice(values, MOST_POINTS + 1))) for values in vary.values()]
    points = list(islice(product(*values), MOST_POINTS + 1))
    require_range("the number of points in a sweep", len(points), 1, MOST_POINTS)
    followed = followed_rider(scenario.field, settings, rider)
    index = scenario.field.riders.index(followed) if followed else None

    def at(point: tuple[float, ...]) -> Scenario:
        changed = scenario
        for setting, value in zip(settings, point, strict=True):
            changed = setting.put(changed, value)
        return changed

    for point in points:  # refuse a bad value before any race
        at(point)
    identity = Identity.of(("sweep", scenario, settings, points), seed)
    with open_runner(identity, runs * len(points), **workers) as runner:
        rows = [
            dict(zip((setting.column for setting in settings), point, strict=True))
            | _summary(runner.race(StageRuns(at(point), seed), range(runs)), runs, index, scenario)
            for point in points
        ]
    return pd.DataFrame(rows)


def _summary(parts: Iterator[Records], runs: int, rider: int | None, scenario: Scenario) -> dict[str, float]:
    means = Means()
    for records in parts:
        means.add(race_measures(scenario, records))
        if rider is not None:
            means.add({name: values[:, rider] for name, values in rider_measures(scenario, records).items()})
    # No measure is below 0, though Student's interval may reach there.
    return {"runs": runs} | {name: max(float(value), 0.0) for name, value in means.columns().items()}

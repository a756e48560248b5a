"""Run a race, and keep it as a `Recording`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.engine.enums import Reason, Task
from peloton.engine.records import table
from peloton.engine.state import Sample
from peloton.physics.air import LAPSE_CPM
from peloton.race.race import Race
from peloton.race.recorded.look_log import LookLog
from peloton.race.recorded.recording import CHANNELS, MOST_CELLS, Event, Placing, Recording, Starter
from peloton.race.scenario import Scenario
from peloton.race.setup.roles import choose_roles

_BLOCK_CELLS = 1 << 15  # the engine's samples are packed while they are still in the processor's cache

_Channels = dict[str, NDArray[Any]]


def record_race(race: Race, earlier: Recording | None = None) -> Recording:
    """Race to the end. For a race that is under way, `earlier` supplies the steps that it has behind it."""
    riders = len(race.scenario.field.riders)
    block_s = max(_BLOCK_CELLS // riders, 8)
    race.state = race.state._replace(samples=table(Sample, (block_s + 1) * riders))
    times_s: list[Floats] = []
    blocks: list[_Channels] = []
    if earlier is not None:
        kept = int(earlier.time_s.searchsorted(race.time_s, side="right"))
        times_s.append(earlier.time_s[:kept])
        blocks.append({name: channel[:kept] for name, channel in earlier.channels.items()})
    cells = riders * sum(map(len, times_s))
    looks = LookLog(race, earlier)
    while not race.over:
        looks.advance(race.time_s + block_s)
        if len(samples := race.take_samples()):
            time_s, block = _pack(samples, race.state.riders["w_prime_j"])
            times_s.append(time_s)
            blocks.append(block)
            cells += riders * len(time_s)
        if cells > MOST_CELLS:
            raise InputError(
                f"this race is too large to record: its riders times its seconds pass "
                f"{MOST_CELLS / 1e6:.0f} million; race fewer riders or only the last km"
            )
    channels = {name: np.concatenate([block[name] for block in blocks]) for name in CHANNELS}
    distance_m = channels["distance_m"]
    np.maximum.accumulate(distance_m, out=distance_m)  # he stays where he left the road
    return _described(race, np.concatenate(times_s), channels, looks, earlier)


def _pack(samples: NDArray[np.void], w_prime_j: Floats) -> tuple[Floats, _Channels]:
    """The steps that these samples hold, and a block of each channel."""
    opens = np.append(True, np.diff(samples["time_s"]) > 0)
    time_s, rider = samples["time_s"][opens], samples["rider"]
    cell = (np.cumsum(opens) - 1) * len(w_prime_j) + rider
    derived = {
        "w_balance_frac": np.clip(samples["w_balance_j"] / w_prime_j[rider], 0, 1),
        "group": samples["group"] + 1,
        "why": samples["reason"],
    }
    block = {}
    for name, (unit, dtype) in CHANNELS.items():
        values = derived[name] if name in derived else samples[name]
        absent = -(2**24) if name == "distance_m" else 0
        block[name] = np.full((len(time_s), len(w_prime_j)), absent, dtype)
        block[name].ravel()[cell] = values if unit == 1 else np.rint(values * (1 / unit)).astype(dtype)
    return time_s, block


def _described(
    race: Race, time_s: Floats, channels: _Channels, looks: LookLog, earlier: Recording | None
) -> Recording:
    result, scenario = race.run(), race.scenario
    sheet = result.results[["bib", "rank", "status", "time_s", "gap_s"]]
    return Recording(
        course=scenario.course,
        seed=race.seed,
        time_trial=scenario.time_trial,
        riders=_starters(race) if earlier is None else earlier.riders,
        events=tuple(
            Event(row.time_s, row.distance_m, row.kind, tuple(map(int, row.bibs)), row.text, row.headline)
            for row in result.events.itertuples()
        ),
        sheet=tuple(
            Placing(**row) for row in sheet.astype(object).where(sheet.notna(), None).to_dict("records")
        ),
        tasks=tuple(task.name.lower() for task in Task),
        reasons=tuple(reason.name.lower() for reason in Reason),
        time_s=time_s,
        channels=channels,
        bunch=looks.bunch(time_s),
        weather=_weather(race),
        convoy=looks.convoy(),
    )


def _weather(race: Race) -> dict[str, Floats]:
    grid, to_go_s = race.scenario.course.grid, race.scenario.terrain.to_go_s
    wind_mps, from_deg, start_c, rain = race.weather.along((to_go_s[0] - to_go_s)[1:])
    north_east_mps = -wind_mps * np.exp(1j * np.radians(from_deg))
    return {
        "wind_east_mps": north_east_mps.imag,
        "wind_north_mps": north_east_mps.real,
        "temperature_c": start_c - LAPSE_CPM * (grid.height_m - grid.height_m[0]),
        "rain": rain.astype(float),
    }


def _starters(race: Race) -> tuple[Starter, ...]:
    """The riders as they stood on the start line, before the day cost some of them their standing."""
    lined_up = Race(race.scenario, seed=race.seed).state.riders
    leader = np.isin(np.arange(len(lined_up)), race.model.teams["leader"])
    columns = (lined_up["start_s"], lined_up["contender"], lined_up["captain"], leader)
    deficits_s = lined_up["deficit_s"].tolist() if race.scenario.standings else [None] * len(lined_up)
    plans = zip(*(column.tolist() for column in columns), deficits_s, _jerseys(race.scenario), strict=True)
    return tuple(
        Starter(rider.bib, rider.name, rider.team, rider.type, float(rider.mass_kg), float(rider.cp_w), *plan)
        for rider, plan in zip(race.scenario.field.riders, plans, strict=True)
    )


def _jerseys(scenario: Scenario) -> list[str]:
    """A rider who leads both standings wears the overall jersey, and the next on points wears the other."""
    riders = scenario.field.riders
    led = bool(scenario.standings) or (not scenario.is_one_day and scenario.stage_and_stages[0] > 1)
    first = riders[choose_roles(scenario).race_leader].bib if led else None
    points = {bib: total for bib, total in scenario.points.items() if bib != first and total > 0}
    wearers = {first: "overall", max(points, key=points.__getitem__, default=None): "points"}
    return [wearers.get(rider.bib, "") for rider in riders]

"""One race, which can be run to the end, stopped, given orders and forked."""

import copy
import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from peloton.base.errors import InputError, require_range
from peloton.course.laps import circuit_of
from peloton.engine import step
from peloton.engine.enums import EventKind, Pause
from peloton.engine.records import table
from peloton.engine.state import Sample, Sighting
from peloton.race.conditions.weather import Conditions, draw_conditions, season_c
from peloton.race.orders.order import Order, order_table
from peloton.race.output.event import Cast
from peloton.race.overall import bonuses_won_s, overall_columns
from peloton.race.rules import classify
from peloton.race.scenario import Scenario
from peloton.race.setup.start import line_up, marks_m
from peloton.race.user_directors import UserDirectors

if TYPE_CHECKING:  # pandas loads slowly, and a race needs none until it is over
    import pandas as pd

    from peloton.race.output.result import Result

LARGEST_SEED = 2**53  # so that a seed survives JSON and a spreadsheet

_SAMPLE_ROWS, _LOOKS = 1 << 17, 256  # between two emptyings of the engine's buffers
_MOST_SAMPLES = 100_000_000
_ROWS_A_PART = 200_000


class Race:
    """One race, which follows to the last bit from its scenario and seed.

    Args:
        scenario: The course, riders, weather and orders.
        seed: Decides all that is left to chance, from 0 to 2**53.
        record: Keep every step, for `telemetry`.
        story: If false, no notes are kept for the commentary, and the events have no break, gaps or catches.
    """

    scenario: Scenario
    seed: int
    weather: Conditions

    def __init__(
        self, scenario: Scenario, *, seed: int = 1, record: bool = False, story: bool = True
    ) -> None:
        require_range("the seed", seed, 0, LARGEST_SEED)
        self.scenario, self.seed = scenario, seed
        course = scenario.course
        warmer_c = season_c(scenario.date, course.plane.lat_deg if course.route.road.located else None)
        self.weather = draw_conditions(scenario.weather, seed, float(course.grid.height_m[0]), warmer_c)
        self.model, self.state = line_up(scenario, self.weather, seed)
        self._favourites = self.state.riders["contender"].copy()  # the day costs some of them that standing
        self._waiting, self._orders = scenario.orders, order_table(scenario.orders, scenario.field)
        self._cars = UserDirectors(scenario, self.time_s) if scenario.directors else None
        self._event_rows: list[NDArray[np.void]] = []
        self._sightings: list[NDArray[np.void]] = []
        self._samples: list[NDArray[np.void]] = []
        self._over = False
        if story:
            self.state = self.state._replace(sightings=table(Sighting, _LOOKS * len(scenario.field.riders)))
        if record:
            if (rows := scenario.terrain.to_go_s[0] * len(scenario.field.riders)) > _MOST_SAMPLES:
                raise InputError(
                    f"recording this race would take {rows / 1e6:.0f} million rows, and the limit is "
                    f"{_MOST_SAMPLES / 1e6:.0f} million; race fewer riders or only the last km"
                )
            self.state = self.state._replace(samples=table(Sample, _SAMPLE_ROWS))

    @property
    def time_s(self) -> float:
        """The race clock."""
        return float(self.state.race.time_s)

    @property
    def over(self) -> bool:
        """Whether every rider has finished or stopped."""
        return self._over

    def advance(self, until_s: float) -> None:
        """Race on until the clock reaches `until_s`. Where a race stops and goes on makes no difference."""
        while self._cars and self._cars.next_call_s < until_s and not self._over:
            self._ride(self._cars.next_call_s)
            self._add_orders(self._cars.call(self.state, self.weather, self.seed))
        self._ride(until_s)

    def give(self, order: Order) -> None:
        """Add an order to the scenario. That scenario, raced from the start with this seed, is this race."""
        if order.at_m is None and order.at_gap_s is None:
            order = replace(order, at_s=max(order.at_s or 0.0, self.time_s))
        self._add_orders([order])
        self.scenario = self.scenario.changed(orders=(*self.scenario.orders, order))

    def fork(self, *, seed: int | None = None, record: bool = True) -> "Race":
        """A copy that goes on by itself. A `seed` redraws the luck to come, not weather, form or plans.

        The copy of a recorded race is recorded too, unless `record` is false.
        """
        twin = copy.copy(self)
        state = self.state if record else self.state._replace(samples=table(Sample, 0))
        twin.state = copy.deepcopy(state)
        twin._event_rows, twin._samples = list(self._event_rows), list(self._samples) if record else []
        twin._sightings = list(self._sightings)
        twin._cars = self._cars and self._cars.fork()
        if seed is not None:
            require_range("the seed", seed, 0, LARGEST_SEED)
            twin.state.race.seed = np.uint64(seed)
        return twin

    def run(self) -> "Result":
        """Race to the end."""
        from peloton.race.output.result import Result, result_frame
        from peloton.race.output.story import tell_story
        from peloton.race.output.timings import Timings

        results, state = result_frame(self.scenario, self.classify()), self.state
        cast = Cast.of(self.scenario, state.riders, self.model.teams, self._favourites)
        timings = Timings.of(cast, self.model.marks_m, state.passed_s, state.riders["start_s"], results)
        events = tell_story(timings, np.concatenate(self._event_rows), self._sightings, state.lead_time_s)
        return Result(self.scenario, self.seed, self.weather, results, events)

    def telemetry(self) -> "pd.DataFrame":
        """One row for each rider and step so far."""
        return self._frame(self._joined(self._samples), 0.0)

    def telemetry_so_far(self) -> Iterator["pd.DataFrame"]:
        """The same rows a part at a time, for a caller that wants only some of them."""
        after_s = 0.0
        for samples in self._samples or [self._joined([])]:
            yield self._frame(samples, after_s)
            after_s = samples["time_s"].max(initial=after_s)

    def telemetry_to_come(self, *, keep: bool = False) -> Iterator["pd.DataFrame"]:
        """Race on to the end, and give the rows some minutes at a time. They are forgotten, unless `keep`."""
        while not self._over:
            after_s, given = self.time_s, len(self._samples)
            self.advance(after_s + max(_ROWS_A_PART // len(self.state.riders), 1))
            yield self._frame(self._joined(self._samples[given:]) if keep else self.take_samples(), after_s)

    def take_samples(self) -> NDArray[np.void]:
        """Give the engine's own rows for the steps that have been recorded, and forget them."""
        parts, self._samples = self._samples, []
        return self._joined(parts)

    def _joined(self, parts: list[NDArray[np.void]]) -> NDArray[np.void]:
        """Joined as bytes, which is many times faster than field by field."""
        none = self.state.samples[:0]
        return np.concatenate([part.view(np.uint8) for part in (none, *parts)]).view(none.dtype)

    def _frame(self, samples: NDArray[np.void], after_s: float) -> "pd.DataFrame":
        from peloton.race.output.telemetry import telemetry_frame

        if not len(self.state.samples):
            raise InputError("this race was not recorded; start it with record=True")
        return telemetry_frame(samples, self.scenario, self.state.riders["finish_s"], after_s)

    def _ride(self, until_s: float) -> None:
        state, pause = self.state, Pause.BUFFER_FULL
        while pause == Pause.BUFFER_FULL:
            with np.errstate(all="ignore"):  # as plain Python the engine wraps integers, as it does compiled
                pause = step.advance(self.model, state, self._orders, float(until_s))
            self._event_rows.append(state.events[: state.race.event_rows].copy())
            self._samples.append(state.samples[: state.race.sample_rows].copy())
            self._sightings.append(state.sightings[: state.race.sighting_rows].copy())
            state.race.sighting_rows = state.race.event_rows = state.race.sample_rows = 0
        self._over |= pause == Pause.RACE_OVER

    def _add_orders(self, orders: list[Order]) -> None:
        """Those already given are dropped, since the engine looks through the table at every step."""
        if orders:
            waiting = (*compress(self._waiting, ~self.state.given), *orders)
            self._orders, self._waiting = order_table(waiting, self.scenario.field), waiting
            self.state = self.state._replace(given=np.zeros(len(waiting), np.bool_))

    def classify(self) -> dict[str, NDArray[Any]]:
        """Race to the end, and give the result as bare columns."""
        self.advance(math.inf)
        scenario, riders, events = self.scenario, self.state.riders, np.concatenate(self._event_rows)
        sheet = classify(riders, self.model.day, scenario.terrain, self._lapped())
        in_break = riders["been_away"] | riders["from_break"]
        in_break[events["rider"][events["kind"] == EventKind.BREAK]] = True
        sheet["in_break"] = in_break[sheet["rider"]] | sheet["from_break"]
        if scenario.standings:
            bonus_s = bonuses_won_s(scenario, self.state.passed_s, sheet)
            sheet |= overall_columns(sheet, riders["deficit_s"], bonus_s)
        return sheet

    def _lapped(self) -> NDArray[np.bool_]:
        """Who had not begun his last lap when the winner came in (UCI 2.3.044).

        On a stage that only ends with some laps, all ride the whole distance and are timed (UCI 2.6.008).
        """
        course, day, finish_s = self.scenario.course, self.model.day, self.state.riders["finish_s"]
        circuit = None if day.time_trial else circuit_of(course)
        if not circuit or circuit.bell_m <= 0 or (circuit.from_m > course.distance_m / 2 and not day.one_day):
            return np.zeros(len(finish_s), np.bool_)
        bell_s = self.state.passed_s[marks_m(course).index(circuit.bell_m)]
        return np.asarray(bell_s > np.fmin.reduce(finish_s))

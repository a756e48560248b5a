"""What the teams' paper says of the road: each climb, feed zone and danger once, however many laps pass."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from peloton.course.climbs import Climb
from peloton.course.recon import Recon, recon, steepest_ramp
from peloton.course.safety.at_speed import FINALE_M
from peloton.race.conditions.weather import draw_conditions
from peloton.raceday.roadbook.book import RoadBook

Thing = TypeVar("Thing")

_SAME_PLACE_M = 150.0


class Ascent(NamedTuple):
    """A climb as it is first ridden, its steepest 200 m, and the distances of all its summits."""

    climb: Climb
    steepest_frac: float
    tops_m: list[float]


class Entry(NamedTuple):
    """Something of one `kind` that the race comes to at each of `passes_m`."""

    passes_m: list[float]
    kind: str
    text: str
    serious: bool = False


@dataclass(frozen=True)
class Briefing:
    """The parts of a road book that only the teams need."""

    book: RoadBook

    @cached_property
    def recon(self) -> Recon:
        """The team's look at the course; with crosswinds if the day states its wind or has a forecast."""
        weather, midway_s = self.book.scenario.weather, self.expected_s(self.book.course.distance_m / 2)
        stated = weather.wind_mps, weather.wind_from_deg
        forecast = (weather.hourly.wind_mps, weather.hourly.wind_from_deg) if weather.hourly else ((), ())
        known = all(
            hours if one is None else np.isscalar(one) for one, hours in zip(stated, forecast, strict=True)
        )
        now = draw_conditions(weather, 0, 0.0).at(midway_s)
        return recon(self.book.course, (now.wind_mps, now.wind_from_deg) if known else None)

    @cached_property
    def ascents(self) -> list[Ascent]:
        """The climbs, in the order in which they are first ridden."""
        course = self.book.course
        return [
            Ascent(same[0], steepest_ramp(course.grid, same[0])[0], [one.end_m for one in same])
            for same in self._by_place(course.climbs, lambda climb: (climb.start_m + climb.end_m) / 2)
        ]

    @cached_property
    def marks(self) -> list[Entry]:
        """The feed zones, and then the sprints."""
        return [
            Entry([one.distance_m for one in same], kind, same[0].name)
            for kind, marks in (("Feed zone", self.book.course.feeds), ("Sprint", self.book.course.sprints))
            for same in self._by_place(marks, lambda mark: mark.distance_m)
        ]

    @cached_property
    def dangers(self) -> list[Entry]:
        """Descents, rough roads, crosswinds and hazards, in riding order."""
        hazards = self.book.hazards.itertuples()
        found = [Entry([one.distance_m, *one.again_m], one.kind, one.text, one.serious) for one in hazards]
        for kind in ("descent", "surface", "crosswind"):
            own = [one for one in self.recon.findings if one.kind == kind]
            for same in self._by_place(own, lambda one: one.start_m):
                found.append(Entry([one.start_m for one in same], kind, same[0].text))
        return sorted(found)

    @cached_property
    def finale(self) -> list[tuple[float, str]]:
        """The distance and the text of every bend, narrowing and serious hazard in the last kilometres."""
        found = [(one.start_m, one.text) for one in self.recon.findings if one.kind in ("bend", "narrowing")]
        found += [(one.passes_m[-1], one.text) for one in self.dangers if one.serious]
        return sorted((at_m, text) for at_m, text in found if at_m >= self.book.course.distance_m - FINALE_M)

    def expected_s(self, distance_m: float) -> float:
        """When the first rider is expected at a line of the timetable, or between two."""
        return float(
            np.interp(distance_m, self.book.timetable["distance_m"], self.book.timetable["expected_s"])
        )

    def speed_mps(self, day: str) -> float:
        """The first rider's average on the `fast`, the `expected` or the `slow` day."""
        return float(self.book.course.distance_m / self.book.timetable[f"{day}_s"].iloc[-1])

    def _by_place(self, things: Sequence[Thing], distance_m: Callable[[Thing], float]) -> list[list[Thing]]:
        """Gather those that are at one place and ridden the same way."""
        grid, groups = self.book.course.grid, dict[int, list[Thing]]()
        points, ahead = grid.east_m + 1j * grid.north_m, np.exp(1j * grid.heading_rad)
        for thing in things:
            at = round(distance_m(thing) / grid.step_m)
            near = (first for first in groups if abs(points[at] - points[first]) < _SAME_PLACE_M)
            first = next((first for first in near if (ahead[at] / ahead[first]).real > 0), at)
            groups.setdefault(first, []).append(thing)
        return list(groups.values())

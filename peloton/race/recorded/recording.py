"""A race as it was ridden: every rider at every step, the story and the result. It needs no engine."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.course.course import Course
from peloton.race.recorded.convoy_track import ConvoyTrack

MOST_CELLS = 25_000_000  # steps times riders; a six-hour stage of 176 has 4 million

_Some = int | slice | NDArray[Any]


class Channel(NamedTuple):
    """A quantity kept as a whole number of `unit`."""

    unit: float
    dtype: type[np.integer[Any]]


CHANNELS = {
    "distance_m": Channel(0.01, np.int32),
    "offset_m": Channel(0.02, np.int16),
    "speed_mps": Channel(0.05, np.int16),
    "power_w": Channel(2.0, np.int16),
    "w_balance_frac": Channel(0.01, np.uint8),
    "fuel_frac": Channel(0.01, np.uint8),
    "exposure": Channel(0.01, np.uint8),
    "group": Channel(1, np.int16),  # from 1 at the front; 0 for a rider who is not on the road
    "task": Channel(1, np.uint8),  # an index into `Recording.tasks`
    "why": Channel(1, np.uint8),  # and into `Recording.reasons`
}
# As the race finds it at each spot. The wind is at 10 m, and blows toward the east and the north.
WEATHER = ("wind_east_mps", "wind_north_mps", "temperature_c", "rain")


@dataclass(frozen=True)
class Starter:
    """A rider as a recording knows him.

    A contender rides for the standings, a captain for any result, and his team rides for a leader.
    `deficit_s` is from the morning's standings, if the race has any. `jersey` is "overall" or "points" for
    the rider who leads those standings.
    """

    bib: int
    name: str
    team: str
    type: str
    mass_kg: float
    cp_w: float
    start_s: float
    contender: bool
    captain: bool
    leader: bool
    deficit_s: float | None = None
    jersey: str = ""


@dataclass(frozen=True)
class Event:
    """One line of the story."""

    time_s: float
    distance_m: float
    kind: str
    bibs: tuple[int, ...]
    text: str
    headline: bool


@dataclass(frozen=True)
class Placing:
    """One line of the result sheet."""

    bib: int
    rank: int | None
    status: str
    time_s: float | None
    gap_s: float | None


@dataclass(frozen=True, eq=False)
class Moment:
    """Where every rider is at one instant. `frame` is the step that he is then riding."""

    time_s: float
    frame: int
    on_road: NDArray[np.bool_]
    distance_m: Floats
    offset_m: Floats
    speed_mps: Floats
    sideways_mps: Floats


@dataclass(frozen=True, eq=False)
class Recording:
    """A whole race, kept so that it can be shown at any moment.

    Each channel has a row for each of `time_s` and a column for each of `riders`.

    `bunch` has, for each of `time_s`, a rider of the group that the engine took for the bunch, or else -1.
    `weather` has the columns of `WEATHER`, with a row for each sample of the course's grid.
    """

    course: Course
    seed: int
    time_trial: bool
    riders: tuple[Starter, ...]
    events: tuple[Event, ...]
    sheet: tuple[Placing, ...]
    tasks: tuple[str, ...]
    reasons: tuple[str, ...]
    time_s: Floats
    channels: dict[str, NDArray[Any]]
    bunch: NDArray[np.int16]
    weather: dict[str, Floats]
    convoy: ConvoyTrack = field(default_factory=ConvoyTrack)

    @cached_property
    def index_of_bib(self) -> dict[int, int]:
        """Each rider's column, by his bib."""
        return {rider.bib: index for index, rider in enumerate(self.riders)}

    @cached_property
    def contenders(self) -> NDArray[np.bool_]:
        """Whether each rider races for the standings."""
        return np.array([rider.contender for rider in self.riders])

    @cached_property
    def race_leader(self) -> int:
        """The rider who wears the overall leader's jersey, or else -1."""
        return next((at for at, rider in enumerate(self.riders) if rider.jersey == "overall"), -1)

    @cached_property
    def start_s(self) -> Floats:
        """The race clock as each rider started."""
        return np.array([rider.start_s for rider in self.riders])

    @cached_property
    def head_m(self) -> Floats:
        """The farthest that anybody has come, at each step."""
        return np.maximum.accumulate(self.channels["distance_m"].max(axis=1)) * CHANNELS["distance_m"].unit

    @cached_property
    def finish_s(self) -> Floats:
        """The race clock as each rider crossed the line; infinite if he never did."""
        home = self.channels["distance_m"][-1] * CHANNELS["distance_m"].unit >= self.course.distance_m
        return np.array(
            [self.passing_s(self.course.distance_m, at) if did else np.inf for at, did in enumerate(home)]
        )

    def values(self, channel: str, frames: _Some, riders: _Some = slice(None)) -> Floats:
        """Give part of a channel in its real unit."""
        return np.asarray(self.channels[channel][frames, riders] * float(CHANNELS[channel].unit))

    def weather_at(self, distance_m: float) -> dict[str, float]:
        """Give the weather that the race met at a spot, by the names in `WEATHER`."""
        grid = self.course.grid
        at = min(max(round(distance_m / grid.step_m), 0), len(grid.distance_m) - 1)
        return {name: float(column[at]) for name, column in self.weather.items()}

    def frame_at(self, time_s: float) -> int:
        """Find the first step that ends at or after this time."""
        return min(int(self.time_s.searchsorted(time_s)), len(self.time_s) - 1)

    def passing_s(self, distance_m: float, rider: int | None = None) -> float:
        """Find when a rider, or else the head of the race, first reached a spot or got nearest to it."""
        if rider is None:
            along, sought = self.head_m, distance_m
        else:
            along, sought = self.channels["distance_m"][:, rider], distance_m / CHANNELS["distance_m"].unit
        after = int(along.searchsorted(along.dtype.type(min(sought, along[-1]))))
        near = slice(max(after - 1, 0), after + (2 if sought < along[-1] else 1))
        return float(np.interp(sought, along[near], self.time_s[near]))

    def moment(self, time_s: float) -> Moment:
        """Place every rider at a time. Between steps they follow cubics, so that nothing jumps."""
        last = len(self.time_s) - 1
        frame = max(self.frame_at(time_s), 1)
        step_s = self.time_s[frame] - self.time_s[frame - 1]
        share = min(max((time_s - self.time_s[frame - 1]) / step_s, 0.0), 1.0)
        weights, slopes = _hermite(share)
        ends = slice(frame - 1, frame + 1)
        on_road = self.channels["group"][ends].min(axis=0) > 0
        speeds_mps = self.values("speed_mps", ends)
        along = np.concatenate([self.values("distance_m", ends), speeds_mps * step_s])
        offsets_m = self.channels["offset_m"][[max(frame - 2, 0), frame - 1, frame, min(frame + 1, last)]]
        offsets_m = offsets_m * CHANNELS["offset_m"].unit
        across = np.concatenate([offsets_m[1:3], (offsets_m[2:] - offsets_m[:2]) / 2])
        return Moment(
            time_s=time_s,
            frame=frame,
            on_road=on_road,
            distance_m=weights @ along,
            offset_m=weights @ across,
            speed_mps=speeds_mps[0] + share * (speeds_mps[1] - speeds_mps[0]),
            sideways_mps=slopes @ across / step_s,
        )


def _hermite(t: float) -> tuple[Floats, Floats]:
    """The weights of a cubic's two ends and two end slopes, in its value and in its slope at `t`."""
    rise = t * t * (3 - 2 * t)
    values = [1 - rise, rise, t * (1 - t) ** 2, t * t * (t - 1)]
    slopes = [6 * t * (t - 1), 6 * t * (1 - t), (1 - t) * (1 - 3 * t), t * (3 * t - 2)]
    return np.array(values), np.array(slopes)

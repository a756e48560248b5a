"""A pacing plan: what it holds."""

import datetime
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from peloton.base.arrays import Floats
from peloton.course.course import Course
from peloton.formats.racing.rider_file import Athlete, Position
from peloton.ride.model.bodies import best_hour_w
from peloton.ride.model.outing import Outing
from peloton.ride.model.solo import Run, yaw_deg
from peloton.ride.pacing.bends import Bend
from peloton.ride.pacing.food import Hour
from peloton.ride.pacing.splits import Split

HILL_FRAC = 0.03  # a steeper road is a climb or a descent
# Each kind of slope, and the gradient that it is over
SLOPES = {
    "steep climb": 0.065,
    "climb": HILL_FRAC,
    "false flat": 0.01,
    "flat": -0.01,
    "downhill": -HILL_FRAC,
    "descent": -np.inf,
}
MANY_SEGMENTS = 12  # more are too many to remember

_ROLLING_FRAC = 0.006  # of its length, that a stretch both gains and loses
_FELT_MPS = 1.0
_UNTOUCHED_FRAC = 0.98


def _slope(grade_frac: float) -> str:
    return next(word for word, least_frac in SLOPES.items() if grade_frac > least_frac)


@dataclass(frozen=True)
class Segment:
    """A stretch of the course that is ridden at one power.

    Attributes:
        start_m, end_m: Where it starts and ends.
        power_w: The power to hold wherever the road lets the rider pedal.
        time_s: How long it takes, with any stop in it.
        grade_frac: Its mean gradient: 0.05 is 5%.
        ascent_m: The sum of its rises.
        headwind_mps: The mean headwind, as the rider feels it. A tailwind is negative.
        w_balance_j: The W′ that is left at its end.
        stopped_s: The part of its time that is spent standing.
    """

    start_m: float
    end_m: float
    power_w: float
    time_s: float
    grade_frac: float
    ascent_m: float
    headwind_mps: float
    w_balance_j: float
    stopped_s: float

    @property
    def slope(self) -> str:
        """A word or two for the road, such as "false flat"."""
        gentle = abs(self.grade_frac) < HILL_FRAC
        if gentle and self.ascent_m / (self.end_m - self.start_m) - max(self.grade_frac, 0) > _ROLLING_FRAC:
            return "rolling"
        return _slope(self.grade_frac)

    @property
    def terrain(self) -> str:
        """The slope, and the wind where that matters: "false flat, headwind"."""
        windy = abs(self.headwind_mps) > _FELT_MPS and abs(self.grade_frac) < HILL_FRAC
        return self.slope + (", headwind" if self.headwind_mps > 0 else ", tailwind") * windy

    @property
    def riding_s(self) -> float:
        """Its time without stops."""
        return self.time_s - self.stopped_s


@dataclass(frozen=True)
class Start:
    """A start that was tried, with the time of an even effort and the mean weather that it meets."""

    start: datetime.datetime
    time_s: float
    temperature_c: float
    headwind_mps: float


@dataclass(frozen=True, eq=False)
class Plan:
    """How one rider should ride a course alone.

    Attributes:
        segments: The stretches in order, each with its power.
        time_low_s, time_high_s: The times between which the plan ends on nine days in ten, in this weather.
        doubt_s: How far each unknown alone could put the time out, the largest first.
        even_power_w: The most power that could be held unchanged all the way, within the same limits.
        even_time_s: The time at that power, to compare with `time_s`.
        worth_s: The seconds saved by `one_kg` less, `ten_w` more of CP, or `hundredth_m2` less of CdA.
        splits: The times at laps, summits, aid stations, stops, cut-offs and the finish.
        bends: Those that need braking.
        hours: The work, food and weather of each hour.
        food_gph: The grams of carbohydrate to take each hour.
        triathlon: Whether it leaves a run.
        margin_fracs: By what shares `cp_w` and `w_prime_j` could be lower, and the plan still be ridden. None
            if a target has eaten into that.
        warnings: A sentence for each reason to doubt the plan.
        notes: A sentence for each thing that had to be supposed.
        start_time: The time of day at the start, if one was given.
        starts: The starts that were tried, if there was a choice.
        breeze_s: If no wind was given, the least and the most that a usual one would add to the time.
        athlete, position: Whom the plan was made for.
    """

    segments: tuple[Segment, ...]
    time_low_s: float
    time_high_s: float
    doubt_s: dict[str, float]
    even_power_w: float
    even_time_s: float
    worth_s: dict[str, float]
    splits: tuple[Split, ...] = field(repr=False)
    bends: tuple[Bend, ...] = field(repr=False)
    hours: tuple[Hour, ...] = field(repr=False)
    food_gph: float
    triathlon: bool
    margin_fracs: dict[str, float] | None
    athlete: Athlete = field(repr=False)
    position: Position = field(repr=False)
    outing: Outing = field(repr=False)
    run: Run = field(repr=False)
    asked_w: Floats = field(repr=False)  # in each cell
    w_balance_j: Floats = field(repr=False)
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    start_time: datetime.time | None = None
    starts: tuple[Start, ...] = field(default=(), repr=False)
    breeze_s: tuple[float, float] | None = None

    @property
    def course(self) -> Course:
        """The course that the plan was made for."""
        return self.outing.course

    @cached_property
    def clock_s(self) -> Floats:
        """When the plan reaches each of the course's samples."""
        return self.outing.clock_s(self.run)

    def clock_at_s(self, distance_m: float) -> float:
        """When the plan reaches a distance."""
        return float(np.interp(distance_m, self.course.grid.distance_m, self.clock_s))

    @property
    def time_s(self) -> float:
        """The time for the whole course, with its stops."""
        return float(self.clock_s[-1])

    @property
    def stopped_s(self) -> float:
        """The time spent standing."""
        return float(self.outing.rest_s.sum())

    @property
    def work_j(self) -> float:
        """All the work at the pedals."""
        return float(self.run.power_w @ self.run.time_s)

    @property
    def mean_power_w(self) -> float:
        """The mean power on the move, freewheeling included."""
        return self.work_j / float(self.run.time_s.sum())

    @property
    def normalised_power_w(self) -> float:
        """The steady power that would tire the rider as much."""
        return self.run.normalised_w

    @property
    def intensity(self) -> float:
        """The normalised power, as a share of the rider's best hour."""
        return self.normalised_power_w / best_hour_w(self.athlete)

    @property
    def reserve_frac(self) -> float:
        """The least share of W′ that is ever left."""
        return float(self.w_balance_j.min() / self.athlete.w_prime_j)

    @property
    def uses_reserve(self) -> bool:
        """Whether the plan ever goes far enough above CP for W′ to be worth showing."""
        return self.reserve_frac < _UNTOUCHED_FRAC

    @property
    def rule_w(self) -> dict[str, float]:
        """The plan as a rule to remember: its mean power for each kind of slope, from the steepest down."""
        slopes = np.array([_slope(each.grade_frac) for each in self.segments])
        power_w, time_s = np.transpose([(each.power_w, each.riding_s) for each in self.segments])
        return {
            slope: float(np.average(power_w[slopes == slope], weights=time_s[slopes == slope]))
            for slope in SLOPES
            if slope in slopes
        }

    @property
    def turns_m(self) -> tuple[float, ...]:
        """Where the `bends` are."""
        return tuple(bend.distance_m for bend in self.bends)

    @property
    def yaw_deg(self) -> float:
        """The mean angle between the road and the air that the rider meets, weighted by the air's work."""
        cells, speed_mps = self.outing.cells, self.run.speed_mps
        pressure = (speed_mps + cells.headwind_mps) ** 2 + cells.crosswind_mps**2
        return float(
            np.average(yaw_deg(speed_mps, cells.headwind_mps, cells.crosswind_mps), weights=pressure)
        )

    @property
    def terrain_s(self) -> dict[str, float]:
        """The riding time on `climbs`, on the `flat` and on `descents`."""
        grid = self.course.grid
        kinds = np.digitize(-np.diff(grid.height_m) / grid.step_m, [-HILL_FRAC, HILL_FRAC])
        return dict(
            zip(("climbs", "flat", "descents"), np.bincount(kinds, self.run.time_s, 3).tolist(), strict=True)
        )

"""The fastest way for one rider to spend their power on a course."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from peloton.base.arrays import Floats, Ints, runs
from peloton.base.errors import InputError, require_range
from peloton.course.course import Course
from peloton.formats.racing.rider_file import Athlete, Position
from peloton.physics.physiology import altitude_frac, heat_frac
from peloton.ride.model.bodies import require_position
from peloton.ride.model.cells import Air, Cells, cells_of_road
from peloton.ride.model.solo import Body, Run
from peloton.ride.model.time_trial import Trial
from peloton.ride.pacing.segments import cut_segments

MOST_SEGMENTS = 50  # as many steps as a head unit takes in a workout

_USUAL_SEGMENTS, _SEGMENT_S = 14, 300.0  # so many, and one more for each five minutes
_ALIKE_FRAC = 0.02  # of CP
_SPELL_S = 600.0  # a forecast is taken as steady for so long
_TURN_RADIUS_M = 12.0
_ROLLING_FRAC = 0.006  # of its length, that a stretch both gains and loses


@dataclass(frozen=True)
class Segment:
    """A stretch of the course that is ridden at one power.

    Attributes:
        start_m, end_m: Where it starts and ends.
        power_w: The power to hold wherever the road lets the rider pedal.
        time_s: How long it takes.
        grade_frac: Its mean gradient: 0.05 is 5%.
        ascent_m: The sum of its rises.
        headwind_mps: The mean headwind, as the rider feels it. A tailwind is negative.
        w_balance_j: The W′ that is left at its end.
    """

    start_m: float
    end_m: float
    power_w: float
    time_s: float
    grade_frac: float
    ascent_m: float
    headwind_mps: float
    w_balance_j: float  # at the end

    @property
    def terrain(self) -> str:
        """A word or two for a card, such as "false flat, headwind"."""
        slopes = {0.065: "steep climb", 0.03: "climb", 0.01: "false flat", -0.01: "flat", -0.03: "downhill"}
        slope = next((word for least, word in slopes.items() if self.grade_frac > least), "descent")
        length_m = self.end_m - self.start_m
        if self.ascent_m / length_m - max(self.grade_frac, 0) > _ROLLING_FRAC and abs(self.grade_frac) < 0.03:
            slope = "rolling"
        windy = abs(self.headwind_mps) > 1 and abs(self.grade_frac) < 0.03
        return slope + (", headwind" if self.headwind_mps > 0 else ", tailwind") * windy


@dataclass(frozen=True, eq=False)
class Plan:
    """The fastest way for one rider to ride a course alone.

    Attributes:
        segments: The stretches in order, each with its power.
        time_s: The time for the whole course.
        mean_power_w: The mean power, freewheeling included.
        normalised_power_w: The steady power that would tire the rider as much.
        even_power_w: The most power that could be held unchanged all the way.
        even_time_s: The time at that power, to compare with `time_s`.
        worth_s: The seconds saved by `one_kg` less, `ten_w` more of CP, or `hundredth_m2` less of CdA.
        turns_m: Where the dead turns and hairpins are.
        course, athlete, position: What the plan was made for.
        notes: A sentence for each thing that had to be supposed.
    """

    segments: tuple[Segment, ...]
    time_s: float
    mean_power_w: float
    normalised_power_w: float
    even_power_w: float
    even_time_s: float
    worth_s: dict[str, float]
    turns_m: tuple[float, ...]
    course: Course = field(repr=False)
    athlete: Athlete = field(repr=False)
    position: Position = field(repr=False)
    airs: dict[float, Air] = field(repr=False)  # by the time into the ride
    run: Run = field(repr=False)
    w_balance_j: Floats = field(repr=False)
    notes: tuple[str, ...] = ()


def fastest_plan(
    course: Course, athlete: Athlete, position: Position, air_at: Callable[[float], Air], segments: int | None
) -> Plan:
    """Find the fastest plan of at most `segments` powers.

    `air_at` gives the weather at a time into the ride.
    """
    require_range("the number of segments", 1 if segments is None else segments, 1, MOST_SEGMENTS)
    require_position(position)
    whole, airs = _through_the_day(course, athlete, position, air_at)
    even_w = np.floor(whole.hardest(np.array([float(athlete.cp_w)])))
    if not whole.is_possible(even_w):
        raise InputError(
            f"{course.name} is too steep or too windy for a CP of {athlete.cp_w:.0f} W, even at a crawl"
        )
    even_s = whole.run(even_w).time_s
    most = segments or min(_USUAL_SEGMENTS + round(even_s.sum() / _SEGMENT_S), MOST_SEGMENTS)
    trial = replace(whole, firsts=cut_segments(whole.cells, whole.body, even_s, most))
    trial, powers_w = _simplified(trial, trial.fastest(np.repeat(even_w, len(trial.firsts))))
    if trial.run(powers_w).time_s.sum() >= even_s.sum():
        trial, powers_w = whole, even_w
    run = trial.run(powers_w)
    w_balance_j = athlete.w_prime_j * trial.reserves(run.time_s, run.power_w, trial.air_frac)[0]
    return Plan(
        segments=_segments(course, trial, powers_w, run, w_balance_j),
        time_s=float(run.time_s.sum()),
        mean_power_w=float(np.average(run.power_w, weights=run.time_s)),
        normalised_power_w=float(np.average(run.power_w**4, weights=run.time_s) ** 0.25),
        even_power_w=float(even_w[0]),
        even_time_s=float(even_s.sum()),
        worth_s=_worth_s(trial, powers_w),
        turns_m=_turns_m(course),
        course=course,
        athlete=athlete,
        position=position,
        airs=airs,
        run=run,
        w_balance_j=w_balance_j,
    )


def _through_the_day(
    course: Course, athlete: Athlete, position: Position, air_at: Callable[[float], Air]
) -> tuple[Trial, dict[float, Air]]:
    """The course as one segment, each part in the weather of the time when an even effort reaches it."""

    def all_day(air: Air) -> Trial:
        road, heading_rad = course.route.road, course.grid.heading_rad
        cells = cells_of_road(road, heading_rad, air, athlete.crr, athlete.handling)
        return Trial(athlete, Body.of(athlete, position), cells, _air_frac(course, air), np.zeros(1, np.intp))

    trial, airs, spell_s = all_day(air_at(0.0)), {0.0: air_at(0.0)}, 0.0
    even_w = trial.hardest(np.array([float(athlete.cp_w)]))
    clock_s = np.cumsum(trial.run(even_w).time_s)
    while spell_s < clock_s[-1]:
        middle_s, before = spell_s + _SPELL_S / 2, airs[max(airs)]
        airs[middle_s] = air_at(middle_s)
        if airs[middle_s] != before:
            trial = _spliced(trial, all_day(airs[middle_s]), int(np.searchsorted(clock_s, spell_s)))
            clock_s = np.cumsum(trial.run(even_w).time_s)
        spell_s += _SPELL_S
    return trial, airs


def _spliced(before: Trial, after: Trial, cell: int) -> Trial:
    """The road of one trial up to a cell, and of another from there on."""

    def column(early: Any, late: Any) -> Any:
        return np.append(early[:cell], late[cell:]) if np.ndim(early) else early

    cells = Cells(*map(column, before.cells, after.cells))
    return replace(before, cells=cells, air_frac=column(before.air_frac, after.air_frac))


def _simplified(trial: Trial, powers_w: Floats) -> tuple[Trial, Floats]:
    """In whole watts, and with neighbours merged whose powers nobody could tell apart on the road."""
    time_s, firsts = np.add.reduceat(trial.run(powers_w).time_s, trial.firsts), trial.firsts
    while len(firsts) > 1 and (steps_w := np.abs(np.diff(powers_w))).min() < _ALIKE_FRAC * trial.athlete.cp_w:
        at = int(np.argmin(steps_w))
        pair = slice(at, at + 2)
        powers_w[at], time_s[at] = np.average(powers_w[pair], weights=time_s[pair]), time_s[pair].sum()
        firsts = np.delete(firsts, at + 1)
        powers_w, time_s = np.delete(powers_w, at + 1), np.delete(time_s, at + 1)
    simple = replace(trial, firsts=firsts)
    return simple, np.floor(simple.fastest(powers_w) if len(firsts) < len(trial.firsts) else powers_w)


def _air_frac(course: Course, air: Air) -> Floats:
    height_m = course.grid.height_m
    return np.asarray(altitude_frac(height_m) * heat_frac(air.temperatures_c(height_m)))[:-1]


def _segments(
    course: Course, trial: Trial, powers_w: Floats, run: Run, w_balance_j: Floats
) -> tuple[Segment, ...]:
    edges: Ints = np.append(trial.firsts, len(run.time_s))
    at_m = course.grid.distance_m[edges]
    columns = (
        at_m[:-1],
        at_m[1:],
        powers_w,
        np.add.reduceat(run.time_s, trial.firsts),
        np.diff(course.grid.height_m[edges]) / np.diff(at_m),
        np.add.reduceat(np.diff(course.grid.height_m).clip(0), trial.firsts),
        np.add.reduceat(trial.cells.headwind_mps, trial.firsts) / np.diff(edges),
        w_balance_j[edges[1:] - 1],
    )
    return tuple(Segment(*row) for row in np.transpose(columns).tolist())


def _worth_s(trial: Trial, powers_w: Floats) -> dict[str, float]:
    """The plan keeps its shape, and is ridden as hard as each change allows."""
    mass_kg, cda_m2, upright_cda_m2 = trial.body
    changed = {
        "": trial,
        "one_kg": replace(trial, body=Body(mass_kg - 1, cda_m2, upright_cda_m2)),
        "ten_w": trial.with_cp(10.0),
        "hundredth_m2": replace(trial, body=Body(mass_kg, cda_m2 - 0.01, upright_cda_m2 - 0.01)),
    }
    times_s = {key: float(each.run(each.hardest(powers_w)).time_s.sum()) for key, each in changed.items()}
    return {key: times_s[""] - time_s for key, time_s in times_s.items() if key}


def _turns_m(course: Course) -> tuple[float, ...]:
    tight = runs(np.abs(course.grid.curvature_pm) > 1 / _TURN_RADIUS_M)
    return tuple(float(course.grid.distance_m[(start + stop - 1) // 2]) for start, stop in tight)

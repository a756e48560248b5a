"""The search for a plan's powers: in the weather that they will meet, and with as much in hand as may be."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError, NoAnswerError, require_range
from peloton.base.text import clock
from peloton.formats.racing.rider_file import Athlete
from peloton.ride.model.bodies import best_hour_w
from peloton.ride.model.cells import Air
from peloton.ride.model.legs import Legs
from peloton.ride.model.outing import Outing
from peloton.ride.model.time_trial import Trial
from peloton.ride.pacing.segments import cut_segments

MOST_SEGMENTS = 50  # as many steps as a head unit takes in a workout

AirMet = Callable[[Floats], Air]  # the weather for a rider who reaches the road's samples at these times

_USUAL_SEGMENTS, _SEGMENT_S = 14, 300.0  # so many, and one more for each five minutes
_ALIKE_FRAC = 0.02  # of CP
_CAUTIONS = (1.0, 0.75, 0.5, 0.25, 0.0)  # a target that cannot be met with the whole margin eats into it
_MET_FRAC = 0.003
_WEATHER_ROUNDS, _SETTLED_S = 6, 30.0


@dataclass(frozen=True, kw_only=True)
class Request:
    """What a rider asks of a plan. See `pace` for each."""

    intensity: float | None = None
    goal_time_s: float | None = None
    max_power_w: float | None = None
    triathlon: bool = False
    segments: int | None = None

    def __post_init__(self) -> None:
        if self.intensity is not None and self.goal_time_s is not None:
            raise InputError("give an intensity or a goal time, not both: each decides the other")
        for what, value, low, high, unit in (
            ("the intensity", self.intensity, 0.3, 2, "of your best hour"),
            ("the goal time", self.goal_time_s, 5, 1_000_000, "s"),
            ("the most power", self.max_power_w, 30, 2700, "W"),
            ("the number of segments", self.segments, 1, MOST_SEGMENTS, ""),
        ):
            require_range(what, low if value is None else value, low, high, unit)


def safe_trial(outing: Outing, athlete: Athlete, request: Request) -> Trial:
    """The whole course as one segment, for legs that keep their whole margin, and with no target."""
    legs = Legs.of(athlete, 1.0, run_follows=request.triathlon)
    return Trial(outing, legs, most_w=request.max_power_w or math.inf)


def find_powers(outing: Outing, athlete: Athlete, air_met: AirMet, request: Request) -> tuple[Trial, Floats]:
    """Cut a course into segments and find the best power for each.

    Raises:
        NoAnswerError: If the target is beyond the rider even with nothing kept in hand.
    """
    safe = safe_trial(outing, athlete, request)
    aim_w = request.intensity and request.intensity * best_hour_w(athlete)
    whole = replace(safe, aim_w=aim_w, goal_s=request.goal_time_s)
    for caution in _CAUTIONS:
        legs = Legs.of(athlete, caution, run_follows=request.triathlon)
        even, even_w = in_its_weather(replace(whole, legs=legs), np.array([legs.cp_w]), air_met)
        if climbable := even.reserves(even.run(even_w))[0].min() > -_MET_FRAC:
            trial, powers_w = in_its_weather(*_shaped(even, even_w, request.segments), air_met)
            if not trial.has_target or abs(trial.effort_to_spare_frac(trial.run(powers_w))) < _MET_FRAC:
                return trial, powers_w
    if not climbable:
        raise InputError(
            f"{outing.course.name} is too steep or too windy for a CP of {athlete.cp_w:.0f} W, "
            "even at a crawl"
        )
    if trial.effort_to_spare_frac(trial.run(powers_w)) < 0:
        raise NoAnswerError(f"{_target(request)} is too slow to keep moving on {outing.course.name}")
    flat_out = replace(trial, aim_w=None, goal_s=None)
    powers_w = flat_out.best(flat_out.hardest(powers_w))
    run, cap = flat_out.run(powers_w), f" under {trial.most_w:g} W" if powers_w.max() >= trial.most_w else ""
    raise NoAnswerError(
        f"{_target(request)} is out of reach{cap}: with nothing kept in hand you could do about "
        f"{clock(outing.clock_s(run)[-1])}, at an intensity of {run.normalised_w / best_hour_w(athlete):.2f}"
    )


def in_its_weather(trial: Trial, powers_w: Floats, air_met: AirMet) -> tuple[Trial, Floats]:
    """Ride these powers as hard as the limits allow, each place in the weather of the time it is reached.

    The weather decides the times and the times the weather, so the two are found by turns.
    """
    powers_w = trial.hardest(powers_w)
    clock_s = trial.outing.clock_s(trial.run(powers_w))
    for _ in range(_WEATHER_ROUNDS):
        trial = replace(trial, outing=replace(trial.outing, air=air_met(clock_s)))
        powers_w = trial.hardest(powers_w)
        was_s, clock_s = clock_s, trial.outing.clock_s(trial.run(powers_w))
        if np.abs(clock_s - was_s).max() < _SETTLED_S:
            break
    return trial, powers_w


def _shaped(even: Trial, even_w: Floats, segments: int | None) -> tuple[Trial, Floats]:
    even_s = even.run(even_w).time_s
    most = segments or min(_USUAL_SEGMENTS + round(even_s.sum() / _SEGMENT_S), MOST_SEGMENTS)
    trial = replace(even, firsts=cut_segments(even.outing.cells, even.outing.body, even_s, most))
    trial, powers_w = _simplified(trial, trial.best(np.repeat(even_w, len(trial.firsts))))
    slower = trial.run(powers_w).time_s.sum() > even_s.sum() * (1 + _MET_FRAC * bool(even.goal_s))
    return (even, even_w) if slower else (trial, powers_w)


def _simplified(trial: Trial, powers_w: Floats) -> tuple[Trial, Floats]:
    """With neighbours merged whose powers nobody could tell apart on the road."""
    time_s, firsts = np.add.reduceat(trial.run(powers_w).time_s, trial.firsts), trial.firsts
    while len(firsts) > 1 and (steps_w := np.abs(np.diff(powers_w))).min() < _ALIKE_FRAC * trial.legs.cp_w:
        at = int(np.argmin(steps_w))
        pair = slice(at, at + 2)
        powers_w[at], time_s[at] = np.average(powers_w[pair], weights=time_s[pair]), time_s[pair].sum()
        firsts = np.delete(firsts, at + 1)
        powers_w, time_s = np.delete(powers_w, at + 1), np.delete(time_s, at + 1)
    simple = replace(trial, firsts=firsts)
    return simple, simple.best(powers_w) if len(firsts) < len(trial.firsts) else powers_w


def _target(request: Request) -> str:
    return (
        f"a time of {clock(request.goal_time_s)}"
        if request.goal_time_s
        else f"an intensity of {request.intensity:g}"
    )

"""A pacing plan for a course, or for a scenario on the day that it describes."""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from peloton.base.errors import InputError
from peloton.base.files import FilePath
from peloton.course.course import Course
from peloton.formats.common.times import DAY_S, seconds_between
from peloton.formats.racing.rider_file import Athlete, Position
from peloton.race.conditions.weather import Weather
from peloton.race.pace_weather import Moment, RiderWeather
from peloton.race.scenario import Scenario
from peloton.ride.model.bodies import equipped, require_position
from peloton.ride.model.outing import Outing
from peloton.ride.pacing.plan import Plan, Start
from peloton.ride.pacing.planner import make_plan
from peloton.ride.pacing.powers import Request, in_its_weather, safe_trial
from peloton.ride.pacing.splits import Itinerary
from peloton.ride.pacing.spread import breeze_s

_LONG_COURSE_RIDES_M = ((86_000, 94_000), (172_000, 188_000))  # of a triathlon: 90 km and 180 km, as measured


def pace(
    course: Course | Scenario,
    athlete: Athlete,
    *,
    position: Position | None = None,
    cda_m2: float | Mapping[float, float] | None = None,
    crr: float | None = None,
    intensity: float | None = None,
    goal_time_s: float | None = None,
    max_power_w: float | None = None,
    triathlon: bool | None = None,
    wind_mps: float | None = None,
    wind_from_deg: float | None = None,
    temperature_c: float | None = None,
    rain: bool | None = None,
    forecast: FilePath | None = None,
    start: Moment | None = None,
    latest_start: Moment | None = None,
    stops_s: Mapping[float, float] = {},
    cut_offs: Mapping[float, float | datetime.time] = {},
    aid_m: Iterable[float] = (),
    segments: int | None = None,
) -> Plan:
    """Plan the powers that take a rider over a course fastest, alone and from a standing start.

    The plan could still be ridden if the rider's CP and W′ were each one standard deviation lower.

    Args:
        course: A course, or a scenario whose course, weather and start are meant.
        athlete: The rider, as `fit_rider`, `Athlete.load` or `supposed_athlete` gives him.
        position: `road` or `tt`. By default it is `tt` if he has only that, or has it for a time trial or a
            triathlon.
        cda_m2: His drag area in that position; or that at each of some angles of yaw, in degrees from 0.
        crr: His rolling resistance on dry asphalt.
        intensity: Ride at this normalised power, as a share of his best hour.
        goal_time_s: Or take this long, stops included, at the least normalised power.
        max_power_w: Ask for no more than this anywhere.
        triathlon: Leave enough for a run. By default it is so for 90 or 180 km in the `tt` position.
        wind_mps, wind_from_deg: The wind at 10 m, and where it comes from.
        temperature_c: At the start.
        rain: Whether the road is wet.
        forecast: An hourly forecast from Open-Meteo, which is met where and when the rider gets there.
        start: When the ride starts. A forecast needs it.
        latest_start: Try starts up to this one, and plan for the best.
        stops_s: By distance in metres, how long he stands there.
        cut_offs: By distance in metres, when the road closes: seconds after the start, or a time of day.
        aid_m: Where there are aid stations, besides the course's feed zones.
        segments: The most stretches, each at one power, that the plan may have.

    Weather that is not given here is the scenario's: its forecast hour by hour, the middle of a range, and
    rain if that is as likely as not. Where both are silent it is calm, 20 °C and dry.

    Raises:
        NoAnswerError: If the intensity or the goal time is out of the rider's reach.
    """
    weather = Weather(wind_mps=wind_mps, wind_from_deg=wind_from_deg, temperature_c=temperature_c, rain=rain)
    if position is None:
        against_the_clock = course.time_trial or triathlon
        position = "tt" if athlete.tt_cda_m2 and (against_the_clock or not athlete.cda_m2) else "road"
    require_position(position)
    path = None if forecast is None else Path(forecast)
    if isinstance(course, Scenario):
        day = RiderWeather.of_scenario(course, weather, path, start)
        course = course.course
    else:
        day = RiderWeather.of(course, weather, path, start)
    athlete, notes = equipped(athlete, position, cda_m2, crr), []
    if triathlon is None and position == "tt" and _is_long_course(course):
        triathlon = True
        notes.append("at this length the plan leaves a triathlon's run; if none follows, add --no-triathlon")
    request = Request(
        intensity=intensity,
        goal_time_s=goal_time_s,
        max_power_w=max_power_w,
        triathlon=bool(triathlon),
        segments=segments,
    )
    itinerary = Itinerary(stops_s=stops_s, aid_m=tuple(aid_m))
    itinerary.require_on(course)
    outing, starts = Outing.of(course, athlete, position, stops_s), tuple[Start, ...]()
    if latest_start is not None:
        starts = tuple(_tried(each, outing, athlete, request) for each in day.later_starts(latest_start))
        day = replace(day, start=min(starts, key=lambda each: each.time_s).start)
    if cut_offs:
        itinerary = replace(
            itinerary, cut_offs_s=_on_the_clock(cut_offs, day.start_time, outing, athlete, request)
        )
        itinerary.require_on(course)
    plan = make_plan(course, athlete, position, day.air_met, request, itinerary)
    return replace(
        plan,
        notes=(*notes, *day.notes(plan.clock_s)),
        start_time=day.start_time,
        starts=starts,
        breeze_s=None if day.has_wind else breeze_s(plan.outing, plan.asked_w),
    )


def _is_long_course(course: Course) -> bool:
    return any(low_m < course.distance_m < high_m for low_m, high_m in _LONG_COURSE_RIDES_M)


def _tried(day: RiderWeather, outing: Outing, athlete: Athlete, request: Request) -> Start:
    """Time a safe, even effort from one start. A target would hide what the heat costs."""
    safe = safe_trial(outing, athlete, request)
    trial, even_w = in_its_weather(safe, np.array([safe.legs.cp_w]), day.air_met)
    met, run = trial.outing, trial.run(even_w)
    temperature_c, headwind_mps = (
        float(np.average(column, weights=run.time_s))
        for column in (met.air.temperatures_c(met.course.grid.height_m)[:-1], met.cells.headwind_mps)
    )
    assert isinstance(day.start, datetime.datetime)
    return Start(day.start, float(met.clock_s(run)[-1]), temperature_c, headwind_mps)


def _on_the_clock(
    cut_offs: Mapping[float, float | datetime.time],
    start: datetime.time | None,
    outing: Outing,
    athlete: Athlete,
    request: Request,
) -> dict[float, float]:
    """Each cut-off in seconds after the start. A time of day is on the day nearest to the rider's coming."""
    safe = safe_trial(outing, athlete, request)
    clock_s, after_s = outing.clock_s(safe.run(safe.hardest_even())), {}
    for distance_m, closes in cut_offs.items():
        if not isinstance(closes, datetime.time):
            after_s[distance_m] = closes
            continue
        hint = f"if it is hours and minutes after the start, write +{closes.hour}:{closes:%M}"
        if start is None:
            raise InputError(f"a cut-off at {closes:%H:%M} needs the time of the start; {hint}")
        first_s, comes_s = (
            seconds_between(start, closes),
            np.interp(distance_m, outing.course.grid.distance_m, clock_s),
        )
        after_s[distance_m] = first_s + DAY_S * round((comes_s - first_s) / DAY_S)
        if after_s[distance_m] <= 0:
            raise InputError(f"the cut-off at {closes:%H:%M} is before the start at {start:%H:%M}; {hint}")
    return after_s

"""A pacing plan for a course, or for a scenario on the day that it describes."""

from dataclasses import asdict, astuple, replace

from peloton.course.course import Course
from peloton.formats.racing.rider_file import Athlete, Position
from peloton.race.conditions.weather import Conditions, Hourly, Span, Weather, draw_conditions
from peloton.race.scenario import Scenario
from peloton.ride.model.cells import MILD_C, Air
from peloton.ride.pacing.plan import Plan, fastest_plan


def pace(
    course: Course | Scenario,
    athlete: Athlete,
    *,
    position: Position | None = None,
    wind_mps: float | None = None,
    wind_from_deg: float | None = None,
    temperature_c: float | None = None,
    rain: bool | None = None,
    segments: int | None = None,
) -> Plan:
    """Plan the powers that take a rider over a course fastest, alone and from a standing start.

    Args:
        course: A course, or a scenario whose course and weather are meant.
        athlete: The rider, as `fit_rider` or `Athlete.load` gives him.
        position: `road` or `tt`. By default it is `tt` if he has only that, or has it for a time trial.
        wind_mps, wind_from_deg: The wind at 10 m, and where it comes from.
        temperature_c: At the start.
        rain: Whether the road is wet.
        segments: The most stretches, each at one power, that the plan may have.

    Weather that is not given here is the scenario's: its forecast hour by hour, the middle of a range, and
    rain if that is as likely as not. Where both are silent it is calm, 20 °C and dry.
    """
    weather = Weather(wind_mps=wind_mps, wind_from_deg=wind_from_deg, temperature_c=temperature_c, rain=rain)
    if position is None:
        position = "tt" if athlete.tt_cda_m2 and (course.time_trial or not athlete.cda_m2) else "road"
    if isinstance(course, Scenario):
        weather, course = weather.over(course.weather), course.course
    day = _expected(weather)

    def air_at(elapsed_s: float) -> Air:
        now = day.at(elapsed_s)
        return Air(
            wind_mps=now.wind_mps,
            wind_from_deg=now.wind_from_deg,
            temperature_c=now.temperature_c,
            rain=now.rain,
        )

    plan = fastest_plan(course, athlete, position, air_at, segments)
    aimless = weather.wind_from_deg is None and not (weather.hourly and weather.hourly.wind_from_deg)
    if day.wind_mps and aimless:
        return replace(plan, notes=("the wind has no direction, so it is taken to be from the north",))
    return plan


def weather_of(plan: Plan) -> Weather:
    """Give the weather that a plan was made for."""
    if len(set(plan.airs.values())) == 1:
        return Weather(**asdict(plan.airs[0.0]))
    wind_mps, from_deg, temperature_c, rain = zip(*map(astuple, plan.airs.values()), strict=True)
    return Weather(hourly=Hourly(tuple(plan.airs), wind_mps, from_deg, temperature_c, rain))


def _expected(weather: Weather) -> Conditions:
    """The weather with nothing left to draw."""
    hourly, from_deg = weather.hourly or Hourly(()), weather.wind_from_deg
    if isinstance(from_deg, tuple):  # clockwise from the first to the second
        from_deg = (sum(from_deg) / 2 + 180 * (from_deg[1] < from_deg[0])) % 360

    def settled(span: Span | None, forecast: tuple[float, ...], usual: float) -> float | None:
        if span is None:
            return None if forecast else usual
        return sum(span) / 2 if isinstance(span, tuple) else span

    expected = replace(
        weather,
        wind_mps=settled(weather.wind_mps, hourly.wind_mps, 0.0),
        wind_from_deg=settled(from_deg, hourly.wind_from_deg, 0.0),
        temperature_c=settled(weather.temperature_c, hourly.temperature_c, MILD_C),
        rain=None if weather.rain is None and hourly.rain else (weather.rain or 0) >= 0.5,
    )
    return draw_conditions(expected, 0, 0.0)

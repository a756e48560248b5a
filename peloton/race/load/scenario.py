"""From what a scenario file says to a Scenario: names become bibs, sentences orders, and gaps seconds."""

import datetime
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from peloton.base.errors import InputError, blaming, require_range
from peloton.base.text import KMH_PER_MPS, later
from peloton.course.course import Course
from peloton.formats.common.files import beside, read_text
from peloton.formats.common.times import parse_date, parse_duration_s, parse_start
from peloton.formats.racing.scenario_file import (
    ScenarioFile,
    SituationTable,
    StagePlan,
    TeamPlan,
    WeatherTable,
)
from peloton.race.conditions.mid_race import RoadGroup, Situation
from peloton.race.conditions.weather import Span, Weather
from peloton.race.load.classifications import Overall, read_overall, written_overall, written_points
from peloton.race.load.forecast import forecast_for
from peloton.race.load.programme import after_cut, programme_of
from peloton.race.orders.order import Order
from peloton.race.orders.parse import parse_order
from peloton.race.riders.field import Field
from peloton.race.riders.guests import with_guests
from peloton.race.riders.invented import FIELD_SIZES
from peloton.race.scenario import ForecastFile, Scenario, StandInField

MOST_ORDERS = 5000

_FAST_MPS = 17.0
_OTHERS_BEHIND_S = 180.0  # behind the last group that is named


def scenario_of_file(
    path: Path,
    written: ScenarioFile,
    course: Course,
    *,
    last_km: float | None,
    field: str | os.PathLike[str] | None,
    riders: int | None,
) -> Scenario:
    """Build the scenario that a file describes, on `course`, which is the file's own.

    The keywords override the file, whose kilometres keep their places.
    """
    read_text(path, notes=(notes := list[str]()))
    with blaming(path):
        named = None if written.field is None else field_source(path, written.field)
        starters = StandInField.unless(field or named, written.riders if riders is None else riders)
        guests = (beside(path, name) for name in written.guests)
        starters = with_guests(starters, guests, alone=written.time_trial or course.time_trial)
        scenario = stage_scenario(path, written, course, starters, last_km=last_km)
        with blaming("[points]"):
            points = written_points(path, written.points, starters, noted := list[str]())
        scenario = scenario.changed(
            points=points,
            one_day=written.one_day,
            notes=(*(f"{path.name}: {note}" for note in notes), *noted, *scenario.notes),
        )
        groups = (written.parameters or {}).items()
        parameters = {f"{group}.{name}": value for group, values in groups for name, value in values.items()}
        scenario = scenario.changed(
            stage=written.stage,
            stages=written.stages,
            bonuses_s=written.bonuses_s,
            sprint_bonuses_s=written.sprint_bonuses_s,
            mishaps=written.mishaps,
            form=written.form,
            parameters=parameters,
        )
        scenario = _from_overall(scenario, written_overall(path, written.standings, starters))
        if written.situation is None:
            return scenario
        with blaming("[situation]"):
            return _joined(scenario, _situation(written.situation, scenario.field))


def with_standings(scenario: Scenario, path: Path) -> Scenario:
    """Give a scenario the overall standings that a file holds."""
    return _from_overall(scenario, read_overall(path, scenario.field))


def _from_overall(scenario: Scenario, overall: Overall) -> Scenario:
    stage, next_stage = scenario.stage, overall.stages_over and overall.stages_over + 1
    if stage is None and next_stage and next_stage <= scenario.stage_and_stages[1]:
        stage = next_stage
    notes = (*scenario.notes, *overall.notes)
    return scenario.without(overall.out).changed(standings=overall.deficits_s, stage=stage, notes=notes)


def note_surfaces(scenario: Scenario) -> Scenario:
    """Add a note to a one-day race that is all asphalt, since a track does not tell of cobbles."""
    if not scenario.is_one_day or scenario.time_trial or scenario.terrain.rough_frac.any():
        return scenario
    note = (
        "no cobbles or gravel are marked, so this one-day race is all on asphalt; if it has any, add "
        "[[sectors]] to a course file or waypoints named Cobbles and Asphalt, or give a --map"
    )
    return scenario.changed(notes=(*scenario.notes, note))


def field_source(path: Path, name: str) -> str | Path:
    """Resolve the `field` of the file at `path`: a bundled one, or a start list beside that file."""
    return name if name.lower() in FIELD_SIZES else beside(path, name)


def stage_scenario(
    path: Path, plan: StagePlan, course: Course, field: Field, *, last_km: float | None = None
) -> Scenario:
    """Build one day's scenario from its plan: roles, weather, closures and orders."""
    field = with_roles(field, plan.teams)
    (date, start), table, notes = _date_and_start(plan), plan.weather or WeatherTable(), list[str]()
    scenario = Scenario(course, field=field, time_trial=plan.time_trial, team_trial=plan.team_trial)
    with blaming("[weather]"):
        weather = _weather(table)
        if table.forecast is not None:
            if start is None:
                raise InputError(
                    "a forecast needs the time of the start, such as `start = 2026-07-14T13:00:00`"
                )
            file = beside(path, table.forecast)
            hourly, notes = forecast_for(file, start, course, scenario.terrain)
            weather = replace(weather, hourly=hourly)
            scenario = scenario.changed(forecast=ForecastFile(file.absolute(), start.tzinfo))
    scenario = scenario.changed(
        weather=weather,
        start_time=start
        and (start.time() if isinstance(start, datetime.datetime) else start.replace(tzinfo=None)),
        date=date,
        programme=programme_of(plan, course, start) if isinstance(plan, ScenarioFile) else scenario.programme,
        notes=tuple(notes),
    )
    if plan.closures:
        from peloton.race.load.closures import with_closures

        scenario = with_closures(scenario, plan.closures)
    orders: list[Order] = []
    for team in plan.teams:
        for text in team.orders:
            orders += parse_order(text, field.find_team(team.name), field, scenario.course)
            if len(orders) > MOST_ORDERS:
                raise InputError(f"has over {MOST_ORDERS:,} orders to riders; remove some")
    scenario = scenario.changed(orders=orders)
    return scenario if last_km is None else _last(scenario, last_km * 1000)


def with_roles(field: Field, plans: Sequence[TeamPlan]) -> Field:
    """Give the field the roles in its teams' plans. A team that names its leader or sprinter has no other."""
    roles: dict[int, str] = {}
    teams, taken = set[str](), set[tuple[str, str | None]]()
    for plan in plans:
        if (team := field.find_team(plan.name)) in teams:
            raise InputError(f"{team} has two plans; join them")
        teams.add(team)
        named = [(who, "helper") for who in plan.helpers] + [(who, "free") for who in plan.free]
        named += [(who, role) for role in ("sprinter", "leader") if (who := getattr(plan, role)) is not None]
        for who, role in named:
            with blaming(f"the {role} of {team}"):
                rider = field.find_rider(who, team=team)
                if roles.setdefault(rider.bib, role) != role and roles[rider.bib] != "sprinter":
                    raise InputError(f"{rider.name} has the role {roles[rider.bib]} too; give him one")
            if role in ("leader", "sprinter"):
                taken.add((team, role))
    riders = (
        replace(rider, role=roles.get(rider.bib))
        if rider.bib in roles or (rider.team, rider.role) in taken
        else rider
        for rider in field.riders
    )
    return replace(field, riders=tuple(riders))


def _last(scenario: Scenario, length_m: float) -> Scenario:
    """Only the end of the race, with the orders and the hours that belong to it."""
    course = scenario.course.last_part(length_m)
    cut_m, to_go_s = scenario.course.distance_m - course.distance_m, scenario.terrain.to_go_s
    cut_s = float(round(to_go_s[0] - to_go_s[round(cut_m / scenario.course.grid.step_m) + 1]))
    kept = [order for order in scenario.orders if _ends_m(order) > cut_m]
    orders = [
        replace(
            order,
            at_m=order.at_m and max(order.at_m - cut_m, 0.0),
            until_m=order.until_m and order.until_m - cut_m,
            at_s=order.at_s and max(order.at_s - cut_s, 0.0),
        )
        for order in kept
    ]
    weather, start, lost = scenario.weather, scenario.start_time, len(scenario.orders) - len(kept)
    if weather.hourly:
        hourly = replace(weather.hourly, elapsed_s=tuple(at_s - cut_s for at_s in weather.hourly.elapsed_s))
        weather = replace(weather, hourly=hourly)
    notes = [f"left out the orders that end before the last {length_m / 1000:g} km"] * bool(lost)
    return scenario.changed(
        course=course,
        stoppages=tuple(stop.moved(-cut_m, -cut_s) for stop in scenario.stoppages if stop.distance_m > cut_m),
        orders=orders,
        weather=weather,
        programme=after_cut(scenario.programme, cut_m) if cut_m else scenario.programme,
        start_time=start and later(start, cut_s),
        notes=(*scenario.notes, *notes),
    )


def _joined(scenario: Scenario, situation: Situation) -> Scenario:
    """Without the orders for road that every rider has behind him, which would all be given at once."""
    leads_s = [0.0, *(group.lead_s for group in situation.groups)]
    tail_m = scenario.course.distance_m - situation.to_go_m - _FAST_MPS * (max(leads_s) - min(leads_s))
    orders = [order for order in scenario.orders if _ends_m(order) > tail_m]
    notes = ["left out the orders that end before the race is joined"] * (len(orders) < len(scenario.orders))
    return scenario.changed(situation=situation, orders=orders, notes=(*scenario.notes, *notes))


def _ends_m(order: Order) -> float:
    waits = order.at_m is None or order.rivals or order.is_standing
    return order.until_m or (float("inf") if waits else (order.at_m or 0) + 1)


def _date_and_start(plan: StagePlan) -> tuple[datetime.date | None, datetime.datetime | datetime.time | None]:
    """The day may be given by `date`, or with the time in `start`."""
    date, start = _start(plan.start)
    if plan.date is None:
        return date, start
    with blaming("`date`"):
        day = parse_date(str(plan.date))
    if date not in (None, day):
        raise InputError(f"`date` is {day}, and `start` is on {date}; give the day once")
    return day, datetime.datetime.combine(day, start) if isinstance(start, datetime.time) else start


def _start(written: Any) -> tuple[datetime.date | None, datetime.datetime | datetime.time | None]:
    """The day, and the time with its date if it has one. Either may be left out."""
    if not isinstance(written, datetime.date | datetime.time | None):
        with blaming("`start`"):
            only_a_day = re.fullmatch(r"\d{4}-\d\d-\d\d", text := str(written).strip())
            written = parse_start(f"{text}T12:00" if only_a_day else text)
        if only_a_day:
            return written.date(), None
    if isinstance(written, datetime.datetime):
        return written.date(), written
    return (written, None) if isinstance(written, datetime.date) else (None, written)


def _weather(table: WeatherTable) -> Weather:
    if table.wind_mps is not None and table.wind_kmh is not None:
        raise InputError("give `wind_mps` or `wind_kmh`, not both")
    if not isinstance(table.rain, bool | int | float | None):
        raise InputError(f"`rain` must be true, false or a chance from 0 to 1, not {table.rain!r:.40}")
    wind_mps = _span("wind_kmh", table.wind_kmh, 1 / KMH_PER_MPS)
    return Weather(
        wind_mps=_span("wind_mps", table.wind_mps) if wind_mps is None else wind_mps,
        wind_from_deg=_span("wind_from_deg", table.wind_from_deg),
        temperature_c=_span("temperature_c", table.temperature_c),
        rain=table.rain,
    )


def _span(key: str, written: Any, factor: float = 1.0) -> Span | None:
    if written is None:
        return None
    ends = written if isinstance(written, list) else [written]
    if len(ends) not in (1, 2) or not all(type(end) in (int, float) and abs(end) < 1e9 for end in ends):
        raise InputError(f"`{key}` must be a number, or a range such as [3, 8], not {written!r:.40}")
    return (ends[0] * factor, ends[1] * factor) if len(ends) == 2 else float(ends[0] * factor)


def _situation(table: SituationTable, field: Field) -> Situation:
    groups = []
    for number, group in enumerate(table.groups, 1):
        with blaming(f"group no. {number}"):
            if (group.lead is None) == (group.behind is None):
                raise InputError("give either its `lead` on the bunch, or how far `behind` the bunch it is")
            lead_s = -parse_duration_s(group.behind) if group.lead is None else parse_duration_s(group.lead)
            if not group.riders:
                raise InputError("has no riders; name some")
            groups.append(RoadGroup(tuple(field.find_rider(who).bib for who in group.riders), lead_s))
    if table.favourites:
        named = {field.find_rider(who).bib for who in table.favourites}
        if twice := named & {bib for group in groups for bib in group.bibs}:
            raise InputError(f"{field.find_rider(twice.pop()).name} is with the favourites and in a group")
        named.update(*(group.bibs for group in groups))
        last_s = max([0.0, *(-group.lead_s for group in groups)])
        behind_s = (
            last_s + _OTHERS_BEHIND_S
            if table.others_behind is None
            else parse_duration_s(table.others_behind)
        )
        require_range("`others_behind`", behind_s, 5, 7200, "s")
        if others := tuple(rider.bib for rider in field.riders if rider.bib not in named):
            groups.append(RoadGroup(others, -behind_s, beaten=True))
    elif table.others_behind is not None:
        raise InputError("`others_behind` needs `favourites`, the riders who are left in the bunch")
    elapsed_s = None if table.elapsed is None else parse_duration_s(table.elapsed)
    return Situation(1000 * table.km_to_go, tuple(groups), elapsed_s)

"""A pacing plan, ridden in the race engine."""

import math
from dataclasses import replace

import numpy as np

from peloton.race.conditions.weather import Weather
from peloton.race.orders.order import Order
from peloton.race.pace import weather_of
from peloton.race.race import Race
from peloton.race.riders.field import Field
from peloton.race.riders.guests import rider_of_athlete
from peloton.race.scenario import Scenario
from peloton.ride.model.bodies import cda_in_m2
from peloton.ride.pacing.plan import Plan


def race_plan(plan: Plan) -> float:
    """Ride a plan as a time trial in the race engine, in usual form and with no mishap, and give the time."""
    rider = rider_of_athlete(plan.athlete, 1, alone=True)
    rider = replace(rider, tt_cda_m2=cda_in_m2(plan.athlete, plan.position))
    orders = tuple(
        Order(
            1, "time_trial", at_m=each.start_m or None, until_m=each.end_m + 1, power_w=max(each.power_w, 1)
        )
        for each in plan.segments
    )
    scenario = Scenario(
        plan.course, field=Field((rider,)), time_trial=True, orders=orders, mishaps=False, form=False
    )
    race = Race(scenario.changed(weather=_as_met(plan, scenario)))
    race.advance(math.inf)
    return float(race.state.riders["finish_s"][0])


def _as_met(plan: Plan, scenario: Scenario) -> Weather:
    """The plan's weather at the same places: the engine lays a forecast along the road at its own pace."""
    weather, to_go_s = weather_of(plan), scenario.terrain.to_go_s
    if weather.hourly is None:
        return weather
    planned_s = np.append(0.0, np.cumsum(plan.run.time_s))
    elapsed_s = np.interp(weather.hourly.elapsed_s, planned_s, to_go_s[0] - to_go_s[-len(planned_s) :])
    return Weather(hourly=replace(weather.hourly, elapsed_s=tuple(elapsed_s.tolist())))

"""A pacing plan, ridden in the race engine."""

import math
from dataclasses import replace

import numpy as np

from peloton.race.orders.order import Order
from peloton.race.pace_weather import weather_of
from peloton.race.race import Race
from peloton.race.riders.field import Field
from peloton.race.riders.guests import rider_of_athlete
from peloton.race.scenario import Scenario
from peloton.ride.model.bodies import cda_in_m2
from peloton.ride.pacing.plan import Plan


def race_plan(plan: Plan) -> float:
    """The time of a time trial in which the plan is the rider's orders, in usual form and with no mishap.

    The engine knows no yaw and makes no stops: it rides with the CdA from dead ahead, and the time spent
    standing is added.
    """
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
    riding_s = np.append(0.0, np.cumsum(plan.run.time_s))
    race = Race(scenario.changed(weather=weather_of(plan.outing.air, riding_s)))
    race.advance(math.inf)
    return float(race.state.riders["finish_s"][0]) + plan.stopped_s

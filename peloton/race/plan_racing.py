"""A pacing plan, ridden in the race engine."""

from dataclasses import asdict

from peloton.race.engine.records import record
from peloton.race.engine.tuning import Tuning
from peloton.race.field import Field
from peloton.race.guests import rider_of_athlete
from peloton.race.order import Order
from peloton.race.race import Race
from peloton.race.scenario import Scenario
from peloton.race.weather import Weather
from peloton.ride.bodies import cda_in_m2
from peloton.ride.pacing import Plan


def race_plan(plan: Plan) -> float:
    """The time of a time trial in which the plan is the rider's orders, on a usual day with no mishap."""
    athlete = plan.athlete
    rider = rider_of_athlete(athlete, 1)
    scenario = Scenario(
        plan.course,
        field=Field((rider,)),
        weather=Weather(**asdict(plan._air)),
        time_trial=True,
        orders=tuple(
            Order(
                1,
                "time_trial",
                at_m=each.start_m or None,
                until_m=each.end_m + 1,
                power_w=max(each.power_w, 1),
            )
            for each in plan.segments
        ),
    )
    tuning = record(
        Tuning, asphalt_crr=athlete.crr, trial_cda_frac=cda_in_m2(athlete, plan.position) / rider.cda_m2
    )
    race = Race.__new__(Race)
    race._set_up(scenario, 1, False, tuning)
    day = {
        "fresh_cp_w": athlete.cp_w,
        "fresh_peak_w": athlete.peak_w,
        "fragility": 1,
        "handling": athlete.handling,
    }
    for column, value in day.items():
        race._state.riders[column][:] = value
    race._model.outlook["crash_risk"][:] = race._model.outlook["puncture_risk"][:] = 0
    race.advance(float("inf"))
    return float(race._state.riders["finish_s"][0])

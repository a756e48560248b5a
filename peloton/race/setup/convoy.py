"""The cars that follow a race, in the order that the standings give them (UCI 2.3.019)."""

import numpy as np

from peloton.engine.enums import NOBODY, Duty
from peloton.engine.records import Table, table
from peloton.engine.state import Car
from peloton.race.setup.team_plans import Plans

_MOST_TEAMS, _SMALLEST_TEAM = 25, 3  # with cars of their own


def line_up_cars(plans: Plans, *, time_trial: bool) -> Table[Car]:
    """Two neutral cars, each team's first car, each team's second, and a neutral car behind everybody.

    A time trial has no convoy: a rider's car is right behind him.
    """
    best_s = np.full(len(plans.teams), np.inf)
    np.minimum.at(best_s, plans.riders["team"], plans.riders["deficit_s"])
    ranked = np.argsort(best_s, kind="stable")
    teams = ranked[plans.teams["count"][ranked] >= _SMALLEST_TEAM][:_MOST_TEAMS].tolist()
    cars = [
        (NOBODY, Duty.BUNCH),
        (NOBODY, Duty.BREAK),
        *((team, duty) for duty in (Duty.BUNCH, Duty.BREAK) for team in teams),
        (NOBODY, Duty.TAIL),
    ]
    team, duty = np.array(cars)[: 0 if time_trial else None].T
    return table(Car, len(team), {"team": team, "duty": duty})

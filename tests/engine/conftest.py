from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from peloton import Race, Scenario, Weather
from peloton.engine.groups import member
from peloton.engine.road import outlook_of
from peloton.race.conditions.mid_race import RoadGroup, Situation

CALM = Weather(wind_mps=0, rain=False)


@cache
def _scenario(course):
    return Scenario.load(course, weather=CALM).changed(mishaps=False, form=False)


class Moment:
    """A race set up part of the way through, just after the directors' first look at it."""

    def __init__(self, course, km_to_go, *groups, seed=1, **changes):
        groups = tuple(RoadGroup(tuple(bibs), lead_s) for bibs, lead_s in groups)
        scenario = _scenario(course).changed(situation=Situation(1000 * km_to_go, groups), **changes)
        self.race = Race(scenario, seed=seed)
        self.model, self.riders = self.race.model, self.race.state.riders
        self.ride(1)

    @property
    def state(self):
        return self.race.state

    @property
    def bunch(self):
        return self.state.groups[self.state.race.bunch]

    def ride(self, for_s):
        self.race.advance(self.race.time_s + for_s)

    def index(self, bib):
        return int(np.flatnonzero(self.riders["bib"] == bib)[0])

    def rider(self, bib):
        return self.riders[self.index(bib)]

    def outlook(self, group=None):
        return outlook_of(self.model, member(self.state, self.bunch if group is None else group, 0))

    def ask(self, rule, *more):
        """Apply a rule to the bunch."""
        return rule(self.model, self.state, self.bunch, self.outlook(), *more)


@pytest.fixture(scope="session")
def moment():
    return Moment


@pytest.fixture(scope="session")
def usual():
    """Gives a built-in course's scenario, with the usual field on a calm day."""
    return lambda course, **changes: replace(_scenario(course), **changes)

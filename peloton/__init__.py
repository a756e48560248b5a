"""A bicycle-race simulator. What is exported here is the public API; all else may change.

>>> import peloton
>>> result = peloton.Race(peloton.Scenario.load("mountain"), seed=1).run()
>>> result.results.head()  # doctest: +SKIP
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from peloton.analysis.attack import attack
    from peloton.analysis.batch import batch, odds
    from peloton.analysis.compare import compare
    from peloton.analysis.odds_from_here import odds_from_here
    from peloton.analysis.sweep import sweep
    from peloton.analysis.tour import Tour, tour, tour_odds
    from peloton.base.errors import InputError, NoAnswerError
    from peloton.course.course import Course
    from peloton.formats.racing.rider_file import Athlete
    from peloton.maps.roadmap import RoadMap
    from peloton.plots.batch_report import write_report
    from peloton.plots.race import plot_race
    from peloton.race.conditions.weather import Weather
    from peloton.race.orders.order import Order
    from peloton.race.output.result import Result
    from peloton.race.pace import pace
    from peloton.race.parameters import parameters
    from peloton.race.race import Race
    from peloton.race.riders.field import Field
    from peloton.race.riders.rider import Rider
    from peloton.race.scenario import Scenario
    from peloton.raceday.api import detour, roadbook, support
    from peloton.raceday.many_places.from_to import from_to
    from peloton.raceday.many_places.marshals import marshals
    from peloton.raceday.navigation.api import navigate
    from peloton.raceday.off_road.grid import Grid
    from peloton.raceday.spectators.api import spectators
    from peloton.raceday.traffic.api import traffic
    from peloton.ride.fit.replay import replay
    from peloton.ride.fit.rider import fit_rider
    from peloton.ride.ride import Ride

__all__ = [
    "Athlete",
    "Course",
    "Field",
    "Grid",
    "InputError",
    "NoAnswerError",
    "Order",
    "Race",
    "Result",
    "Ride",
    "Rider",
    "RoadMap",
    "Scenario",
    "Tour",
    "Weather",
    "attack",
    "batch",
    "compare",
    "detour",
    "fit_rider",
    "from_to",
    "marshals",
    "navigate",
    "odds",
    "odds_from_here",
    "pace",
    "parameters",
    "plot_race",
    "replay",
    "roadbook",
    "spectators",
    "support",
    "sweep",
    "tour",
    "tour_odds",
    "traffic",
    "write_report",
]

# Names load on first use, so that `peloton --help` does not wait for numba and pandas.
_HOMES = {
    "Athlete": "formats.racing.rider_file",
    "Course": "course.course",
    "Field": "race.riders.field",
    "Grid": "raceday.off_road.grid",
    "InputError": "base.errors",
    "NoAnswerError": "base.errors",
    "Order": "race.orders.order",
    "Race": "race.race",
    "Result": "race.output.result",
    "Ride": "ride.ride",
    "Rider": "race.riders.rider",
    "RoadMap": "maps.roadmap",
    "Scenario": "race.scenario",
    "Tour": "analysis.tour",
    "Weather": "race.conditions.weather",
    "attack": "analysis.attack",
    "batch": "analysis.batch",
    "compare": "analysis.compare",
    "detour": "raceday.api",
    "fit_rider": "ride.fit.rider",
    "from_to": "raceday.many_places.from_to",
    "marshals": "raceday.many_places.marshals",
    "navigate": "raceday.navigation.api",
    "odds": "analysis.batch",
    "odds_from_here": "analysis.odds_from_here",
    "pace": "race.pace",
    "parameters": "race.parameters",
    "plot_race": "plots.race",
    "replay": "ride.fit.replay",
    "roadbook": "raceday.api",
    "spectators": "raceday.spectators.api",
    "support": "raceday.api",
    "sweep": "analysis.sweep",
    "tour": "analysis.tour",
    "tour_odds": "analysis.tour",
    "traffic": "raceday.traffic.api",
    "write_report": "plots.batch_report",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'peloton' has no attribute {name!r}")
    return getattr(import_module(f"peloton.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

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
    from peloton.analysis.navigation import navigate
    from peloton.analysis.odds_from_here import odds_from_here
    from peloton.analysis.race_day import detour, roadbook, support
    from peloton.analysis.spectators import spectators
    from peloton.analysis.sweep import sweep
    from peloton.analysis.tour import Tour, tour, tour_odds
    from peloton.analysis.traffic import traffic
    from peloton.base.errors import InputError, NoAnswerError
    from peloton.course.course import Course
    from peloton.course.maps.roadmap import RoadMap
    from peloton.formats.athlete import Athlete
    from peloton.plots.race import plot_race
    from peloton.plots.report import write_report
    from peloton.race.field import Field
    from peloton.race.order import Order
    from peloton.race.parameters import parameters
    from peloton.race.planning import pace
    from peloton.race.race import Race
    from peloton.race.result import Result
    from peloton.race.rider import Rider
    from peloton.race.scenario import Scenario
    from peloton.race.weather import Weather
    from peloton.raceday.from_to import from_to
    from peloton.raceday.marshals import marshals
    from peloton.raceday.off_road.grid import Grid
    from peloton.ride.fitting import fit_rider
    from peloton.ride.replay import replay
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
    "Athlete": "formats.athlete",
    "Course": "course.course",
    "Field": "race.field",
    "Grid": "raceday.off_road.grid",
    "InputError": "base.errors",
    "NoAnswerError": "base.errors",
    "Order": "race.order",
    "Race": "race.race",
    "Result": "race.result",
    "Ride": "ride.ride",
    "Rider": "race.rider",
    "RoadMap": "course.maps.roadmap",
    "Scenario": "race.scenario",
    "Tour": "analysis.tour",
    "Weather": "race.weather",
    "attack": "analysis.attack",
    "batch": "analysis.batch",
    "compare": "analysis.compare",
    "detour": "analysis.race_day",
    "fit_rider": "ride.fitting",
    "from_to": "raceday.from_to",
    "marshals": "raceday.marshals",
    "navigate": "analysis.navigation",
    "odds": "analysis.batch",
    "odds_from_here": "analysis.odds_from_here",
    "pace": "race.planning",
    "parameters": "race.parameters",
    "plot_race": "plots.race",
    "replay": "ride.replay",
    "roadbook": "analysis.race_day",
    "spectators": "analysis.spectators",
    "support": "analysis.race_day",
    "sweep": "analysis.sweep",
    "tour": "analysis.tour",
    "tour_odds": "analysis.tour",
    "traffic": "analysis.traffic",
    "write_report": "plots.report",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'peloton' has no attribute {name!r}")
    return getattr(import_module(f"peloton.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

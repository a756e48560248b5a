"""The trips of a day: read from a file, or drawn from where people live and work on a map."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError, require_range
from peloton.base.text import clock, later
from peloton.formats.geo.osm_buildings import PREMISES, read_premises
from peloton.formats.transport.car_trips import MAX_TRIPS, Trips, read_trips
from peloton.maps.index import Kerb
from peloton.maps.locate import FAR_M, coverage
from peloton.maps.network import Records
from peloton.maps.roadmap import RoadMap
from peloton.maps.tags import KINDS
from peloton.raceday.rolling_closure import RollingClosure

PERIOD_S = 7200.0
USUAL_PERIOD_S = (0.0, PERIOD_S)
NO_PREMISES = np.empty(0, PREMISES)

# Households and workplaces for each kilometre of street, on the scale of `read_premises`. All are guesses.
_BY_STREET = {
    **dict.fromkeys(("residential", "living_street", "road"), (20.0, 5.0)),
    **dict.fromkeys(("primary", "secondary", "tertiary"), (10.0, 30.0)),
    **dict.fromkeys(("unclassified", "trunk"), (4.0, 4.0)),
    "service": (2.0, 10.0),
}
_BLOCK_M = 150.0  # a longer road between two junctions is open country for the rest
_STREET_SHARE = 0.2  # of the streets' estimate, that is kept beside the buildings: no map has them all
_DOORSTEP_M = 300.0
_COMMUTE_M = 8000.0  # each this much farther, a workplace is e times less likely
_OFFERS = 8


def premises_of(roadmap: RoadMap) -> Records:
    """Read the homes and workplaces of a map's file, if it has one."""
    return read_premises(roadmap.source) if roadmap.source else NO_PREMISES


def trips_on(
    kerb: Kerb,
    roadmap: RoadMap,
    cars: int | None,
    file: Path | None,
    seed: int,
    closure: RollingClosure | None = None,
    *,
    whole_race: bool = False,
) -> Trips:
    """Read the trips of a file, or draw so many from the map, over two hours or the whole of a `closure`."""
    if whole_race and not (closure and file is None):
        raise InputError("--whole-race spreads drawn cars over a race; it needs --cars and --course")
    if (cars is None) == (file is None):
        raise InputError("give either a number of cars (--cars) or a file of trips (--trips)")
    if not len(kerb.roads):
        raise InputError("the map has no road that a car may use")
    if file is None:
        period_s = period_of(closure if whole_race else None)
        drawn = draw_trips(kerb, cars or 0, seed, premises_of(roadmap), period_s)
        return replace(drawn, notes=(_period_note(period_s, closure),)) if closure else drawn
    trips = read_trips(file, closure.start if closure else None)
    far = np.maximum(kerb.nearest(trips.start)[2], kerb.nearest(trips.end)[2]) > FAR_M
    if far.all():
        raise InputError(
            f"{file}: no trip has both ends within {FAR_M:,.0f} m of a road, and {coverage(kerb.network)}; "
            "check whether latitude and longitude are swapped"
        )
    note = (
        f"{far.sum():,} of the trips, such as no. {far.argmax() + 1}, start or end over {FAR_M:,.0f} m "
        "from any road, and count as having no route"
    )
    return Trips(trips.depart_s, trips.start, trips.end, trips.notes + (note,) * bool(far.any()))


def _period_note(period_s: tuple[float, float], closure: RollingClosure) -> str:
    (from_s, until_s), open_s = period_s, period_of(closure)[1]
    note = f"the cars set off evenly over {clock(until_s - from_s)}, from {_race_time(from_s, closure)}"
    if open_s > until_s:
        note += f", but roads are shut until {_race_time(open_s, closure)}"
        note += "; --whole-race spreads them over all of it"
    return note


def _race_time(time_s: float, closure: RollingClosure) -> str:
    if closure.start:
        return f"{later(closure.start, time_s):%H:%M}"
    return f"{clock(abs(time_s))} {'before' if time_s < 0 else 'after'} the start" if time_s else "the start"


def period_of(closure: RollingClosure | None) -> tuple[float, float]:
    """When drawn cars set off: from the first closing to the last reopening, for at least `PERIOD_S`."""
    if closure is None:
        return USUAL_PERIOD_S
    from_s = min([float(closure.roads["closes_s"].min()), *(one.from_s for one in closure.fixed)])
    until_s = max([float(closure.roads["opens_s"].max()), *(one.until_s for one in closure.fixed)])
    return from_s, max(until_s, from_s + PERIOD_S)


def draw_trips(
    kerb: Kerb,
    cars: int,
    seed: int,
    premises: Records = NO_PREMISES,
    period_s: tuple[float, float] = USUAL_PERIOD_S,
) -> Trips:
    """Draw trips that set off evenly over `period_s`. Half go from home to work, and half come back."""
    require_range("the number of cars", cars, 1, MAX_TRIPS)
    require_range("the seed", seed, 0, 2**63 - 1)
    if not len(kerb.roads):
        raise InputError("the map has no road that a car may use")
    random = np.random.default_rng(seed)
    homes, jobs = _people(kerb, premises)
    roads, network = len(kerb.roads), kerb.network
    home = random.choice(roads, cars, p=homes / homes.sum())
    offers = random.choice(roads, (cars, _OFFERS), p=jobs / jobs.sum())
    places = (network.graph.east_m + 1j * network.graph.north_m)[2 * kerb.roads]
    appeal = random.gumbel(size=offers.shape) - np.abs(places[offers] - places[home, None]) / _COMMUTE_M
    ends = np.array([home, offers[np.arange(cars), appeal.argmax(axis=1)]])
    edges = 2 * kerb.roads[np.where(np.arange(cars) % 2, ends[::-1], ends)]
    along_m = random.uniform(0.05, 0.95, edges.shape) * network.length_m[edges]
    start, end = np.stack(network.locate(edges, along_m), axis=-1)
    return Trips(np.linspace(*period_s, cars, endpoint=False), start, end)


def _people(kerb: Kerb, premises: Records) -> Floats:
    """Homes and jobs by road of the kerb: those of its buildings, and those that its kind suggests."""
    roads = kerb.network.roads[kerb.roads]
    usual = np.array([_BY_STREET.get(kind.name, (0.1, 0.1)) for kind in KINDS])[roads["kind"]]
    people = _STREET_SHARE * usual.T * np.minimum(roads["length_m"], _BLOCK_M) / 1000
    road, _, off_m = kerb.nearest(np.column_stack([premises["lat_deg"], premises["lon_deg"]]))
    for row, column in zip(people, ("homes", "jobs"), strict=True):
        np.add.at(row, np.searchsorted(kerb.roads, road), premises[column] * (off_m < _DOORSTEP_M))
    return np.asarray(people)

"""Trips drawn from where people live and work on a map."""

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError, require_range
from peloton.formats.geo.osm_buildings import PREMISES
from peloton.formats.transport.car_trips import MAX_TRIPS, Trips
from peloton.maps.kerb import Kerb
from peloton.maps.network import Records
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


def period_of(closure: RollingClosure | None) -> tuple[float, float]:
    """On the race clock: from the first closing to the last reopening, and for at least `PERIOD_S`."""
    if closure is None:
        return USUAL_PERIOD_S
    from_s = float(closure.roads["closes_s"].min())
    return from_s, max(float(closure.roads["opens_s"].max()), from_s + PERIOD_S)


def draw_trips(
    kerb: Kerb,
    cars: int,
    seed: int,
    premises: Records = NO_PREMISES,
    period_s: tuple[float, float] = USUAL_PERIOD_S,
) -> Trips:
    """Half go from home to work and half come back. They set off evenly over `period_s`."""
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

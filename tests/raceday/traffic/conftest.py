import numpy as np
import pytest

from peloton import RoadMap
from peloton.base.geometry import Plane
from peloton.formats.geo.osm import Extract, Way
from peloton.formats.transport.car_trips import Trips
from peloton.maps.cache import PreparedMap
from peloton.raceday.traffic.simulation import Simulation


class Land:
    """Roads and trips in metres, as east + i north."""

    def __init__(self, *roads):
        """Each is its points, and then perhaps its tags. The speed limit is 10 m/s."""
        numbers, ways = {}, []
        for road in roads:
            points, tags = (road[:-1], road[-1]) if isinstance(road[-1], dict) else (road, {})
            nodes = np.array([numbers.setdefault(point, len(numbers)) for point in points])
            tags = {"highway": "primary", "maxspeed": "36", **tags}
            ways.append(Way(len(ways) + 1, tags, nodes, *self.degrees(points).T))
        self.roadmap = RoadMap(PreparedMap.of(Extract(ways)))

    @staticmethod
    def degrees(points):
        points = np.array(points, complex)
        return np.stack(Plane(47.0, 2.0).locate(points.real, points.imag), axis=-1)

    def trips(self, depart_s, start, end):
        depart_s, start, end = np.broadcast_arrays(np.array(depart_s, float, ndmin=1), start, end)
        return Trips(depart_s, self.degrees(start), self.degrees(end))

    def simulation(self, depart_s, start, end, closure=None):
        return Simulation(self.roadmap, self.roadmap.kerb(), self.trips(depart_s, start, end), closure)

    def drive(self, *trips):
        """Each car's time, and the cars."""
        simulation = self.simulation(*trips)
        simulation.run(100_000)
        cars = simulation.town.cars
        return cars["arrived_s"] - cars["depart_s"], cars


@pytest.fixture(scope="session")
def land_of():
    return Land

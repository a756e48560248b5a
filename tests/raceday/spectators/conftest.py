import numpy as np
import pandas as pd
import pytest

from peloton.base.geometry import Plane
from peloton.formats.transport.gtfs import Service
from peloton.raceday.spectators.transit import Transit

PLANE = Plane(45.0, 3.0)


@pytest.fixture(scope="session")
def network():
    """Make a `Transit` from stops in metres east and north, and trips as lists of (stop, time)."""

    def make(stops_m, trips, capacity=None, shapes_m=None, **columns):
        lat, lon = PLANE.locate(*np.array(stops_m, float).T)
        stops = pd.DataFrame({"id": "", "name": [f"S{n}" for n in range(len(lat))], "lat": lat, "lon": lon})
        calls = pd.DataFrame(
            [
                (trip, stop, float(s), float(s), True, True)
                for trip, calls in enumerate(trips)
                for stop, s in calls
            ],
            columns=["trip", "stop", "arrive_s", "depart_s", "boards", "alights"],
        )
        lines = pd.DataFrame(
            {"line": [f"L{n}" for n in range(len(trips))], "mode": "bus", "shape": ""} | columns
        )
        shapes = {
            name: np.column_stack(PLANE.locate(*np.array(line_m, float).T))
            for name, line_m in (shapes_m or {}).items()
        }
        return Transit.of([Service(stops, lines, calls, shapes)], PLANE, capacity)

    return make

import math

import numpy as np
import pytest

METRES_PER_DEGREE = 111_194.93


@pytest.fixture
def gpx_file(tmp_path):
    """Write points given as metres east and north of 45°N 3°E, and waypoints as (name, east, north)."""

    def position(east_m, north_m):
        lat_deg = 45 + north_m / METRES_PER_DEGREE
        lon_deg = 3 + east_m / METRES_PER_DEGREE / math.cos(math.radians(lat_deg))
        return f'lat="{lat_deg:.7f}" lon="{lon_deg:.7f}"'

    def write(east_m, north_m, height_m=100.0, waypoints=()):
        points = zip(*np.broadcast_arrays(east_m, north_m, height_m), strict=True)
        path = tmp_path / "road.gpx"
        path.write_text(
            "<gpx>"
            + "".join(f"<wpt {position(*place)}><name>{name}</name></wpt>" for name, *place in waypoints)
            + "<trk><trkseg>"
            + "".join(f"<trkpt {position(east, north)}><ele>{up}</ele></trkpt>" for east, north, up in points)
            + "</trkseg></trk></gpx>",
            encoding="utf-8",
        )
        return path

    return write


@pytest.fixture
def hill_file(gpx_file):
    """A road north from (kilometres, gradient in percent) sections, with a point every 100 m."""

    def write(*sections, waypoints=()):
        rises_m = [grade_pct for km, grade_pct in sections for _ in range(round(km * 10))]
        height_m = np.cumsum([100.0, *rises_m])
        return gpx_file(0, 100.0 * np.arange(len(height_m)), height_m, waypoints)

    return write

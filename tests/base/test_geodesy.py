import numpy as np
import pyproj
import pytest

from peloton.base.geometry import EARTH_RADIUS_M, Plane, steps_m


@pytest.mark.parametrize("origin", [(45.0, 3.0), (-16.8, 179.9), (78.2, 15.6)])
def test_distances_and_the_plane_agree_with_proj(origin):
    offsets_deg = np.random.default_rng(1).uniform(-1.5, 1.5, (2, 50))
    lat_deg, lon_deg = origin[0] + offsets_deg[0], (origin[1] + offsets_deg[1] + 180) % 360 - 180
    proj = pyproj.Proj(proj="stere", lat_0=origin[0], lon_0=origin[1], R=EARTH_RADIUS_M)
    east_m, north_m = proj(lon_deg, lat_deg)
    np.testing.assert_allclose(Plane(*origin).project(lat_deg, lon_deg), [east_m, north_m], atol=1e-3)
    np.testing.assert_allclose(Plane(*origin).locate(east_m, north_m), [lat_deg, lon_deg], atol=1e-8)
    lengths_m = pyproj.Geod(a=EARTH_RADIUS_M, f=0).line_lengths(lon_deg, lat_deg)
    np.testing.assert_allclose(steps_m(lat_deg, lon_deg), lengths_m)

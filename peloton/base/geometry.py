"""Distances on the Earth, taken as a sphere, and a flat map round a point."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from peloton.base.arrays import Floats, Points

EARTH_RADIUS_M = 6_371_000.0  # the mean radius, as GPS software uses it; within 0.5% of the ellipsoid


def apart_m(lat1_deg: ArrayLike, lon1_deg: ArrayLike, lat2_deg: ArrayLike, lon2_deg: ArrayLike) -> Floats:
    """Great-circle distance, by the haversine formula."""
    lat1, lon1, lat2, lon2 = (np.radians(angle) for angle in (lat1_deg, lon1_deg, lat2_deg, lon2_deg))
    haversine = np.sin((lat2 - lat1) / 2) ** 2 + np.cos(lat1) * np.cos(lat2) * np.sin((lon2 - lon1) / 2) ** 2
    return np.asarray(2 * EARTH_RADIUS_M * np.arcsin(np.sqrt(np.minimum(haversine, 1))))


def steps_m(lat_deg: Floats, lon_deg: Floats) -> Floats:
    """The distance from each point of a line to the next."""
    return apart_m(lat_deg[:-1], lon_deg[:-1], lat_deg[1:], lon_deg[1:])


def along_m(lat_deg: Floats, lon_deg: Floats) -> Floats:
    """The distance along a line to each of its points."""
    return np.append(0.0, np.cumsum(steps_m(lat_deg, lon_deg)))


def nearest_on_segments(
    point: complex | Points, start: complex | Points, ahead: complex | Points
) -> tuple[Floats, Floats]:
    """Where segments come nearest a point: the share of the way along each, and the distance from there.

    A segment runs from `start` to `start + ahead`. The three arguments broadcast against each other.
    """
    off = np.subtract(point, start)
    share = np.clip((off * np.conj(ahead)).real / np.maximum(np.abs(ahead) ** 2, 1e-30), 0, 1)
    return share, np.abs(off - share * ahead)


@dataclass(frozen=True)
class Plane:
    """The stereographic map round an origin. It keeps angles, and lengths to 0.03% at 200 km.

    After Snyder (1987), Map Projections: A Working Manual, chapter 21.
    """

    lat_deg: float
    lon_deg: float

    def project(self, lat_deg: Floats, lon_deg: Floats) -> tuple[Floats, Floats]:
        """Metres east and north of the origin."""
        lat0, lat, lon = np.radians(self.lat_deg), np.radians(lat_deg), np.radians(lon_deg - self.lon_deg)
        sin_lat, cos_lat = np.sin(lat), np.cos(lat)
        toward = cos_lat * np.cos(lon)
        scale_m = 2 * EARTH_RADIUS_M / (1 + np.sin(lat0) * sin_lat + np.cos(lat0) * toward)
        return scale_m * cos_lat * np.sin(lon), scale_m * (np.cos(lat0) * sin_lat - np.sin(lat0) * toward)

    def locate(self, east_m: Floats, north_m: Floats) -> tuple[Floats, Floats]:
        """Latitude and longitude of points on the map."""
        lat0 = np.radians(self.lat_deg)
        east, north = east_m / EARTH_RADIUS_M, north_m / EARTH_RADIUS_M
        up = 1 - (east**2 + north**2) / 4
        toward = up * np.cos(lat0) - north * np.sin(lat0)
        lat = np.arctan2(up * np.sin(lat0) + north * np.cos(lat0), np.hypot(toward, east))
        return np.degrees(lat), (self.lon_deg + np.degrees(np.arctan2(east, toward)) + 180) % 360 - 180

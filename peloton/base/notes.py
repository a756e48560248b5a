"""How notes on a course say where something was mended."""

import math
from collections.abc import Iterable

from peloton.base.geometry import Floats
from peloton.base.text import listed


def counted(count: int, noun: str) -> str:
    """`1 point` or `3 points`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def places(distances_m: Iterable[float]) -> str:
    """`km 2.0, 14.5 and 80.1`, and a count for the rest of a long list."""
    return "km " + listed(list(dict.fromkeys(f"{distance_m / 1000:.1f}" for distance_m in distances_m)))


def area(lat_deg: Floats, lon_deg: Floats) -> str:
    """`latitudes 42.45 to 42.57 and longitudes 1.44 to 1.61`, rounded outward."""
    lats, lons = (
        f"{math.floor(axis.min() * 100) / 100:.2f} to {math.ceil(axis.max() * 100) / 100:.2f}"
        for axis in (lat_deg, lon_deg)
    )
    return f"latitudes {lats} and longitudes {lons}"

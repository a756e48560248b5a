"""The buildings, shops and offices of an OpenStreetMap extract, as places where people live and work."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import osmium
from numpy.typing import NDArray

from peloton.formats.geo.osm import osm_file

PREMISES = np.dtype([("lat_deg", float), ("lon_deg", float), ("homes", float), ("jobs", float)])

# Households and workplaces, in proportion to one another. All are guesses.
_BUILDINGS = {
    "yes": (1.5, 0.3),
    **dict.fromkeys(("house", "detached", "semidetached_house", "bungalow", "farm"), (1.0, 0.0)),
    **dict.fromkeys(("residential", "terrace"), (3.0, 0.0)),
    **dict.fromkeys(("apartments", "dormitory"), (8.0, 0.5)),
    "hotel": (6.0, 4.0),
    **dict.fromkeys(("commercial", "retail", "office", "industrial", "warehouse", "public"), (0.0, 8.0)),
    **dict.fromkeys(("school", "university", "hospital", "supermarket"), (0.0, 15.0)),
}
_BUSINESS = (0.0, 3.0)
_STAFFED = {"bank", "bar", "cafe", "clinic", "college", "fast_food", "fuel", "hospital", "pharmacy", "police"}
_STAFFED |= {"post_office", "restaurant", "school", "townhall", "university"}


def read_premises(path: Path) -> NDArray[Any]:
    """Read the places where people live and work.

    Of an extract that `read_osm` has read. A building is put at its first corner.
    """
    rows = []
    found: Any
    kinds = osmium.osm.NODE | osmium.osm.WAY
    reader = osmium.FileProcessor(osm_file(path), kinds).with_locations()
    for found in reader.with_filter(osmium.filter.KeyFilter("building", "shop", "office", "amenity")):
        tags = found.tags
        business = "shop" in tags or "office" in tags or tags.get("amenity") in _STAFFED
        if people := _BUSINESS if business else _BUILDINGS.get(tags.get("building", "")):
            with suppress(IndexError, osmium.InvalidLocationError):  # it lies outside the extract
                place = found.nodes[0] if found.is_way() else found
                rows.append((place.lat, place.lon, *people))
    return np.array(rows, PREMISES)

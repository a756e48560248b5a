"""Roads gathered into the streets that a town would speak of: one name, near one place."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from peloton.maps.roadmap import RoadMap
from peloton.routing.graph import Indices, indices

_SETTLEMENTS = ("city", "town", "village", "suburb")


@dataclass(frozen=True, eq=False)
class Streets:
    """`number` is by road; `name` and `near` are by street. A way with no name is a street of its own."""

    number: Indices
    name: list[str]
    near: list[str]

    @classmethod
    def of(cls, roadmap: RoadMap) -> "Streets":
        network = roadmap.network
        roads, edges = network.roads, 2 * np.arange(len(network.roads))
        towns = [place for place in roadmap.atlas.gazetteer.places if place.kind in _SETTLEMENTS]
        town = np.zeros(len(roads), int)
        if towns:
            known = network.plane.project(*np.array([(one.lat_deg, one.lon_deg) for one in towns]).T)
            middles = network.plane.project(*network.locate(edges, roads["length_m"] / 2))
            town = KDTree(np.column_stack(known)).query(np.column_stack(middles))[1]
        keys = np.column_stack([roads["name"], town, np.where(roads["name"], 0, roads["way"])])
        streets, number = np.unique(keys, axis=0, return_inverse=True)
        return cls(
            indices(number.ravel()),
            [network.names[name] or "Unnamed road" for name in streets[:, 0].tolist()],
            [towns[at].name if towns else "" for at in streets[:, 1].tolist()],
        )

"""A path through a graph of roads. A lone track is a graph of one road, and a circuit is a loop in it."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from peloton.course.road import Road
from peloton.routing.graph import Graph, Indices


@dataclass(frozen=True, eq=False)
class Route:
    """The edges of `graph` in riding order, from `start_m` along them. `roads[e]` is the road of edge `e`."""

    graph: Graph
    roads: tuple[Road, ...]
    path: Indices
    start_m: float = 0.0

    @classmethod
    def along(cls, road: Road) -> "Route":
        """From one end of a road to the other."""
        return cls(Graph(np.array([0]), np.array([1]), np.array([road.length_m])), (road,), np.array([0]))

    @cached_property
    def road(self) -> Road:
        """The whole way as one road."""
        starts_m = self.graph.along_m(self.path)
        roads = [self.roads[edge] for edge in self.path]
        columns = {
            field.name: np.concatenate([getattr(road, field.name) for road in roads])
            for field in fields(Road)
        }
        columns["distance_m"] += np.repeat(starts_m[:-1], [len(road.distance_m) for road in roads])
        return Road(**columns).section(self.start_m, float(starts_m[-1]))

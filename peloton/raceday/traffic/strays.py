"""Cars whose road an edit has taken away. They drive on to its end, and join the other roads there."""

from dataclasses import dataclass

import numpy as np

from peloton.base.arrays import Floats
from peloton.maps.network import Records
from peloton.raceday.traffic.simulation import Simulation
from peloton.routing.graph import Indices, indices


@dataclass(frozen=True, eq=False)
class Strays:
    """`sightings` are on the map as it was at `since_s`. Each car then takes the edge `exits` of that map."""

    sightings: Records
    exits: Indices
    since_s: float
    until_s: Floats
    speed_mps: Floats

    @classmethod
    def of(cls, old: Simulation, sightings: Records, kept: Indices) -> "Strays":
        """`kept` are the edges that cars may still use. A car turns back if none lies ahead of it.

        One that has none behind it either is cut off, and its exit is -1.
        """
        network, sightings = old.roadmap.network, sightings.copy()
        exit_at = np.full(network.tail.max() + 1, -1)
        exit_at[network.tail[kept]] = kept
        edge, along_m = sightings["edge"], sightings["along_m"]
        back = exit_at[network.head[edge]] < 0
        along_m[back] = (network.length_m[edge] - along_m)[back]
        speed_mps = network.length_m[edge] / old.town.edges["time_s"][edge]
        edge ^= back
        until_s = old.now_s + (network.length_m[edge] - along_m) / speed_mps
        sightings["held"] = False
        return cls(sightings, indices(exit_at[network.head[edge]]), old.now_s, until_s, speed_mps)

    def at(self, time_s: float) -> Records:
        """Those that are still on the road that has gone."""
        sightings = self.sightings.copy()
        sightings["along_m"] += self.speed_mps * (time_s - self.since_s)
        return sightings[(self.since_s <= time_s) & (time_s < self.until_s) & (self.exits >= 0)]

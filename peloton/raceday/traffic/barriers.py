"""The rolling closure as drivers meet it: turns that are barred, and how long they must expect to wait."""

import numpy as np

from peloton.base.arrays import Floats
from peloton.maps.network import Records
from peloton.raceday.rolling_closure import RollingClosure
from peloton.raceday.traffic.engine.state import BARRIER, Town
from peloton.routing.graph import Indices, grouped, indices, ranges


def _windows(at: Indices, passes: Records) -> Records:
    windows = np.zeros(len(at), BARRIER)
    windows["at"], windows["closes_s"], windows["opens_s"] = at, passes["closes_s"], passes["opens_s"]
    return windows


def _until_s(windows: Records, count: int, from_s: float, to_s: float) -> Floats:
    """For whatever is shut at some time between two, when it opens; minus infinity for all else."""
    until_s = np.full(count, -np.inf)
    shut = windows[(windows["closes_s"] <= to_s) & (windows["opens_s"] > from_s)]
    np.maximum.at(until_s, shut["at"], shut["opens_s"])
    return until_s


class Barriers:
    """When each edge and turn is shut, as the race passes.

    No car enters a shut road or crosses a shut junction, but one may turn back before it.

    A car that is on a road when it shuts pulls over at the next junction, and waits for the race to pass.
    """

    def __init__(self, closure: RollingClosure, *, raced: bool = True) -> None:
        network, graph = closure.network, closure.network.graph
        roads, junctions = (part if raced else part[:0] for part in (closure.roads, closure.junctions))
        for_a_time = [
            (one.from_s, one.until_s, 2 * road + back, False)
            for one in closure.closed_to_cars
            if raced or one not in closure.fixed
            for road, _, _ in one.spans
            for back in (0, 1)
            if one.until_s < np.inf
        ]
        raced_on = (_windows(roads["edge"] ^ back, roads) for back in (0, 1))
        edges = np.concatenate([*raced_on, np.array(for_a_time, BARRIER)])
        entries, owner = graph.arcs_into(edges["at"])
        first, turns = grouped(network.head[graph.tail], 0)
        places, passing = ranges(first[junctions["junction"]], first[junctions["junction"] + 1])
        across = graph.head[turns[places]] != graph.tail[turns[places]] ^ 1
        crossings = _windows(turns[places][across], junctions[passing[across]])
        barred = np.concatenate([_windows(entries, edges[owner]), crossings])
        barred["on_turn"] = True
        self._edges, self._turns = edges, barred
        self.in_order = np.sort(np.concatenate([edges, barred]), order="closes_s")

    def waits_s(self, town: Town, now_s: float, notice_s: float) -> Floats:
        """The wait that drivers expect at each turn that is shut, or will be within `notice_s`.

        It is paid on joining the shut stretch. Within it, a driver only keeps to the race's own pace.
        """
        roads_s = _until_s(self._edges, len(town.edges), now_s, now_s + notice_s)
        turns_s = _until_s(self._turns, len(town.turns), now_s, now_s + notice_s)
        barred = indices(np.flatnonzero(turns_s > now_s))
        before = town.turns["before"][barred]
        there_s = np.maximum(roads_s[before] + town.edges["time_s"][before], now_s)
        waits_s = np.zeros(len(town.turns))
        waits_s[barred] = np.maximum(turns_s[barred] - there_s, 0)
        return waits_s

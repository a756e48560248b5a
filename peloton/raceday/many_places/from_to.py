"""The time and distance from each of many places to each other."""

import math
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.maps.costs import cost_of_turning
from peloton.maps.modes import Mode
from peloton.maps.planner import Planner, Stop
from peloton.maps.roadmap import RoadMap
from peloton.raceday.many_places.sites import Places, Site, find_sites
from peloton.routing.graph import Indices, indices
from peloton.routing.many.searches import Device, Searches

_SEARCHES_AT_ONCE = 1_000_000


class _Ends(NamedTuple):
    """The ways out of some sites, or into them, in order of site. Each meets a search at the end of an edge.

    A row of `extra` holds the cost, metres and seconds between there and the site.
    """

    site: Indices
    edge: Indices
    extra: Floats


def from_to(
    roadmap: RoadMap,
    places: Places,
    to: Places | None = None,
    *,
    mode: str = "car",
    cost: Literal["time", "length"] = "time",
    device: Device = "auto",
    jobs: int | None = None,
) -> pd.DataFrame:
    """Tabulate the time and the distance by road from each of many places to each other.

    Args:
        roadmap: The roads, from `RoadMap.load`. Its closures are obeyed.
        places: The starts: a list of names or positions, a mapping from labels to those, or a CSV or GPX
            file.
        to: The ends, given in the same way. By default they are the starts.
        mode: `car`, `bike` or `foot`.
        cost: Whether each route is that of least `time` or least `length`.
        device: `cpu`, `gpu`, or `auto`, which takes a GPU for a table large enough to repay starting it.
        jobs: The number of threads. By default, one for each core.

    Returns:
        A row for each pair: `from`, `to`, and the `distance_m` and `time_s` of its route, or NaN if there is
        none. The table's `attrs["notes"]` say what was ignored or assumed.
    """
    if cost not in ("time", "length"):
        raise InputError(f"the cost must be time or length, not {cost!r}")
    asked = Mode.parse(mode)
    starts, notes = find_sites(roadmap, places, asked)
    ends, end_notes = (starts, []) if to is None else find_sites(roadmap, to, asked)
    meter = _Meter(roadmap, asked, roadmap.planner(asked, cost))
    searches = Searches(meter.planner.router, meter.tallies(), device=device, threads=jobs)
    best = _by_searches(searches, meter.departures(starts), meter.arrivals(ends), (len(starts), len(ends)))
    meter.allow_short_cuts(starts, ends, best)
    distance_m, time_s = np.where(np.isfinite(best[..., :1]), best[..., 1:], np.nan).reshape(-1, 2).T
    pairs = pd.MultiIndex.from_product([[site.name for site in side] for side in (starts, ends)])
    table = pd.DataFrame({"distance_m": distance_m, "time_s": time_s}, pairs.set_names(["from", "to"]))
    table = table.reset_index()
    table.attrs["device"] = "gpu" if searches.device == "gpu" else "cpu"
    table.attrs["notes"] = (*notes, *end_notes, *roadmap.notes_on_time(asked))
    return table


def _by_searches(searches: Searches, out: _Ends, into: _Ends, shape: tuple[int, int]) -> Floats:
    """For each pair of sites, the cost, metres and seconds of the cheapest of all their ways out and in."""
    best = np.full((*shape, 3), np.inf)
    if not len(into.edge):
        return best
    searches.expect(len(out.edge) * len(into.edge))
    sites, first, counts = np.unique(into.site, return_index=True, return_counts=True)
    ways = first[:, None] + np.minimum(np.arange(counts.max()), counts[:, None] - 1)  # padded with the last
    at_once = max(_SEARCHES_AT_ONCE // len(into.edge), 1)
    for start in range(0, len(out.edge), at_once):
        edges = out.edge[start : start + at_once]
        costs, tallies = searches.costs(edges[:, None], into.edge)
        found = np.column_stack([costs, tallies]).reshape(len(edges), -1, 3)
        for at, row in enumerate(found, start):
            row += into.extra
            totals = row[ways[np.arange(len(sites)), row[ways, 0].argmin(axis=1)]] + out.extra[at]
            better = totals[:, 0] < best[out.site[at], sites, 0]
            best[out.site[at], sites[better]] = totals[better]
    return best


class _Meter:
    """Measures, as `RoadMap.route` does, the parts of a route that lie outside the searches."""

    def __init__(self, roadmap: RoadMap, mode: Mode, planner: Planner) -> None:
        self.planner, self.network = planner, planner.network
        self._edge_s = roadmap.costs().time_s(mode) * roadmap.slowness
        self._turn_s = cost_of_turning(mode, "time", self.network.turns["deg"].astype(float))

    def tallies(self) -> list[Floats]:
        after = self.network.graph.head
        return [self.network.length_m[after], self._turn_s + self._edge_s[after]]

    def departures(self, sites: list[Site]) -> _Ends:
        return _ends(
            [
                (number, stop.edge, *self._along(stop, self.network.length_m[stop.edge]))
                for number, site in enumerate(sites)
                for stop in self.planner.stops(site.spot, leaving=True)
            ]
        )

    def arrivals(self, sites: list[Site]) -> _Ends:
        graph, rows = self.network.graph, []
        for number, site in enumerate(sites):
            for stop in self.planner.stops(site.spot):
                cost, length_m, time_s = self._along(Stop(stop.edge, 0.0), stop.along_m)
                for turn in graph.arcs_into(indices(stop.edge))[0]:
                    if self.planner.edge_cost[graph.tail[turn]] < math.inf:
                        toll = float(self.planner.toll(graph.tail[turn], stop.edge))
                        extra = (
                            cost + self.planner.turn_cost[turn] + toll,
                            length_m,
                            time_s + self._turn_s[turn],
                        )
                        rows.append((number, graph.tail[turn], *extra))
        return _ends(rows)

    def allow_short_cuts(self, starts: list[Site], ends: list[Site], best: Floats) -> None:
        """Mend the pairs that are one place, or whose route need not leave its first edge."""
        by_edge: dict[int, list[tuple[int, float]]] = {}
        by_stops: dict[tuple[Stop, ...], list[int]] = {}
        for column, end in enumerate(ends):
            stops = self.planner.stops(end.spot)
            by_stops.setdefault(tuple(stops), []).append(column)
            for stop in stops:
                by_edge.setdefault(stop.edge, []).append((column, stop.along_m))
        for row, start in enumerate(starts):
            for stop in self.planner.stops(start.spot, leaving=True):
                for column, end_m in by_edge.get(stop.edge, ()):
                    if (
                        end_m >= stop.along_m
                        and (direct := self._along(stop, end_m))[0] < best[row, column, 0]
                    ):
                        best[row, column] = direct
            best[row, by_stops.get(tuple(self.planner.stops(start.spot)), [])] = 0.0

    def _along(self, start: Stop, end_m: float) -> tuple[float, float, float]:
        length_m = end_m - start.along_m
        time_s = self._edge_s[start.edge] * length_m / self.network.length_m[start.edge]
        return self.planner.cost_along(start, end_m), length_m, time_s


def _ends(rows: list[tuple[int, int, float, float, float]]) -> _Ends:
    table = np.reshape([row for row in rows if row[2] < math.inf], (-1, 5))
    return _Ends(indices(table[:, 0]), indices(table[:, 1]), table[:, 2:])

"""The router beside scipy and routingkit-cch, on Luxembourg and on generated networks.

    pip install routingkit-cch
    python benchmarks/routing.py FOLDER [luxembourg] [generated]

FOLDER holds RoutingKit's test graph (first_out, head, travel_time, geo_distance, latitude, longitude) and
queries.csv (source, target, travel_time_ms, geo_distance_m). Every timed call is made from Python, one at a
time, after compilation, and every answer is checked.
"""

import sys
import time
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import routingkit_cch as peer
from scipy import sparse, spatial
from scipy.sparse.csgraph import dijkstra

from peloton.base.geometry import Plane
from peloton.routing.graph import Graph, indices
from peloton.routing.hierarchy import build_hierarchy
from peloton.routing.plain import PlainSearch
from peloton.routing.router import Router

PLANE = Plane(49.8, 6.1)
PEER_CLOSED = 2**31 - 1
SLOW_QUERIES, CLOSURES, REPEATS = 30, 500, 3


def luxembourg(folder):
    first, head, time_ms, length_m = (
        np.fromfile(folder / name, "<u4") for name in ("first_out", "head", "travel_time", "geo_distance")
    )
    lat_deg, lon_deg = (np.fromfile(folder / name, "<f4").astype(float) for name in ("latitude", "longitude"))
    tail = np.repeat(np.arange(len(lat_deg)), np.diff(first))
    return Graph(indices(tail), indices(head), *PLANE.project(lat_deg, lon_deg)), time_ms, length_m


def generated(nodes):
    """Villages and open country. Each triangle of neighbours loses its longest side (Urquhart 1980)."""
    random, side_m = np.random.default_rng(1), 180 * nodes**0.5
    villages_m = random.uniform(0, side_m, (nodes // 150, 2))
    points_m = random.choice(villages_m, nodes) + random.laplace(0, 500, (nodes, 2))
    points_m = points_m[np.lexsort((points_m[:, 0], points_m[:, 1] // 2000))]
    corners = np.sort(spatial.Delaunay(points_m).simplices).astype(np.int64)
    one, other = corners[:, [0, 0, 1]], corners[:, [1, 2, 2]]
    sides, length_m = one * nodes + other, np.linalg.norm(points_m[one] - points_m[other], axis=2)
    one, other = np.divmod(np.setdiff1d(sides, sides[np.arange(len(sides)), length_m.argmax(axis=1)]), nodes)
    time_ms = 1000 * np.linalg.norm(points_m[one] - points_m[other], axis=1) / random.uniform(8, 25, len(one))
    graph = Graph(indices(np.append(one, other)), indices(np.append(other, one)), *points_m.T.copy())
    return graph, np.tile(np.ceil(time_ms), 2).astype(np.uint32)


def timed(function, calls):
    """The mean processor time of a call [ms], and the results."""
    started_s = time.process_time()
    results = [function(*arguments) for arguments in calls]
    return 1000 * (time.process_time() - started_s) / len(calls), results


def side_by_side(ours, peers, repeats=REPEATS):
    """The least of several timings of each, taken in turn. Both are functions that return one."""
    return np.min([(ours(), peers()) for _ in range(repeats)], axis=0)


def measure(graph, weights, pairs, preparations):
    """Our router, its costs for the pairs, and a table of its times and the peer's."""
    lat_deg, lon_deg = (axis.tolist() for axis in PLANE.locate(graph.east_m, graph.north_m))
    tail, head, listed = graph.tail.tolist(), graph.head.tolist(), weights.tolist()
    rows, answers = {}, {}

    def prepare_peer():
        order = peer.compute_order_inertial(graph.nodes, tail, head, lat_deg, lon_deg)
        cch = peer.CCH(order, tail, head, False)
        return cch, peer.CCHMetric(cch, listed)

    our_ms, (router, *_) = timed(lambda: Router(build_hierarchy(graph), weights), [()] * preparations)
    peer_ms, ((cch, metric), *_) = timed(prepare_peer, [()] * preparations)
    rows["prepare [s]"] = our_ms / 1000, peer_ms / 1000
    rows["new weights [ms]"] = side_by_side(
        lambda: timed(Router, [(router.hierarchy, weights)])[0],
        lambda: timed(peer.CCHMetric, [(cch, listed)])[0],
        2 * REPEATS,
    )

    def our_queries_ms(pairs):
        """On a new router each time, which remembers nothing of any shortcut's parts."""
        new = Router(router.hierarchy, weights)
        mean_ms, answers["ours"] = timed(lambda *pair: new.path(*pair)[0], pairs)
        return mean_ms

    def peer_queries_ms(pairs):
        query = peer.CCHQuery(metric)  # the peer allows no change while a query exists

        def ask(source, target):
            result = query.run(source, target)
            return result.distance, len(result.arc_path)

        mean_ms, found = timed(ask, pairs)
        answers["peer's"] = [np.inf if cost is None else cost for cost, _ in found]
        return mean_ms

    for name, some in (("the first 100", pairs[:100]), (f"of {len(pairs):,}", pairs)):
        rows[f"query with its path, {name} [ms]"] = side_by_side(
            partial(our_queries_ms, some), partial(peer_queries_ms, some)
        )
        assert answers["ours"] == answers["peer's"]

    random, updater = np.random.default_rng(1), peer.CCHMetricPartialUpdater(cch)
    used = np.concatenate([router.path(*pair)[1] for pair in pairs[:200]])
    for name, arcs in (("any arc", len(listed)), ("an arc of a route", used)):
        arcs = random.choice(arcs, CLOSURES).tolist()
        rows[f"close or reopen {name} [ms]"] = side_by_side(
            partial(close_and_reopen_ms, router.reweigh, arcs, listed, np.inf),
            partial(
                close_and_reopen_ms, lambda arc, w: updater.apply(metric, {arc: w}), arcs, listed, PEER_CLOSED
            ),
        )
    hops_ms, ((costs, _),) = timed(router.next_hops, [np.transpose(pairs)])
    assert np.array_equal(costs, answers["peer's"])
    rows["next hop, in a batch [ms]"] = hops_ms / len(pairs), np.nan
    rows["memory kept [MB]"] = kept_mb(graph, weights, router), np.nan
    return router, costs, pd.DataFrame(rows, index=["peloton", "routingkit-cch"]).T


def close_and_reopen_ms(reweigh, arcs, weights, closed):
    """Half the time to close an arc and open it again, so that every closure meets an open network."""
    return timed(reweigh, [(arc, weight) for arc in arcs for weight in (closed, weights[arc])])[0]


def kept_mb(graph, weights, router):
    tracemalloc.start()
    again = Router(build_hierarchy(graph, indices(np.argsort(router.hierarchy.rank))), weights)
    size_mb = tracemalloc.get_traced_memory()[0] / 1e6
    tracemalloc.stop()
    assert len(again.hierarchy.high) == len(router.hierarchy.high)
    return size_mb


def plain_searches(graph, weights, pairs, costs):
    ends = pd.DataFrame({"tail": graph.tail, "head": graph.head, "weight": weights.astype(float)})
    ends = ends.groupby(["tail", "head"], as_index=False).min()
    matrix = sparse.csr_array((ends["weight"], (ends["tail"], ends["head"])), shape=(graph.nodes,) * 2)
    search = PlainSearch(graph, weights)
    search.path(0, 1)
    searches = {"scipy": lambda s, t: dijkstra(matrix, indices=s, return_predecessors=True)[0][t]}
    for method in ("dijkstra", "astar", "greedy"):
        searches[method] = lambda s, t, method=method: search.path(s, t, method)[0]
    for name, function in searches.items():
        mean_ms, found = timed(function, pairs)
        assert name == "greedy" or np.array_equal(found, costs)
        excess = np.array(found)[np.isfinite(costs)] / costs[np.isfinite(costs)] - 1
        print(f"{name:9} {mean_ms:7.2f} ms a query, {excess.mean():.0%} over the least cost")


def show(name, graph, router, table):
    print(f"\n{name}: {graph.nodes:,} nodes, {len(graph.tail):,} arcs, {len(router.hierarchy.high):,} links")
    print(table.to_string(float_format="{:.3g}".format, na_rep=""), flush=True)


def main(folder, *parts):
    graph, time_ms, length_m = luxembourg(Path(folder))
    small, weights = generated(1500)
    measure(small, weights, [(0, 1499)], 1)  # compiles
    if "luxembourg" in parts or not parts:
        answers = pd.read_csv(Path(folder) / "queries.csv").fillna(np.inf)
        pairs = answers[["source", "target"]].to_numpy().tolist()
        router, costs, table = measure(graph, time_ms, pairs, REPEATS)
        show("Luxembourg", graph, router, table)
        lengths_m, _ = Router(router.hierarchy, length_m).next_hops(answers["source"], answers["target"])
        exact = (costs == answers["travel_time_ms"]) & (lengths_m == answers["geo_distance_m"])
        print(f"{exact.sum():,} of {len(exact):,} reference answers are met, by time and by length")
        plain_searches(graph, time_ms, pairs[:SLOW_QUERIES], costs[:SLOW_QUERIES])
    for times in (1, 10) if "generated" in parts or not parts else ():
        network, weights = generated(times * graph.nodes)
        pairs = np.random.default_rng(1).integers(network.nodes, size=(10_000, 2)).tolist()
        router, _, table = measure(network, weights, pairs, 1)
        show(f"Generated, {times} times the size", network, router, table)


if __name__ == "__main__":
    main(*sys.argv[1:])

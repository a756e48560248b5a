import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import csgraph_from_dense, dijkstra

from peloton.base.geometry import Plane
from peloton.routing.graph import Graph, indices
from peloton.routing.hierarchy import build_hierarchy
from peloton.routing.plain import PlainSearch
from peloton.routing.router import Router

any_graph = given(st.integers(1, 90), st.floats(0, 4), st.integers(0, 2**32))
quickly = settings(max_examples=40, deadline=None, derandomize=True)


def random_graph(nodes, arcs_per_node, random):
    """With loops, parallel arcs, free arcs, closed arcs, many ties and parts that do not meet."""
    tail = random.integers(nodes, size=round(nodes * arcs_per_node))
    head = (tail + random.geometric(0.2, len(tail)) * random.choice([-1, 0, 1, 1], len(tail))) % nodes
    graph = Graph(indices(tail), indices(head), np.arange(nodes, dtype=float), random.normal(0, 3, nodes))
    return graph, random_weights(len(tail), random)


def random_weights(count, random):
    return random.choice([0, 1, 1, 2, 3, 5, 8, 40, np.inf], count)


def scipy_costs(graph, weights):
    matrix = np.full((graph.nodes, graph.nodes), np.inf)
    np.minimum.at(matrix, (graph.tail, graph.head), weights)
    return dijkstra(csgraph_from_dense(matrix, null_value=np.inf))


def assert_is_path(graph, weights, source, target, cost, arcs):
    if np.isfinite(cost):
        assert [source, *graph.head[arcs]] == [*graph.tail[arcs], target]
        assert weights[arcs].sum() == cost
    else:
        assert not len(arcs)


@quickly
@any_graph
def test_the_hierarchy_equals_scipy_as_arcs_close_open_and_slow(nodes, arcs_per_node, seed):
    random = np.random.default_rng(seed)
    graph, weights = random_graph(nodes, arcs_per_node, random)
    router = Router(build_hierarchy(graph), weights)
    sources, targets = np.indices((nodes, nodes)).reshape(2, -1)
    for changes in (0, 1, 1, 1, 3, 20):
        arcs = random.permutation(len(weights))[:changes]
        weights[arcs] = random_weights(len(arcs), random)
        router.reweigh(arcs, weights[arcs])
        expected = scipy_costs(graph, weights)
        assert np.array_equal(router.next_hops(sources, targets)[0], expected.ravel())
        for source, target in random.integers(nodes, size=(10, 2)):
            assert_is_path(graph, weights, source, target, *router.path(source, target))
            assert np.array_equal(router.costs_to({target: 0}), expected[:, target])


@quickly
@any_graph
def test_a_repaired_router_takes_the_same_paths_as_a_new_one(nodes, arcs_per_node, seed):
    """Tenths, whose sums are rounded, with many ties. The old paths are asked for, and so remembered."""
    random = np.random.default_rng(seed)
    graph, weights = random_graph(nodes, arcs_per_node, random)
    router = Router(build_hierarchy(graph), weights := weights / 10)
    pairs = random.integers(nodes, size=(30, 2)).tolist()
    for changes in (0, 1, 1, 2, 5, 20):
        arcs = random.permutation(len(weights))[:changes]
        weights[arcs] = random_weights(len(arcs), random) / 10
        router.reweigh(arcs, weights[arcs])
        new = Router(router.hierarchy, weights)
        assert np.array_equal(router.shortcuts.cost, new.shortcuts.cost)
        assert all(np.array_equal(router.path(*pair)[1], new.path(*pair)[1]) for pair in pairs)


@quickly
@any_graph
def test_paths_have_no_loops_even_where_every_arc_is_free(nodes, arcs_per_node, seed):
    random = np.random.default_rng(seed)
    graph, _ = random_graph(nodes, arcs_per_node, random)
    router = Router(build_hierarchy(graph), free := np.zeros(len(graph.tail)))
    for source, target in random.integers(nodes, size=(10, 2)):
        cost, arcs = router.path(source, target)
        assert_is_path(graph, free, source, target, cost, arcs)
        assert len({source, *graph.head[arcs]}) == len(arcs) + 1


@quickly
@any_graph
def test_a_next_hop_lies_on_a_least_path(nodes, arcs_per_node, seed):
    graph, weights = random_graph(nodes, arcs_per_node, np.random.default_rng(seed))
    to_first = scipy_costs(graph, weights)[:, 0]
    _, arcs = Router(build_hierarchy(graph), weights).next_hops(np.arange(nodes), 0)
    moving = np.flatnonzero(np.isfinite(to_first))[1:]
    assert np.array_equal(np.flatnonzero(arcs >= 0), moving)
    assert np.array_equal(graph.tail[arcs[moving]], moving)
    assert np.array_equal(weights[arcs[moving]] + to_first[graph.head[arcs[moving]]], to_first[moving])


@quickly
@any_graph
def test_many_sources_and_targets_give_the_best_pair(nodes, arcs_per_node, seed):
    random = np.random.default_rng(seed)
    graph, weights = random_graph(nodes, arcs_per_node, random)
    sources, targets = (dict(zip(random.integers(nodes, size=3), [0, 2, 7], strict=True)) for _ in range(2))
    between = scipy_costs(graph, weights)
    cost, arcs, target = Router(build_hierarchy(graph), weights).path_among(sources, targets)
    assert cost == min(sources[s] + between[s, t] + targets[t] for s in sources for t in targets)
    if np.isfinite(cost):
        source = graph.tail[arcs[0]] if len(arcs) else target
        assert_is_path(graph, weights, source, target, cost - sources[source] - targets[target], arcs)


@quickly
@any_graph
def test_dijkstra_and_astar_equal_scipy_and_greedy_finds_some_path(nodes, arcs_per_node, seed):
    random = np.random.default_rng(seed)
    graph, weights = random_graph(nodes, arcs_per_node, random)
    weights += np.abs(graph.tail - graph.head) * (random.random(len(weights)) < 0.95)
    search, expected = PlainSearch(graph, weights), scipy_costs(graph, weights)
    for source, target in random.integers(nodes, size=(10, 2)).tolist():
        for method in ("dijkstra", "astar", "greedy"):
            cost, arcs = search.path(source, target, method)
            assert_is_path(graph, weights, source, target, cost, arcs)
            least = expected[source, target]
            assert cost == least or (method == "greedy" and least < cost < np.inf)


@pytest.fixture(scope="module")
def streets():
    """A grid of 40 by 40 junctions, a unit apart."""
    node = np.arange(1600).reshape(40, 40)
    one, other = np.append(node[:-1], node[:, :-1]), np.append(node[1:], node[:, 1:])
    east, north = np.indices((40, 40), dtype=float).reshape(2, -1)
    return Graph(indices(np.append(one, other)), indices(np.append(other, one)), east, north)


def test_wide_cuts_are_weighed_and_repaired_exactly(streets):
    random = np.random.default_rng(1)
    weights = random.integers(1, 100, len(streets.tail)).astype(float)
    router = Router(build_hierarchy(streets), weights)
    for _ in range(3):
        expected = dijkstra(csr_array((weights, (streets.tail, streets.head))), indices=0)
        assert np.array_equal(router.next_hops(0, np.arange(streets.nodes))[0], expected)
        cost, arcs = router.path(0, 1599)
        assert_is_path(streets, weights, 0, 1599, cost, arcs)
        weights[arcs] = random.integers(1, 1000, len(arcs))
        router.reweigh(arcs, weights[arcs])


def test_a_closure_is_repaired_locally(streets):
    router = Router(build_hierarchy(streets), np.ones(len(streets.tail)))
    assert 0 < router.reweigh(100, np.inf) < streets.nodes / 10


def test_astar_looks_at_less_than_dijkstra(streets):
    search = PlainSearch(streets, np.ones(len(streets.tail)))
    visited = [(search.path(405, 1205, method), search.visited)[1] for method in ("dijkstra", "astar")]
    assert visited[1] < visited[0] / 4


def test_numbers_out_of_range_never_reach_a_kernel(streets):
    router = Router(build_hierarchy(streets), np.ones(len(streets.tail)))
    for wrong in (lambda: router.path(0, 1600), lambda: router.next_hops([-1], [0])):
        with pytest.raises(IndexError):
            wrong()
    for arc, weight in ((-1, 1), (10**6, 1), (0, -1), (0, np.nan)):
        with pytest.raises(ValueError, match="0 or more"):
            router.reweigh(arc, weight)


def test_every_reference_answer_in_luxembourg(shared_data):
    folder = shared_data / "roads/luxembourg"
    lat_deg, lon_deg = (np.fromfile(folder / name, "<f4").astype(float) for name in ("latitude", "longitude"))
    tail = np.repeat(np.arange(len(lat_deg)), np.diff(np.fromfile(folder / "first_out", "<u4")))
    head = np.fromfile(folder / "head", "<u4")
    hierarchy = build_hierarchy(Graph(indices(tail), indices(head), *Plane(50, 6).project(lat_deg, lon_deg)))
    answers = pd.read_csv(folder / "queries.csv").fillna(np.inf)
    for name, column in (("travel_time", "travel_time_ms"), ("geo_distance", "geo_distance_m")):
        router = Router(hierarchy, np.fromfile(folder / name, "<u4"))
        assert np.array_equal(router.next_hops(answers["source"], answers["target"])[0], answers[column])

"""Many searches at once. Run as a script, this file does the parts that need a process of their own."""

import os
import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import csgraph_from_dense, dijkstra

from peloton import InputError
from peloton.routing.graph import Graph, indices
from peloton.routing.hierarchy import build_hierarchy
from peloton.routing.many.searches import Searches, gpu_is_present
from peloton.routing.router import Router

needs_cuda = pytest.mark.skipif(sys.platform == "darwin", reason="there is no CUDA for macOS")


def network(nodes, seed):
    """With loops, parallel arcs, free arcs, closed arcs, ties and parts that do not meet."""
    random = np.random.default_rng(seed)
    tail = random.integers(nodes, size=3 * nodes)
    graph = Graph(
        indices(tail), indices((tail + random.integers(-5, 6, len(tail))) % nodes), *np.ones((2, nodes))
    )
    weights = random.choice([0, 0.1, 0.1, 0.3, 2.7, np.inf], len(tail))
    router = Router(build_hierarchy(graph, indices(random.permutation(nodes))), weights)
    return graph, weights, router, random.random((2, len(tail)))


def answers(searches, pairs):
    return searches.costs(*pairs), searches.paths(*pairs)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(1, 30), st.integers(0, 2**32))
def test_costs_are_scipys_and_paths_and_tallies_add_up(nodes, seed):
    graph, weights, router, tallies = network(nodes, seed)
    matrix = np.full((nodes, nodes), np.inf)
    np.minimum.at(matrix, (graph.tail, graph.head), weights)
    pairs = np.indices((nodes, nodes)).reshape(2, -1)
    (costs, sums), paths = answers(Searches(router, tallies), pairs)
    np.testing.assert_allclose(costs, dijkstra(csgraph_from_dense(matrix, null_value=np.inf)).ravel())
    np.testing.assert_allclose(sums, [tallies[:, arcs].sum(axis=1) for arcs in paths])
    for source, target, cost, arcs in zip(*pairs, costs, paths, strict=True):
        if cost < np.inf:
            assert [source, *graph.head[arcs]] == [*graph.tail[arcs], target]
            assert weights[arcs].sum() == pytest.approx(cost)


def test_any_number_of_threads_gives_the_same_bits():
    _, _, router, tallies = network(60, 1)
    pairs = np.indices((60, 60))
    np.testing.assert_equal(*(answers(Searches(router, tallies, threads=n), pairs) for n in (1, 5)))


def test_searches_keep_the_weights_that_they_were_given():
    graph, _, router, _ = network(30, 2)
    searches, pairs = Searches(router), np.indices((30, 30))
    before = answers(searches, pairs)
    router.reweigh(np.arange(len(graph.tail)), 1.0)
    np.testing.assert_equal(answers(searches, pairs), before)
    assert not np.array_equal(Searches(router).costs(*pairs)[0], before[0][0])
    assert searches.paths([], []) == []


def test_without_a_gpu_auto_stays_on_the_cpu_and_gpu_is_refused(monkeypatch):
    monkeypatch.setattr("peloton.routing.many.searches.gpu_is_present", lambda: False)
    router = network(5, 1)[2]
    searches = Searches(router)
    searches.expect(10**12)
    assert searches.device == "auto"
    with pytest.raises(InputError, match=r"peloton-sim\[cuda\]"):
        Searches(router, device="gpu")


def test_the_gpu_gives_the_same_bits_as_the_cpu():
    if not gpu_is_present():
        pytest.skip("there is no GPU")
    same_on_the_gpu(200)


@needs_cuda
def test_the_cuda_simulator_gives_the_same_bits_as_the_cpu():
    run_apart("simulate", NUMBA_ENABLE_CUDASIM="1")


@needs_cuda
def test_the_search_compiles_to_ptx_with_no_gpu():
    ptx = run_apart("compile")
    assert ".visible .entry" in ptx and "add.f64" in ptx
    assert "fma.rn.f64" not in ptx and ".f32" not in ptx  # either could round otherwise than the cpu


def run_apart(what, **variables):
    done = subprocess.run(
        [sys.executable, __file__, what],
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def same_on_the_gpu(nodes):
    _, _, router, tallies = network(nodes, 3)
    pairs, searches = np.indices((nodes, nodes)), Searches(router, tallies)
    searches.expect(10**12)
    assert searches.device == "gpu"
    expected = answers(Searches(router, tallies, device="cpu"), pairs)
    np.testing.assert_equal(answers(searches, pairs), expected)
    with patch("peloton.routing.many.gpu._MOST_MEMORY_BYTES", 1000 * nodes):  # each thread takes several
        np.testing.assert_equal(answers(searches, pairs), expected)


def print_ptx():
    from numba import cuda
    from numba.cuda.typing.typeof import typeof

    from peloton.routing.many.gpu import search_all

    _, _, router, tallies = network(9, 1)
    searches = Searches(router, tallies, device="cpu")
    memory = np.empty((2, 2, 2)), np.empty((2, 2, 2), np.int32)
    types = tuple(map(typeof, (searches.tree, searches.answer([0, 1], [1, 2], 0), *memory)))
    chip = SimpleNamespace(compute_capability=(7, 5))  # numba-cuda would ask the driver, and there is none
    with patch("numba.cuda.dispatcher.get_current_device", lambda: chip):
        print(cuda.compile_ptx(search_all, types, cc=(7, 5))[0])


if __name__ == "__main__":
    same_on_the_gpu(12) if sys.argv[1] == "simulate" else print_ptx()

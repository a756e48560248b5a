import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import dijkstra

from peloton.formats.geo.obstacles import read_map
from peloton.routing.grid import Hills, a_star, wavefront


def step_costs(passable, hills):
    """As a matrix from cell to cell, built with no cleverness."""
    cells, matrix = np.arange(passable.size).reshape(passable.shape), np.zeros((passable.size,) * 2)
    for (row, column), (down, across) in itertools.product(
        np.argwhere(passable), np.argwhere(np.ones((3, 3))) - 1
    ):
        there, length = (row + down, column + across), np.hypot(down, across)
        inside = 0 <= there[0] < len(cells) and 0 <= there[1] < len(cells.T)
        if length and inside and passable[there] and passable[there[0], column] and passable[row, there[1]]:
            grade = (hills.height[there] - hills.height[row, column]) / length
            matrix[cells[row, column], cells[there]] = length * np.exp(hills.steepness * abs(grade + 0.05))
    return matrix


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(1, 12), st.integers(1, 12), st.sampled_from([0.0, 3.5]), st.integers(0, 2**32))
def test_a_star_and_the_wavefront_agree_with_scipy(rows, columns, steepness, seed):
    random = np.random.default_rng(seed)
    passable = random.random((rows, columns)) > 0.25
    start, *goals = map(tuple, random.integers((rows, columns), size=(3, 2)).tolist())
    passable[tuple(np.transpose([start, *goals]))] = True
    hills = Hills(random.random((rows, columns)) / 2, steepness, -0.05)
    matrix = step_costs(passable, hills)
    to_goals = dijkstra(matrix.T, indices=[row * columns + column for row, column in goals]).reshape(
        2, rows, -1
    )
    np.testing.assert_allclose(wavefront(passable, goals, hills).cost, to_goals.min(axis=0))
    path = a_star(passable, start, goals[0], hills) @ [columns, 1]
    steps = matrix[path[:-1], path[1:]]
    assert steps.all()
    assert (steps.sum() if len(path) else np.inf) == pytest.approx(to_goals[0][start])


def test_a_diagonal_gap_is_no_way_through():
    assert not len(a_star(np.eye(2, dtype=bool), (0, 0), (1, 1)))


@pytest.mark.parametrize(("name", "every"), [("arena", 1), ("Berlin_0_256", 10), ("maze512-32-9", 200)])
def test_lengths_are_those_that_moving_ai_publishes(shared_data, name, every):
    path = shared_data / f"roads/movingai/{name}.map"
    passable = read_map(path)
    for *ends, length in np.loadtxt(f"{path}.scen", skiprows=1, usecols=range(4, 9))[::every]:
        x, y, to_x, to_y = map(int, ends)
        cells = a_star(passable, (y, x), (to_y, to_x))
        assert np.hypot(*np.diff(cells, axis=0).T).sum() == pytest.approx(length, abs=1e-4)

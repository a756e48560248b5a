import numpy as np
import pytest

from peloton.routing.graph import Graph

LOLLIPOP = Graph(tail=np.array([0, 1]), head=np.array([1, 1]), length_m=np.array([5.0, 2.0]))


def test_a_path_may_repeat_a_loop():
    assert LOLLIPOP.along_m(np.array([0, 1, 1])).tolist() == [0, 5, 7, 9]


def test_edges_that_do_not_meet_are_no_path():
    with pytest.raises(ValueError, match="must start where"):
        LOLLIPOP.along_m(np.array([1, 0]))

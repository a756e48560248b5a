"""What lies within a walk, and the hubs in which people change. Places are rows of metres east and north."""

import numpy as np
from scipy.spatial import KDTree

from peloton.base.arrays import Floats, Ints

WALK_MPS = 1.1  # as the crow flies: 1.4 m/s along streets that are a quarter longer
HUB_M = 200.0  # a guess at how far from a busy stop another still counts as the same place
CHANGE_S = 60.0  # to get off and on, besides the walk


def walk_s(from_m: Floats, to_m: Floats) -> Floats:
    """The time to walk between places, in whole seconds."""
    return np.asarray(np.ceil(np.linalg.norm(to_m - from_m, axis=-1) / WALK_MPS))


def within(places_m: Floats, others_m: Floats, range_m: float) -> tuple[Ints, Ints]:
    """Every pair of a place and another in range of it: place by place, and the nearest first."""
    pairs = KDTree(places_m).sparse_distance_matrix(KDTree(others_m), range_m, output_type="ndarray")
    pairs = pairs[np.lexsort((pairs["j"], pairs["v"], pairs["i"]))]
    return pairs["i"], pairs["j"]


def find_hubs(stops_m: Floats, calls: Ints, range_m: float) -> Ints:
    """For each stop, the stop at the heart of its hub, given how many vehicles call at each.

    The busiest stop that is still free takes all the free ones round it. So a hub is never wider than a
    walk, where joining every near pair would make one hub of a whole avenue.
    """
    hub, tree = np.full(len(stops_m), -1), KDTree(stops_m)
    for stop in np.argsort(-calls, kind="stable"):
        if hub[stop] < 0:
            near = np.array(tree.query_ball_point(stops_m[stop], min(HUB_M, range_m / 2)))
            hub[near[hub[near] < 0]] = stop
    return hub

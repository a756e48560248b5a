"""Heights for every road at once: near the ground, smooth, and even through tunnels."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from peloton.base.arrays import Floats
from peloton.formats.geo.raster import read_ground
from peloton.maps.heights.ground import outside
from peloton.maps.network import Network

_SMOOTHING_M = 120.0  # fitted so that a route's ascent agrees with that of the course along it
_ANCHOR = 1e-9  # holds a road that has no sample at all


def level_roads(network: Network, dem: Sequence[Path]) -> Floats:
    """By point, the heights h that minimise the integral of (h - ground)² + L² (dh/ds)² over all roads.

    The first term is left out in tunnels, on bridges and in voids, so there the road keeps one gradient.
    """
    ground_m = read_ground(dem, network.lat_deg, network.lon_deg).height_m
    if np.isnan(ground_m).all():
        raise outside(dem, network.lat_deg, network.lon_deg, np.isnan(ground_m))
    road, junctions = network.road_of_point, network.roads["junctions"]
    node = np.arange(len(road)) + junctions.max() + 1
    node[network.first_point[:-1]], node[network.first_point[1:] - 1] = junctions.T
    nodes, segments = node.max() + 1, np.flatnonzero(np.diff(road) == 0)
    step_m, ends = np.diff(network.position_m)[segments], np.array([segments, segments + 1])

    grounded = ~(network.roads["tunnel"] | network.roads["bridge"])[road[segments]]
    weight_m = step_m / 2 * grounded * ~np.isnan(ground_m[ends])
    pull_m = np.bincount(node[ends].ravel(), weight_m.ravel(), nodes) + _ANCHOR
    pulled_m2 = np.bincount(node[ends].ravel(), (weight_m * np.nan_to_num(ground_m[ends])).ravel(), nodes)
    rows = np.tile(np.arange(len(segments)), 2)
    slope = np.outer([-1, 1], _SMOOTHING_M / np.sqrt(np.maximum(step_m, 1))).ravel()
    slopes = sparse.csr_array((slope, (rows, node[ends].ravel())), shape=(len(segments), nodes))
    matrix = (slopes.T @ slopes + sparse.diags_array(pull_m)).tocsc()
    factors = splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0, relax=1, panel_size=1)  # it is symmetric
    return np.asarray(factors.solve(pulled_m2 + _ANCHOR * np.nanmedian(ground_m))[node])

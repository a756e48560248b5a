"""The cheapest way through the graph of departures, within limits on legs, stops and effort.

One sweep backward from a viewing point gives the exact cost to go from every node, but for the limit on
stops. Each traveller's search is then a branch and bound, which goes straight to the answer unless that limit
bites. `weights` has a row for each leg: the cost of boarding it, and that of each of its stops.
"""

import numpy as np

from peloton.base.arrays import Floats, Ints
from peloton.base.kernel import inner_kernel, kernel

BRANCH = np.dtype([("node", "i8"), ("previous", "i8"), ("leg", "i8"), ("stops", "i8"), ("cost", "f8")])


@inner_kernel
def _step(waits: int, weights: Floats, node: int, head: int, leg: int) -> tuple[int, float]:
    """The leg on which an arc ends, and its cost."""
    if head >= waits:
        return leg, weights[leg, 1]
    if node < waits:
        return leg, 0.0
    return (leg + 1, weights[leg + 1, 0]) if leg + 1 < len(weights) else (leg, np.inf)


@kernel
def sweep(first: Ints, heads: Ints, waits: int, weights: Floats, finish: Floats, to_go: Floats) -> None:
    """Fill `to_go` by leg and node. `finish` is the cost of ending the journey at a node."""
    for leg in range(len(weights) - 1, -1, -1):
        for node in range(len(finish) - 1, -1, -1):
            best = finish[node]
            for arc in range(first[node], first[node + 1]):
                onto, cost = _step(waits, weights, node, heads[arc], leg)
                if cost < np.inf:
                    best = min(best, cost + to_go[onto, heads[arc]])
            to_go[leg, node] = best


@kernel
def search(
    first: Ints,
    heads: Ints,
    waits: int,
    weights: Floats,
    finish: Floats,
    to_go: Floats,
    stops_to_go: Floats,
    entries: Ints,
    most_stops: int,
    effort: int,
    stack: np.ndarray,
    path: Ints,
    legs: Ints,
) -> bool:
    """Fill `legs` with the calls at which to board and alight, from any of the departures `entries`.

    Says whether the search came to its end. If `effort` ran out first, `legs` is the best found until then.
    """
    best, top, node, leg, stops, cost = np.inf, 0, -1, 0, 0, weights[0, 0]
    for _ in range(effort + 1):
        arcs = entries if node < 0 else heads[first[node] : first[node + 1]]
        if top + len(arcs) >= len(stack):
            return False
        least, likeliest = np.inf, -1
        for head in arcs:
            onto, step = _step(waits, weights, node, head, leg)
            bound, ridden = cost + step + to_go[onto, head], stops + (head >= waits)
            if bound < best and ridden + stops_to_go[onto, head] <= most_stops:
                if bound < least:
                    least, likeliest = bound, top
                branch = stack[top]
                branch["node"], branch["previous"], branch["leg"] = head, node, onto
                branch["stops"], branch["cost"] = ridden, cost + step
                top += 1
        if likeliest < 0:
            while (
                top and stack[top - 1]["cost"] + to_go[stack[top - 1]["leg"], stack[top - 1]["node"]] >= best
            ):
                top -= 1
            if not top:
                return True
            likeliest = top - 1
        branch = stack[likeliest]
        node, previous, leg = branch["node"], branch["previous"], branch["leg"]
        stops, cost = branch["stops"], branch["cost"]
        top -= 1
        stack[likeliest] = stack[top]
        if previous < waits <= node:
            path[leg, 0] = node - waits - 1
        elif node < waits <= previous:
            path[leg - 1, 1] = previous - waits
        if cost + finish[node] < best:
            best, path[leg, 1] = cost + finish[node], node - waits
            for each in range(len(legs)):
                legs[each, 0], legs[each, 1] = (path[each, 0], path[each, 1]) if each <= leg else (-1, -1)
    return False

"""Next hops from the router against A* for each car, on real maps and on made-up ones.

    python benchmarks/next_hops.py [MAP]...

Prints a Markdown table. Times are the processor's, and leave out compilation.
"""

import sys
import time
from pathlib import Path

import numpy as np
from networks import KINDS, generated

from peloton import RoadMap
from peloton.maps.modes import Mode
from peloton.routing.dissection import dissection_order
from peloton.routing.hierarchy import hierarchy_within
from peloton.routing.hops import QUESTION, Guide
from peloton.routing.plain import PlainSearch
from peloton.routing.router import Router

CARS, FLEET, CLOSURES = 200, 20_000, 5
HEADINGS = (
    *("Network", "Roads", "Hops a trip", "Preparation", "A* a trip", "One hop", "All hops at once"),
    *("Memory: A*", "Memory: hops", "Route time", "Route length", "Repair: A*", "Repair: hops"),
)


def timed(work, *arguments):
    start_s = time.process_time()
    return work(*arguments), time.process_time() - start_s


def megabytes(*holders):
    return sum(array.nbytes for holder in holders for array in holder) / 1e6


def by_astar(search, starts, goals):
    return [
        search.path(start, goal, "astar")[1]
        for start, goal in zip(starts.tolist(), goals.tolist(), strict=True)
    ]


def hop_by_hop(router, graph, at, goals):
    """Every turn that the cars take, if they ask at each junction and remember nothing."""
    turns = []
    while len(at):
        turns.append(router.next_hops(at, goals)[1])
        at = graph.head[turns[-1]]
        at, goals = at[at != goals], goals[at != goals]
    return np.concatenate(turns)


def at_once(guide, starts, goals):
    """As the traffic model asks: for all the hops that are left."""
    questions = np.zeros(len(starts), QUESTION)
    questions["source"], questions["target"] = starts[:, None], goals[:, None]
    return guide.answer(questions, np.arange(len(starts), dtype=np.int32))


def measure(name, roadmap):
    network, random = roadmap.network, np.random.default_rng(1)
    graph, planner = network.graph, roadmap.planner(Mode.CAR)
    weights = planner.router.shortcuts.weight
    edges = np.flatnonzero(
        np.isfinite(planner.edge_cost) & (roadmap.prepared.joined.repeat(2) & Mode.CAR > 0)
    )
    starts, goals = random.choice(edges, (2, 2 * CARS))
    costs = planner.router.next_hops(starts, goals)[0]
    starts, goals = (ends[(costs > 0) & (costs < np.inf)][:CARS] for ends in (starts, goals))

    driven = np.isfinite(weights + planner.edge_cost[graph.tail])
    router, ready_s = timed(lambda: Router(hierarchy_within(graph, dissection_order(graph), driven), weights))
    search, guide = PlainSearch(graph, weights), Guide(graph, router)
    routes, astar_s = timed(by_astar, search, starts, goals)
    hopped, hop_s = timed(hop_by_hop, router, graph, starts, goals)
    _, hops_s = timed(at_once, guide, starts, goals)
    searched = np.concatenate(routes)

    # Roads are closed as likely as they are used. The cars that would have used one find a new way.
    mend_s, replan_s, ask_s = [], [], []
    for road in graph.head[random.choice(searched, CLOSURES)] // 2:
        turns = np.flatnonzero(graph.head // 2 == road)
        hit = np.array([np.isin(route, turns).any() for route in routes])
        mend_s.append(timed(router.reweigh, turns, np.inf)[1])
        after = PlainSearch(graph, router.shortcuts.weight)
        replan_s.append(timed(by_astar, after, starts[hit], goals[hit])[1] * FLEET / CARS)
        ask_s.append(timed(at_once, guide, starts[hit], goals[hit])[1] * FLEET / CARS)
        router.reweigh(turns, weights[turns])

    astar_mb = megabytes(search.arcs, search.tree, search.heap) + searched.nbytes * FLEET / CARS / 1e6
    hops_mb = megabytes(router.hierarchy, router.shortcuts, router.scratch)
    lengths_m = network.length_m[graph.head]
    return (
        *(name, f"{len(network.roads):,}", f"{len(searched) / CARS:.0f}", f"{ready_s:.2f} s"),
        *(f"{1e6 * time_s:,.0f} µs" for time_s in (astar_s / CARS, hop_s / len(hopped), hops_s / CARS)),
        *(f"{size_mb:.0f} MB" for size_mb in (astar_mb, hops_mb)),
        *(f"{cost[hopped].sum() / cost[searched].sum():.3f}" for cost in (weights, lengths_m)),
        *(
            f"{1000 * np.mean(replan_s):,.0f} ms",
            f"{1000 * np.mean(mend_s):.1f} + {1000 * np.mean(ask_s):,.0f} ms",
        ),
    )


def main(*maps):
    measure("compiling", generated("Maze", 0.2))
    print("|", " | ".join(HEADINGS), "|\n|", " | ".join(["---"] + ["--:"] * (len(HEADINGS) - 1)), "|")
    for path in maps:
        print("|", " | ".join(measure(Path(path).name, RoadMap.load(path))), "|", flush=True)
    for kind in KINDS:
        for density in (0.2, 0.5, 0.8):
            print(
                "|", " | ".join(measure(f"{kind} {density:.0%}", generated(kind, density))), "|", flush=True
            )


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Routes a second on one thread, on all threads and on a GPU if there is one, against the number of routes.

    python benchmarks/many_routes.py MAP.osm.pbf [MOST_ROUTES]

Each route joins two random edges of the car network, and gives its time and its length. A figure is the best
of three runs, copies to the GPU and back included. Answers that differ between devices stop the run.
"""

import sys
import time
from functools import partial
from timeit import repeat

import numpy as np

from peloton import RoadMap, from_to
from peloton.maps.modes import Mode
from peloton.routing.many.searches import Searches, gpu_is_present

PATHS, PLACES = 10_000, (100, 1000)


def main(path: str, most_routes: str = "100000") -> None:
    roadmap, draw = RoadMap.load(path), np.random.default_rng(1)
    network, router = roadmap.network, roadmap.planner(Mode.CAR).router
    edges = np.flatnonzero(np.repeat(roadmap.prepared.joined, 2) & network.modes & Mode.CAR)
    new = partial(Searches, router, [network.length_m[network.graph.head]])
    one, every = new(device="cpu", threads=1), new(device="cpu")
    devices = {"1 thread": one, f"{every.threads} threads": every}
    pairs = draw.choice(edges, (2, PATHS))
    paths = np.concatenate(one.paths(*pairs))
    if gpu_is_present():
        start_s, devices["GPU"] = time.perf_counter(), new(device="gpu")
        devices["GPU"].costs(*pairs[:, :1])
        print(f"The GPU took {time.perf_counter() - start_s:.1f} s to start")
    for searches in devices.values():
        np.testing.assert_array_equal(np.concatenate(searches.paths(*pairs)), paths)

    print(f"{len(network.modes):,} edges\n{'routes':>10}", *(f"{name:>12}" for name in devices))
    for routes in 10 ** np.arange(round(np.log10(int(most_routes))) + 1):
        pairs = draw.choice(edges, (2, routes))
        expected, rates = every.costs(*pairs), []
        for searches in devices.values():
            np.testing.assert_equal(searches.costs(*pairs), expected)
            rates.append(routes / min(repeat(partial(searches.costs, *pairs), number=1, repeat=3)))
        print(f"{routes:>10,}", *(f"{rate:>12,.0f}" for rate in rates), flush=True)

    for count in (count for count in PLACES if count**2 <= int(most_routes)):
        places = list(zip(*network.locate(draw.choice(edges, count), 1.0), strict=True))
        tables = []
        for device in ("cpu", "gpu") if gpu_is_present() else ("cpu",):
            start_s = time.perf_counter()
            tables.append(from_to(roadmap, places, device=device).to_numpy()[:, 2:].astype(float))
            print(f"A table of {count:,} places on the {device}: {time.perf_counter() - start_s:.2f} s")
        np.testing.assert_array_equal(tables[0], tables[-1])
    print("All answers are identical")


if __name__ == "__main__":
    main(*sys.argv[1:])

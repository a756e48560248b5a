"""A batch on two Dask workers beside the same batch on two threads. It takes a minute, and needs quiet cores.

python benchmarks/cluster.py [COURSE]
"""

import sys
import time
from statistics import mean

import dask
from commands import two_workers

import peloton

RUNS, ROUNDS = 100, 2
SETTINGS = {
    "as Dask comes": {},
    "with its self-monitoring turned down": {
        "distributed.worker.profile.enabled": False,
        "distributed.admin.tick.interval": "1s",
    },
}


def batch_s(course, runs, **workers):
    began_s = time.perf_counter()
    peloton.odds(peloton.Scenario.load(course), runs=runs, **workers)
    return time.perf_counter() - began_s


def main():
    course = sys.argv[1] if len(sys.argv) > 1 else "flat"
    batch_s(course, 2, jobs=2)
    before_s = batch_s(course, RUNS, jobs=2)  # with no cluster running, and again after each
    for label, settings in SETTINGS.items():
        with (
            dask.config.set(settings),
            two_workers() as cluster,
        ):
            batch_s(course, 4, scheduler=cluster.scheduler_address)
            dask_s = mean(batch_s(course, RUNS, scheduler=cluster.scheduler_address) for _ in range(ROUNDS))
        after_s = batch_s(course, RUNS, jobs=2)
        threads_s, before_s = (before_s + after_s) / 2, after_s
        print(f"Two workers, {label}: {threads_s / dask_s:.0%} of two threads", end=" ")
        print(f"({dask_s:.1f} s and {threads_s:.1f} s for {RUNS} races)")


if __name__ == "__main__":
    main()

"""Races a second on threads and on Dask workers, and the memory of a batch as it grows.

python benchmarks/batches.py [speed] [memory]
"""

import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from distributed import LocalCluster

import peloton

RUNS, ROUNDS = 20, 2


def speed() -> None:
    """Whole batches of the bundled flat stage, taken in turns, since a machine's speed drifts."""
    scenario = peloton.Scenario.load("flat")
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as dask:
        ways = {
            "1 thread": {"jobs": 1},
            "2 threads": {"jobs": 2},
            "2 workers": {"scheduler": dask.scheduler_address},
        }
        for workers in ways.values():
            peloton.odds(scenario, runs=4, **workers)  # load the compiled engine
        rates = {way: [] for way in ways}
        for _ in range(ROUNDS):
            for way, workers in ways.items():
                started_s = time.perf_counter()
                peloton.odds(scenario, runs=RUNS, **workers)
                rates[way].append(RUNS / (time.perf_counter() - started_s))
    for way, rounds in rates.items():
        print(f"{way}: {median(rounds):.1f} races a second ({min(rounds):.1f} to {max(rounds):.1f})")


def memory() -> None:
    """The command's peak resident memory, on Linux, with the full field over the last 2 km."""
    for runs in (100, 1000):
        with tempfile.TemporaryDirectory() as folder:
            words = f"peloton batch flat --last-km 2 --runs {runs} --json -o".split()
            quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
            process = os.posix_spawnp(
                words[0], [*words, Path(folder, "runs.parquet")], os.environ, file_actions=quiet
            )
            _, status, usage = os.wait4(process, 0)
        assert status == 0
        print(f"{runs} runs: {usage.ru_maxrss / 1024:.0f} MiB")


if __name__ == "__main__":
    for part in (memory, speed):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()

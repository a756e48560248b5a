"""The cost of the race engine, beside a plain-Python loop that does nothing but one rider's Newton solve."""

import math
import os
import subprocess
import sys
import tempfile
import time
from statistics import median

import peloton
from peloton.physics import power

ROUNDS = 3


def newton_alone_ns(steps: int = 200_000) -> float:
    """One rider on a rolling road, with no bunch, body or tactics."""
    mass_kg, drag_kgpm, speed_mps, began_s = 75.0, 0.18, 10.0, time.perf_counter()
    for second in range(steps):
        road_n = mass_kg * power.GRAVITY_MPS2 * (0.004 + 0.04 * math.sin(second * 0.001))
        next_mps, change_mps = speed_mps, math.inf
        while abs(change_mps) > 1e-6:
            force_n = drag_kgpm * next_mps * next_mps + road_n + mass_kg * (next_mps - speed_mps)
            change_mps = (force_n * next_mps - 250.0) / (
                force_n + (2 * drag_kgpm * next_mps + mass_kg) * next_mps
            )
            next_mps -= change_mps
        speed_mps = next_mps
    return (time.perf_counter() - began_s) / steps * 1e9


def rider_second_ns(scenario: peloton.Scenario, runs: int, jobs: int) -> float:
    began_s = time.perf_counter()
    ridden_s = peloton.batch(scenario, runs=runs, jobs=jobs)["time_s"].sum()
    return (time.perf_counter() - began_s) / ridden_s * 1e9


def command(*words: str, **environment: str) -> str:
    """The wall time and peak memory of a command."""
    began_s = time.perf_counter()
    child = subprocess.Popen(["peloton", *words], stdout=subprocess.DEVNULL, env=os.environ | environment)
    peak_kb = os.wait4(child.pid, 0)[2].ru_maxrss
    return f"{time.perf_counter() - began_s:.1f} s, {peak_kb / 1024:.0f} MB"


def main() -> None:
    course = sys.argv[1] if len(sys.argv) > 1 else "flat"
    with tempfile.TemporaryDirectory() as cache:
        print("First race, with compilation:", command("race", course, NUMBA_CACHE_DIR=cache))
        print("A later race:", command("race", course, NUMBA_CACHE_DIR=cache))
    usual, large = peloton.Scenario.load(course), peloton.Scenario.load(course, riders=1760)
    rider_second_ns(usual, 1, 1)
    rounds = [
        (
            newton_alone_ns(),
            rider_second_ns(usual, 8, 1),
            rider_second_ns(usual, 12, 2),
            rider_second_ns(large, 1, 1),
        )
        for _ in range(ROUNDS)
    ]
    plain_ns, one_ns, two_ns, large_ns = map(median, zip(*rounds, strict=True))
    print(f"A rider-second: {one_ns:.0f} ns, {plain_ns / one_ns:.1f} times as fast as the Newton solve alone")
    print(f"Two threads: {one_ns / two_ns:.2f} times one")
    print(f"1,760 riders: {large_ns / one_ns:.2f} times the cost for each")


if __name__ == "__main__":
    main()

"""Time and memory of sending a crowd to a race across Porto Alegre, with room to spare and with hardly any.

    python benchmarks/spectators.py FOLDER [PEOPLE]

The folder holds poa_eptc.zip and poa_trensurb.zip, the sample feeds of r5r. Each case runs as a user runs
it, start-up and races included, after a first run that compiles.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PELOTON = [sys.executable, "-c", "from peloton.cli.main import main; main()"]
CASES = {"earliest": [], "simplest": ["--simplest"], "five to a vehicle": ["--capacity=5"]}


def measure(command):
    began_s = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        day = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    return day, time.perf_counter() - began_s, usage.ru_maxrss / 1024


def main(feeds, people=50_000):
    with tempfile.TemporaryDirectory() as folder:
        course = Path(folder, "town.csv")
        course.write_text(
            "lat,lon,ele_m\n" + "".join(f"{-30.03 - n / 2000},-51.225,10\n" for n in range(100))
        )
        command = [*PELOTON, "spectators", course, "--start=2019-05-15T15:00", "--json"]
        command += [f"--gtfs={feeds}/poa_{name}.zip" for name in ("eptc", "trensurb")]
        measure([*command, "--people=10"])
        for name, options in CASES.items():
            day, time_s, memory_mb = measure([*command, f"--people={people}", *options])
            fates = ", ".join(
                f"{day[fate]:,} {fate}" for fate in ("in_time", "late", "left_behind", "no_route")
            )
            print(f"{name:18} {time_s:5.1f} s {memory_mb:5.0f} MB   {fates}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

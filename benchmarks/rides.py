"""Time and memory of reading rides and of pacing; and, given real rides, the accuracy of replays.

    python benchmarks/rides.py [RIDE...]

Each command runs as a user runs it, start-up included, three times; the best counts.
"""

import os
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from peloton import Ride, fit_rider, replay

PELOTON = [sys.executable, "-c", "from peloton.cli.main import main; main()"]
FIELDS = [  # number, FIT type and layout of what a head unit with every sensor records
    *[
        (253, 0x86, "<u4"),
        (0, 0x85, "<i4"),
        (1, 0x85, "<i4"),
        (5, 0x86, "<u4"),
        (2, 0x84, "<u2"),
        (7, 0x84, "<u2"),
    ],
    *[
        (29, 0x86, "<u4"),
        (6, 0x84, "<u2"),
        *((number, 2, "u1") for number in (3, 4, 13, 30, 43, 44, 45, 46, 53)),
    ],
]


def write_fit(path, hours):
    """A sample a second on a rolling ring road, each followed by a message of heart beats."""
    second = np.arange(3600 * hours)
    at_m, semicircles = 8.0 * second, 2**31 / 180
    rows = np.zeros(
        len(second), [("head", "u1"), *((f"f{n}", kind) for n, _, kind in FIELDS), ("beats", "u1", 11)]
    )
    rows["f253"], rows["f5"], rows["f6"], rows["f3"] = 1_100_000_000 + second, 100 * at_m, 8000, 150
    rows["f0"] = semicircles * (45 + np.sin(at_m / 11_120) / 10)
    rows["f1"] = semicircles * (3 + np.cos(at_m / 11_120) / 7.07)
    rows["f2"] = 5 * (800 + 80 * np.sin(at_m / 1500))
    rows["f7"] = np.random.default_rng(1).normal(200 + 80 * np.cos(at_m / 1500), 20).clip(0)
    rows["beats"][:, 0] = 1
    body = struct.pack("<BBBHB", 0x40, 0, 0, 20, len(FIELDS))
    body += b"".join(bytes([number, np.dtype(kind).itemsize, code]) for number, code, kind in FIELDS)
    body += struct.pack("<BBBHB", 0x41, 0, 0, 78, 1) + bytes([0, 10, 0x84]) + rows.tobytes()
    path.write_bytes(struct.pack("<BBHI4s", 12, 16, 100, len(body), b".FIT") + body + b"\0\0")


def measure(what, *arguments):
    times_s = []
    for _ in range(3):
        start_s = time.perf_counter()
        command = subprocess.Popen(
            [*PELOTON, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(command.pid, 0)
        assert status == 0
        times_s.append(time.perf_counter() - start_s)
    print(f"{what:36} {min(times_s):5.1f} s {usage.ru_maxrss / 1000:5.0f} MB", flush=True)


def accuracy(paths):
    rides = [Ride.load(path) for path in paths]
    for what, fitted, replayed in (("second", (0, 0.5), (0.5, 1)), ("first", (0.5, 1), (0, 0.5))):
        misses = []
        for ride in rides:
            (start, end), (first, last) = np.array([fitted, replayed]) * ride.distance_m / 1000
            athlete = fit_rider([ride], total_mass_kg=80, from_km=start, to_km=end).athlete
            misses.append(abs(replay(ride, athlete, from_km=first, to_km=last).error_frac))
        print(f"{what} halves of {len(rides)} rides: median {np.median(misses):.1%}, worst {max(misses):.1%}")


if __name__ == "__main__":
    if sys.argv[1:]:
        accuracy(sys.argv[1:])
    else:
        with tempfile.TemporaryDirectory() as folder:
            for hours in (5, 50):
                write_fit(path := Path(folder, f"{hours}.fit"), hours)
                measure(f"ride info, {hours} hours of FIT", "ride", "info", path)
            measure("ride fit, 5 hours of FIT", "ride", "fit", Path(folder, "5.fit"), "--mass", "80")
        measure("pace, 180 km", "pace", "classic", "--last-km", "180", "--ftp", "250", "--mass", "80")

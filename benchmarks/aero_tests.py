"""How well `ride aero` tells two set-ups apart, on simulated mornings with gusts and imperfect sensors.

python benchmarks/aero_tests.py [MORNINGS]

The simulator shares no code with the package. Each morning is four runs of ten minutes, A B B A.
"""

import cmath
import math
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from peloton import Ride, aero_test

CDA_M2, LESS_M2, CRR, MASS_KG = 0.24, 0.005, 0.004, 80.0
RUN_S, WAIT_S = 600, 900
METRES_A_DEGREE = 111_195.0


def wander(random, count, memory_s):
    """Noise with a standard deviation of 1, which forgets itself in `memory_s`."""
    kept, values = math.exp(-1 / memory_s), [random.normal()]
    for step in random.normal(size=count - 1) * math.sqrt(1 - kept**2):
        values.append(kept * values[-1] + step)
    return np.array(values)


def place(ground, at_m):
    """North + east·j, the heading, the height, and the distance to the next dead turn."""
    if ground == "out-and-back":
        along_m = 1500 - abs(at_m % 3000 - 1500)
        heading = 1 if at_m % 3000 < 1500 else -1
        return complex(along_m), heading, 3 * math.sin(along_m / 300) + along_m / 300, 1500 - at_m % 1500
    turn = 2 * math.pi * at_m / 2000
    height_m = 0.0 if ground == "velodrome" else 4 * math.sin(turn) + 1.5 * math.sin(3 * turn)
    return cmath.rect(2000 / (2 * math.pi), turn), cmath.rect(1, turn + math.pi / 2), height_m, math.inf


def ride_run(random, ground, cda_m2, winds_mps, start_s):
    """One run, as a device records it. `winds_mps` is what the rider feels each second."""
    powers_w = random.uniform(200, 260) + 25 * wander(random, RUN_S, 40)
    at_m, speed_mps, rows = 0.0, 8.0, []
    for second, power_w in enumerate(powers_w):
        for _ in range(2):
            _, heading, _, to_turn_m = place(ground, at_m)
            grade = place(ground, at_m + 0.5)[2] - place(ground, at_m - 0.5)[2]
            air_mps = speed_mps + winds_mps[second] / heading
            power_w *= to_turn_m > 45
            force_n = 0.976 * power_w / speed_mps - 0.5 * 1.185 * (cda_m2 + 0.0044) * air_mps.real * abs(
                air_mps
            )
            force_n -= MASS_KG * 9.81 * (grade + CRR) + 0.18
            was_mps, speed_mps = speed_mps, min(speed_mps + force_n / 163, math.sqrt(9 + 3 * to_turn_m))
            at_m += (was_mps + speed_mps) / 4
        point, _, height_m, _ = place(ground, at_m)
        rows.append((start_s + second, point.real, point.imag, height_m, at_m, power_w))
    time_s, north_m, east_m, height_m, distance_m, power_w = np.transpose(rows)
    late_m = pd.Series(height_m).ewm(span=8).mean() + random.normal(0, 5) + 1.5 * wander(random, RUN_S, 900)
    columns = {
        "time_s": time_s,
        "height_m": (100 + late_m + 0.3 * wander(random, RUN_S, 3)).round(1),
        "distance_m": (distance_m + random.normal(0, 0.05, RUN_S)).round(2),
        "power_w": (power_w * (1 + random.normal(0, 0.003) + random.normal(0, 0.06, RUN_S))).round(),
    }
    if ground != "velodrome":
        columns["lat"] = 45 + (north_m + 2 * wander(random, RUN_S, 30)) / METRES_A_DEGREE
        columns["lon"] = 3 + (east_m + 2 * wander(random, RUN_S, 30)) / METRES_A_DEGREE / math.cos(
            math.pi / 4
        )
    return pd.DataFrame(columns)


def morning(seed, ground, less_m2=LESS_M2, wind_mps=1.0):
    """Four runs. The wind drifts and gusts, and the rider never sits quite the same way twice."""
    random, count = np.random.default_rng(seed), 4 * WAIT_S
    winds_mps = cmath.rect(1, random.uniform(0, 2 * math.pi)) + sum(
        side * (0.3 * wander(random, count, 3600) + 0.25 * wander(random, count, 8)) for side in (1, 1j)
    )
    winds_mps *= wind_mps * (ground != "velodrome")
    return [
        ride_run(
            random,
            ground,
            CDA_M2 - less_m2 * (setup == "B") + random.normal(0, 0.001),
            winds_mps[run * WAIT_S :],
            1.78e9 + run * WAIT_S,
        )
        for run, setup in enumerate("ABBA")
    ]


def tested(frames, **options):
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"run-{run}.csv") for run in range(len(frames))]
        for frame, path in zip(frames, paths, strict=True):
            frame.to_csv(path, index=False)
        return aero_test(
            map(Ride.load, paths), total_mass_kg=MASS_KG, setups="ABBA", temperature_c=20, **options
        )


def main(mornings):
    print("ground, wind at 10 m  error of B-A  interval  covers  told  CdA error, Crr fitted  Crr given")
    grounds = [(ground, wind_mps) for ground in ("loop", "out-and-back") for wind_mps in (0.5, 2.0)]
    for ground, wind_mps in [("velodrome", 0.0), *grounds]:
        days = [morning(seed, ground, wind_mps=wind_mps / 2) for seed in range(mornings)]
        tests, with_crr = ([tested(day, crr=crr) for day in days] for crr in (None, CRR))
        found = pd.DataFrame(test.differences[0] for test in tests)
        own_m2, given_m2 = ([test.setups["A"] - CDA_M2 for test in each] for each in (tests, with_crr))
        print(
            f"{ground:12} {wind_mps} m/s {np.sqrt(np.mean((found.cda_m2 + LESS_M2) ** 2)):13.4f}",
            f"  ±{(found.high_m2 - found.cda_m2).median():.4f}",
            f"{np.mean((found.low_m2 < -LESS_M2) & (found.high_m2 > -LESS_M2)):7.0%}",
            f"{np.mean(found.high_m2 < 0):5.0%}",
            *(f"  {np.mean(each):+.4f} ± {np.std(each):.4f}" for each in (own_m2, given_m2)),
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 40)
